//go:build cgo && linux

package runtime

/*
#include <limits.h>
#include <malloc.h>

static void keep_pages(void) {
#ifdef __GLIBC__
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	mallopt(M_ARENA_MAX, 1);
#endif
}
*/
import "C"

// KeepPages stops glibc from handing freed memory back to the system. XLA allocates every output
// afresh, and faulting those pages in again can take half of a step. It affects the whole process,
// so a command calls it and a library does not.
func KeepPages() { C.keep_pages() }
