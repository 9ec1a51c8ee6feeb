package cli

import (
	"os"
	"runtime/debug"

	"github.com/optplay/optplay/playground/driver"
)

// spareBytes lets a module of 20,000 lines be optimized with hardly a collection.
const spareBytes = 96 << 20

// TuneRuntime suits Go's garbage collector to a process that handles one module and exits. It leaves the settings alone
// if GOGC or GOMEMLIMIT is set.
func TuneRuntime() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	preferHugePages(spareBytes)
	driver.Pace{SpareBytes: spareBytes, GrowthPercent: 100}.Keep()
}
