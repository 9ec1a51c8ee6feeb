// The uselistorder directives, which permute the uses of a value.

package parse

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

func (p *parser) useListOrder() {
	p.next()
	p.permuteUses(p.typedValue())
}

func (p *parser) blockUseListOrder() {
	p.next()
	owner, at := p.symbol(lex.Global)
	f, isFunction := p.definedGlobal(owner).(*ir.Function)
	if !isFunction || f.IsDeclaration() {
		p.fail(at, "%s is not a function that is defined above", p.text(at))
	}
	p.expect(',')
	s, at := p.symbol(lex.Local)
	p.permuteUses(operand{p.finishedBlock(f, s, at), at})
}

// permuteUses reads the new position of each use.
func (p *parser) permuteUses(v operand) {
	p.expect(',')
	start := p.tok.Start
	var positions []int
	p.list('{', '}', func() { positions = append(positions, int(p.uint32())) })
	at := p.since(start)
	for i, position := range slices.Sorted(slices.Values(positions)) {
		if position != i {
			p.fail(at, "this must hold each number from 0 to %d once", len(positions)-1)
		}
	}
	if slices.IsSorted(positions) {
		p.fail(at, "this does not change the order of the uses")
	}
	if c := ir.AsConst(v.Value); c != nil && !c.MentionsGlobal() {
		return // such a constant keeps no list of uses
	}
	uses := slices.Collect(v.Uses())
	if b, isBlock := v.Value.(*ir.Block); isBlock && b.Address() != nil {
		// LLVM counts the block's address among its uses, so that takes a place here too.
		uses = slices.Insert(uses, len(uses)-p.globals.usesBeforeAddress[b], nil)
	}
	if len(uses) != len(positions) {
		p.fail(at, "%s has %d uses, but this lists %d", p.text(v.at), len(uses), len(positions))
	}
	order := make([]*ir.Use, len(uses))
	for i, use := range uses {
		order[positions[i]] = use
	}
	ir.ReorderUses(v.Value, slices.DeleteFunc(order, func(use *ir.Use) bool { return use == nil }))
}
