// Bit-tracking dead code elimination.

package scalar

import (
	"slices"

	"github.com/optplay/optplay/analysis/demanded"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// BDCE removes the computation of bits that nothing looks at.
func BDCE(f *ir.Function, cx *passes.Context) {
	b := bdce{Context: cx, bits: demanded.Find(f, facts.For(f, &cx.Cache))}
	var dead []*ir.Instr
	for in := range f.Instrs() {
		if b.isDead(in) {
			cx.Did(in, "removed %v: no bit of it is ever looked at", in)
			dead = append(dead, in)
		} else if simpler := b.simplified(in); simpler != nil {
			b.dropPromisesAfter(in)
			ir.ReplaceAllUses(in, simpler)
			dead = append(dead, in)
		} else {
			b.zeroIgnoredOperands(in)
		}
	}
	for _, in := range slices.Backward(dead) {
		edit.Salvage(in)
	}
	for _, in := range dead {
		in.Erase()
	}
}

type bdce struct {
	*passes.Context
	bits     *demanded.Bits
	weakened ir.InstrSet
	added    ir.InstrSet
}

func (b *bdce) isDead(in *ir.Instr) bool {
	return !b.bits.IsLive(in) || in.Type().Scalar().IsInt() && b.bits.Of(in).IsZero() && !in.MayHaveSideEffects() && edit.IsRemovable(in)
}

// simplified returns a simpler value that has the demanded bits of an instruction, or nil.
func (b *bdce) simplified(in *ir.Instr) ir.Value {
	switch op := in.Op(); {
	case op == ir.SExt && b.bits.Of(in).ActiveBits() <= in.Operand(0).Type().Bits():
		b.Did(in, "%v is now a zext: nothing looks at the bits that it adds", in)
		v := edit.Before(in).Cast(ir.ZExt, in.Operand(0), in.Type(), in.Name())
		if zext := ir.AsInstr(v); zext != nil {
			b.added.Add(zext)
		}
		return v
	case op.IsBitwise():
		changed, ok := ir.AsIntOrSplat(in.Operand(1))
		if ok && op == ir.And {
			changed = changed.Not()
		}
		if wanted := b.bits.Of(in); ok && !wanted.IsAllOnes() && !wanted.Intersects(changed) && in.Operand(0) != ir.Value(in) {
			b.Did(in, "replaced %v by %v: nothing looks at the bits in which they differ", in, in.Operand(0))
			return in.Operand(0)
		}
	}
	return nil
}

func (b *bdce) zeroIgnoredOperands(in *ir.Instr) {
	for i, v := range in.Operands() {
		if b.bits.IsIgnored(in, i) {
			b.Did(in, "%v now takes 0 in place of %v: no bit that matters depends on it", in, v)
			b.dropPromisesAfter(in)
			if in.IsCall() {
				in.DropPoisonPromises()
			}
			in.SetOperand(i, ir.Zero(v.Type()))
		}
	}
}

// dropPromisesAfter drops flags such as nsw from the instructions that see the bits of a value that
// are not demanded, because those are about to change.
func (b *bdce) dropPromisesAfter(changed *ir.Instr) {
	for work := []*ir.Instr{changed}; len(work) > 0; {
		in := work[len(work)-1]
		if work = work[:len(work)-1]; !b.added.Has(in) && b.bits.Of(in).IsAllOnes() {
			continue
		}
		for user := range in.Users() {
			if user.Type().Scalar().IsInt() && b.weakened.Add(user) {
				user.DropPoisonPromises()
				work = append(work, user)
			}
		}
	}
}
