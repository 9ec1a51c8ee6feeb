package engine

// What one interpreted call did, in words, and how two of them compare.

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/calls"
)

// Behaviour is what a call did.
type Behaviour struct {
	Ending   string    `json:"ending"`            // such as "Returned" or "Undefined behaviour: division by zero"
	Value    string    `json:"value,omitempty"`   // what it returned, after its type
	Key      string    `json:"key,omitempty"`     // what poison, undef or a ? in Value means
	Stopped  bool      `json:"stopped,omitempty"` // it neither returned nor exited
	Executed uint64    `json:"executed"`          // instructions
	Output   string    `json:"output,omitempty"`
	Written  []Content `json:"written,omitempty"` // the buffers and the visible variables that it changed

	Stack      []Site `json:"stack,omitempty"` // where it stopped, then the nearest calls that led there
	MoreCalls  int    `json:"moreCalls,omitempty"`
	OriginNote string `json:"originNote,omitempty"` // how the poison, the undef or the pointer came about
	Origin     *Site  `json:"origin,omitempty"`
	Reader     *Site  `json:"reader,omitempty"` // what read the origin's memory while it held nothing
	Plain      string `json:"plain,omitempty"`  // the mistake, in a C programmer's words
}

// Content is what a buffer or a variable holds.
type Content struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Site is an instruction, an argument or a global.
type Site struct {
	Function string `json:"function,omitempty"`
	Text     string `json:"text"`
	Line     int    `json:"line,omitempty"` // in the input, from 1, unless a pass made it

	SourceLine int `json:"sourceLine,omitempty"` // in the C or C++, if lines are linked
}

const shownCalls, shownVariables = 8, 16

// String gives the behaviour as a sentence.
func (b *Behaviour) String() string {
	text := strings.TrimSpace(b.Ending + " " + b.Value)
	if b.Stack != nil {
		text += ", at `" + b.Stack[0].Text + "`"
	}
	if b.Output != "" {
		text += ", printed " + strconv.Quote(b.Output)
	}
	for _, c := range b.Written {
		text += ", left " + c.Text + " in " + c.Name
	}
	return text + "; instructions executed: " + strconv.FormatUint(b.Executed, 10) + "."
}

func (e *execution) run(ctx context.Context, sites locator) *Behaviour {
	e.memory = map[interp.Object][]interp.Byte{}
	for i := range e.args {
		if name := e.buffer(i); name != "" {
			e.memory[name], _ = e.machine.Bytes(name)
		}
	}
	r := e.machine.Run(ctx, e.function, e.args...)
	e.result = r
	b := &Behaviour{Ending: "Returned", Executed: r.Steps, Output: r.Output}
	switch {
	case r.Stop != nil:
		b.explain(r.Stop, sites)
		return b
	case r.Exited:
		b.Ending = "Exited with status " + strconv.Itoa(r.Status)
	case !r.Value.Type.IsVoid():
		b.Value = print.Type(r.Value.Type) + " " + shorten(r.Value.String())
	}
	b.Written = e.readMemory()
	if r.Flaw != nil {
		b.Key = sentence(r.Value.Key())
		b.trace(r.Flaw, sites)
	} else if cause := e.poisonLeft(); cause != nil {
		b.trace(cause, sites)
	}
	return b
}

// poisonLeft gives the cause of poison in the memory that the call may have written, or nil.
func (e *execution) poisonLeft() *interp.Cause {
	for _, name := range slices.Sorted(maps.Keys(e.memory)) {
		if cause := e.machine.PoisonIn(name); cause != nil {
			return cause
		}
	}
	return nil
}

// buffer names the buffer that was made for an argument, or gives "".
func (e *execution) buffer(arg int) interp.Object {
	if v := e.args[arg]; v.Type.IsPointer() && strings.HasPrefix(string(v.Scalars[0].Object), "argument") {
		return v.Scalars[0].Object
	}
	return ""
}

// readMemory brings e.memory up to date, and describes what has changed.
func (e *execution) readMemory() (written []Content) {
	names := print.New(e.module)
	for i, param := range e.function.Args() {
		if name := e.buffer(i); name != "" {
			old := e.memory[name]
			if e.memory[name], _ = e.machine.Bytes(name); !slices.Equal(old, e.memory[name]) {
				written = append(written, Content{names.Ref(param), calls.Describe(e.memory[name], calls.ElementOf(e.module.Context, e.texts[i]))})
			}
		}
	}
	for _, name := range e.machine.WrittenGlobals() {
		// Passes are free to change what nobody outside can see.
		if g, ok := e.module.Global(string(name[1:])).(*ir.GlobalVar); ok && !g.Linkage().IsLocal() {
			if e.memory[name], _ = e.machine.Bytes(name); len(written) < shownVariables {
				written = append(written, Content{string(name), calls.Describe(e.memory[name], calls.ElementIn(g.ValueType()))})
			}
		}
	}
	return written
}

