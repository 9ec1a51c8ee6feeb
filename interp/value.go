// Values and memory as the machine's user sees them. They mention no address of an object, so those of two machines can be compared.

package interp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/interp/internal/vm"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
)

// Object names an allocation: "@g" for a global, the name given to [Machine.Alloc], "heap block 1" for the first
// that the program allocated, "a stack slot" for any of those, and "a dead object" for one that is gone.
type Object string

// Value is an argument or a result.
type Value struct {
	Type    *ir.Type
	Scalars []Scalar // one, or those of a vector or an aggregate in order; an argument with none is all zeros
}

// Scalar is an integer, the encoding of a float, or a pointer.
type Scalar struct {
	Bits   apint.Int // zero where Undef is set; with an Object, the offset in it
	Undef  apint.Int // the bits that are undef; the zero Int if there are none
	Poison bool      // then the other fields mean nothing
	Object Object    // what a pointer points into, or ""
}

// MayBecome reports whether an optimization may give another number in place of this one: any for poison, and any
// bits for those that are undef. It does not look at objects.
func (s Scalar) MayBecome(other Scalar) bool {
	undefOf := func(s Scalar) apint.Int { return cmp.Or(s.Undef, apint.Zero(s.Bits.Width())) }
	if s.Poison || other.Poison {
		return s.Poison
	}
	return undefOf(other).IsSubsetOf(undefOf(s)) && s.Bits == other.Bits.AndNot(undefOf(s))
}

// Byte is a byte of memory, with fields as in Scalar. The bytes of a whole pointer hold its offset.
type Byte struct {
	Bits, Undef uint8
	Poison      bool
	Object      Object
}

func (m *Machine) nameOf(o *memory.Object) (name Object) {
	switch {
	case o == nil || o.IsReleased():
		return "a dead object"
	case o.Kind == memory.Stack:
		return "a stack slot"
	case o.Kind == memory.Global:
		name = Object(print.New(m.module).Ref(o.Site))
	case o.Kind == memory.Heap:
		name = Object("heap block " + strconv.Itoa(o.Serial))
	default:
		name = Object(o.Name)
	}
	m.named[name] = o
	return name
}

// find stops the run if there is no such object.
func (m *Machine) find(name Object) *memory.Object {
	if o := m.named[name]; o != nil && m.nameOf(o) == name {
		return o
	}
	if bare, ok := strings.CutPrefix(string(name), "@"); ok {
		if g := m.module.Global(strings.Trim(bare, `"`)); g != nil {
			if o := m.vm.ObjectOf(g); o != nil {
				return o
			}
		}
	}
	panic(monitor.Stopf(monitor.Unsupported, "there is no object called %q", name))
}

// relative returns the object of a pointer, and the offset in it.
func (m *Machine) relative(p memory.Cell) (Object, uint64) {
	if o := m.vm.Memory.Object(p.Tag); o != nil {
		return m.nameOf(o), p.Bits - o.Base
	}
	return m.nameOf(nil), 0
}

func (m *Machine) valueOf(t *ir.Type, cells []memory.Cell) Value {
	v := Value{Type: t}
	m.vm.Scalars(t, cells, func(t *ir.Type, cells []memory.Cell) {
		width := int(t.SizeInBits())
		n := vm.NumberIn(cells, width)
		s := Scalar{Bits: n.Bits}
		if n.Flaw.IsPoison() {
			s = Scalar{Bits: apint.Zero(width), Poison: true}
		} else if !n.Undef.IsZero() {
			s.Undef = n.Undef
		} else if t.IsPointer() && cells[0].Tag != 0 {
			object, offset := m.relative(cells[0])
			s.Object, s.Bits = object, apint.New(width, offset)
		}
		v.Scalars = append(v.Scalars, s)
	})
	return v
}

func (m *Machine) cellsOf(v Value, origin ir.Value) []memory.Cell {
	all, scalars := m.vm.NewValue(v.Type), v.Scalars
	if scalars == nil {
		return all
	}
	m.vm.Scalars(v.Type, all, func(t *ir.Type, cells []memory.Cell) {
		s := scalars[0]
		switch scalars = scalars[1:]; {
		case s.Poison:
			for i := range cells {
				cells[i] = m.vm.Memory.Poison(origin, "this argument was given as poison")
			}
		case s.Object != "":
			cells[0] = m.find(s.Object).Pointer().Plus(uint64(s.Bits.Int64()))
		case s.Undef != apint.Int{}:
			vm.SetPartly(cells, s.Bits, s.Undef, m.vm.Memory.Undef(origin, "this argument was given as undef").Tag)
		default:
			vm.SetBits(cells, s.Bits)
		}
	})
	return all
}

