package edit

import "github.com/optplay/optplay/ir"

// ConstantTable adds to a module a private array of constants, which all have one type.
func ConstantTable(m *ir.Module, name string, entries []ir.Constant) *ir.GlobalVar {
	elem := entries[0].Type()
	content := ir.Aggregate(ir.ArrayOf(uint64(len(entries)), elem), entries)
	array := m.NewGlobalVar(name, content.Type(), m.Layout().GlobalsAddrSpace())
	array.SetInitializer(content)
	array.SetVarProps(ir.VarProps{Constant: true})
	array.SetProps(ir.Props{Linkage: ir.PrivateLinkage, DSOLocal: true})
	m.Add(array)
	return array
}
