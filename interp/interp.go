// Package interp runs IR, and stops with an explanation when the program has undefined behaviour.
//
// It models poison, undef (bit by bit) and the provenance of pointers. A program has a small C library,
// and reaches no file and no network.
package interp

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/interp/internal/vm"
	"github.com/optplay/optplay/ir"
)

// The limits that hold where Options gives none.
const (
	DefaultMaxSteps  = 2_000_000_000
	DefaultMaxMemory = 256 << 20
	DefaultMaxDepth  = 100_000
	DefaultMaxOutput = 16 << 20
)

const yieldInterval = 20 * time.Millisecond

// Options configure a machine. The zero value will do.
type Options struct {
	MaxSteps  uint64 // of one run. An instruction is a step, and one that does much work is several.
	MaxMemory uint64 // bytes of objects and frames. Keeping their state takes up to six times as much.
	MaxDepth  int    // of calls
	MaxOutput int    // bytes in one run

	// Stdout and Stderr get the program's output as it comes. What goes to a nil one is kept in Result.Output.
	Stdout, Stderr io.Writer
	// Yield is called about every 20 ms, so that a browser's event loop can have a turn.
	Yield func()
	// Watch is asked once about each instruction that is not a phi. The function that it gives, if any, is called
	// whenever that instruction is about to run, with an entry for each operand. It may allocate and set buffers.
	Watch func(*ir.Instr) func(operands []Pointer)
	// Observer, if set, hears of calls and of accesses to memory.
	Observer Observer
	// Supply, if it is set, decides what the IR leaves open. It is asked for the result of each call of a declared
	// function, in place of the C library, and may end the run as exit would. It is also asked for the result of each
	// freeze, of which only the bits that were poison or undef are used.
	Supply func(in *ir.Instr, operands []Value) (result Value, returns bool)
	// Trace, if it is set, is told the result of each instruction that has run. It hears of a terminator beforehand.
	Trace func(in *ir.Instr, result Value)
}

// Pointer is where an operand points. It is zero for one that is no pointer into an object.
type Pointer struct {
	Allocation uint32 // tells the objects of a run apart
	Birth      uint64 // is greater for an object that was made later, and 0 for a global
	Buffer     Object // the object's name, if it is from [Machine.Alloc]
	Offset     uint64
}

// Machine runs the functions of a valid module, which must not change while the machine is in use.
// Memory and counts carry over from one run to the next, until Reset.
type Machine struct {
	vm      *vm.Machine
	module  *ir.Module
	options Options
	named   map[Object]*memory.Object // those that are not globals, and that the user has been told of

	ctx       context.Context
	lastYield time.Time
	output    strings.Builder
	written   int
}

// New returns a machine. That is cheap: functions are decoded, and globals initialized, when they are first used.
func New(module *ir.Module, options Options) *Machine {
	m := &Machine{module: module, options: options, named: map[Object]*memory.Object{}, lastYield: time.Now()}
	config := vm.Config{
		MaxSteps: min(cmp.Or(options.MaxSteps, DefaultMaxSteps), 1<<62), MaxMemory: min(cmp.Or(options.MaxMemory, DefaultMaxMemory), 1<<40),
		MaxDepth: cmp.Or(options.MaxDepth, DefaultMaxDepth), Write: m.write, Poll: m.poll, Watch: m.watch,
	}
	if options.Supply != nil {
		config.Supply = m.supply
	}
	if options.Trace != nil {
		config.Trace = m.trace
	}
	if options.Observer == nil {
		m.vm = vm.New(module, config)
		return m
	}
	watched := observation{m, options.Observer}
	config.Calls = watched
	m.vm = vm.New(module, config)
	m.vm.Memory.OnAccess = watched.accessed
	return m
}

// Reset returns memory and counts to their first state. It keeps the decoded functions, so it is cheaper than New.
func (m *Machine) Reset() {
	m.vm.Reset()
	clear(m.named)
}

// Result is what came of a run.
type Result struct {
	Stop    *Stop  // nil if the function returned or the program called exit
	Exited  bool   // the program called exit
	Value   Value  // what the function returned. Its Type is nil if it did not return.
	Flaw    *Cause // of the poison or undef in Value, if it has any
	Status  int    // given to exit, or returned by a function that returns an integer; from 0 to 255
	Output  string // see Options.Stdout
	Steps   uint64 // instructions executed
	Choices Choices
}

// Choices is a set of the ways in which a run picked one of several behaviours that the program allows.
// With none, every correct translation of the program behaves as the run did, or better where that left poison or undef.
type Choices uint8

// The choices.
const (
	ChoseFrozen      = Choices(monitor.Freeze)      // freeze gave zero for poison or undef
	ChoseUndef       = Choices(monitor.Undef)       // undef bits went into more than masks, shifts and copies
	ChoseNaN         = Choices(monitor.NaN)         // arithmetic gave a NaN, whose sign and payload are open
	ChoseRounding    = Choices(monitor.Rounding)    // a function has fast-math flags, llvm.fmuladd rounded its product, or it called the likes of sin
	ChoseAddress     = Choices(monitor.Address)     // an address was seen as a number, or compared with that of another object; see Alloc
	ChoseUnspecified = Choices(monitor.Unspecified) // the size of strcmp's result, llvm.objectsize and the like
)

// Call runs one function and nothing else. It panics unless there is an argument of the right type for each parameter.
func (m *Machine) Call(ctx context.Context, f *ir.Function, args ...Value) *Result {
	return m.run(ctx, func(r *Result) { m.call(r, f, args) })
}

