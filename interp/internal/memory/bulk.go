// memcpy, memmove and memset, which are both intrinsics and functions of the C library.

package memory

import "github.com/optplay/optplay/interp/internal/monitor"

// Memmove copies between two pointers. If size is 0, they may be anything.
func (m *Memory) Memmove(to, from Cell, size uint64) {
	if size > 0 {
		source := m.Read(from, size, 1)
		m.Copy(m.Write(to, size, 1), source, size)
	}
}

// Memcpy is Memmove for places that are either the same or apart.
func (m *Memory) Memcpy(to, from Cell, size uint64) {
	m.Memmove(to, from, size)
	if distance := max(to.Bits, from.Bits) - min(to.Bits, from.Bits); distance != 0 && distance < size {
		panic(monitor.Undefinedf("memcpy of %s between places that overlap", bytes(size)).From(m.originOf(m.Target(to))).As(monitor.Overlap))
	}
}

// Memset fills memory behind a pointer with the low byte of a cell.
func (m *Memory) Memset(to, value Cell, size uint64) {
	if size > 0 {
		m.Fill(m.Write(to, size, 1), size, value)
	}
}
