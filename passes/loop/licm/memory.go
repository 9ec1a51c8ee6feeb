package licm

import (
	"iter"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// maxComparisons bounds how many of a loop's accesses one is compared with, which would be quadratic.
const maxComparisons = 500

func isAssume(in *ir.Instr) bool { return in.Intrinsic() == intrinsic.Assume }

func touchesMemory(in *ir.Instr) bool { return in.MayAccessMemory() && !in.IsDroppable() }

// others yields the accesses that are still in the loop, but for one.
func (m *mover) others(except *ir.Instr) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for _, in := range m.accesses {
			if in != except && !in.IsErased() && m.loop.Contains(in.Block()) && !yield(in) {
				return
			}
		}
	}
}

func readsConstantMemory(in *ir.Instr) bool {
	return in.Op() == ir.Load && (in.Metadata(ir.MDInvariantLoad) != nil || alias.IsConstant(alias.Of(in)))
}

// conflictIn finds an access of the loop that keeps an instruction from running once before it, or
// returns nil. A read conflicts with writes of its memory. A write also conflicts with reads, but for
// the loads that come after it, which see the same value either way.
func (m *mover) conflictIn(in *ir.Instr) *ir.Instr {
	if !touchesMemory(in) || readsConstantMemory(in) {
		return nil
	}
	aa, writes, compared := m.aa.AcrossIterations(), in.MayWriteMemory(), 0
	for other := range m.others(in) {
		if !other.MayWriteMemory() && (!writes || other.Op() == ir.Load && m.Tree.AvailableAt(in, other)) {
			continue
		}
		var effect ir.ModRef
		if in.IsCall() {
			effect = aa.ModRefOnCall(other, in)
		} else {
			effect = aa.ModRef(other, alias.Of(in))
		}
		if compared++; compared > maxComparisons || effect.MayWrite() || writes && effect.MayRead() {
			return other
		}
	}
	return nil
}

// canReadAfterLoop reports whether an instruction would see the same memory once the loop has ended.
func (m *mover) canReadAfterLoop(in *ir.Instr) bool {
	if !touchesMemory(in) || readsConstantMemory(in) {
		return true
	}
	for other := range m.others(in) {
		if other.MayWriteMemory() && (other.Block() != in.Block() || in.ComesBefore(other)) {
			return false
		}
	}
	return !in.IsAtomic()
}
