// Operands and constants. A type always comes first, so each rule knows the type that it must give.

package parse

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

// operand is a value and where it is written.
type operand struct {
	ir.Value
	at span
}

// typedValue reads a type and a value of it.
func (p *parser) typedValue() operand {
	if p.tok.Kind == lex.Local && p.body != nil {
		p.refuseBareLocal()
	}
	start := p.tok.Start
	v := p.value(p.typ())
	return operand{v, p.since(start)}
}

func (p *parser) value(t *ir.Type) ir.Value {
	if p.tok.Kind == lex.Local && p.body != nil {
		s, at := p.symbol(lex.Local)
		if p.tok.Kind == '=' {
			p.fail(at, "an operand is missing before this instruction")
		}
		return p.local(s, at, t)
	}
	return p.constant(t)
}

func (p *parser) typedConstant() operand {
	start := p.tok.Start
	c := p.constant(p.typ())
	return operand{c, p.since(start)}
}

func (o operand) constant() ir.Constant { return o.Value.(ir.Constant) }

func (p *parser) constant(t *ir.Type) ir.Constant {
	p.enter()
	start := p.tok.Start
	if t.Kind() == ir.FunctionType {
		p.failWithNote(p.here(), "a function's address has the type ptr", "a value cannot have a function type")
	}
	c := p.uncheckedConstant(t)
	if c.Type() != t {
		p.failMismatch(p.since(start), c.Type(), t)
	}
	p.leave()
	return c
}

func (p *parser) failMismatch(at span, got, want *ir.Type) {
	p.fail(at, "%s has type %s, but %s is needed here", p.text(at), got, want)
}

// uncheckedConstant uses t for the constants that do not spell out their own type.
func (p *parser) uncheckedConstant(t *ir.Type) ir.Constant {
	switch p.tok.Kind {
	case lex.Int:
		return p.integer(t)
	case lex.Float:
		return p.float(t)
	case lex.Global:
		return p.global(t)
	case lex.Local:
		p.fail(p.here(), "a constant is needed here, and %s is not one", p.text(p.here()))
	case '[':
		return p.aggregate(t, t.IsArray(), "an array", '[', ']')
	case '{':
		return p.aggregate(t, t.IsStruct() && !t.IsPacked(), "a struct", '{', '}')
	case '<':
		if !p.atPackedStruct() {
			return p.aggregate(t, t.IsFixedVector(), "a vector", '<', '>')
		}
		p.next()
		c := p.aggregate(t, t.IsPacked(), "a packed struct", '{', '}')
		p.expect('>')
		return c
	}
	return p.keywordConstant(t)
}

func (p *parser) keywordConstant(t *ir.Type) ir.Constant {
	holdsData := t.IsFirstClass() && t.Kind() != ir.LabelType
	switch word := p.word(); word {
	case "true", "false":
		p.next()
		return p.m.Bool(word == "true")
	case "null":
		return p.literal(t, t.IsPointer(), ir.Zero)
	case "none":
		return p.literal(t, t.IsToken(), ir.Zero)
	case "zeroinitializer":
		return p.literal(t, holdsData && hasZero(t), ir.Zero)
	case "undef":
		return p.literal(t, holdsData, ir.Undef)
	case "poison":
		return p.literal(t, holdsData, ir.Poison)
	case "c":
		p.next()
		return p.m.Bytes(p.string())
	case "splat":
		if !t.IsVector() {
			p.fail(p.here(), "splat makes a vector, but a value of type %s is needed here", t)
		}
		p.next()
		p.expect('(')
		element := p.element(t.Elem())
		p.expect(')')
		return ir.Splat(t, element)
	case "blockaddress":
		return p.blockAddress(t)
	case "dso_local_equivalent":
		return p.functionWrapper(t)
	case "no_cfi":
		p.next()
		return ir.Wrapper(ir.NoCFIConst, p.global(t))
	case "ptrauth":
		return p.pointerAuth()
	case "asm":
		p.fail(p.here(), "inline assembly can only be called")
	}
	return p.constantExpr(t)
}

// literal takes a keyword that is a value only of some types.
func (p *parser) literal(t *ir.Type, fits bool, build func(*ir.Type) *ir.Const) ir.Constant {
	if !fits {
		p.fail(p.here(), "%s is not a value of type %s", p.tok.Text, t)
	}
	p.next()
	return build(t)
}

func hasZero(t *ir.Type) bool {
	if t.Kind() != ir.TargetType {
		return t.Kind() != ir.MetadataType && t.Kind() != ir.AMXType
	}
	switch name := t.Name(); name {
	case "spirv.Image", "spirv.SignedImage":
		return false
	case "aarch64.svcount", "riscv.vector.tuple":
		return true
	default:
		return strings.HasPrefix(name, "spirv.")
	}
}

// element reads a typed constant that must be of type t.
func (p *parser) element(t *ir.Type) ir.Constant {
	written, at := p.typeAt()
	if written != t {
		p.fail(at, "this element must have type %s, not %s", t, written)
	}
	return p.constant(t)
}

