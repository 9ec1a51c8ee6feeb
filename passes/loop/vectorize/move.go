package vectorize

// The loads and stores of the vector loop.

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (w *writer) writeAccess(a *access) {
	switch {
	case a.way == sunk, a.way == grouped && a.leader != a:
	case a.way == once:
		w.scalarAccess(a, w.lane(a.Operand(0), w.stride()-1), w.lane(a.Address(), 0))
	case a.way == perLane:
		w.writeLanes(a.node, func(lane int) ir.Value { return w.accessLane(a, lane) })
	case a.way == grouped && a.IsStore():
		for part := range w.parts {
			w.storeGroup(a, part)
		}
	case a.way == grouped:
		for part := range w.parts {
			w.loadGroup(a, part)
		}
	default:
		w.writeWhole(a)
	}
}

// scalarAccess loads, or stores a value.
func (w *writer) scalarAccess(a *access, v, address ir.Value) *ir.Instr {
	return w.access(w.tagsOf(a), a.AccessType(), v, address, a.Align(), nil, "")
}

// access stores a value, or loads one if that is nil. The mask may be nil too.
func (w *writer) access(tags alias.Tags, t *ir.Type, v, address ir.Value, align uint64, mask ir.Value, name string) *ir.Instr {
	maskedCall := func(id intrinsic.ID, args ...ir.Value) *ir.Instr {
		call := ir.NewCall(w.loop.Function().Module().Intrinsic(id, t, address.Type()), args...)
		call.SetAttrs(ir.Attrs{}.WithParam(slices.Index(args, address), ir.NewAttrSet(ir.Attr{Kind: ir.AttrAlign, Int: align})))
		return call
	}
	var in *ir.Instr
	switch {
	case v != nil && mask != nil:
		in, name = maskedCall(intrinsic.MaskedStore, v, address, mask), ""
	case v != nil:
		in, name = ir.NewStore(v, address, align), ""
	case mask != nil:
		in = maskedCall(intrinsic.MaskedLoad, address, mask, ir.Poison(t))
	default:
		in = ir.NewLoad(t, address, align)
	}
	tags.Attach(in)
	return w.here.Add(in, name)
}

func (w *writer) accessLane(a *access, lane int) ir.Value {
	write := func(operand func(ir.Value, int) ir.Value) *ir.Instr {
		var v ir.Value
		address := operand(a.Address(), lane)
		if a.IsStore() {
			v = operand(a.Operand(0), lane)
		}
		return w.scalarAccess(a, v, address)
	}
	if !a.isGuarded {
		return write(w.lane)
	}
	name := "pred." + a.Op().String()
	from, then, after := w.block, w.newBlock(name+".if"), w.newBlock(name+".continue")
	w.here.Add(ir.NewCondBr(w.extract(w.maskOf(a.Block()), lane), then, after), "")
	w.enter(then)
	in := write(w.lateLanes(a, lane))
	w.here.Add(ir.NewBr(after), "")
	w.enter(after)
	if a.IsStore() {
		return in
	}
	phi := w.here.Add(ir.NewPhi(in.Type(), 2), "")
	phi.AddIncoming(ir.Poison(in.Type()), from)
	phi.AddIncoming(in, then)
	return phi
}

// offset moves the address of an access by some elements, with the promises of the scalar loop that still hold.
func (w *writer) offset(a *access, address ir.Value, elements int) ir.Value {
	if elements == 0 {
		return address
	}
	gep := ir.NewGEP(a.AccessType(), address, ir.ConstInt(address.Type().IndexType(), int64(elements)))
	if original := ir.AsOp(a.Address(), ir.GetElementPtr); original != nil && !a.isConditional {
		gep.SetFlags(original.Flags())
		if elements < 0 {
			gep.DropFlags(ir.NUW)
		}
	}
	return w.here.Value(gep, "")
}

