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

func (m *mover) aliases() *alias.Analysis {
	if m.aa == nil {
		m.aa = alias.For(m.loop.Function(), m.Tree, &m.cx.Cache)
	}
	return m.aa
}

func (m *mover) findAccesses() {
	if m.hasAccesses {
		return
	}
	m.hasAccesses = true
	for _, b := range m.loop.Blocks() {
		for in := range b.Instrs() {
			if !touchesMemory(in) {
				continue
			}
			m.accesses = append(m.accesses, in)
			if in.MayWriteMemory() {
				m.writes = append(m.writes, in)
			}
		}
	}
}

func (m *mover) isInLoop(in *ir.Instr) bool { return !in.IsErased() && m.loop.Contains(in.Block()) }

// among yields those of some accesses that are still in the loop, but for one.
func (m *mover) among(accesses []*ir.Instr, except *ir.Instr) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for _, in := range accesses {
			if in != except && m.isInLoop(in) && !yield(in) {
				return
			}
		}
	}
}

// findConflict looks among some accesses, but for one. It tries the last that it found first, since a call or a store
// through an unknown pointer gets in the way of nearly all.
func (m *mover) findConflict(accesses []*ir.Instr, except *ir.Instr, conflicts func(*ir.Instr) bool) *ir.Instr {
	if last := m.lastConflict; last != nil && last != except && m.isInLoop(last) && conflicts(last) {
		return last
	}
	for other := range m.among(accesses, except) {
		if other != m.lastConflict && conflicts(other) {
			m.lastConflict = other
			return other
		}
	}
	return nil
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
	m.findAccesses()
	suspects, writes, compared := m.writes, in.MayWriteMemory(), 0
	if writes {
		suspects = m.accesses
	}
	return m.findConflict(suspects, in, func(other *ir.Instr) bool {
		if !other.MayWriteMemory() && (!writes || other.Op() == ir.Load && m.Tree.AvailableAt(in, other)) {
			return false
		}
		var effect ir.ModRef
		if aa := m.aliases().AcrossIterations(); in.IsCall() {
			effect = aa.ModRefOnCall(other, in)
		} else {
			effect = aa.ModRef(other, alias.Of(in))
		}
		compared++
		return compared > maxComparisons || effect.MayWrite() || (writes && effect.MayRead())
	})
}

// canReadAfterLoop reports whether an instruction would see the same memory once the loop has ended.
func (m *mover) canReadAfterLoop(in *ir.Instr) bool {
	if !touchesMemory(in) || readsConstantMemory(in) {
		return true
	}
	m.findAccesses()
	for other := range m.among(m.writes, in) {
		if other.Block() != in.Block() || in.ComesBefore(other) {
			return false
		}
	}
	return !in.IsAtomic()
}