// try turns a stop outside any run into an error.
func try(work func()) error {
	if stop := vm.Catch(work); stop != nil {
		return newStop(stop, nil)
	}
	return nil
}

// Alloc makes a buffer of undef bytes, aligned to 64. A Scalar points to it by its name, which must be new.
// Its address is the caller's to give, so seeing it is no choice: after New or Reset, the same calls give the same addresses.
func (m *Machine) Alloc(name Object, size uint64) error {
	return try(func() { m.alloc(name, size).Pinned = true })
}

func (m *Machine) alloc(name Object, size uint64) *memory.Object {
	o := m.vm.Memory.Allocate(memory.Buffer, nil, size, 64)
	o.Name, m.named[name] = string(name), o
	return o
}

// SetBytes sets the first bytes of a buffer or a global. That defines a global that is only declared, until Reset.
func (m *Machine) SetBytes(name Object, content []Byte) error { return m.SetBytesAt(name, 0, content) }

// SetBytesAt is SetBytes from an offset on. What does not fit is left out.
func (m *Machine) SetBytesAt(name Object, offset uint64, content []Byte) error {
	return try(func() {
		mem, o := m.vm.Memory, m.find(name)
		if o.Unsized {
			mem.Provide(o)
		}
		offset = min(offset, o.Size)
		start, size := mem.Whole(o).At(offset), int(mem.PointerSize)
		o.Written = true
		for i, content := 0, content[:min(uint64(len(content)), o.Size-offset)]; i < len(content); i++ {
			b, at := content[i], start.At(uint64(i))
			c := memory.Cell{Bits: uint64(b.Bits &^ b.Undef)}
			if b.Poison {
				c = mem.Poison(nil, "it was put in "+string(name)+" before the run")
			} else if b.Undef != 0 {
				c.Undef = uint64(b.Undef)
			}
			mem.Store(at, 1, c)
			if first := i + 1 - size; first >= 0 && isPointer(content[first:i+1]) && mem.Load(start.At(uint64(first)), 1, true).Tag == 0 {
				at = start.At(uint64(first))
				mem.Store(at, size, m.find(b.Object).Pointer().Plus(mem.Load(at, size, true).Bits))
			}
		}
	})
}

func isPointer(bytes []Byte) bool {
	return bytes[0].Object != "" && !slices.ContainsFunc(bytes, func(b Byte) bool { return b.Object != bytes[0].Object || b.Poison || b.Undef != 0 })
}

// Bytes returns the content of a buffer, a global or a heap block.
func (m *Machine) Bytes(name Object) (content []Byte, err error) {
	err = try(func() {
		mem, o := m.vm.Memory, m.find(name)
		start, size := mem.Whole(o), int(mem.PointerSize)
		content = make([]Byte, o.Size)
		for i := range content {
			c := start.At(uint64(i)).Byte()
			if content[i] = (Byte{Bits: uint8(c.Bits), Undef: uint8(c.Undef)}); c.IsPoison() {
				content[i] = Byte{Poison: true}
			} else if c.Undef == 0 && c.Tag != 0 {
				content[i].Object, _ = m.relative(c)
			}
		}
		for i := 0; i+size <= len(content); i++ {
			if isPointer(content[i : i+size]) {
				_, offset := m.relative(mem.Load(start.At(uint64(i)), size, true))
				for k := range size {
					if mem.BigEndian {
						content[i+size-1-k].Bits = uint8(offset >> (8 * k))
					} else {
						content[i+k].Bits = uint8(offset >> (8 * k))
					}
				}
				i += size - 1
			}
		}
	})
	return content, err
}

// WrittenGlobals lists the global variables that have been stored to, in the order of their names.
func (m *Machine) WrittenGlobals() (names []Object) {
	for o := range m.vm.Memory.Globals() {
		if o.Written {
			names = append(names, m.nameOf(o))
		}
	}
	slices.Sort(names)
	return names
}