// Run is Call for a whole program: the module's constructors run first, and exit handlers and destructors last.
func (m *Machine) Run(ctx context.Context, f *ir.Function, args ...Value) *Result {
	return m.run(ctx, func(r *Result) {
		stop := vm.Catch(func() {
			for _, constructor := range m.structors("llvm.global_ctors") {
				m.vm.Call(constructor, nil)
			}
			if result := m.call(r, f, args); f.Name() == "main" && len(result) > 0 {
				m.vm.Memory.Defined(result[0], "the exit status is %s")
			}
		})
		if stop != nil && stop.Kind != monitor.Exited {
			panic(stop)
		} else if stop != nil {
			r.Exited, r.Status = true, stop.Status&0xff
			m.vm.Abandon()
		}
		for handler, args := m.vm.AtExit(); handler != nil; handler, args = m.vm.AtExit() {
			m.vm.Call(handler, args)
		}
		for _, destructor := range slices.Backward(m.structors("llvm.global_dtors")) {
			m.vm.Call(destructor, nil)
		}
	})
}

func (m *Machine) run(ctx context.Context, work func(*Result)) *Result {
	r := &Result{}
	m.ctx, m.written = ctx, 0
	m.output.Reset()
	m.vm.Begin()
	stop := vm.Catch(func() { work(r) })
	if stack := m.vm.Unwind(); stop != nil && stop.Kind == monitor.Exited {
		r.Exited, r.Status = true, stop.Status&0xff
	} else if stop != nil {
		r.Stop = newStop(stop, stack)
	}
	r.Output, r.Steps, r.Choices = m.output.String(), m.vm.Steps(), Choices(m.vm.Choices)
	return r
}

func (m *Machine) call(r *Result, f *ir.Function, args []Value) []memory.Cell {
	if !slices.EqualFunc(args, f.Args(), func(v Value, arg *ir.Arg) bool { return v.Type == arg.Type() }) {
		panic("interp: the arguments do not suit @" + f.Name())
	}
	cells := make([][]memory.Cell, len(args))
	for i, arg := range args {
		cells[i] = m.cellsOf(arg, f.Args()[i])
	}
	result := m.vm.Call(f, cells)
	r.Value, r.Flaw = m.valueOf(f.ResultType(), result), m.flawIn(result)
	if f.ResultType().IsInt() {
		r.Status = int(result[0].Bits & 0xff)
	}
	return result
}

// structors lists the functions of llvm.global_ctors or llvm.global_dtors, by ascending priority.
func (m *Machine) structors(name string) (functions []*ir.Function) {
	g, ok := m.module.Global(name).(*ir.GlobalVar)
	if !ok || ir.AsConst(g.Initializer()) == nil {
		return nil
	}
	field := func(entry ir.Constant, i int) ir.Constant { return ir.AsConst(entry).Element(i) }
	priority := func(entry ir.Constant) uint64 {
		n, _ := ir.AsInt(field(entry, 0))
		return n.Uint64()
	}
	entries := slices.Clone(ir.AsConst(g.Initializer()).Operands())
	slices.SortStableFunc(entries, func(a, b ir.Constant) int { return cmp.Compare(priority(a), priority(b)) })
	for _, entry := range entries {
		if f, ok := field(entry, 1).(*ir.Function); ok {
			functions = append(functions, f)
		}
	}
	return functions
}

func (m *Machine) supply(in *ir.Instr, operands [][]memory.Cell) []memory.Cell {
	values := make([]Value, len(operands))
	for i, cells := range operands {
		values[i] = m.valueOf(in.Operand(i).Type(), cells)
	}
	result, returns := m.options.Supply(in, values)
	if !returns {
		panic(&monitor.Stop{Kind: monitor.Exited})
	}
	return m.cellsOf(result, in)
}

func (m *Machine) trace(in *ir.Instr, result []memory.Cell) {
	value := Value{Type: in.Type()}
	if len(result) > 0 {
		value = m.valueOf(in.Type(), result)
	}
	m.options.Trace(in, value)
}

func (m *Machine) watch(in *ir.Instr) func([]memory.Cell) {
	if m.options.Watch == nil {
		return nil
	}
	watcher := m.options.Watch(in)
	if watcher == nil {
		return nil
	}
	pointers := make([]Pointer, in.NumOperands())
	return func(operands []memory.Cell) {
		for i, c := range operands {
			pointers[i] = m.pointer(c)
		}
		watcher(pointers)
	}
}

func (m *Machine) poll() {
	if m.options.Yield != nil && time.Since(m.lastYield) >= yieldInterval {
		m.options.Yield()
		m.lastYield = time.Now()
	}
	if m.ctx.Err() != nil {
		panic(monitor.Stopf(monitor.Cancelled, "the run was cancelled"))
	}
}

func (m *Machine) write(stream int, text string) {
	limit := cmp.Or(m.options.MaxOutput, DefaultMaxOutput)
	out := m.options.Stdout
	if stream == 2 {
		out = m.options.Stderr
	}
	if out == nil {
		out = &m.output
	}
	allowed := text[:min(len(text), max(limit-m.written, 0))]
	m.written += len(allowed)
	if _, err := io.WriteString(out, allowed); err != nil {
		panic(monitor.Stopf(monitor.Cancelled, "the output cannot be written: %v", err))
	} else if allowed != text {
		panic(monitor.Stopf(monitor.OutputLimit, "the program writes more than the limit of %d bytes", limit))
	}
}

// BlockCount is the number of times that control entered a block.
func (m *Machine) BlockCount(b *ir.Block) uint64 { return m.vm.BlockCount(b) }

// EdgeCount is the number of times that control went from a block to b.Succ(succ).
func (m *Machine) EdgeCount(b *ir.Block, succ int) uint64 { return m.vm.EdgeCount(b, succ) }
