// Phis that are dead, repeated, decided by a branch, or whose incoming values all do the same.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes/edit"
)

func phiPeepholes() []peephole {
	phi := func(name, sentence string, apply func(*combiner, *ir.Instr) ir.Value) peephole {
		return peephole{name: name, sentence: sentence, on: ops(ir.Phi), apply: apply}
	}
	return []peephole{
		phi("phi-of-zexts", "Every incoming value fits in the narrow type, so one extension after the phi is enough.", (*combiner).narrowPhi),
		phi("phi-of-like-operations", "Every edge does the same operation, so it can be done once, after the phi.", (*combiner).sinkOperationBelowPhi),
		phi("dead-phi-cycle", "This phi only feeds itself.", (*combiner).deadPhiCycle),
		phi("phi-tested-for-zero", "All that matters is whether the phi is zero, and this incoming value never is.", (*combiner).phiTestedForZero),
		phi("phi-web-of-one-value", "These phis only pass one value round among themselves.", (*combiner).phiWebValue),
		phi("order-phi-entries", "The phis of a block list their edges in the same order.", (*combiner).orderPhiEntries),
		phi("repeated-phi", "Another phi of this block merges the same values.", (*combiner).repeatedPhi),
		phi("phi-of-branch-condition", "Each incoming constant is the value that sent control down that edge.", (*combiner).phiOfCondition),
	}
}

func (c *combiner) narrowPhi(phi *ir.Instr) ir.Value {
	var narrow *ir.Type
	extended := 0
	for i := range phi.NumOperands() {
		v := phi.Operand(i)
		if ext := ir.AsOp(v, ir.ZExt); ext != nil && hasOneUser(ext) && (narrow == nil || narrow == ext.Operand(0).Type()) {
			narrow, extended = ext.Operand(0).Type(), extended+1
		} else if !isImmediate(v) {
			return nil
		}
	}
	if extended < 2 || extended == phi.NumOperands() || phi.Block().FirstInsertionPoint() == nil {
		return nil
	}
	values := phi.OperandValues()
	for i, v := range values {
		if ext := ir.AsInstr(v); ext != nil {
			values[i] = ext.Operand(0)
		} else if k, ok := ir.AsIntOrSplat(v); ok && k.ActiveBits() <= narrow.Scalar().Bits() {
			values[i] = ir.ConstAP(narrow, k.Trunc(narrow.Scalar().Bits()))
		} else {
			return nil
		}
	}
	return ir.NewCast(ir.ZExt, c.newPhi(phi, values).Named(edit.Suffixed(phi, ".shrunk")), phi.Type())
}

// likeOperations returns the incoming values of a phi if they are the same operation, and have no other user.
func likeOperations(phi *ir.Instr) []*ir.Instr {
	if phi.NumOperands() < 2 || phi.Block().FirstInsertionPoint() == nil {
		return nil
	}
	var all []*ir.Instr
	for i := range phi.NumOperands() {
		in := ir.AsInstr(phi.Operand(i))
		if in == nil || !hasOneUser(in) || i > 0 && !in.SameOperation(all[0]) {
			return nil
		}
		all = append(all, in)
	}
	return all
}

func differAt(all []*ir.Instr, operand int) bool {
	return slices.ContainsFunc(all, func(in *ir.Instr) bool { return in.Operand(operand) != all[0].Operand(operand) })
}

