package dataflow

// An expression is a binary operation, such as %a + %b. Its variables are stack slots and SSA values.
//
// A front end writes a + b as two loads and an add, with new loads each time. So a load stands for its slot, and
// an operation on such loads for its own expression, for as long as the block goes on without a store to the slot.

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// AvailableExpressions asks which expressions every path has computed since it last wrote one of their variables.
func AvailableExpressions(f *ir.Function) *Problem {
	return aboutExpressions(&Problem{Title: "Available expressions", Function: f, IsMust: true})
}

// VeryBusyExpressions asks which expressions every path will compute before it writes one of their variables.
func VeryBusyExpressions(f *ir.Function) *Problem {
	return aboutExpressions(&Problem{Title: "Very busy expressions", Function: f, IsMust: true, IsBackward: true})
}

func aboutExpressions(p *Problem) *Problem {
	f := p.Function
	r := reader{slots: slotsOf(f), names: print.New(f.Module())}
	known := map[string]Fact{}
	mentions := map[*ir.Instr][]Fact{} // of each variable
	p.FactOf = map[*ir.Instr]Fact{}
	for in := range f.Instrs() {
		t := r.read(in)
		if !in.Op().IsBinary() {
			continue
		}
		key := r.names.Type(in.Type()) + " " + t.key
		if _, isKnown := known[key]; !isKnown {
			known[key] = p.addFact(t.text)
			for _, variable := range t.variables {
				mentions[variable] = append(mentions[variable], known[key])
			}
		}
		p.FactOf[in] = known[key]
	}
	p.effect = func(in *ir.Instr) (spoiled, computed []Fact) {
		if fact, isExpression := p.FactOf[in]; isExpression {
			computed = []Fact{fact}
		}
		if r.slots.Has(in) {
			return nil, nil // an alloca puts nothing in its slot
		}
		written := cmp.Or(r.slots.accessedBy(in, ir.Store), in)
		return mentions[written], computed
	}
	return p
}

// term is an expression, or an operand of one.
type term struct {
	text       string
	key        string // the same for a + b and b + a
	isCompound bool
	variables  []*ir.Instr // arguments are left out, since nothing writes them
	loads      []*ir.Instr // that stand for slots in it
}

// longestOperand keeps a chain of operations from making ever longer expressions.
const longestOperand = 60

var symbols = map[ir.Opcode]string{
	ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.SDiv: "/", ir.FAdd: "+", ir.FSub: "-", ir.FMul: "*", ir.FDiv: "/",
}

// reader goes through a function's instructions in order, and finds the term that each stands for.
type reader struct {
	slots    *slots
	names    *print.Printer
	terms    ir.InstrMap[term]
	latestTo ir.InstrMap[*ir.Instr] // the last store that has been read, for each slot
}

func (r *reader) read(in *ir.Instr) (t term) {
	if slot := r.slots.accessedBy(in, ir.Store); slot != nil {
		r.latestTo.Set(slot, in)
	}
	switch slot := r.slots.accessedBy(in, ir.Load); {
	case slot != nil:
		t = r.leaf(slot)
		t.loads = []*ir.Instr{in}
	case in.Op().IsCast():
		t = r.operand(in, 0)
		before, after := in.Op().String()+"(", " to "+r.names.Type(in.Type())+")"
		t.text, t.key, t.isCompound = before+t.text+after, before+t.key+after, false
	case in.Op().IsBinary():
		t = binary(in.Op(), r.operand(in, 0), r.operand(in, 1))
	}
	r.terms.Set(in, t)
	return t
}

func (r *reader) operand(user *ir.Instr, i int) term {
	if in := ir.AsInstr(user.Operand(i)); in != nil && in.Block() == user.Block() {
		t := r.terms.Get(in)
		if len(t.loads) > 0 && len(t.text) <= longestOperand && !slices.ContainsFunc(t.loads, r.isOutdated) {
			return t
		}
	}
	return r.leaf(user.Operand(i))
}

func (r *reader) isOutdated(load *ir.Instr) bool {
	store := r.latestTo.Get(ir.AsInstr(load.Address()))
	return store != nil && store.Block() == load.Block() && load.ComesBefore(store)
}

func (r *reader) leaf(v ir.Value) term {
	t := term{text: r.names.Ref(v), key: r.names.Ref(v)}
	if in := ir.AsInstr(v); in != nil {
		t.variables = []*ir.Instr{in}
	}
	return t
}

func binary(op ir.Opcode, x, y term) term {
	symbol := " " + cmp.Or(symbols[op], op.String()) + " "
	first, second := x.key, y.key
	if op.IsCommutative() && first > second {
		first, second = second, first
	}
	return term{
		text: x.asOperand() + symbol + y.asOperand(), key: "(" + first + symbol + second + ")", isCompound: true,
		variables: slices.Concat(x.variables, y.variables), loads: slices.Concat(x.loads, y.loads),
	}
}

func (t term) asOperand() string {
	if t.isCompound {
		return "(" + t.text + ")"
	}
	return t.text
}
