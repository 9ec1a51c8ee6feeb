// Vectors and aggregates: taking them apart, building them, and folding lane by lane.

package fold

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// maxElements bounds the constants that are spelled out: zeroinitializer can stand for billions of elements.
const maxElements = 1 << 16

// element returns one element of a vector or an aggregate, or nil if it is not known.
func element(c ir.Constant, i int) ir.Constant {
	if data := ir.AsConst(c); data != nil {
		return data.Element(i)
	}
	return nil
}

// repeated returns the element that fills a vector, or nil.
func repeated(c ir.Constant) ir.Constant {
	data := ir.AsConst(c)
	return keepIf(data != nil && data.Kind() != ir.AggregateConst, element(c, 0))
}

// collect returns f of each index of an aggregate or fixed vector type; or nil if one is nil, or they are too many.
func collect(t *ir.Type, f func(i int) ir.Constant) []ir.Constant {
	if t.Len() > maxElements || t.IsVector() && !t.IsFixedVector() {
		return nil
	}
	all := make([]ir.Constant, t.Len())
	for i := range all {
		if all[i] = f(i); all[i] == nil {
			return nil
		}
	}
	return all
}

// elements returns all the elements of c, or nil.
func elements(c ir.Constant) []ir.Constant {
	return collect(c.Type(), func(i int) ir.Constant { return element(c, i) })
}

// build returns the constant of type t whose elements f gives, or nil.
func build(t *ir.Type, f func(i int) ir.Constant) ir.Constant {
	if all := collect(t, f); all != nil {
		return ir.Aggregate(t, all)
	}
	return nil
}

// lanewise returns the vector of type t that has f of each lane of the operands; a scalar operand
// is the same in every lane. It returns nil if t is not a vector, or some lane does not fold.
func lanewise(t *ir.Type, f func(lane []ir.Constant) ir.Constant, operands ...ir.Constant) ir.Constant {
	if !t.IsVector() {
		return nil
	}
	lane := slices.Clone(operands)
	apply := func(pick func(vector ir.Constant) ir.Constant) ir.Constant {
		for i, operand := range operands {
			if operand.Type().IsVector() {
				if lane[i] = pick(operand); lane[i] == nil {
					return nil
				}
			}
		}
		return f(lane)
	}
	if result := apply(repeated); result != nil {
		return ir.Splat(t, result)
	}
	return build(t, func(i int) ir.Constant {
		return apply(func(vector ir.Constant) ir.Constant { return element(vector, i) })
	})
}

// laneIndex returns the lane that an index names, and whether it is sure to be past the end. The lane is -1 if unknown.
func laneIndex(t *ir.Type, index ir.Constant) (lane int, outside bool) {
	n, ok := ir.AsInt(index)
	if lane = n.Limit(int(t.Len())); ok && lane < int(t.Len()) {
		return lane, false
	}
	return -1, ir.IsUndefOrPoison(index) || ok && t.IsFixedVector()
}

// ExtractElement folds extractelement.
func ExtractElement(vector, index ir.Constant) ir.Constant {
	t := vector.Type().Elem()
	lane, outside := laneIndex(vector.Type(), index)
	switch {
	case isUndef(vector) && !ir.IsUndefOrPoison(index):
		return ir.Undef(t)
	case outside || ir.IsPoison(vector):
		return ir.Poison(t)
	case lane < 0:
		return nil
	}
	if gep := asExpr(vector, ir.GetElementPtr); gep != nil {
		operands := slices.Clone(gep.Operands())
		for i, operand := range operands {
			if operand.Type().IsVector() {
				operands[i] = ExtractElementExpr(operand, index)
			}
		}
		return GEPExpr(gep.ElemType(), gep.Flags(), gep.InRange(), operands...)
	}
	if insert := asExpr(vector, ir.InsertElement); insert != nil {
		if inserted, _ := laneIndex(vector.Type(), insert.Operands()[2]); inserted == lane {
			return insert.Operands()[1]
		} else if inserted >= 0 {
			return ExtractElementExpr(insert.Operands()[0], index)
		}
	}
	return element(vector, lane)
}

