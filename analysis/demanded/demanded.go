// Package demanded finds which bits of each integer can affect what a function does. It is liveness
// analysis bit by bit: demand starts at the instructions that have effects, and flows back to operands.
package demanded

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Bits is the demand on the instructions of one function. The lanes of a vector share one mask.
//
// Flags are not counted: whoever changes bits that are not demanded must drop the promises of the
// instructions that see them.
type Bits struct {
	query   facts.Query
	live    ir.InstrSet
	masks   ir.InstrMap[apint.Int]
	ignored map[operand]bool
}

type operand struct {
	user  ir.ID
	index int
}

func isInteger(v ir.Value) bool { return v.Type().Scalar().IsInt() }

func isRoot(in *ir.Instr) bool {
	return in.IsTerminator() || in.Op().IsEHPad() || in.MayHaveSideEffects()
}

// Find analyses a function. The query is for known bits.
func Find(f *ir.Function, q facts.Query) *Bits {
	d := &Bits{query: q, ignored: map[operand]bool{}}
	var work []*ir.Instr
	var queued ir.InstrSet
	for in := range f.Instrs() {
		if isInteger(in) {
			d.masks.Set(in, apint.Zero(in.Type().Bits()))
		}
		if isRoot(in) {
			d.live.Add(in)
			queued.Add(in)
			work = append(work, in)
		}
	}
	for len(work) > 0 {
		user := work[len(work)-1]
		work = work[:len(work)-1]
		queued.Remove(user)
		for i, v := range user.Operands() {
			if def := ir.AsInstr(v); d.demand(user, i) && queued.Add(def) {
				work = append(work, def)
			}
		}
	}
	return d
}

// demand passes an instruction's demand on to one operand, and reports whether that is an
// instruction on which it has grown.
func (d *Bits) demand(user *ir.Instr, i int) (grown bool) {
	v := user.Operand(i)
	def := ir.AsInstr(v)
	if def != nil {
		grown = d.live.Add(def)
	}
	if !isInteger(v) || ir.IsConstant(v) {
		return grown
	}
	mask := d.OfUse(user, i)
	if key := (operand{user.ID(), i}); mask.IsZero() {
		d.ignored[key] = true
	} else {
		delete(d.ignored, key)
	}
	if def != nil && !mask.IsSubsetOf(d.masks.Get(def)) {
		d.masks.Set(def, mask.Or(d.masks.Get(def)))
		return true
	}
	return grown
}

// OfUse returns the bits that a live instruction demands of an integer operand.
func (d *Bits) OfUse(user *ir.Instr, i int) apint.Int {
	width := user.Operand(i).Type().Bits()
	switch {
	case !isInteger(user) || isRoot(user):
		return apint.AllOnes(width)
	case d.masks.Get(user).IsZero():
		return apint.Zero(width)
	}
	return d.needs(user, i)
}

// needs returns the bits of an operand that an instruction needs, for those demanded of it so far.
func (d *Bits) needs(user *ir.Instr, i int) apint.Int {
	if user.Op().IsIntDivRem() { // as in LLVM, which leaves divisions to instcombine
		return apint.AllOnes(user.Type().Bits())
	}
	known := func(i int) apint.Known { return d.query.At(user).Known(user.Operand(i)) }
	needed := OfOperand(user, i, d.masks.Get(user), known)
	if user.Op().IsShift() && i == 0 && user.Flags() != 0 {
		needed = needed.Or(Promised(user, known(1)))
	}
	return needed
}

// IsLive reports whether an instruction has effects, or anything that has them depends on it.
func (d *Bits) IsLive(in *ir.Instr) bool { return d.live.Has(in) }

// Of returns the demanded bits of an integer instruction that was there to be analysed.
func (d *Bits) Of(in *ir.Instr) apint.Int { return d.masks.Get(in) }

// IsIgnored reports whether a live instruction demands no bit of an operand that is not a constant.
func (d *Bits) IsIgnored(user *ir.Instr, i int) bool { return d.ignored[operand{user.ID(), i}] }
