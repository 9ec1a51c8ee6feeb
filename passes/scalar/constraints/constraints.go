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

	atStart ir.BlockMap[[]fact]
	after   ir.InstrMap[[]fact]
	uses    ir.InstrMap[[]*ir.Use] // of comparisons, by the place where they are read

	// replaced are erased only at the end, since facts may still mention them.
	replaced   []*ir.Instr
	isReplaced ir.InstrSet
}

// Run replaces what the conditions on the way to it decide.
func Run(f *ir.Function, cx *passes.Context) {
	p := &pass{cx: cx, tree: cx.DomTree(f), loops: cx.Loops(f), known: knowledge{newSystem(false), newSystem(true)}}
	for b := range f.Blocks() {
		if p.tree.Reachable(b) {
			p.gather(b)
		}
	}
	var marks ir.BlockMap[mark]
	enter := func(b *ir.Block) {
		marks.Set(b, p.known.mark())
		p.visit(b)
	}
	leave := func(b *ir.Block) { p.known.restore(marks.Get(b)) }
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
