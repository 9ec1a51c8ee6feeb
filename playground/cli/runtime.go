package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollection is the size of heap up to which garbage is left to pile up. The process then stays a little
// smaller than opt, whose code alone takes about as much.
const firstCollection = 56 << 20

// TuneRuntime suits Go's garbage collector to a process that handles one module and exits: nearly all that it
// allocates early stays live, so collecting it is wasted work. It leaves the settings alone if GOGC or GOMEMLIMIT is set.
func TuneRuntime() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	preferHugePages(firstCollection)
	limit := debug.SetMemoryLimit(firstCollection)
	// The first collection finds this object dead, which restores the usual pace.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