func (p *parser) aggregate(t *ir.Type, fits bool, what string, opening, closing lex.Kind) ir.Constant {
	start := p.tok.Start
	if t.IsOpaque() {
		p.failWithNote(p.here(), "a type must be defined before its constants", "the fields of %s are not known", t)
	}
	if !fits {
		p.fail(p.here(), "this is %s, but a value of type %s is needed here", what, t)
	}
	var elements []ir.Constant
	p.list(opening, closing, func() {
		if uint64(len(elements)) == t.Len() {
			p.fail(p.here(), "one element too many: %s has %d", t, t.Len())
		}
		elements = append(elements, p.element(t.Member(len(elements))))
	})
	if uint64(len(elements)) != t.Len() {
		p.fail(p.since(start), "%s has %d elements, but this has %d", t, t.Len(), len(elements))
	}
	if len(elements) == 0 && t.IsArray() {
		return ir.Poison(t)
	}
	return ir.Aggregate(t, elements)
}

// integer reads an integer, and wraps it to the width of its type.
func (p *parser) integer(t *ir.Type) ir.Constant {
	if !t.IsInt() {
		note := ""
		switch {
		case t.IsFloat():
			note = "a float needs a decimal point: " + p.text(p.here()) + ".0"
		case t.IsPointer():
			note = "the pointer to nothing is null, and inttoptr makes others"
		case t.IsVector():
			note = "to repeat a number in every element, write splat (TYPE NUMBER)"
		}
		p.failWithNote(p.here(), note, "%s is an integer, but a value of type %s is needed here", p.text(p.here()), t)
	}
	if n, err := strconv.ParseInt(p.tok.Text, 10, 64); err == nil {
		p.next()
		return ir.ConstInt(t, n)
	}
	return ir.ConstAP(t, apint.FromBig(t.Bits(), p.bigInteger()))
}

func (p *parser) bigInteger() *big.Int {
	digits := int64(len(p.tok.Text))
	p.m.Spend(digits * digits >> 13) // converting them takes quadratic time
	text, n := p.take(lex.Int), new(big.Int)
	if text[0] != 'u' && text[0] != 's' {
		n.SetString(text, 10)
		return n
	}
	n.SetString(text[len("u0x"):], 16)
	if text[0] == 's' && n.Sign() > 0 { // the highest bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return n
}

// float reads a float. The plain forms denote a double, which a narrower type must hold exactly.
func (p *parser) float(t *ir.Type) ir.Constant {
	at, text := p.here(), p.take(lex.Float)
	if !t.IsFloat() {
		note := ""
		if t.IsInt() && strings.HasPrefix(text, "0x") {
			note = "an integer in hexadecimal is written u" + p.text(at)
		}
		p.failWithNote(at, note, "%s is a float, but a value of type %s is needed here", p.text(at), t)
	}
	f := p.floatLiteral(text, at)
	if f.Format() == apfloat.Double && t.Bits() < 64 {
		narrow, exact := f.Convert(t.Format())
		if !exact {
			nearest, _ := narrow.Convert(apfloat.Double)
			p.failWithNote(at, "the nearest is 0x"+strings.ToUpper(strconv.FormatUint(nearest.Bits().Uint64(), 16)),
				"the type %s cannot hold %s exactly", t, p.text(at))
		}
		f = narrow
	}
	if f.Format() != t.Format() {
		p.failWithNote(at, "half is written 0xH, bfloat 0xR, x86_fp80 0xK, fp128 0xL and ppc_fp128 0xM, with their bits",
			"this is not how a constant of type %s is written", t)
	}
	return ir.ConstFloat(t, f)
}

func (p *parser) floatLiteral(text string, at span) apfloat.Float {
	digits, isHex := strings.CutPrefix(text, "0x")
	if !isHex {
		v, _ := strconv.ParseFloat(text, 64) // too large a number gives infinity, as it should
		return apfloat.FromFloat64(apfloat.Double, v)
	}
	bitsOf := func(digits string, width int) apint.Int {
		n, err := strconv.ParseUint("0"+digits, 16, width)
		if err != nil {
			p.fail(at, "this float has too many digits")
		}
		return apint.New(128, n)
	}
	letter, rest := digits[0], digits[1:]
	switch letter {
	case 'H':
		return apfloat.FromBits(apfloat.Half, bitsOf(rest, 16))
	case 'R':
		return apfloat.FromBits(apfloat.BFloat, bitsOf(rest, 16))
	case 'K':
		cut := min(len(rest), 4)
		return apfloat.FromBits(apfloat.X87, bitsOf(rest[:cut], 16).Shl(64).Or(bitsOf(rest[cut:], 64)))
	case 'L', 'M': // the low word comes first
		format, cut := apfloat.Quad, min(len(rest)/16, 1)*16
		if letter == 'M' {
			format = apfloat.PPCDoubleDouble
		}
		return apfloat.FromBits(format, bitsOf(rest[cut:], 64).Shl(64).Or(bitsOf(rest[:cut], 64)))
	}
	return apfloat.FromBits(apfloat.Double, bitsOf(digits, 64))
}
