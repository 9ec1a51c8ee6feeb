package interp

// Following a run's calls and accesses, for those who hold it to more promises than the interpreter does.

import (
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
)

// Observer hears of a run's calls of defined functions, and of all its reads and writes, the C library's included.
type Observer interface {
	// Enter begins a call. The site is the instruction that is running, if any; args has an entry for each parameter.
	// Objects that the call makes, its byval copies too, have a greater Birth than now.
	Enter(site *ir.Instr, f *ir.Function, args []Pointer, now uint64)
	// Leave ends the innermost call. Calls that are open when a run stops are never left.
	Leave()
	// Access is not told of constants, nor of the C library's own variables.
	Access(site *ir.Instr, at Pointer, size uint64, writes bool)
}

// observation turns what the machine reports into what an Observer hears.
type observation struct {
	*Machine
	Observer
}

func (o observation) Entered(site ir.Value, f *ir.Function, args []memory.Cell, now uint64) {
	pointers := make([]Pointer, len(args))
	for i, c := range args {
		pointers[i] = o.pointer(c)
	}
	o.Enter(ir.AsInstr(site), f, pointers, now)
}

func (o observation) accessed(p memory.Cell, size uint64, writes bool) {
	object := o.vm.Memory.Target(p)
	if object == nil || object.ReadOnly || (object.Kind == memory.Buffer && !object.Pinned) {
		return
	}
	o.Access(ir.AsInstr(o.vm.Site()), o.pointer(p), size, writes)
}

func (m *Machine) pointer(c memory.Cell) Pointer {
	if c == (memory.Cell{}) {
		return Pointer{}
	}
	o := m.vm.Memory.Target(c)
	if o == nil {
		return Pointer{}
	}
	p := Pointer{Allocation: uint32(o.Pointer().Tag), Birth: o.Birth, Offset: c.Bits - o.Base}
	if o.Pinned {
		p.Buffer = Object(o.Name)
	}
	return p
}
