// Checking an access, and explaining one that is undefined behaviour.

package memory

import (
	"fmt"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// Span is a place in an object, where an access has been allowed.
type Span struct {
	*Object
	Offset uint64
}

// At returns the place that is some bytes further on.
func (s Span) At(offset uint64) Span { return Span{s.Object, s.Offset + offset} }

// Read checks that size bytes may be read through a pointer.
func (m *Memory) Read(p Cell, size, align uint64) Span {
	if m.OnAccess != nil {
		m.OnAccess(p, size, false)
	}
	if p.Undef|p.Bits&(align-1) == 0 {
		o := m.objects[p.Tag&slotMask]
		if offset := p.Bits - o.Base; o.id == p.Tag && offset < o.readable && size <= o.readable-offset {
			return Span{o, offset}
		}
	}
	s := m.check(p, size, align, "read")
	if s.dormant {
		// The optimizer may hoist a load of a stack slot out of its lifetime, so that only gives poison.
		s = Span{Object: &Object{Size: size}}
		m.makeRoom(s.Object)
		m.Fill(s, size, m.PoisonBy(monitor.UseAfterScope, m.Target(p).Site, "it was read from this stack slot outside the slot's lifetime"))
	}
	return s
}

// Write checks that size bytes may be written through a pointer.
func (m *Memory) Write(p Cell, size, align uint64) Span {
	if m.OnAccess != nil {
		m.OnAccess(p, size, true)
	}
	if p.Undef|p.Bits&(align-1) == 0 {
		o := m.objects[p.Tag&slotMask]
		if offset := p.Bits - o.Base; o.id == p.Tag && offset < o.writable && size <= o.writable-offset {
			return Span{o, offset}
		}
	}
	s := m.check(p, size, align, "write")
	switch {
	case s.dormant:
		panic(monitor.Undefinedf("write to a stack slot outside its lifetime").From(m.originOf(s.Object)).As(monitor.UseAfterScope))
	case s.ReadOnly:
		panic(monitor.Undefinedf("write to a constant").From(m.originOf(s.Object)).As(monitor.WriteToConstant))
	}
	s.Written, s.writable = true, s.Size
	return s
}

// Dereferenceable stops the run unless a pointer has size bytes behind it. It touches none of them.
func (m *Memory) Dereferenceable(p Cell, size uint64) {
	const access = "dereferenceable promise"
	if o := m.reach(p, access); !o.Unsized {
		m.checkBounds(o, p, size, access)
	}
}

// Whole returns the start of an object that has not been released, with its content in place.
func (m *Memory) Whole(o *Object) Span {
	if !o.loaded {
		m.Initialize(o)
	}
	return Span{Object: o}
}

func (m *Memory) check(p Cell, size, align uint64, access string) Span {
	o := m.reach(p, access)
	m.Whole(o)
	m.checkBounds(o, p, size, access)
	if p.Bits&(align-1) != 0 {
		panic(monitor.Undefinedf("misaligned %s: the address is not a multiple of %d", access, align).From(m.originOf(o)))
	}
	return Span{o, p.Bits - o.Base}
}

func (m *Memory) checkBounds(o *Object, p Cell, size uint64, access string) {
	switch offset := p.Bits - o.Base; {
	case o.released && o.Kind == Heap:
		panic(monitor.Undefinedf("use after free: %s of %s", access, bytes(size)).From(m.originOf(o)).As(monitor.UseAfterFree))
	case o.released:
		panic(monitor.Undefinedf("use after return: %s of a stack slot that is gone", access).From(m.originOf(o)).As(monitor.UseAfterScope))
	case offset > o.Size || size > o.Size-offset:
		panic(monitor.Undefinedf("out of bounds: %s of %s at offset %d of an object of %s",
			access, bytes(size), int64(offset), bytes(o.Size)).From(m.originOf(o)).As(monitor.OutOfBounds))
	}
}

func bytes(n uint64) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}

// reach returns the object behind a pointer, and stops the run if there is none.
func (m *Memory) reach(p Cell, access string) *Object {
	if p.Undef != 0 {
		panic(m.Misuse(p, access+" through a pointer that is %s"))
	}
	o := m.Target(p)
	switch {
	case o != nil:
		return o
	case p.Tag != 0:
		panic(monitor.Undefinedf("%s through a dangling pointer, whose object is long gone", access))
	case p.Bits == 0:
		panic(monitor.Undefinedf("%s through a null pointer", access).As(monitor.NullPointer))
	}
	panic(monitor.Undefinedf("%s at address %#x, through a pointer that comes from no object", access, p.Bits))
}

func (m *Memory) originOf(o *Object) monitor.Origin {
	note := "the pointer comes from here"
	if o.Site == nil {
		note = "the pointer is to " + o.Name
	} else if by := ir.AsInstr(o.freedBy); by != nil {
		note += ", and @" + by.Function().Name() + " freed the block"
	}
	return monitor.Origin{Value: o.Site, Note: note}
}
