// The checker. It runs both sides of a rewrite on every input at the smallest widths, and on samples
// at larger ones, and requires the result to refine the pattern, as Alive does (Lopes et al., 2015).
// What passes goes on to the prover.

package rules

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
)

// The work that is spent on one rewrite.
const (
	exhaustiveBudget  = 30000 // trials in all, before the checker turns to samples
	sampledTypings    = 8     // for small widths that the budget does not reach, and again for large ones
	settingsPerTyping = 40    // that pass the guard
	inputsPerSetting  = 6
	triesPerTyping    = 600 // to find those settings
	maxTypings        = 4096
	trialsPerRewrite  = 1000 // what it costs to parse one and to list its typings
	slicesPerRule     = 600  // of the solver; each proof counts as one more
)

// Check tests every rewrite and proves it where it can, and returns a fault for each that is wrong or never matches.
// The message of a wrong one gives a counterexample. If the context ends, so does the check, with its error.
func (t *Table) Check(ctx context.Context) ([]*diag.Error, error) {
	var faults []*diag.Error
	for _, c := range t.clauses() {
		j := newJob(ctx, slicesPerRule)
		j.isTrusted = t.applied == nil
		fault := j.check(c)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if fault != nil {
			faults = append(faults, fault)
		}
	}
	return faults, nil
}

// job is the check of some rewrites.
type job struct {
	ctx       context.Context
	module    *ir.Module
	rigour    rigour
	isTrusted bool // no application will be checked

	spend      func(trials int) bool // hears of the work of testing, and says whether to go on
	breathe    func()                // is called often during proofs
	slicesLeft int                   // for the solver; when they are spent, instances are only tried
	coverage   coverage
}

func newJob(ctx context.Context, slices int) *job {
	return &job{
		ctx: ctx, module: ir.NewModule(""), rigour: ownRigour, slicesLeft: slices,
		spend: func(int) bool { return ctx.Err() == nil }, breathe: func() {},
	}
}

// check gives the first fault in a clause's variants. If it is told to stop, what it returns means nothing.
func (j *job) check(c *clause) *diag.Error {
	rewrites, fault := c.compile()
	for _, r := range rewrites {
		if fault == nil && j.spend(trialsPerRewrite) {
			fault = newChecker(j, r).check()
		}
	}
	return fault
}

type checker struct {
	trial
	*job
	random    *rand.Rand
	literals  []typedLiteral // no typing may change these
	settings  []dimension    // what the IR would show: constants, predicates and flags
	inputs    []dimension    // what it would not
	isProving bool
	matched   bool
	verdict   string // the counterexample
}

func newChecker(j *job, r *rewrite) *checker {
	c := &checker{job: j, random: rand.New(rand.NewPCG(1, 2))}
	c.prepare(r)
	return c
}

func (c *checker) check() *diag.Error {
	r := c.rewrite
	if !c.isTrusted {
		c.literals = r.literals()
	}
	c.run()
	if !c.matched && c.literals != nil { // then it is meant for the widths that were left out
		c.literals = nil
		c.run()
	}
	if c.matched && c.verdict == "" {
		c.isProving = true
		c.proveAtRealWidths()
	}
	fault := &diag.Error{Start: r.start, End: r.end, Note: r.variantNote()}
	switch {
	case c.verdict != "":
		fault.Message = r.rule.Name + " is wrong: " + c.verdict
	case !c.matched:
		fault.Message = r.rule.Name + " never matches: no types and constants were found that fit it"
	default:
		return nil
	}
	return fault
}

func (c *checker) run() {
	small := c.typings(1, 2, 3, 4)
	if len(small) < 2 {
		small = c.typings(1, 2, 3, 4, 5, 6)
	}
	small = slices.DeleteFunc(small, c.changesLiteral)
	budget := exhaustiveBudget
	for len(small) > 0 && c.verdict == "" && c.exhaust(small[0], &budget) {
		small = small[1:]
	}
	if c.verdict != "" {
		c.widenCounterexample(small)
		return
	}
	large := c.typings(1, 8, 16, 32, 64)
	large = slices.DeleteFunc(large, func(types []*ir.Type) bool { return totalBits(types) == len(types) || c.changesLiteral(types) })
	c.random.Shuffle(len(large), func(i, j int) { large[i], large[j] = large[j], large[i] })
	for _, typings := range [][][]*ir.Type{small, large} {
		for i, types := range typings {
			if i < sampledTypings || !c.matched {
				c.sample(types, triesPerTyping)
			}
		}
	}
	// A narrow guard deserves a longer search before the rewrite is refused.
	for _, types := range slices.Concat(small, large)[:min(len(small)+len(large), 4*sampledTypings)] {
		if !c.matched {
			c.sample(types, 50*triesPerTyping)
		}
	}
}

