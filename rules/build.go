// Builds the result of a rewrite that has matched.

package rules

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
)

func (m *matcher) build(place func(*ir.Instr) ir.Value) ir.Value {
	r := m.rewrite
	var made [maxNodes]ir.Value
	var flags [maxNodes]ir.Flags
	// Facts are asked before anything is placed, while the IR is as it was matched.
	for _, n := range r.fresh {
		if n.kind == operation {
			flags[n.slot] = m.flagsInAllLanes(n)
		}
	}
	for _, n := range r.fresh {
		switch t := m.types[n.typ]; n.kind {
		case poison:
			made[n.slot] = ir.Poison(t)
		case undef:
			made[n.slot] = ir.Undef(t)
		case computed:
			made[n.slot] = m.buildConstant(n)
		case repeated:
			if made[n.slot] = m.values[n.same.slot]; n.same.inResult {
				made[n.slot] = made[n.same.slot]
			}
		default:
			operands := make([]ir.Value, len(n.operands))
			for i, operand := range n.operands {
				operands[i] = made[operand.slot]
			}
			made[n.slot] = m.buildOperation(n, flags[n.slot], operands, place)
		}
	}
	return made[r.result.slot]
}

func (m *matcher) flagsInAllLanes(n *node) ir.Flags {
	flags := ir.OptionalFlags
	for lane := range m.lanes() {
		if m.selectLane(lane) {
			flags &= m.flagsOf(n)
		}
	}
	return flags
}

func (m *matcher) buildConstant(n *node) ir.Constant {
	t, lanes := m.types[n.typ], m.lanes()
	if !n.byLane || lanes == 1 {
		return constantOf(t, m.eval(n.value))
	}
	elements := make([]ir.Constant, lanes)
	for lane := range elements {
		if elements[lane] = ir.Poison(t.Elem()); m.selectLane(lane) {
			elements[lane] = constantOf(t.Elem(), m.eval(n.value))
		}
	}
	return ir.Aggregate(t, elements)
}

func (m *matcher) buildOperation(n *node, flags ir.Flags, operands []ir.Value, place func(*ir.Instr) ir.Value) ir.Value {
	var pred ir.Predicate
	if n.pred != nil {
		pred = m.predicateOf(n)
	}
	var module *ir.Module
	if n.op.opcode == ir.Call {
		module = m.root.Instr.Function().Module()
	}
	in := n.op.newInstr(module, m.types[n.typ], pred, operands)
	if in == nil {
		return operands[0]
	}
	in.SetFlags(flags)
	if c := fold.Evaluate(in); c != nil {
		in.Erase()
		return c
	}
	return place(in)
}

// newInstr gives nil where there is nothing to do, in a resize to the same width. Only a call needs the module.
func (o *operator) newInstr(module *ir.Module, t *ir.Type, pred ir.Predicate, operands []ir.Value) *ir.Instr {
	from := operands[0].Type()
	switch op := o.castFor(from.Bits(), t.Bits()); {
	case op == ir.NoOp:
		return nil
	case op.IsCompare():
		return ir.NewCompare(pred, operands[0], operands[1])
	case op != ir.Call:
		return ir.NewInstr(op, t, operands...)
	case o.signature == conversion:
		return ir.NewCall(module.Intrinsic(o.intrinsic, t, from), operands...)
	}
	return ir.NewCall(module.Intrinsic(o.intrinsic, from), operands...)
}
