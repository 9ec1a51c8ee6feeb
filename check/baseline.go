package check

// What a function did before a pass, and when that has to be found out again.

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

const constructors = "llvm.global_ctors"

// subject is a function, and how it is run.
type subject struct {
	function  *ir.Function
	asProgram bool // with the module's constructors and destructors
}

// trial is an input on which a function showed something, and what that was.
type trial struct {
	input   *input
	outcome *outcome
}

type baseline struct {
	subject
	trials []trial
	why    string // there are no trials, or some kind of input is missing from them
	limits limits // within which each input was seen to end

	// When the inputs were made.
	signature  *ir.Type
	params     []*ir.AttrSet
	everyInput int // how many there are in all, if each was tried
	found      int // how many there were
	effort     int // that it took
	size       int // of all that the function reaches, in instructions

	// When the outcomes were last known to hold.
	epoch   ir.Epoch
	reaches []ir.Global
}

// baselineOf gives a baseline that is true of the module as it is.
func (c *Checker) baselineOf(s subject) *baseline {
	b := c.baselines[s]
	if b != nil && !b.isStale() && b.inputsSuit() {
		b.epoch = s.function.Module().Epoch()
		return b
	}
	if b == nil || !b.inputsSuit() || !c.refresh(b) {
		b = &baseline{subject: s, signature: s.function.ValueType(), params: s.function.Attrs().Params}
		c.stamp(b)
		c.search(b)
		b.found, b.size = len(b.trials), sizeOf(b.reaches)
		c.baselines[s] = b
	}
	return b
}

func (c *Checker) stamp(b *baseline) {
	m, roots := b.function.Module(), []ir.Global{b.function}
	if list := m.Global(constructors); list != nil && b.asProgram {
		roots = append(roots, list)
	}
	b.epoch, b.reaches = m.Epoch(), c.mentions.closure(roots)
}

func (b *baseline) isStale() bool {
	return b.epoch != b.function.Module().Epoch() &&
		slices.ContainsFunc(b.reaches, func(g ir.Global) bool { return g.Module() == nil || g.Epoch() > b.epoch })
}

// inputsSuit reports whether a caller could still give the inputs.
func (b *baseline) inputsSuit() bool {
	f := b.function
	if f.ValueType() != b.signature {
		return false
	}
	for i, arg := range f.Args() {
		if was := (ir.Attrs{Params: b.params}).Param(i); needsOwnBuffer(was) != needsOwnBuffer(arg.Attrs()) {
			return false
		}
	}
	return !slices.ContainsFunc(b.trials, func(t trial) bool {
		return slices.ContainsFunc(t.input.variables, func(g *ir.GlobalVar) bool { return !isOpenToCallers(g) })
	})
}

// refresh runs the old inputs again. It reports false if it is better to look for new ones.
func (c *Checker) refresh(b *baseline) bool {
	if b.lacksInputs() {
		return false
	}
	c.stamp(b)
	if b.found == 0 { // a long search in vain is not repeated for much the same code
		size := sizeOf(b.reaches)
		return b.effort > passEffort && 2*size > b.size && size < 2*b.size
	}
	r := c.newRunner(b, b.limits.eased())
	for i, t := range b.trials {
		b.trials[i].outcome = r.run(t.input)
	}
	b.trials = slices.DeleteFunc(b.trials, func(t trial) bool { return !t.outcome.showsSomething() })
	return 2*len(b.trials) > b.found
}

func sizeOf(globals []ir.Global) (instructions int) {
	for _, g := range globals {
		if f, ok := g.(*ir.Function); ok {
			instructions += f.NumInstrs()
		}
	}
	return instructions
}

// mentions remembers which globals each one's definition names, and what else inputs depend on.
type mentions map[ir.Global]mentioned

type mentioned struct {
	epoch         ir.Epoch
	globals       []ir.Global
	widest        uint64 // see widestOffset
	hasInvariants bool   // it has a load of memory that is promised not to change
}

// closure lists some globals and all that they lead to, nearest first.
func (known mentions) closure(roots []ir.Global) []ir.Global {
	all, seen := roots, map[ir.Global]bool{}
	for _, g := range roots {
		seen[g] = true
	}
	for i := 0; i < len(all); i++ {
		entry, ok := known[all[i]]
		if !ok || entry.epoch != all[i].Epoch() {
			entry = mentioned{all[i].Epoch(), namedBy(all[i]), widestOffset(all[i]), hasInvariantLoad(all[i])}
			known[all[i]] = entry
		}
		for _, g := range entry.globals {
			if !seen[g] && g.Module() != nil {
				seen[g], all = true, append(all, g)
			}
		}
	}
	return all
}

func namedBy(g ir.Global) (globals []ir.Global) {
	var work []*ir.Const
	seen := map[ir.Value]bool{}
	meet := func(v ir.Value) {
		if other, ok := v.(ir.Global); ok && !seen[v] {
			seen[v], globals = true, append(globals, other)
		} else if k := ir.AsConst(v); k != nil && k.MentionsGlobal() && !seen[v] {
			seen[v], work = true, append(work, k)
		}
	}
	switch g := g.(type) {
	case *ir.GlobalVar:
		meet(g.Initializer())
	case *ir.Alias:
		meet(g.Target())
	case *ir.Function:
		for in := range g.Instrs() {
			for _, v := range in.Operands() {
				meet(v)
			}
		}
	}
	for i := 0; i < len(work); i++ {
		for _, operand := range work[i].Operands() {
			meet(operand)
		}
	}
	return globals
}

// visibleCallers gives the nearest functions that other modules can call and that lead to some, which may be those themselves.
func visibleCallers(functions []*ir.Function) (visible []*ir.Function) {
	var work []ir.Value
	seen := map[ir.Value]bool{}
	meet := func(v ir.Value) {
		if !seen[v] {
			seen[v], work = true, append(work, v)
		}
	}
	for _, f := range functions {
		meet(f)
	}
	for i := 0; i < len(work); i++ {
		if f, ok := work[i].(*ir.Function); ok && !f.Linkage().IsLocal() {
			if !f.IsDeclaration() {
				visible = append(visible, f)
			}
			continue
		}
		for u := range work[i].Uses() {
			if in := u.Instr(); in == nil {
				meet(u.User())
			} else if in.Function() != nil {
				meet(in.Function())
			}
		}
	}
	return visible
}
