// The operations that rules can name.

package rules

import (
	"slices"
	"strings"
	"sync"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// signature says how the types of an operation's operands and result are related.
type signature uint8

const (
	uniform       signature = iota // all are one type
	withFlag                       // the second operand is a scalar i1
	conversion                     // the result is unrelated to the operands
	comparison                     // the result is i1, in the shape of the operands
	classTest                      // as a comparison, but the second operand is a scalar i32
	selection                      // a condition and two values
	notShorthand                   // xor with -1
	negShorthand                   // sub from 0
	landShorthand                  // select with false
	lorShorthand                   // select with true
)

// operator describes an opcode or an intrinsic.
type operator struct {
	name        string
	opcode      ir.Opcode
	intrinsic   intrinsic.ID
	arity       int
	signature   signature
	from, to    kinds // what its operands and its result may be
	commutative bool  // in the first two operands
	resizes     bool  // truncates, extends by opcode, or does nothing
}

// key is the same for the operators that match the same instructions.
type key int

func keyOf(op ir.Opcode, id intrinsic.ID) key {
	if op == ir.Call {
		return key(ir.NumOpcodes) + key(id)
	}
	return key(op)
}

func (o *operator) key() key { return keyOf(o.opcode, o.intrinsic) }

// allowedFlags are the flags that the operation can carry when its result may be of these kinds.
func (o *operator) allowedFlags(result kinds) ir.Flags {
	if (o.opcode == ir.Call || o.opcode == ir.Select) && result&floats == 0 {
		return 0
	}
	return o.opcode.AllowedFlags() & ir.OptionalFlags
}

var operators = sync.OnceValue(func() map[string]*operator {
	all := map[string]*operator{}
	for _, o := range slices.Concat(instructionOperators(), intrinsicOperators()) {
		all[o.name] = &o
	}
	return all
})

func instructionOperators() []operator {
	all := []operator{
		{name: "not", opcode: ir.Xor, arity: 1, signature: notShorthand},
		{name: "neg", opcode: ir.Sub, arity: 1, signature: negShorthand},
		{name: "land", opcode: ir.Select, arity: 2, signature: landShorthand},
		{name: "lor", opcode: ir.Select, arity: 2, signature: lorShorthand},
		{name: "zresize", opcode: ir.ZExt, arity: 1, signature: conversion, from: ints, to: ints, resizes: true},
		{name: "sresize", opcode: ir.SExt, arity: 1, signature: conversion, from: ints, to: ints, resizes: true},
	}
	add := func(arity int, s signature, from, to kinds, opcodes ...ir.Opcode) {
		for _, op := range opcodes {
			all = append(all, operator{
				name: op.String(), opcode: op, arity: arity, signature: s, from: from, to: to,
				commutative: op.IsCommutative() || op.IsCompare(),
			})
		}
	}
	add(2, uniform, ints, ints, ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor)
	add(2, uniform, floats, floats, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem)
	add(1, uniform, floats, floats, ir.FNeg)
	add(1, uniform, anyKind, anyKind, ir.Freeze)
	add(1, conversion, ints, ints, ir.Trunc, ir.ZExt, ir.SExt)
	add(1, conversion, floats, floats, ir.FPTrunc, ir.FPExt)
	add(1, conversion, floats, ints, ir.FPToUI, ir.FPToSI)
	add(1, conversion, ints, floats, ir.UIToFP, ir.SIToFP)
	add(1, conversion, ints|floats, ints|floats, ir.BitCast)
	add(2, comparison, ints|pointers, ints, ir.ICmp)
	add(2, comparison, floats, ints, ir.FCmp)
	add(3, selection, anyKind, anyKind, ir.Select)
	return all
}

func intrinsicOperators() []operator {
	var all []operator
	add := func(arity int, s signature, from, to kinds, commutative bool, ids ...intrinsic.ID) {
		for _, id := range ids {
			name := strings.TrimPrefix(id.Name(), "llvm.")
			if id == intrinsic.Trunc {
				name = "ftrunc" // the cast has the plain name
			}
			all = append(all, operator{name: name, opcode: ir.Call, intrinsic: id, arity: arity, signature: s, from: from, to: to, commutative: commutative})
		}
	}
	add(1, uniform, ints, ints, false, intrinsic.Ctpop, intrinsic.BSwap, intrinsic.BitReverse)
	add(2, uniform, ints, ints, true, intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.UAddSat, intrinsic.SAddSat)
	add(2, uniform, ints, ints, false, intrinsic.USubSat, intrinsic.SSubSat, intrinsic.UShlSat, intrinsic.SShlSat)
	add(3, uniform, ints, ints, false, intrinsic.FShl, intrinsic.FShr)
	add(2, withFlag, ints, ints, false, intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz)
	add(2, conversion, ints, ints, false, intrinsic.SCmp, intrinsic.UCmp)
	add(1, uniform, floats, floats, false, intrinsic.FAbs, intrinsic.Sqrt, intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc,
		intrinsic.Rint, intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven, intrinsic.Exp, intrinsic.Exp2, intrinsic.Exp10,
		intrinsic.Log, intrinsic.Log2, intrinsic.Log10, intrinsic.Sin, intrinsic.Cos)
	add(2, uniform, floats, floats, false, intrinsic.CopySign, intrinsic.Pow)
	add(2, uniform, floats, floats, true, intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum)
	add(3, uniform, floats, floats, true, intrinsic.FMA, intrinsic.FMulAdd)
	add(2, classTest, floats, ints, false, intrinsic.IsFPClass)
	return all
}

// accepts reports whether the operation exists from the type of its first operand to that of its result.
func (o *operator) accepts(from, to *ir.Type) bool {
	switch {
	case o.signature == selection:
		return !from.IsVector() || sameShape(from, to)
	case !sameShape(from, to):
		return false
	case o.intrinsic == intrinsic.BSwap:
		return from.Bits()%16 == 0
	case o.intrinsic == intrinsic.SCmp || o.intrinsic == intrinsic.UCmp:
		return to.Bits() > 1
	case o.opcode == ir.BitCast:
		return from.Bits() == to.Bits() && from.Scalar().IsInt() != to.Scalar().IsInt()
	}
	return o.resizes || !o.opcode.IsCast() || ir.CastIsValid(o.opcode, from, to)
}

func sameShape(a, b *ir.Type) bool {
	return a.IsVector() == b.IsVector() && (!a.IsVector() || a.Len() == b.Len() && a.IsScalable() == b.IsScalable())
}

// castFor is the cast that the operation performs between two widths, or NoOp.
func (o *operator) castFor(from, to int) ir.Opcode {
	switch {
	case !o.resizes || from < to:
		return o.opcode
	case from > to:
		return ir.Trunc
	}
	return ir.NoOp
}

// Operation is what a table is asked about: an instruction, or one that has not been built.
type Operation struct {
	Op        ir.Opcode
	Predicate ir.Predicate
	Intrinsic intrinsic.ID // of a call
	Flags     ir.Flags
	Type      *ir.Type
	Operands  [maxOperands]ir.Value
	// Instr is the instruction that is described, if there is one. Without it, no rule
	// that treats %root as a value or that creates a call applies.
	Instr *ir.Instr
}

// OperationOf describes an instruction.
func OperationOf(in *ir.Instr) Operation {
	o := Operation{Op: in.Op(), Predicate: in.Predicate(), Flags: in.Flags(), Type: in.Type(), Instr: in}
	if o.Op == ir.Call {
		o.Intrinsic = plainIntrinsic(in)
	}
	for i := range min(in.NumOperands(), maxOperands) {
		o.Operands[i] = in.Operand(i)
	}
	return o
}

// plainIntrinsic is the intrinsic that a call computes, unless there is more to the call than that.
func plainIntrinsic(call *ir.Instr) intrinsic.ID {
	id := call.Intrinsic()
	if id == intrinsic.None || call.HasBundles() || call.Has(ir.MustTail) || call.HasFnAttr(ir.AttrStrictFP) {
		return intrinsic.None
	}
	return id
}
