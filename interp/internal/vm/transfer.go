// Moving values of any type between cells and memory, and between types of one size.

package vm

import (
	"encoding/binary"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
)

var word = binary.LittleEndian

// narrowed drops the bits of a loaded cell that are past a width.
func narrowed(c Cell, width int) Cell {
	mask := memory.Mask(width)
	if c.Undef != 0 && c.Undef&mask == 0 {
		c.Tag = 0
	}
	return Cell{Bits: c.Bits & mask, Undef: c.Undef & mask, Tag: c.Tag}
}

// chunk says which bytes of a scalar in memory one of its cells holds.
func (m *Machine) chunk(width, cell int) (offset uint64, size int) {
	bytes := (width + 7) / 8
	size = min(8, bytes-8*cell)
	if m.Memory.BigEndian {
		return uint64(bytes - 8*cell - size), size
	}
	return uint64(8 * cell), size
}

func (m *Machine) load(value []Cell, t *ir.Type, from memory.Span) {
	for _, p := range m.shapeOf(t).parts {
		cells, width := value[p.cell:], int(p.t.SizeInBits())
		if isPacked(p.t) {
			cells = make([]Cell, (width+63)/64)
		}
		for i := range (width + 63) / 64 {
			offset, size := m.chunk(width, i)
			cells[i] = narrowed(m.Memory.Load(from.At(p.offset+offset), size, p.t.IsPointer()), width-64*i)
		}
		if isPacked(p.t) {
			m.repack(value[p.cell:], packingOf(p.t), cells, packing{1, width})
		}
	}
}

func (m *Machine) store(to memory.Span, t *ir.Type, value []Cell) {
	s := m.shapeOf(t)
	if s.padded {
		m.Memory.Fill(to, t.StoreSize(), m.Memory.Undef(m.Site(), "this store leaves the padding of an aggregate undef"))
	}
	for _, p := range s.parts {
		cells, width := value[p.cell:], int(p.t.SizeInBits())
		if isPacked(p.t) {
			cells = make([]Cell, (width+63)/64)
			m.repack(cells, packing{1, width}, value[p.cell:], packingOf(p.t))
		}
		for i := range (width + 63) / 64 {
			offset, size := m.chunk(width, i)
			m.Memory.Store(to.At(p.offset+offset), size, cells[i])
		}
	}
}

// packing sees a scalar or a vector as one string of bits.
type packing struct{ lanes, width int }

func packingOf(t *ir.Type) packing { return packing{int(lanesOf(t)), bitsOf(t)} }

// locate finds a bit of the string: its cell, its place there, and how many more of the lane's bits that cell has.
func (p packing) locate(position int, bigEndian bool) (cell, shift, room int) {
	lane, bit := position/p.width, position%p.width
	if bigEndian {
		lane = p.lanes - 1 - lane
	}
	return lane*((p.width+63)/64) + bit/64, bit % 64, min(64-bit%64, p.width-bit)
}

// repack is bitcast.
func (m *Machine) repack(result []Cell, to packing, value []Cell, from packing) {
	clear(result[:to.lanes*((to.width+63)/64)])
	for position := 0; position < to.lanes*to.width; {
		source, down, available := from.locate(position, m.Memory.BigEndian)
		target, up, room := to.locate(position, m.Memory.BigEndian)
		n := min(available, room)
		c, r := value[source], &result[target]
		c = narrowed(Cell{Bits: c.Bits >> down, Undef: c.Undef >> down, Tag: c.Tag}, n)
		if value[source].IsPoison() {
			c = Cell{Undef: memory.Mask(n), Tag: value[source].Tag}
		}
		*r = Cell{Bits: r.Bits | c.Bits<<up, Undef: r.Undef | c.Undef<<up, Tag: worse(*r, c).Tag}
		position += n
	}
}
