package dse

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/analysis/memssa"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file follows one write forwards, to find which of its bytes anything may read.

// The limits on following one write. Past them, its bytes count as needed.
const (
	maxAccesses = 150
	maxSteps    = 3000
)

// fate is what becomes of a write.
type fate struct {
	needed     byteSet   // the bytes that may be seen; it may stop short once the write has to stay
	reader     *ir.Instr // something that may see them
	overwriter *ir.Instr // something that overwrites some
}

// follower is the search for one write.
type follower struct {
	*eliminator
	fate
	write           *ir.Instr
	loc             alias.Location
	all             byteSet // that it writes
	object          ir.Value
	objectSize      uint64 // the largest number if unknown
	hidden          visibility
	accesses, steps int
	freed           bool
}

// path is a place that the write reaches, with the bytes that still hold what it wrote.
type path struct {
	block   *ir.Block
	next    *ir.Instr
	live    byteSet
	crossed bool // it has gone round a loop, so the write's operands may have new values
}

// visit is the bytes with which one search has entered a block.
type visit struct {
	round int
	live  byteSet
}

// follow finds a write's fate. Unless thorough, it stops at the first byte that is needed.
func (e *eliminator) follow(write *ir.Instr, thorough bool) fate {
	s := follower{eliminator: e, write: write, loc: alias.Written(write)}
	s.object = facts.UnderlyingObject(s.loc.Ptr)
	s.hidden, s.objectSize = e.hiddenFromCaller(s.object), math.MaxUint64
	if alias.IsIdentified(s.object) {
		if size, ok := libcall.ObjectSize(s.object, libcall.Exact); ok {
			s.objectSize = size
		}
	}
	s.all = byteSet{everything()}
	if size, ok := s.loc.Size.Bound(); ok {
		s.all[0] = span{0, size}
		if size == 0 {
			s.all = nil
		}
	}
	e.round++
	s.work = append(s.work[:0], path{block: write.Block(), next: write.Next(), live: s.all})
	for len(s.work) > 0 && (thorough || len(s.needed) == 0) {
		p := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		s.walk(p)
	}
	if s.overwriter == nil && !s.hidden.afterReturn && !s.freed {
		s.needed = s.all // only "unreachable" follows, and whoever debugs that will want the write
	}
	return s.fate
}

func (s *follower) walk(p path) {
	aa := s.aa
	if p.crossed {
		aa = aa.AcrossIterations()
	}
	for in := p.next; in != nil; in = in.Next() {
		if s.steps++; s.steps > maxSteps || s.accesses > maxAccesses {
			s.needed = s.needed.union(p.live)
			return
		}
		var seen bool
		if p.live, seen = s.step(in, p, aa); len(p.live) == 0 {
			return
		}
		if seen {
			s.needed, s.reader = s.needed.union(p.live), in
			return
		}
	}
	for succ := range p.block.Succs() {
		s.enter(succ, p)
	}
}

func (s *follower) enter(b *ir.Block, from path) {
	isBackEdge := s.rank.Get(b) <= s.rank.Get(from.block)
	if isBackEdge && !s.hidden.afterReturn && s.neverEnds(from.block) {
		s.needed = s.needed.union(from.live) // another thread may be waiting to see it
		return
	}
	p := path{block: b, next: b.FirstNonPhi(), crossed: from.crossed || s.rank.Get(b) <= s.rank.Get(s.write.Block())}
	v := &s.visits.At(b)[0]
	if p.crossed {
		v = &s.visits.At(b)[1]
	}
	if v.round != s.round {
		*v = visit{round: s.round}
	}
	if p.live = from.live.minus(v.live); len(p.live) > 0 {
		v.live = v.live.union(p.live)
		s.work = append(s.work, p)
	}
}

