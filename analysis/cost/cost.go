// Package cost estimates what instructions cost, in units of one simple instruction. Passes use it to decide
// whether a change pays; no change is right or wrong because of it. The prices are in ir/target, by operation
// and type. This package works out which of them applies.
package cost

import (
	"math/bits"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
)

// The costs that budgets are written in.
const (
	Free      = 0 // leaves no instruction of its own
	Basic     = 1 // like an addition
	Expensive = 4 // like a division
	Invalid   = target.Invalid
)

// Kind is what a price measures.
type Kind = target.PriceKind

// The kinds of price.
const (
	SizeAndLatency = target.SizeAndLatency // both at once: the usual measure
	Throughput     = target.Throughput     // how long it keeps the processor busy, which is what vectorizers compare
	CodeSize       = target.CodeSize
	Latency        = target.Latency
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

// AreBorrowed reports whether a module is for a machine that has no price list here, and so gets that of x86-64.
func AreBorrowed(m *ir.Module) bool { return m.Target().BorrowsPrices() }

// HasNoPrice reports whether an instruction computes with scalable vectors that its target lacks, so that
// nothing can be said of what a copy would cost.
func HasNoPrice(in *ir.Instr) bool {
	f := in.Function()
	return in.Type().IsScalable() && in.Op() != ir.Phi && !f.Module().Target().HasScalableVectors(f.Attrs().Fn)
}

// HoldsInRegister reports whether the target is known to keep a value of this type in one register.
func (m Model) HoldsInRegister(t *ir.Type) bool {
	switch t.Kind() {
	case ir.IntType:
		return m.IsReal && t.Bits() >= m.MinIntBits && t.Bits() <= m.RegisterBits && t.Bits() == ceilPowerOf2(t.Bits())
	case ir.PointerType, ir.HalfType, ir.FloatType, ir.DoubleType, ir.X87Type, ir.FP128Type:
		return m.IsReal
	}
	size := bitsOf(t)
	return m.IsReal && t.IsFixedVector() && size >= m.MinVectorBits && size <= m.SplitsAbove && size == ceilPowerOf2(size)
}

// Parts counts the registers that a value of a type is split into.
func (m Model) Parts(t *ir.Type) int {
	if t.IsVector() {
		return max(1, ceilPowerOf2(lanesOf(t))*laneBits(t)/m.SplitsAbove)
	}
	return max(1, ceilPowerOf2(bitsOf(t))/m.RegisterBits)
}

// IsPredictable reports whether a two-way branch's profile says that it nearly always takes one edge.
func IsPredictable(br *ir.Instr, edge int) bool {
	weights := br.BranchWeights()
	return len(weights) == 2 && weights[edge] > 0 && weights[edge] >= 99*weights[1-edge] && br.Metadata(ir.MDUnpredictable) == nil
}

func ceilPowerOf2(n int) int { return 1 << bits.Len(uint(max(n, 1)-1)) }

func ceilDiv(n, d int) int { return (n + d - 1) / d }

func lanesOf(t *ir.Type) int {
	if t.IsVector() {
		return int(min(t.Len(), Invalid))
	}
	return 1
}

func bitsOf(t *ir.Type) int {
	if !t.IsSized() {
		return 0
	}
	return int(min(t.SizeInBits(), 1<<30))
}

// laneBits is the room that an element takes in a register.
func laneBits(t *ir.Type) int { return max(8, ceilPowerOf2(bitsOf(t.Scalar()))) }

// withLanes is a vector of a type's scalars.
func withLanes(t *ir.Type, lanes int) *ir.Type { return ir.VectorOf(lanes, t.Scalar(), false) }

// elementName is the element of the table that a type's scalars are priced as, or "" if they are no numbers.
func elementName(t *ir.Type) string {
	switch t = t.Scalar(); t.Kind() {
	case ir.IntType, ir.PointerType:
		if t.IsBool() {
			return "i1"
		}
		return [...]string{"i8", "i16", "i32", "i64", "i128"}[min(bits.Len(uint(laneBits(t)/16)), 4)]
	case ir.FloatType:
		return "float"
	case ir.DoubleType, ir.X87Type:
		return "double"
	}
	switch {
	case !t.IsFloat():
		return ""
	case bitsOf(t) == 16:
		return "half"
	}
	return "fp128"
}

// price looks up an operation on a type. What the table lacks is like an addition.
func (m Model) price(name, variant string, t *ir.Type) int {
	return m.lookUp(target.Operation{Name: name, Variant: variant}, t)
}

// flat looks up an operation whose type does not matter.
func (m Model) flat(name string) int {
	return m.Prices(target.Operation{Name: name, Element: "i8"}, m.kind)[0]
}

// lookUp rounds a type up to one that the table has. Beyond the largest, prices grow with the size.
func (m Model) lookUp(op target.Operation, t *ir.Type) int {
	op.Element = elementName(t)
	curve := m.Prices(op, m.kind)
	if len(curve) == 0 {
		return Basic
	}
	step := bits.Len(uint(lanesOf(t) - 1))
	known := min(step, len(curve)-1)
	if !m.IsReal {
		return curve[known]
	}
	pieces := int64(max(1, laneBits(t)/128)) << (step - known)
	return int(min(int64(curve[known])*pieces, Invalid))
}
