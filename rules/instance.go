// An instance is a rewrite with its types, constants, predicates and flags chosen. It is written out as two
// functions of its inputs, for the prover.

package rules

import (
	"context"
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/ir"
)

// mostGrants bounds the flags of one rewrite that depend on facts, since each subset of them is a proof.
const mostGrants = 4

// grant is a flag of the result that is set only if some fact is proved.
type grant struct {
	node *node
	*conditionalFlags
}

func (r *rewrite) grants() (all []grant) {
	for _, n := range r.fresh {
		for i := range n.flagsIf {
			if slices.ContainsFunc(n.flagsIf[i].conditions, asksFact) {
				all = append(all, grant{n, &n.flagsIf[i]})
			}
		}
	}
	return all
}

func asksFact(e *expr) bool { return e.has((*expr).isUncertain) }

func (c *checker) hasFloats() bool {
	return slices.ContainsFunc(c.types[:len(c.rewrite.types)], (*ir.Type).IsFloat)
}

// proveInstance decides the settled instance for all inputs. If it is wrong, the checker has a verdict.
func (c *checker) proveInstance(ctx context.Context, options prove.Options) prove.Answer {
	grants := c.rewrite.grants()
	if c.hasFloats() || len(grants) > mostGrants {
		return prove.NotDecided
	}
	for subset := range 1 << len(grants) {
		var granted []grant
		for i, g := range grants {
			if subset>>i&1 != 0 {
				granted = append(granted, g)
			}
		}
		if answer := c.proveWith(ctx, granted, options); answer != prove.Proved {
			return answer
		}
	}
	return prove.Proved
}

func (c *checker) proveWith(ctx context.Context, granted []grant, options prove.Options) prove.Answer {
	r := c.rewrite
	c.source = fromNothing
	source, target := c.write("pattern", r.pattern[0], nil), c.write("result", r.result, granted)
	defer source.function.Erase()
	defer target.function.Erase()
	options.Given = func(gates *circuit.Circuit, wires prove.Wires) circuit.Bit {
		p := premise{Circuit: gates, env: &c.env, wiresOf: func(n *node) (circuit.Word, circuit.Bit) { return wires(target.valueOf(n)) }}
		given := p.mayBe(r.guard, yes)
		for _, g := range granted {
			for _, condition := range g.conditions {
				given = p.And(given, p.mayBe(condition, yes))
			}
		}
		return given
	}
	result := prove.Refines(ctx, source.function, target.function, options)
	c.source = fromNumbers
	if result.Answer == prove.Wrong && !c.accept(result.Example, len(granted) > 0) {
		return prove.NotDecided
	}
	return result.Answer
}

// accept makes a verdict of the prover's example, unless the facts that the rewrite asks for may rule it out.
func (c *checker) accept(e *prove.Example, restsOnFacts bool) bool {
	for i, n := range c.rewrite.inputs() {
		given := e.Args[i].Scalars[0]
		c.numbers[n.slot], c.states[n.slot] = given.Bits, state{poison: given.Poison}
	}
	if _, got, wrong := c.compare(); wrong {
		c.verdict = c.counterexample(got)
	} else if !restsOnFacts && !c.asksFacts { // a wide freeze or undef has more outcomes than a trial goes through
		c.verdict = c.caseInWords() + ": the result " + e.Target.Outcome + ", which the pattern cannot"
	}
	return c.verdict != ""
}

func (r *rewrite) inputs() []*node {
	return slices.DeleteFunc(slices.Clone(r.pattern), func(n *node) bool { return n.kind != anyValue })
}

// side is one of the two functions. Both compute the whole pattern, since the result and the guard refer to its parts.
type side struct {
	*checker
	function *ir.Function
	granted  []grant
	values   map[*node]ir.Value
}

func (c *checker) write(name string, returned *node, granted []grant) *side {
	inputs := c.rewrite.inputs()
	params := make([]*ir.Type, len(inputs))
	for i, n := range inputs {
		params[i] = c.types[n.typ]
	}
	f := c.module.NewFunction(name, ir.FunctionOf(c.types[0], params, false), 0)
	c.module.Add(f)
	f.NewBlock("", nil)
	s := &side{checker: c, function: f, granted: granted, values: map[*node]ir.Value{}}
	for i, n := range inputs {
		s.values[n] = f.Args()[i]
	}
	s.valueOf(c.rewrite.pattern[0])
	f.Entry().Append(ir.NewRet(c.module.Context, s.valueOf(returned)))
	return s
}

func (s *side) valueOf(n *node) ir.Value {
	if s.values[n] == nil {
		s.values[n] = s.build(n)
	}
	return s.values[n]
}

func (s *side) build(n *node) ir.Value {
	switch t := s.types[n.typ]; {
	case n.kind == repeated:
		return s.valueOf(n.same)
	case n.kind == poison:
		return ir.Poison(t)
	case n.kind == undef:
		return ir.Undef(t)
	case n.kind == operation:
		return s.buildOperation(n)
	case n.inResult:
		return constantOf(t, s.made[n.slot].n)
	default:
		return constantOf(t, s.numbers[n.slot])
	}
}

func (s *side) buildOperation(n *node) ir.Value {
	operands := make([]ir.Value, len(n.operands))
	for i, operand := range n.operands {
		operands[i] = s.valueOf(operand)
	}
	flags, pred := s.flags[n.slot], s.preds[n.slot]
	if n.inResult {
		flags, pred = s.grantedFlags(n), s.made[n.slot].pred
	}
	in := n.op.newInstr(s.module, s.types[n.typ], pred, operands)
	if in == nil {
		return operands[0]
	}
	in.SetFlags(flags)
	s.function.Entry().Append(in)
	return in
}

// grantedFlags are those of a new instruction if only the granted facts are proved.
func (s *side) grantedFlags(n *node) ir.Flags {
	trimmed := *n
	trimmed.flagsIf = nil
	for i, c := range n.flagsIf {
		if !slices.ContainsFunc(c.conditions, asksFact) || slices.Contains(s.granted, grant{n, &n.flagsIf[i]}) {
			trimmed.flagsIf = append(trimmed.flagsIf, c)
		}
	}
	return s.flagsOf(&trimmed)
}
