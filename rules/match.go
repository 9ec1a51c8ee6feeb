// The matcher. It visits a pattern's nodes in preorder, and backtracks over commuted operands.
// Which node binds each name and type is known in advance, so there is nothing to undo.

package rules

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// Apply finds the first rule that matches an operation, and returns its result, or nil.
//
// Each new instruction is given to place, operands first, which must put it before the one that is
// being replaced. It returns the instruction, or else erases it and returns an equal value. While
// place is nil, rules that create instructions are passed over.
func (t *Table) Apply(o Operation, q facts.Query, place func(*ir.Instr) ir.Value) (ir.Value, *Rule) {
	return t.apply(&o, q, place, nil)
}

// ApplyOrRefuse is Apply, and tells refused of each rule that matches but is wrong for these types and constants.
func (t *Table) ApplyOrRefuse(o Operation, q facts.Query, place func(*ir.Instr) ir.Value, refused func(rule *Rule, counterexample string)) (ir.Value, *Rule) {
	return t.apply(&o, q, place, refused)
}

func (t *Table) apply(o *Operation, q facts.Query, place func(*ir.Instr) ir.Value, refused func(*Rule, string)) (ir.Value, *Rule) {
	candidates := t.candidates(o)
	if len(candidates) == 0 {
		return nil, nil
	}
	var has [maxOperands]traits
	o.findTraits(&has)
	if candidates = nextFit(candidates, o, &has); candidates == nil {
		return nil, nil
	}
	var m matcher
	if m.root, m.query = *o, q; o.Instr != nil {
		m.values[0] = o.Instr
	}
	for ; candidates != nil; candidates = nextFit(candidates[1:], o, &has) {
		r := candidates[0].entry.rewrite()
		if r == m.rewrite {
			continue // the matcher has tried both orders
		}
		if m.rewrite = r; m.matchRoot() && m.canBuild(place != nil) && t.mayApply(&m, refused) {
			return m.build(place), r.rule
		}
	}
	return nil, nil
}

type matcher struct {
	env
	rewrite *rewrite
	root    Operation
}

func (m *matcher) canBuild(mayCreate bool) bool {
	if m.rewrite.result.kind != operation {
		return true
	}
	isCall := func(n *node) bool { return n.kind == operation && n.op.opcode == ir.Call }
	return mayCreate && (m.root.Instr != nil && m.root.Instr.Function() != nil || !slices.ContainsFunc(m.rewrite.fresh, isCall))
}

func (m *matcher) matchRoot() bool {
	n, o := m.rewrite.pattern[0], &m.root
	m.types[0] = o.Type
	return m.rewrite.types[0].allows(o.Type) && (!n.once || o.Instr != nil && o.Instr.HasOneUse()) &&
		m.matchOperation(n, o.Flags, o.Predicate, &o.Operands)
}

// matchFrom matches the nodes from a slot on, whose value is in place, and then the guard.
func (m *matcher) matchFrom(slot int) bool {
	for _, n := range m.rewrite.pattern[slot:] {
		v := m.values[n.slot]
		if n.kind == operation {
			in := ir.AsOp(v, n.op.opcode)
			return in != nil && m.matchInstr(n, in)
		}
		if n.kind == repeated && v != m.values[n.same.slot] || !m.matchType(n, v.Type()) || !m.matchLeaf(n, v) {
			return false
		}
	}
	return m.finish()
}

func (m *matcher) matchType(n *node, t *ir.Type) bool {
	if !n.bindsType {
		return m.types[n.typ] == t
	}
	m.types[n.typ] = t
	return m.rewrite.types[n.typ].allows(t)
}

func (m *matcher) matchInstr(n *node, in *ir.Instr) bool {
	if n.once && !in.HasOneUse() || in.Op() == ir.Call && plainIntrinsic(in) != n.op.intrinsic || !m.matchType(n, in.Type()) {
		return false
	}
	if n.isExposed() && in.Op() == ir.Call && hasPromises(in) {
		return false
	}
	var operands [maxOperands]ir.Value
	for i := range n.operands {
		operands[i] = in.Operand(i)
	}
	return m.matchOperation(n, in.Flags(), in.Predicate(), &operands)
}

// hasPromises reports whether a call may be poison for reasons that the checker knows nothing of.
func hasPromises(call *ir.Instr) bool {
	return call.HasRetAttr(ir.AttrRange) || call.HasRetAttr(ir.AttrNoFPClass) || call.Metadata(ir.MDRange) != nil ||
		call.HasArgAttr(0, ir.AttrRange) || call.HasArgAttr(0, ir.AttrNoFPClass)
}

func (m *matcher) matchOperation(n *node, flags ir.Flags, pred ir.Predicate, operands *[maxOperands]ir.Value) bool {
	if !flags.Has(n.flags) {
		return false
	}
	m.flags[n.slot] = flags
	for swap := range 1 + boolToInt(n.commutes()) {
		if swap > 0 {
			pred = pred.Swapped()
		}
		if n.preds != 0 && !n.preds.has(pred) {
			continue
		}
		m.preds[n.slot] = pred
		for i, operand := range n.operands {
			m.values[operand.slot] = operands[i]
		}
		if swap > 0 {
			m.values[n.operands[0].slot], m.values[n.operands[1].slot] = operands[1], operands[0]
		}
		if m.matchFrom(n.slot + 1) {
			return true
		}
	}
	return false
}