// worthSinking reports whether like operations can be merged, without more phis or a costlier operation.
func worthSinking(phi *ir.Instr, all []*ir.Instr) bool {
	first, differing := all[0], 0
	for i := range first.NumOperands() {
		if !differAt(all, i) {
			continue
		}
		differing++
		isConstant := func(in *ir.Instr) bool { return ir.IsConstant(in.Operand(i)) }
		isOtherType := func(in *ir.Instr) bool { return in.Operand(i).Type() != first.Operand(i).Type() }
		if slices.ContainsFunc(all, isOtherType) || first.Op() == ir.GetElementPtr && i > 0 && slices.ContainsFunc(all, isConstant) {
			return false
		}
	}
	switch op := first.Op(); {
	case op.IsCast():
		from := first.Operand(0).Type()
		return !from.IsInt() || !phi.Type().IsInt() || shouldChangeType(phi.Type(), from)
	case op == ir.GetElementPtr:
		return differing <= 1 && slices.ContainsFunc(all, func(gep *ir.Instr) bool { return !isStackSlot(gep) })
	case op == ir.Load:
		for i, load := range all {
			if !canSinkLoad(load, phi.IncomingBlock(i)) {
				return false
			}
		}
		return true
	default:
		return op == ir.InsertValue || op == ir.ExtractValue ||
			(op.IsBinary() || op.IsCompare()) && differing <= 1 && !(ir.IsConstant(first.Operand(1)) && differAt(all, 1))
	}
}

// isStackSlot reports whether v is a constant offset into an alloca, which costs nothing to compute.
func isStackSlot(v ir.Value) bool {
	gep := ir.AsOp(v, ir.GetElementPtr)
	if gep == nil || ir.AsOp(gep.Operand(0), ir.Alloca) == nil {
		return false
	}
	_, isConstant := ir.ConstantOffset(gep)
	return isConstant
}

func canSinkLoad(load *ir.Instr, from *ir.Block) bool {
	if !load.IsSimple() || load.Block() != from || writtenAfter(load) || isStackSlot(load.Address()) {
		return false
	}
	if arg, ok := load.Address().(*ir.Arg); ok && arg.Attrs().Has(ir.AttrSwiftError) {
		return false
	}
	// A phi of addresses would keep in memory a variable that is only loaded and stored.
	alloca := ir.AsOp(load.Address(), ir.Alloca)
	if alloca == nil {
		return true
	}
	for u := alloca.FirstUse(); u != nil; u = u.Next() {
		if op := u.Instr().Op(); op != ir.Load && (op != ir.Store || u.Index() == 0) {
			return !alloca.Has(ir.SwiftError)
		}
	}
	return false
}

func (c *combiner) sinkOperationBelowPhi(phi *ir.Instr) ir.Value {
	all := likeOperations(phi)
	if all == nil || !worthSinking(phi, all) {
		return nil
	}
	for i, operand := range all[0].Operands() {
		if !differAt(all, i) && !c.q.Dom.AvailableIn(operand, phi.Block()) {
			return nil
		}
	}
	merged := all[0].Clone()
	for i := range merged.NumOperands() {
		if differAt(all, i) {
			values := make([]ir.Value, len(all))
			for j, in := range all {
				values[j] = in.Operand(i)
			}
			merged.SetOperand(i, c.newPhi(phi, values).Named(edit.Suffixed(values[0], ".pn")))
		}
	}
	for _, in := range all[1:] {
		edit.IntersectFlags(merged, in)
		edit.CombineMetadata(merged, in, true)
		edit.SetMergedLoc(merged, merged.Loc(), in.Loc())
		if in.Op() == ir.Load {
			merged.SetAlign(min(merged.Align(), in.Align()))
		}
	}
	if merged.Op().IsCast() {
		merged.SetFlags(0)
	}
	return merged
}

const maxPhiWeb = 16

func (c *combiner) deadPhiCycle(phi *ir.Instr) ir.Value {
	if phi.HasOneUse() {
		step := phi.FirstUse().Instr()
		isPure := step.Op().IsBinary() || step.Op() == ir.FNeg || step.Op() == ir.GetElementPtr
		if isPure && step.HasOneUse() && step.FirstUse().Instr() == phi {
			return ir.Poison(phi.Type())
		}
	}
	web := append(make([]*ir.Instr, 0, maxPhiWeb), phi)
	for i := 0; i < len(web); i++ {
		for u := web[i].FirstUse(); u != nil; u = u.Next() {
			if user := u.Instr(); user.Op() != ir.Phi || len(web) == maxPhiWeb {
				return nil
			} else if !slices.Contains(web, user) {
				web = append(web, user)
			}
		}
	}
	return ir.Poison(phi.Type())
}

