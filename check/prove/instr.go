package prove

// What each instruction makes of its operands' lanes.

import (
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (r *run) compute(in *ir.Instr) value {
	switch op := in.Op(); {
	case in.IsTerminator():
		r.terminator(in)
		return nil
	case op == ir.Phi:
		return r.phi(in)
	case op == ir.Call:
		return r.call(in)
	}
	var operands []value
	for _, operand := range in.Operands() {
		operands = append(operands, r.valueOf(operand))
	}
	return r.operation(in, operands)
}

func (r *run) operation(in *ir.Instr, operands []value) value {
	op, flags, x := in.Op(), in.Flags(), operands[0]
	if op.IsIntDivRem() {
		for i := range x {
			r.undefinedIf(r.divisionTraps(op, x[i], operands[1][i]))
		}
	}
	switch op {
	case ir.ICmp:
		return r.lanewise(in.Type(), operands, comparison(in.Predicate(), flags))
	case ir.Trunc, ir.ZExt, ir.SExt:
		return r.lanewise(in.Type(), operands, func(g gates, width int, args []word) (word, bit) {
			return g.cast(op, flags, args[0], width)
		})
	case ir.BitCast:
		return r.bitCast(x, in.Type())
	case ir.Freeze:
		return mapLanes(len(x), func(i int) lane { return r.frozen(i, x[i]) })
	case ir.Select:
		return mapLanes(len(operands[1]), func(i int) lane {
			condition := laneOrOnly(x, i)
			return r.poisonedIf(condition.poison, r.chooseLane(condition.bits[0], operands[1][i], operands[2][i]))
		})
	case ir.ExtractElement:
		return value{r.extractElement(x, operands[1][0])}
	case ir.InsertElement:
		return r.insertElement(x, operands[1][0], operands[2][0])
	case ir.ShuffleVector:
		both := slices.Concat(x, operands[1], value{poisonLane(len(x[0].bits))})
		return mapLanes(len(in.Indices()), func(i int) lane { return both[(in.Indices()[i]+len(both))%len(both)] })
	case ir.ExtractValue:
		return x[firstLaneOfMember(in):][:numLanes(in.Type())]
	case ir.InsertValue:
		whole := slices.Clone(x)
		copy(whole[firstLaneOfMember(in):], operands[1])
		return whole
	}
	return r.lanewise(in.Type(), operands, func(g gates, _ int, args []word) (word, bit) {
		return g.binary(op, flags, args[0], args[1])
	})
}

func mapLanes(count int, makeLane func(i int) lane) value {
	v := make(value, count)
	for i := range v {
		v[i] = makeLane(i)
	}
	return v
}

// laneOrOnly lets a scalar stand for every lane.
func laneOrOnly(v value, i int) lane { return v[min(i, len(v)-1)] }

// lanewise applies a formula to each lane. That of the result is poison if that of any operand is.
func (g gates) lanewise(t *ir.Type, operands []value, f formula) value {
	return mapLanes(numLanes(t), func(i int) lane {
		args, poison := make([]word, len(operands)), circuit.False
		for j, operand := range operands {
			l := laneOrOnly(operand, i)
			args[j], poison = l.bits, g.Or(poison, l.poison)
		}
		bits, broken := f(g, t.Scalar().Bits(), args)
		return lane{bits, g.Or(poison, broken)}
	})
}

// bitCast cuts the same bits into other lanes. Lane 0 is lowest, or highest on a big-endian target.
func (g gates) bitCast(x value, to *ir.Type) value {
	lowestFirst := func(v value) value {
		if v = slices.Clone(v); to.Context().Layout().BigEndian() {
			slices.Reverse(v)
		}
		return v
	}
	var bits, poison word
	for _, l := range lowestFirst(x) {
		bits, poison = append(bits, l.bits...), append(poison, slices.Repeat(word{l.poison}, len(l.bits))...)
	}
	width := to.Scalar().Bits()
	return lowestFirst(mapLanes(numLanes(to), func(i int) lane {
		return lane{bits[i*width:][:width], g.Or(slices.Compact(slices.Clone(poison[i*width:][:width]))...)}
	}))
}

// isLane is true if an index, which may be too narrow to name every lane, names this one.
func (g gates) isLane(index lane, i int) bit {
	width := max(len(index.bits), 32)
	return g.And(index.poison.Not(), g.Equal(index.bits.ZExt(width), circuit.Number(width, i)))
}

func (g gates) extractElement(vector value, index lane) lane {
	element := lane{vector[0].bits, circuit.True}
	for i, l := range vector {
		element = g.chooseLane(g.isLane(index, i), l, element)
	}
	return element
}

func (g gates) insertElement(vector value, element, index lane) value {
	namesLane := circuit.False
	for i := range vector {
		namesLane = g.Or(namesLane, g.isLane(index, i))
	}
	return mapLanes(len(vector), func(i int) lane {
		return g.poisonedIf(namesLane.Not(), g.chooseLane(g.isLane(index, i), element, vector[i]))
	})
}

// firstLaneOfMember counts the lanes before the member that an extractvalue or insertvalue names.
func firstLaneOfMember(in *ir.Instr) (first int) {
	t := in.Operand(0).Type()
	for _, index := range in.Indices() {
		for i := range index {
			first += numLanes(t.Member(i))
		}
		t = t.Member(index)
	}
	return first
}

func (r *run) intrinsic(in *ir.Instr, args []value) value {
	id := in.Intrinsic()
	if f := lanewiseIntrinsics[id]; f != nil {
		return r.lanewise(in.Type(), args, f)
	}
	if combine := reductions[id]; combine != nil {
		total := args[0][:1]
		for _, l := range args[0][1:] {
			total = r.lanewise(in.Type(), []value{total, {l}}, combine)
		}
		return total
	}
	if op, promise, ok := fold.OverflowOp(id); ok {
		result := r.lanewise(in.Type().Member(0), args, operator(op))
		wraps := r.lanewise(in.Type().Member(1), args, func(g gates, _ int, args []word) (word, bit) {
			_, broken := g.binary(op, promise, args[0], args[1])
			return word{broken}, circuit.False
		})
		return slices.Concat(result, wraps)
	}
	switch id {
	case intrinsic.Assume:
		r.undefinedIf(r.Or(args[0][0].poison, args[0][0].bits[0].Not()))
	case intrinsic.Expect:
		return args[0]
	case intrinsic.VectorReverse:
		return mapLanes(len(args[0]), func(i int) lane { return args[0][len(args[0])-1-i] })
	}
	return nil
}
