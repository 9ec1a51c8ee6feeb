// Moves an operation on a select or a phi to the values that it chooses from, where most of it simplifies.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/simplify"
)

func choicePeepholes() []peephole {
	arithmetic := ops(ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr,
		ir.And, ir.Or, ir.Xor, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv)
	return []peephole{
		{name: "call-into-choice", sentence: "Applied to each of the values that are chosen from, the call simplifies.",
			calls: ids(intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.Abs, intrinsic.Ctpop,
				intrinsic.Ctlz, intrinsic.Cttz, intrinsic.BSwap, intrinsic.BitReverse, intrinsic.UAddSat, intrinsic.USubSat,
				intrinsic.SAddSat, intrinsic.SSubSat, intrinsic.FAbs),
			apply: (*combiner).callIntoChoice},
		{name: "operation-on-phis", sentence: "On each edge one of the two phis has the value that changes nothing.",
			on: ops(ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor), apply: (*combiner).mergeComplementaryPhis},
		{name: "operation-on-constant-edge", sentence: "On one edge both phis are constants, so only the other edge needs the operation.",
			on: arithmetic, apply: (*combiner).operationOnConstantEdge},
		{name: "operation-into-choice", sentence: "Applied to each of the values that are chosen from, the operation simplifies.",
			on: arithmetic, apply: (*combiner).binaryIntoChoice},
		{name: "operation-on-parallel-selects", sentence: "Both operands choose by the same condition, and the operation simplifies on their arms.",
			on: arithmetic, apply: (*combiner).operationOnParallelSelects},
	}
}

func (c *combiner) intoChoice(in *ir.Instr, operand ir.Value) ir.Value {
	switch choice := ir.AsInstr(operand); {
	case choice == nil:
	case choice.Op() == ir.Select:
		return c.intoSelect(in, choice)
	case choice.Op() == ir.Phi:
		return c.intoPhi(in, choice)
	}
	return nil
}

func (c *combiner) binaryIntoChoice(in *ir.Instr) ir.Value {
	x, y := in.Operand(0), in.Operand(1)
	if in.Op().IsIntDivRem() {
		// The division will run on values that it did not see before, so it must not be able to trap.
		if k, ok := ir.AsIntOrSplat(y); ok && !k.IsZero() && !k.IsAllOnes() {
			return c.intoChoice(in, x)
		}
		if choice := ir.AsOp(y, ir.Select); choice != nil && isImmediate(x) && isImmediate(choice.Operand(1)) && isImmediate(choice.Operand(2)) {
			return c.intoArms(in, choice, true)
		}
		return nil
	}
	switch {
	case facts.Negated(in) != nil:
		return nil // it moves only where it is free, which is for another peephole to find
	case isImmediate(y) && in.Op() != ir.Sub:
		return c.intoChoice(in, x)
	case isImmediate(x) && (in.Op() == ir.Sub || ir.AsOp(y, ir.Select) != nil):
		return c.intoChoice(in, y)
	}
	if phi := ir.AsOp(x, ir.Phi); phi != nil && entersPhiWithAnyOperand(in.Op()) {
		if v := c.intoPhi(in, phi); v != nil {
			return v
		}
	}
	for _, operand := range [...]ir.Value{x, y} {
		if choice := once(operand, ir.Select); choice != nil && !isBoolean(choice) {
			if v := c.intoArms(in, choice, true); v != nil {
				return v
			}
		}
	}
	return nil
}

// entersPhiWithAnyOperand reports whether an operation on a phi is tried on each edge even if its right operand is no constant.
func entersPhiWithAnyOperand(op ir.Opcode) bool {
	return op.IsBitwise() || op == ir.Mul || op == ir.FAdd || op == ir.FMul
}

func (c *combiner) callIntoChoice(call *ir.Instr) ir.Value {
	if call.NumArgs() == 1 || isImmediate(call.Operand(1)) {
		return c.intoChoice(call, call.Operand(0))
	}
	for i := range 2 {
		if choice := ir.AsOp(call.Operand(i), ir.Select); choice != nil {
			if v := c.intoSelect(call, choice); v != nil {
				return v
			}
		}
	}
	return nil
}

// isSelectIdiom reports whether v is a select that computes a minimum, a maximum or an absolute value.
func isSelectIdiom(v ir.Value) bool {
	return ir.AsOp(v, ir.Select) != nil && facts.MatchSelect(v).ID != intrinsic.None
}

// intoSelect turns op(c ? x : y) into c ? op(x) : op(y), if one of those simplifies.
func (c *combiner) intoSelect(in, choice *ir.Instr) ir.Value {
	if !hasOneUser(choice) || isBoolean(choice) {
		return nil
	}
	if test := once(choice.Operand(0), ir.FCmp); test != nil {
		arms := choice.OperandValues()[1:]
		if slices.Contains(arms, test.Operand(0)) && slices.Contains(arms, test.Operand(1)) {
			return nil // a minimum or a maximum
		}
	}
	return c.intoArms(in, choice, false)
}

