package prove

// Calls of unknown functions. One that may write memory can be seen from outside, so both sides must make the same
// ones in the same order, and the n-th gets the same answer on both. Any other is a mere function of its arguments,
// which a side may call as often as it likes.

import (
	"slices"

	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
)

// turnBits is the width of the count of calls.
const turnBits = 8

// world is what the runs of one proof share: the arguments, and the answers of unknown functions.
type world struct {
	gates
	args  []value
	asked []call
}

type call struct {
	instr   *ir.Instr
	callee  string // its name and the types of the arguments
	isSeen  bool
	reached bit
	turn    word // how many calls that are seen came before it
	args    value
	answer
}

type answer struct {
	result value
	stops  bit // it ends the program, throws or runs for ever
	throws bit // if it stops, that is how
	traps  bit // it is undefined behaviour
}

func (r *run) call(in *ir.Instr) value {
	callee := in.CalledFunction()
	args := make([]value, in.NumArgs())
	for i, arg := range in.Args() {
		args[i] = r.promised(r.valueOf(arg), in.Attrs().Param(i), callee.Attrs().Param(i))
	}
	var result value
	if callee.IsIntrinsic() {
		result = r.intrinsic(in, args)
	} else {
		result = r.unknownCall(in, args)
	}
	if node := in.Metadata(ir.MDRange); node != nil {
		var bounds []apint.Int
		for _, operand := range node.Operands() {
			bound, _ := ir.MDAsInt(operand)
			bounds = append(bounds, bound)
		}
		result = r.within(result, bounds)
	}
	return r.promised(result, in.Attrs().Ret, callee.Attrs().Ret)
}

func (r *run) unknownCall(in *ir.Instr, args []value) value {
	c := call{instr: in, callee: in.Callee().Name(), isSeen: in.Memory().Any().MayWrite(), reached: r.reached, turn: r.turns}
	for i, arg := range in.Args() {
		c.callee, c.args = c.callee+" "+print.Type(arg.Type()), append(c.args, args[i]...)
	}
	if in.Memory().Any() == 0 {
		c.turn = circuit.Number(turnBits, 0) // nothing that came before can matter
	}
	c.answer = r.ask(c)
	for i, arg := range in.Args() {
		if in.HasArgAttr(i, ir.AttrReturned) && arg.Type() == in.Type() {
			c.result = args[i]
		}
	}
	r.calls = append(r.calls, c)

	if c.isSeen {
		r.turns = r.Add(r.turns, circuit.Number(turnBits, 1))
	} else if !in.HasFnAttr(ir.AttrSpeculatable) {
		r.undefinedIf(c.traps)
	}
	if !in.MayThrow() || r.function.HasAttr(ir.AttrNoUnwind) {
		r.undefinedIf(r.And(c.stops, c.throws))
	}
	if in.WillReturn() || r.function.HasAttr(ir.AttrWillReturn) {
		r.undefinedIf(r.And(c.stops, c.throws.Not()))
	}
	r.reached = r.And(r.reached, c.stops.Not())
	r.undefinedIf(circuit.Bool(in.HasFnAttr(ir.AttrNoReturn)))
	return c.result
}

// ask gives an unknown answer, unless the same was asked before.
func (r *run) ask(c call) answer {
	callee := c.instr.CalledFunction()
	c.answer = answer{valueOf(c.instr.Type(), r.unknownLane), r.Unknown(), r.Unknown(), r.Unknown()}
	if callee.HasAttr(ir.AttrWillReturn) && callee.HasAttr(ir.AttrNoUnwind) {
		c.stops = circuit.False
	}
	for _, earlier := range slices.Backward(r.asked) {
		if earlier.callee != c.callee {
			continue
		}
		isSame := r.asksTheSame(c, earlier)
		c.answer = answer{
			result: r.choose(isSame, earlier.result, c.result),
			stops:  r.If(isSame, earlier.stops, c.stops),
			throws: r.If(isSame, earlier.throws, c.throws),
			traps:  r.If(isSame, earlier.traps, c.traps),
		}
	}
	r.asked = append(r.asked, c)
	return c.answer
}

func (r *run) asksTheSame(c, earlier call) bit {
	sameTurn := r.Equal(c.turn, earlier.turn)
	switch {
	case c.isSeen != earlier.isSeen:
		return circuit.False
	case c.isSeen:
		return sameTurn // sameCalls compares the arguments
	case r.isSource:
		// Where the source passes poison, the answer for any number is one that it might get.
		return r.And(sameTurn, r.mayReplace(c.args, earlier.args))
	}
	return r.And(sameTurn, r.mayReplace(c.args, earlier.args), r.mayReplace(earlier.args, c.args))
}

// sameCalls is true if the target makes the calls that the source is seen to make.
func (g gates) sameCalls(source, target *run) bit {
	same := g.Equal(source.turns, target.turns)
	for _, s := range source.calls {
		for _, t := range target.calls {
			if !s.isSeen || !t.isSeen {
				continue
			}
			meet, agree := g.And(s.reached, t.reached, g.Equal(s.turn, t.turn)), circuit.False
			if meet != circuit.False && s.callee == t.callee {
				agree = g.mayReplace(s.args, t.args)
			}
			same = g.And(same, g.Or(meet.Not(), agree))
		}
	}
	return same
}
