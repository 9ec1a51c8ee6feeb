// Answers a comparison of an entry of a constant table from its index, without loading it.

package instcombine

import (
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
)

func tablePeepholes() []peephole {
	return []peephole{
		{name: "compare-table-entry", sentence: "The table is constant, so the index alone decides the comparison.",
			on: ops(ir.ICmp, ir.FCmp), apply: (*combiner).compareTableEntry},
	}
}

const (
	maxTableEntries  = 1024
	mostTableEntries = 1 << 16 // whatever a flag says, since a short text can declare a vast table
)

// tableRead is a load of entry number index, where entries are stride bytes apart and the first is at offset.
type tableRead struct {
	table          *ir.GlobalVar
	index          ir.Value
	stride, offset uint64
}

func asTableRead(load *ir.Instr, limit int) (read tableRead, ok bool) {
	step, offset := facts.StripOffsets(load.Address(), true)
	gep := ir.AsOp(step, ir.GetElementPtr)
	if gep == nil || !load.IsSimple() || !gep.Has(ir.InBounds) || gep.NumOperands() != 2 || !hasFixedOffset(gep) || offset < 0 {
		return read, false
	}
	table, ok := gep.Operand(0).(*ir.GlobalVar)
	read = tableRead{table, gep.Operand(1), gep.ElemType().AllocSize(), uint64(offset)}
	return read, ok && table.IsReadOnly() && table.HasDefinitiveInitializer() && read.offset < read.stride &&
		read.index.Type() == gep.Type().IndexType() && table.ValueType().AllocSize()/read.stride <= uint64(limit)
}

func (c *combiner) compareTableEntry(test *ir.Instr) ir.Value {
	load := ir.AsOp(test.Operand(0), ir.Load)
	if load == nil || !isImmediate(test.Operand(1)) || !test.Type().IsBool() {
		return nil
	}
	read, ok := asTableRead(load, min(c.cx.Setting("instcombine-maxarray-size", maxTableEntries), mostTableEntries))
	if !ok {
		return nil
	}
	var passing, failing []int64
	for i, at := int64(0), read.offset; at < read.table.ValueType().AllocSize(); i, at = i+1, at+read.stride {
		entry := fold.LoadAt(load.Type(), read.table.Initializer(), int64(at))
		if entry == nil {
			return nil
		}
		switch result := fold.Compare(test.Predicate(), entry, ir.AsConst(test.Operand(1))); {
		case result != nil && ir.IsOne(result):
			passing = append(passing, i)
		case result != nil && ir.IsZero(result):
			failing = append(failing, i)
		default:
			return nil
		}
	}
	return c.testIndex(read.index, passing, failing)
}

// testIndex builds a cheap test that tells two sorted lists of indices apart, if there is one.
func (c *combiner) testIndex(index ir.Value, passing, failing []int64) ir.Value {
	t := index.Type()
	oneOf := func(list []int64, p ir.Predicate, join ir.Opcode) (test ir.Value) {
		test = fold.Identity(join, ir.CompareType(t))
		for i, n := range list {
			if next := c.b.Compare(p, index, ir.ConstInt(t, n), ""); i == 0 {
				test = next
			} else {
				test = c.b.Binary(join, 0, test, next, "")
			}
		}
		return test
	}
	isRun := func(list []int64) bool { return list[len(list)-1]-list[0] == int64(len(list)-1) }
	run := func(list []int64) apint.Range {
		return apint.Between(apint.NewSigned(t.Bits(), list[0]), apint.NewSigned(t.Bits(), list[len(list)-1]))
	}
	switch {
	case len(passing) <= 2:
		return oneOf(passing, ir.EQ, ir.Or)
	case len(failing) <= 2:
		return oneOf(failing, ir.NE, ir.And)
	case isRun(passing):
		return c.testRange(index, run(passing))
	case isRun(failing):
		return c.testRange(index, run(failing).Inverse())
	case len(passing)+len(failing) > t.Bits():
		return nil
	}
	set := apint.Zero(t.Bits())
	for _, n := range passing {
		set = set.SetBit(int(n))
	}
	bit := c.b.Binary(ir.And, 0, c.b.Binary(ir.LShr, 0, ir.ConstAP(t, set), index, ""), ir.ConstInt(t, 1), "")
	return c.b.Compare(ir.NE, bit, ir.Zero(t), "")
}
