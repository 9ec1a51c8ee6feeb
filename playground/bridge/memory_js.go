package bridge

// WebAssembly never gives memory back, and with one thread, collecting garbage stops the work.

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// spareBytes may be allocated between two collections, however little is live: enough for a run on a few
	// thousand lines. A heap that is larger than that grows by leastGrowth percent.
	spareBytes  = 64 << 20
	leastGrowth = 60
	leastHeap   = 4 << 20 // Go takes a smaller heap for one of this size
)

// paceCollector sets how far the heap may grow, now and after each collection.
func paceCollector(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(int(100*spareBytes/max(live[0].Value.Uint64(), leastHeap)), leastGrowth))
	runtime.AddCleanup(new(*int), paceCollector, struct{}{})
}
