package engine

// Interpreting one call, before and after a step.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/playground/calls"
	"github.com/optplay/optplay/playground/pgo"
)

// Trial is what a call does before and after a step.
type Trial struct {
	Call      string   `json:"call"`                // as it was given, or made up
	Function  string   `json:"function,omitempty"`  // with its "@"
	Signature string   `json:"signature,omitempty"` // such as "i32 @f(ptr %a)"
	Samples   []Sample `json:"samples,omitempty"`   // a call for each function
	Fault     string   `json:"fault,omitempty"`     // why the call cannot be made; then the fields below are empty

	Before  *Behaviour `json:"before,omitempty"`
	After   *Behaviour `json:"after,omitempty"`
	Verdict string     `json:"verdict,omitempty"` // how the two compare, in a sentence
	Suspect bool       `json:"suspect,omitempty"` // they differ, and nothing is known to allow that
	Counts  *Counts    `json:"counts,omitempty"`  // after the step

	CountsBefore *Counts `json:"countsBefore,omitempty"`
}

// Sample is a call with arguments that were made up.
type Sample struct {
	Function string `json:"function"`
	Call     string `json:"call"`
}

// Counts says how often blocks and edges ran, by the identities in a [Picture]. What is not listed never did.
type Counts struct {
	Blocks []BlockCount `json:"blocks"`
	Edges  []EdgeCount  `json:"edges"`
}

// BlockCount is how often a block was entered.
type BlockCount struct {
	ID    ir.ID  `json:"id"`
	Count uint64 `json:"count"`
}

// EdgeCount is how often one block went to another.
type EdgeCount struct {
	From  ir.ID  `json:"from"`
	To    ir.ID  `json:"to"`
	Count uint64 `json:"count"`
}

// Profiled is the input with a profile in it, or the reason why there is none.
type Profiled struct {
	IR    string `json:"ir,omitempty"`
	Fault string `json:"fault,omitempty"`
}

// With these limits an endless loop ends in seconds, and a browser's memory suffices.
const (
	mostSteps  = 50_000_000
	mostMemory = 32 << 20
	mostOutput = 100_000

	mostSamples = 500
)

// Call interprets a call, such as "@sum([i32 1, 2, 3], 3)", before and after a step. If call is blank, it makes one up.
func (r *Result) Call(ctx context.Context, stepIndex int, call string, options Options) (Trial, error) {
	step, err := r.step(stepIndex)
	if err != nil {
		return Trial{}, err
	}
	m, err := r.replay(ctx, step.start, options)
	if err != nil {
		return Trial{}, err
	}
	t := Trial{Call: strings.TrimSpace(call), Samples: samples(m)}
	if t.Call == "" {
		t.Call = usualCall(m, step)
	}
	before := &execution{module: m}
	err = before.prepare(t.Call, options)
	if f := before.function; f != nil {
		t.Function, t.Signature = print.New(m).Ref(f), signature(f)
	}
	if err != nil {
		t.Fault = sentence(err.Error())
		return t, nil
	}
	lineOf, err := r.inputLines()
	if err != nil {
		return Trial{}, err
	}
	sitesAt := func(at place, m *ir.Module) locator {
		return locator{print.New(m), lineOf, func(in *ir.Instr) int { return r.sourceLine(in, at) }}
	}
	t.Before = before.run(ctx, sitesAt(step.start, m))
	t.CountsBefore = before.counts()
	if t.After = t.Before; !step.Changed {
		t.Verdict, t.Counts = "Nothing changed here, so both runs are the same.", t.CountsBefore
		return t, ctx.Err()
	}

	after := &execution{}
	if after.module, err = r.replay(ctx, step.end, options); err == nil && r.Failure != "" {
		err = verify.Module(after.module)
	}
	if err != nil {
		t.After = &Behaviour{Ending: "Not run: the pipeline failed"}
	} else if after.prepare(t.Call, options) != nil || print.Type(after.function.ValueType()) != print.Type(before.function.ValueType()) {
		t.After = &Behaviour{Ending: "Not run: the passes removed " + t.Function + ", or changed its type"}
	} else {
		t.After, t.Counts = after.run(ctx, sitesAt(step.end, after.module)), after.counts()
		t.Verdict, t.Suspect = verdictOn(before, after)
	}
	return t, ctx.Err()
}

// String gives the outcome in sentences.
func (t Trial) String() string {
	if t.Fault != "" {
		return t.Fault
	}
	return strings.TrimSpace("Before: " + t.Before.String() + " After: " + t.After.String() + " " + t.Verdict)
}

