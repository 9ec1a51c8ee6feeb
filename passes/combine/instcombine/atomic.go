// Atomic updates, fences, and accesses under a mask.

package instcombine

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/intrinsic"
)

func atomicPeepholes() []peephole {
	return []peephole{
		{name: "standard-update", sentence: "An update that always stores one value is an exchange, and one that changes nothing has one form.",
			on: ops(ir.AtomicRMW), apply: (*combiner).standardUpdate},
		{name: "weaker-fence", sentence: "The fence next to this one orders as much.",
			on: ops(ir.Fence), apply: (*combiner).weakerFence},
		{name: "select-masked-load", sentence: "The load itself can supply the lanes that it does not read.",
			on: ops(ir.Select), apply: (*combiner).selectMaskedLoad},
		{name: "known-mask", sentence: "The mask is constant, so it is known which lanes are accessed.",
			calls: ids(intrinsic.MaskedLoad, intrinsic.MaskedStore, intrinsic.MaskedGather, intrinsic.MaskedScatter), apply: (*combiner).knownMask},
	}
}

// effectOfUpdate reports whether an atomicrmw with a constant keeps every value, or always stores that constant.
func (c *combiner) effectOfUpdate(op ir.RMWOp, k ir.Value) (keeps, overwrites bool) {
	if x, ok := ir.AsFloatOrSplat(k); ok && !k.Type().IsVector() {
		switch op {
		case ir.RMWFAdd, ir.RMWFSub:
			return x.IsZero() && x.IsNegative() == (op == ir.RMWFAdd), x.IsNaN()
		case ir.RMWFMax, ir.RMWFMin:
			return false, x.IsInf() && x.IsNegative() == (op == ir.RMWFMin)
		}
	}
	switch n, ok := ir.AsInt(k); {
	case !ok:
	case op == ir.RMWAdd, op == ir.RMWSub, op == ir.RMWXor:
		return n.IsZero(), false
	case op == ir.RMWOr, op == ir.RMWUMax:
		return n.IsZero(), n.IsAllOnes()
	case op == ir.RMWAnd, op == ir.RMWUMin:
		return n.IsAllOnes(), n.IsZero()
	case op == ir.RMWMax:
		return n.IsSignedMin(), n.IsSignedMax()
	case op == ir.RMWMin:
		return n.IsSignedMax(), n.IsSignedMin()
	}
	return false, false
}

func (c *combiner) standardUpdate(update *ir.Instr) ir.Value {
	atomic, t := update.Atomic(), update.Type()
	switch keeps, overwrites := c.effectOfUpdate(atomic.Op, update.Operand(1)); {
	case update.IsVolatile():
		return nil
	case overwrites:
		atomic.Op = ir.RMWXchg
	case keeps && t.IsInt() && atomic.Op != ir.RMWOr:
		atomic.Op = ir.RMWOr
		update.SetOperand(1, ir.Zero(t))
	case keeps && atomic.Op == ir.RMWFSub:
		atomic.Op = ir.RMWFAdd
		update.SetOperand(1, ir.ConstFloat(t, apfloat.Zero(t.Format(), true)))
	default:
		return nil
	}
	update.SetAtomic(atomic)
	return update
}

func (c *combiner) weakerFence(fence *ir.Instr) ir.Value {
	own := fence.Atomic()
	for _, neighbour := range []*ir.Instr{fence.Next(), fence.Prev()} {
		if neighbour == nil || neighbour.Op() != ir.Fence || neighbour.Atomic().Scope != own.Scope || neighbour.Attachments() != nil {
			continue
		}
		// What a scope of a target's own orders is not known.
		isKnownScope := own.Scope == "" || own.Scope == "singlethread"
		if other := neighbour.Ordering(); other == own.Ordering || (isKnownScope && other >= ir.AcqRel && other > own.Ordering) {
			return c.drop()
		}
	}
	return nil
}

func (c *combiner) selectMaskedLoad(choice *ir.Instr) ir.Value {
	for arm := 1; arm <= 2; arm++ {
		load := once(choice.Operand(arm), ir.Call)
		if load == nil || (load.Intrinsic() != intrinsic.MaskedLoad && load.Intrinsic() != intrinsic.MaskedGather) {
			continue
		}
		mask, other := load.Operand(1), choice.Operand(3-arm)
		isItsMask := (arm == 1 && mask == choice.Operand(0)) || (arm == 2 && facts.Not(mask) == choice.Operand(0))
		isPlainLoad := arm == 1 && load.Intrinsic() == intrinsic.MaskedLoad
		mayRefill := isPlainLoad || ir.IsUndefOrPoison(load.Operand(2)) || load.Operand(2) == other
		if isItsMask && mayRefill && ir.AsInstr(other) == nil {
			return c.setOperand(load, 2, other)
		}
	}
	return nil
}

func (c *combiner) knownMask(call *ir.Instr) ir.Value {
	isStore := call.Type().IsVoid()
	address, mask, data := 0, call.Operand(1), 2
	if isStore {
		address, mask, data = 1, call.Operand(2), 0
	}
	p, align := call.Operand(address), max(argAlign(call, address), 1)
	switch isContiguous := p.Type().IsPointer(); {
	case ir.IsZero(mask) && isStore:
		return c.drop()
	case ir.IsZero(mask):
		return call.Operand(data)
	case ir.IsAllOnes(mask) && isContiguous && isStore:
		copyAccessTags(c.b.Add(ir.NewStore(call.Operand(data), p, align), ""), call)
		return c.drop()
	case ir.IsAllOnes(mask) && isContiguous:
		return copyAccessTags(ir.NewLoad(call.Type(), p, align), call)
	case isContiguous && !isStore && !call.Type().IsScalable() && c.q.IsDereferenceable(p, call.Type().StoreSize(), align):
		return ir.NewSelect(mask, c.b.Add(ir.NewLoad(call.Type(), p, align), "unmaskedload"), call.Operand(data))
	case lanesOf(mask) == nil || !isStore:
		return nil
	}
	written := apint.Zero(laneCount(mask))
	for i, lane := range lanesOf(mask) {
		if !ir.IsZero(lane) {
			written = written.SetBit(i)
		}
	}
	if better, _ := c.demandLanes(call.Operand(data), written, 0); better != nil {
		return c.setOperand(call, data, better)
	}
	return nil
}
