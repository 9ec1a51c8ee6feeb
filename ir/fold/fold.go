// Package fold computes what instructions do to constants.
//
// It has three layers. [IntBinary], [FloatBinary] and their like are the semantics on plain numbers.
// The functions named …Expr build constant expressions, folding only what holds for every target,
// as the parser must. The rest fold as far as the data layout allows, and return nil if they cannot.
//
// Like LLVM, the folder ignores promises such as nsw: where a broken one would make the result
// poison, the wrapped value is a correct replacement too.
package fold

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Evaluate returns the constant that an instruction computes if its operands are all constants, or nil.
func Evaluate(in *ir.Instr) ir.Constant {
	for _, operand := range in.Operands() {
		if !ir.IsConstant(operand) {
			return nil
		}
	}
	operands := make([]ir.Constant, in.NumOperands())
	for i, operand := range in.Operands() {
		operands[i] = Constant(operand.(ir.Constant))
	}
	return Instr(in, operands)
}

// Instr returns the constant that an instruction would compute from these operands, or nil. They
// stand for all of its own, a call's callee included. An instruction that folds has no other effect.
func Instr(in *ir.Instr, operands []ir.Constant) ir.Constant {
	switch op := in.Op(); op {
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem:
		x, y := flushInput(in, operands[0]), flushInput(in, operands[1])
		if x == nil || y == nil {
			return nil
		}
		return flushOutput(in, Binary(op, x, y))
	case ir.FCmp:
		x, y := flushInput(in, operands[0]), flushInput(in, operands[1])
		if x == nil || y == nil {
			return nil
		}
		return compare(in.Predicate(), x, y)
	case ir.FPExt, ir.FPTrunc:
		// Targets differ in whether a conversion flushes.
		return keepIf(flushInput(in, operands[0]) == operands[0], Cast(op, operands[0], in.Type()))
	case ir.ICmp:
		return Compare(in.Predicate(), operands[0], operands[1])
	case ir.FNeg:
		return FNeg(operands[0])
	case ir.Select:
		return Select(operands[0], operands[1], operands[2])
	case ir.Freeze:
		return keepIf(IsWellDefined(operands[0]), operands[0])
	case ir.Phi:
		return phi(in.Type(), operands)
	case ir.ShuffleVector:
		return Shuffle(operands[0], operands[1], in.Indices())
	case ir.ExtractValue:
		return ExtractValue(operands[0], in.Indices())
	case ir.InsertValue:
		return InsertValue(operands[0], operands[1], in.Indices())
	case ir.Load:
		return keepIf(!in.Has(ir.Volatile), Load(in.Type(), operands[0]))
	case ir.Call:
		if callee, ok := operands[len(operands)-1].(*ir.Function); ok {
			return Call(in, callee, operands[:in.NumArgs()])
		}
		return nil
	}
	if slices.ContainsFunc(operands, IsTooDeep) {
		return nil
	}
	return operator(in, operands)
}

// maxDepth keeps a chain of instructions from folding into one expression that is as deep as the chain is long.
const maxDepth = 32

// IsTooDeep reports whether an instruction that uses a constant should stay, and not become a larger expression.
func IsTooDeep(c ir.Constant) bool { return isExpr(c) && ir.AsConst(c).Depth() >= maxDepth }

// operator folds the operations that instructions and constant expressions share.
func operator(o ir.Operator, operands []ir.Constant) ir.Constant {
	switch op := o.Op(); {
	case op.IsBinary():
		return Binary(op, operands[0], operands[1])
	case op.IsCast():
		return Cast(op, operands[0], o.Type())
	case op == ir.GetElementPtr:
		if c := ir.AsConst(o); c != nil {
			return gep(o.ElemType(), o.Flags(), c.InRange(), operands)
		}
		return GEP(o.ElemType(), o.Flags(), operands...)
	case op == ir.ExtractElement:
		return ExtractElementExpr(operands[0], operands[1])
	case op == ir.InsertElement:
		return InsertElementExpr(operands[0], operands[1], operands[2])
	}
	return nil
}

// phi returns the one constant that arrives, not counting undef, which may be taken to equal it.
func phi(t *ir.Type, incoming []ir.Constant) ir.Constant {
	var common ir.Constant = ir.Poison(t)
	for _, c := range incoming {
		switch {
		case ir.IsPoison(c):
		case ir.IsUndefOrPoison(common):
			common = c
		case c != common && !ir.IsUndefOrPoison(c):
			return nil
		}
	}
	return common
}

// Constant folds the expressions in c as far as the data layout allows. It returns c if none folds.
func Constant(c ir.Constant) ir.Constant {
	if !hasExpr(c) {
		return c
	}
	return refold(c, map[ir.Constant]ir.Constant{})
}

// refold remembers its results, since expressions share their parts.
func refold(v ir.Constant, done map[ir.Constant]ir.Constant) ir.Constant {
	if !hasExpr(v) {
		return v
	}
	if result := done[v]; result != nil {
		return result
	}
	c := ir.AsConst(v)
	operands := slices.Clone(c.Operands())
	for i := range operands {
		operands[i] = refold(operands[i], done)
	}
	var result ir.Constant
	if c.Kind() == ir.ExprConst {
		result = operator(c, operands)
	}
	// The parser's flags on an expression outlive a fold that changes nothing else.
	if same := ir.AsConst(result); result == nil || same != nil && same.Op() == c.Op() && c.Op().IsBinary() && slices.Equal(same.Operands(), operands) {
		result = c.WithOperands(operands)
	}
	done[v] = result
	return result
}

// hasExpr reports whether c is an expression, or a vector with one in it.
func hasExpr(v ir.Constant) bool {
	c := ir.AsConst(v)
	return c != nil && (c.Kind() == ir.ExprConst || c.Type().IsVector() && slices.ContainsFunc(c.Operands(), hasExpr))
}

// IsWellDefined reports whether no part of c can be undef or poison.
func IsWellDefined(v ir.Constant) bool {
	c := ir.AsConst(v)
	switch {
	case c == nil:
		return true
	case ir.IsUndefOrPoison(c):
		return false
	case c.Kind() == ir.ExprConst:
		total := c.Op().IsCast() || c.Op().IsBinary() || c.Op() == ir.GetElementPtr
		if !total || c.Flags()&ir.PoisonFlags != 0 || c.InRange() != nil {
			return false
		}
	}
	return !slices.ContainsFunc(c.Operands(), func(part ir.Constant) bool { return !IsWellDefined(part) })
}

// keepIf returns c if the condition holds, and otherwise nil.
func keepIf(condition bool, c ir.Constant) ir.Constant {
	if condition {
		return c
	}
	return nil
}

// isUndef reports whether c is undef itself, and not poison.
func isUndef(c ir.Constant) bool { return ir.IsUndefOrPoison(c) && !ir.IsPoison(c) }

// asExpr returns c if it is a constant expression with this opcode, or nil.
func asExpr(c ir.Constant, op ir.Opcode) *ir.Const {
	if e := ir.AsConst(c); e != nil && e.Kind() == ir.ExprConst && e.Op() == op {
		return e
	}
	return nil
}

func isExpr(c ir.Constant) bool {
	e := ir.AsConst(c)
	return e != nil && e.Kind() == ir.ExprConst
}
