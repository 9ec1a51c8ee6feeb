// How a value of each type lies in cells and in memory.

package vm

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
)

// Cell is a register.
type Cell = memory.Cell

const (
	maxCells   = 1 << 16 // in one value
	maxNesting = 200     // of aggregates
)

// shape lays a value out flat: its scalars in order, each in as many cells as it needs, low bits first.
type shape struct {
	cells  int32
	parts  []part
	padded bool // some bytes in memory belong to no part
}

// part is a scalar, or a vector whose lanes are not whole bytes and so are packed in memory.
type part struct {
	t      *ir.Type
	cell   int32
	offset uint64
}

// bitsOf is the width of a scalar, or of each lane of a vector.
func bitsOf(t *ir.Type) int { return int(t.Scalar().SizeInBits()) }

// cellsPerLane counts the cells of a scalar, or of each lane of a vector.
func cellsPerLane(t *ir.Type) int32 { return int32(bitsOf(t)+63) / 64 }

func lanesOf(t *ir.Type) int32 {
	if t.IsVector() {
		return int32(t.Len())
	}
	return 1
}

func isPacked(t *ir.Type) bool { return t.IsVector() && bitsOf(t)%8 != 0 }

func unsupported(format string, args ...any) *monitor.Stop {
	return monitor.Stopf(monitor.Unsupported, "the interpreter cannot run "+format, args...)
}

// shapeOf stops the run for a type that has no shape.
func (m *Machine) shapeOf(t *ir.Type) *shape {
	s := m.findShape(t, 0)
	if s == nil {
		panic(unsupported("values of type %s", print.Type(t)))
	}
	return s
}

func (m *Machine) findShape(t *ir.Type, depth int) *shape {
	s, known := m.shapes[t]
	if !known {
		s = m.makeShape(t, depth)
		m.shapes[t] = s
	}
	return s
}

func (m *Machine) makeShape(t *ir.Type, depth int) *shape {
	switch {
	case t.IsVoid() || t.IsToken() || t.Kind() == ir.MetadataType || t.Kind() == ir.LabelType:
		return &shape{}
	case depth > maxNesting || !t.IsSized() || t.IsScalable() || t.Scalar().IsPointer() && bitsOf(t) > 64:
		return nil
	case t.IsInt() || t.IsFloat() || t.IsPointer() || isPacked(t):
		if cells := int64(lanesOf(t)) * int64(cellsPerLane(t)); cells <= maxCells {
			return &shape{cells: int32(cells), parts: []part{{t: t}}}
		}
		return nil
	case !t.IsAggregate() && !t.IsVector() || t.Len() > maxCells:
		return nil
	}
	s := &shape{}
	var filled uint64
	for i := range int(t.Len()) {
		member := m.findShape(t.Member(i), depth+1)
		if member == nil || s.cells+member.cells > maxCells {
			return nil
		}
		for _, p := range member.parts {
			s.parts = append(s.parts, part{p.t, s.cells + p.cell, memberOffset(t, i) + p.offset})
			filled += p.t.StoreSize()
		}
		s.cells += member.cells
	}
	s.padded = filled < t.StoreSize()
	return s
}

func memberOffset(t *ir.Type, i int) uint64 {
	switch {
	case t.IsStruct():
		return t.FieldOffset(i)
	case t.IsVector():
		return uint64(i) * t.Elem().StoreSize()
	}
	return uint64(i) * t.Elem().AllocSize()
}

// memberCell finds the first cell of a member of an aggregate.
func (m *Machine) memberCell(t *ir.Type, path []int) (cell int32) {
	for _, index := range path {
		if t.IsStruct() {
			for _, field := range t.Fields()[:index] {
				cell += m.shapeOf(field).cells
			}
		} else {
			cell += int32(index) * m.shapeOf(t.Elem()).cells
		}
		t = t.Member(index)
	}
	return cell
}

// Scalars calls visit with the type and the cells of each scalar in a value, in order.
func (m *Machine) Scalars(t *ir.Type, value []Cell, visit func(*ir.Type, []Cell)) {
	for _, p := range m.shapeOf(t).parts {
		n := cellsPerLane(p.t)
		for lane := range lanesOf(p.t) {
			visit(p.t.Scalar(), value[p.cell+lane*n:][:n])
		}
	}
}

// NewValue returns the cells for a value, all zero.
func (m *Machine) NewValue(t *ir.Type) []Cell { return make([]Cell, m.shapeOf(t).cells) }

// Number is a scalar of any width, taken out of its cells.
type Number struct {
	Bits, Undef apint.Int
	Flaw        Cell // a cell of it that is poison, or else one that has undef bits, or else zero
}

// NumberIn reads the scalar that starts a row of cells.
func NumberIn(cells []Cell, width int) Number {
	c := cells[0]
	n := Number{Bits: apint.New(width, c.Bits), Undef: apint.New(width, c.Undef)}
	if width > 64 {
		var bits, undef []byte
		for _, c := range cells[:(width+63)/64] {
			bits, undef = word.AppendUint64(bits, c.Bits), word.AppendUint64(undef, c.Undef)
		}
		n.Bits, n.Undef = apint.FromBytes(width, bits), apint.FromBytes(width, undef)
	}
	for _, c := range cells[:(width+63)/64] {
		n.Flaw = worse(n.Flaw, c)
	}
	return n
}

// worse returns the first of two cells that is poison, or else the first that has undef bits, or else flaw.
func worse(flaw, c Cell) Cell {
	if c.Undef != 0 && (flaw.Undef == 0 || c.IsPoison() && !flaw.IsPoison()) {
		return c
	}
	return flaw
}

// SetBits writes a scalar at the start of a row of cells.
func SetBits(cells []Cell, bits apint.Int) {
	if bits.Width() <= 64 {
		cells[0] = Cell{Bits: bits.Uint64()}
		return
	}
	bytes := append(bits.Bytes(), make([]byte, 7)...)
	for i := range len(bytes) / 8 {
		cells[i] = Cell{Bits: word.Uint64(bytes[8*i:])}
	}
}

// SetPartly is SetBits for a scalar with undef bits, which come from an origin.
func SetPartly(cells []Cell, bits, undef apint.Int, origin memory.Tag) {
	SetBits(cells, bits.AndNot(undef))
	for i := range (bits.Width() + 63) / 64 {
		if mask := undef.Extract(min(64, bits.Width()-64*i), 64*i).Uint64(); mask != 0 {
			cells[i].Undef, cells[i].Tag = mask, origin
		}
	}
}

// spread makes a row of cells wholly poison or undef, as a flawed cell is in part.
func spread(cells []Cell, flaw Cell) {
	for i := range cells {
		cells[i] = Cell{Undef: ^uint64(0), Tag: flaw.Tag}
	}
}
