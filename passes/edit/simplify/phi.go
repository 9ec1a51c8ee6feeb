// Phis that merge only one value.

package simplify

import "github.com/optplay/optplay/ir"

func (s simplifier) phi(phi *ir.Instr, incoming []ir.Value) Result {
	var common ir.Value
	sawPoison, sawUndef := false, false
	for _, v := range incoming {
		switch {
		case v == phi:
		case ir.IsPoison(v):
			sawPoison = true
		case s.isUndef(v):
			sawUndef = true
		case common != nil && v != common:
			return Result{}
		default:
			common = v
		}
	}
	switch {
	case common == nil && sawUndef:
		common = ir.Undef(phi.Type())
	case common == nil:
		common = ir.Poison(phi.Type())
	case (sawPoison || sawUndef) && !s.dominates(common, phi), sawUndef && !s.q.NotPoison(common):
		return Result{}
	}
	return by(common, "phi-of-one-value", "Every path that brings a defined value brings the same one.")
}

// dominates reports whether a value is computed before a phi's block is entered, on every path.
func (s simplifier) dominates(v ir.Value, phi *ir.Instr) bool {
	in := ir.AsInstr(v)
	switch {
	case in == nil:
		return true
	case in.Block() == nil || phi.Block() == nil || in.Block() == phi.Block():
		return false
	case s.q.Dom != nil:
		return s.q.Dom.AvailableAt(in, phi)
	}
	return in.Block().IsEntry() && !in.IsTerminator()
}
