package sroa

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// partition is a run of bytes that becomes one alloca.
type partition struct {
	span
	number int      // that of its first slice, for its name
	own    []*slice // those that begin in it
	tails  []*slice // the splittable ones that reach into it from before
}

func (p *partition) all() []*slice { return slices.Concat(p.tails, p.own) }

// partitions cuts sorted slices into runs. Overlapping slices that cannot be cut share a partition;
// the bytes between those, that only splittable slices touch, get their own.
func (found *sliced) partitions() []*partition {
	var all []*partition
	var tails []*slice
	for next, end := 0, uint64(0); next < len(found.slices) || len(tails) > 0; {
		rest := found.slices[next:]
		p := &partition{span: span{begin: end}, number: next, tails: tails}
		switch {
		case len(rest) == 0:
			for _, tail := range tails {
				p.end = max(p.end, tail.end)
			}
		case len(tails) > 0 && !rest[0].splittable && rest[0].begin != end:
			p.end = rest[0].begin
		default:
			if len(tails) == 0 {
				p.begin = rest[0].begin
			}
			p.own, p.end = overlapping(rest)
		}
		all, next, end = append(all, p), next+len(p.own), p.end
		tails = slices.DeleteFunc(p.all(), func(s *slice) bool { return s.end <= end })
	}
	return all
}

// overlapping takes the slices that belong with the first, and says where their partition ends.
func overlapping(rest []*slice) (own []*slice, end uint64) {
	first := rest[0]
	end = first.end
	for n, s := range rest {
		switch {
		case s.begin >= end:
			return rest[:n], end
		case s.splittable == first.splittable:
			end = max(end, s.end)
		case first.splittable:
			return rest[:n], s.begin
		}
	}
	return rest, end
}

// maxFinelyCut bounds the allocas for which it is worth finding the places where no slice is cut.
const maxFinelyCut = 1024

// keepStraddlersWhole lets a load or a store be cut only if it begins and ends between other slices.
// Cutting one that overlaps others in part would make more code than it saves.
func (found *sliced) keepStraddlersWhole() {
	isClean := func(s *slice) bool { return s.size() == found.size }
	if found.size <= maxFinelyCut {
		inside := make([]bool, found.size+1)
		reached := uint64(0)
		for _, s := range found.slices {
			for offset := max(s.begin+1, reached); offset < s.end; offset++ {
				inside[offset] = true
			}
			reached = max(reached, s.end)
		}
		isClean = func(s *slice) bool { return !inside[s.begin] && !inside[s.end] }
	}
	for _, s := range found.slices {
		s.splittable = s.splittable && (!s.isAccess() || isClean(s))
	}
	found.sort()
}

func (s *splitter) split(found *sliced) {
	found.keepStraddlersWhole()
	var pieces []piece
	for _, p := range found.partitions() {
		if alloca := s.rewritePartition(found, p); alloca != found.alloca {
			pieces = append(pieces, piece{alloca, p.span})
			s.cx.Did(alloca, "bytes %v to %v of %v become %v, of type %v", p.begin, p.end-1, found.alloca, alloca, alloca.ElemType())
		}
	}
	describePieces(found.alloca, pieces)
	for _, merge := range found.merges {
		s.unmerge(merge)
	}
}

// rewritePartition moves a partition's slices to an alloca of its own, which it returns. That is the
// old one, if that already has the right shape.
func (s *splitter) rewritePartition(found *sliced, p *partition) *ir.Instr {
	old, shape := found.alloca, chooseShape(found.alloca, p)
	r := rewriter{splitter: s, shape: shape, old: old, alloca: old, bytes: p.span}
	if shape.typ != old.ElemType() || p.begin != 0 {
		r.alloca = ir.NewArrayAlloca(shape.typ, old.Operand(0), old.Type().AddrSpace())
		if align := ir.AlignAt(old.Align(), p.begin); align > shape.typ.Align() {
			r.alloca.SetAlign(align)
		}
		edit.Before(old).Add(r.alloca, old.Name()+".sroa."+strconv.Itoa(p.number))
	}
	promotable := true
	for _, each := range p.all() {
		promotable = r.rewrite(each) && promotable
	}
	if !promotable || slices.ContainsFunc(r.merges, func(merge *ir.Instr) bool { return !s.canUnmerge(merge) }) {
		if r.alloca != old {
			s.work.push(r.alloca) // a narrower type may let it be cut again
		}
		return r.alloca
	}
	for _, u := range found.droppable {
		if pointer := u.Value(); ir.AsInstr(pointer) != nil {
			edit.DropUse(u)
			s.eraseIfUnused(pointer)
		}
	}
	for _, held := range r.heldAddresses {
		s.afterPromotion.push(held)
	}
	if len(r.merges) == 0 {
		s.markPromotable(edit.AllocaUses{Alloca: r.alloca})
	} else {
		found.merges = append(found.merges, r.merges...)
		s.work.push(r.alloca)
	}
	return r.alloca
}
