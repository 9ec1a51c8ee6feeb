package instcombine

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

const settledText = `declare void @use(i32)

define i32 @f(i32 %x, i32 %y, i32 %z, i32 %w) {
entry:
  %far = shl i32 %y, %z
  %near = mul i32 %far, %y
  %test = icmp sgt i32 %w, -1
  br i1 %test, label %then, label %else
then:
  %half = sdiv i32 %x, 3
  %inverse = xor i32 %near, -1
  %masked = and i32 %inverse, 7
  call void @use(i32 %half)
  call void @use(i32 %masked)
  call void @use(i32 %inverse)
  ret i32 %w
else:
  ret i32 0
}`

// Each edit is far from the instruction that it lets instcombine rewrite.
func TestASettledInstructionIsVisitedAgainWhenItsSurroundingsChange(t *testing.T) {
	type named = map[string]*ir.Instr
	natural := ir.Attr{Kind: ir.AttrRange, Bounds: []apint.Int{apint.Zero(32), apint.New(32, 100)}}
	for name, edit := range map[string]func(*ir.Function, named){
		"an operand further up": func(_ *ir.Function, in named) { in["far"].SetOperand(1, ir.ConstInt(in["far"].Type(), 3)) },
		"a branch above":        func(f *ir.Function, in named) { in["test"].SetOperand(0, f.Args()[0]) },
		"an argument's range":   func(f *ir.Function, _ named) { f.SetAttrs(f.Attrs().WithParam(0, ir.NewAttrSet(natural))) },
	} {
		var results [2]string
		for i := range results {
			f, cx, in := irtest.Parse(t, settledText).Function("f"), new(passes.Context), named{}
			Run(f, cx, 10)
			for each := range f.Instrs() {
				in[each.Name()] = each
			}
			if remembers := i == 0; !remembers {
				cx = new(passes.Context)
			}
			edit(f, in)
			edited := f.Epoch()
			if Run(f, cx, 10); f.Epoch() == edited {
				t.Errorf("nothing is rewritten after a change to %s", name)
			}
			results[i] = print.Function(f)
		}
		if results[0] != results[1] {
			t.Errorf("after a change to %s, a second run gives\n%s\nbut a first gives\n%s", name, results[0], results[1])
		}
	}
}

func TestASettledInstructionIsPassedOver(t *testing.T) {
	f, cx := irtest.Parse(t, "define i32 @f(i32 %x) {\n  %same = add i32 %x, 0\n  ret i32 %same\n}").Function("f"), new(passes.Context)
	sum := f.Entry().First()
	settledIn(f, &cx.Cache).Set(sum, newCombiner(f, cx).digestAround(sum))
	if Run(f, cx, 1); !strings.Contains(print.Function(f), "add") {
		t.Error("it was visited")
	}
}
