// Recognizes byte swaps and bit reversals by tracing where each bit of a result comes from.

package instcombine

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func permutationPeepholes() []peephole {
	return []peephole{
		{name: "reverse-idiom", sentence: "These shifts and masks reverse the bytes, or the bits, of one value.",
			on: ops(ir.Or), calls: ids(intrinsic.FShl), apply: (*combiner).reverseIdiom},
	}
}

const (
	maxTracedWidth = 128
	maxTracedSteps = 160
	maxTracedDepth = 64 // for the sake of a browser's stack
	zeroBit        = -1
)

// bitTracer follows the bits of an expression back to a single source.
type bitTracer struct {
	source ir.Value
	seen   map[ir.Value][]int8
	steps  int
	depth  int
}

// origins gives, for each bit of v, the bit of the source that it is, or zeroBit. It returns nil on failure.
func (t *bitTracer) origins(v ir.Value) []int8 {
	if known, ok := t.seen[v]; ok {
		return known
	}
	if t.steps++; t.steps > maxTracedSteps || t.depth == maxTracedDepth || !isInteger(v) || widthOf(v) > maxTracedWidth {
		return nil
	}
	t.depth++
	from, isMove := t.throughMove(ir.AsInstr(v))
	t.depth--
	if !isMove && t.source == nil {
		t.source = v
		from = eachBit(v, func(i int) int8 { return int8(i) })
	}
	t.seen[v] = from
	return from
}

func eachBit(v ir.Value, origin func(i int) int8) []int8 {
	from := make([]int8, widthOf(v))
	for i := range from {
		from[i] = origin(i)
	}
	return from
}

// throughMove traces an instruction, if it is one that only moves bits.
func (t *bitTracer) throughMove(in *ir.Instr) (from []int8, isMove bool) {
	if in == nil {
		return nil, false
	}
	// moved takes bit i from bit place(i) of an operand, which is zero where that does not exist.
	moved := func(operand int, place func(i int) int) []int8 {
		old := t.origins(in.Operand(operand))
		if old == nil {
			return nil
		}
		return eachBit(in, func(i int) int8 {
			if j := place(i); j >= 0 && j < len(old) {
				return old[j]
			}
			return zeroBit
		})
	}
	shifted := func(operand, left int) []int8 { return moved(operand, func(i int) int { return i - left }) }
	both := func(leftBy, rightBy int) []int8 {
		if x := shifted(0, leftBy); x != nil {
			return overlay(x, shifted(1, rightBy))
		}
		return nil
	}
	width := widthOf(in)
	switch op := in.Op(); op {
	case ir.Or:
		return both(0, 0), true
	case ir.ZExt, ir.Trunc:
		return shifted(0, 0), true
	case ir.Shl, ir.LShr, ir.And:
		switch _, k, ok := ir.WithConstant(in, op); {
		case !ok:
			return nil, false
		case op == ir.Shl:
			return shifted(0, k.Limit(width)), true
		case op == ir.LShr:
			return shifted(0, -k.Limit(width)), true
		default:
			return moved(0, func(i int) int {
				if k.Bit(i) {
					return i
				}
				return zeroBit
			}), true
		}
	}
	switch in.Intrinsic() {
	case intrinsic.BSwap:
		return moved(0, func(i int) int { return byteSwapped(i, width) }), true
	case intrinsic.BitReverse:
		return moved(0, func(i int) int { return bitReversed(i, width) }), true
	case intrinsic.FShl:
		if k, ok := ir.AsIntOrSplat(in.Operand(2)); ok && k.Limit(width) < width {
			return both(k.Limit(width), k.Limit(width)-width), true
		}
	}
	return nil, false
}

// overlay adds the bits of y to x, and fails where two different ones meet.
func overlay(x, y []int8) []int8 {
	if y == nil {
		return nil
	}
	for i, bit := range y {
		if x[i] == zeroBit {
			x[i] = bit
		} else if bit != zeroBit && bit != x[i] {
			return nil
		}
	}
	return x
}

func byteSwapped(i, width int) int { return width - 8 - i&^7 + i&7 }
func bitReversed(i, width int) int { return width - 1 - i }

func (c *combiner) reverseIdiom(in *ir.Instr) ir.Value {
	if in.Op() == ir.Or && (ir.AsInstr(in.Operand(0)) == nil || ir.AsInstr(in.Operand(1)) == nil) {
		return nil
	}
	t := bitTracer{seen: map[ir.Value][]int8{}}
	from := t.origins(in)
	for len(from) > 0 && from[len(from)-1] == zeroBit {
		from = from[:len(from)-1]
	}
	width := len(from)
	if width < 2 || t.source == ir.Value(in) {
		return nil
	}
	swaps, reverses, mask := width%16 == 0, true, apint.LowBits(width, 0)
	for i, bit := range from {
		if bit != zeroBit {
			swaps = swaps && int(bit) == byteSwapped(i, width)
			reverses = reverses && int(bit) == bitReversed(i, width)
			mask = mask.Or(apint.LowBits(width, 1).Shl(i))
		}
	}
	id := intrinsic.BSwap
	if !swaps {
		if id = intrinsic.BitReverse; !reverses {
			return nil
		}
	}
	narrow := in.Type().WithScalar(in.Type().Context().Int(width))
	reversed := c.b.Intrinsic(id, []*ir.Type{narrow}, []ir.Value{c.b.Resize(ir.ZExt, t.source, narrow, "trunc")}, "rev")
	return c.b.Resize(ir.ZExt, c.b.Binary(ir.And, 0, reversed, ir.ConstAP(narrow, mask), "mask"), in.Type(), "")
}
