package idiom

// This file turns the stores of a loop into memset, memcpy and memmove.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// fill is one or more neighbouring writes of a repeated byte, or of one constant.
type fill struct {
	writes  []*ir.Instr
	address ir.Value
	align   uint64
	size    *scev.Expr
	value   ir.Value
}

// replaceWrites handles the writes of a block that runs once in every iteration.
func (p *pass) replaceWrites(b *ir.Block) {
	var fills, patterns []fill
	var copies []*ir.Instr
	for in := range b.Instrs() {
		switch {
		case in.IsVolatile():
		case in.Intrinsic() == intrinsic.Memset && p.loop.IsInvariant(in.Operand(1)):
			fills = append(fills, fill{[]*ir.Instr{in}, in.Operand(0), argAlign(in, 0), p.s.Of(in.Operand(2)), in.Operand(1)})
		case in.Intrinsic() == intrinsic.Memcpy:
			copies = append(copies, in)
		case isPlainStore(in) && p.s.Of(in.Address()).IsAffineIn(p.loop):
			if v := facts.RepeatedByte(in.Operand(0)); v != nil && p.loop.IsInvariant(v) {
				fills = append(fills, fill{[]*ir.Instr{in}, in.Address(), in.Align(), p.sizeOf(in), v})
			} else if isPattern(in) {
				patterns = append(patterns, fill{[]*ir.Instr{in}, in.Address(), in.Align(), p.sizeOf(in), in.Operand(0)})
			} else if load := ir.AsOp(in.Operand(0), ir.Load); load != nil && load.IsSimple() {
				copies = append(copies, in)
			}
		}
	}
	if p.loop.Function().MayGainCallOf("memset") {
		for _, f := range p.joined(fills) {
			p.replaceFill(f)
		}
	}
	if p.loop.Function().MayGainCallOf("memset_pattern16") {
		for _, f := range p.joined(patterns) {
			p.replacePattern(f)
		}
	}
	if p.loop.Function().MayGainCallOf("memcpy") {
		for _, in := range copies {
			p.replaceCopy(in)
		}
	}
}

func argAlign(call *ir.Instr, i int) uint64 { return call.Attrs().Param(i).Int(ir.AttrAlign) }

// isPlainStore reports whether an instruction stores whole bytes that a byte-wise call could write too.
func isPlainStore(in *ir.Instr) bool {
	if in.Op() != ir.Store || !in.IsSimple() || in.Metadata(ir.MDNonTemporal) != nil {
		return false
	}
	t := in.AccessType()
	return !t.IsScalable() && t.SizeInBits()%8 == 0 && t.SizeInBits() > 0 && !(t.Scalar().IsPointer() && t.Context().Layout().IsNonIntegral(t.AddrSpace()))
}

func (p *pass) sizeOf(store *ir.Instr) *scev.Expr {
	return p.s.Const(store.Address().Type(), int64(store.AccessType().StoreSize()))
}

// joined merges the stores of one byte that lie end to end, such as those to the fields of a struct.
func (p *pass) joined(fills []fill) []fill {
	startingAt := map[*scev.Expr]int{}
	isPart := func(f fill) bool {
		if len(f.writes) == 0 || f.writes[0].Op() != ir.Store {
			return false
		}
		step := p.s.Of(f.address).Step()
		return step != f.size && step != p.s.Neg(f.size)
	}
	for i, f := range fills {
		if isPart(f) {
			startingAt[p.s.Of(f.address)] = i
		}
	}
	for i := range fills {
		for f := &fills[i]; isPart(*f); {
			j, ok := startingAt[p.s.Add(p.s.Of(f.address), f.size)]
			if !ok || j == i || !isPart(fills[j]) || fills[j].value != f.value {
				break
			}
			f.writes, f.size = append(f.writes, fills[j].writes...), p.s.Add(f.size, fills[j].size)
			fills[j].writes = nil
		}
	}
	return slices.DeleteFunc(fills, func(f fill) bool { return f.writes == nil })
}

func (p *pass) replaceFill(f fill) {
	first := f.writes[0]
	w, ok := p.sweepOf(f.address, f.size)
	if !ok {
		if p.s.Of(f.address).IsAffineIn(p.loop) {
			p.cx.Missed(first, "the writes to %v do not become a memset: they are not known to cover one unbroken range", f.address)
		}
		return
	}
	if !p.isUndisturbed(first, "memset", w, ir.ModAndRef, f.writes...) {
		return
	}
	p.cx.Did(first, "the writes to %v fill a range with one byte, so they become a memset before the loop", f.address)
	to, length := p.expander.Expand(w.start, p.entry()), p.length(w)
	p.call(intrinsic.Memset, f.writes, []*ir.Type{to.Type(), length.Type()}, []ir.Value{to, f.value, length}, f.align)
	for _, in := range f.writes {
		in.Erase()
	}
}

