// Parses constant expressions and guards, by precedence climbing.

package rules

import (
	"math"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

const comparisonLevel = 3

func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=", "<", "<=", ">", ">=", "<u", "<=u", ">u", ">=u", "<s", "<=s", ">s", ">=s":
		return comparisonLevel
	case "+", "-", "|", "^":
		return 4
	case "*", "/", "/u", "/s", "&", "<<", ">>", ">>u", ">>s":
		return 5
	}
	return 0
}

func (e *expr) where() token { return token{start: e.start, end: e.end} }

func (p *parser) expression() *expr {
	p.descend()
	e := p.binary(1)
	if t := p.peek(); p.accept("?") {
		if p.as(condition, e).has((*expr).isUncertain) {
			panic(e.where().errorf("a choice cannot depend on a fact; write two rewrites"))
		}
		yes := p.expression()
		p.expect(":")
		yes, no := p.alike(yes, p.expression(), t)
		if yes.sort == condition {
			panic(t.errorf("choose between conditions with && and ||"))
		}
		e = p.track(&expr{kind: choice, sort: yes.sort, typ: yes.typ, start: e.start, end: no.end, args: []*expr{e, yes, no}})
	}
	p.depth--
	return e
}

func (p *parser) binary(level int) *expr {
	x := p.unary()
	for precedence(p.peek().text) >= level {
		t := p.next()
		y := p.binary(precedence(t.text) + 1)
		start := x.start
		switch {
		case t.text == "&&":
			x = &expr{kind: conjunction, sort: condition, args: []*expr{p.as(condition, x), p.as(condition, y)}}
		case t.text == "||":
			x = &expr{kind: disjunction, sort: condition, args: []*expr{p.as(condition, x), p.as(condition, y)}}
		case precedence(t.text) == comparisonLevel:
			x = p.compare(t, x, y)
		default:
			x = p.arithmetic(t, x, y)
		}
		x.start, x.end = start, y.end
	}
	return x
}

func (p *parser) arithmetic(t token, x, y *expr) *expr {
	name := t.text
	switch {
	case name == ">>":
		panic(t.errorf("say which shift: >>u or >>s"))
	case x.sort == number && y.sort == number && functions()["number"+name] != nil:
		name = "number" + name
	case name == "<<" || strings.HasPrefix(name, ">>"):
		e := p.apply(name, t, x, y)
		if y.sort == constant {
			p.typing.hints = append(p.typing.hints, [2]int{e.typ, y.typ})
		}
		return e
	}
	return p.apply(name, t, x, y)
}

func (p *parser) compare(t token, x, y *expr) *expr {
	if x.sort != number && y.sort != number || x.sort == predicate || y.sort == predicate {
		x, y = p.alike(x, y, t)
	}
	isEquality := t.text == "==" || t.text == "!="
	hasSign := strings.ContainsAny(t.text, "us")
	for _, side := range []*expr{x, y} {
		switch {
		case side.sort == number || side.sort == predicate && isEquality:
		case side.sort != constant:
			p.as(constant, side)
		case hasSign || x.sort != y.sort && isEquality:
			p.restrict(side.typ, ints, t)
		case !isEquality && (x.sort != y.sort || !p.typing.narrow(side.typ, floats)):
			panic(t.errorf("say how to compare integers: ", t.text, "u or ", t.text, "s"))
		}
	}
	return &expr{kind: call, sort: condition, fn: functions()[t.text], args: []*expr{x, y}}
}

// alike gives two expressions one sort and one type.
func (p *parser) alike(x, y *expr, where token) (*expr, *expr) {
	if x.sort == number && y.sort != number || x.sort == value {
		x = p.as(constant, x)
	}
	if y = p.as(x.sort, y); x.sort == constant {
		p.unify(x.typ, y.typ, where)
	}
	return x, y
}

// as requires an expression to be of a sort. A number can become a constant.
func (p *parser) as(wanted sort, e *expr) *expr {
	switch {
	case e.sort == wanted:
		return e
	case e.sort == number && wanted == constant:
		typed := p.apply("constant of", e.where(), e)
		if e.kind == literal && e.bits.IsZero() {
			p.typing.vars[typed.typ].kinds |= pointers
		}
		return typed
	}
	panic(e.where().errorf("expected ", sortNames[wanted], ", not ", sortNames[e.sort]))
}

func (p *parser) unary() *expr {
	t := p.peek()
	if t.text != "-" && t.text != "~" && t.text != "!" {
		return p.primary()
	}
	p.next()
	p.descend()
	x := p.unary()
	p.depth--
	t.end = x.end
	switch {
	case t.text == "!":
		return &expr{kind: negation, sort: condition, start: t.start, end: t.end, args: []*expr{p.as(condition, x)}}
	case t.text == "~":
		return p.apply("complement", t, x)
	case x.kind == floatLiteral:
		x.real, x.start = -x.real, t.start
		return x
	case x.sort == number && x.kind == literal:
		return p.number(-x.bits.Int64(), t)
	case x.sort == number:
		return p.apply("number-", t, p.number(0, t), x)
	}
	return p.apply("negative of", t, x)
}

