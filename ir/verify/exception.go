// Exception handling: what may lead to a pad, and how funclets nest.

package verify

import "github.com/optplay/optplay/ir"

func (c *checker) exceptionType(t *ir.Type) {
	c.require(c.body.function.Extra(ir.Personality) != nil, "a function that handles exceptions needs a personality")
	if c.body.exception == nil {
		c.body.exception = t
	}
	c.require(c.body.exception == t, "all landingpads and resumes of a function must agree in type")
}

func (c *checker) pad(in *ir.Instr) {
	b := in.Block()
	c.require(in == b.FirstNonPhi(), "a pad must come first in its block, after any phis")
	c.require(!b.IsEntry(), "the entry block cannot be a pad")
	if in.Op() == ir.LandingPad {
		c.landingPad(in)
		return
	}
	c.require(c.body.function.Extra(ir.Personality) != nil, "a function that handles exceptions needs a personality")
	c.require(in.Type().IsToken(), "this pad gives a token")
	parent := parentPad(in)
	if in.Op() == ir.CatchPad {
		choice := ir.AsOp(parent, ir.CatchSwitch)
		c.require(choice != nil, "a catchpad must be within a catchswitch")
		c.require(!b.HasUses() || b.UniquePred() == choice.Block(), "only its catchswitch can lead to a catchpad")
		c.require(choice.UnwindDest() != b, "a catchswitch cannot unwind to one of its handlers")
	} else {
		c.require(isNone(parent) || isFunclet(parent), "this pad must be within none, a catchpad or a cleanuppad")
		for pred := range b.Preds() {
			c.unwindEdge(pred.Terminator(), in)
		}
	}
	if in.Op() == ir.CatchSwitch {
		c.catchSwitch(in)
	} else {
		c.funcletExits(in)
	}
}

func (c *checker) landingPad(in *ir.Instr) {
	c.exceptionType(in.Type())
	c.require(in.NumOperands() > 0 || in.Has(ir.Cleanup), "a landingpad needs a clause, or cleanup")
	for _, clause := range in.Operands() {
		t := clause.Type()
		c.require(ir.IsConstant(clause) && (t.IsPointer() || t.IsArray() && !ir.IsUndefOrPoison(clause)), "a clause must be a constant pointer, or an array of them")
	}
	for pred := range in.Block().Preds() {
		if edge := pred.Terminator(); edge.Op() != ir.Invoke || edge.Succ(0) == in.Block() {
			c.fail("only the unwind edge of an invoke can lead to a landingpad, but ", pred, " branches to it")
		}
	}
}

func (c *checker) catchSwitch(in *ir.Instr) {
	c.unwindsToFunclet(in)
	first := 0
	if in.Has(ir.HasUnwindDest) {
		first++
	}
	c.require(first < in.NumSuccs(), "a catchswitch needs a handler")
	for i := first; i < in.NumSuccs(); i++ {
		c.require(in.Succ(i).FirstNonPhi().Op() == ir.CatchPad, "a catchswitch's handlers must start with catchpad")
	}
}

func (c *checker) unwindsToFunclet(in *ir.Instr) {
	dest := in.UnwindDest()
	c.require(dest == nil || dest.IsEHPad() && dest.FirstNonPhi().Op() != ir.LandingPad,
		"this must unwind to a catchswitch or a cleanuppad")
}

func isNone(v ir.Value) bool { return v.Type().IsToken() && ir.IsZero(v) }

func isFunclet(v ir.Value) bool {
	return ir.AsOp(v, ir.CatchPad) != nil || ir.AsOp(v, ir.CleanupPad) != nil
}

func isPad(v ir.Value) bool { return isFunclet(v) || ir.AsOp(v, ir.CatchSwitch) != nil }

func parentPad(pad *ir.Instr) ir.Value {
	if pad.Op() == ir.CatchSwitch {
		return pad.Operand(0)
	}
	return pad.Operand(pad.NumOperands() - 1)
}

// unwindEdge checks that an edge leaves any number of pads and then enters exactly one.
func (c *checker) unwindEdge(edge, to *ir.Instr) {
	var from ir.Value
	switch edge.Op() {
	case ir.Invoke:
		c.require(edge.Succ(0) != to.Block(), "only an unwind edge can lead to a pad")
		if callee := edge.CalledFunction(); callee != nil && callee.IsIntrinsic() && edge.HasFnAttr(ir.AttrNoUnwind) {
			return
		}
		from = ir.Zero(to.Type())
		for _, bundle := range edge.Bundles() {
			if bundle.Tag == "funclet" && len(bundle.Operands) > 0 {
				from = bundle.Operands[0]
			}
		}
	case ir.CleanupRet:
		from = edge.Operand(0)
		c.require(from != parentPad(to), "a cleanupret must leave its cleanup")
	case ir.CatchSwitch:
		from = edge
	default:
		c.fail("only an unwind edge can lead to a pad")
	}
	for depth := 0; from != parentPad(to); depth++ {
		c.require(from != to, "a pad cannot handle the exceptions that are raised in it")
		c.require(isPad(from), "an unwind edge can enter only one pad")
		c.require(depth <= c.body.function.NumBlocks(), "pads are nested in a cycle")
		from = parentPad(from.(*ir.Instr))
	}
}

// funcletExits checks that exceptions that leave a funclet all go to one place.
func (c *checker) funcletExits(pad *ir.Instr) {
	var exit *ir.Instr
	for user := range pad.Users() {
		dest := user.UnwindDest()
		if dest == nil && user.Op() != ir.CleanupRet {
			continue
		}
		if dest != nil && isPad(dest.FirstNonPhi()) && parentPad(dest.FirstNonPhi()) == pad {
			continue
		}
		c.require(exit == nil || exit.UnwindDest() == dest, "all exceptions that leave a funclet must unwind to one place")
		exit = user
	}
	if exit != nil && pad.Op() == ir.CatchPad {
		c.require(exit.UnwindDest() == parentPad(pad).(*ir.Instr).UnwindDest(), "a catchpad must unwind to where its catchswitch does")
	}
}
