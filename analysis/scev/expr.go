// Package scev is scalar evolution: it describes integers and pointers as closed forms in the
// iteration counts of loops, and from those finds how often a loop runs. The form {a,+,b}<L>, an add
// recurrence, is a in the first iteration of L and grows by b in each one (Bachmann, Wang and Zima,
// "Chains of Recurrences", 1994). All arithmetic wraps unless a flag says that it does not.
package scev

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Kind says what an expression is.
type Kind uint8

// The kinds, in the order in which operands are sorted.
const (
	Constant Kind = iota
	Trunc
	ZExt
	SExt
	Add
	Mul
	UDiv
	AddRec
	UMax
	SMax
	UMin
	SMin
	SeqUMin // a umin that stops at the first zero, so that later operands may be poison
	PtrToInt
	Unknown // an IR value, taken as it is
)

// Flags say what an expression never does. They are true wherever its operands exist, not just at
// some instruction.
type Flags uint8

// The flags.
const (
	NUW Flags = 1 << iota
	NSW
	NW // a recurrence never comes round past its start
)

// Expr is an expression. Those of one Evolution are interned, and compare with ==.
type Expr struct {
	kind      Kind
	flags     Flags
	attempted Flags // those that NeverWraps has tried to prove
	leaves    leafSet
	hash      uint32
	size      int32 // of the tree, however much of it is shared
	width     int32
	typ       *ir.Type
	ops       []*Expr
	number    apint.Int
	value     ir.Value
	loop      *analysis.Loop

	sameHash *Expr
	learned  *learned // nil until it is needed
}

// leafSet has one of its bits for each Unknown and each loop that an expression mentions. Several may share a bit, so
// it can only show that something is not mentioned.
type leafSet uint32

func leafOf(id ir.ID) leafSet { return 1 << (scramble(uint64(id)) % 32) }

// learned is what has been worked out about an expression.
type learned struct {
	ranges    [2]apint.Range // unsigned and signed; of width 0 until known
	modulus   *Expr          // a constant, if the expression is known to be a remainder by it
	bits      *valueBits     // of an Unknown
	since     ir.Epoch       // the weakening that the ranges and the bits are later than
	instances []*ir.Instr    // that have been described so
}

func (s *Evolution) notes(e *Expr) *learned {
	if e.learned == nil {
		e.learned = &s.stocks.notes.take(1)[0]
	} else if e.learned.since != s.weakenedAt {
		e.learned.bits = nil
		e.forgetRanges()
	}
	e.learned.since = s.weakenedAt
	return e.learned
}

func (e *Expr) forgetRanges() {
	if e.learned != nil {
		e.learned.ranges = [2]apint.Range{}
	}
}

// Kind says what the expression is.
func (e *Expr) Kind() Kind { return e.kind }

// Type is an integer or a pointer type.
func (e *Expr) Type() *ir.Type { return e.typ }

// Width is the number of bits in which the expression wraps.
func (e *Expr) Width() int { return int(e.width) }

// Operands are the parts of the expression. Those of a recurrence are its start and its steps.
func (e *Expr) Operands() []*Expr { return e.ops }

// Has reports whether the expression has all these flags.
func (e *Expr) Has(flags Flags) bool { return e.flags&flags == flags }

// Int returns the value of a constant. e may be nil.
func (e *Expr) Int() (apint.Int, bool) {
	if e == nil || e.kind != Constant {
		return apint.Int{}, false
	}
	return e.number, true
}

// Is reports whether the expression is the constant n.
func (e *Expr) Is(n int64) bool {
	return e.kind == Constant && e.number.Eq(apint.NewSigned(e.number.Width(), n))
}

// Value is the IR value of an Unknown.
func (e *Expr) Value() ir.Value { return e.value }

// Loop is the loop of a recurrence.
func (e *Expr) Loop() *analysis.Loop { return e.loop }

// Start is a recurrence's first value.
func (e *Expr) Start() *Expr { return e.ops[0] }

// IsAffine reports whether the expression, which may be nil, is a recurrence with a fixed step.
func (e *Expr) IsAffine() bool { return e != nil && e.kind == AddRec && len(e.ops) == 2 }

