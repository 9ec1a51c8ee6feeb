// Package constraints is constraint-elimination. It decides comparisons that follow from several
// others together: after a < b and b < c, the test c < a is false.
//
// It walks down the dominator tree with a stack of linear inequalities, which the branches on the way
// add to. A comparison is decided if its opposite leaves them without a solution, as Fourier-Motzkin
// elimination finds out (Schrijver, "Theory of Linear and Integer Programming", 12.2).
package constraints

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
	"github.com/optplay/optplay/passes"
)

type pass struct {
	cx    *passes.Context
	tree  *dom.Tree
	loops *analysis.LoopInfo
	known knowledge

	*room
	// asking are the blocks that have something to decide, and their dominators. Facts are of no use elsewhere.
	asking ir.BlockSet

	// replaced are erased only at the end, since facts may still mention them.
	replaced   []*ir.Instr
	isReplaced ir.InstrSet
}

// room is the tables that keep their memory from one function to the next.
type room struct {
	atStart ir.BlockMap[[]fact]
	after   ir.InstrMap[[]fact]
	uses    ir.InstrMap[[]*ir.Use] // of comparisons, by the place where they are read
	marks   ir.BlockMap[mark]

	unsigned, signed system
	useRoom          analysis.Slab[*ir.Use]
}

func (r *room) reset(f *ir.Function) {
	r.atStart.Reset(f)
	r.after.Reset(f)
	r.uses.Reset(f)
	r.marks.Reset(f)
	r.unsigned.reset(false)
	r.signed.reset(true)
	r.useRoom.Clear()
}

// Run replaces what the conditions on the way to it decide.
func Run(f *ir.Function, cx *passes.Context) {
	r := analysis.Scratch[room](&cx.Cache)
	r.reset(f)
	p := &pass{cx: cx, tree: cx.DomTree(f), room: r, known: knowledge{&r.unsigned, &r.signed}}
	for b := range f.Blocks() {
		if p.tree.Reachable(b) {
			p.gatherQuestions(b)
		}
	}
	if !p.asking.Has(f.Entry()) {
		return
	}
	p.loops = cx.Loops(f)
	for b := range f.Blocks() {
		if p.asking.Has(b) {
			p.gatherFacts(b)
		}
	}
	enter := func(b *ir.Block) {
		p.marks.Set(b, p.known.mark())
		if p.asking.Has(b) {
			p.visit(b)
		}
	}
	leave := func(b *ir.Block) { p.known.restore(p.marks.Get(b)) }
	p.tree.Walk(enter, leave)
	for _, in := range p.replaced {
		in.Erase()
	}
}

func (p *pass) visit(b *ir.Block) {
	p.learn(constantsFirst(p.atStart.Get(b)))
	for in := range b.Instrs() {
		for _, u := range p.uses.Get(in) {
			p.simplifyUse(u)
		}
		if in.Op() == ir.Call {
			p.simplifyCall(in)
		}
		p.learn(p.after.Get(in))
	}
}

func (p *pass) learn(list []fact) {
	for _, f := range list {
		if p.known.holds(f.provided...) {
			p.known.learn(f.Comparison, f.reason)
		}
	}
}
