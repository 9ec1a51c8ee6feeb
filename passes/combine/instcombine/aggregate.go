// Members of structs.

package instcombine

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

func aggregatePeepholes() []peephole {
	extract := ops(ir.ExtractValue)
	return []peephole{
		{name: "extract-past-insert", sentence: "The member that was inserted is not the one that is read, or holds it.",
			on: extract, apply: (*combiner).extractPastInsert},
		{name: "load-one-member", sentence: "Only one member of the loaded value is used.",
			on: extract, apply: (*combiner).loadOneMember},
		{name: "extract-into-choice", sentence: "The member is known in the values that are chosen from.",
			on: extract, apply: func(c *combiner, in *ir.Instr) ir.Value { return c.intoChoice(in, in.Operand(0)) }},
		{name: "overwritten-member", sentence: "This member is inserted again before anything reads it.",
			on: ops(ir.InsertValue), apply: (*combiner).overwrittenMember},
		{name: "rebuilt-aggregate", sentence: "The members are put back just as they were taken out.",
			on: ops(ir.InsertValue), apply: (*combiner).rebuiltAggregate},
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
