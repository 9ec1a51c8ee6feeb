package memcpyopt

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file turns stores into memset and memcpy.

func (o *optimizer) visitStore(store *ir.Instr) {
	if !isPlainStore(store) {
		return
	}
	value := store.Operand(0)
	if load := ir.AsOp(value, ir.Load); load != nil {
		if load.IsSimple() && load.HasOneUse() && load.Block() == store.Block() {
			o.visitLoadAndStore(load, store)
		}
		return
	}
	filler := facts.RepeatedByte(value)
	if filler == nil || !o.f.MayGainCallOf("memset") || o.joinFills(store) || !value.Type().IsAggregate() {
		return
	}
	o.cx.Did(store, "turned this store into a memset: every byte of its value is %v", filler)
	o.replace(store, o.fill(store, aligned{store.Address(), store.Align()}, filler, o.bytes(int64(value.Type().StoreSize()))))
}

func isPlainStore(store *ir.Instr) bool {
	t := store.AccessType().Scalar()
	return store.IsSimple() && store.Metadata(ir.MDNonTemporal) == nil && !store.AccessType().IsScalable() &&
		!(t.IsPointer() && t.Context().Layout().IsNonIntegral(t.AddrSpace()))
}

func (o *optimizer) visitLoadAndStore(load, store *ir.Instr) {
	if load.Type().IsAggregate() && o.f.MayGainCallOf("memcpy") && o.f.MayGainCallOf("memmove") && o.copyAggregate(load, store) {
		return
	}
	c := copying{
		read: load, write: store, source: ir.StripPointerCasts(load.Address()), size: int64(load.Type().StoreSize()),
		dest: aligned{ir.StripPointerCasts(store.Address()), min(load.Align(), store.Align())},
	}
	if o.writeInPlace(c) || o.shareSlot(c) {
		o.erase(store)
		o.erase(load)
	}
}

// copyAggregate turns the load and store of a whole struct or array into a memcpy or a memmove.
func (o *optimizer) copyAggregate(load, store *ir.Instr) bool {
	source, dest := alias.Of(load), alias.Of(store)
	at := load.Next()
	for at != store && !o.aa.MayWrite(at, source) {
		at = at.Next()
	}
	// If the source changes on the way, the copy must be made before that.
	for in := at; in != store; in = in.Next() {
		if !in.AlwaysContinues() || o.aa.ModRef(in, dest) != ir.NoModRef {
			return false
		}
	}
	if !o.makeAvailable(store.Address(), at) {
		return false
	}
	id := intrinsic.Memcpy
	if o.aa.MayWrite(store, source) {
		id = intrinsic.Memmove
	}
	o.cx.Did(store, "turned the load of %v and this store into one copy of memory", load)
	length := o.bytes(int64(load.Type().StoreSize()))
	o.replace(store, o.copy(at, id, aligned{store.Address(), store.Align()}, aligned{load.Address(), load.Align()}, length))
	o.erase(load)
	return true
}

// makeAvailable lets a pointer be used at an earlier instruction, if at most a getelementptr must move for that.
func (o *optimizer) makeAvailable(pointer ir.Value, at *ir.Instr) bool {
	if o.tree.AvailableAt(pointer, at) {
		return true
	}
	gep := ir.AsOp(pointer, ir.GetElementPtr)
	if gep == nil || slices.ContainsFunc(gep.OperandValues(), func(v ir.Value) bool { return !o.tree.AvailableAt(v, at) }) {
		return false
	}
	gep.MoveBefore(at)
	return true
}

// run is adjacent bytes that several writes give one value.
type run struct {
	start, end int64
	to         aligned // the pointer to start
	writes     []*ir.Instr
}

// fillOf describes a store or a memset that gives all its bytes one value; filler is nil for any other.
func fillOf(in *ir.Instr) (r run, filler ir.Value) {
	r.writes = []*ir.Instr{in}
	if in.Op() == ir.Store && isPlainStore(in) {
		r.end, r.to = int64(in.AccessType().StoreSize()), aligned{in.Address(), in.Align()}
		return r, facts.RepeatedByte(in.Operand(0))
	}
	if memset := (transfer{in}); in.Intrinsic() == intrinsic.Memset && isFill(in) {
		if size, ok := memset.size(); ok {
			r.end, r.to = size, memset.to()
			return r, memset.source()
		}
	}
	return r, nil
}

// joinFills joins a store or a memset with those of the same byte that follow it.
func (o *optimizer) joinFills(first *ir.Instr) (joined bool) {
	own, filler := fillOf(first)
	if filler == nil || o.weighed.Has(first) {
		return false
	}
	const lookAhead, reasonable = 1024, 1 << 40
	var pieces []run
	end := first.Next()
	for n := 0; n < lookAhead && !end.IsTerminator() && end.AlwaysContinues(); end, n = end.Next(), n+1 {
		if !end.MayAccessMemory() || end.IsCall() && end.Memory().OnlyTouches(ir.InaccessibleMemory) {
			continue
		}
		piece, value := fillOf(end)
		if value == nil || value != filler && !ir.IsUndefOrPoison(filler) {
			break
		}
		offset, ok := alias.Offset(own.to.pointer, piece.to.pointer)
		if !ok || offset > reasonable || offset < -reasonable || value != filler && !ir.IsConstant(value) {
			break
		}
		piece.start, piece.end, filler = offset, offset+piece.end, value
		pieces = append(pieces, piece)
		o.weighed.Add(end)
	}
	for _, r := range joinRuns(append(pieces, own)) {
		if !o.isWorthMemset(r) {
			continue
		}
		memset := o.fill(end, r.to, filler, o.bytes(r.end-r.start))
		memset.SetLoc(r.writes[0].Loc())
		o.cx.Did(memset, "joined %v writes of the byte %v into one memset of %v bytes", len(r.writes), filler, r.end-r.start)
		for _, write := range r.writes {
			o.erase(write)
		}
		joined, o.next = true, memset
	}
	return joined
}

func joinRuns(pieces []run) (runs []run) {
	slices.SortStableFunc(pieces, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	for _, piece := range pieces {
		if n := len(runs); n > 0 && piece.start <= runs[n-1].end {
			last := &runs[n-1]
			last.end, last.writes = max(last.end, piece.end), append(last.writes, piece.writes...)
		} else {
			runs = append(runs, piece)
		}
	}
	return runs
}

// isWorthMemset guesses whether the machine would fill a run with fewer stores than it has now.
func (o *optimizer) isWorthMemset(r run) bool {
	count, size := int64(len(r.writes)), r.end-r.start
	if count < 2 {
		return false
	}
	if count >= 4 || size >= 16 || slices.ContainsFunc(r.writes, isFill) {
		return true
	}
	word := int64(1)
	for _, bits := range o.f.Type().Context().Layout().NativeInts() {
		word = max(word, int64(bits/8))
	}
	return count > 2 && count > size/word+size%word
}
