// Package vm executes IR.
//
// A function is decoded when it is first called. Each value gets a row of cells in the function's frame, and each
// instruction becomes a few operations on single cells, so vectors and aggregates need no memory of their own.
// Frames lie on the machine's own stack: no Go call nests deeper for a deeper call in the program.
package vm

import (
	"github.com/optplay/optplay/interp/internal/libc"
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
)

// pollInterval is the number of steps between looks at the world outside: a millisecond or two.
const pollInterval = 1 << 17

// Config is what a machine is made with.
type Config struct {
	MaxSteps, MaxMemory uint64
	MaxDepth            int
	Write               func(stream int, text string) // 1 is the standard output, and 2 the standard error
	Poll                func()                        // may stop the run
	// Watch may give a function to call before an instruction, with a cell for each operand: zero for all but pointers.
	Watch func(*ir.Instr) func(operands []Cell)
	// Trace, if it is set, is called after each instruction with its result, and before a terminator with none.
	Trace func(in *ir.Instr, result []Cell)
	// Supply, if it is set, gives the result of each call of a declared function, and what each freeze picks.
	Supply func(in *ir.Instr, operands [][]Cell) []Cell
	Calls  Calls // may be nil
}

// Calls hears when a call of a defined function begins, with a cell for each parameter as for Watch, and when it ends.
type Calls interface {
	Entered(site ir.Value, f *ir.Function, args []Cell, births uint64)
	Leave()
}

// Machine runs the functions of one module, which must not change meanwhile.
// Its methods end a run by a panic with a [*monitor.Stop]: see [Catch].
type Machine struct {
	*monitor.Monitor
	Memory *memory.Memory

	config    Config
	module    *ir.Module
	library   *libc.Library
	shapes    map[*ir.Type]*shape
	functions map[*ir.Function]*function
	globals   map[ir.Value]*memory.Object

	frames    []frame
	registers []Cell
	result    []Cell // of the outermost call
	granted   int64  // all the fuel that the run has been given

	overflowsSpelled int

	decoding   *ir.Instr
	exposed    []memory.Tag // by the constants that were last evaluated
	aliasDepth int
}

type frame struct {
	*function
	base, pc    int // pc is one past the operation in hand
	stackHeight int
	varargs     Cell
	// then takes the result of a call that the C library made, and gives that of the library's function.
	then func(Cell) Cell
}

// New returns a machine, at a cost that does not depend on the module's size.
func New(module *ir.Module, config Config) *Machine {
	m := &Machine{
		Monitor: &monitor.Monitor{}, config: config, module: module,
		shapes: map[*ir.Type]*shape{}, functions: map[*ir.Function]*function{}, globals: map[ir.Value]*memory.Object{},
	}
	m.Memory = memory.New(module.Layout(), config.MaxMemory, m.Monitor)
	m.Memory.Initialize, m.Memory.Running = m.initialize, m.Site
	m.library = libc.New(m.Memory, m)
	return m
}

// Catch returns the stop that ends some work, or nil.
func Catch(work func()) (stop *monitor.Stop) {
	defer func() {
		if cause := recover(); cause != nil {
			var ok bool
			if stop, ok = cause.(*monitor.Stop); !ok {
				panic(cause)
			}
		}
	}()
	work()
	return nil
}

// Reset forgets what runs did, but not the decoded functions.
func (m *Machine) Reset() {
	m.Unwind()
	m.Memory.Reset()
	m.library = libc.New(m.Memory, m)
	for _, f := range m.functions {
		if f.calls > 0 {
			f.calls = 0
			for i := range f.edges {
				f.edges[i].count = 0
			}
		}
	}
}

// Begin opens the account of a new run.
func (m *Machine) Begin() { *m.Monitor, m.granted = monitor.Monitor{}, 0 }

// Steps counts the instructions that the run has executed, once it has been unwound.
func (m *Machine) Steps() uint64 { return uint64(m.granted - m.Fuel - m.Surcharge) }

// Unwind drops the calls that a stop left open, and returns the instruction that each was at, innermost first.
func (m *Machine) Unwind() (stack []*ir.Instr) {
	unexecuted := map[*ir.Instr]int64{} // in the block, and so paid for in vain
	for len(m.frames) > 0 {
		f := m.top()
		in := f.instr()
		rest, counted := unexecuted[in]
		for later := in.Next(); later != nil && !counted; later = later.Next() {
			rest++
		}
		unexecuted[in] = rest
		m.Fuel += rest
		stack = append(stack, in)
		m.pop()
	}
	m.decoding, m.aliasDepth = nil, 0
	return stack
}

// Abandon is Unwind for a program that called exit: its handlers may still use what is on the stack.
func (m *Machine) Abandon() {
	for i := range m.frames {
		m.frames[i].stackHeight = m.Memory.StackHeight()
	}
	m.Unwind()
}

func (m *Machine) top() *frame { return &m.frames[len(m.frames)-1] }

func (f *frame) instr() *ir.Instr { return f.ops[max(f.pc-1, 0)].in }

// Site is the instruction in hand, or nil.
func (m *Machine) Site() ir.Value {
	switch {
	case m.decoding != nil:
		return m.decoding
	case len(m.frames) > 0:
		return m.top().instr()
	}
	return nil
}

// Write gives the program's output to the machine's user.
func (m *Machine) Write(stream int, text string) { m.config.Write(stream, text) }

// refuel is called when the fuel is spent.
func (m *Machine) refuel() {
	spent := uint64(m.granted - m.Fuel)
	if spent >= m.config.MaxSteps {
		panic(monitor.Stopf(monitor.StepLimit, "the program is still running after the limit of %d steps", m.config.MaxSteps).As(monitor.EndlessLoop))
	}
	m.config.Poll()
	m.Fuel = int64(min(m.config.MaxSteps-spent, pollInterval))
	m.granted = int64(spent) + m.Fuel
}

// BlockCount counts the times that control entered a block.
func (m *Machine) BlockCount(b *ir.Block) (count uint64) {
	f := m.functions[b.Function()]
	if f == nil || f.calls == 0 {
		return 0
	} else if b.IsEntry() {
		return f.calls
	}
	for _, e := range f.edgesInto.Get(b) {
		count += f.edges[e].count
	}
	return count
}

// EdgeCount counts the times that control left a block by one of its edges.
func (m *Machine) EdgeCount(b *ir.Block, succ int) uint64 {
	if f := m.functions[b.Function()]; f != nil && f.calls > 0 {
		return f.edges[f.firstEdge.Get(b)+succ].count
	}
	return 0
}

// AtExit returns the newest function that the program wants called at its exit, with its argument, and forgets it.
func (m *Machine) AtExit() (f *ir.Function, args [][]Cell) {
	handler, arg, ok := m.library.PopExitHandler()
	if !ok {
		return nil, nil
	}
	f = m.functionAt(handler).source
	if len(f.Args()) > 0 {
		args = [][]Cell{{arg}}
	}
	return f, args
}
