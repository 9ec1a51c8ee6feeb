// A recursive-descent parser for one rewrite. The limit on its tokens bounds the recursion.

package rules

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
)

type parser struct {
	*rewrite
	tokens   []token
	at       int
	depth    int
	inResult bool
	typing   typing
	implied  []*expr // what expressions in the pattern add to the guard
	exprs    []*expr // those that have a type
}

const maxDepth = 40

// parseRewrite fills in r.
func parseRewrite(r *rewrite, tokens []token) (err *diag.Error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *diag.Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	p := &parser{rewrite: r, tokens: tokens}
	p.typing.vars, r.pattern = make([]typeVar, 0, len(tokens)/2+2), make([]*node, 0, 8)
	root := p.newNode(operation)
	root.name = "%root"
	p.operation(root)
	arrow := p.expect("=>")
	p.inResult = true
	for r.result == nil || p.accept(";") {
		if p.atOperation(0) {
			r.result = p.newNode(operation)
			p.operation(r.result)
		} else {
			r.result = p.operand()
		}
	}
	p.unify(root.typ, r.result.typ, arrow)
	if p.accept("if") {
		p.implied = append(p.implied, p.as(condition, p.expression()))
	}
	if p.peek().text != "" {
		p.unexpected("the end of the rewrite")
	}
	for _, part := range p.implied {
		if r.guard != nil {
			part = &expr{kind: conjunction, sort: condition, args: []*expr{r.guard, part}}
		}
		r.guard = part
	}
	p.resolveTypes(arrow)
	root.tracePoison(true, false)
	r.result.markReused()
	return nil
}

func (p *parser) peek() token { return p.tokens[p.at] }

func (p *parser) ahead(n int) token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) next() token {
	t := p.peek()
	p.at = min(p.at+1, len(p.tokens)-1)
	return t
}

func (p *parser) accept(text string) bool {
	found := p.peek().text == text
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) token {
	if p.peek().text != text {
		p.unexpected("'" + text + "'")
	}
	return p.next()
}

func (p *parser) unexpected(wanted string) {
	if t := p.peek(); t.text != "" {
		panic(t.errorf("expected ", wanted, ", not '", t.text, "'"))
	}
	panic(p.peek().errorf("expected ", wanted))
}

// descend counts one level of nesting, which the caller ends with p.depth--.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		panic(p.peek().errorf("this is nested too deeply"))
	}
}

// atCall reports whether the token n ahead is the name of a function that is being called.
func (p *parser) atCall(n int) bool { return p.ahead(n+1).text == "(" && p.ahead(n+1).glued }

func (p *parser) atOperation(n int) bool { return operators()[p.ahead(n).text] != nil && !p.atCall(n) }

// newNode adds a node to the pattern. One of the result is listed when it is complete.
func (p *parser) newNode(kind nodeKind) *node {
	n := &node{kind: kind, typ: p.typing.fresh(anyKind), inResult: p.inResult}
	if !p.inResult {
		p.pattern = p.listed(p.pattern, n)
	} else if kind != operation {
		p.fresh = p.listed(p.fresh, n)
	}
	return n
}

func (p *parser) listed(nodes []*node, n *node) []*node {
	if n.slot = len(nodes); n.slot == maxNodes {
		panic(p.peek().errorf("one side of a rewrite can have only ", strconv.Itoa(maxNodes), " operations and operands"))
	}
	return append(nodes, n)
}

func (p *parser) named(name string) *node {
	for _, nodes := range [][]*node{p.pattern, p.fresh} {
		for _, n := range nodes {
			if n.name == name || n.predName == name {
				return n
			}
		}
	}
	return nil
}

// isNumbered reports whether a word is one of some letters and then only digits, as C and K2 are.
func isNumbered(word, letters string) bool {
	return word != "" && strings.IndexByte(letters, word[0]) >= 0 && strings.Trim(word[1:], "0123456789") == ""
}

func isValueName(word string) bool { return len(word) > 1 && word[0] == '%' }

func (p *parser) operand() *node {
	t := p.peek()
	endsHere := func() bool {
		after := p.ahead(1).text
		return after == "," || after == ")" || after == "=>" || after == ":" || after == "to"
	}
	switch {
	case t.text == "(" && p.atOperation(1):
		return p.nested(p.newNode(operation))
	case p.atOperation(0):
		panic(t.errorf("a nested operation needs parentheses: (", t.text, " …)"))
	case t.text == "poison":
		p.next()
		return p.newNode(poison)
	case t.text == "undef":
		p.next()
		return p.newNode(undef)
	case isValueName(t.text), !p.inResult && (t.text == "_" || isNumbered(t.text, "CK") && endsHere()):
		return p.name()
	}
	return p.constant(p.expression())
}

