// What a guard lets a proof assume. All that it says of constants is evaluated, as when matching. Only a fact about
// an input needs a circuit, and a test holds each against the fact's meaning. One without a circuit is not assumed.

package rules

import (
	"sync"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

type premise struct {
	*circuit.Circuit
	env     *env
	wiresOf func(*node) (bits circuit.Word, isPoison circuit.Bit)
}

// mayBe is true for the inputs on which a condition, which may be nil, can have some answer.
func (p premise) mayBe(e *expr, answer truth) circuit.Bit {
	switch {
	case e == nil:
		return circuit.True
	case e.kind == negation:
		return p.mayBe(e.args[0], answer.not())
	case e.kind == conjunction || e.kind == disjunction:
		first, second := p.mayBe(e.args[0], answer), p.mayBe(e.args[1], answer)
		if needsBoth := (e.kind == conjunction) == (answer == yes); needsBoth {
			return p.And(first, second)
		}
		return p.Or(first, second)
	}
	p.env.failed = false
	possible := p.env.test(e)
	if p.env.failed {
		return circuit.True
	}
	if meaning := factCircuits()[e.fn]; meaning != nil && e.isUncertain() && answer == yes {
		return p.fact(e, meaning)
	}
	return circuit.Bool(possible&answer != 0)
}

// wiredArguments are those of a fact. One that is no value has its number too.
type wiredArguments struct {
	*circuit.Circuit
	arguments
	x      [maxOperands]circuit.Word
	poison [maxOperands]circuit.Bit
}

type factCircuit func(a wiredArguments) circuit.Bit

func (p premise) fact(e *expr, meaning factCircuit) circuit.Bit {
	a := wiredArguments{Circuit: p.Circuit, arguments: p.env.arguments(e)}
	for i, arg := range e.args {
		if arg.sort == value {
			a.x[i], a.poison[i] = p.wiresOf(arg.node)
		} else {
			a.x[i], a.poison[i] = circuit.Constant(a.n[i]), circuit.False
		}
	}
	if e.fn.seesPoison {
		return meaning(a)
	}
	return p.Or(meaning(a), p.Or(a.poison[:len(e.args)]...))
}

var factCircuits = sync.OnceValue(func() map[*function]factCircuit {
	all := map[*function]factCircuit{}
	for name, meaning := range factCircuitsByName() {
		all[functions()[name]] = meaning
	}
	return all
})

func factCircuitsByName() map[string]factCircuit {
	type bit = circuit.Bit
	nonzero := func(a wiredArguments) bit { return a.IsZero(a.x[0]).Not() }
	disjoint := func(a wiredArguments) bit { return a.IsZero(a.BitAnd(a.x[0], a.x[1])) }
	atMostOneBit := func(a wiredArguments) bit {
		return a.IsZero(a.BitAnd(a.x[0], a.Sub(a.x[0], circuit.Number(len(a.x[0]), 1))))
	}
	notPoison := func(a wiredArguments) bit { return a.poison[0].Not() }
	implies := func(given, follows bool) factCircuit {
		return func(a wiredArguments) bit {
			isGiven, doesFollow := a.Xor(a.x[0][0], circuit.Bool(!given)), a.Xor(a.x[1][0], circuit.Bool(!follows))
			return a.And(circuit.Bool(len(a.x[0]) == 1), a.Or(isGiven.Not(), doesFollow))
		}
	}
	fits := func(op func(*circuit.Circuit, circuit.Word, circuit.Word) circuit.Word, extend func(circuit.Word, int) circuit.Word) factCircuit {
		return func(a wiredArguments) bit {
			width := len(a.x[0])
			exact := op(a.Circuit, extend(a.x[0], 2*width), extend(a.x[1], 2*width))
			return a.Equal(exact, extend(exact[:width], 2*width))
		}
	}
	add, sub, mul := (*circuit.Circuit).Add, (*circuit.Circuit).Sub, (*circuit.Circuit).Mul
	unsigned, signed := circuit.Word.ZExt, circuit.Word.SExt
	comparison := func(a wiredArguments) bit {
		if a.pred(0).Op() != ir.ICmp {
			return circuit.False
		}
		return a.Compare(fold.Pred(a.pred(0)), a.x[1], a.x[2])
	}
	return map[string]factCircuit{
		"nonneg":     func(a wiredArguments) bit { return a.x[0].Sign().Not() },
		"negative":   func(a wiredArguments) bit { return a.x[0].Sign() },
		"positive":   func(a wiredArguments) bit { return a.And(nonzero(a), a.x[0].Sign().Not()) },
		"pow2":       func(a wiredArguments) bit { return a.And(nonzero(a), atMostOneBit(a)) },
		"pow2orzero": atMostOneBit, "nonzero": nonzero, "maskzero": disjoint, "nocommonbits": disjoint,
		"maskones": func(a wiredArguments) bit { return a.IsZero(a.BitAnd(a.x[0].Not(), a.x[1])) },
		"differ":   func(a wiredArguments) bit { return a.Equal(a.x[0], a.x[1]).Not() },
		"signbits": func(a wiredArguments) bit {
			x, count := a.x[0], max(a.n[1].Int64(), 1)
			if count > int64(len(x)) {
				return circuit.False
			}
			return a.Equal(x, x[:len(x)+1-int(count)].SExt(len(x)))
		},
		"holds": comparison, "bounded": comparison,
		"uadd_fits": fits(add, unsigned), "sadd_fits": fits(add, signed),
		"usub_fits": fits(sub, unsigned), "ssub_fits": fits(sub, signed),
		"umul_fits": fits(mul, unsigned), "smul_fits": fits(mul, signed),
		"implies": implies(true, true), "impliesnot": implies(true, false),
		"notimplies": implies(false, true), "notimpliesnot": implies(false, false),
		"noundef": notPoison, "notpoison": notPoison,
		"impliespoison": func(a wiredArguments) bit { return a.Or(a.poison[0].Not(), a.poison[1]) },
	}
}