// neverEnds reports whether no path leads from a block to the end of the function.
func (e *eliminator) neverEnds(b *ir.Block) bool {
	if e.ending == nil {
		e.ending = new(ir.BlockSet)
		work := slices.DeleteFunc(slices.Collect(e.f.Blocks()), func(b *ir.Block) bool { return b.NumSuccs() > 0 })
		for len(work) > 0 {
			last := work[len(work)-1]
			if work = work[:len(work)-1]; e.ending.Add(last) {
				work = slices.AppendSeq(work, last.Preds())
			}
		}
	}
	return !e.ending.Has(b)
}

// step gives the bytes that are live past an instruction, and whether it may let those be seen.
func (s *follower) step(in *ir.Instr, p path, aa *alias.Analysis) (live byteSet, seen bool) {
	if in.Op() == ir.Ret {
		return p.live, !s.hidden.afterReturn
	}
	if !memssa.HasAccess(in) {
		return p.live, !s.hidden.afterUnwind && in.MayThrow()
	}
	s.accesses++
	if s.endsLifetime(in, aa) {
		s.freed = true
		return nil, false
	}
	if !s.hidden.afterUnwind && in.MayThrow() {
		return p.live, true
	}
	live = s.withoutInitialized(p.live, in, aa)
	if s.reads(in, aa) {
		return live, true
	}
	return s.overwrite(live, in, s.overwrittenBy(in, aa, p.crossed)), false
}

func (s *follower) overwrite(live byteSet, by *ir.Instr, bytes span) byteSet {
	if bytes.start >= bytes.end {
		return live
	}
	// As in LLVM, pieces add up only if each is written on every path that the caller can see.
	if !s.hidden.afterReturn && len(s.all.without(bytes)) > 0 && s.returnsWithout(by.Block()) {
		return live
	}
	if by != s.write {
		s.overwriter = by
	}
	return live.without(bytes)
}

// returnsWithout reports whether the function may return after the write, without passing a block.
func (s *follower) returnsWithout(avoided *ir.Block) bool {
	var seen ir.BlockSet
	for work := []*ir.Block{s.write.Block()}; len(work) > 0; s.steps++ {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; b == avoided || !seen.Add(b) {
			continue
		}
		if b.Last().Op() == ir.Ret || s.steps > maxSteps {
			return true
		}
		work = slices.AppendSeq(work, b.Succs())
	}
	return false
}

func (s *follower) endsLifetime(in *ir.Instr, aa *alias.Analysis) bool {
	if !in.IsCall() {
		return false
	}
	ended := libcall.Freed(in)
	if in.Intrinsic() == intrinsic.LifetimeEnd {
		ended = in.Operand(0)
	}
	return ended != nil && facts.UnderlyingObject(ended) == s.object && aa.SameAddress(ended, s.object)
}

func (s *follower) reads(in *ir.Instr, aa *alias.Analysis) bool {
	switch in.Intrinsic() {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd, intrinsic.InvariantEnd, intrinsic.LaunderInvariantGroup:
		return false
	}
	if in.Op() == ir.Store {
		return in.Ordering() > ir.Monotonic // it publishes earlier writes to other threads
	}
	return in.MayReadMemory() && aa.ModRef(in, s.loc).MayRead()
}

// overwrittenBy is the bytes of the write that an instruction is sure to replace.
func (s *follower) overwrittenBy(in *ir.Instr, aa *alias.Analysis, crossed bool) span {
	if in.Op() != ir.Store && in.Op() != ir.Call || !in.MayWriteMemory() {
		return span{}
	}
	loc := alias.Written(in)
	if loc.Ptr == nil || in.Intrinsic() == intrinsic.InvariantStart || in.Intrinsic() == intrinsic.InvariantEnd {
		return span{}
	}
	if size, ok := surelyWritten(in, loc).Exact(); ok {
		return s.overlap(loc.Ptr, size, aa)
	}
	sameExtent := loc.Size.IsPrecise() && loc.Size == s.loc.Size || !crossed && sameVariableExtent(s.write, in)
	if sameExtent && aa.SameAddress(loc.Ptr, s.loc.Ptr) {
		return everything()
	}
	return span{}
}

