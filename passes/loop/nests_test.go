package loop_test

// Random nests must leave the same memory and give the same result after loop-interchange and loop-fusion.

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/loop/interchange"
	"github.com/optplay/optplay/pipeline"
)

var seeds = flag.Uint64("seeds", 200, "how many random nests to try")

var nestInputs = [][]string{{"5", "4", "1"}, {"0", "3", "0"}, {"3", "0", "-1"}, {"3", "7", "-10"}}

// outcomes runs a module on each input. One with undefined behaviour has the outcome "".
func outcomes(t *testing.T, m *ir.Module, memory []interp.Byte) (all []string) {
	var outcome []byte
	noteVolatile := func(in *ir.Instr) func([]interp.Pointer) {
		if !in.IsVolatile() {
			return nil
		}
		return func(operands []interp.Pointer) { outcome = fmt.Appendln(outcome, operands[1].Offset) }
	}
	machine := interp.New(m, interp.Options{Watch: noteVolatile, MaxSteps: 1 << 20})
	for _, input := range nestInputs {
		machine.Reset()
		for _, array := range irtest.NestArrays {
			if err := machine.SetBytes(interp.Object(array), memory); err != nil {
				t.Fatal(err)
			}
		}
		args, err := machine.ParseArgs(m.Function("run"), input)
		if err != nil {
			t.Fatal(err)
		}
		outcome = nil
		result := machine.Call(t.Context(), m.Function("run"), args...)
		for _, array := range irtest.NestArrays {
			content, _ := machine.Bytes(interp.Object(array))
			for _, b := range content {
				if outcome = append(outcome, b.Bits); b.Poison || b.Undef != 0 {
					outcome = append(outcome, '?')
				}
			}
		}
		if all = append(all, result.Value.String()+string(outcome)); result.Stop != nil {
			all[len(all)-1] = ""
		}
	}
	return all
}

func TestReorderedNestsComputeTheSame(t *testing.T) {
	preparations := []string{
		"sroa,loop(loop-rotate)", "sroa,instcombine,loop(loop-rotate)", "mem2reg,instcombine,loop(loop-rotate),simplifycfg",
		"sroa,early-cse,loop-mssa(loop-rotate,licm),simplifycfg,instcombine,loop(indvars)",
	}
	others := []string{"gvn", "simplifycfg", "instcombine", "loop-mssa(licm)", "loop(indvars)", "loop(loop-deletion)", "dse"}
	random := rand.New(rand.NewPCG(1, 2))
	memory := make([]interp.Byte, irtest.NestArrayBytes)
	for i := range memory {
		memory[i].Bits = uint8(random.Uint32())
	}
	var swaps, fusions, defined uint64
	for seed := range *seeds {
		steps := []string{"loop(loop-interchange)", "loop-fusion"}
		if random.IntN(2) == 0 {
			steps = append(steps, steps[random.IntN(2)], others[random.IntN(len(others))], others[random.IntN(len(others))])
		}
		random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
		text := preparations[random.IntN(len(preparations))] + "," + strings.Join(steps, ",")

		var remarks string
		cx := &passes.Context{OnRemark: func(r passes.Remark) { remarks += r.Format }}
		if random.IntN(4) > 0 { // also the swaps that do not pay
			cx.Settings = map[string]int{"loop-interchange-profitabilities": slices.Index(interchange.Profitabilities, "ignore")}
		}
		source := irtest.RandomNests(seed)
		m := irtest.Parse(t, source)
		p, err := pipeline.Builtin().Parse(text)
		if err == nil {
			err = p.Run(t.Context(), m, cx, pipeline.CheckClaims(cx), pipeline.VerifyEach())
		}
		if err != nil {
			t.Fatalf("seed %d, %s: %v", seed, text, err)
		}
		swapped, fused := uint64(min(strings.Count(remarks, "swap their"), 1)), uint64(min(strings.Count(remarks, "is fused"), 1))
		if swaps, fusions = swaps+swapped, fusions+fused; swapped+fused == 0 {
			continue
		}
		got := outcomes(t, m, memory)
		for i, want := range outcomes(t, irtest.Parse(t, source), memory) {
			if want != "" && got[i] != want {
				t.Fatalf("seed %d, %s: another outcome for %v:\n%s", seed, text, nestInputs[i], print.Function(m.Function("f")))
			} else if want != "" {
				defined++
			}
		}
	}
	t.Logf("of %d nests, %d are interchanged and %d fused; %d runs are compared", *seeds, swaps, fusions, defined)
	if min(swaps, fusions) < *seeds/10 || defined < 2*(swaps+fusions) {
		t.Error("that is too few")
	}
}
