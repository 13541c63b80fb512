//go:build !cgo || !linux

package runtime

// KeepPages tunes glibc's allocator, and so does nothing here.
func KeepPages() {}