// IsAffineIn reports whether the expression is an affine recurrence of this loop.
func (e *Expr) IsAffineIn(l *analysis.Loop) bool { return e.IsAffine() && e.loop == l }

// Step is what an affine recurrence grows by.
func (e *Expr) Step() *Expr { return e.ops[1] }

// Any reports whether the expression or any part of it satisfies a predicate.
func (e *Expr) Any(is func(*Expr) bool) bool {
	return is(e) || slices.ContainsFunc(e.ops, func(op *Expr) bool { return op.Any(is) })
}

func (e *Expr) mentions(unknown *Expr) bool {
	return e.leaves&unknown.leaves != 0 && e.Any(func(part *Expr) bool { return part == unknown })
}

// IsInvariant reports whether the expression has one value throughout a run of a loop.
func (s *Evolution) IsInvariant(e *Expr, l *analysis.Loop) bool {
	switch e.kind {
	case Constant:
		return true
	case Unknown:
		return l.IsInvariant(e.value)
	case AddRec:
		if e.loop != l && e.loop.ContainsLoop(l) {
			return true
		} else if s.tree.Dominates(l.Header(), e.loop.Header()) {
			return false
		}
	}
	return !slices.ContainsFunc(e.ops, func(op *Expr) bool { return !s.IsInvariant(op, l) })
}

// IsComputable reports whether all that changes the expression in a loop is recurrences of that loop.
func (s *Evolution) IsComputable(e *Expr, l *analysis.Loop) bool {
	if e.kind == Unknown || e.kind == AddRec {
		return e.loop == l || s.IsInvariant(e, l)
	}
	return !slices.ContainsFunc(e.ops, func(op *Expr) bool { return !s.IsComputable(op, l) })
}

// IsAvailableAtEntry reports whether the expression is invariant in a loop, and can be computed before it.
func (s *Evolution) IsAvailableAtEntry(e *Expr, l *analysis.Loop) bool {
	return e.kind == Constant || (s.IsInvariant(e, l) && s.IsAvailableIn(e, l.Header()))
}

// IsAvailableIn reports whether all that the expression mentions exists at the start of a block.
func (s *Evolution) IsAvailableIn(e *Expr, b *ir.Block) bool {
	return !e.Any(func(part *Expr) bool {
		return part.kind == Unknown && !s.tree.AvailableIn(part.value, b) || part.kind == AddRec && !s.tree.Dominates(part.loop.Header(), b)
	})
}

func intType(t *ir.Type) *ir.Type {
	if t.IsPointer() {
		return t.IndexType()
	}
	return t
}

// Describes reports whether values of a type have expressions.
func Describes(t *ir.Type) bool { return t.IsInt() || t.IsPointer() }

func (e *Expr) learn(flags Flags) {
	if e.kind != AddRec {
		flags &^= NW
	} else if flags != 0 {
		flags |= NW
	}
	if !e.Has(flags) {
		e.flags |= flags
		e.forgetRanges()
	}
}

// Rebuild returns an expression like e with each operand changed, simplified anew. It is nil if
// change gives nil for any.
func (s *Evolution) Rebuild(e *Expr, change func(*Expr) *Expr) *Expr {
	var few [4]*Expr
	ops := few[:0]
	for _, op := range e.ops {
		changed := change(op)
		if changed == nil {
			return nil
		}
		ops = append(ops, changed)
	}
	if slices.Equal(ops, e.ops) {
		return e
	}
	switch e.kind {
	case Trunc:
		return s.Trunc(ops[0], e.typ)
	case ZExt, SExt:
		return s.Extend(e.kind, ops[0], e.typ)
	case PtrToInt:
		return s.AsInt(ops[0])
	case Add:
		return s.Add(ops...)
	case Mul:
		return s.Mul(ops...)
	case UDiv:
		return s.UDiv(ops[0], ops[1])
	case AddRec:
		return s.Recurrence(e.loop, e.flags&NW, ops...)
	}
	return s.MinMax(e.kind, ops...)
}
