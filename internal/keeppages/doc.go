// Package keeppages stops glibc from handing freed memory back to the system, and asks for huge pages.
//
// XLA allocates every output afresh, and faulting those pages in again takes a third of a step.
// The setting affects the whole process, so the command imports this package and the library does not.
package keeppages
