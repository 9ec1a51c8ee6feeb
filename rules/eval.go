// Evaluates expressions, for the matcher and the checker alike.

package rules

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// env holds what the nodes of a pattern stand for.
type env struct {
	numbers [maxNodes]apint.Int // of constants; in the checker, of every node
	flags   [maxNodes]ir.Flags
	preds   [maxNodes]ir.Predicate
	types   [maxTypes]*ir.Type
	failed  bool // an expression had no value

	source factSource
	values [maxNodes]ir.Value // when matching
	query  facts.Query
	states [maxNodes]state // when checking
}

// factSource says what answers a question about a value.
type factSource uint8

const (
	fromAnalysis factSource = iota
	fromNumbers             // whatever is true of the numbers may have been proved, or not
	fromNothing             // the values are not chosen yet
)

// state says whether a node of the checker has a plain value.
type state struct{ poison, undef bool }

// truth is the set of answers that a condition may have. Only in the checker can it hold both.
type truth uint8

const (
	no truth = 1 << iota
	yes
)

func truthOf(b bool) truth { return no << boolToInt(b) }

func (t truth) not() truth { return t&no<<1 | t&yes>>1 }

func numberOf(n int64) apint.Int { return apint.NewSigned(64, n) }

// mayHold evaluates a condition, which may be nil.
func (v *env) mayHold(e *expr) bool { return e == nil || v.test(e)&yes != 0 }

func (v *env) test(e *expr) truth {
	switch e.kind {
	case hasFlag:
		return truthOf(v.flags[e.node.slot].Has(e.flag))
	case negation:
		return v.test(e.args[0]).not()
	case conjunction, disjunction:
		goesOn := truthOf(e.kind == conjunction)
		first := v.test(e.args[0])
		if first&goesOn == 0 {
			return first
		}
		return first&^goesOn | v.test(e.args[1])
	}
	args := v.arguments(e)
	switch {
	case v.failed:
		return no
	case !e.isUncertain():
		return truthOf(e.fn.holds(args))
	case v.source == fromAnalysis:
		return truthOf(v.prove(e, args))
	case v.source == fromNothing || e.fn.holds == nil:
		return yes | no
	}
	vacuous := !e.fn.seesPoison && (args.states[0].poison || args.states[1].poison || args.states[2].poison)
	return no | truthOf(vacuous || e.fn.holds(args))
}

func (v *env) prove(e *expr, args arguments) bool {
	for i, arg := range e.args {
		switch {
		case arg.sort == value:
			if args.values[i] = v.values[arg.node.slot]; args.values[i] == nil {
				return false // the root has not been built
			}
		case arg.sort == constant && e.fn.params[i] != 'c':
			args.values[i] = constantOf(v.types[arg.typ], args.n[i])
		}
	}
	args.root = v.types[0]
	return e.fn.prove(v.query, args)
}

func (v *env) arguments(e *expr) (args arguments) {
	for i, arg := range e.args {
		args.n[i], args.plain[i] = v.eval(arg), arg.sort == number
		if arg.sort == value {
			args.states[i] = v.states[arg.node.slot]
		}
		if args.typ == nil && (arg.sort == value || arg.sort == constant) {
			args.typ = v.types[arg.typ].Scalar()
		}
	}
	if e.sort == constant {
		args.to = v.types[e.typ].Scalar()
	}
	return args
}

// eval computes a number, the bits of a constant, or the code of a predicate.
func (v *env) eval(e *expr) apint.Int {
	result, ok := e.bits, true
	switch e.kind {
	case floatLiteral:
		result, ok = floatIn(v.types[e.typ].Scalar(), e.real)
	case variable:
		if result = v.numbers[e.node.slot]; e.sort == predicate {
			result = numberOf(int64(v.preds[e.node.slot]))
		}
	case choice:
		return v.eval(e.args[2-boolToInt(v.mayHold(e.args[0]))])
	case call:
		if args := v.arguments(e); !v.failed {
			result, ok = e.fn.compute(args)
		}
	}
	v.failed = v.failed || !ok
	return result
}

func floatIn(t *ir.Type, x float64) (apint.Int, bool) {
	f := apfloat.FromFloat64(t.Format(), x)
	return f.Bits(), f.IsNaN() || f.Float64() == x
}

// literalIn gives a pattern's literal in some type, if it fits.
func literalIn(t *ir.Type, e *expr) (apint.Int, bool) {
	switch {
	case e.kind == floatLiteral:
		return floatIn(t.Scalar(), e.real)
	case e.sort == number:
		return apint.NewSigned(t.Bits(), e.bits.Int64()), fits(e.bits, t.Bits())
	}
	return e.bits, true
}

// fits reports whether a plain number can be written in a width, as signed or as unsigned.
func fits(n apint.Int, width int) bool {
	return n.SignificantBits() <= width || !n.IsNegative() && n.ActiveBits() <= width
}

func constantOf(t *ir.Type, bits apint.Int) *ir.Const {
	switch kindOf(t) {
	case ints:
		return ir.ConstAP(t, bits)
	case floats:
		return ir.ConstFloat(t, apfloat.FromBits(t.Scalar().Format(), bits))
	}
	return ir.Zero(t) // null is the only pointer that a rule can write
}

// deriveTypes works out the types that only the result has, and reports whether it is well typed.
func (v *env) deriveTypes(r *rewrite) bool {
	cx := v.types[0].Context()
	for _, d := range r.derived {
		element := r.types[d.typ].scalar
		if d.width != nil {
			bits := v.eval(d.width).Int64()
			if v.failed || bits < 1 || bits > maxWidth {
				return false
			}
			element = scalar{ir.IntType, int(bits)}
		}
		t := element.in(cx)
		if d.like >= 0 {
			t = v.types[d.like].WithScalar(t)
		}
		if v.types[d.typ] = t; !r.types[d.typ].allows(t) {
			return false
		}
	}
	return v.wellTyped(r.fresh)
}

func (v *env) wellTyped(nodes []*node) bool {
	for _, n := range nodes {
		if n.kind != operation {
			continue
		}
		if !n.op.accepts(v.types[n.operands[0].typ], v.types[n.typ]) {
			return false
		}
		// The flag of an intrinsic is a scalar, even where the rule gave it the type of a vector.
		if (n.op.signature == withFlag || n.op.signature == classTest) && v.types[n.operands[1].typ].IsVector() {
			return false
		}
	}
	return true
}

// admits reports whether the guard may hold, and everything in the result has a value.
func (v *env) admits(r *rewrite) bool {
	if !v.mayHold(r.guard) {
		return false
	}
	for _, n := range r.fresh {
		if n.kind == computed {
			v.eval(n.value)
		} else if n.pred != nil && v.predicateOf(n).Op() != n.op.opcode {
			return false
		}
	}
	return !v.failed
}

func (v *env) predicateOf(n *node) ir.Predicate { return ir.Predicate(v.eval(n.pred).Uint64()) }

// flagsOf gives the flags that a new instruction may get.
func (v *env) flagsOf(n *node) ir.Flags {
	all := n.flags
	for _, c := range n.flagsIf {
		flags := c.flags
		for _, source := range c.sources {
			flags &= v.flags[source.slot]
		}
		for _, condition := range c.conditions {
			if flags != 0 && (!v.mayHold(condition) || v.failed) {
				flags, v.failed = 0, false
			}
		}
		all |= flags
	}
	return all & n.op.allowedFlags(kindOf(v.types[n.typ]))
}
