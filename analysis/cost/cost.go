// Package cost estimates what instructions cost, in units of one simple instruction. Passes use it to decide
// whether a change pays; no change is right or wrong because of it. A module without a triple gets a generic
// machine, and any other one is taken for x86-64.
package cost

import (
	"math"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/target"
)

// The costs that budgets are written in.
const (
	Free      = 0 // leaves no instruction of its own
	Basic     = 1 // like an addition
	Expensive = 4 // like a division
)

// Kind is what a price measures.
type Kind uint8

// The kinds of price.
const (
	SizeAndLatency Kind = iota // both at once: the usual measure
	Throughput                 // how long it keeps the processor busy, which is what vectorizers compare
	CodeSize
)

// Model is the price list of the machine that one function is compiled for, in one kind of price.
type Model struct {
	*target.Machine
	kind Kind
}

// For returns a function's model. It measures SizeAndLatency.
func For(f *ir.Function) Model { return Model{Machine: f.Module().Target().Machine(f.Attrs().Fn)} }

// By returns the model that measures another kind of price.
func (m Model) By(kind Kind) Model { return Model{m.Machine, kind} }

// HasTarget reports whether the model is of a real machine.
func (m Model) HasTarget() bool { return m.IsReal }

// Size is how much code an instruction becomes.
func (m Model) Size(in *ir.Instr) int { return m.By(CodeSize).Of(in) }

// Of prices an instruction where it stands.
func (m Model) Of(in *ir.Instr) int {
	if m.kind == CodeSize {
		return m.price(in).size
	}
	return m.price(in).blended
}

// IsFree reports whether an instruction leaves no code.
func (m Model) IsFree(in *ir.Instr) bool { return m.Of(in) == Free }

// Select is Of for a select between two values of a type.
func (m Model) Select(t *ir.Type) int {
	if m.IsReal && (t.IsFloat() || t.IsVector()) {
		return 3 * m.registers(t) // masks and merges
	}
	return m.registers(t)
}

// HoldsInRegister reports whether the target is known to keep a value of this type in one register.
func (m Model) HoldsInRegister(t *ir.Type) bool {
	switch t.Kind() {
	case ir.IntType:
		return m.IsReal && t.Bits() >= 8 && t.Bits() <= 64 && t.Bits()&(t.Bits()-1) == 0
	case ir.PointerType, ir.HalfType, ir.FloatType, ir.DoubleType, ir.X87Type, ir.FP128Type:
		return m.IsReal
	}
	return m.IsReal && t.IsFixedVector() && t.SizeInBits() == 128
}

// IsPredictable reports whether a two-way branch's profile says that it nearly always takes one edge.
func IsPredictable(br *ir.Instr, edge int) bool {
	weights := br.BranchWeights()
	return len(weights) == 2 && weights[edge] > 0 && weights[edge] >= 99*weights[1-edge] && br.Metadata(ir.MDUnpredictable) == nil
}

type price struct{ size, blended int }

func flat(n int) price { return price{n, n} }

func freeIf(free bool) price {
	if free {
		return flat(Free)
	}
	return flat(Basic)
}

// registers counts the pieces that the target splits a value into.
func (m Model) registers(t *ir.Type) int {
	switch {
	case m.IsReal && t.IsInt():
		return (t.Bits() + 63) / 64
	case m.IsReal && t.IsFixedVector():
		return int(t.SizeInBits()+127) / 128
	}
	return 1
}

func (m Model) price(in *ir.Instr) price {
	switch op := in.Op(); {
	case op == ir.Phi, op == ir.Freeze, op == ir.ExtractValue, in.IsStaticAlloca():
		return flat(Free)
	case op == ir.GetElementPtr:
		return freeIf(m.isAddressingMode(in))
	case op == ir.Store && m.IsReal:
		if gep := ir.AsOp(in.Address(), ir.GetElementPtr); gep != nil {
			if _, isFixed := ir.ConstantOffset(gep); !isFixed {
				return flat(2 * Basic)
			}
		}
	case op == ir.Select:
		return flat(m.Select(in.Type()))
	case op == ir.ICmp:
		return flat(m.registers(in.Operand(0).Type()))
	case op.IsCast():
		return freeIf(m.isFreeCast(in))
	case op.IsBinary():
		return m.arithmetic(in)
	case op.IsCall():
		return m.call(in)
	}
	return flat(Basic)
}