// ExtractElementExpr returns extractelement as a constant, folded if possible.
func ExtractElementExpr(vector, index ir.Constant) ir.Constant {
	if result := ExtractElement(vector, index); result != nil {
		return result
	}
	return ir.ConstExpr(ir.ExtractElement, vector.Type().Elem(), 0, vector, index)
}

// laneOf returns a lane of a vector, as an expression if need be.
func laneOf(vector ir.Constant, i int) ir.Constant {
	if lane := element(vector, i); lane != nil {
		return lane
	}
	return ExtractElementExpr(vector, ir.ConstInt(vector.Type().Context().Int(32), int64(i)))
}

// InsertElement folds insertelement.
func InsertElement(vector, inserted, index ir.Constant) ir.Constant {
	lane, outside := laneIndex(vector.Type(), index)
	switch {
	case ir.IsZero(vector) && ir.IsZero(inserted) && !ir.IsUndefOrPoison(index):
		return vector
	case outside:
		return ir.Poison(vector.Type())
	case lane < 0:
		return nil
	}
	return build(vector.Type(), func(i int) ir.Constant {
		if i == lane {
			return inserted
		}
		return laneOf(vector, i)
	})
}

// InsertElementExpr returns insertelement as a constant, folded if possible.
func InsertElementExpr(vector, inserted, index ir.Constant) ir.Constant {
	if result := InsertElement(vector, inserted, index); result != nil {
		return result
	}
	return ir.ConstExpr(ir.InsertElement, vector.Type(), 0, vector, inserted, index)
}

// Shuffle folds shufflevector. A negative entry in the mask gives poison, which LLVM weakens to
// undef unless it fills the vector.
func Shuffle(x, y ir.Constant, mask []int) ir.Constant {
	from := x.Type()
	t := ir.VectorOf(len(mask), from.Elem(), from.IsScalable())
	switch {
	case slices.Max(mask) < 0:
		return ir.Poison(t)
	case slices.Min(mask) == 0 && slices.Max(mask) == 0:
		return ir.Splat(t, laneOf(x, 0))
	}
	return build(t, func(i int) ir.Constant {
		switch lanes := int(from.Len()); {
		case mask[i] < 0:
			return ir.Undef(t.Elem())
		case mask[i] >= lanes:
			return laneOf(y, mask[i]-lanes)
		}
		return laneOf(x, mask[i])
	})
}

// ShuffleExpr returns shufflevector as a constant, folded if possible. The mask must be a valid one.
func ShuffleExpr(x, y, mask ir.Constant) ir.Constant {
	t := mask.Type().WithScalar(x.Type().Elem())
	if t.Len() <= maxElements {
		lanes := make([]int, t.Len())
		for i := range lanes {
			lanes[i] = -1
			if n, ok := ir.AsInt(element(mask, i)); ok {
				lanes[i] = int(n.Int64())
			}
		}
		if result := Shuffle(x, y, lanes); result != nil {
			return result
		}
	}
	return ir.ConstExpr(ir.ShuffleVector, t, 0, x, y, mask)
}

// ExtractValue folds extractvalue.
func ExtractValue(aggregate ir.Constant, indices []int) ir.Constant {
	for _, i := range indices {
		aggregate = element(aggregate, i)
	}
	return aggregate
}

// InsertValue folds insertvalue.
func InsertValue(aggregate, inserted ir.Constant, indices []int) ir.Constant {
	if len(indices) == 0 {
		return inserted
	}
	return build(aggregate.Type(), func(i int) ir.Constant {
		member := element(aggregate, i)
		if i == indices[0] && member != nil {
			return InsertValue(member, inserted, indices[1:])
		}
		return member
	})
}