// surelyWritten knows that the checked memset and memcpy either write all their bytes or end the program.
func surelyWritten(in *ir.Instr, loc alias.Location) alias.Size {
	if bytes, ok := loc.Size.Bound(); ok && in.IsCall() {
		if name := libcall.Name(in); name == "__memset_chk" || name == "__memcpy_chk" {
			return alias.Exactly(uint64(bytes))
		}
	}
	return loc.Size
}

// sameVariableExtent reports whether two writes cover the same bytes from their pointers, though
// which is known only at run time.
func sameVariableExtent(x, y *ir.Instr) bool {
	if x.Intrinsic() == intrinsic.MaskedStore && y.Intrinsic() == intrinsic.MaskedStore {
		return x.Operand(2) == y.Operand(2) && x.Operand(0).Type().SizeInBits() == y.Operand(0).Type().SizeInBits()
	}
	return x.IsMemIntrinsic() && y.IsMemIntrinsic() && x.Operand(2) == y.Operand(2)
}

// overlap places so many bytes at a pointer relative to the write. The span is empty if that cannot be done.
func (s *follower) overlap(pointer ir.Value, size int64, aa *alias.Analysis) span {
	// In a loop, a later iteration may have an object of its own.
	if uint64(size) == s.objectSize && facts.UnderlyingObject(pointer) == s.object && aa.SameAddress(s.object, s.object) {
		return everything()
	}
	if _, bounded := s.loc.Size.Bound(); !bounded {
		return span{}
	}
	start, ok := aa.Distance(alias.Location{Ptr: s.loc.Ptr, Size: s.loc.Size}, alias.Location{Ptr: pointer, Size: alias.Exactly(uint64(size))})
	if !ok {
		return span{}
	}
	return span{start, start + size}
}

// withoutInitialized takes out the bytes that a call promises, with the initializes attribute, to write
// before it reads them. The promise covers only the accesses through that argument.
func (s *follower) withoutInitialized(live byteSet, call *ir.Instr, aa *alias.Analysis) byteSet {
	if !call.IsCall() || !s.hidden.afterUnwind && !call.HasFnAttr(ir.AttrNoUnwind) || call.Op() != ir.Call {
		return live
	}
	for i := range call.NumArgs() {
		attr, ok := call.ArgAttr(i, ir.AttrInitializes)
		if !ok || call.HasArgAttr(i, ir.AttrByVal) || !s.reachesOnlyThrough(call, i, aa) {
			continue
		}
		for bounds := range slices.Chunk(attr.Bounds, 2) {
			low, high := bounds[0].Int64(), bounds[1].Int64()
			if at := s.overlap(call.Operand(i), high, aa); low >= 0 && at.start < at.end && (low == 0 || at != everything()) {
				live = s.overwrite(live, call, span{at.start + low, at.end})
			}
		}
	}
	return live
}

// reachesOnlyThrough reports whether a call's every way to the write is bound by one argument's promise.
func (s *follower) reachesOnlyThrough(call *ir.Instr, arg int, aa *alias.Analysis) bool {
	promise, _ := call.ArgAttr(arg, ir.AttrInitializes)
	for i := range call.NumOperands() - 1 {
		operand := call.Operand(i)
		if own, _ := call.ArgAttr(i, ir.AttrInitializes); operand == call.Operand(arg) && own.Equal(promise) && !call.HasArgAttr(i, ir.AttrByVal) {
			continue
		}
		if operand.Type().Scalar().IsPointer() && aa.Alias(alias.Around(operand), s.loc) != alias.No {
			return false
		}
	}
	return call.Memory().OnlyTouches(ir.ArgMemory, ir.InaccessibleMemory) ||
		alias.IsLocal(s.object) && aa.CapturedBefore(s.object, call, true)&ir.CapturesProvenance == 0
}
