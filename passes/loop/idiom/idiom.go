// Package idiom recognizes loops that do what one call can: fill memory, copy it, measure a string,
// count bits or compute a checksum. It puts the call before the loop, and leaves what remains of the loop to other passes.
package idiom

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/expand"
)

type pass struct {
	loop      *analysis.Loop
	cx        *passes.Context
	s         *scev.Evolution
	expander  *expand.Expander
	aa        *alias.Analysis
	backedges *scev.Expr
}

// Run looks for idioms in one loop.
func Run(l *analysis.Loop, cx *passes.Context) {
	f := l.Function()
	// The functions themselves must not come to call themselves.
	if !l.IsSimplified() || slices.Contains([]string{"memset", "memcpy", "memmove", "strlen", "wcslen"}, f.Name()) {
		return
	}
	s := scev.For(l, &cx.Cache)
	p := &pass{l, cx, s, expand.New(s, "loop-idiom"), alias.For(f, l.Info().DomTree(), &cx.Cache).AcrossIterations(), s.Counts(l).Exact}
	if p.backedges == nil {
		p.countSetBits()
		p.countBits()
		p.measureString()
		return
	}
	if p.tabulateCRC() {
		return
	}
	// An outer loop of several blocks would stay, so that a call only adds code.
	growsCode := (f.HasAttr(ir.AttrOptSize) || f.HasAttr(ir.AttrMinSize)) && len(l.Blocks()) > 1 && l.Parent() == nil
	if p.backedges.Is(0) || growsCode || !s.HasNoAbnormalExits(l) {
		return
	}
	exits := l.Exits()
	for _, b := range l.Blocks() {
		isSkipped := slices.ContainsFunc(exits, func(exit *ir.Block) bool { return !l.Info().DomTree().Dominates(b, exit) })
		if l.Info().Of(b) == l && !isSkipped {
			p.replaceWrites(b)
		}
	}
}

func (p *pass) entry() *ir.Instr { return p.loop.Preheader().Last() }
