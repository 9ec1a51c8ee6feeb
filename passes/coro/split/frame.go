package split

// The frame's layout: the two function addresses and the promise, where others expect them, and then the rest by
// falling alignment, which needs no padding.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/coroabi"
)

type frame struct {
	typ                    *ir.Type
	size, align            uint64
	resume, destroy, index *field // index says at which point the coroutine is suspended; nil if there are fewer than two
}

type field struct {
	typ           *ir.Type
	align, offset uint64
	member        int // of the frame's type
}

func (c *coroutine) layOut() {
	pointer := c.m.Pointer(0)
	c.frame.resume, c.frame.destroy = &field{typ: pointer, align: pointer.Align()}, &field{typ: pointer, align: pointer.Align()}
	fixed := []*field{c.frame.resume, c.frame.destroy}
	var rest []*field
	limit := c.alignLimit()
	isObject := map[ir.Value]bool{}
	for _, o := range c.objects {
		isObject[o.value] = true
		o.field = &field{typ: o.typ, align: o.align}
		if o.typ.AllocSize() == 0 { // two objects never share an address
			o.field.typ = c.m.Int(8)
		}
		if o.value == ir.Value(c.promise) {
			fixed = append(fixed, o.field)
			continue
		}
		if o.align > limit {
			o.field = &field{typ: ir.ArrayOf(o.field.typ.AllocSize()+o.align-pointer.Align(), c.m.Int(8)), align: pointer.Align()}
		}
		rest = append(rest, o.field)
	}
	for _, s := range c.spills {
		if t := s.value.Type(); !isObject[s.value] {
			s.field = &field{typ: t, align: min(t.Align(), limit)}
			rest = append(rest, s.field)
		}
	}
	if len(c.points) > 1 {
		t := c.m.Int(8)
		if len(c.points) > 128 {
			t = c.m.Int(32)
		}
		c.frame.index = &field{typ: t, align: t.Align()}
		rest = append(rest, c.frame.index)
	}
	slices.SortStableFunc(rest, func(a, b *field) int { return cmp.Compare(b.align, a.align) })
	c.place(append(fixed, rest...))
}

// alignLimit is the most alignment that the frame's memory is sure to have.
func (c *coroutine) alignLimit() uint64 {
	if len(coroabi.Calls(c.f, intrinsic.CoroAlign)) > 0 { // the allocator is told what is needed
		return 1 << 32
	}
	limit := cmp.Or(coroabi.Number(c.id, coroabi.IDAlign), coroabi.HeaderSize(c.m.Context))
	return max(limit&-limit, c.m.Pointer(0).Align())
}

func (c *coroutine) place(fields []*field) {
	packed := slices.ContainsFunc(fields, func(f *field) bool { return f.typ.Align() > f.align })
	var members []*ir.Type
	end := uint64(0)
	for _, f := range fields {
		f.offset = ir.AlignUp(end, f.align)
		if natural := ir.AlignUp(end, f.typ.Align()); f.offset != end && (packed || f.offset != natural) {
			members = append(members, ir.ArrayOf(f.offset-end, c.m.Int(8)))
		}
		f.member = len(members)
		members = append(members, f.typ)
		end = f.offset + f.typ.AllocSize()
		c.frame.align = max(c.frame.align, f.align)
	}
	c.frame.size = ir.AlignUp(end, c.frame.align)
	c.frame.typ = c.m.NewStruct(c.f.Name() + ".Frame")
	c.frame.typ.SetBody(members, packed)
}

// address points at a field of the frame.
func (c *coroutine) address(b edit.Builder, f *field, name string) *ir.Instr {
	i32 := c.m.Int(32)
	return b.Add(ir.NewGEP(c.frame.typ, c.begin, ir.Zero(i32), ir.ConstInt(i32, int64(f.member))).AddFlags(ir.InBounds|ir.NUSW|ir.NUW), name)
}

// report says what is in the frame, and why.
func (c *coroutine) report() {
	if !c.cx.Listening() {
		return
	}
	type line struct {
		field *field
		what  any
		why   string
	}
	lines := []line{
		{c.frame.resume, "the address of the resume function", "resuming a handle calls it, and null means done"},
		{c.frame.destroy, "the address of the destroy function", "destroying a handle calls it"},
	}
	if c.frame.index != nil {
		lines = append(lines, line{c.frame.index, "the number of the suspend point", "it says where to go on"})
	}
	for _, o := range c.objects {
		lines = append(lines, line{o.field, o.value, o.why})
	}
	for _, s := range c.spills {
		if s.field != nil {
			lines = append(lines, line{s.field, s.value, "it is used after " + s.needed[0].String()})
		}
	}
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.field.offset, b.field.offset) })
	c.cx.Did(c.f, "the frame of %v takes %v bytes, aligned to %v", c.f, c.frame.size, c.frame.align)
	for _, l := range lines {
		subject, isValue := l.what.(ir.Value)
		if !isValue {
			subject = c.begin
		}
		c.cx.Did(subject, "at offset %v the frame holds %v (%v): %v", l.field.offset, l.what, l.field.typ, l.why)
	}
}
