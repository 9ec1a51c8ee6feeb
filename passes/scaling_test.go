//go:build unix

package passes_test

import (
	"context"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
)

// growingShapes are measured at a size and at ten times that, which is 5,000 to 10,000 instructions but for the nest.
var growingShapes = []struct {
	name string
	size int
	text func(n int) string
}{
	{"functions", 50, irtest.Functions},
	{"call-chain", 200, irtest.CallChain},
	{"statements", 50, irtest.Statements},
	{"diamonds", 50, irtest.Diamonds},
	{"loops", 30, irtest.Loops},
	{"short-loops", 30, irtest.ShortLoops},
	{"diamonds-in-loop", 30, irtest.DiamondsInLoop},
	{"loops-in-loop", 10, irtest.LoopsInLoop},
	{"nest", 10, irtest.Nest},
	{"block-chain", 300, irtest.BlockChain},
	{"use-chain", 500, func(n int) string { return irtest.UseChain(n, "add i32 $, %n", "mul i32 $, 3", "xor i32 $, %x0") }},
	{"switch", 200, irtest.Switch},
}

// BenchmarkScaling reports how many times more processor time and allocated bytes each pass takes
// on ten times the input, and how much longer its output is. Each shape is given as a front end writes
// it ("memory"), and as the middle of a pipeline sees it ("ssa"). Run it with -benchtime=1x.
func BenchmarkScaling(b *testing.B) {
	for _, shape := range growingShapes {
		for _, form := range [][2]string{{"memory", "verify"}, {"ssa", "function(sroa,loop(loop-rotate))"}} {
			b.Run(shape.name+"/"+form[0], func(b *testing.B) {
				small, large := newSubject(b, 10, shape.text(shape.size), form[1]), newSubject(b, 1, shape.text(10*shape.size), form[1])
				for _, text := range append(transformations(), "verify", "default<O2>") {
					name := strings.TrimRight(text[strings.LastIndex(text, "(")+1:], ")")
					b.Run(name, func(b *testing.B) { reportGrowth(b, mustParse(b, text), small, large) })
				}
			})
		}
	}
}

func reportGrowth(b *testing.B, p *pipeline.Pipeline, small, large *subject) {
	var before, after cost
	for b.Loop() {
		before, after = small.cost(b, p), large.cost(b, p)
	}
	// A short run that seems too slow may have been disturbed, so the best of three counts.
	for try := 1; try < 3 && after.nanoseconds > 14*before.nanoseconds && after.nanoseconds < 20e6; try++ {
		before.nanoseconds = min(before.nanoseconds, small.cost(b, p).nanoseconds)
		after.nanoseconds = min(after.nanoseconds, large.cost(b, p).nanoseconds)
	}
	b.ReportMetric(after.nanoseconds, "ns/op")
	b.ReportMetric(after.nanoseconds/before.nanoseconds, "x-time")
	b.ReportMetric(after.bytes/before.bytes, "x-bytes")
	b.ReportMetric(after.instrs/max(before.instrs, 1), "x-output")
}

// subject is some copies of an input, which are parsed again only after a pass has changed them. Ten
// small ones are measured against one large one, so that both runs miss the processor's caches alike.
type subject struct {
	text    string
	modules []*ir.Module
}

func newSubject(b *testing.B, copies int, text, preparation string) *subject {
	m := irtest.Parse(b, text)
	if err := mustParse(b, preparation).Run(context.Background(), m, nil); err != nil {
		b.Fatal(err)
	}
	return &subject{print.Module(m), make([]*ir.Module, copies)}
}

// cost is that of one copy.
type cost struct{ nanoseconds, bytes, instrs float64 }

func (s *subject) cost(b *testing.B, p *pipeline.Pipeline) cost {
	for i := range s.modules {
		if s.modules[i] == nil {
			s.modules[i], _ = parse.Module("<stdin>", s.text, parse.Options{})
		}
	}
	epoch := s.modules[0].Epoch()

	// A collection would fall in one run and not in the other.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(256 << 20))
	bytes, started := allocatedBytes(), processorTime()
	for _, m := range s.modules {
		if err := p.Run(context.Background(), m, nil); err != nil {
			b.Fatal(err)
		}
	}
	elapsed, allocated, copies := processorTime()-started, allocatedBytes()-bytes, float64(len(s.modules))

	instrs := 0
	for _, f := range s.modules[0].Functions() {
		instrs += f.NumInstrs()
	}
	if s.modules[0].Epoch() != epoch {
		clear(s.modules)
	}
	return cost{float64(elapsed) / copies, float64(allocated) / copies, float64(instrs)}
}

func allocatedBytes() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// processorTime, unlike the clock, hardly depends on what else the machine is doing.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