func (p *parser) nested(n *node) *node {
	p.descend()
	p.expect("(")
	p.operation(n)
	p.expect(")")
	p.depth--
	return n
}

// name reads a name, with the type and the operation that may follow it.
func (p *parser) name() *node {
	t := p.next()
	earlier := p.named(t.text)
	defines := p.peek().text == "=" || p.peek().text == ":" && p.ahead(2).text == "="
	var n *node
	switch {
	case earlier != nil && (defines || !p.inResult && earlier.kind == operation && earlier.operands == nil):
		panic(t.errorf(t.text, " is already defined"))
	case earlier != nil && earlier.slot == 0 && !earlier.inResult:
		panic(t.errorf("a result cannot use the instruction that it replaces"))
	case earlier != nil:
		n = p.newNode(repeated)
		n.same, n.typ = earlier, earlier.typ
	case defines && isValueName(t.text):
		n = p.newNode(operation)
	case p.inResult:
		panic(t.errorf(t.text, " is not in the pattern"))
	case isNumbered(t.text, "CK"):
		n = p.newNode(symbol)
		n.byLane = t.text[0] == 'K'
		p.byLane = p.byLane || n.byLane
		p.restrict(n.typ, ints|floats, t)
	default:
		n = p.newNode(anyValue)
	}
	if earlier == nil && t.text != "_" {
		n.name = t.text
	}
	if p.accept(":") {
		p.scalarType(n.typ)
	}
	if n.kind == operation {
		p.expect("=")
		p.nested(n)
	}
	return n
}

// constant makes an operand of an expression. In a pattern, one with variables becomes a part of the guard.
func (p *parser) constant(e *expr) *node {
	n := p.newNode(computed)
	where := e.where()
	if p.inResult || e.sort != number {
		e = p.as(constant, e)
		p.unify(n.typ, e.typ, where)
	} else if e.kind == literal && e.bits.IsZero() {
		p.restrict(n.typ, ints|pointers, where)
	} else {
		p.restrict(n.typ, ints, where)
	}
	n.value = e
	n.byLane = e.has(func(part *expr) bool { return part.kind == variable && part.sort == constant && part.node.byLane })
	if !p.inResult && e.kind != literal && e.kind != floatLiteral {
		n.kind = symbol
		p.implied = append(p.implied, p.compare(token{text: "==", start: e.start, end: e.end}, p.variable(n, where), e))
	}
	return n
}

func (p *parser) operation(n *node) {
	t := p.peek()
	op := operators()[t.text]
	if op == nil || op.resizes && !p.inResult {
		p.unexpected("an operation such as add or icmp")
	}
	p.next()
	n.op = op
	p.hasBitCast = p.hasBitCast || (op.opcode == ir.BitCast && !p.inResult)
	p.flags(n)
	if op.signature == comparison {
		p.predicateOf(n)
	}
	var operands []*node
	if op.signature == negShorthand {
		operands = append(operands, p.constant(p.number(0, t)))
	}
	for i := range op.arity {
		if i > 0 {
			p.expect(",")
		}
		if i == 1 && op.signature == lorShorthand {
			n.settling = p.constant(p.boolean(true, t))
			operands = append(operands, n.settling)
		}
		operands = append(operands, p.operand())
	}
	switch op.signature {
	case notShorthand:
		operands = append(operands, p.constant(p.number(-1, t)))
	case landShorthand:
		n.settling = p.constant(p.boolean(false, t))
		operands = append(operands, n.settling)
	}
	if op.signature >= notShorthand {
		n.op = operators()[op.opcode.String()]
	}
	n.operands = operands
	p.typeOperation(n, t)
	if op.signature == conversion && p.accept("to") {
		p.castTarget(n)
	}
	if p.inResult {
		p.fresh = p.listed(p.fresh, n)
	}
}

