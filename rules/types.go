// Type inference for one rewrite, by union-find. The types that the pattern shows are read off the
// IR when it matches, and the others are derived from them.

package rules

import (
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// kinds is a set of the things that a type, or its element, may be.
type kinds uint8

const (
	ints kinds = 1 << iota
	floats
	pointers
	others

	anyKind = ints | floats | pointers | others
)

func kindOf(t *ir.Type) kinds {
	switch t = t.Scalar(); {
	case t.IsInt():
		return ints
	case t.IsFloat():
		return floats
	case t.IsPointer():
		return pointers
	}
	return others
}

// scalar is an integer or float type apart from any context. Its zero value is no type.
type scalar struct {
	kind ir.TypeKind
	bits int // of an integer
}

func (s scalar) in(cx *ir.Context) *ir.Type {
	if s.kind == ir.IntType {
		return cx.Int(s.bits)
	}
	return cx.Basic(s.kind)
}

// typeVar is what a rewrite requires of one of its types.
type typeVar struct {
	kinds  kinds
	scalar scalar
	parent int
}

func (v *typeVar) allows(t *ir.Type) bool {
	s := v.scalar
	return v.kinds&kindOf(t) != 0 && (s == scalar{} || t.Scalar().Kind() == s.kind && (s.kind != ir.IntType || t.Bits() == s.bits))
}

// derivation gives a type that is not in the pattern the shape of another.
type derivation struct {
	typ   int
	like  int   // -1 for a scalar
	width *expr // or nil, if the typeVar names the element
}

type typing struct {
	vars        []typeVar
	derivations []derivation
	hints       [][2]int // the first is the second, unless something else decides it
}

func (t *typing) fresh(k kinds) int {
	t.vars = append(t.vars, typeVar{kinds: k, parent: len(t.vars)})
	return len(t.vars) - 1
}

func (t *typing) find(v int) int {
	for t.vars[v].parent != v {
		v = t.vars[v].parent
	}
	return v
}

// narrow restricts a type to some kinds, and reports whether any is left.
func (t *typing) narrow(v int, k kinds) bool {
	root := &t.vars[t.find(v)]
	root.kinds &= k
	return root.kinds != 0
}

func (p *parser) restrict(v int, k kinds, where token) {
	if !p.typing.narrow(v, k) {
		panic(where.errorf("this mixes integers and floats; a float is written as 1.0, and its sign compared with < and >"))
	}
}

func (p *parser) fix(v int, s scalar, where token) {
	if s == (scalar{}) {
		return
	}
	root := &p.typing.vars[p.typing.find(v)]
	if root.scalar != (scalar{}) && root.scalar != s {
		panic(where.errorf("this needs two different types to be the same"))
	}
	if root.scalar = s; s.kind == ir.IntType {
		p.restrict(v, ints, where)
	} else {
		p.restrict(v, floats, where)
	}
}

func (p *parser) unify(a, b int, where token) {
	a, b = p.typing.find(a), p.typing.find(b)
	a, b = min(a, b), max(a, b)
	p.restrict(a, p.typing.vars[b].kinds, where)
	p.fix(a, p.typing.vars[b].scalar, where)
	p.typing.vars[b].parent = a
}

// maxWidth bounds the integer types that a rule can name or compute.
const maxWidth = 1024

// scalarType reads the name of a type.
func (p *parser) scalarType(v int) {
	t := p.peek()
	var s scalar
	switch bits, err := strconv.Atoi(strings.TrimPrefix(t.text, "i")); {
	case err == nil && t.text[0] == 'i' && 0 < bits && bits <= maxWidth:
		s = scalar{ir.IntType, bits}
	case t.text == "half":
		s.kind = ir.HalfType
	case t.text == "float":
		s.kind = ir.FloatType
	case t.text == "double":
		s.kind = ir.DoubleType
	default:
		p.unexpected("a type such as i8 or float")
	}
	p.fix(v, s, p.next())
}

// castTarget reads what follows "to".
func (p *parser) castTarget(n *node) {
	d := derivation{typ: n.typ, like: n.operands[0].typ}
	switch t := p.peek(); {
	case isValueName(t.text) || isNumbered(t.text, "CK"):
		p.unify(n.typ, p.primary().typ, t)
		return
	case t.text == "int" && p.inResult:
		p.next()
		p.restrict(n.typ, ints, t)
		d.width = p.as(number, p.primary())
	default:
		p.scalarType(n.typ)
	}
	p.typing.derivations = append(p.typing.derivations, d)
}

// typeOperation relates the types of an operation and its operands.
func (p *parser) typeOperation(n *node, where token) {
	boolean := scalar{ir.IntType, 1}
	alike := n.operands
	immediate := func(s scalar) {
		if kind := alike[1].kind; kind != computed && (p.inResult || kind == operation) {
			panic(where.errorf("the second operand of ", n.op.name, " must be a constant"))
		}
		if alike[1].kind == anyValue && alike[1].name == "" {
			alike[1].kind = symbol // it is never poison
		}
		p.fix(alike[1].typ, s, where)
		p.typing.derivations = append(p.typing.derivations, derivation{typ: alike[1].typ, like: -1})
		alike = alike[:1]
	}
	switch n.op.signature {
	case selection:
		p.fix(alike[0].typ, boolean, where)
		alike = alike[1:]
	case withFlag:
		immediate(boolean)
	case classTest:
		immediate(scalar{ir.IntType, 32})
	}
	first := alike[0].typ
	for _, operand := range alike {
		p.unify(first, operand.typ, where)
	}
	p.restrict(first, n.op.from, where)
	p.restrict(n.typ, n.op.to, where)
	switch n.op.signature {
	case comparison, classTest:
		p.fix(n.typ, boolean, where)
		p.typing.derivations = append(p.typing.derivations, derivation{typ: n.typ, like: first})
	case uniform, withFlag, selection:
		p.unify(n.typ, first, where)
	}
}

// resolveTypes numbers the types densely: first those of the pattern, then those derived from them.
func (p *parser) resolveTypes(where token) {
	t := &p.typing
	dense := make([]int, len(t.vars)) // one more than the final number, by root
	known := func(v int) bool { return dense[t.find(v)] > 0 }
	admit := func(v int) {
		if len(p.types) == maxTypes {
			panic(where.errorf("a rewrite can have only ", strconv.Itoa(maxTypes), " types"))
		}
		p.types = append(p.types, t.vars[t.find(v)])
		dense[t.find(v)] = len(p.types)
	}
	final := func(v int) int { return dense[t.find(v)] - 1 }

	for _, n := range p.pattern {
		if n.bindsType = !known(n.typ); n.bindsType {
			admit(n.typ)
		}
	}
	for progress := true; progress; {
		progress = false
		for _, d := range t.derivations {
			if !known(d.typ) && (d.like < 0 || known(d.like)) {
				admit(d.typ)
				if d.typ, progress = final(d.typ), true; d.like >= 0 {
					d.like = final(d.like)
				}
				p.derived = append(p.derived, d)
			}
		}
		for _, hint := range t.hints {
			if !progress && !known(hint[0]) && known(hint[1]) {
				number := dense[t.find(hint[1])]
				p.unify(hint[0], hint[1], where)
				dense[t.find(hint[1])], progress = number, true
			}
		}
	}
	for _, e := range p.exprs {
		if !known(e.typ) {
			panic(e.where().errorf("nothing decides the type of this; name one, as in zext(C, %x) or (zext %y to %x)"))
		}
		e.typ = final(e.typ)
	}
	for _, nodes := range [][]*node{p.pattern, p.fresh} {
		for _, n := range nodes {
			if !known(n.typ) {
				panic(where.errorf("nothing decides the type of a cast in the result; name one, as in (zext %y to %x)"))
			}
			n.typ = final(n.typ)
		}
	}
	p.protectProvenance()
}

// protectProvenance keeps a rewrite from choosing among pointers because they compare equal, since
// equal pointers may still point into different objects.
func (r *rewrite) protectProvenance() {
	root := r.pattern[0].typ
	for _, n := range r.pattern {
		if n.kind == operation && n.op.opcode == ir.ICmp && n.operands[0].typ == root {
			r.types[root].kinds &^= pointers
		}
	}
}
