package unroll

// Copying one iteration, which every kind of unrolling is made of.

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// body is a simplified loop in LCSSA form as it was before any change, so that it can be copied
// while the analyses are out of date.
type body struct {
	loop                     *analysis.Loop
	preheader, header, latch *ir.Block
	blocks, exiting          []*ir.Block
	phis                     []*ir.Instr // of the header
	innermost                bool

	odds                hint.Odds
	estimate            int
	weighted, estimated bool
}

func bodyOf(l *analysis.Loop) *body {
	b := &body{
		loop: l, preheader: l.Preheader(), header: l.Header(), latch: l.Latch(),
		innermost: len(l.Children()) == 0,
		blocks:    l.ReversePostOrder(), exiting: l.Exiting(), phis: slices.Collect(l.Header().Phis()),
	}
	b.odds, b.weighted = hint.LatchOdds(l)
	b.estimate, b.estimated = hint.EstimatedTrips(l)
	return b
}

// carried lists what the header's phis take from a block, as it is called in a copy. nil is the original.
func (b *body) carried(from *ir.Block, in edit.Clones) []ir.Value {
	values := make([]ir.Value, len(b.phis))
	for i, phi := range b.phis {
		values[i] = in.Of(phi.IncomingFrom(from))
	}
	return values
}

// copyLoop copies the loop to before a block. Nothing leads to the copy yet, and the exits' phis do not know it.
func (b *body) copyLoop(suffix string, before *ir.Block) edit.Clones {
	length := 0
	for _, block := range b.blocks {
		length += block.Len()
	}
	clones, code := make(edit.Clones, len(b.blocks)+length), make([]*ir.Instr, 0, length)
	for _, block := range clones.Blocks(b.blocks, suffix, b.header.Function(), before) {
		code = slices.AppendSeq(code, block.Instrs())
	}
	edit.RenewScopes(code, suffix[1:])
	return clones
}

// copyIteration is copyLoop with values in place of the header's phis. The caller redirects its backedge.
func (b *body) copyIteration(suffix string, before *ir.Block, inputs []ir.Value) edit.Clones {
	clones := b.copyLoop(suffix, before)
	for i, phi := range b.phis {
		ir.AsInstr(clones[phi]).ReplaceWith(inputs[i])
		clones[phi] = inputs[i]
	}
	return clones
}

// departure is an entry in a phi of an exit.
type departure struct {
	phi   *ir.Instr
	value ir.Value
	from  *ir.Block
}

type departures []departure

func (b *body) departures() (all departures) {
	for _, exit := range b.loop.Exits() {
		for phi := range exit.Phis() {
			for value, from := range phi.Incoming() {
				all = append(all, departure{phi, value, from})
			}
		}
	}
	return all
}

// repeatFor gives the phis entries for the edges out of a copy.
func (all departures) repeatFor(clones edit.Clones) {
	for _, d := range all {
		d.phi.AddIncoming(clones.Of(d.value), clones.Block(d.from))
	}
}

// latchExit is where the latch's two-way branch leaves to.
func (b *body) latchExit() *ir.Block {
	br := b.latch.Last()
	if br.Succ(0) == b.header {
		return br.Succ(1)
	}
	return br.Succ(0)
}

// enterFrom makes the header's phis take their first values from another block. It does not move the edge.
func (b *body) enterFrom(preheader *ir.Block, inputs []ir.Value) {
	for i, phi := range b.phis {
		phi.SetIncomingFrom(b.preheader, inputs[i])
	}
	b.header.ReplacePhiPred(b.preheader, preheader)
	b.preheader = preheader
}

// redirect makes the edges from one block to another lead to a third. It changes no phi.
func redirect(from, old, target *ir.Block) { from.Last().ReplaceOperand(old, target) }

// newJump adds a block that only jumps, just before another or last if that is nil.
func (b *body) newJump(name string, before, target *ir.Block) *ir.Block {
	block := b.header.Function().NewBlock(name, before)
	jump := ir.NewBr(target)
	jump.SetLoc(b.preheader.Last().Loc())
	block.Append(jump)
	return block
}

// endWith replaces a block's terminator. It changes no phi.
func endWith(b *ir.Block, br *ir.Instr) *ir.Instr {
	old := b.Last()
	edit.Before(old).Add(br, "")
	old.Erase()
	return br
}

// addPhi adds a phi after those of a block, with one entry so far.
func addPhi(b *ir.Block, name string, v ir.Value, from *ir.Block) *ir.Instr {
	phi := ir.NewPhi(v.Type(), 2).Named(name)
	phi.InsertBefore(b.FirstNonPhi())
	phi.AddIncoming(v, from)
	return phi
}