// isPattern reports whether a store is of a constant that Apple's memset_pattern16 can repeat.
func isPattern(store *ir.Instr) bool {
	v, size := store.Operand(0), store.AccessType().StoreSize()
	if c := ir.AsConst(v); !ir.IsConstant(v) || (c != nil && c.Kind() == ir.ExprConst) {
		return false
	}
	fitsEvenly := 16%size == 0 && size == v.Type().AllocSize() && !v.Type().IsAggregate()
	return fitsEvenly && store.Address().Type().AddrSpace() == 0 && !v.Type().Context().Layout().BigEndian()
}

func (p *pass) replacePattern(f fill) {
	first := f.writes[0]
	w, ok := p.sweepOf(f.address, f.size)
	if !ok || !p.isUndisturbed(first, "memset.pattern", w, ir.ModAndRef, f.writes...) {
		return
	}
	p.cx.Did(first, "the writes to %v fill a range with %v, which this target's library does in one call", f.address, f.value)
	to, count := p.expander.Expand(w.start, p.entry()), p.expander.Expand(w.trips, p.entry())
	if len(f.writes) > 1 {
		count = edit.Before(p.entry()).Binary(ir.Mul, 0, count, ir.ConstInt(count.Type(), int64(len(f.writes))), "")
	}
	p.call(intrinsic.ExperimentalMemsetPattern, f.writes, []*ir.Type{to.Type(), f.value.Type(), count.Type()}, []ir.Value{to, f.value, count}, f.align)
	for _, in := range f.writes {
		in.Erase()
	}
}

// replaceCopy handles a store of what was loaded, or a memcpy.
func (p *pass) replaceCopy(write *ir.Instr) {
	read, source, target := write, write.Operand(1), write.Operand(0)
	var size *scev.Expr
	var aligns []uint64
	if write.Op() == ir.Store {
		read = ir.AsInstr(write.Operand(0))
		source, target, size, aligns = read.Address(), write.Address(), p.sizeOf(write), []uint64{write.Align(), read.Align()}
	} else {
		size, aligns = p.s.Of(write.Operand(2)), []uint64{argAlign(write, 0), argAlign(write, 1)}
	}
	to, writesAll := p.sweepOf(target, size)
	from, readsAll := p.sweepOf(source, size)
	if !writesAll || !readsAll || to.descends != from.descends || !p.loop.Contains(read.Block()) ||
		!p.isUndisturbed(write, "memcpy", to, ir.ModAndRef, write, read) || !p.isUndisturbed(write, "memcpy", from, ir.Mod, write) {
		return
	}
	id := intrinsic.Memcpy
	if p.mayOverlap(to, from) {
		if read == write || !read.HasOneUse() || !p.readsAhead(to, from, size) || !p.loop.Function().MayGainCallOf("memmove") {
			p.cx.Missed(write, "the writes to %v do not become a memcpy: they may overwrite what a later iteration reads from %v", target, source)
			return
		}
		id = intrinsic.Memmove
	}
	p.cx.Did(write, "the writes to %v copy a whole range, so they become a call of %v before the loop", target, id.Name())
	args := []ir.Value{p.expander.Expand(to.start, p.entry()), p.expander.Expand(from.start, p.entry()), p.length(to)}
	p.call(id, []*ir.Instr{write, read}, []*ir.Type{target.Type(), source.Type(), args[2].Type()}, args, aligns...)
	write.Erase()
}

func (p *pass) mayOverlap(a, b sweep) bool {
	if distance, ok := p.distance(a, b); ok {
		return distance.Abs().ULT(p.s.Range(a.bytes).UMax())
	}
	x, y := p.s.Base(a.start).Value(), p.s.Base(b.start).Value()
	return x == nil || y == nil || p.aa.Alias(alias.Around(x), alias.Around(y)) != alias.No
}

// distance is how far one sweep starts above another, if that is a constant.
func (p *pass) distance(from, to sweep) (apint.Int, bool) {
	if from.start.Type() != to.start.Type() {
		return apint.Int{}, false
	}
	return p.s.Sub(to.start, from.start).Int()
}

// readsAhead reports whether a copy within one object reads each byte before it overwrites it.
func (p *pass) readsAhead(to, from sweep, size *scev.Expr) bool {
	lead, ok := p.distance(to, from)
	if ok && to.descends {
		lead = lead.Neg()
	}
	return ok && lead.SGE(p.s.Range(size).UMax())
}

// call puts a memory intrinsic before the loop, given the alignment of each pointer, or 0.
func (p *pass) call(id intrinsic.ID, replaced []*ir.Instr, types []*ir.Type, args []ir.Value, aligns ...uint64) {
	b := edit.Before(p.entry())
	b.Loc = replaced[0].Loc()
	call := b.Intrinsic(id, types, append(args, types[0].Context().Bool(false)), "")
	tags := alias.TagsOf(replaced[0])
	for _, in := range replaced[1:] {
		tags = tags.Common(alias.TagsOf(in))
	}
	call.SetMetadata(ir.MDTBAA, tags.TBAA) // scopes may hold within one iteration only
	for i, align := range aligns {
		if align != 0 {
			call.SetAttrs(call.Attrs().WithParam(i, ir.NewAttrSet(ir.Attr{Kind: ir.AttrAlign, Int: align})))
		}
	}
}
