// Binary operators, comparisons, casts, selects and addresses.

package simplify

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/rules"
)

func (s simplifier) binary(op ir.Opcode, flags ir.Flags, x, y ir.Value) Result {
	if ir.IsPoison(x) || ir.IsPoison(y) {
		return poisoned(x.Type())
	}
	if c := constants(x, y); c != nil && x.Type().Scalar().IsInt() {
		return folded(fold.Binary(op, c[0], c[1]))
	}
	if s.isUndef(y) && op == ir.Xor {
		return by(y, "arithmetic-on-undef", "An undef operand can be chosen to give any result.")
	}
	return s.lookUp(rules.Operation{Op: op, Flags: flags, Type: x.Type(), Operands: [3]ir.Value{x, y}})
}

func (s simplifier) compare(p ir.Predicate, flags ir.Flags, x, y ir.Value) Result {
	if c := constants(x, y); c != nil && p.Op() == ir.ICmp {
		return folded(fold.Compare(p, c[0], c[1]))
	}
	return s.lookUp(rules.Operation{Op: p.Op(), Predicate: p, Flags: flags, Type: ir.CompareType(x.Type()), Operands: [3]ir.Value{x, y}})
}

func (s simplifier) cast(op ir.Opcode, flags ir.Flags, x ir.Value, to *ir.Type) Result {
	if c := constants(x); c != nil {
		return folded(fold.Cast(op, c[0], to))
	}
	return s.lookUp(rules.Operation{Op: op, Flags: flags, Type: to, Operands: [3]ir.Value{x}})
}

func (s simplifier) selection(flags ir.Flags, condition, x, y ir.Value) Result {
	const name, sentence = "select-is-decided", "The select always gives the same one of its values."
	switch {
	case ir.IsOne(condition) || x == y:
		return by(x, name, sentence)
	case ir.IsZero(condition):
		return by(y, name, sentence)
	}
	return s.lookUp(rules.Operation{Op: ir.Select, Flags: flags, Type: x.Type(), Operands: [3]ir.Value{condition, x, y}})
}

func (s simplifier) gep(elemType *ir.Type, flags ir.Flags, operands []ir.Value) Result {
	if c := constants(operands...); c != nil {
		return folded(fold.GEP(elemType, flags, c...))
	}
	return Result{}
}