// inMemoryOrder reverses the lanes of a vector if an access goes downwards.
func (w *writer) inMemoryOrder(a *access, v ir.Value) ir.Value {
	if a.Stream.Bytes > 0 {
		return v
	}
	return shuffle(w.here, v, nil, w.width, "reverse", func(i int) int { return w.width - 1 - i })
}

func (w *writer) writeWhole(a *access) {
	first := w.lane(a.Address(), 0)
	addresses := w.eachPart(func(part int) ir.Value {
		if a.Stream.Bytes < 0 {
			return w.offset(a, w.offset(a, first, -part*w.width), 1-w.width)
		}
		return w.offset(a, first, part*w.width)
	})
	values, align := make([]ir.Value, w.parts), a.Align()
	if a.IsStore() {
		values = w.eachPart(func(part int) ir.Value { return w.inMemoryOrder(a, w.vectors(a.Operand(0))[part]) })
	}
	if a.isConditional { // its first lane may be one that the scalar loop promises nothing of
		align = ir.AlignAt(align, uint64(a.Size))
	}
	made := w.eachPart(func(part int) ir.Value {
		var mask ir.Value
		if a.way == masked {
			mask = w.inMemoryOrder(a, w.maskOf(a.Block())[part])
		}
		return w.access(w.tagsOf(a), w.vectorType(a.AccessType()), values[part], addresses[part], align, mask, "wide.load")
	})
	if !a.IsStore() {
		w.writeParts(a.node, func(part int) ir.Value { return w.inMemoryOrder(a, made[part]) })
	}
}

// groupAddress is the lowest address that one part of a group covers.
func (w *writer) groupAddress(a *access, part int) ir.Value {
	a = w.anchorOf(a)
	back := a.field()
	if a.Stream.Bytes < 0 {
		back += (w.width - 1) * a.fields()
	}
	return w.offset(a, w.lane(a.Address(), part*w.width), -back)
}

func (w *writer) groupAccess(a *access, v, address ir.Value) *ir.Instr {
	var tags alias.Tags
	if len(a.group) == a.fields() { // nothing is known about the gaps
		tags = w.tagsOf(a)
		for _, member := range a.group {
			tags = tags.Common(w.tagsOf(member))
		}
	}
	return w.access(tags, ir.VectorOf(w.width*a.fields(), a.AccessType(), false), v, address, a.group[0].Align(), nil, "wide.vec")
}

func (w *writer) loadGroup(a *access, part int) {
	load := w.groupAccess(a, nil, w.groupAddress(a, part))
	for _, member := range a.group {
		field := shuffle(w.here, load, nil, w.width, "strided.vec", func(i int) int { return i*a.fields() + member.field() })
		w.addPart(member.node, w.inMemoryOrder(a, field))
	}
}

func (w *writer) storeGroup(a *access, part int) {
	address := w.groupAddress(a, part)
	// The members' vectors are put end to end, two at a time, and then their lanes are dealt out.
	var pieces []ir.Value
	for _, member := range a.group {
		pieces = append(pieces, w.inMemoryOrder(a, w.vectors(member.Operand(0))[part]))
	}
	for len(pieces) > 1 {
		var joined []ir.Value
		for pair := range slices.Chunk(pieces, 2) {
			joined = append(joined, w.join(pair))
		}
		pieces = joined
	}
	fields := a.fields()
	w.groupAccess(a, shuffle(w.here, pieces[0], nil, w.width*fields, "interleaved.vec", func(i int) int { return i%fields*w.width + i/fields }), address)
}

// join puts one or two vectors end to end. The second may be the shorter.
func (w *writer) join(pair []ir.Value) ir.Value {
	if len(pair) == 1 {
		return pair[0]
	}
	long, short := int(pair[0].Type().Len()), int(pair[1].Type().Len())
	padded := shuffle(w.here, pair[1], nil, long, "", func(i int) int {
		if i >= short {
			return -1
		}
		return i
	})
	return shuffle(w.here, pair[0], padded, long+short, "", func(i int) int { return i })
}
