//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/optplay/optplay/internal/irtest"
)

// BenchmarkBesideOpt runs the command and opt-22 in turn on the same text, and reports ours over theirs: the
// time that passes, the processor time, and the peak memory. Each side counts with its least over all runs.
func BenchmarkBesideOpt(b *testing.B) {
	command := filepath.Join(b.TempDir(), "optplay")
	irtest.Tool(b, "", "go", "build", "-o", command, ".")
	for _, input := range []struct{ name, text string }{
		{"csmith", irtest.Csmith(b, 16)},
		{"loops", compile(b, "../../web/bench/loops.c", "-xc", "-DMANY")},
		{"containers", compile(b, "../../web/bench/containers.cpp", "-xc++", "-std=c++20")},
	} {
		for _, pipeline := range []string{"verify", "mem2reg", "default<O2>"} {
			b.Run(input.name+"/"+pipeline, func(b *testing.B) {
				ours, theirs := measure(b, command, pipeline, input.text), measure(b, "opt-22", pipeline, input.text)
				for b.Loop() {
					ours = ours.least(measure(b, command, pipeline, input.text))
					theirs = theirs.least(measure(b, "opt-22", pipeline, input.text))
				}
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(float64(strings.Count(input.text, "\n")), "lines")
				b.ReportMetric(ours.elapsed.Seconds()/theirs.elapsed.Seconds(), "x-time")
				b.ReportMetric(ours.processor.Seconds()/theirs.processor.Seconds(), "x-cpu")
				b.ReportMetric(float64(ours.memory)/float64(theirs.memory), "x-memory")
			})
		}
	}
}

func compile(b *testing.B, path string, language ...string) string {
	source, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	return irtest.Tool(b, string(source), "clang-22", append(language, "-w", "-O2", "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", "-", "-o", "-")...)
}

type cost struct {
	elapsed, processor time.Duration
	memory             int64 // in the system's own unit
}

func (c cost) least(other cost) cost {
	return cost{min(c.elapsed, other.elapsed), min(c.processor, other.processor), min(c.memory, other.memory)}
}

func measure(b *testing.B, program, pipeline, text string) cost {
	run := exec.CommandContext(b.Context(), program, "-S", "-passes="+pipeline)
	run.Stdin = strings.NewReader(text)
	start := time.Now()
	if err := run.Run(); err != nil {
		b.Fatalf("%s: %v", program, err)
	}
	state := run.ProcessState
	return cost{time.Since(start), state.UserTime() + state.SystemTime(), int64(state.SysUsage().(*syscall.Rusage).Maxrss)}
}