func (m Model) arithmetic(in *ir.Instr) price {
	op, pieces := in.Op(), m.registers(in.Type())
	switch divisor, isConstant := ir.AsIntOrSplat(in.Operand(1)); {
	case m.IsReal && op == ir.FDiv:
	case m.IsReal && (op == ir.UDiv || op == ir.URem || op == ir.Mul) && isConstant && divisor.IsPowerOf2():
	case m.IsReal && op == ir.Mul && isConstant && divisor.IsNegatedPowerOf2():
		return flat(2 * pieces)
	case m.IsReal && op == ir.SRem && isConstant && divisor.IsPowerOf2():
		return flat(Expensive + 2)
	case op.IsIntDivRem(), op == ir.FDiv, op == ir.FRem:
		return flat(Expensive)
	case m.IsReal && op == ir.Mul && in.Type().Bits() >= 64:
		return price{pieces, 2 * pieces}
	}
	return flat(pieces)
}

func (m Model) isFreeCast(in *ir.Instr) bool {
	from, to, layout := in.Operand(0).Type(), in.Type(), in.Type().Context().Layout()
	switch in.Op() {
	case ir.IntToPtr:
		return layout.IsNativeInt(from.Bits()) && from.Bits() <= layout.PointerBits(to.AddrSpace())
	case ir.PtrToInt, ir.PtrToAddr:
		return layout.IsNativeInt(to.Bits()) && to.Bits() >= layout.PointerBits(from.AddrSpace())
	case ir.BitCast:
		return from == to || m.IsReal && from.IsVector() && to.IsVector()
	case ir.Trunc:
		return to.IsInt() && (m.IsReal || layout.IsNativeInt(to.Bits()))
	case ir.ZExt, ir.SExt:
		// Writing half a register clears the rest, and a load can extend as it reads.
		clearsTop := in.Op() == ir.ZExt && from.Bits() == 32 && to.Bits() == 64
		return m.IsReal && to.IsInt() && (clearsTop || ir.AsOp(in.Operand(0), ir.Load) != nil && from.Bits() >= 8 && to.Bits() <= 64)
	}
	return false
}

// isAddressingMode reports whether a load or a store could compute a getelementptr by itself.
func (m Model) isAddressingMode(gep *ir.Instr) bool {
	var offset, scale int64
	for _, step := range ir.IndexSteps(gep) {
		switch index, isConstant := ir.AsIntOrSplat(step.Index); {
		case step.Struct != nil:
			offset += int64(step.Offset)
		case step.Elem.IsScalable(), !isConstant && scale != 0:
			return false
		case isConstant:
			offset += index.Int64() * int64(step.Elem.AllocSize())
		default:
			scale = int64(step.Elem.AllocSize())
		}
	}
	global, isGlobal := ir.StripPointerCasts(gep.Operand(0)).(ir.Global)
	switch {
	case !m.IsReal:
		return !isGlobal && offset == 0 && scale <= 1
	case offset < math.MinInt32, offset > math.MaxInt32, isGlobal && !global.Props().DSOLocal:
		return false
	}
	return scale <= 2 || scale == 4 || scale == 8 || isGlobal && (scale == 3 || scale == 5 || scale == 9)
}

func (m Model) call(in *ir.Instr) price {
	switch callee := in.CalledFunction(); {
	case callee != nil && callee.IsIntrinsic():
		return m.intrinsic(in)
	case callee != nil && !IsRealCall(callee):
		return flat(Basic)
	case callee != nil:
		return flat(len(callee.Args()) + 1)
	}
	return flat(in.NumArgs() + 1)
}

func (m Model) intrinsic(in *ir.Instr) price {
	switch id := in.Intrinsic(); {
	case isMarker(in.CalledFunction().Name()):
		return flat(Free)
	case !m.IsReal:
		return flat(Basic)
	case in.IsMemIntrinsic():
		return flat(Expensive)
	case id == intrinsic.Abs:
		return flat(3)
	case id == intrinsic.SMin, id == intrinsic.SMax, id == intrinsic.UMin, id == intrinsic.UMax:
		return price{2, 3}
	case id == intrinsic.FMulAdd:
		return flat(2)
	case becomesLibraryCall(in):
		return price{Basic, libraryCall}
	}
	return flat(Basic)
}
