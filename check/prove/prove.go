// Package prove decides whether one function, the target, may replace another, the source: on every input where the
// source is defined, the target is too, makes the same calls, and gives the same result, except where that was
// poison (Lopes and others, "Alive2: Bounded Translation Validation for LLVM", 2021).
//
// Both become one circuit, with a wire that is true if they disagree, and a solver looks for an input that sets it.
package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
)

// Answer is one of the three verdicts.
type Answer int

// The answers.
const (
	NotDecided Answer = iota
	Proved
	Wrong
)

// Result is a verdict, with what there is to say of it.
type Result struct {
	Answer Answer
	// Why is the reason for NotDecided, such as "@tgt has a loop".
	Why string
	// GaveUp is true if the reason is that the effort was spent.
	GaveUp bool
	// UndefGap says why a proof does not cover arguments that are undef, as in "@tgt uses %x more than once". It is ""
	// if it does. Poison is always covered.
	UndefGap string
	// Example is the input on which a wrong target differs. The interpreter has confirmed it.
	Example *Example
}

// DefaultEffort takes about two seconds natively, when it is all spent.
const DefaultEffort = 1000

// Options bound a proof. The zero value will do.
type Options struct {
	Effort int    // in slices of the solver's work; see [circuit.Budget]
	Yield  func() // is called after each slice
	// Given, unless it is nil, limits the question to the inputs on which the wire that it makes is true.
	Given func(*circuit.Circuit, Wires) circuit.Bit
}

// Wires gives the circuit of an integer that the target has.
type Wires func(ir.Value) (bits circuit.Word, isPoison circuit.Bit)

// Refines decides whether the target may replace the source. They may be in different modules, and must be valid.
func Refines(ctx context.Context, source, target *ir.Function, options Options) Result {
	if err := canCompare(source, target); err != nil {
		return Result{Why: err.Error()}
	}
	p := &proof{source: source, target: target, given: options.Given}
	p.budget = circuit.Budget{Context: ctx, Slices: cmp.Or(options.Effort, DefaultEffort), Yield: options.Yield}
	var result Result
	if err := circuit.Build(func(c *circuit.Circuit) { result = p.decide(gates{c}) }); err != nil {
		return Result{Why: fmt.Sprintf("the circuit needs more than %d gates", circuit.MaxGates)}
	}
	return result
}

func canCompare(source, target *ir.Function) error {
	for _, f := range [...]*ir.Function{source, target} {
		if err := InScope(f); err != nil {
			return fmt.Errorf("@%s is beyond the prover: %w", f.Name(), err)
		}
	}
	sameType := func(a, b *ir.Type) bool {
		first, _ := widthsOf(a)
		second, _ := widthsOf(b)
		return a.Kind() == b.Kind() && slices.Equal(first, second)
	}
	if !sameType(source.ResultType(), target.ResultType()) || !slices.EqualFunc(source.ValueType().Params(), target.ValueType().Params(), sameType) {
		return errors.New("the two functions have different types")
	}
	return checkClaims(source, target)
}

type proof struct {
	source, target *ir.Function
	given          func(*circuit.Circuit, Wires) circuit.Bit
	budget         circuit.Budget
}

// mostGuesses bounds the search for the source's choices.
const mostGuesses = 24

