package keeppages

/*
#include <limits.h>
#include <malloc.h>

// This must run before Go starts its threads: each would get an arena that ignores the settings.
__attribute__((constructor)) static void keep_pages(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"
