package prove

// Running a function on wires. It has no loop, so each block is gone through once, with a wire that says whether
// control gets there; a phi chooses by those wires.

import (
	"github.com/optplay/optplay/check/circuit"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// run is all that a function does, for every input at once.
type run struct {
	*world
	function *ir.Function
	isSource bool

	undefined bit // it has undefined behaviour
	returns   bit // no call ended the program, or threw
	result    value
	calls     []call
	turns     word // how many calls it made that could be seen from outside

	steps   []step
	choices []choice
	pick    func(choice) word

	values map[ir.Value]value
	edges  map[*ir.Block][]edge // into each block
	// Of the instruction in hand.
	reached bit
	faulty  bit
}

// step is what one instruction did.
type step struct {
	instr           *ir.Instr
	reached, faulty bit
	result          value
}

// choice is a lane that a function may fill with any number: it is frozen poison, or undef.
type choice struct {
	number  int // among those of its run
	lane    int
	operand word // what is frozen; zeros for undef
	matters bit
	picked  word
}

type edge struct {
	from  *ir.Block
	taken bit
	turns word
}

// execute runs a function that is in scope. Its choices are made by pick.
func (w *world) execute(f *ir.Function, isSource bool, pick func(choice) word) *run {
	r := &run{
		world: w, function: f, isSource: isSource, pick: pick,
		undefined: circuit.False, returns: circuit.False, reached: circuit.True, faulty: circuit.False,
		values: map[ir.Value]value{}, edges: map[*ir.Block][]edge{},
	}
	for i, arg := range f.Args() {
		r.values[arg] = r.promised(w.args[i], arg.Attrs())
	}
	r.undefined = r.faulty
	r.turns = circuit.Number(turnBits, 0)
	turnsAtEnd := r.turns
	for _, b := range f.ReversePostOrder() {
		r.enter(b)
		for in := range b.Instrs() {
			reached := r.reached
			r.faulty = circuit.False
			for i := range inputsOf(in) {
				r.undefinedIf(circuit.Bool(isPlainlyUndefined(in, i)))
			}
			r.values[in] = r.compute(in)
			r.undefined = r.Or(r.undefined, r.faulty)
			r.steps = append(r.steps, step{in, reached, r.faulty, r.values[in]})
			if in.Op() == ir.Ret || isUnknownCall(in) {
				turnsAtEnd = r.Select(reached, r.turns, turnsAtEnd)
			}
		}
	}
	if r.turns = turnsAtEnd; r.result == nil {
		r.result = valueOf(f.ResultType(), poisonLane)
	}
	return r
}

func (r *run) enter(b *ir.Block) {
	r.reached = circuit.Bool(b.IsEntry())
	for i, e := range r.edges[b] {
		if r.reached = r.Or(r.reached, e.taken); i == 0 {
			r.turns = e.turns
		} else {
			r.turns = r.Select(e.taken, e.turns, r.turns)
		}
	}
}

// undefinedIf notes that the instruction in hand is undefined behaviour under a condition.
func (r *run) undefinedIf(condition bit) { r.faulty = r.Or(r.faulty, r.And(r.reached, condition)) }

func (r *run) valueOf(v ir.Value) value {
	c := ir.AsConst(v)
	if c == nil {
		return r.values[v]
	}
	leaves := leavesOf(c)
	lanes := make(value, len(leaves))
	for i, leaf := range leaves {
		switch width := leaf.Type().Bits(); leaf.Kind() {
		case ir.PoisonConst:
			lanes[i] = poisonLane(width)
		case ir.UndefConst:
			lanes[i] = r.frozen(i, poisonLane(width))
		default:
			n, _ := ir.AsInt(leaf)
			lanes[i] = lane{circuit.Constant(n), circuit.False}
		}
	}
	return lanes
}

// definedValueOf is valueOf for an operand that must not be poison.
func (r *run) definedValueOf(v ir.Value) value {
	lanes := r.valueOf(v)
	r.undefinedIf(r.anyPoison(lanes))
	return lanes
}

func (r *run) frozen(index int, l lane) lane {
	if l.poison == circuit.False {
		return l
	}
	c := choice{number: len(r.choices), lane: index, operand: l.bits, matters: r.And(r.reached, l.poison)}
	c.picked = r.pick(c)
	r.choices = append(r.choices, c)
	return lane{r.Select(l.poison, c.picked, l.bits), circuit.False}
}

// promised applies the attributes of an argument or a result.
func (r *run) promised(v value, sets ...*ir.AttrSet) value {
	for _, attrs := range sets {
		if attr, ok := attrs.Get(ir.AttrRange); ok {
			v = r.within(v, attr.Bounds)
		}
	}
	for _, attrs := range sets {
		if attrs.Has(ir.AttrNoUndef) {
			r.undefinedIf(r.anyPoison(v))
		}
	}
	return v
}

// within makes poison of each lane that is in none of some ranges, which are given as pairs of bounds.
func (r *run) within(v value, bounds []apint.Int) value {
	narrowed := make(value, len(v))
	for i, l := range v {
		inside := circuit.False
		for j := 0; j < len(bounds); j += 2 {
			inside = r.Or(inside, r.InRange(l.bits, apint.NewRange(bounds[j], bounds[j+1])))
		}
		narrowed[i] = r.poisonedIf(inside.Not(), l)
	}
	return narrowed
}

func (r *run) phi(in *ir.Instr) (merged value) {
	for _, e := range r.edges[in.Block()] {
		merged = r.choose(e.taken, r.valueOf(in.IncomingFrom(e.from)), merged)
	}
	return merged
}

func (r *run) terminator(in *ir.Instr) {
	jumpIf := func(condition bit, to *ir.Block) {
		r.edges[to] = append(r.edges[to], edge{in.Block(), r.And(r.reached, condition), r.turns})
	}
	switch {
	case in.Op() == ir.Unreachable:
		r.undefinedIf(circuit.True)
	case in.Op() == ir.Ret:
		r.ret(in)
	case in.Op() == ir.Switch:
		tested, matched := r.definedValueOf(in.Operand(0))[0].bits, circuit.False
		for i := range in.NumCases() {
			number, to := in.Case(i)
			matches := r.Equal(tested, r.valueOf(number)[0].bits)
			jumpIf(matches, to)
			matched = r.Or(matched, matches)
		}
		jumpIf(matched.Not(), in.Succ(0))
	case in.IsCondBr():
		condition := r.definedValueOf(in.Operand(0))[0].bits[0]
		jumpIf(condition, in.Succ(0))
		jumpIf(condition.Not(), in.Succ(1))
	default:
		jumpIf(circuit.True, in.Succ(0))
	}
}

func (r *run) ret(in *ir.Instr) {
	f := r.function
	r.undefinedIf(circuit.Bool(f.HasAttr(ir.AttrNoReturn)))
	r.returns = r.Or(r.returns, r.reached)
	if in.NumOperands() == 0 {
		return
	}
	result := r.promised(r.valueOf(in.Operand(0)), f.Attrs().Ret)
	for _, arg := range f.Args() {
		if arg.Attrs().Has(ir.AttrReturned) && arg.Type() == f.ResultType() {
			r.undefinedIf(r.mayReplace(result, r.values[arg]).Not())
		}
	}
	r.result = r.choose(r.reached, result, r.result)
}
