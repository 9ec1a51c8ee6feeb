package driver

// Most of what a run allocates early lives to its end, so Go's usual pace would collect again and again for nothing.

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Pace says how far the heap may grow between two collections: by the larger of the two amounts.
type Pace struct {
	SpareBytes    uint64
	GrowthPercent int
}

// Keep sets the pace of the whole process, now and after each collection.
func (p Pace) Keep() {
	const leastHeap = 4 << 20 // Go takes a smaller heap for one of this size
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(int(100*p.SpareBytes/max(live[0].Value.Uint64(), leastHeap)), p.GrowthPercent))
	runtime.AddCleanup(new(*int), Pace.Keep, p)
}
