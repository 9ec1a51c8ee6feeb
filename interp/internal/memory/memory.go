// Package memory is the interpreter's memory: separate objects, in which each bit may be undef and each
// byte may be poison or part of a pointer.
//
// A pointer is an address and the ID of the one object that it may reach. A pointer that was made from an
// integer has no ID, and reaches whichever object is at its address, if the program has seen an address of that object.
package memory

import (
	"cmp"
	"iter"
	"slices"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// Kind says how an object came to be.
type Kind uint8

// The kinds of object.
const (
	Global Kind = iota // a variable, a function or a block
	Stack
	Heap
	Buffer // given by the interpreter's user, or by the C library
)

// Object is one allocation.
type Object struct {
	Base, Size uint64
	// How many bytes an access may touch with no further check: Size, or 0 if the slow path must have a look.
	readable, writable uint64
	id                 Tag
	data, undef        []byte // each with room to read a whole word at the last byte
	tags               []Tag  // empty while all are 0

	Kind      Kind
	Site      ir.Value // the global, or the instruction that allocated it
	Name      string   // of a Buffer
	Serial    int      // of a Heap object: 1 for the run's first
	Birth     uint64   // how many objects had been allocated, with this one; 0 for a Global
	ReadOnly  bool
	Pinned    bool // a Buffer whose address is part of the input
	Unsized   bool // only declared, so its true size is not known
	Written   bool // a Global has been stored to
	Transient bool // initializing a Global has effects, so each run must do it even if it is ReadOnly

	loaded   bool // a Global has its content
	dormant  bool // a Stack object is outside its lifetime markers
	released bool
	freedBy  ir.Value
	exposed  bool
}

// Pointer points to the object's start.
func (o *Object) Pointer() Cell { return Cell{Bits: o.Base, Tag: o.id} }

// IsLive reports whether the object may be accessed.
func (o *Object) IsLive() bool { return !o.released && !o.dormant }

// IsReleased reports whether the object is gone for good.
func (o *Object) IsReleased() bool { return o.released }

// An ID is a slot in the table of objects, and a count of that slot's tenants. A released object keeps its
// slot for a while, so that a dangling pointer can be explained.
const (
	slotMask   Tag = 1<<22 - 1
	quarantine     = 1024
	overhead       = 128 // bytes charged for each object
	keptBuffer     = 256 // the most bytes that a released object keeps for the next tenant
	gap            = 16  // between objects, so that the end of one is not the start of another
)

// region is a range of addresses, and its objects in ascending order.
type region struct {
	start, next, end uint64
	placed           []placement
}

type placement struct {
	base uint64
	id   Tag
}

// Memory is all objects of a machine.
type Memory struct {
	*monitor.Monitor
	BigEndian   bool
	PointerSize uint64
	// Initialize gives a global its content, by way of Provide, when it is first accessed.
	Initialize func(*Object)
	// Running gives the instruction in hand, or nil.
	Running func() ir.Value
	// OnAccess, if set, hears of each Read and Write.
	OnAccess func(p Cell, size uint64, writes bool)
	Births   uint64 // of all objects so far

	limit, used          uint64
	objects              []*Object // by slot
	vacant               []Tag     // slots, oldest first
	globals, stack, heap region
	mallocs, frees       int
	origins              []monitor.Origin
	originTags           map[monitor.Origin]Tag
}

// New returns an empty memory of at most limit bytes.
func New(layout *ir.Layout, limit uint64, account *monitor.Monitor) *Memory {
	bits := layout.PointerBits(0)
	eighth := uint64(1) << max(min(bits, 47)-3, 0)
	span := func(start, end uint64) region { return region{start: start, next: start, end: end} }
	return &Memory{
		Monitor: account, BigEndian: layout.BigEndian(), PointerSize: uint64(min(bits, 64)+7) / 8, limit: limit,
		globals: span(eighth/2, eighth), stack: span(eighth, 2*eighth), heap: span(2*eighth, 8*eighth-gap),
		objects: []*Object{{Unsized: true}}, origins: make([]monitor.Origin, 1), originTags: map[monitor.Origin]Tag{},
	}
}

// Reset releases everything but the globals, which keep their addresses and will be initialized again.
func (m *Memory) Reset() {
	m.PopStack(0)
	for _, p := range m.heap.placed {
		if o := m.Object(p.id); o != nil && !o.released {
			m.release(o)
		}
	}
	m.heap.placed, m.heap.next, m.mallocs, m.frees = m.heap.placed[:0], m.heap.start, 0, 0
	for o := range m.Globals() {
		if o.loaded && (!o.ReadOnly || o.Written || o.Transient) {
			m.used -= o.Size
			o.loaded, o.readable, o.writable = false, 0, 0
		}
		o.exposed, o.Written = false, false
	}
}

// Reserve counts bytes against the limit.
func (m *Memory) Reserve(size uint64) {
	if size > m.limit-m.used {
		panic(monitor.Stopf(monitor.MemoryLimit, "the program needs more than the limit of %d bytes of memory", m.limit))
	}
	m.used += size
}

// Unreserve undoes Reserve.
func (m *Memory) Unreserve(size uint64) { m.used -= size }

// Declare gives a global an address, but no content yet.
func (m *Memory) Declare(site ir.Value, size, align uint64) *Object {
	o := m.place(&m.globals, size, align)
	o.Site = site
	return o
}

// Provide gives a global room for its content, all zero.
func (m *Memory) Provide(o *Object) {
	if !o.loaded {
		m.Reserve(o.Size)
		m.makeRoom(o)
		o.loaded, o.readable = true, o.Size
	}
}

// Allocate returns an object that is not a global. Its bytes are undef.
func (m *Memory) Allocate(kind Kind, site ir.Value, size, align uint64) *Object {
	m.Reserve(min(size, m.limit) + overhead)
	where := &m.heap
	if kind == Stack {
		where = &m.stack
	}
	o := m.place(where, size, align)
	m.Births++
	o.Birth = m.Births
	if kind == Heap {
		m.mallocs++
		o.Serial = m.mallocs
	}
	o.Kind, o.Site, o.loaded, o.readable, o.writable = kind, site, true, size, size
	m.makeRoom(o)
	fill(o.undef, 0xff)
	return o
}

func (m *Memory) makeRoom(o *Object) {
	m.ChargeBytes(o.Size)
	if n := int(o.Size) + 8; n > cap(o.data) {
		both := make([]byte, 2*n)
		o.data, o.undef = both[:n:n], both[n:]
	} else {
		o.data, o.undef = o.data[:n], o.undef[:n]
		clear(o.data)
		clear(o.undef)
	}
	o.tags = o.tags[:0]
}

func (m *Memory) place(r *region, size, align uint64) *Object {
	base := ir.AlignUp(r.next, max(align, gap))
	if base > r.end || size > r.end-base || len(m.objects) > int(slotMask) {
		panic(monitor.Stopf(monitor.MemoryLimit, "the program has run out of addresses"))
	}
	var o *Object
	if len(m.vacant) > quarantine {
		o, m.vacant = m.objects[m.vacant[0]], m.vacant[1:]
		*o = Object{id: (o.id + slotMask + 1) &^ poisonBit, data: o.data, undef: o.undef, tags: o.tags[:0]}
	} else {
		o = &Object{id: Tag(len(m.objects))}
		m.objects = append(m.objects, o)
	}
	o.Base, o.Size = base, size
	r.next, r.placed = base+size+gap, append(r.placed, placement{base, o.id})
	return o
}

func (m *Memory) release(o *Object) {
	o.released, o.readable, o.writable = true, 0, 0
	if cap(o.data) > keptBuffer {
		o.data, o.undef, o.tags = nil, nil, nil
	}
	m.used -= o.Size + overhead
	m.vacant = append(m.vacant, o.id&slotMask)
}

// StackHeight counts the objects on the stack.
func (m *Memory) StackHeight() int { return len(m.stack.placed) }

// PopStack releases the objects above a height.
func (m *Memory) PopStack(height int) {
	if height >= len(m.stack.placed) {
		return
	}
	for _, p := range m.stack.placed[height:] {
		m.release(m.Object(p.id))
	}
	m.stack.next, m.stack.placed = m.stack.placed[height].base, m.stack.placed[:height]
}

// SetLifetime starts or ends the lifetime of a stack object. Either way its content is lost.
func (m *Memory) SetLifetime(o *Object, live bool) {
	if o.Kind != Stack || o.released {
		return
	}
	o.dormant, o.readable, o.writable = !live, 0, 0
	if live {
		o.readable, o.writable = o.Size, o.Size
		m.makeRoom(o)
		fill(o.undef, 0xff)
	}
}

// Freeable returns the heap object that a pointer is the start of, and stops the run if there is none.
func (m *Memory) Freeable(p Cell) *Object {
	o := m.reach(p, "free")
	switch {
	case o.released && o.Kind == Heap:
		panic(monitor.Undefinedf("double free").From(m.originOf(o)).As(monitor.DoubleFree))
	case o.Kind != Heap:
		panic(monitor.Undefinedf("free of memory that is not from malloc").From(m.originOf(o)).As(monitor.ForeignFree))
	case o.Base != p.Bits:
		panic(monitor.Undefinedf("free of a pointer that is %d bytes from the start of its block", int64(p.Bits-o.Base)).From(m.originOf(o)).As(monitor.ForeignFree))
	}
	return o
}

// Free releases what Freeable returned.
func (m *Memory) Free(o *Object, by ir.Value) {
	m.release(o)
	o.freedBy = by
	if m.frees++; m.frees > quarantine+len(m.heap.placed)/2 {
		m.frees = 0
		m.heap.placed = slices.DeleteFunc(m.heap.placed, func(p placement) bool {
			o := m.Object(p.id)
			return o == nil || o.released
		})
	}
}

// Object finds the object of a provenance. It returns nil if there is none, or it is long gone.
func (m *Memory) Object(id Tag) *Object {
	if o := m.objects[id&slotMask]; o.id == id && id != 0 {
		return o
	}
	return nil
}

// Globals yields the globals that have an address.
func (m *Memory) Globals() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, p := range m.globals.placed {
			if !yield(m.Object(p.id)) {
				return
			}
		}
	}
}

// Expose notes that the program has seen an address in an object as a number.
func (m *Memory) Expose(id Tag) {
	if o := m.Object(id); o != nil {
		if o.exposed = true; !o.Pinned {
			m.Choices |= monitor.Address
		}
	}
}

// Target returns the object that a pointer may reach, or nil.
func (m *Memory) Target(p Cell) *Object {
	if p.Undef != 0 {
		return nil
	} else if p.Tag != 0 {
		return m.Object(p.Tag)
	}
	for _, r := range []*region{&m.globals, &m.stack, &m.heap} {
		after, _ := slices.BinarySearchFunc(r.placed, p.Bits+1, func(p placement, address uint64) int { return cmp.Compare(p.base, address) })
		if after == 0 {
			continue
		}
		if o := m.Object(r.placed[after-1].id); o != nil && o.exposed && p.Bits-o.Base <= o.Size {
			return o
		}
	}
	return nil
}

func fill(bytes []byte, b byte) {
	for i := range min(len(bytes), 32) {
		bytes[i] = b
	}
	for done := 32; done < len(bytes); done *= 2 {
		copy(bytes[done:], bytes[:done])
	}
}
