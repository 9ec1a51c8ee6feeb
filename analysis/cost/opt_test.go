package cost_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

var fourPrices = regexp.MustCompile(`costs of (?:RThru:(\d+) CodeSize:(\d+) Lat:(\d+) SizeLat:(\d+)|(\d+)) for`)

func TestPricesAreThoseOfOpt(t *testing.T) {
	source, err := os.ReadFile("testdata/common.ll")
	if err != nil {
		t.Fatal(err)
	}
	const x86, arm = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
	for _, o := range []parse.Options{
		{Triple: x86, CPU: "x86-64"}, {Triple: x86, CPU: "x86-64-v2"}, {Triple: x86, CPU: "x86-64-v3"}, {Triple: x86, CPU: "x86-64-v4"},
		{Triple: x86, CPU: "x86-64", Features: "+avx"}, {Triple: arm, CPU: "generic"}, {Triple: "arm64-apple-macosx14.0.0", CPU: "apple-m1"},
	} {
		t.Run(o.CPU+o.Features, func(t *testing.T) {
			m, err := parse.Module("common.ll", string(source), o)
			if err != nil {
				t.Fatal(err)
			}
			// opt prints prices to its standard error.
			report := irtest.Tool(t, print.Module(m), "sh", "-c", "opt-22 -passes='print<cost-model>' -cost-kind=all -disable-output 2>&1")
			f := m.Function("f")
			lines, instrs := fourPrices.FindAllStringSubmatch(report, -1), slices.Collect(f.Instrs())
			if len(lines) != len(instrs) {
				t.Fatalf("opt prices %d of %d instructions", len(lines), len(instrs))
			}
			for i, in := range instrs {
				for k, kind := range []cost.Kind{cost.Throughput, cost.CodeSize, cost.Latency, cost.SizeAndLatency} {
					if got, want := cost.For(f).By(kind).Of(in), lines[i][1+k]+lines[i][5]; strconv.Itoa(got) != want {
						t.Errorf("%s: price %d is %d, want %s", print.New(m).Instr(in), k, got, want)
					}
				}
			}
		})
	}
}