// Profile interprets a call on the input, and writes into the input how often each function and branch ran.
func (r *Result) Profile(ctx context.Context, call string, options Options) (Profiled, error) {
	m, err := r.replay(ctx, place{}, options)
	if err != nil {
		return Profiled{}, err
	}
	e := &execution{module: m}
	if err := e.prepare(call, options); err != nil {
		return Profiled{Fault: sentence(err.Error())}, nil
	}
	if stop := e.machine.Run(ctx, e.function, e.args...).Stop; stop != nil {
		return Profiled{Fault: sentence("there is no profile, as the call does not finish on the input: " + stop.Error())}, ctx.Err()
	}
	return Profiled{IR: pgo.Write(r.source, m, e.machine)}, nil
}

func sentence(text string) string { return strings.ToUpper(text[:1]) + text[1:] + "." }

func sampleOf(f *ir.Function, names *print.Printer) Sample {
	return Sample{names.Ref(f), names.Ref(f) + "(" + strings.Join(calls.SampleArgs(f), ", ") + ")"}
}

func samples(m *ir.Module) (all []Sample) {
	names := print.New(m)
	for _, f := range m.Functions() {
		if !f.IsDeclaration() && len(all) < mostSamples {
			all = append(all, sampleOf(f, names))
		}
	}
	return all
}

// usualCall calls main, or else a function that the step ran on, preferably one that passes must leave callable.
func usualCall(m *ir.Module, step *Step) string {
	functions := functionsOf(step, m)
	if main := m.Function("main"); main != nil && !main.IsDeclaration() {
		functions = []*ir.Function{main}
	}
	if len(functions) == 0 {
		return ""
	}
	visible := slices.IndexFunc(functions, func(f *ir.Function) bool { return !f.Linkage().IsDiscardable() })
	return sampleOf(functions[max(visible, 0)], print.New(m)).Call
}

func signature(f *ir.Function) string {
	names := print.New(f.Module())
	var params []string
	for _, arg := range f.Args() {
		params = append(params, print.Type(arg.Type())+" "+names.Ref(arg))
	}
	return print.Type(f.ResultType()) + " " + names.Ref(f) + "(" + strings.Join(params, ", ") + ")"
}

// inputLines gives a function that finds the line, from 1, on which a value stands in the input, or else 0.
func (r *Result) inputLines() (func(ir.Value) int, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	input, err := r.liveInput()
	return func(v ir.Value) int {
		if w, ok := input.written[v.ID()]; ok {
			return w.line + 1
		}
		return 0
	}, err
}

// execution is one call on one module.
type execution struct {
	module   *ir.Module
	function *ir.Function
	machine  *interp.Machine
	texts    []string // of the arguments
	args     []interp.Value

	result *interp.Result
	memory map[interp.Object][]interp.Byte // afterwards, of the buffers and of the visible variables that it wrote
}

func (e *execution) prepare(call string, options Options) (err error) {
	if call == "" {
		return errors.New("there is no function with a body to run")
	}
	var name string
	if name, e.texts, err = calls.Split(call); err != nil {
		return err
	}
	live := liveModule{Module: e.module, names: print.New(e.module)}
	f, _ := live.global(name).(*ir.Function)
	if f == nil || f.IsDeclaration() {
		return fmt.Errorf("the IR does not define %s here", shorten(name))
	}
	for i, text := range e.texts {
		if word, err := strconv.Unquote(text); err == nil && calls.TakesCommandLine(f) {
			e.texts[i] = word
		}
	}
	limits := interp.Options{MaxSteps: mostSteps, MaxMemory: mostMemory, MaxOutput: mostOutput, Yield: options.Yield}
	e.function, e.machine = f, interp.New(e.module, limits)
	e.args, err = e.machine.ParseArgs(f, e.texts)
	return err
}

func (e *execution) counts() *Counts {
	c := &Counts{Blocks: []BlockCount{}, Edges: []EdgeCount{}}
	for _, f := range e.module.Functions() {
		var toward ir.BlockMap[uint64] // sums parallel edges
		for b := range f.Blocks() {
			if e.machine.BlockCount(b) == 0 {
				continue
			}
			c.Blocks = append(c.Blocks, BlockCount{b.ID(), e.machine.BlockCount(b)})
			for i := range b.NumSuccs() {
				*toward.At(b.Succ(i)) += e.machine.EdgeCount(b, i)
			}
			for succ := range b.Succs() {
				if count := toward.Get(succ); count > 0 {
					c.Edges = append(c.Edges, EdgeCount{b.ID(), succ.ID(), count})
					toward.Set(succ, 0)
				}
			}
		}
	}
	return c
}