// widenCounterexample looks for one under the widest of some typings. In i1, where 1 is also -1, it would
// seem a mere oddity.
func (c *checker) widenCounterexample(typings [][]*ir.Type) {
	narrow, budget := c.verdict, exhaustiveBudget
	c.verdict = ""
	for i := len(typings) - 1; i >= 0 && c.verdict == ""; i-- {
		c.exhaust(typings[i], &budget)
	}
	c.verdict = cmp.Or(c.verdict, narrow)
}

// typings lists the ways to choose the pattern's types from some widths, narrowest first.
func (c *checker) typings(widths ...int) [][]*ir.Type {
	r := c.rewrite
	var choices []dimension
	for i, v := range r.types[:len(r.types)-len(r.derived)] {
		options := c.optionsFor(v, widths)
		choices = append(choices, dimension{size: len(options), set: func(k int) { c.types[i] = options[k] }})
	}
	var all [][]*ir.Type
	keep := func() bool {
		if c.wellTyped(r.pattern) && (len(r.derived) > 0 || c.wellTyped(r.fresh)) {
			all = append(all, slices.Clone(c.types[:len(choices)]))
		}
		return true
	}
	if sizeOf(choices) <= maxTypings {
		everyChoice(choices, keep)
	} else {
		for range maxTypings {
			c.pick(choices)
			keep()
		}
	}
	slices.SortStableFunc(all, func(a, b []*ir.Type) int { return cmp.Compare(totalBits(a), totalBits(b)) })
	return all
}

func (c *checker) optionsFor(v typeVar, widths []int) []*ir.Type {
	if v.scalar != (scalar{}) {
		return []*ir.Type{v.scalar.in(c.module.Context)}
	}
	var options []*ir.Type
	if v.kinds&ints != 0 {
		for _, width := range widths {
			options = append(options, c.module.Int(width))
		}
	}
	if isLarge := slices.Max(widths) > 8; v.kinds&floats != 0 && (isLarge || v.kinds&ints == 0) {
		options = append(options, c.module.Basic(ir.FloatType), c.module.Basic(ir.DoubleType))
		if isLarge {
			options = append(options, c.module.Basic(ir.HalfType))
		}
	}
	return options
}

func totalBits(types []*ir.Type) (bits int) {
	for _, t := range types {
		bits += t.Bits()
	}
	return bits
}

// exhaust tries everything under one typing, if the budget allows that.
func (c *checker) exhaust(types []*ir.Type, budget *int) bool {
	c.useTypes(types)
	cost, perSetting := sizeOf(c.settings)/2, sizeOf(c.inputs)
	if cost > *budget || perSetting > *budget {
		return false
	}
	affordable := everyChoice(c.settings, func() bool {
		cost += perSetting * boolToInt(c.settle())
		return cost <= *budget && c.mayGoOn(1)
	})
	if !affordable {
		return false
	}
	*budget -= cost
	everyChoice(c.settings, func() bool { return !c.settle() || everyChoice(c.inputs, c.try) })
	return true
}

func (c *checker) sample(types []*ir.Type, tries int) {
	c.useTypes(types)
	for found := 0; tries > 0 && found < settingsPerTyping && c.mayGoOn(1); tries-- {
		if c.pick(c.settings); !c.settle() {
			continue
		}
		found++
		for range inputsPerSetting {
			if c.pick(c.inputs); !c.try() {
				return
			}
		}
	}
}

// try judges the current inputs, and reports whether to go on.
func (c *checker) try() bool {
	if !c.judge() {
		return false
	}
	// A value that the result uses once cannot tell undef from any one of its values.
	for _, n := range c.usedTwice {
		if t := c.types[n.typ]; c.states[n.slot].poison || (t.IsInt() && t.Bits() > c.widestUndef()) {
			continue
		}
		c.undefined, c.alternative = n, c.randomNumber(n)
		right := c.alternative == c.numbers[n.slot] || c.judge()
		if c.undefined = nil; !right {
			return false
		}
	}
	return true
}

// widestUndef is the width up to which an input may be undef: i3, or i4 if a literal rules that out.
func (c *checker) widestUndef() int {
	if slices.ContainsFunc(c.literals, func(l typedLiteral) bool { return l.bits == widestSmall }) {
		return widestSmall
	}
	return widestSmall - 1
}

func (c *checker) judge() bool {
	applies, got, wrong := c.compare()
	if c.matched = c.matched || applies; wrong {
		c.verdict = c.counterexample(got)
	}
	return c.mayGoOn(len(c.allowed))
}

// mayGoOn is false once there is a verdict. Being told to stop counts as one.
func (c *checker) mayGoOn(trials int) bool {
	if c.isProving {
		c.breathe()
		trials = 0 // proofs have their own limit, which keeps no rule from running
	}
	if !c.spend(trials) {
		c.verdict = "stopped"
	}
	return c.verdict == ""
}