func (p *parser) flags(n *node) {
	allowed := n.op.allowedFlags(n.op.to)
	for {
		t := p.peek()
		flags := ir.FlagNamed(t.text) & ir.OptionalFlags
		switch {
		case t.text == "once" && !p.inResult:
			n.once = true
		case t.text == "ordered" && !p.inResult:
			n.ordered = true
		case t.text == "whole" && !p.inResult:
			n.whole = true
		case t.text == "flags" && p.inResult:
			p.next()
			p.conditionalFlags(n, allowed)
			continue
		case flags == 0:
			return
		case !allowed.Has(flags):
			panic(t.errorf(n.op.name, " cannot have the flag ", t.text))
		case p.inResult && p.ahead(1).text == "[":
			p.next()
			p.conditionalFlags(n, flags)
			continue
		}
		if flags&ir.FastMath != 0 && n.op.opcode == ir.Select {
			p.restrict(n.typ, floats, t)
		}
		n.flags |= flags
		p.next()
	}
}

func (p *parser) conditionalFlags(n *node, flags ir.Flags) {
	c := conditionalFlags{flags: flags}
	for p.expect("["); ; {
		if isValueName(p.peek().text) {
			c.sources = append(c.sources, p.instruction(flags))
		} else {
			c.conditions = append(c.conditions, p.as(condition, p.expression()))
		}
		if !p.accept(",") {
			break
		}
	}
	p.expect("]")
	n.flagsIf = append(n.flagsIf, c)
}

// instruction reads the name of an instruction of the pattern whose flags are asked for.
func (p *parser) instruction(asked ir.Flags) *node {
	t := p.next()
	n := p.named(t.text)
	if t.text == "" || n == nil || n.kind != operation || n.inResult {
		panic(t.errorf("expected the name of an instruction in the pattern, such as %root or %a in %a=(add %x, %y)"))
	}
	n.asked |= asked
	return n
}

func (p *parser) predicateOf(n *node) {
	t := p.peek()
	if p.inResult {
		if pred, ok := ir.PredicateNamed(n.op.opcode, t.text); ok {
			n.pred = predicateLiteral(pred, p.next())
		} else {
			n.pred = p.as(predicate, p.primary())
		}
		return
	}
	for pred := range ir.NumPredicates {
		n.preds |= predicateSet(boolToInt(pred.Op() == n.op.opcode)) << pred
	}
	switch isVariable := isNumbered(t.text, "PQ"); {
	case isVariable && p.named(t.text) == nil:
		n.predName = p.next().text
		if p.accept(":") {
			p.predicateSet(n)
		}
	case isVariable || t.text == "(" || p.atCall(0):
		own, wanted := &expr{kind: variable, sort: predicate, node: n}, p.as(predicate, p.primary())
		p.implied = append(p.implied, p.compare(token{text: "=="}, own, wanted))
		if !wanted.has(func(e *expr) bool { return e.sort != predicate || e.kind == variable }) {
			// It is known already, as in swapped(ult), so the index can use it.
			if only := n.preds & (1 << new(env).eval(wanted).Uint64()); only != 0 {
				n.preds = only
			}
		}
	default:
		p.predicateSet(n)
	}
}

func (p *parser) predicateSet(n *node) {
	n.preds = 0
	for name := range strings.SplitSeq(p.peek().text, "|") {
		pred, ok := ir.PredicateNamed(n.op.opcode, name)
		if !ok {
			p.unexpected("a predicate of " + n.op.name)
		}
		n.preds |= 1 << pred
	}
	p.next()
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

// tracePoison notes whether each node's poison is sure to reach the root. Where it is not, that matters
// below a name, since the result may reuse what is named, or a fact may be asked of it.
func (n *node) tracePoison(reaches, underName bool) {
	underName = underName || n.name != "" && n.kind == operation && n.slot > 0
	n.reachesRoot, n.poisonLanes = reaches, reaches || !underName
	for i, operand := range n.operands {
		passesOn := n.op.opcode != ir.Freeze && (n.op.opcode != ir.Select || i == 0)
		operand.tracePoison(reaches && passesOn, underName)
		if n.whole {
			operand.poisonLanes = false
		}
	}
	if n.settling != nil && n.slot > 0 {
		n.settling.poisonLanes = false // as in opt, such a select is not taken for logic
	}
}

// markReused notes the nodes of the pattern that the result goes on using.
func (n *node) markReused() {
	if n.reused {
		return
	}
	if n.reused = true; n.same != nil {
		n.same.markReused()
	}
	for _, operand := range n.operands {
		operand.markReused()
	}
}
