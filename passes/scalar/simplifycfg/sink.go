package simplifycfg

// Sinking: what the predecessors of a block all end with moves into that block, with phis for the operands that differ.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// A sinking is the rows that can move, the last instructions first.
type sinking struct {
	rows []row
	// merges has, for a use in the first predecessor, the value in each predecessor that a phi would merge.
	merges map[*ir.Use][]ir.Value
}

func (s *simplifier) sink(b *ir.Block) bool {
	if b.HasOneUse() {
		return false
	}
	var jumps row
	var preds []*ir.Block
	for user := range b.Users() {
		if user.IsUncondBr() && user.Block() != b {
			jumps, preds = append(jumps, user), append(preds, user.Block())
		}
	}
	if len(jumps) < 2 {
		return false
	}
	plan := planSinking(b, jumps)
	needsBlock := len(jumps) < b.NumPreds()
	if !endsInUnreachable(b) {
		plan.trim()
		// A new block pays only for code that could not be made unconditional instead.
		if needsBlock && !slices.ContainsFunc(plan.rows, func(r row) bool { return !facts.Query{}.SafeToSpeculate(r[0]) }) {
			return false
		}
	}
	if len(plan.rows) == 0 {
		return false
	}
	if needsBlock {
		b = edit.CFG{}.SplitPreds(b, preds, ".sink.split")
	}
	for _, r := range plan.rows {
		s.cx.Did(r[0], "sank %v into %v: each predecessor ends with the same operation", r[0], b)
		sinkRow(r, b)
	}
	return true
}

func endsInUnreachable(b *ir.Block) bool {
	for range 8 {
		if b.Last().Op() == ir.Unreachable {
			return true
		}
		if b = b.UniqueSucc(); b == nil {
			break
		}
	}
	return false
}

func planSinking(b *ir.Block, jumps row) (p sinking) {
	r := jumps.step((*ir.Instr).Prev)
	if r == nil || !r.isOneOperation() {
		return p
	}
	p.merges = map[*ir.Use][]ir.Value{}
	for phi := range b.Phis() {
		u := phi.OperandUse(slices.Index(phi.IncomingBlocks(), jumps[0].Block()))
		for _, jump := range jumps {
			p.merges[u] = append(p.merges[u], phi.IncomingFrom(jump.Block()))
		}
	}
	for ; r != nil && p.admit(r, b); r = r.step((*ir.Instr).Prev) {
		p.rows = append(p.rows, r)
	}
	return p
}

func (r row) operands(i int) []ir.Value {
	values := make([]ir.Value, len(r))
	for k, in := range r {
		values[k] = in.Operand(i)
	}
	return values
}

func (r row) is(values []ir.Value) bool {
	return slices.EqualFunc(r, values, func(in *ir.Instr, v ir.Value) bool { return in == v })
}

func allEqual(values []ir.Value) bool {
	return !slices.ContainsFunc(values, func(v ir.Value) bool { return v != values[0] })
}

// admit reports whether a row can become one instruction in b, once the rows after it have.
func (p *sinking) admit(r row, b *ir.Block) bool {
	first, uses := r[0], r[0].NumUses()
	canMove := func(in *ir.Instr) bool {
		return in.Op() != ir.Phi && in.Op() != ir.Alloca && !in.Op().IsEHPad() && !in.Type().IsTokenLike() && mayMerge(in) && in.NumUses() == uses
	}
	if !r.all(canMove) || !r.isOneOperation() {
		return false
	}
	for u := range first.Uses() {
		if !r.is(p.merges[u]) {
			return false
		}
	}
	for i := range first.NumOperands() {
		values := r.operands(i)
		switch {
		case values[0].Type().IsTokenLike(), slices.ContainsFunc(values, isAssembly):
			return false
		case allEqual(values) && !definedIn(values[0], b):
		case !acceptsPhi(first, i, values):
			return false
		default:
			p.merges[first.OperandUse(i)] = values
		}
	}
	return true
}

func isAssembly(v ir.Value) bool {
	c := ir.AsConst(v)
	return c != nil && c.Kind() == ir.AsmConst
}

// acceptsPhi reports whether an operand may be a phi of these values, and would be no slower for it.
func acceptsPhi(in *ir.Instr, operand int, values []ir.Value) bool {
	isPinned := func(v ir.Value) bool {
		slot := ir.AsInstr(v)
		arg, _ := v.(*ir.Arg)
		return v.Type().Kind() == ir.MetadataType || slot != nil && slot.Has(ir.SwiftError) || arg != nil && arg.Attrs().Has(ir.AttrSwiftError)
	}
	if in.IsLifetimeMarker() || slices.ContainsFunc(values, isPinned) {
		return false
	}
	if !slices.ContainsFunc(values, ir.IsConstant) {
		return true
	}
	switch op := in.Op(); {
	case op.IsCall():
		return operand < in.NumArgs() && (in.CalledFunction() == nil || !in.CalledFunction().IsIntrinsic())
	case op == ir.GetElementPtr:
		for i, step := range ir.IndexSteps(in) {
			if i <= operand && step.Struct != nil {
				return false
			}
		}
	}
	return !in.Op().IsIntDivRem() || operand == 0
}

// trim keeps the rows that each add at most one phi. Giving up a row can cost those after it a phi more.
func (p *sinking) trim() {
	for i := 0; i < len(p.rows); i++ {
		if !p.pays(p.rows[i]) {
			p.rows, i = p.rows[:i], -1
		}
	}
}

func (p *sinking) pays(r row) bool {
	phis := 0
	for i, v := range r[0].Operands() {
		values := p.merges[r[0].OperandUse(i)]
		if values == nil || slices.ContainsFunc(p.rows, func(other row) bool { return other.is(values) }) {
			continue
		}
		// An access can compute a getelementptr itself, but not one behind a phi.
		isGEP := func(v ir.Value) bool { return ir.AsOperator(v) != nil && ir.AsOperator(v).Op() == ir.GetElementPtr }
		if phis++; (r[0].Op() == ir.Load || r[0].Op() == ir.Store) && v == r[0].Address() && slices.ContainsFunc(values, isGEP) {
			return false
		}
	}
	return phis <= 1
}

func sinkRow(r row, b *ir.Block) {
	kept := r[0]
	users := slices.Collect(kept.Users())
	for i := range kept.NumOperands() {
		if values := r.operands(i); !allEqual(values) || definedIn(values[0], b) {
			phi := ir.NewPhi(values[0].Type(), len(r))
			b.Prepend(phi.Named(values[0].Name() + ".sink"))
			for k, in := range r {
				phi.AddIncoming(values[k], in.Block())
			}
			kept.SetOperand(i, phi)
		}
	}
	kept.Remove()
	b.InsertAtTop(kept)
	r.fuse()
	for _, phi := range users {
		phi.ReplaceWith(kept)
	}
}
