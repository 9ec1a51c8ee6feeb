package cost

// The vector unit of a function's target, and how long operations keep it busy.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// VectorUnit describes the vector instructions that a function may use.
type VectorUnit struct {
	Bits       int  // the width of a register; 0 if there are none
	Interleave int  // how many independent operations it takes to keep the unit busy
	HasMasks   bool // loads and stores of 32-bit and 64-bit elements can skip lanes
}

// VectorUnitOf reads a function's triple, and its "target-features" and "target-cpu".
func VectorUnitOf(f *ir.Function) VectorUnit {
	t := f.Module().Target()
	list, _ := f.Attrs().Fn.Lookup("target-features")
	cpu, _ := f.Attrs().Fn.Lookup("target-cpu")
	features := strings.Split(list, ",")
	has := func(names ...string) bool {
		return slices.ContainsFunc(features, func(feature string) bool { return slices.Contains(names, feature) })
	}
	cpuHasAVX := strings.HasPrefix(cpu, "znver") ||
		slices.Contains([]string{"x86-64-v3", "x86-64-v4", "haswell", "broadwell", "skylake", "skylake-avx512"}, cpu)
	switch {
	case t.Arch == "", t.IsX86() && has("-sse", "-sse2"), has("-neon"):
	case t.IsX86() && (has("+avx", "+avx2", "+avx512f") || cpuHasAVX) && !has("-avx"):
		return VectorUnit{Bits: 256, Interleave: 4, HasMasks: true}
	case t.Arch == "x86_64", t.IsAArch64(), t.Arch == "powerpc64le", has("+sse2", "+neon", "+simd128", "+altivec", "+vector", "+v", "+lsx"):
		return VectorUnit{Bits: 128, Interleave: 2}
	}
	return VectorUnit{}
}

// Registers counts the registers that so many lanes of a type fill. The unit must have some.
func (u VectorUnit) Registers(t *ir.Type, lanes int) int {
	if lanes == 1 {
		return 1
	}
	return (max(int(t.SizeInBits()), 8)*lanes + u.Bits - 1) / u.Bits
}

// Throughput is what it costs to do a scalar computation on so many lanes at once. One lane is the
// instruction as it stands.
func (u VectorUnit) Throughput(in *ir.Instr, lanes int) int {
	t := in.Type()
	if in.Op().IsCompare() || in.Op().IsCast() && in.Operand(0).Type().SizeInBits() > t.SizeInBits() {
		t = in.Operand(0).Type()
	}
	scalar, vector := throughputs(in, t)
	switch {
	case lanes == 1:
		return scalar
	case vector == laneByLane, t.SizeInBits() > 64, t.IsFloat() && t.SizeInBits() < 32:
		return lanes * (scalar + 3*Basic) // two operands are taken out, and the result is put back
	}
	return vector * u.Registers(t, lanes)
}

// laneByLane marks what vector units have no instruction for.
const laneByLane = -1

// throughputs prices an operation on one scalar of a type, and on one register full of them.
func throughputs(in *ir.Instr, t *ir.Type) (scalar, vector int) {
	bits := t.SizeInBits()
	switch op := in.Op(); op {
	case ir.Freeze, ir.BitCast, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr:
		return Free, Free
	case ir.GetElementPtr, ir.Trunc:
		return Free, Basic
	case ir.Mul:
		if n, ok := ir.AsInt(in.Operand(1)); ok && n.IsPowerOf2() || bits == 16 {
			return Basic, Basic
		} else if bits == 64 && ir.AsOp(in.Operand(0), ir.ZExt) != nil && ir.AsOp(in.Operand(1), ir.ZExt) != nil {
			return 2, Basic // halves multiply to a whole in one instruction
		} else if bits == 64 {
			return 2, 7
		}
		return Basic, 3
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		switch n, isConstant := ir.AsInt(in.Operand(1)); {
		case !isConstant:
			return 2 * Expensive, laneByLane
		case n.IsPowerOf2() && (op == ir.UDiv || op == ir.URem):
			return Basic, Basic
		case bits == 64:
			return Expensive, laneByLane
		}
		return Expensive, 2 * Expensive // a multiplication and some shifts
	case ir.Shl, ir.LShr, ir.AShr:
		if !ir.IsConstant(in.Operand(1)) {
			return Basic, Expensive
		}
	case ir.FDiv:
		return 2 * Expensive, 2 * Expensive
	case ir.FRem:
		return libraryCall, laneByLane
	case ir.ICmp:
		if bits == 64 {
			return Basic, 3
		}
	case ir.SIToFP, ir.UIToFP, ir.FPToSI, ir.FPToUI:
		if in.Type().Bits() == 64 && in.Type().IsInt() || in.Operand(0).Type().IsInt() && in.Operand(0).Type().Bits() == 64 {
			return Basic, laneByLane
		}
	case ir.Call:
		return intrinsicThroughputs(in.Intrinsic(), bits)
	}
	return Basic, Basic
}

const libraryCall = 10

func intrinsicThroughputs(id intrinsic.ID, bits uint64) (scalar, vector int) {
	switch id {
	case intrinsic.FAbs:
		return Basic, Basic
	case intrinsic.Sqrt:
		return 2 * Expensive, 2 * Expensive
	case intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz, intrinsic.BitReverse:
		return Expensive, 3 * Expensive
	case intrinsic.BSwap, intrinsic.FShl, intrinsic.FShr:
		return Basic, 3
	case intrinsic.Sin, intrinsic.Cos, intrinsic.Pow, intrinsic.Exp, intrinsic.Exp2, intrinsic.Log, intrinsic.Log2, intrinsic.Log10:
		return libraryCall, laneByLane
	case intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax:
		if bits == 64 {
			return 2, 6
		}
	}
	return 2, 2
}