// decide has to find, for every input and every choice that the target makes, choices with which the source agrees. So
// it guesses those, and mends the guess from each input that defeats all the guesses so far.
func (p *proof) decide(g gates) Result {
	w := &world{gates: g}
	for _, arg := range p.source.Args() {
		w.args = append(w.args, w.unknownArg(arg))
	}
	target := w.execute(p.target, false, w.anyNumber)
	guess := newGuess(target)
	var open *run // the source, with its choices left unknown
	defeatsAll := circuit.True
	if p.given != nil {
		defeatsAll = p.given(g.Circuit, func(v ir.Value) (word, bit) {
			l := target.valueOf(v)[0]
			return l.bits, l.poison
		})
	}
	for range mostGuesses {
		source := w.execute(p.source, true, guess.pick)
		defeatsAll = g.And(defeatsAll, g.disagree(source, target))
		input, err := p.findInput(w, defeatsAll)
		if err != nil {
			return unsolved(err)
		}
		if input == nil {
			return p.proved()
		}
		if len(source.choices) == 0 {
			return p.wrong(source, target, input)
		}

		if open == nil {
			open = w.execute(p.source, true, w.anyNumber)
		}
		agrees := g.disagree(open, target).Not()
		choices, err := g.Solve(g.And(agrees, input.HoldsExcept(open.picked())), &p.budget)
		if err != nil {
			return unsolved(err)
		}
		if choices == nil {
			return p.wrong(source, target, input)
		}
		guess.mend(open, choices)
	}
	return Result{Why: "no rule was found for what freeze or undef must give in @" + p.source.Name()}
}

func unsolved(err error) Result {
	return Result{Why: err.Error(), GaveUp: errors.Is(err, circuit.ErrGaveUp)}
}

func (w *world) unknownArg(arg *ir.Arg) value {
	return valueOf(arg.Type(), func(width int) lane {
		if arg.Attrs().Has(ir.AttrNoUndef) {
			return lane{w.UnknownWord(width), circuit.False}
		}
		return w.unknownLane(width)
	})
}

func (w *world) anyNumber(c choice) word { return w.UnknownWord(len(c.operand)) }

func (g gates) disagree(source, target *run) bit {
	sameEnd := g.Xor(source.returns, target.returns).Not()
	sameResult := g.Or(source.returns.Not(), g.mayReplace(source.result, target.result))
	agree := g.And(target.undefined.Not(), sameEnd, sameResult, g.sameCalls(source, target))
	return g.And(source.undefined.Not(), agree.Not())
}

// findInput prefers an input of plain numbers, on which every call returns, since that is the easiest to believe.
func (p *proof) findInput(w *world, goal bit) (*circuit.Model, error) {
	input, err := w.Solve(goal, &p.budget)
	if input == nil {
		return nil, err
	}
	odd := w.anyPoison(slices.Concat(w.args...))
	for _, c := range w.asked {
		odd = w.Or(odd, c.stops, c.traps, w.anyPoison(c.result))
	}
	if input.Holds(odd) {
		if plain, _ := w.Solve(w.And(goal, odd.Not()), p.budget.Part(32)); plain != nil {
			return plain, nil
		}
	}
	return input, nil
}

func (p *proof) proved() Result {
	name, mustBeFrozen := "@"+p.target.Name()+" ", freezes(p.source)
	if where := whereUndefMatters(p.target, writtenUndef, mustBeFrozen); where != "" {
		return Result{Why: name + where + ", and that may be undef"}
	}
	if where := whereUndefMatters(p.target, undefFromOutside(p.source), mustBeFrozen); where != "" {
		return Result{Answer: Proved, UndefGap: name + where}
	}
	return Result{Answer: Proved}
}

func (p *proof) wrong(source, target *run, input *circuit.Model) Result {
	if where := whereUndefMatters(p.source, writtenUndef, false); where != "" {
		return Result{Why: "@" + p.source.Name() + " " + where + ", and that may be undef"}
	}
	for _, c := range target.calls {
		isOtherKind := func(s call) bool { return s.callee == c.callee && s.isSeen != c.isSeen }
		if slices.ContainsFunc(source.calls, isOtherKind) {
			return Result{Why: "the calls of @" + c.instr.Callee().Name() + " differ in whether they may write memory"}
		}
		if !c.isSeen && input.Holds(c.reached) && input.Holds(target.anyPoison(c.args)) {
			return Result{Why: "the answer depends on what @" + c.instr.Callee().Name() + " makes of poison"}
		}
	}
	example := confirm(p.budget.Context, source, target, input)
	if example == nil {
		return Result{Why: "the solver found a difference that the interpreter does not confirm"}
	}
	return Result{Answer: Wrong, Example: example}
}
