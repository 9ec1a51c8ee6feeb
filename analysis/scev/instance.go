package scev

// This file relates expressions to the instructions that compute them.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Instances lists the instructions that have been found to compute an operation, oldest first.
func (s *Evolution) Instances(e *Expr) []*ir.Instr {
	for _, d := range s.log[s.listed:] {
		if d.expr.kind != Constant && d.expr.kind != Unknown {
			notes := s.notes(d.expr)
			notes.instances = append(notes.instances, d.in)
		}
	}
	s.listed = len(s.log)
	notes := s.notes(e)
	notes.instances = slices.DeleteFunc(notes.instances, func(in *ir.Instr) bool { return in.IsErased() || s.values.get(in) != e })
	return notes.instances
}

// MayBePoison reports whether any value that an expression mentions may be poison.
func (s *Evolution) MayBePoison(e *Expr) bool {
	return e.Any(func(part *Expr) bool { return part.kind == Unknown && !s.facts.NotPoison(part.value) })
}

// IsPoisonWith reports whether the expression is sure to be poison when a value is.
func (e *Expr) IsPoisonWith(v ir.Value) bool {
	if e.kind == SeqUMin {
		return e.ops[0].IsPoisonWith(v)
	}
	return e.value == v || slices.ContainsFunc(e.ops, func(op *Expr) bool { return op.IsPoisonWith(v) })
}

// AsRemainder returns a and b if a sum is a - a/b*b, or else nil.
func (s *Evolution) AsRemainder(sum *Expr) (a, b *Expr) {
	for _, term := range sum.ops {
		for _, factor := range term.ops {
			if term.kind == Mul && factor.kind == UDiv && factor.typ == sum.typ && s.URem(factor.ops[0], factor.ops[1]) == sum {
				return factor.ops[0], factor.ops[1]
			}
		}
	}
	return nil, nil
}

// Arithmetic returns a op b, for ir.Add, ir.Sub or ir.Mul.
func (s *Evolution) Arithmetic(op ir.Opcode, a, b *Expr) *Expr {
	switch op {
	case ir.Add:
		return s.Add(a, b)
	case ir.Sub:
		return s.Sub(a, b)
	}
	return s.Mul(a, b)
}

// NeverOverflows reports whether the sum, difference or product of two integers always fits: whether
// it is the same when computed in twice as many bits.
func (s *Evolution) NeverOverflows(op ir.Opcode, signed bool, a, b *Expr) bool {
	kind, wide := ZExt, s.module.Int(min(2*a.Width(), ir.MaxIntBits))
	if signed {
		kind = SExt
	}
	if wide == a.typ {
		return false
	}
	result := s.Arithmetic(op, a, b)
	extended := s.Extend(kind, result, wide)
	// If the cast stays outside, the wide operation can only give it by cancelling terms.
	mayCancel := op == ir.Sub || (op == ir.Add && signed) || result == a || result == b
	isOperation := result.kind == Add || result.kind == Mul || result.kind == AddRec
	if extended.kind == kind && extended.ops[0] == result && isOperation && !mayCancel {
		return false
	}
	return extended == s.Arithmetic(op, s.Extend(kind, a, wide), s.Extend(kind, b, wide))
}

// ProvenFlags are those of nuw and nsw that an add, a sub or a mul of integers lacks and could have.
func (s *Evolution) ProvenFlags(in *ir.Instr) (flags ir.Flags) {
	if op := in.Op(); !in.Type().IsInt() || op != ir.Add && op != ir.Sub && op != ir.Mul {
		return 0
	}
	for _, flag := range []ir.Flags{ir.NUW, ir.NSW} {
		if !in.Has(flag) && s.KeepsPromise(in, flag) {
			flags |= flag
		}
	}
	return flags
}

// KeepsPromise reports whether an add, a sub or a mul of integers can have ir.NUW or ir.NSW, where it stands.
func (s *Evolution) KeepsPromise(in *ir.Instr, flag ir.Flags) bool {
	a, b, signed := s.Of(in.Operand(0)), s.Of(in.Operand(1)), flag == ir.NSW
	if s.NeverOverflows(in.Op(), signed, a, b) {
		return true
	}
	n, isConstant := b.Int()
	if !isConstant || in.Op() == ir.Mul {
		return false
	}
	// The branches on the way may keep the other operand far enough from the end that it moves towards.
	towards := ir.ULE
	if signed {
		towards = ir.SLE
	}
	if (in.Op() == ir.Sub) != (signed && n.IsNegative()) {
		towards = towards.Swapped()
	}
	if in.Op() == ir.Sub {
		n = n.Neg()
	}
	return s.HoldsIn(in.Block(), towards, a, s.Number(extremeFor(towards, a.Width()).Sub(n)))
}

// IsCheckedBefore reports whether a value of a loop cannot be poison once an iteration has got through
// an instruction, because that would have been undefined behaviour.
func (s *Evolution) IsCheckedBefore(v, at *ir.Instr) bool {
	return poisonIsFatal(v, s.loops.Of(v.Block()), func(user *ir.Instr) bool {
		return s.tree.Dominates(user.Block(), at.Block()) && (user.Block() != at.Block() || !at.ComesBefore(user))
	})
}

// Bytes returns the size of count elements that the caller knows to fit in memory. The product counts
// as one that does not wrap in every later answer, so ask only about places where that is known.
func (s *Evolution) Bytes(count, size *Expr) *Expr { return s.mul(NUW, count, size) }
