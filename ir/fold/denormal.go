// Functions whose "denormal-fp-math" attribute says that the hardware takes tiny numbers for zero.

package fold

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
)

// side is one of the two modes in the attribute.
type side bool

const (
	inputs  side = true
	outputs side = false
)

// denormalMode returns how an instruction treats subnormal numbers of a type on one side.
func denormalMode(in *ir.Instr, t *ir.Type, side side) string {
	if in.Block() == nil || in.Function() == nil {
		return "ieee"
	}
	attrs := in.Function().Attrs().Fn
	modes, found := attrs.Lookup("denormal-fp-math-f32")
	if !found || t.Scalar().Kind() != ir.FloatType {
		modes, _ = attrs.Lookup("denormal-fp-math")
	}
	mode, inputMode, differ := strings.Cut(modes, ",")
	if differ && side == inputs {
		mode = inputMode
	}
	if mode == "" {
		return "ieee"
	}
	return mode
}

// flush returns c as the instruction would read or write it, or nil if that is decided at run time. c may be nil.
func flush(in *ir.Instr, c ir.Constant, side side) ir.Constant {
	if c == nil {
		return nil
	}
	t := c.Type()
	mode := denormalMode(in, t, side)
	x, isNumber := asFloat(c)
	switch {
	case mode == "ieee" || ir.IsUndefOrPoison(c):
		return c
	case t.IsVector():
		return lanewise(t, func(lane []ir.Constant) ir.Constant { return flush(in, lane[0], side) }, c)
	case !isNumber || !x.IsSubnormal():
		return c
	case mode == "preserve-sign" || mode == "positive-zero":
		return ir.ConstFloat(t, apfloat.Zero(x.Format(), mode == "preserve-sign" && x.IsNegative()))
	}
	return nil
}