// locator describes values of the module that ran.
type locator struct {
	names        *print.Printer
	lineOf       func(ir.Value) int
	sourceLineOf func(*ir.Instr) int
}

func (l locator) site(v ir.Value) *Site {
	s := &Site{Text: l.names.Ref(v), Line: l.lineOf(v)}
	switch v := v.(type) {
	case *ir.Instr:
		line, _, _ := strings.Cut(l.names.Instr(v), "\n")
		s.Function, s.Text = l.names.Ref(v.Function()), brief(line)
		s.SourceLine = l.sourceLineOf(v)
	case *ir.Arg:
		s.Function = l.names.Ref(v.Function())
	}
	return s
}

func (b *Behaviour) explain(stop *interp.Stop, sites locator) {
	b.Stopped, b.Ending = true, "Stopped: "+stop.Message
	if stop.Kind == interp.UndefinedBehaviour {
		b.Ending = "Undefined behaviour: " + stop.Message
	}
	for _, in := range stop.Stack[:min(len(stop.Stack), shownCalls)] {
		b.Stack = append(b.Stack, *sites.site(in))
	}
	b.MoreCalls = len(stop.Stack) - len(b.Stack)
	b.trace(&stop.Cause, sites)
}

func (b *Behaviour) trace(cause *interp.Cause, sites locator) {
	b.Plain = cause.Plain
	if cause.OriginNote != "" {
		b.OriginNote = sentence(cause.OriginNote)
	}
	if cause.Origin != nil {
		b.Origin = sites.site(cause.Origin)
	}
	if cause.Reader != nil {
		b.Reader = sites.site(cause.Reader)
	}
}

// verdictOn says how two runs compare, and whether that looks like a fault in a pass.
func verdictOn(before, after *execution) (verdict string, suspect bool) {
	old, now := before.result, after.result
	endsAs := func(r *interp.Result, kind interp.StopKind) bool { return r.Stop != nil && r.Stop.Kind == kind }
	isCutShort := func(r *interp.Result) bool {
		return r.Stop != nil && !endsAs(r, interp.Aborted) && !endsAs(r, interp.UndefinedBehaviour)
	}
	switch {
	case endsAs(old, interp.UndefinedBehaviour):
		return "This call has undefined behaviour to begin with, so the passes may make it do anything.", false
	case isCutShort(old) || isCutShort(now):
		return "The two cannot be compared, as a run did not come to its end.", false
	}
	isSame, isRefined := compareEffects(before, after)
	switch {
	case isSame:
		return "Both do the same.", false
	case isRefined:
		return "They differ only where there was poison or undef, which a pass may replace with any value.", false
	case old.Choices|now.Choices != 0:
		return "They differ, which may be allowed: the IR leaves something open, such as undef, an address or rounding.", false
	case before.function.Linkage().IsLocal():
		return "They differ, which may be allowed: passes may fit an internal function to the calls in the module.", false
	}
	return "They differ. Either a pass is wrong, or the call breaks a promise that is not checked, such as noalias.", true
}

// compareEffects compares all that can be seen from outside two runs.
func compareEffects(before, after *execution) (isSame, isRefined bool) {
	old, now := before.result, after.result
	if old.Output != now.Output || old.Exited != now.Exited || (old.Stop == nil) != (now.Stop == nil) || old.Exited && old.Status != now.Status {
		return false, false
	}
	if old.Stop != nil {
		return true, true // both aborted
	}
	isSame = old.Value.String() == now.Value.String()
	isRefined = slices.EqualFunc(old.Value.Scalars, now.Value.Scalars, func(a, b interp.Scalar) bool {
		return a == b || a.Poison || a.Undef.Width() > 0 && !b.Poison && b.Bits.And(a.Undef.Not()) == a.Bits
	})
	for _, written := range []*execution{before, after} {
		for name := range written.memory {
			was, err := before.machine.Bytes(name)
			is, errAfter := after.machine.Bytes(name)
			if err != nil || errAfter != nil {
				continue // it was freed or removed
			}
			isSame = isSame && slices.Equal(was, is)
			isRefined = isRefined && slices.EqualFunc(was, is, func(a, b interp.Byte) bool {
				return a == b || a.Poison || a.Undef != 0 && !b.Poison && b.Bits&^a.Undef == a.Bits
			})
		}
	}
	return isSame, isRefined
}
