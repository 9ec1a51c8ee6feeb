package circuit

// Asking the solver for inputs that make a wire true.

import (
	"context"
	"errors"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/optplay/optplay/ir/apint"
)

// ErrGaveUp is what [Circuit.Solve] returns when its budget is spent.
var ErrGaveUp = errors.New("the solver gave up")

// Budget is the effort that some searches share. It is counted in work and not in time, so that an answer does not
// depend on the machine.
type Budget struct {
	Context context.Context
	Slices  int    // that are left, each of 20,000 propagations: a few milliseconds
	Yield   func() // is called after each, if it is not nil
}

// Solve looks for inputs that make the goal true. The model is nil if there are none.
func (c *Circuit) Solve(goal Bit, budget *Budget) (*Model, error) {
	if goal == False {
		return nil, nil
	}
	// Many proofs hold whatever a product or a quotient is. A model that is found so means nothing.
	if len(c.costly) > 0 {
		model, err := c.formula(goal, c.costly).solve(budget.Part(4))
		if model == nil && err == nil {
			return nil, nil
		}
	}
	return c.formula(goal, nil).solve(budget)
}

// Part is a budget for a side search, of a fraction of what is left. Its work is extra.
func (b Budget) Part(oneIn int) *Budget {
	b.Slices = (b.Slices + oneIn - 1) / oneIn
	return &b
}

func (f *formula) solve(budget *Budget) (*Model, error) {
	for budget.Slices > 0 {
		if err := budget.Context.Err(); err != nil {
			return nil, err
		}
		// The solver looks at the clock after each slice, and keeps what it has learnt.
		switch f.solver.Try(time.Nanosecond) {
		case 1:
			return f.model(), nil
		case -1:
			return nil, nil
		}
		if budget.Slices--; budget.Yield != nil {
			budget.Yield()
		}
	}
	return nil, ErrGaveUp
}

// formula is the clauses of the gates that a goal depends on (Tseitin's transformation). The library's own
// translation recurses, which a browser's stack does not allow.
type formula struct {
	*Circuit
	solver  *gini.Gini
	numbers []z.Var // in the solver, of each gate that it knows
	count   z.Var
}

// formula takes the cut wires for inputs.
func (c *Circuit) formula(goal Bit, cut map[z.Var]bool) *formula {
	f := &formula{Circuit: c, solver: gini.New(), numbers: make([]z.Var, goal.Var()+1)}
	f.clause(True)
	f.clause(goal)
	// A gate comes after its operands, so one sweep down meets all that are needed.
	for v := goal.Var(); v > True.Var(); v-- {
		gate := v.Pos()
		a, b := c.gates.Ins(gate)
		if f.numbers[v] == 0 || a == z.LitNull || cut[v] {
			continue
		}
		if condition, then, otherwise, ok := c.asChoice(a, b); ok && !cut[a.Var()] && !cut[b.Var()] {
			f.clause(condition.Not(), then.Not(), gate)
			f.clause(condition.Not(), then, gate.Not())
			f.clause(condition, otherwise.Not(), gate)
			f.clause(condition, otherwise, gate.Not())
			continue
		}
		f.clause(gate.Not(), a)
		f.clause(gate.Not(), b)
		f.clause(gate, a.Not(), b.Not())
	}
	return f
}

// asChoice recognizes the three gates of an If or an Xor in "a and b", since one variable will do for them.
func (c *Circuit) asChoice(a, b Bit) (condition, then, otherwise Bit, ok bool) {
	a1, a2 := c.gates.Ins(a)
	b1, b2 := c.gates.Ins(b)
	if a.IsPos() || b.IsPos() || a1 == z.LitNull || b1 == z.LitNull {
		return
	}
	for _, order := range [...][4]Bit{{a1, a2, b1, b2}, {a1, a2, b2, b1}, {a2, a1, b1, b2}, {a2, a1, b2, b1}} {
		if order[0] == order[2].Not() {
			return order[0], order[1].Not(), order[3].Not(), true
		}
	}
	return
}

func (f *formula) clause(bits ...Bit) {
	for _, b := range bits {
		number := &f.numbers[b.Var()]
		if *number == 0 {
			f.count++
			*number = f.count
		}
		if b.IsPos() {
			f.solver.Add(number.Pos())
		} else {
			f.solver.Add(number.Neg())
		}
	}
	f.solver.Add(z.LitNull)
}

func (f *formula) model() *Model {
	m := &Model{circuit: f.Circuit, inputs: make([]bool, len(f.numbers))}
	for v, number := range f.numbers {
		m.inputs[v] = number != 0 && f.solver.Value(number.Pos())
	}
	return m
}

// Model is a value for each input of a circuit. Those that the goal did not depend on are false.
type Model struct {
	circuit *Circuit
	inputs  []bool
	wires   []bool
}

// Holds gives the value of any wire, also of one that was made after the search.
func (m *Model) Holds(b Bit) bool {
	if int(b.Var()) >= len(m.wires) {
		m.wires = make([]bool, m.circuit.gates.Len())
		copy(m.wires, m.inputs)
		m.circuit.gates.Eval(m.wires)
	}
	return m.wires[b.Var()] == b.IsPos()
}

// Value gives the value of a word.
func (m *Model) Value(w Word) apint.Int { return w.number(m.Holds) }

// HoldsExcept is true where every input so far is as in the model, apart from the free ones.
func (m *Model) HoldsExcept(free []Word) Bit {
	isFree := map[Bit]bool{}
	for _, w := range free {
		for _, b := range w {
			isFree[b] = true
		}
	}
	var same []Bit
	for _, v := range m.circuit.gates.InPos(nil) {
		if input := z.Var(v).Pos(); !isFree[input] {
			same = append(same, m.circuit.Xor(input, Bool(!m.Holds(input))))
		}
	}
	return m.circuit.And(same...)
}
