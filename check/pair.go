package check

// Judging a source and a target that are both at hand: by proof, or else by running them.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Pair is a function, and one that is meant to take its place.
type Pair struct{ Source, Target *ir.Function }

// Unpaired is a function whose name asks for a partner that it does not have.
type Unpaired struct {
	Function *ir.Function
	Why      string
}

// PairsIn finds each @srcNAME with its @tgtNAME, in the order of the sources.
func PairsIn(m *ir.Module) (pairs []Pair, unpaired []Unpaired) {
	for _, f := range m.Functions() {
		name, isSource := partnerName(f)
		if name == "" || f.IsDeclaration() {
			continue
		}
		refuse := func(format string, args ...any) {
			unpaired = append(unpaired, Unpaired{f, fmt.Sprintf(format, args...)})
		}
		switch partner := m.Function(name); {
		case partner == nil:
			refuse("%s has no partner: there is no function @%s", refOf(f), name)
		case partner.IsDeclaration():
			refuse("%s has no partner: %s is only declared", refOf(f), refOf(partner))
		case !isSource:
		case partner.ValueType() != f.ValueType():
			refuse("%s has the type %s, but %s has %s", refOf(f), print.Type(f.ValueType()), refOf(partner), print.Type(partner.ValueType()))
		default:
			pairs = append(pairs, Pair{f, partner})
		}
	}
	return pairs, unpaired
}

// HasPair reports whether a module has both functions of some pair, even if they do not match.
func HasPair(m *ir.Module) bool {
	return slices.ContainsFunc(m.Functions(), func(f *ir.Function) bool {
		name, _ := partnerName(f)
		return name != "" && !f.IsDeclaration() && m.Function(name) != nil
	})
}

// partnerName gives "" for a function that is neither a source nor a target.
func partnerName(f *ir.Function) (name string, isSource bool) {
	if rest, ok := strings.CutPrefix(f.Name(), "src"); ok {
		return "tgt" + rest, true
	}
	if rest, ok := strings.CutPrefix(f.Name(), "tgt"); ok {
		return "src" + rest, false
	}
	return "", false
}

func refOf(g ir.Global) string { return print.New(g.Module()).Ref(g) }

// Judge decides whether the target may replace the source. Where no proof settles that, it runs both on the inputs
// that a [Checker] would. Both must be valid. The only error is that of ctx.
func (p Pair) Judge(ctx context.Context, options prove.Options) (Judgement, error) {
	proof := prove.Refines(ctx, p.Source, p.Target, options)
	j := Judgement{Answer: proof.Answer, Source: refOf(p.Source), Target: refOf(p.Target), Why: proof.Why, GaveUp: proof.GaveUp}
	switch {
	case proof.Answer == prove.Proved:
		j.Types, j.UndefGap = p.integerTypes(), proof.UndefGap
	case proof.Answer == prove.Wrong:
		j.Example = p.counterexample(proof.Example)
	case p.Source.ValueType() == p.Target.ValueType() && !p.Source.IsDeclaration() && !p.Target.IsDeclaration():
		p.runBoth(New(ctx, options.Yield), &j)
	}
	return j, ctx.Err()
}

// integerTypes lists the types that a proof is about. An i1 is only a condition, unless there is no other.
func (p Pair) integerTypes() (names []string) {
	var types []*ir.Type
	note := func(v ir.Value) {
		if t := v.Type(); t.Scalar().IsInt() && !slices.Contains(types, t) {
			types = append(types, t)
		}
	}
	for _, f := range [...]*ir.Function{p.Source, p.Target} {
		for in := range f.Instrs() {
			note(in)
			for _, operand := range in.Operands() {
				if _, isArg := operand.(*ir.Arg); isArg || in.Op() == ir.Ret {
					note(operand)
				}
			}
		}
	}
	slices.SortStableFunc(types, func(a, b *ir.Type) int { return a.Scalar().Bits() - b.Scalar().Bits() })
	for _, t := range types {
		if widest := types[len(types)-1]; t.Scalar().Bits() > 1 || widest.Scalar().Bits() == 1 {
			names = append(names, print.Type(t))
		}
	}
	return names
}

func (p Pair) runBoth(c *Checker, j *Judgement) {
	source := c.baselineOf(subject{function: p.Source})
	target := &baseline{subject: subject{function: p.Target}}
	c.stamp(target)
	r := c.newRunner(target, source.limits.eased())
	j.Untried = about(j.Source, source.why)
	for _, before := range source.trials {
		after := r.run(before.input)
		// A target that runs into a limit may only be slow.
		if !after.showsSomething() && !after.isUndefined() {
			j.Untried = cmp.Or(j.Untried, about(j.Target, r.whyNothing(after)))
			continue
		}
		switch found := r.compare(before, after, false); {
		case found.difference != nil:
			j.Answer, j.Why, j.GaveUp, j.Untried = prove.Wrong, "", false, ""
			j.Example = p.counterexampleOfRuns(c.newRunner(source, r.limits), r, before.input, found.difference)
			return
		case found.doubt != "":
			j.Untried = found.doubt
		default:
			j.Inputs++
		}
	}
}

// about puts a function's name in the place of the "it" that a reason begins with.
func about(function, reason string) string {
	if rest, ok := strings.CutPrefix(reason, "it "); ok {
		return function + " " + rest
	}
	return reason
}

func (o *outcome) isUndefined() bool {
	return o.Stop != nil && o.Stop.Kind == interp.UndefinedBehaviour
}
