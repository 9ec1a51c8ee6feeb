// Cells: up to 64 bits of a value, and what the program cannot see of them.

package memory

import (
	"math/bits"

	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// Cell is a register. A wide integer, a vector or an aggregate takes several in a row.
type Cell struct {
	Bits  uint64 // zero past the value's width, and wherever Undef is set
	Undef uint64 // the bits that have no value; zero is the one test that fast paths make
	Tag   Tag
}

// Tag is the provenance of a cell or a byte that has a value: the ID of an object, or 0 for none.
// Where bits have no value it is their origin instead, which also tells poison from undef.
type Tag uint32

const poisonBit Tag = 1 << 31

// IsPoison reports whether the cell is poison. One that was loaded keeps the rest of its bits all the same,
// so that storing it copies memory exactly.
func (c Cell) IsPoison() bool { return c.Tag&poisonBit != 0 }

// Plus moves a pointer, without any check.
func (c Cell) Plus(offset uint64) Cell {
	if c.Undef == 0 {
		c.Bits += offset
	}
	return c
}

// Mask has the low n bits set.
func Mask(n int) uint64 { return 1<<uint(n) - 1 }

// Product multiplies two sizes. If that overflows, it returns the greatest.
func Product(count, size uint64) uint64 {
	if high, low := bits.Mul64(count, size); high == 0 {
		return low
	}
	return ^uint64(0)
}

// Poison returns poison that remembers which value made it, and why.
func (m *Memory) Poison(from ir.Value, note string) Cell {
	return m.PoisonBy(monitor.NoMistake, from, note)
}

// PoisonBy is Poison that comes of a known mistake.
func (m *Memory) PoisonBy(mistake monitor.Mistake, from ir.Value, note string) Cell {
	return Cell{Undef: ^uint64(0), Tag: m.originTag(monitor.Origin{Value: from, Note: note, Mistake: mistake}) | poisonBit}
}

// Undef returns undef that remembers which value made it, and why.
func (m *Memory) Undef(from ir.Value, note string) Cell {
	return m.UndefBy(monitor.NoMistake, from, note)
}

// UndefBy is Undef that comes of a known mistake.
func (m *Memory) UndefBy(mistake monitor.Mistake, from ir.Value, note string) Cell {
	return Cell{Undef: ^uint64(0), Tag: m.originTag(monitor.Origin{Value: from, Note: note, Mistake: mistake})}
}

// Origin says where the bits of a cell that have no value came from.
func (m *Memory) Origin(c Cell) monitor.Origin { return m.origins[c.Tag&^poisonBit] }

func (m *Memory) originTag(origin monitor.Origin) Tag {
	tag, known := m.originTags[origin]
	if !known {
		tag = Tag(len(m.origins))
		m.origins, m.originTags[origin] = append(m.origins, origin), tag
	}
	return tag
}

// Misuse describes the undefined behaviour of using a cell that has no value.
// The format has one %s, for "poison" or "undef".
func (m *Memory) Misuse(c Cell, format string) *monitor.Stop {
	what := "undef"
	if c.IsPoison() {
		what = "poison"
	}
	return monitor.Undefinedf(format, what).From(m.Origin(c))
}

// Defined returns the bits of a cell, and stops the run as by Misuse if any has no value.
func (m *Memory) Defined(c Cell, format string) uint64 {
	if c.Undef != 0 {
		panic(m.Misuse(c, format))
	}
	return c.Bits
}
