// Package simplify finds a value that already exists, or a constant, that can replace an instruction.
// It never creates or changes an instruction. Most of what it knows is in rules/simplify; the folds
// here are those that need more than a pattern.
//
// Every function returns nil if it finds nothing. A result may be less poisonous than what it replaces.
package simplify

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

// Result is a replacement, with the name and the sentence of the rule that found it.
type Result struct {
	Value ir.Value // nil if there is none, and then so is the rule
	*rules.Rule
}

// Instr simplifies an instruction. The query is moved to it, unless it already has a place.
// An instruction with side effects must stay, even if its value is replaced.
func Instr(in *ir.Instr, q facts.Query) ir.Value { return Explain(in, q).Value }

// Explain is Instr, and says why.
func Explain(in *ir.Instr, q facts.Query) Result {
	if in.Type().IsVoid() {
		return Result{}
	}
	result := start(&q, in).own(in)
	if result.Value == in {
		return by(ir.Poison(in.Type()), "defined-by-itself", "Only code that never runs can define a value by itself.")
	}
	return result
}

// WithOperands simplifies an instruction as if it had these operands. They stand for all of its
// own, a call's callee included.
func WithOperands(in *ir.Instr, operands []ir.Value, q facts.Query) ir.Value {
	return start(&q, in).instr(in, operands).Value
}

// Binary simplifies "x op y".
func Binary(op ir.Opcode, flags ir.Flags, x, y ir.Value, q facts.Query) ir.Value {
	return start(&q, nil).binary(op, flags, x, y).Value
}

// Compare simplifies an icmp or an fcmp.
func Compare(p ir.Predicate, x, y ir.Value, q facts.Query) ir.Value {
	return start(&q, nil).compare(p, 0, x, y).Value
}

// Cast simplifies a cast.
func Cast(op ir.Opcode, x ir.Value, to *ir.Type, q facts.Query) ir.Value {
	return start(&q, nil).cast(op, 0, x, to).Value
}

// maxDepth bounds how many folds may wait on the simplification of a smaller expression.
const maxDepth = 3

// simplifier and Result are small enough to stay in registers. The query stays on the stack only while no simplifier
// is an argument of a function value.
type simplifier struct {
	q     *facts.Query
	depth int // what is left of maxDepth
	// keepsUndef forbids choosing a value for undef, for a caller that asks about one use twice.
	keepsUndef bool
}

func start(q *facts.Query, at *ir.Instr) simplifier {
	if q.Instr == nil && at != nil && at.Block() != nil {
		q.Instr = at
	}
	return simplifier{q: q, depth: maxDepth}
}

// deeper returns the simplifier for a smaller expression, if the depth allows one.
func (s simplifier) deeper() (simplifier, bool) {
	s.depth--
	return s, s.depth >= 0
}

// by names a result. If v is nil, there is none.
func by(v ir.Value, name, sentence string) Result {
	if v == nil {
		return Result{}
	}
	return Result{v, &rules.Rule{Name: name, Sentence: sentence}}
}

func folded(c ir.Constant) Result {
	return by(c, "constant-fold", "The operands are constants, so the result can be computed now.")
}

func poisoned(t *ir.Type) Result {
	return by(ir.Poison(t), "poison-spreads", "An operation on poison gives poison.")
}

// isUndef reports whether v may be taken to be whichever value suits.
func (s simplifier) isUndef(v ir.Value) bool {
	return ir.IsPoison(v) || !s.keepsUndef && ir.IsUndefOrPoison(v)
}

// lookUp tries the table of rules.
func (s simplifier) lookUp(o rules.Operation) Result {
	if s.keepsUndef && slices.ContainsFunc(o.Operands[:], ir.IsUndefOrPoison) {
		return Result{}
	}
	v, rule := rules.Simplify().Apply(o, *s.q, nil)
	return Result{v, rule}
}

// constants returns the values as constants, or nil if any is not one that may be folded.
func constants(values ...ir.Value) []ir.Constant {
	for _, v := range values {
		if !ir.IsConstant(v) || fold.IsTooDeep(v.(ir.Constant)) {
			return nil
		}
	}
	all := make([]ir.Constant, len(values))
	for i, v := range values {
		all[i] = fold.Constant(v.(ir.Constant))
	}
	return all
}

// own simplifies an instruction with the operands that it has.
func (s simplifier) own(in *ir.Instr) Result {
	if in.Op() == ir.Phi && in.Block() != nil {
		return oneValue(s.q.PhiValue(in))
	}
	var few [6]ir.Value
	operands := few[:0]
	for i := range in.NumOperands() {
		operands = append(operands, in.Operand(i))
	}
	return s.instr(in, operands)
}

func (s simplifier) instr(in *ir.Instr, operands []ir.Value) Result {
	op := in.Op()
	if op == ir.Phi {
		return s.phi(in, operands)
	}
	if c := constants(operands...); len(c) > 0 && !in.Has(ir.MustTail) {
		if result := folded(fold.Instr(in, c)); result.Value != nil {
			return result
		}
	}
	switch {
	case op.IsBinary():
		return s.binary(op, in.Flags(), operands[0], operands[1])
	case op.IsCompare():
		return s.compare(in.Predicate(), in.Flags(), operands[0], operands[1])
	case op.IsCast():
		return s.cast(op, in.Flags(), operands[0], in.Type())
	case op == ir.Select:
		return s.selection(in.Flags(), operands[0], operands[1], operands[2])
	case op == ir.GetElementPtr:
		return s.gep(in.ElemType(), in.Flags(), operands)
	case op == ir.Call:
		return s.call(in, operands)
	}
	switch op {
	case ir.FNeg, ir.Freeze:
		return s.lookUp(rules.Operation{Op: op, Flags: in.Flags(), Type: in.Type(), Operands: [3]ir.Value{operands[0]}})
	case ir.Load:
		return s.load(in, operands[0])
	case ir.ExtractValue:
		return s.extractValue(operands[0], in.Indices())
	case ir.InsertValue:
		return s.insertValue(operands[0], operands[1], in.Indices())
	case ir.ExtractElement:
		return s.extractElement(operands[0], operands[1])
	case ir.InsertElement:
		return s.insertElement(operands[0], operands[1], operands[2])
	case ir.ShuffleVector:
		return s.shuffle(in.Type(), operands[0], operands[1], in.Indices())
	}
	return Result{}
}
