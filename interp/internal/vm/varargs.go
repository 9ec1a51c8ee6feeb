// Variable arguments. They all go to one area on the stack, and va_start tells x86-64's va_list that the registers
// are used up, so the code that clang emits for va_arg finds them there. Where va_list is one pointer, it points there.

package vm

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/target"
)

// The fields of x86-64's va_list, and the offsets at which its two kinds of register are used up.
const (
	vaOverflowArea = 8
	vaListSize     = 24
	vaNoRegisters  = 48 | 176<<32
)

// hasVAStruct reports whether va_list is x86-64's, and not a pointer.
func (m *Machine) hasVAStruct() bool {
	switch shape := m.module.Target().VAList(); {
	case shape == target.PointerVAList:
		return false
	case shape == target.SysVVAList && m.Memory.PointerSize == 8 && !m.Memory.BigEndian:
		return true
	}
	panic(unsupported("a va_list for this target"))
}

// packVarargs stores the arguments of a call that come after the fixed ones, and points to the first.
func (m *Machine) packVarargs(site *callSite, fixed int, args []Cell) Cell {
	offsets, end := make([]uint64, len(site.args)), uint64(0)
	for i := fixed; i < len(site.args); i++ {
		t, align := site.args[i].t, uint64(1)
		if attr, ok := site.in.ArgAttr(i, ir.AttrByVal); ok {
			t, align = attr.Type, site.in.Attrs().Param(i).Int(ir.AttrAlign)
		}
		offsets[i] = ir.AlignUp(end, max(t.Align(), align))
		end = offsets[i] + ir.AlignUp(t.AllocSize(), m.Memory.PointerSize)
	}
	area := m.Memory.Allocate(memory.Stack, site.in, end, 64)
	for i, arg := range site.args {
		if i >= fixed {
			if attr, ok := site.in.ArgAttr(i, ir.AttrByVal); ok {
				m.Memory.Memmove(area.Pointer().Plus(offsets[i]), args[0], attr.Type.AllocSize())
			} else {
				m.store(memory.Span{Object: area, Offset: offsets[i]}, arg.t, args)
			}
		}
		args = args[arg.cells:]
	}
	return area.Pointer()
}

// cursor finds the field of a va_list that points to the next argument.
func (m *Machine) cursor(list Cell) memory.Span {
	if m.hasVAStruct() {
		list = list.Plus(vaOverflowArea)
	}
	return m.Memory.Write(list, m.Memory.PointerSize, 1)
}

func (m *Machine) vaStart(list Cell) {
	if m.hasVAStruct() {
		whole := m.Memory.Write(list, vaListSize, 1)
		m.Memory.Fill(whole, vaListSize, Cell{})
		m.Memory.Store(whole, 8, Cell{Bits: vaNoRegisters})
	}
	m.Memory.Store(m.cursor(list), int(m.Memory.PointerSize), m.top().varargs)
}

func (m *Machine) vaCopy(to, from Cell) {
	size := m.Memory.PointerSize
	if m.hasVAStruct() {
		size = vaListSize
	}
	m.Memory.Memmove(to, from, size)
}

func (m *Machine) vaArg(value []Cell, t *ir.Type, list Cell) {
	cursor, slot := m.cursor(list), m.Memory.PointerSize
	next := m.Memory.Load(cursor, int(slot), true)
	next = next.Plus(ir.AlignUp(next.Bits, t.Align()) - next.Bits)
	m.load(value, t, m.Memory.Read(next, t.StoreSize(), 1))
	m.Memory.Store(cursor, int(slot), next.Plus(ir.AlignUp(t.AllocSize(), slot)))
}

// Varargs points to the next argument of a va_list that was passed to the C library.
func (m *Machine) Varargs(list Cell) Cell {
	if m.hasVAStruct() {
		return m.Memory.Load(m.cursor(list), 8, true)
	}
	return list
}
