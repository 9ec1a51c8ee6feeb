package ir_test

import (
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
)

func TestMutatorsNoteALostPromise(t *testing.T) {
	const source = `
		define i32 @f(ptr nonnull %p) {
			%load = load i32, ptr %p, align 4, !range !0
			%sum = add nsw i32 %load, 1
			%call = call range(i32 0, 9) i32 @f(ptr %p)
			ret i32 %call
		}
		!0 = !{i32 0, i32 2}`
	nonNull := ir.NewAttrSet(ir.Attr{Kind: ir.AttrNonNull})
	for name, c := range map[string]struct {
		edit    func(load, sum, call *ir.Instr)
		weakens bool
	}{
		"drop a flag":        {func(_, sum, _ *ir.Instr) { sum.DropFlags(ir.NSW) }, true},
		"add a flag":         {func(_, sum, _ *ir.Instr) { sum.AddFlags(ir.NUW) }, false},
		"drop a clone's":     {func(_, sum, _ *ir.Instr) { sum.Clone().DropFlags(ir.NSW) }, false},
		"drop metadata":      {func(load, _, _ *ir.Instr) { load.KeepMetadata() }, true},
		"lower an alignment": {func(load, _, _ *ir.Instr) { load.SetAlign(1) }, true},
		"drop an attribute":  {func(_, _, call *ir.Instr) { call.DropPoisonPromises() }, true},
		"add an attribute":   {func(_, _, call *ir.Instr) { call.SetAttrs(call.Attrs().WithParam(0, nonNull)) }, false},
		"drop a parameter's": {func(load, _, _ *ir.Instr) { load.Function().SetAttrs(ir.Attrs{}) }, true},
	} {
		m := irtest.Parse(t, source)
		load, before := m.Function("f").Entry().First(), m.WeakenedAt()
		c.edit(load, load.Next(), load.Next().Next())
		if weakened := m.WeakenedAt() != before; weakened != c.weakens {
			t.Errorf("%s: weakened is %v", name, weakened)
		}
	}
}