func (c *combiner) phiWebValue(phi *ir.Instr) (only ir.Value) {
	web := append(make([]*ir.Instr, 0, maxPhiWeb), phi)
	for i := 0; i < len(web); i++ {
		for j := range web[i].NumOperands() {
			switch v, other := web[i].Operand(j), ir.AsOp(web[i].Operand(j), ir.Phi); {
			case other == nil && (only == nil || only == v):
				only = v
			case other == nil || len(web) == maxPhiWeb:
				return nil
			case !slices.Contains(web, other):
				web = append(web, other)
			}
		}
	}
	if only == nil || !c.q.Dom.AvailableIn(only, phi.Block()) {
		return nil
	}
	return only
}

func isZeroTest(in *ir.Instr) bool {
	return in.Op() == ir.ICmp && in.Predicate().IsEquality() && ir.IsZero(in.Operand(1)) && !in.Has(ir.SameSign)
}

func (c *combiner) phiTestedForZero(phi *ir.Instr) (changed ir.Value) {
	uses := 0
	for u := phi.FirstUse(); u != nil; u = u.Next() {
		if uses++; uses > 2 || !phi.Type().IsInt() || !isZeroTest(u.Instr()) {
			return nil
		}
	}
	var nonZero ir.Value = ir.ConstInt(phi.Type(), 1)
	for _, v := range phi.Operands() {
		if k, ok := ir.AsInt(v); ok && !k.IsZero() {
			nonZero = v
			break
		}
	}
	for i, from := range phi.IncomingBlocks() {
		if v := phi.Operand(i); v != nonZero && c.q.At(from.Terminator()).IsNonZero(v) {
			changed = c.setOperand(phi, i, nonZero)
		}
	}
	return changed
}

func (c *combiner) orderPhiEntries(phi *ir.Instr) ir.Value {
	order := phi.Block().First().IncomingBlocks()
	if slices.Equal(order, phi.IncomingBlocks()) {
		return nil
	}
	values := make(map[*ir.Block]ir.Value, len(order))
	for v, from := range phi.Incoming() {
		values[from] = v
	}
	for i, from := range order {
		phi.SetIncomingBlock(i, from)
		phi.SetOperand(i, values[from])
	}
	return phi
}

func (c *combiner) repeatedPhi(phi *ir.Instr) ir.Value {
	const maxCompared = 256
	other := phi.Block().First()
	for n := 0; other.Op() == ir.Phi && n < maxCompared; other, n = other.Next(), n+1 {
		if other != phi && other.Type() == phi.Type() && other.Flags() == phi.Flags() && other.SameComputation(phi) &&
			slices.Equal(other.IncomingBlocks(), phi.IncomingBlocks()) {
			return other
		}
	}
	return nil
}

func (c *combiner) phiOfCondition(phi *ir.Instr) ir.Value {
	b := phi.Block()
	above := c.q.Dom.Idom(b)
	if above == nil || b.FirstInsertionPoint() == nil {
		return nil
	}
	branch := above.Terminator()
	if !branch.IsCondBr() && branch.Op() != ir.Switch || branch.Operand(0).Type() != phi.Type() {
		return nil
	}
	same, opposite := true, true
	for v, from := range phi.Incoming() {
		k, ok := ir.AsInt(v)
		if !ok {
			return nil
		}
		taken := c.edgeTaken(branch, from, b)
		tested := apint.FromBool(taken == 0)
		if branch.Op() == ir.Switch && taken > 0 {
			value, _ := branch.Case(taken - 1)
			tested = value.Int()
		} else if taken < 0 || branch.Op() == ir.Switch {
			return nil
		}
		if same, opposite = same && k == tested, opposite && k == tested.Not(); !same && !opposite {
			return nil
		}
	}
	if same {
		return branch.Operand(0)
	}
	return c.b.Not(branch.Operand(0), "")
}
