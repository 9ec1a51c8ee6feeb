// Relative lookup tables: a constant table of pointers into the same binary becomes one of 32-bit distances
// from the table, which the loader need not relocate.

package ipo

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// MakeTablesRelative converts the tables of pointers that one load reads.
func MakeTablesRelative(m *ir.Module, cx *passes.Context) {
	for _, table := range slices.Clone(m.Vars()) {
		load, index := onlyLookup(table)
		if load == nil {
			continue
		}
		entries := ir.AsConst(table.Initializer()).Operands()
		switch stranger := slices.IndexFunc(entries, func(entry ir.Constant) bool { return privateConstantAt(entry) == nil }); {
		case len(entries) == 0:
		case !m.Target().PrefersRelativeTables() || m.Flag("Code Model") != nil:
			cx.Missed(table, "%v keeps its pointers: code for this target need not be position-independent, or may be far apart", table)
		case stranger >= 0:
			cx.Missed(table, "%v keeps its pointers: %v is not in a constant of this module", table, entries[stranger])
		default:
			cx.Did(table, "%v now holds 32-bit distances, which need no relocation", table)
			lookUpRelative(load, index, relativeTable(table, entries))
			table.Erase()
		}
	}
}

func isPrivateConstant(g *ir.GlobalVar) bool {
	return g.IsReadOnly() && g.Linkage().IsLocal() && g.HasDefinitiveInitializer() && g.Props().ThreadLocal == 0 && g.Type().AddrSpace() == 0
}

func privateConstantAt(pointer ir.Constant) *ir.GlobalVar {
	base, _ := facts.StripOffsets(pointer, false)
	if g, ok := base.(*ir.GlobalVar); ok && isPrivateConstant(g) {
		return g
	}
	return nil
}

// onlyLookup finds the load of table[index] that is the only use of a table of 64-bit pointers.
func onlyLookup(table *ir.GlobalVar) (load *ir.Instr, index ir.Value) {
	t := table.ValueType()
	holdsPointers := t.IsArray() && t.Elem() == table.Type() && t.Elem().SizeInBits() == 64
	if !holdsPointers || !isPrivateConstant(table) || !table.HasOneUse() {
		return nil, nil
	}
	gep := table.FirstUse().Instr()
	if gep == nil || gep.Op() != ir.GetElementPtr || !gep.HasOneUse() {
		return nil, nil
	}
	indexesArray := gep.NumOperands() == 3 && gep.ElemType().IsArray() && gep.ElemType().Elem() == t.Elem() && ir.IsZero(gep.Operand(1))
	stepsByEntry := gep.NumOperands() == 2 && !gep.ElemType().IsScalable() && gep.ElemType().AllocSize() == t.Elem().AllocSize()
	load = gep.FirstUse().Instr()
	loadsEntry := load.Op() == ir.Load && load.IsSimple() && load.Type() == t.Elem()
	if !loadsEntry || (!indexesArray && !stepsByEntry) {
		return nil, nil
	}
	return load, gep.Operand(gep.NumOperands() - 1)
}

func relativeTable(table *ir.GlobalVar, entries []ir.Constant) *ir.GlobalVar {
	m := table.Module()
	relative := m.NewGlobalVar(table.Name()+".rel", ir.ArrayOf(uint64(len(entries)), m.Int(32)), 0)
	m.AddBefore(relative, table)
	relative.SetProps(ir.Props{Linkage: table.Linkage(), UnnamedAddr: ir.GlobalUnnamedAddr, Align: 4})
	relative.SetVarProps(table.VarProps())
	asInt := func(pointer ir.Constant) ir.Constant { return ir.ConstExpr(ir.PtrToInt, m.Int(64), 0, pointer) }
	distances := make([]ir.Constant, len(entries))
	for i, entry := range entries {
		distances[i] = ir.ConstExpr(ir.Trunc, m.Int(32), 0, ir.ConstExpr(ir.Sub, m.Int(64), 0, asInt(entry), asInt(relative)))
		if m.Target().MisplacesUnnamedTargets() {
			pointee := privateConstantAt(entry)
			props := pointee.Props()
			props.UnnamedAddr = 0
			pointee.SetProps(props)
		}
	}
	relative.SetInitializer(ir.Aggregate(relative.ValueType(), distances))
	return relative
}

func lookUpRelative(load *ir.Instr, index ir.Value, table *ir.GlobalVar) {
	gep, m := ir.AsInstr(load.Address()), table.Module()
	b := edit.Before(gep)
	if index.Type().Bits() < 32 { // the offset must not wrap
		index = b.Cast(ir.SExt, index, m.Int(32), "")
	}
	offset := b.Binary(ir.Shl, 0, index, ir.ConstInt(index.Type(), 2), "reltable.shift")
	load.ReplaceWith(edit.Before(load).Intrinsic(intrinsic.LoadRelative, []*ir.Type{offset.Type()}, []ir.Value{table, offset}, "reltable.intrinsic"))
	gep.Erase()
}
