// The index of the rewrites that share a root, by the shape of its first operand.

package rules

import (
	"cmp"
	"math/bits"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
)

// shape is an instruction's opcode, or one of the two below.
type shape = ir.Opcode

const (
	otherShape    shape = ir.NoOp
	constantShape shape = ir.NumOpcodes
	anyShape      shape = ir.NumOpcodes + 1
)

func shapeOf(v ir.Value) shape {
	switch v := v.(type) {
	case *ir.Instr:
		if opcodeTraits[v.Op()] != 0 { // no pattern can tell the others apart
			return v.Op()
		}
	case *ir.Const:
		return constantShape
	}
	return otherShape
}

func (n *node) shape() shape {
	switch n.kind {
	case anyValue:
		return anyShape
	case repeated:
		return n.same.shape()
	case operation:
		return n.op.opcode
	}
	return constantShape
}

// group holds the clauses of one root. Each is parsed only once an operand has been met that it may match.
type group struct {
	key     key
	clauses []*clause

	current atomic.Pointer[index]
	growing sync.Mutex
	awaits  []traits     // for each clause, opcodes of which an operand must have one; or none
	parsed  [][]*rewrite // for each clause, once it is parsed
}

// index lists the candidates for every operation whose operands have only some opcodes.
type index struct {
	opcodes traits
	all     []candidate
	byFirst [anyShape]struct {
		listed sync.Once
		list   []candidate
	}
}

// candidate is a rewrite with its root's operands in one order, and enough of its pattern to turn most
// operations away without reading it.
type candidate struct {
	needs   [maxOperands]traits
	preds   predicateSet // that the root may have
	flags   ir.Flags     // that it must have
	first   shape        // that its first operand must have
	rewrite *rewrite
}

// nextFit returns the candidates from the first on that an operation with some traits may match.
func nextFit(candidates []candidate, o *Operation, has *[maxOperands]traits) []candidate {
	for i := range candidates {
		c := &candidates[i]
		if c.needs[0]&^has[0]|c.needs[1]&^has[1]|c.needs[2]&^has[2] == 0 && c.preds.has(o.Predicate) && o.Flags.Has(c.flags) {
			return candidates[i:]
		}
	}
	return nil
}

func (g *group) add(c *clause) {
	if len(g.clauses) == 0 || g.clauses[len(g.clauses)-1] != c {
		g.clauses = append(g.clauses, c)
	}
}

// candidates lists the rewrites that may match an operation with some traits, and a first operand of some shape.
func (g *group) candidates(first shape, has *[maxOperands]traits) []candidate {
	x := g.indexFor((has[0] | has[1] | has[2]) & anyOpcode)
	some := &x.byFirst[first]
	some.listed.Do(func() {
		for _, c := range x.all {
			if c.first == first || c.first == anyShape {
				some.list = append(some.list, c)
			}
		}
	})
	return some.list
}

const anyOpcode = 1<<ofOperand - firstOpcode

// indexFor returns an index that covers at least these opcodes.
func (g *group) indexFor(opcodes traits) *index {
	if x := g.current.Load(); x != nil && opcodes&^x.opcodes == 0 {
		return x
	}
	g.growing.Lock()
	defer g.growing.Unlock()
	x := &index{opcodes: opcodes}
	if old := g.current.Load(); old != nil {
		x.opcodes |= old.opcodes
	} else {
		g.parsed = make([][]*rewrite, len(g.clauses))
		for _, c := range g.clauses {
			g.awaits = append(g.awaits, c.operandOpcodes())
		}
	}
	for i, c := range g.clauses {
		if g.parsed[i] == nil && (g.awaits[i] == 0 || g.awaits[i]&x.opcodes != 0) {
			var err *diag.Error
			if g.parsed[i], err = c.compile(func(root *operator) bool { return root.key() == g.key }); err != nil {
				panic(err.Render("built-in rules", c.source))
			}
		}
		for _, r := range g.parsed[i] {
			x.file(r)
		}
	}
	g.current.Store(x)
	return x
}

// operandOpcodes finds, without parsing, the opcodes that the first nested operation of the pattern may have.
// It returns none if it cannot tell.
func (c *clause) operandOpcodes() (opcodes traits) {
	pattern, _, _ := strings.Cut(c.source[c.start:c.end], "=>")
	open := strings.IndexByte(pattern, '(')
	if open < 1 || isWordByte(pattern[open-1]) || strings.Contains(pattern, "#") {
		return 0
	}
	word, _, _ := strings.Cut(pattern[open+1:], " ")
	for _, name := range namesFor(word, c.families) {
		op := operators()[name]
		if op == nil {
			return 0
		}
		opcodes |= opcodeTraits[op.opcode]
	}
	return opcodes
}

func (x *index) file(r *rewrite) {
	root := r.pattern[0]
	straight := candidate{r.needs(), cmp.Or(root.preds, anyPredicate), root.flags, root.operands[0].shape(), r}
	x.all = append(x.all, straight)
	if root.commutes() {
		swapped := straight
		swapped.needs[0], swapped.needs[1] = straight.needs[1], straight.needs[0]
		if swapped.preds, swapped.first = straight.preds.swapped(), root.operands[1].shape(); swapped != straight {
			x.all = append(x.all, swapped)
		}
	}
}

const anyPredicate = ^predicateSet(0)

func (s predicateSet) swapped() (all predicateSet) {
	if s == anyPredicate {
		return s
	}
	for ; s != 0; s &= s - 1 {
		all |= 1 << ir.Predicate(bits.TrailingZeros32(uint32(s))).Swapped()
	}
	return all
}

func (n *node) commutes() bool { return n.op.commutative && !n.ordered }
