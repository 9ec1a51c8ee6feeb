package ranges_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/dom"
)

func TestRangesHold(t *testing.T) {
	irtest.Check(t, func(t *rapid.T) {
		text := irtest.RandomArithmetic(t)
		t.Log(text)
		f := irtest.Parse(t, text).Function("f")
		tree, analysis := dom.New(f), ranges.New(f)
		irtest.CheckClaims(t, f, func(at *ir.Instr) (claims []irtest.Claim) {
			values := []ir.Value{f.Args()[0], f.Args()[1]}
			for in := range f.Instrs() {
				if in.Type().IsInt() && at.IsTerminator() && tree.AvailableAt(in, at) {
					values = append(values, in)
				}
			}
			for _, v := range values {
				r := analysis.At(v, at).Range(v.Type().Bits())
				claims = append(claims, irtest.Claim{
					Text: fmt.Sprint("it is in ", r, " in ", at.Block().Name()), About: []ir.Value{v},
					Holds: func(n ...apint.Int) bool { return r.Contains(n[0]) },
				})
			}
			return claims
		})
	})
}

const guarded = `define void @f(i8 %x) {
entry:
  %small = icmp ult i8 %x, 10
  br i1 %small, label %b0, label %exit
exit:
  ret void
`

// chain returns a function in which so many blocks follow a test of %x.
func chain(t *testing.T, blocks int) *ir.Function {
	var text strings.Builder
	for i := range blocks {
		fmt.Fprintf(&text, "b%d:\n  br label %%b%d\n", i, i+1)
	}
	return irtest.Parse(t, fmt.Sprintf("%s%sb%d:\n  ret void\n}", guarded, &text, blocks)).Function("f")
}

func TestGivesUpOnLongPaths(t *testing.T) {
	for blocks, want := range map[int]string{100: "in [0,10)", 5000: "anything"} {
		f := chain(t, blocks)
		if got := ranges.New(f).At(f.Args()[0], f.LastBlock().Terminator()).String(); got != want {
			t.Errorf("after %d blocks %%x is %s, want %s", blocks, got, want)
		}
	}
}

func TestForgetsBlocks(t *testing.T) {
	f := chain(t, 0)
	analysis, x, last := ranges.New(f), f.Args()[0], f.LastBlock()
	if got := analysis.At(x, last.Terminator()); !got.IsRange() {
		t.Fatalf("below the test, %%x is %v", got)
	}
	f.Entry().Terminator().SetSucc(1, last)
	analysis.ForgetBlock(last)
	if got := analysis.At(x, last.Terminator()); !got.IsAnything() {
		t.Errorf("with both edges leading there, %%x is %v", got)
	}
}