func (p *parser) primary() *expr {
	t := p.peek()
	switch {
	case t.text == "(":
		p.next()
		e := p.expression()
		p.expect(")")
		return e
	case t.text == "" || !isWordByte(t.text[0]) && t.text[0] != '%':
		if strings.HasPrefix(t.text, "$") {
			panic(t.errorf("no 'for' line of this rule defines ", t.text))
		}
		p.unexpected("an operand")
	case p.atCall(0):
		return p.call()
	}
	p.next()
	switch {
	case isDigit(t.text[0]) || t.text == "inf" || t.text == "nan":
		return p.numeral(t)
	case t.text == "true" || t.text == "false":
		return p.boolean(t.text == "true", t)
	case t.text == "SMIN" || t.text == "SMAX":
		return p.apply(t.text, t)
	}
	if n := p.named(t.text); n != nil && !n.inResult {
		if n.predName == t.text {
			return &expr{kind: variable, sort: predicate, node: n, start: t.start, end: t.end}
		}
		return p.variable(n, t)
	}
	for _, op := range []ir.Opcode{ir.ICmp, ir.FCmp} {
		if pred, ok := ir.PredicateNamed(op, t.text); ok {
			return predicateLiteral(pred, t)
		}
	}
	if isValueName(t.text) || isNumbered(t.text, "CKPQ") {
		panic(t.errorf(t.text, " is not in the pattern before this"))
	}
	panic(t.errorf("unknown word '", t.text, "'"))
}

func (p *parser) numeral(t token) *expr {
	if n, err := strconv.ParseInt(t.text, 0, 64); err == nil {
		return p.number(n, t)
	}
	x, err := strconv.ParseFloat(t.text, 64)
	if err != nil || isDigit(t.text[0]) && !strings.Contains(t.text, ".") {
		panic(t.errorf("this is not a float, or a number of at most 63 bits"))
	}
	if math.IsNaN(x) {
		x = math.Float64frombits(0x7ff8 << 48)
	}
	return p.track(&expr{kind: floatLiteral, sort: constant, typ: p.typing.fresh(floats), real: x, start: t.start, end: t.end})
}

func (p *parser) number(n int64, t token) *expr {
	return &expr{kind: literal, sort: number, bits: numberOf(n), start: t.start, end: t.end}
}

func (p *parser) boolean(b bool, t token) *expr {
	e := &expr{kind: literal, sort: constant, typ: p.typing.fresh(ints), bits: apint.FromBool(b), start: t.start, end: t.end}
	p.typing.vars[e.typ].scalar = scalar{ir.IntType, 1}
	return p.track(e)
}

func predicateLiteral(pred ir.Predicate, t token) *expr {
	return &expr{kind: literal, sort: predicate, bits: numberOf(int64(pred)), start: t.start, end: t.end}
}

func (p *parser) variable(n *node, t token) *expr {
	e := &expr{kind: variable, sort: value, typ: n.typ, node: n, start: t.start, end: t.end}
	if n.kind == symbol {
		e.sort = constant
	}
	return p.track(e)
}

// track notes an expression whose type must be renumbered in the end.
func (p *parser) track(e *expr) *expr {
	if e.sort == constant || e.sort == value {
		p.exprs = append(p.exprs, e)
	}
	return e
}

func (p *parser) call() *expr {
	t := p.next()
	p.next()
	if flag := ir.FlagNamed(t.text) & ir.OptionalFlags; flag != 0 {
		n := p.instruction(flag)
		return &expr{kind: hasFlag, sort: condition, node: n, flag: flag, start: t.start, end: p.expect(")").end}
	}
	if functions()[t.text] == nil {
		panic(t.errorf("unknown function '", t.text, "'"))
	}
	args := []*expr{p.expression()}
	for p.accept(",") {
		args = append(args, p.expression())
	}
	t.end = p.expect(")").end
	return p.apply(t.text, t, args...)
}

// apply checks a call against the function's signature.
func (p *parser) apply(name string, t token, args ...*expr) *expr {
	fn := functions()[name]
	e := &expr{kind: call, sort: fn.gives, fn: fn, start: t.start, end: t.end}
	shared := -1
	if fn.gives == constant {
		e.typ = p.typing.fresh(fn.kinds)
		if fn.makes == 0 {
			shared = e.typ
		} else if p.typing.vars[e.typ].kinds = fn.makes; len(args) == len(fn.params)+1 {
			p.unify(e.typ, p.typed(args[len(args)-1]).typ, t)
			args = args[:len(args)-1]
		}
	}
	if len(args) != len(fn.params) {
		panic(t.errorf(name, " takes ", strconv.Itoa(len(fn.params)), " argument(s)"))
	}
	for i, arg := range args {
		switch param := fn.params[i]; {
		case param == 'p':
			arg = p.as(predicate, arg)
		case param == 'n' && arg.sort == constant:
			p.restrict(arg.typ, ints, t)
			arg = p.apply("clamped", t, arg)
		case param == 'n':
			arg = p.as(number, arg)
		default:
			if param == 'c' || arg.sort != value {
				arg = p.as(constant, arg)
			}
			p.restrict(arg.typ, fn.kinds, t)
			if shared >= 0 && param != 'V' {
				p.unify(shared, arg.typ, t)
			}
			shared = arg.typ
		}
		e.args = append(e.args, arg)
	}
	return p.track(e)
}

// typed requires an expression to have a type.
func (p *parser) typed(e *expr) *expr {
	if e.sort != value && e.sort != constant {
		panic(e.where().errorf("expected a value or a constant whose type to take"))
	}
	return e
}
