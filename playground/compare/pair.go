package compare

// Which value of one module is which of the other. What was parsed has the same identity in both. What passes made
// is paired by keys that describe it, the most exact key first, and through the operands of what is paired already.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// closingBrace is the one class that is no value's.
const closingBrace = 1

type pairing struct {
	left, right *side
	ofOneText   bool // both were parsed from one text, so identities mean the same
	pairs       int
	unfollowed  [][2]ir.Value // pairs whose operands have not been looked at
}

// pair does nothing unless both are free, and of one kind.
func (p *pairing) pair(x, y ir.Value) {
	if p.left.class(x) == 0 && p.right.class(y) == 0 && kindOf(x) == kindOf(y) {
		p.pairs++
		p.left.setClass(x, closingBrace+p.pairs)
		p.right.setClass(y, closingBrace+p.pairs)
		p.unfollowed = append(p.unfollowed, [2]ir.Value{x, y})
	}
}

func kindOf(v ir.Value) string {
	switch v := v.(type) {
	case *ir.Instr:
		return v.Op().String()
	case *ir.Block:
		return "block"
	case *ir.Arg:
		return "argument"
	case *ir.Function:
		return "function"
	case ir.Global:
		return "variable"
	}
	return ""
}

// pairByKey pairs the free values that have equal keys, in their order. An empty key equals none.
func (p *pairing) pairByKey(xs, ys []ir.Value, key func(*side, ir.Value) string) {
	waiting := map[string][]ir.Value{}
	for _, x := range xs {
		if p.left.class(x) == 0 {
			if k := key(p.left, x); k != "" {
				waiting[k] = append(waiting[k], x)
			}
		}
	}
	for _, y := range ys {
		if len(waiting) > 0 && p.right.class(y) == 0 {
			if k := key(p.right, y); len(waiting[k]) > 0 {
				p.pair(waiting[k][0], y)
				waiting[k] = waiting[k][1:]
			}
		}
	}
}

func isParsed(v ir.Value) bool { return v.(interface{ Pos() int }).Pos() != 0 }

func byIdentity(_ *side, v ir.Value) string {
	if !isParsed(v) {
		return ""
	}
	return strconv.Itoa(int(v.ID()))
}

func byName(_ *side, v ir.Value) string { return v.Name() }

// stem is a name without the numbers that keep it apart from others.
func stem(v ir.Value) string {
	return strings.Trim(strings.Join(strings.FieldsFunc(v.Name(), func(r rune) bool { return '0' <= r && r <= '9' }), ""), ".")
}

// pairGlobals lists every global with its partner or nil. Partners get one name.
func (p *pairing) pairGlobals() (all [][2]ir.Global) {
	values := func(s *side) (globals []ir.Value) {
		for _, g := range s.module.Globals() {
			globals = append(globals, g)
		}
		return globals
	}
	xs, ys := values(p.left), values(p.right)
	// Only a private name can have been chosen freely. A pass may put a new function in the place of an old one.
	isMadeUp := func(v ir.Value) bool { return (!isParsed(v) || !p.ofOneText) && v.(ir.Global).Linkage().IsLocal() }
	p.pairByKey(xs, ys, func(s *side, v ir.Value) string {
		if p.ofOneText && v.(ir.Global).Linkage().IsLocal() {
			return byIdentity(s, v)
		}
		return ""
	})
	byStem := func(_ *side, v ir.Value) string { return kindOf(v) + stem(v) }
	isSourceName := func(v ir.Value) bool { return !isMadeUp(v) || stem(v) == v.Name() }
	only := func(chosen func(ir.Value) bool, from []ir.Value) []ir.Value {
		return slices.DeleteFunc(slices.Clone(from), func(v ir.Value) bool { return !chosen(v) })
	}
	if !p.ofOneText {
		p.pairByKey(xs, ys, byName)
	}
	p.pairByKey(only(isSourceName, xs), ys, byName)
	p.pairByKey(xs, only(isSourceName, ys), byName)
	p.pairByKey(only(isMadeUp, xs), only(isMadeUp, ys), byStem)

	partners := map[int]ir.Global{}
	for _, y := range ys {
		partners[p.right.class(y)] = y.(ir.Global)
	}
	delete(partners, 0)
	for _, x := range p.left.module.Globals() {
		y := partners[p.left.class(x)]
		if all = append(all, [2]ir.Global{x, y}); y != nil && (x.Name() != y.Name() || x.Name() == "") {
			name := "paired global " + strconv.Itoa(p.left.class(x))
			x.SetName(name)
			y.SetName(name)
		}
	}
	for _, y := range p.right.module.Globals() {
		if p.right.class(y) == 0 {
			all = append(all, [2]ir.Global{nil, y})
		}
	}
	return all
}

