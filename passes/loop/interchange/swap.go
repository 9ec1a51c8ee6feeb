package interchange

// The blocks stay where they are. The two loops exchange their counters, with the code that steps and tests them.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/induction"
)

func (p *pair) swap(cx *passes.Context) {
	nest, outer, inner := edit.NestOf(p.outer), induction.EndsOf(p.outer), induction.EndsOf(p.inner)
	body := p.inner.ReversePostOrder()
	outer.Preheader = p.hoistWhatIsFixed(outer)

	outerCounters, innerCounters := phisIn(outer.Header, &p.varies), phisIn(inner.Header, &p.counting)
	atTop, atEnd := ownCode(p.before), ownCode(p.after[1:])
	neededByBody, onlyCounts := p.splitCounting(body)
	for _, phi := range outerCounters {
		induction.MovePhi(phi, outer, inner)
	}
	for _, phi := range innerCounters {
		induction.MovePhi(phi, inner, outer)
	}
	moveBefore(outer.Header.Last(), neededByBody)
	moveBefore(outer.Latch.Last(), onlyCounts)
	moveBefore(inner.Header.FirstNonPhi(), atTop)
	moveBefore(inner.Latch.Last(), atEnd)
	outerTest, innerTest := outer.Latch.Last(), inner.Latch.Last()
	outerTest.Remove()
	innerTest.Remove()
	attachTest(outerTest, outer, inner)
	attachTest(innerTest, inner, outer)

	// The partial results are others now, and may overflow where the old ones did not.
	for _, r := range p.reductions {
		for _, in := range append(r.partial, r.outer) {
			in.DropPoisonPromises()
		}
	}
	nest.Restore(cx, outer.Header)
	p.followWithRecords(slices.Concat(outerCounters, atTop, atEnd, onlyCounts))
}

// hoistWhatIsFixed takes out of the nest all that the outer loop computes without its counters, and the guards, which
// then skip the whole nest. It returns the new preheader.
func (p *pair) hoistWhatIsFixed(outer induction.Ends) *ir.Block {
	preheader := outer.Preheader
	hoistFrom := func(blocks ...*ir.Block) {
		moveBefore(preheader.Last(), slices.DeleteFunc(ownCode(blocks), p.varies.Has))
	}
	results := map[*ir.Block][]ir.Value{}
	var unused []*ir.Block
	for _, g := range p.guards {
		for phi := range outer.Exit.Phis() {
			results[g.br.Block()] = append(results[g.br.Block()], p.resultIfSkipped(g, phi))
		}
		unused = append(unused, slices.DeleteFunc(slices.Clone(g.skip[1:]), func(b *ir.Block) bool { return slices.Contains(p.after, b) })...)
	}
	for i, b := range p.before {
		hoistFrom(b)
		if !b.Last().IsCondBr() {
			continue
		}
		test, guarding := b.Last().Clone(), preheader
		preheader = edit.CFG{}.SplitBefore(guarding.Last(), edit.Suffixed(outer.Header, ".guarded"))
		for edge := range test.NumSuccs() {
			if test.Succ(edge) == p.before[i+1] {
				test.SetSucc(edge, preheader)
			} else {
				test.SetSucc(edge, outer.Exit)
			}
		}
		guarding.Last().ReplaceWithNew(test)
		for n, phi := range slices.Collect(outer.Exit.Phis()) {
			phi.AddIncoming(results[b][n], guarding)
		}
		edit.BranchTo(b.Last(), p.before[i+1], true)
	}
	edit.DeleteBlocks(edit.Distinct(unused), true)
	for _, b := range p.after[1:] {
		edit.FoldSingleEntryPhis(b)
		hoistFrom(b)
	}
	return preheader
}

func phisIn(header *ir.Block, wanted *ir.InstrSet) []*ir.Instr {
	return slices.DeleteFunc(slices.Collect(header.Phis()), func(phi *ir.Instr) bool { return !wanted.Has(phi) })
}

// splitCounting sorts the code that counts the inner loop by whether the rest of the body uses it too.
func (p *pair) splitCounting(body []*ir.Block) (neededByBody, onlyCounts []*ir.Instr) {
	var needed ir.InstrSet
	isBody := func(user *ir.Instr) bool {
		return needed.Has(user) || (p.inner.Contains(user.Block()) && !p.counting.Has(user) && user != p.inner.Latch().Last())
	}
	for _, in := range slices.Backward(ownCode(body)) {
		switch {
		case !p.counting.Has(in):
		case slices.ContainsFunc(slices.Collect(in.Users()), isBody):
			needed.Add(in)
			neededByBody = append(neededByBody, in)
		default:
			onlyCounts = append(onlyCounts, in)
		}
	}
	slices.Reverse(neededByBody)
	slices.Reverse(onlyCounts)
	return neededByBody, onlyCounts
}

func moveBefore(next *ir.Instr, code []*ir.Instr) {
	for _, in := range code {
		in.MoveBefore(next)
	}
}

// attachTest ends one loop with the branch that ended another. Its hints and weights go with it.
func attachTest(br *ir.Instr, from, to induction.Ends) {
	for edge := range br.NumSuccs() {
		if br.Succ(edge) == from.Header {
			br.SetSucc(edge, to.Header)
		} else {
			br.SetSucc(edge, to.Exit)
		}
	}
	to.Latch.Append(br)
	induction.ForgetParallel(br)
}

// followWithRecords moves the debug records that would mention a value before it is computed.
func (p *pair) followWithRecords(moved []*ir.Instr) {
	tree := p.outer.Info().DomTree()
	for _, in := range moved {
		next := in.Next()
		if in.Op() == ir.Phi {
			next = in.Block().FirstNonPhi()
		}
		for _, record := range ir.RecordsOf(in) {
			at := record.Instr().Block()
			isAfter := tree.StrictlyDominates(in.Block(), at) || (in.Block() == at && in.ComesBefore(record.Instr()))
			if p.outer.Contains(at) && !isAfter {
				next.AppendRecord(record.Spec().New())
				record.Erase()
			}
		}
	}
}