func (c *combiner) intoArms(in, choice *ir.Instr, needsBoth bool) ir.Value {
	arms := [2]ir.Value{c.simplifiedInArm(in, choice, 1), c.simplifiedInArm(in, choice, 2)}
	if arms[0] == nil && arms[1] == nil || needsBoth && (arms[0] == nil || arms[1] == nil) {
		return nil
	}
	for i := range arms {
		if arms[i] == nil {
			clone := in.Clone()
			clone.ReplaceOperand(choice, choice.Operand(i+1))
			clone.DropUBPromises()
			arms[i] = c.b.Add(clone, "")
		}
	}
	return selectLike(choice, arms[0], arms[1])
}

// selectLike returns a new select with the condition and the profile of another.
func selectLike(model *ir.Instr, x, y ir.Value) *ir.Instr {
	fresh := ir.NewSelect(model.Operand(0), x, y)
	fresh.CopyMetadata(model, ir.MDProf, ir.MDUnpredictable)
	return fresh
}

// simplifiedInArm is the value of an instruction where a select takes one arm, if that is simple.
func (c *combiner) simplifiedInArm(in, choice *ir.Instr, arm int) ir.Value {
	operands := in.OperandValues()
	test, equal := ir.AsOp(choice.Operand(0), ir.ICmp), ir.EQ
	if arm == 2 {
		equal = ir.NE
	}
	for i, operand := range operands {
		if operand == ir.Value(choice) {
			operands[i] = choice.Operand(arm)
		} else if test != nil && test.Predicate() == equal && test.Operand(0) == operand && isInteger(operand) &&
			c.q.NotUndefOrPoison(test.Operand(1)) {
			operands[i] = test.Operand(1)
		}
	}
	return simplify.WithOperands(in, operands, c.q)
}

// isBackEdge reports whether an edge may close a cycle.
func (c *combiner) isBackEdge(from, to *ir.Block) bool { return c.order.Get(to) <= c.order.Get(from) }

// intoPhi turns op(phi(x, y)) into phi(op(x), op(y)), if all but one of those simplify. The operation must be safe to run early.
func (c *combiner) intoPhi(in, phi *ir.Instr) ir.Value {
	if phi.NumOperands() == 0 || !c.canTranslate(in, phi) {
		return nil
	}
	values, hasCostlyCopy := make([]ir.Value, phi.NumOperands()), false
	var copied []int
	for i, from := range phi.IncomingBlocks() {
		if values[i] = c.simplifiedOnEdge(in, phi, from); values[i] != nil {
			continue
		}
		if in.Op() == ir.ICmp && from.Terminator().IsUncondBr() && c.order.Get(from) != 0 && meltsIntoComparison(phi.Operand(i), in) {
			copied = append(copied, i)
			continue
		}
		// A copy must not run on other paths, nor go round a loop for ever.
		if hasCostlyCopy || !from.Terminator().IsUncondBr() || c.order.Get(from) == 0 || c.isBackEdge(from, phi.Block()) {
			return nil
		}
		copied, hasCostlyCopy = append(copied, i), true
	}
	for _, edge := range copied {
		from, clone := phi.IncomingBlock(edge), in.Clone()
		for i, operand := range operandsOnEdge(in, phi.Block(), from) {
			clone.SetOperand(i, operand)
		}
		clone.DropUBPromises()
		values[edge] = c.before(from.Terminator()).Add(clone, "")
	}
	merged := c.newPhi(phi, values)
	merged.TakeName(phi)
	for _, twin := range slices.Collect(phi.Users()) {
		if twin != in && !twin.IsErased() {
			c.replaceUses(twin, merged)
			c.erase(twin)
		}
	}
	c.made = c.made[:0] // so that the phi keeps its name
	return merged
}

// meltsIntoComparison reports whether a comparison of v with a constant will be no more than one instruction in all.
func meltsIntoComparison(v ir.Value, test *ir.Instr) bool {
	if !hasOneUser(v) || !isImmediate(test.Operand(1)) {
		return false
	}
	if ext := ir.AsOp(v, ir.ZExt); ext != nil {
		return isBoolean(ext.Operand(0)) && isZeroTest(test)
	}
	return callOf(v, intrinsic.SCmp) != nil || callOf(v, intrinsic.UCmp) != nil
}

// newPhi adds a phi before another, with a value for each of that one's entries.
func (c *combiner) newPhi(like *ir.Instr, values []ir.Value) *ir.Instr {
	phi := ir.NewPhi(values[0].Type(), len(values))
	for i, v := range values {
		phi.AddIncoming(v, like.IncomingBlock(i))
	}
	phi.SetLoc(like.Loc())
	phi.InsertBefore(like)
	c.onAdded(phi)
	return phi
}