func (p *pairing) pairBodies(f, g *ir.Function) {
	xs, ys := locals(f), locals(g)
	p.unfollowed = nil
	// Identities would mislead where two pipelines kept different ones of two equal instructions.
	if p.areAlike(xs, ys) {
		for i := range xs {
			p.pair(xs[i], ys[i])
		}
		return
	}
	if !f.IsDeclaration() && !g.IsDeclaration() {
		p.pair(f.Entry(), g.Entry())
	}
	if p.ofOneText {
		p.pairByKey(xs, ys, byIdentity)
	} else {
		// A number in a name may be one that each program chose for itself.
		p.pairByKey(xs, ys, func(_ *side, v ir.Value) string {
			if v.Name() != stem(v) {
				return ""
			}
			return v.Name()
		})
	}
	p.pairByKey(xs[:len(f.Args())], ys[:len(g.Args())], func(s *side, v ir.Value) string { return s.shapes.typeName(v.Type()) })
	for _, key := range []func(*side, ir.Value) string{byOperands, byOperands, byContents, byOperands, byPlace, byStemAndPlace} {
		p.pairByKey(xs, ys, key)
		p.follow()
	}
}

// areAlike reports whether the same shapes stand in the same order, with their operands at the same places.
func (p *pairing) areAlike(xs, ys []ir.Value) bool {
	if !slices.EqualFunc(xs, ys, func(x, y ir.Value) bool { return p.left.shapes.of(x) == p.right.shapes.of(y) }) {
		return false
	}
	twins := make(map[ir.ID]ir.ID, len(xs))
	for i, x := range xs {
		twins[x.ID()] = ys[i].ID()
	}
	return slices.EqualFunc(xs, ys, func(x, y ir.Value) bool {
		return slices.EqualFunc(localOperands(x), localOperands(y), func(a, b ir.Value) bool { return twins[a.ID()] == b.ID() })
	})
}

func localOperands(v ir.Value) []ir.Value {
	in := ir.AsInstr(v)
	if in == nil {
		return nil
	}
	operands := slices.DeleteFunc(in.OperandValues(), func(operand ir.Value) bool { return !isLocal(operand) })
	if in.Op() == ir.Phi {
		for _, from := range in.IncomingBlocks() {
			operands = append(operands, from)
		}
	}
	return operands
}

func isLocal(v ir.Value) bool { return kindOf(v) != "" && !ir.IsConstant(v) }

// follow pairs what partners have in the same role: their blocks, their operands, and a block's terminator.
func (p *pairing) follow() {
	for i := 0; i < len(p.unfollowed); i++ {
		switch x, y := p.unfollowed[i][0], p.unfollowed[i][1]; x := x.(type) {
		case *ir.Block:
			p.pair(x.Terminator(), y.(*ir.Block).Terminator())
		case *ir.Instr:
			if xs, ys := localOperands(x), localOperands(y); len(xs) == len(ys) {
				for j := range xs {
					p.pair(xs[j], ys[j])
				}
			}
			p.pair(x.Block(), y.(*ir.Instr).Block())
		}
	}
	p.unfollowed = nil
}

// A key looks at an instruction's first few operands, and a little way through those that have no partner yet.
const (
	operandsSeen = 6
	operandDepth = 2
)

// describe gives an instruction's shape and what its first few operands are.
func (s *side) describe(v ir.Value, depth int) string {
	if class := s.class(v); class != 0 {
		return strconv.Itoa(class)
	}
	key := s.shapes.of(v)
	if in := ir.AsInstr(v); in != nil && depth > 0 {
		for i := range min(in.NumOperands(), operandsSeen) {
			if isLocal(in.Operand(i)) {
				key += "(" + s.describe(in.Operand(i), depth-1) + ")"
			}
		}
	}
	return key
}

// byOperands is equal for instructions that compute the same in the same block.
func byOperands(s *side, v ir.Value) string {
	if in := ir.AsInstr(v); in != nil && s.class(in.Block()) != 0 {
		return strconv.Itoa(s.class(in.Block())) + s.describe(in, operandDepth)
	}
	return ""
}

// byContents is the same wherever they stand.
func byContents(s *side, v ir.Value) string {
	if in := ir.AsInstr(v); in != nil && !in.IsTerminator() {
		return s.describe(in, operandDepth)
	}
	return ""
}

func byPlace(s *side, v ir.Value) string {
	if in := ir.AsInstr(v); in != nil && s.class(in.Block()) != 0 {
		return strconv.Itoa(s.class(in.Block())) + s.shapes.of(in)
	}
	return ""
}

func byStemAndPlace(s *side, v ir.Value) string {
	if stem(v) == "" {
		return ""
	}
	if in := ir.AsInstr(v); in != nil {
		return strconv.Itoa(s.class(in.Block())) + kindOf(v) + stem(v)
	}
	return kindOf(v) + stem(v)
}

// shapes describe values apart from their local operands, in words that mean the same in both modules.
type shapes struct {
	printer *print.Printer
	types   map[*ir.Type]string
}

func newShapes(m *ir.Module) shapes { return shapes{print.New(m), map[*ir.Type]string{}} }

func (s shapes) typeName(t *ir.Type) string {
	if s.types[t] == "" {
		s.types[t] = s.printer.Type(t)
	}
	return s.types[t]
}

func (s shapes) of(v ir.Value) string {
	shape := kindOf(v) + " " + s.typeName(v.Type())
	in := ir.AsInstr(v)
	if in == nil {
		return shape
	}
	if in.Op().IsCompare() {
		shape += in.Predicate().String()
	}
	for i := range min(in.NumOperands(), operandsSeen) {
		if shape += ","; ir.IsConstant(in.Operand(i)) {
			shape += s.printer.Ref(in.Operand(i))
		}
	}
	return shape
}
