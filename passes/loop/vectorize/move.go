package vectorize

// The loads and stores of the vector loop. The address of one in a stream is computed afresh from the index,
// because the scalar loop's own arithmetic may be poison in a lane that is masked off.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// cursor is where a stream is.
type cursor struct {
	start, step ir.Value
	current     ir.Value // in the first lane of this turn
}

func (w *writer) writeAccess(a *access, x *widened) {
	switch {
	case a.way == sunk:
	case a.way == once && a.isStore():
		w.scalarAccess(a, w.lane(a.Operand(0), w.stride()-1), w.address(a, 0))
	case a.way == once:
		x.scalar = w.scalarAccess(a, nil, w.address(a, 0))
	case a.way == perLane, w.width == 1:
		for i := range w.stride() {
			x.lanes = append(x.lanes, w.accessLane(a, i))
		}
	case a.isStore():
		// The group is stored when its last member is reached.
		if x.isReached = true; !slices.ContainsFunc(a.group, func(m *access) bool { return !w.of(m.Instr).isReached }) {
			for part := range w.parts {
				w.storeGroup(a, part)
			}
		}
	case x.parts == nil:
		for part := range w.parts {
			w.loadGroup(a, part)
		}
	}
}

// address is that of an access in one lane.
func (w *writer) address(a *access, lane int) ir.Value {
	s := a.stream
	if s == nil {
		return w.lane(a.Address(), lane)
	}
	at, leader := w.cursors[s], s.members[0]
	var flags ir.Flags
	if !slices.ContainsFunc(s.members, func(m *access) bool { return m.isConditional }) {
		flags = ir.InBounds // the scalar loop accesses every address on the way
	}
	switch t := leader.AccessType(); {
	case at.current != nil:
	case s.isStill():
		at.current = at.start
	case s.isFixed && s.bytes == int64(t.AllocSize()):
		at.current = w.here.Value(ir.NewGEP(t, at.start, w.here.Resize(ir.ZExt, w.index, at.step.Type(), "")).AddFlags(flags), "next.gep")
	default:
		at.current = w.here.PtrAdd(at.start, times(w.here, at.step, w.index), flags, "next.gep")
	}
	number := func(n int64) ir.Value { return ir.ConstInt(at.step.Type(), n) }
	offset := number(a.offset)
	if lane > 0 {
		offset = advance(w.before, offset, times(w.before, at.step, number(int64(lane))), "")
	}
	if ir.IsZero(offset) {
		return at.current
	}
	return w.here.PtrAdd(at.current, offset, flags, "")
}

// scalarAccess loads, or stores a value.
func (w *writer) scalarAccess(a *access, v, address ir.Value) *ir.Instr {
	var in *ir.Instr
	if a.isStore() {
		in = ir.NewStore(v, address, a.align)
	} else {
		in = ir.NewLoad(a.Type(), address, a.align)
	}
	a.tags.Attach(in)
	return w.here.Add(in, a.Name())
}

func (w *writer) accessLane(a *access, lane int) ir.Value {
	var v ir.Value
	if a.isStore() {
		v = w.lane(a.Operand(0), lane)
	}
	address := w.address(a, lane)
	if !a.isConditional {
		return w.scalarAccess(a, v, address)
	}
	name := "pred." + a.Op().String()
	from, then, after := w.block, w.newBlock(name+".if"), w.newBlock(name+".continue")
	w.here.Add(ir.NewCondBr(w.extract(w.masks.Get(a.Block()), lane), then, after), "")
	w.enter(then)
	in := w.scalarAccess(a, v, address)
	w.here.Add(ir.NewBr(after), "")
	w.enter(after)
	if a.isStore() {
		return in
	}
	phi := w.here.Add(ir.NewPhi(in.Type(), 2), "")
	phi.AddIncoming(ir.Poison(in.Type()), from)
	phi.AddIncoming(in, then)
	return phi
}

// span is the memory that one part of a group covers, from the first element that it accesses to the last.
type span struct {
	address        ir.Value
	length, fields int // in elements: of the whole, and of one step
	align          uint64
	tags           alias.Tags
	mask           ir.Value // nil for all lanes
}

// row is which step of a span, counted from its low end, belongs to a lane, and the other way round.
func (w *writer) row(a *access, lane int) int {
	if a.stream.bytes < 0 {
		return w.width - 1 - lane
	}
	return lane
}

// field is the place of an access in one step of its group.
func (a *access) field() int { return int((a.offset - a.group[0].offset) / a.size) }

func (w *writer) spanOf(a *access, part int) span {
	lowest := a.group[0]
	s := span{address: w.address(lowest, part*w.width+w.row(a, 0)), fields: int(abs(a.stream.bytes) / a.size), align: lowest.align}
	s.length = (w.width-1)*s.fields + a.group[len(a.group)-1].field() + 1
	if len(a.group) == s.fields { // nothing is known about the gaps
		s.tags = a.tags
		for _, member := range a.group {
			s.tags = s.tags.Common(member.tags)
		}
	}
	if a.way == masked {
		s.mask = shuffle(w.here, w.masks.Get(a.Block())[part], nil, w.width, "reverse", func(i int) int { return w.row(a, i) })
	}
	return s
}

func (w *writer) maskedAccess(id intrinsic.ID, t *ir.Type, s span, args ...ir.Value) *ir.Instr {
	call := ir.NewCall(w.loop.Function().Module().Intrinsic(id, t, s.address.Type()), args...)
	pointer := slices.Index(args, s.address)
	call.SetAttrs(ir.Attrs{}.WithParam(pointer, ir.NewAttrSet(ir.Attr{Kind: ir.AttrAlign, Int: s.align})))
	return call
}

func (w *writer) loadGroup(a *access, part int) {
	s := w.spanOf(a, part)
	t := ir.VectorOf(s.length, a.Type(), false)
	var load *ir.Instr
	if s.mask != nil {
		load = w.maskedAccess(intrinsic.MaskedLoad, t, s, s.address, s.mask, ir.Poison(t))
	} else {
		load = ir.NewLoad(t, s.address, s.align)
	}
	s.tags.Attach(load)
	w.here.Add(load, "wide.load")
	for _, member := range a.group {
		x := w.of(member.Instr)
		x.parts = append(x.parts, shuffle(w.here, load, nil, w.width, edit.Suffixed(member.Instr, ".vec"), func(i int) int {
			return w.row(a, i)*s.fields + member.field()
		}))
	}
}

func (w *writer) storeGroup(a *access, part int) {
	s := w.spanOf(a, part)
	// The members' vectors are put end to end, two at a time, and then their lanes are dealt out.
	var pieces []ir.Value
	for _, member := range a.group {
		pieces = append(pieces, w.vectors(member.Operand(0))[part])
	}
	for len(pieces) > 2 {
		var joined []ir.Value
		for pair := range slices.Chunk(pieces, 2) {
			joined = append(joined, shuffle(w.here, pair[0], second(pair), 2*int(pair[0].Type().Len()), "", func(i int) int { return i }))
		}
		pieces = joined
	}
	v := shuffle(w.here, pieces[0], second(pieces), s.length, "ordered", func(i int) int { return i%s.fields*w.width + w.row(a, i/s.fields) })
	var store *ir.Instr
	if s.mask != nil {
		store = w.maskedAccess(intrinsic.MaskedStore, v.Type(), s, v, s.address, s.mask)
	} else {
		store = ir.NewStore(v, s.address, s.align)
	}
	s.tags.Attach(store)
	w.here.Add(store, "")
}

func second(values []ir.Value) ir.Value {
	if len(values) < 2 {
		return nil
	}
	return values[1]
}
