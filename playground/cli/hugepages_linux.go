package cli

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages has the start of the heap backed by pages of 2 MiB, since faults on small ones are a good part of
// a short run. Go has no setting for that, so this marks a block of the heap and gives it back untouched.
func preferHugePages(bytes int) {
	_ = unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) // a kernel that has none only runs slower
	runtime.GC()
}
