// Members of structs, the pairs that overflow intrinsics return, and freeze.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func aggregatePeepholes() []peephole {
	extract := ops(ir.ExtractValue)
	return []peephole{
		{name: "extract-past-insert", sentence: "The member that was inserted is not the one that is read, or holds it.",
			on: extract, apply: (*combiner).extractPastInsert},
		{name: "half-of-overflow-pair", sentence: "Only one half of the pair is used, and a plain instruction gives it.",
			on: extract, apply: (*combiner).halfOfOverflowPair},
		{name: "load-one-member", sentence: "Only one member of the loaded value is used.",
			on: extract, apply: (*combiner).loadOneMember},
		{name: "extract-into-choice", sentence: "The member is known in the values that are chosen from.",
			on: extract, apply: func(c *combiner, in *ir.Instr) ir.Value { return c.intoChoice(in, in.Operand(0)) }},
		{name: "overwritten-member", sentence: "This member is inserted again before anything reads it.",
			on: ops(ir.InsertValue), apply: (*combiner).overwrittenMember},
		{name: "rebuilt-aggregate", sentence: "The members are put back just as they were taken out.",
			on: ops(ir.InsertValue), apply: (*combiner).rebuiltAggregate},
		{name: "known-overflow", sentence: "Whether this operation overflows is known.",
			calls: ids(intrinsic.SAddWithOverflow, intrinsic.UAddWithOverflow, intrinsic.SSubWithOverflow,
				intrinsic.USubWithOverflow, intrinsic.SMulWithOverflow, intrinsic.UMulWithOverflow),
			apply: (*combiner).knownOverflow},
		{name: "freeze-earlier", sentence: "Only one operand can be poison, so freezing that is enough.",
			on: ops(ir.Freeze), apply: (*combiner).freezeEarlier},
		{name: "share-freeze", sentence: "The other users of the value can use the frozen one too.",
			on: ops(ir.Freeze), apply: (*combiner).shareFreeze},
	}
}

func (c *combiner) extractPastInsert(extract *ir.Instr) ir.Value {
	insert := ir.AsOp(extract.Operand(0), ir.InsertValue)
	if insert == nil {
		return nil
	}
	read, written := extract.Indices(), insert.Indices()
	switch n := min(len(read), len(written)); {
	case !slices.Equal(read[:n], written[:n]):
		return ir.NewExtractValue(insert.Operand(0), read...)
	case len(read) > n:
		return ir.NewExtractValue(insert.Operand(1), read[n:]...)
	case len(written) > n:
		return ir.NewInsertValue(c.b.Value(ir.NewExtractValue(insert.Operand(0), read...), ""), insert.Operand(1), written[n:]...)
	}
	return insert.Operand(1)
}

func (c *combiner) halfOfOverflowPair(extract *ir.Instr) ir.Value {
	pair := ir.AsOp(extract.Operand(0), ir.Call)
	if pair == nil {
		return nil
	}
	op, noWrap, ok := fold.OverflowOp(pair.Intrinsic())
	if !ok {
		return nil
	}
	x, y := pair.Operand(0), pair.Operand(1)
	k, isConstant := ir.AsIntOrSplat(y)
	switch wantsResult := extract.Indices()[0] == 0; {
	case wantsResult && (pair.HasOneUse() || op == ir.Mul && isConstant && (k.IsPowerOf2() || k.IsAllOnes())):
		return ir.NewBinary(op, x, y)
	case !pair.HasOneUse():
	case op == ir.Sub && noWrap == ir.NUW:
		return ir.NewCompare(ir.ULT, x, y)
	case isConstant:
		return c.testRange(x, facts.NoWrapRegion(op, apint.Only(k), noWrap).Inverse())
	}
	return nil
}

func (c *combiner) knownOverflow(call *ir.Instr) ir.Value {
	op, noWrap, _ := fold.OverflowOp(call.Intrinsic())
	x, y := call.Operand(0), call.Operand(1)
	outcome := c.q.Overflow(op, noWrap == ir.NSW, x, y)
	if ir.IsZero(y) {
		outcome = apint.NeverOverflows
	}
	if outcome == apint.MayOverflow {
		return nil
	}
	fits, t := outcome == apint.NeverOverflows, call.Type()
	result := c.b.Binary(op, flagIf(fits, noWrap), x, y, "")
	return ir.NewInsertValue(ir.Aggregate(t, []ir.Constant{ir.Poison(x.Type()), ir.ConstBool(t.Member(1), !fits)}), result, 0)
}

func (c *combiner) loadOneMember(extract *ir.Instr) ir.Value {
	load := once(extract.Operand(0), ir.Load)
	if load == nil || !load.IsSimple() || load.Type().IsScalable() {
		return nil
	}
	offset, t := uint64(0), load.Type()
	for _, i := range extract.Indices() {
		if t.IsStruct() {
			offset += t.FieldOffset(i)
		} else {
			offset += uint64(i) * t.Elem().AllocSize()
		}
		t = t.Member(i)
	}
	c.b = c.before(load)
	member := ir.NewLoad(t, c.memberAddress(load, offset, ""), ir.AlignAt(load.Align(), offset))
	member.CopyMetadata(load, ir.MDAliasScope, ir.MDNoAlias)
	return c.b.Add(member, "")
}

const maxInsertChain = 10

