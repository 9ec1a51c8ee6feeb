// A hash of the code from which facts about a value are drawn. It tells a pass that asking again is not worth while.

package facts

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Digest is a hash of some IR. Its zero value is that of none.
type Digest uint64

// With adds a number.
func (d Digest) With(n uint64) Digest {
	d = ((d + 1) ^ Digest(n)) * 0x9e3779b97f4a7c15
	return d ^ d>>32
}

// WithOutline adds which value v is, and how it is computed, so many instructions deep.
func (d Digest) WithOutline(v ir.Value, levels int) Digest {
	if g, ok := v.(*ir.GlobalVar); ok && g.IsReadOnly() {
		d++
	}
	in := ir.AsInstr(v)
	if in == nil || levels == 0 {
		return d.With(uint64(v.ID()))
	}
	d = d.With(uint64(in.ID())<<32 | uint64(in.Flags())).With(uint64(in.Predicate()))
	for i := range min(in.NumOperands(), maxOutlined) {
		d = d.WithOutline(in.Operand(i), levels-1)
	}
	return d
}

const maxOutlined = 4 // operands of one instruction

// withOutcome adds a condition, which may be nil, and its outcome.
func (d Digest) withOutcome(cond ir.Value, isTrue bool) Digest {
	if cond == nil {
		return d
	}
	if isTrue {
		d++
	}
	return d.WithOutline(cond, 3)
}

func (d Digest) withAttrs(attrs *ir.AttrSet) Digest {
	for i := range attrs.All() {
		attr := &attrs.All()[i]
		d = d.With(uint64(attr.Kind)).With(attr.Int)
		for _, bound := range attr.Bounds {
			d = d.With(bound.Uint64())
		}
	}
	return d
}

// Digest hashes the instructions that compute a value, as deep as a question looks; whether each has one use, two or
// more; and the conditions on them that hold at the query's place. It leaves out memory,
// and the code that merely runs nearby. So equal digests make equal answers likely, and prove nothing.
func (q Query) Digest(v ir.Value) Digest {
	if c := ir.AsConst(v); c != nil {
		return Digest(c.ID())
	}
	q.Branches = true // some facts heed them whatever the query says
	q = q.about(v)
	if a := q.recalled(digest, v); a != nil {
		return Digest(a.number)
	}
	return q.computeDigest(v)
}

// PlaceDigest hashes the query's block, and the branch that leads there.
func (q Query) PlaceDigest() Digest {
	return Digest(q.block().ID()).withOutcome(q.entryCondition())
}

func (q Query) computeDigest(v ir.Value) Digest {
	if ir.IsConstant(v) {
		return Digest(v.ID())
	}
	uses := uint64(0)
	for u := v.FirstUse(); u != nil && uses < 3; u = u.Next() {
		uses++
	}
	d, in := Digest(uses).With(uint64(v.ID())), ir.AsInstr(v)
	if in != nil {
		d = d.With(uint64(in.Flags())<<32 | uint64(in.Predicate())<<16 | uint64(len(in.Attachments())))
	} else if arg, ok := v.(*ir.Arg); ok {
		d = d.withAttrs(arg.Attrs())
	}
	if q.exhausted() {
		return d
	}
	q.conditionsOn(v, func(cond ir.Value, isTrue bool) { d = d.withOutcome(cond, isTrue) })
	if in == nil {
		return d
	}
	return d.With(uint64(q.deeper().digestOfOperands(in)))
}

func (q Query) digestOfOperands(in *ir.Instr) (d Digest) {
	switch {
	case in.Op() == ir.Phi:
		return q.digestOfEntries(in)
	case in.Op() == ir.Load:
		return d.WithOutline(in.Address(), 1)
	case in.Op() == ir.Alloca:
		return d.With(in.Align())
	case in.IsCall():
		if callee := in.CalledFunction(); callee != nil {
			d = d.withAttrs(callee.Attrs().Ret)
		}
		if d = d.withAttrs(in.Attrs().Ret); in.Intrinsic() == intrinsic.None {
			return d.With(uint64(in.Callee().ID()))
		}
	}
	for i := range in.NumOperands() {
		d = d.With(uint64(q.Digest(in.Operand(i))))
	}
	return d
}

func (q Query) digestOfEntries(phi *ir.Instr) Digest {
	d := Digest(phi.Block().ID())
	if _, start, _, ok := Recurrence(phi); ok {
		d = d.With(uint64(q.At(entryPoint(phi, start)).Digest(start)))
	}
	for i, from := range phi.IncomingBlocks() {
		if i == maxEntries {
			break
		}
		d = d.With(uint64(from.ID())).withOutcome(EdgeCondition(from, phi.Block()))
		d = d.With(uint64(q.leaving(from).Digest(phi.Operand(i))))
	}
	return d
}