// canTranslate reports whether an instruction is all that uses a phi, and has its operands on each edge into the phi's block.
func (c *combiner) canTranslate(in, phi *ir.Instr) bool {
	for u := phi.FirstUse(); u != nil; u = u.Next() {
		if user := u.Instr(); user != in && (!user.SameComputation(in) || user.Flags() != in.Flags()) {
			return false
		}
	}
	for _, operand := range in.Operands() {
		def := ir.AsInstr(operand)
		if def != nil && (def.Op() != ir.Phi || def.Block() != phi.Block()) && !c.q.Dom.AvailableIn(def, phi.Block()) {
			return false
		}
	}
	return true
}

// operandsOnEdge are an instruction's operands, with the phis of a block replaced by their values on one edge.
func operandsOnEdge(in *ir.Instr, b, from *ir.Block) []ir.Value {
	operands := in.OperandValues()
	for i, operand := range operands {
		if phi := ir.AsOp(operand, ir.Phi); phi != nil && phi.Block() == b {
			operands[i] = phi.IncomingFrom(from)
		}
	}
	return operands
}

func (c *combiner) simplifiedOnEdge(in, phi *ir.Instr, from *ir.Block) ir.Value {
	operands := operandsOnEdge(in, phi.Block(), from)
	v := simplify.WithOperands(in, operands, c.q.At(from.Terminator()))
	if k := ir.AsConst(v); v != nil && v != ir.Value(phi) && (k == nil || k.Kind() != ir.ExprConst) {
		return v
	}
	if cond, isTrue := facts.EdgeCondition(from, phi.Block()); cond != nil && in.Op() == ir.ICmp && in.Type().IsBool() {
		if holds, decided := facts.ImpliesCompare(cond, isTrue, in.Predicate(), operands[0], operands[1]); decided {
			return ir.ConstBool(in.Type(), holds)
		}
	}
	return nil
}

func (c *combiner) mergeComplementaryPhis(in *ir.Instr) ir.Value {
	x, y := once(in.Operand(0), ir.Phi), once(in.Operand(1), ir.Phi)
	if x == nil || y == nil || x.Block() != in.Block() || y.Block() != in.Block() || x.NumOperands() == 0 {
		return nil
	}
	identity := ir.Value(fold.Identity(in.Op(), in.Type()))
	values := x.OperandValues()
	for i, from := range x.IncomingBlocks() {
		if other := y.IncomingFrom(from); values[i] == identity {
			values[i] = other
		} else if other != identity {
			return nil
		}
	}
	return c.newPhi(x, values)
}

func (c *combiner) operationOnConstantEdge(in *ir.Instr) ir.Value {
	x, y, b := once(in.Operand(0), ir.Phi), once(in.Operand(1), ir.Phi), in.Block()
	if x == nil || y == nil || x.Block() != b || y.Block() != b || x.NumOperands() != 2 {
		return nil
	}
	for i, from := range x.IncomingBlocks() {
		known, other := operandsOnEdge(in, b, from), x.IncomingBlock(1-i)
		if !isImmediate(known[0]) || !isImmediate(known[1]) || !other.Terminator().IsUncondBr() || c.order.Get(other) == 0 {
			continue
		}
		values := make([]ir.Value, 2)
		if values[i] = simplify.WithOperands(in, known, c.q); values[i] == nil || (in.Op().IsIntDivRem() && !isSureToRun(in)) {
			return nil
		}
		unknown := operandsOnEdge(in, b, other)
		values[1-i] = c.before(other.Terminator()).Binary(in.Op(), in.Flags(), unknown[0], unknown[1], "")
		return c.newPhi(x, values)
	}
	return nil
}

// isSureToRun reports whether an instruction runs whenever its block is entered.
func isSureToRun(in *ir.Instr) bool {
	const maxScanned = 64
	earlier := in.Block().First()
	for n := 0; earlier != in && n < maxScanned && earlier.AlwaysContinues(); n++ {
		earlier = earlier.Next()
	}
	return earlier == in
}

func (c *combiner) operationOnParallelSelects(in *ir.Instr) ir.Value {
	x, y := ir.AsOp(in.Operand(0), ir.Select), ir.AsOp(in.Operand(1), ir.Select)
	if x == nil || y == nil || x.Operand(0) != y.Operand(0) {
		return nil
	}
	var arms [2]ir.Value
	for i := range arms {
		arms[i] = simplify.WithOperands(in, []ir.Value{x.Operand(1 + i), y.Operand(1 + i)}, c.q)
	}
	missing := slices.Index(arms[:], nil)
	if missing >= 0 {
		if arms[1-missing] == nil || !x.HasOneUse() || !y.HasOneUse() || in.Op().IsIntDivRem() {
			return nil
		}
		arms[missing] = c.b.Binary(in.Op(), in.Flags()&ir.FastMath, x.Operand(1+missing), y.Operand(1+missing), "")
	}
	return selectLike(x, arms[0], arms[1])
}