func (c *combiner) overwrittenMember(insert *ir.Instr) ir.Value {
	last := insert
	for range maxInsertChain {
		if !last.HasOneUse() || last.FirstUse().Index() != 0 || last.FirstUse().Instr().Op() != ir.InsertValue {
			break
		}
		if last = last.FirstUse().Instr(); slices.Equal(last.Indices(), insert.Indices()) {
			return insert.Operand(0)
		}
	}
	return nil
}

// rebuiltAggregate knows pairs, such as the one that a landingpad gives and a resume takes.
func (c *combiner) rebuiltAggregate(insert *ir.Instr) ir.Value {
	first, t := ir.AsOp(insert.Operand(0), ir.InsertValue), insert.Type()
	if first == nil || !t.IsStruct() || len(t.Fields()) != 2 || len(first.Indices()) != 1 || len(insert.Indices()) != 1 ||
		first.Indices()[0] == insert.Indices()[0] {
		return nil
	}
	sourceOf := func(x, y ir.Value) ir.Value {
		a, b := ir.AsOp(x, ir.ExtractValue), ir.AsOp(y, ir.ExtractValue)
		if a == nil || b == nil || a.Operand(0) != b.Operand(0) || a.Operand(0).Type() != t ||
			!slices.Equal(a.Indices(), first.Indices()) || !slices.Equal(b.Indices(), insert.Indices()) {
			return nil
		}
		return a.Operand(0)
	}
	x, y := ir.AsOp(first.Operand(1), ir.Phi), ir.AsOp(insert.Operand(1), ir.Phi)
	if x == nil || y == nil || x.Block() != y.Block() || x.NumOperands() == 0 || x.NumOperands() > maxUsesSearched {
		return sourceOf(first.Operand(1), insert.Operand(1))
	}
	sources, found := make([]ir.Value, x.NumOperands()), false
	for i, from := range x.IncomingBlocks() {
		sources[i] = sourceOf(x.Operand(i), y.IncomingFrom(from))
		canRebuild := x.Block() == insert.Block() && from.Terminator().IsUncondBr() && !c.isBackEdge(from, x.Block()) &&
			!(ir.IsConstant(x.Operand(i)) && ir.IsConstant(y.IncomingFrom(from)))
		if found = found || sources[i] != nil; sources[i] == nil && !canRebuild {
			return nil
		}
	}
	if !found {
		return nil
	}
	for i, from := range x.IncomingBlocks() {
		if b := c.before(from.Terminator()); sources[i] == nil {
			half := b.Value(ir.NewInsertValue(ir.Poison(t), x.Operand(i), first.Indices()...), "")
			sources[i] = b.Value(ir.NewInsertValue(half, y.IncomingFrom(from), insert.Indices()...), "")
		}
	}
	return c.newPhi(x, sources)
}

func (c *combiner) freezeEarlier(freeze *ir.Instr) ir.Value {
	if ir.IsUndefOrPoison(freeze.Operand(0)) {
		if fillsShuffle(freeze) {
			return nil
		}
		return ir.Zero(freeze.Type())
	}
	in := ir.AsInstr(freeze.Operand(0))
	if in == nil || !in.HasOneUse() || in.Op() == ir.Phi || facts.CanCreatePoison(in, false) {
		return nil
	}
	var doubtful ir.Value
	for _, operand := range in.Operands() {
		if operand != doubtful && operand.Type().Kind() != ir.MetadataType && !c.q.NotUndefOrPoison(operand) {
			if doubtful != nil {
				return nil
			}
			doubtful = operand
		}
	}
	in.DropPoisonPromises()
	if doubtful != nil {
		in.ReplaceOperand(doubtful, c.before(in).Add(ir.NewUnary(ir.Freeze, doubtful), doubtful.Name()+".fr"))
	}
	return in
}

// fillsShuffle reports whether a value, perhaps after a bitcast, is an operand of a shuffle. For a frozen
// undef the code generator then takes whatever a register holds, which is cheaper than zeros.
func fillsShuffle(v *ir.Instr) bool {
	isShuffle := func(user *ir.Instr) bool { return user.Op() == ir.ShuffleVector }
	for user := range v.Users() {
		if isShuffle(user) || (user.Op() == ir.BitCast && slices.ContainsFunc(slices.Collect(user.Users()), isShuffle)) {
			return true
		}
	}
	return false
}

func (c *combiner) shareFreeze(freeze *ir.Instr) ir.Value {
	v := freeze.Operand(0)
	def := ir.AsInstr(v)
	if ir.IsConstant(v) || v.HasOneUse() || def != nil && (def.IsTerminator() || def.Block().FirstInsertionPoint() == nil) {
		return nil
	}
	at := c.f.Entry().First()
	switch {
	case def == nil:
		for at.Op() == ir.Alloca {
			at = at.Next()
		}
	case def.Op() == ir.Phi:
		at = def.Block().FirstInsertionPoint()
	default:
		at = def.Next()
	}
	if at != freeze {
		freeze.MoveBefore(at)
	}
	before := c.f.Epoch()
	ir.ReplaceUsesIf(v, freeze, func(u *ir.Use) bool { return u.Instr() != freeze && c.q.Dom.DominatesUse(freeze, u) })
	if at != freeze {
		return freeze
	}
	return c.ifChangedSince(before)
}
