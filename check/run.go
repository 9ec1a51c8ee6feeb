package check

// Running a function on an input, and keeping all that its caller could see.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
)

// limits bound one run.
type limits struct{ steps, memory uint64 }

var (
	shortRun = limits{steps: 20_000, memory: 128 << 10}
	longRun  = limits{steps: 500_000, memory: 2 << 20} // for a function that has no short one
)

const (
	patience  = 20 // how many times its limit a function may run after a pass, before it counts as endless
	maxDepth  = 2000
	maxOutput = 64 << 10
)

// eased are the limits for an input that has been seen to keep to these.
func (l limits) eased() limits { return limits{l.steps * patience, l.memory * 3} }

type outcome struct {
	*interp.Result
	flaw    string // why the run shows nothing, if that is not in its Stop
	memory  map[interp.Object]image
	roots   []interp.Object // the buffers and the written globals
	globals map[interp.Object]globalFacts
	effort  int // in steps, with the work of setting and reading memory

	mayBreakPromise bool
	breach          string // a promise that it surely broke, in words
}

// globalFacts are kept since a pass may change or delete the global.
type globalFacts struct{ isLocal, isAnonymous bool }

// showsSomething reports whether the outcome binds what a pass may make of the function.
func (o *outcome) showsSomething() bool {
	return o.flaw == "" && (o.Stop == nil || o.Stop.Kind == interp.Aborted)
}

func (o *outcome) returned() bool { return o.Stop == nil && !o.Exited }

// runner runs one function of a module that stays as it is.
type runner struct {
	*Checker
	subject
	machine *interp.Machine
	limits
	promises promises
	effects  effects
	decoded  []*ir.Function
	scratch  []interp.Byte
}

func (c *Checker) newRunner(b *baseline, l limits) *runner {
	r := &runner{Checker: c, subject: b.subject, limits: l}
	r.promises.hasInvariants = slices.ContainsFunc(b.reaches, func(g ir.Global) bool { return c.mentions[g].hasInvariants })
	r.machine = r.newMachine(l.memory, &r.effects, func(in *ir.Instr) func([]interp.Pointer) {
		if f := in.Function(); len(r.decoded) == 0 || r.decoded[len(r.decoded)-1] != f {
			r.decoded = append(r.decoded, f)
		}
		return both(r.promises.watch(in), r.effects.watch(in))
	})
	return r
}

// both joins two watchers, either of which may be nil.
func both(first, second func([]interp.Pointer)) func([]interp.Pointer) {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(operands []interp.Pointer) {
		first(operands)
		second(operands)
	}
}

func (r *runner) newMachine(memory uint64, observer interp.Observer, watch func(*ir.Instr) func([]interp.Pointer)) *interp.Machine {
	return interp.New(r.function.Module(), interp.Options{
		MaxSteps: r.steps, MaxMemory: memory, MaxDepth: maxDepth, MaxOutput: maxOutput, Yield: r.yield, Watch: watch, Observer: observer,
	})
}

func (r *runner) call(m *interp.Machine, args []interp.Value) *interp.Result {
	if r.yield(); r.asProgram {
		return m.Run(r.ctx, r.function, args...)
	}
	return m.Call(r.ctx, r.function, args...)
}

// load starts the machine afresh with an input's memory.
func (r *runner) load(in *input) error {
	r.machine.Reset()
	for _, each := range in.regions {
		if !each.isGlobal {
			if err := r.machine.Alloc(each.name, uint64(len(each.content.cells))); err != nil {
				return err
			}
		}
	}
	for _, each := range in.regions {
		r.scratch = r.scratch[:0]
		for i := range each.content.cells {
			r.scratch = append(r.scratch, each.content.at(i))
		}
		// A variable that has been deleted needs no content.
		if err := r.machine.SetBytes(each.name, r.scratch); err != nil && (!each.isGlobal || r.global(each.name) != nil) {
			return err
		}
	}
	return nil
}

func (r *runner) run(in *input) *outcome {
	o := &outcome{Result: &interp.Result{}, effort: runEffort}
	if err := r.load(in); err != nil {
		o.flaw = "its input cannot be set up: " + err.Error()
		return o
	}
	r.promises.begin(in.aliased)
	r.effects.begin()
	o.Result = r.call(r.machine, in.args)
	r.effects.end(o.Result)
	o.effort += effortOf(o.Result, r.steps)
	o.mayBreakPromise, o.breach = r.promises.broken || r.effects.mayBreak, r.effects.breach
	if o.returned() {
		r.record(o, in)
	}
	return o
}

// record reads the memory that the caller has, and the heap blocks that it or the result leads to.
func (r *runner) record(o *outcome, in *input) {
	for _, each := range in.regions {
		if !each.isGlobal && !each.isUnseen {
			o.roots = append(o.roots, each.name)
		}
	}
	o.roots = append(o.roots, r.machine.WrittenGlobals()...)
	work := slices.Clone(o.roots)
	meet := func(name interp.Object) {
		if isHeap(name) {
			work = append(work, name)
		} else if isGlobal(name) {
			if o.globals == nil {
				o.globals = map[interp.Object]globalFacts{}
			}
			g := r.global(name)
			o.globals[name] = globalFacts{g == nil || g.Linkage().IsLocal(), g == nil || g.Props().UnnamedAddr != ir.SignificantAddr}
		}
	}
	for _, name := range o.roots {
		meet(name)
	}
	for _, s := range o.Value.Scalars {
		meet(s.Object)
	}
	for i := 0; i < len(work); i++ {
		if _, done := o.memory[work[i]]; done {
			continue
		}
		content, err := r.machine.Bytes(work[i])
		if err != nil {
			continue // a global that has only a number
		}
		if o.memory == nil {
			o.memory = map[interp.Object]image{}
		}
		o.memory[work[i]] = imageOf(content)
		o.effort += byteEffort * len(content)
		for _, name := range o.memory[work[i]].objects {
			meet(name)
		}
	}
}

func (r *runner) global(name interp.Object) ir.Global {
	return r.function.Module().Global(strings.Trim(string(name[1:]), `"`))
}

func isGlobal(name interp.Object) bool { return strings.HasPrefix(string(name), "@") }
func isHeap(name interp.Object) bool   { return strings.HasPrefix(string(name), "heap block") }

// entered lists the functions that the last run went into, if that is wanted.
func (r *runner) entered(wanted bool) []*ir.Function {
	if !wanted {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.decoded), func(f *ir.Function) bool { return r.machine.BlockCount(f.Entry()) == 0 })
}

// whyNothing says why a run shows nothing.
func (r *runner) whyNothing(o *outcome) string {
	if o.flaw != "" {
		return o.flaw
	}
	switch o.Stop.Kind {
	case interp.UnknownExternal:
		return "it needs @" + o.Stop.Name + ", which is only declared"
	case interp.UndefinedBehaviour:
		if r.function.ValueType().IsVariadic() {
			return "it takes variable arguments"
		} else if strings.HasPrefix(o.Stop.Message, "call through") {
			return "it calls through a pointer, and no input gives it a function"
		}
		return "it has undefined behaviour on the inputs tried (" + o.Stop.Message + ")"
	case interp.StepLimit:
		return fmt.Sprintf("it runs for more than %d steps", r.steps)
	}
	return o.Stop.Message
}
