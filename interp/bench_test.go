//go:build unix

package interp_test

import (
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
)

// BenchmarkBesideLLI reports how many times as fast as LLVM's interpreter ours is. Both sides parse the module,
// and both are measured in processor time.
func BenchmarkBesideLLI(b *testing.B) {
	text := irtest.Tool(b, read(b, "testdata/kernels.c"), "clang-22", "-xc", "-w", "-Xclang", "-disable-O0-optnone", "-S", "-emit-llvm", "-", "-o", "-")
	text = irtest.Tool(b, text, "opt-22", "-S", "-passes=mem2reg")
	for _, kernel := range []string{"collatz", "calls", "sieve", "chase"} {
		b.Run(kernel, func(b *testing.B) {
			lli := exec.Command("lli-22", "-force-interpreter", "-entry-function="+kernel)
			lli.Stdin = strings.NewReader(text)
			if err := lli.Run(); lli.ProcessState == nil { // its status is the kernel's result
				b.Fatal(err)
			}
			theirs := (lli.ProcessState.UserTime() + lli.ProcessState.SystemTime()).Seconds()
			var steps uint64
			start := processorTime(b)
			for b.Loop() {
				module := irtest.Parse(b, text)
				r := interp.New(module, interp.Options{}).Call(b.Context(), module.Function(kernel))
				if steps = r.Steps; r.Stop != nil || r.Status != lli.ProcessState.ExitCode() {
					b.Fatalf("got %d (%v), but lli ended with %v", r.Status, r.Stop, lli.ProcessState)
				}
			}
			ours := (processorTime(b) - start).Seconds() / float64(b.N)
			b.ReportMetric(theirs, "lli-s")
			b.ReportMetric(theirs/ours, "x-lli")
			b.ReportMetric(float64(steps)/ours/1e6, "Minstr/s")
		})
	}
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
