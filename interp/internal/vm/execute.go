// The loop that executes decoded operations.

package vm

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/interp/internal/memory"
)

// execute runs the innermost frame until it calls or returns.
func (m *Machine) execute() {
	f, mem := m.top(), m.Memory
	ops, edges, regs := f.ops, f.edges, m.registers[f.base:]
	for pc := f.pc; ; {
		o := &ops[pc]
		pc++
		f.pc = pc
		x := &regs[o.a]
		if o.code < opMove {
			if y, z := &regs[o.b], &regs[o.c]; x.Undef|y.Undef|z.Undef == 0 {
				if bits, ok := quick(o, x.Bits, y.Bits, z.Bits); ok {
					regs[o.dst] = Cell{Bits: bits}
					continue
				}
			}
			m.compute(o.meaning, regs[o.dst:], regs[o.a:], regs[o.b:], regs[o.c:])
			continue
		}

		taken := int(o.imm)
		switch o.code {
		case opMove:
			regs[o.dst] = *x
			continue
		case opSelect:
			if x.Undef != 0 {
				regs[o.dst] = m.selectUnsure(*x, regs[o.b], regs[o.c])
			} else if x.Bits != 0 {
				regs[o.dst] = regs[o.b]
			} else {
				regs[o.dst] = regs[o.c]
			}
			continue
		case opPointerCompare:
			y := &regs[o.b]
			if bits, ok := quick(o, x.Bits, y.Bits, 0); ok && x.Undef|y.Undef == 0 {
				if x.Tag != y.Tag {
					m.noteAddresses(o.meaning, *x, *y)
				}
				regs[o.dst] = Cell{Bits: bits}
			} else {
				m.compute(o.meaning, regs[o.dst:], regs[o.a:], regs[o.b:])
			}
			continue
		case opOffset:
			regs[o.dst] = m.offset(o, *x, regs[o.b])
			continue
		case opLoad:
			size := int(o.width+7) / 8
			regs[o.dst] = narrowed(mem.Load(mem.Read(*x, uint64(size), o.imm), size, o.pointer), int(o.width))
			continue
		case opStore:
			size := int(o.width+7) / 8
			mem.Store(mem.Write(*x, uint64(size), o.imm), size, regs[o.b])
			continue
		case opAlloca:
			regs[o.dst] = m.alloca(o, *x)
			continue
		case opPromise:
			m.enforce(o.promises, regs)
			continue
		case opRare:
			o.run(regs)
			continue
		case opCall:
			m.call(o.call, *x, regs)
			return
		case opReturn:
			m.leave(regs[o.a:][:o.imm])
			return
		case opBranch:
			taken += int(mem.Defined(*x, "branch on %s") ^ 1)
		case opSwitch:
			value := mem.Defined(*x, "switch on %s")
			if i, found := slices.BinarySearchFunc(o.cases, value, func(c switchCase, v uint64) int { return cmp.Compare(c.value, v) }); found {
				taken += o.cases[i].edge
			}
		}

		if m.Fuel <= 0 {
			m.refuel()
		}
		e := &edges[taken]
		for _, each := range e.moves {
			regs[each.to] = regs[each.from]
		}
		e.count++
		m.Fuel -= e.steps
		pc = e.pc
	}
}

// alloca makes count elements of imm bytes each.
func (m *Machine) alloca(o *op, count Cell) Cell {
	n := m.Memory.Defined(count, "alloca of a size that is %s")
	object := m.Memory.Allocate(memory.Stack, o.in, memory.Product(n, o.imm), o.in.Align())
	if o.dormant {
		m.Memory.SetLifetime(object, false)
	}
	return object.Pointer()
}
