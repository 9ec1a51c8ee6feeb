package cost

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Operand is what is known of an operand that makes an operation cheaper, as a constant makes a division.
type Operand uint8

// The kinds of operand.
const (
	Varying         Operand = iota // nothing is known
	Uniform                        // the same unknown value in every lane
	Constants                      // constants that differ from lane to lane
	PowersOf2                      // likewise, and each is a power of two
	Constant                       // a scalar constant, or the same one in every lane
	PowerOf2                       // likewise, and it is a power of two
	NegatedPowerOf2                // likewise, and its negation is a power of two
)

// variant names the kind in the table of prices.
func (o Operand) variant() string {
	return [...]string{"", "uniform", "constants", "powers", "constant", "power", "negated"}[o]
}

// OperandOf sorts a scalar or a vector. A scalar that is no constant is Varying: a vectorizer that will
// give it to every lane says Uniform itself.
func OperandOf(v ir.Value) Operand {
	if n, ok := ir.AsIntOrSplat(v); ok {
		switch {
		case n.IsPowerOf2():
			return PowerOf2
		case n.IsNegatedPowerOf2():
			return NegatedPowerOf2
		}
		return Constant
	}
	if _, ok := ir.AsFloatOrSplat(v); ok {
		return Constant
	}
	if shuffle := ir.AsOp(v, ir.ShuffleVector); shuffle != nil && !slices.ContainsFunc(shuffle.Indices(), func(lane int) bool { return lane > 0 }) {
		return Uniform
	}
	c := ir.AsConst(v)
	if c == nil || !v.Type().IsFixedVector() || ir.IsUndefOrPoison(v) {
		return Varying
	}
	for i := range lanesOf(v.Type()) {
		if n, ok := ir.AsInt(c.Element(i)); !ok || !n.IsPowerOf2() {
			return Constants
		}
	}
	return PowersOf2
}

// OperandOfLanes sorts the vector that some scalars would make.
func OperandOfLanes(lanes []ir.Value) Operand {
	areSame, areConstants, arePowers := true, true, true
	for _, v := range lanes {
		kind := OperandOf(v)
		areSame = areSame && v == lanes[0]
		areConstants = areConstants && kind != Varying
		arePowers = arePowers && kind == PowerOf2
	}
	switch {
	case areSame && areConstants:
		return OperandOf(lanes[0])
	case areSame:
		return Uniform
	case arePowers:
		return PowersOf2
	case areConstants:
		return Constants
	}
	return Varying
}