func (m *matcher) matchLeaf(n *node, v ir.Value) bool {
	c := ir.AsConst(v)
	switch {
	case n.kind == anyValue:
		return true
	case n.kind == repeated:
		return n.same.kind != symbol || n.poisonLanes || !slices.ContainsFunc(c.Operands(), isPoison)
	case c == nil:
		return false
	case n.kind == poison:
		return ir.IsPoison(c)
	case n.kind == undef:
		return c.Kind() == ir.UndefConst || ir.IsPoison(c) && n.poisonLanes
	case kindOf(c.Type()) == pointers:
		return ir.IsZero(c)
	}
	bits, uniform := numberIn(c, n.poisonLanes)
	if n.kind == computed {
		if !uniform {
			return false
		}
		wanted, fits := literalIn(c.Type(), n.value)
		return fits && wanted == bits
	}
	m.numbers[n.slot] = bits
	return uniform && (!n.byLane || c.Kind() != ir.AggregateConst) || n.byLane && m.matchLanes(n, c)
}

func isPoison(c ir.Constant) bool { return ir.IsPoison(c) }

// numberIn gives the bits of an integer or a float, or of the one that a vector repeats.
func numberIn(c *ir.Const, poisonLanes bool) (apint.Int, bool) {
	switch c.Kind() {
	case ir.IntConst, ir.FloatConst:
		return c.Int(), true
	case ir.ZeroConst:
		return apint.Zero(c.Type().Bits()), true
	case ir.SplatConst, ir.AggregateConst:
		var only ir.Constant
		for _, lane := range c.Operands() {
			if poisonLanes && ir.IsPoison(lane) {
				continue
			}
			if only != nil && lane != only {
				return apint.Int{}, false
			}
			only = lane
		}
		if element := ir.AsConst(only); element != nil {
			return numberIn(element, false)
		}
	}
	return apint.Int{}, false
}

// matchLanes accepts a vector of numbers. A lane may be poison if that makes the root's lane poison,
// and if the poison that the result then gets cannot make a division trap. As in opt, an fdiv allows none.
func (m *matcher) matchLanes(n *node, c *ir.Const) bool {
	if c.Kind() != ir.AggregateConst {
		return false
	}
	divides := slices.ContainsFunc(m.rewrite.fresh, func(n *node) bool { return n.kind == operation && n.op.opcode.IsIntDivRem() })
	allowsPoison := n.reachesRoot && !divides && m.root.Op != ir.FDiv
	for _, lane := range c.Operands() {
		element := ir.AsConst(lane)
		isNumber := element != nil && element.Kind() <= ir.FloatConst
		if !isNumber && !(allowsPoison && ir.IsPoison(lane)) {
			return false
		}
	}
	return true
}

// lanes is the number of lanes that need a look each: 1, unless a constant differs among them.
func (m *matcher) lanes() int {
	if m.rewrite.byLane {
		for _, n := range m.rewrite.pattern {
			if c := ir.AsConst(m.values[n.slot]); n.byLane && c.Kind() == ir.AggregateConst {
				return c.NumOperands()
			}
		}
	}
	return 1
}

// selectLane loads the constants of one lane. It reports false if one is poison.
func (m *matcher) selectLane(lane int) bool {
	if m.rewrite.byLane {
		for _, n := range m.rewrite.pattern {
			if c := ir.AsConst(m.values[n.slot]); n.byLane && c.Kind() == ir.AggregateConst {
				element := ir.AsConst(c.Operand(lane))
				if m.numbers[n.slot] = element.Int(); ir.IsPoison(element) {
					return false
				}
			}
		}
	}
	return true
}

// finish tests what is left once the shape has matched.
func (m *matcher) finish() bool {
	r, admitted := m.rewrite, false
	if m.failed = false; r.hasBitCast && !m.wellTyped(r.pattern) {
		return false // a bitcast between other shapes
	}
	lanes := m.lanes()
	if lanes > 1 && !m.isLanewise() {
		return false
	}
	for lane := range lanes {
		if m.selectLane(lane) {
			if admitted = m.deriveTypes(r) && m.admits(r) && m.survivesFlushing(); !admitted {
				break
			}
		}
	}
	return admitted
}

// isLanewise reports whether constants are all that depends on the lane.
func (m *matcher) isLanewise() bool {
	for _, d := range m.rewrite.derived {
		if d.width != nil || d.like < 0 {
			return false
		}
	}
	varies := func(e *expr) bool { return e.kind == variable && e.sort == constant && e.node.byLane }
	return !slices.ContainsFunc(m.rewrite.fresh, func(n *node) bool {
		return n.pred != nil && n.pred.has(varies) || n.byLane && n.typ < len(m.rewrite.types)-len(m.rewrite.derived) && !m.types[n.typ].IsVector()
	})
}
