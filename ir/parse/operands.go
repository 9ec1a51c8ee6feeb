// The rules for the types of operands, which instructions and constant expressions share.

package parse

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

func (p *parser) requireType(o operand, t *ir.Type) {
	if o.Type() != t {
		p.fail(o.at, "this must have type %s, not %s", t, o.Type())
	}
}

// require fails unless an operand is of the sort that is wanted.
func (p *parser) require(o operand, ok bool, wanted string) {
	if !ok {
		p.fail(o.at, "this must be %s, but has type %s", wanted, o.Type())
	}
}

func (p *parser) requirePointer(o operand) { p.require(o, o.Type().IsPointer(), "a pointer") }

// flags reads any of the allowed flags, in any order.
func (p *parser) flags(allowed ir.Flags) (flags ir.Flags) {
	for p.tok.Kind == lex.Word && !isIntType(p.tok.Text) {
		flag := ir.FlagNamed(p.tok.Text)
		if flag == 0 {
			break
		}
		if !allowed.Has(flag) {
			p.fail(p.here(), "the flag %s is not allowed here", p.tok.Text)
		}
		if mayRepeat := allowed&(ir.FastMath|ir.InBounds) != 0; flags.Has(flag) && !mayRepeat {
			p.fail(p.here(), "the flag %s is given twice", p.tok.Text)
		}
		flags |= flag
		p.next()
	}
	return flags
}

// counterparts pairs each operation on integers with the like one on floats, and the reverse.
var counterparts = map[ir.Opcode]ir.Opcode{
	ir.Add: ir.FAdd, ir.Sub: ir.FSub, ir.Mul: ir.FMul, ir.SDiv: ir.FDiv, ir.UDiv: ir.FDiv, ir.SRem: ir.FRem,
	ir.URem: ir.FRem, ir.ICmp: ir.FCmp,
	ir.FAdd: ir.Add, ir.FSub: ir.Sub, ir.FMul: ir.Mul, ir.FDiv: ir.SDiv, ir.FRem: ir.SRem, ir.FCmp: ir.ICmp,
}

// checkArithmetic checks the first operand of a unary or binary operation, or of a comparison.
func (p *parser) checkArithmetic(op ir.Opcode, x operand) {
	scalar := x.Type().Scalar()
	fits, wanted := scalar.IsInt(), "integers"
	if op.AllowedFlags().Has(ir.FastMath) {
		fits, wanted = scalar.IsFloat(), "floats"
	} else if op == ir.ICmp {
		fits, wanted = fits || scalar.IsPointer(), "integers and pointers"
	}
	if fits {
		return
	}
	note := ""
	if other, ok := counterparts[op]; ok && scalar.Bits() > 0 {
		note = "did you mean '" + other.String() + "'?"
	} else if scalar.IsPointer() && op == ir.Add {
		note = "getelementptr adds to a pointer"
	}
	p.failWithNote(x.at, note, "%s works on %s, not on %s", op, wanted, x.Type())
}

// castTarget reads "to TYPE".
func (p *parser) castTarget(op ir.Opcode, x operand) *ir.Type {
	p.expectWord("to")
	to, at := p.typeAt()
	if ir.CastIsValid(op, x.Type(), to) {
		return to
	}
	note := ""
	for other := ir.AddrSpaceCast; other.IsCast(); other-- {
		if other != ir.PtrToAddr && ir.CastIsValid(other, x.Type(), to) {
			note = "'" + other.String() + "' can"
		}
	}
	p.failWithNote(span{x.at.start, at.end}, note, "%s cannot turn %s into %s", op, x.Type(), to)
	return nil
}

// accessedType reads the type and the comma that start a load or a getelementptr.
func (p *parser) accessedType(op ir.Opcode) (*ir.Type, span) {
	t, at := p.typeAt()
	if !p.accept(',') {
		p.expectedWithNote("','", op.String()+" takes a type and then the address: "+op.String()+" i32, ptr %p")
	}
	return t, at
}

// checkGEP checks the base and the indices of a getelementptr.
func (p *parser) checkGEP(elem *ir.Type, elemAt span, operands []operand) {
	base := operands[0]
	p.require(base, base.Type().Scalar().IsPointer(), "a pointer")
	shape := base.Type()
	for _, index := range operands[1:] {
		t := index.Type()
		p.require(index, t.Scalar().IsInt(), "an integer")
		if t.IsVector() && shape.IsVector() && shape.WithScalar(t.Elem()) != t {
			p.fail(index.at, "the vectors in a getelementptr must all have the same length")
		}
		if t.IsVector() {
			shape = t
		}
	}
	if len(operands) == 1 {
		return
	}
	p.requireSized(elem, elemAt, ir.GetElementPtr)
	for _, index := range operands[2:] {
		member := ir.IndexedType(elem, []ir.Value{nil, index.Value})
		switch {
		case member != nil:
			elem = member
		case elem.IsStruct():
			p.fail(index.at, "an index into %s must be an i32 constant below %d", elem, elem.Len())
		default:
			p.failWithNote(index.at, "the first index steps over whole elements, and each later one goes inside",
				"this index goes inside %s, which has no parts", elem)
		}
	}
}

func (p *parser) checkLane(vector, index operand) {
	p.require(vector, vector.Type().IsVector(), "a vector")
	p.require(index, index.Type().IsInt(), "an integer")
}

// maxMask bounds the length of a shuffle's mask, which zeroinitializer could otherwise make huge.
const maxMask = 1 << 16

// shuffleMask checks the operands of a shufflevector, and returns its mask.
func (p *parser) shuffleMask(x, y, mask operand) []int {
	p.require(x, x.Type().IsVector(), "a vector")
	p.requireType(y, x.Type())
	t, c := mask.Type(), ir.AsConst(mask.Value)
	p.require(mask, t.IsVector() && t.Elem() == p.m.Int(32) && t.IsFixedVector() == x.Type().IsFixedVector(), "a like vector of i32")
	if c == nil || c.Kind() == ir.ExprConst || t.Len() > maxMask {
		p.fail(mask.at, "the mask of a shufflevector must be a constant of at most %d elements", maxMask)
	}
	if !t.IsFixedVector() && !ir.IsZero(c) && !ir.IsUndefOrPoison(c) {
		p.fail(mask.at, "the mask for scalable vectors must be zeroinitializer or poison")
	}
	lanes := make([]int, t.Len())
	for i := range lanes {
		if ir.IsZero(c) {
			break
		}
		if lanes[i] = -1; ir.IsUndefOrPoison(c) || ir.IsUndefOrPoison(c.Element(i)) {
			continue
		}
		lane, isNumber := ir.AsInt(c.Element(i))
		if !isNumber || lane.Uint64() >= 2*x.Type().Len() {
			p.fail(mask.at, "each element of this mask must be poison or a number below %d", 2*x.Type().Len())
		}
		lanes[i] = int(lane.Uint64())
	}
	return lanes
}
