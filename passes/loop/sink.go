// Loop sinking undoes hoisting where a profile shows that it lost: an instruction of a preheader moves to the
// blocks of the loop that use it, if together they run less often. The blocks are chosen greedily, coldest first.

package loop

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

const (
	maxSinkBlocks = 30
	// copyDiscount is how much rarer several blocks must be than one, to make up for the copies.
	copyDiscount = 0.9
)

// Sink moves instructions from preheaders into the cold parts of their loops.
func Sink(f *ir.Function, cx *passes.Context) {
	if _, hasProfile := profile.EntryCount(f); !hasProfile {
		return
	}
	for _, l := range slices.Backward(cx.Loops(f).PreOrder()) {
		if l.Preheader() != nil {
			sinkInto(l, cx)
		}
	}
}

type sinker struct {
	loop      *analysis.Loop
	frequency *profile.Frequencies
	cold      []*ir.Block // those that run less often than the preheader, coldest first
}

func sinkInto(l *analysis.Loop, cx *passes.Context) {
	f, preheader := l.Function(), l.Preheader()
	s := sinker{loop: l, frequency: profile.FrequencyAnalysis.Of(f, &cx.Cache)}
	for _, b := range l.Blocks() {
		if s.frequency.Of(b) < s.frequency.Of(preheader) && b.FirstInsertionPoint() != nil {
			s.cold = append(s.cold, b)
		}
	}
	if len(s.cold) == 0 {
		return
	}
	slices.SortStableFunc(s.cold, func(a, b *ir.Block) int { return cmp.Compare(s.frequency.Of(a), s.frequency.Of(b)) })
	aa := alias.For(f, cx.DomTree(f), &cx.Cache)
	for _, in := range slices.Collect(preheader.Backward()) {
		users := s.blocksUsing(in)
		if len(users) == 0 || len(users) > maxSinkBlocks || !s.givesTheSameLater(in, aa) {
			continue
		}
		homes := s.coldestCover(users)
		if homes == nil {
			cx.Missed(in, "%v stays before the loop: its uses run more often than it does", in)
			continue
		}
		cx.Did(in, "moved %v into the loop, to %v: the profile says that it runs less often there", in, homes[0])
		s.moveTo(homes, in)
	}
}

// blocksUsing is nil unless all uses are inside the loop.
func (s sinker) blocksUsing(in *ir.Instr) (blocks []*ir.Block) {
	for u := range in.Uses() {
		if !s.loop.Contains(u.Block()) || !s.loop.Contains(u.Instr().Block()) {
			return nil
		}
		blocks = append(blocks, u.Block())
	}
	return edit.Distinct(blocks)
}

// givesTheSameLater reports whether an instruction can run again in any iteration. A freeze could choose anew.
func (s sinker) givesTheSameLater(in *ir.Instr, aa *alias.Analysis) bool {
	isPinned := in.Op() == ir.Phi || in.Op() == ir.Alloca || in.Op() == ir.Freeze || in.Op().IsEHPad()
	if isPinned || in.MayHaveSideEffects() || !edit.CanDuplicate(in) {
		return false
	}
	if in.Op() != ir.Load {
		return !in.MayReadMemory() && !alias.IsNoAliasCall(in)
	}
	for _, b := range append([]*ir.Block{in.Block()}, s.loop.Blocks()...) {
		for other := range b.Instrs() {
			isEarlier := b == in.Block() && other.ComesBefore(in)
			if !isEarlier && aa.MayWrite(other, alias.Of(in)) {
				return false
			}
		}
	}
	return in.IsSimple()
}

// coldestCover gives cold blocks that between them dominate some others, or nil if those would cost more than the preheader.
func (s sinker) coldestCover(blocks []*ir.Block) []*ir.Block {
	tree := s.loop.Info().DomTree()
	for _, candidate := range s.cold {
		isCovered := func(b *ir.Block) bool { return tree.Dominates(candidate, b) }
		covered := slices.DeleteFunc(slices.Clone(blocks), func(b *ir.Block) bool { return !isCovered(b) })
		if s.costOf(covered) > s.frequency.Of(candidate) {
			blocks = append(slices.DeleteFunc(blocks, isCovered), candidate)
		}
	}
	cover := slices.DeleteFunc(slices.Clone(s.loop.Blocks()), func(b *ir.Block) bool { return !slices.Contains(blocks, b) })
	isWarm := func(b *ir.Block) bool { return !slices.Contains(s.cold, b) }
	if slices.ContainsFunc(cover, isWarm) || s.costOf(cover) > s.frequency.Of(s.loop.Preheader()) {
		return nil
	}
	return cover
}

func (s sinker) costOf(blocks []*ir.Block) (sum float64) {
	for _, b := range blocks {
		sum += s.frequency.Of(b)
	}
	if len(blocks) > 1 {
		sum /= copyDiscount
	}
	return sum
}

func (s sinker) moveTo(homes []*ir.Block, in *ir.Instr) {
	tree := s.loop.Info().DomTree()
	for _, home := range homes[1:] {
		clone := in.Clone().Named(in.Name())
		home.InsertAtTop(clone)
		ir.ReplaceUsesIf(in, clone, func(u *ir.Use) bool { return tree.Dominates(home, u.Block()) })
	}
	in.MoveBefore(homes[0].FirstInsertionPoint())
}
