package keeppages

/*
#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

// This must run before Go starts its threads: each would get an arena that ignores the settings.
__attribute__((constructor)) static void keep_pages(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	mallopt(M_ARENA_MAX, 1);

	// Grow the heap, which costs nothing until it is touched, and ask for huge pages there.
	const size_t size = (size_t)3 << 29, page = 1 << 21;
	char *heap = malloc(size);
	if (heap != NULL) {
		madvise(heap + page - (uintptr_t)heap % page, size - page, MADV_HUGEPAGE);
		free(heap);
	}
#endif
}
*/
import "C"
