// Moving bits, and their state, to and from places that have been checked.

package memory

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/optplay/optplay/interp/internal/monitor"
)

var word = binary.LittleEndian

// Load reads from one to eight bytes. Unless they are read as a pointer, the program sees any address in them.
// The cell keeps its provenance even so, for the program that only copies it.
func (m *Memory) Load(s Span, size int, asPointer bool) Cell {
	mask := Mask(8 * size)
	c := Cell{Bits: word.Uint64(s.data[s.Offset:]) & mask, Undef: word.Uint64(s.undef[s.Offset:]) & mask}
	if c.Undef != 0 {
		c.Tag = m.mixedTag(s, size)
	} else if len(s.tags) > 0 {
		tags := s.tags[s.Offset:][:size]
		var differences Tag
		for _, tag := range tags {
			differences |= tag ^ tags[0]
		}
		if differences == 0 && (asPointer || tags[0] == 0) {
			c.Tag = tags[0]
		} else if m.mixedTag(s, size); differences == 0 {
			c.Tag = tags[0]
		}
	}
	if m.BigEndian {
		c = swapped(c, size)
	}
	return c
}

// mixedTag exposes the pointers among some bytes, and returns the origin of those that have no value.
func (m *Memory) mixedTag(s Span, size int) (origin Tag) {
	lacksValue := false
	for i := range uint64(size) {
		if c := s.At(i).Byte(); c.Undef == 0 {
			m.Expose(c.Tag)
		} else if lacksValue = true; origin == 0 || c.IsPoison() {
			origin = c.Tag
		}
	}
	if lacksValue && origin == 0 {
		return m.uninitialized(s.Object)
	}
	return origin
}

func (m *Memory) uninitialized(o *Object) Tag {
	const note = "it was read from this memory before anything was stored there"
	return m.originTag(monitor.Origin{Value: o.Site, Note: note, Reader: m.Running(), Mistake: monitor.Uninitialized})
}

func swapped(c Cell, size int) Cell {
	unused := 64 - 8*size
	return Cell{bits.ReverseBytes64(c.Bits) >> unused, bits.ReverseBytes64(c.Undef) >> unused, c.Tag}
}

// Store writes from one to eight bytes.
func (m *Memory) Store(s Span, size int, c Cell) {
	if m.BigEndian {
		c = swapped(c, size)
	}
	mask := Mask(8 * size)
	data, undef := s.data[s.Offset:], s.undef[s.Offset:]
	word.PutUint64(data, word.Uint64(data)&^mask|c.Bits&mask)
	word.PutUint64(undef, word.Uint64(undef)&^mask|c.Undef&mask)
	if c.Tag == 0 && len(s.tags) == 0 {
		return
	}
	tags := s.tagsOf(uint64(size))
	for i := range tags {
		tags[i] = c.Tag
		if c.Undef != 0 && undef[i] == 0 {
			tags[i] = 0 // an origin is no provenance
		}
	}
}

func (s Span) tagsOf(size uint64) []Tag {
	if len(s.tags) == 0 {
		s.tags = slices.Grow(s.tags, int(s.Size))[:s.Size]
		clear(s.tags)
	}
	return s.tags[s.Offset:][:size]
}

// Byte returns one byte as it is. Looking has no effect on the run.
func (s Span) Byte() Cell {
	c := Cell{Bits: uint64(s.data[s.Offset]), Undef: uint64(s.undef[s.Offset])}
	if len(s.tags) > 0 {
		c.Tag = s.tags[s.Offset]
	}
	return c
}

// Fill sets size bytes to the low byte of a cell.
func (m *Memory) Fill(s Span, size uint64, c Cell) {
	m.ChargeBytes(size)
	fill(s.data[s.Offset:][:size], byte(c.Bits))
	fill(s.undef[s.Offset:][:size], byte(c.Undef))
	if byte(c.Undef) == 0 {
		c.Tag = 0
	}
	if c.Tag != 0 || len(s.tags) > 0 {
		tags := s.tagsOf(size)
		for i := range tags {
			tags[i] = c.Tag
		}
	}
}

// SetText writes plain bytes.
func (m *Memory) SetText(s Span, text string) {
	m.Fill(s, uint64(len(text)), Cell{})
	copy(s.data[s.Offset:], text)
}

// Copy moves size bytes with all their state. The places may overlap.
func (m *Memory) Copy(to, from Span, size uint64) {
	m.ChargeBytes(size)
	copy(to.data[to.Offset:], from.data[from.Offset:][:size])
	copy(to.undef[to.Offset:], from.undef[from.Offset:][:size])
	if len(from.tags) > 0 {
		if tags := from.tagsOf(size); len(to.tags) > 0 || slices.ContainsFunc(tags, func(t Tag) bool { return t != 0 }) {
			copy(to.tagsOf(size), tags)
		}
	} else if len(to.tags) > 0 {
		clear(to.tagsOf(size))
	}
}
