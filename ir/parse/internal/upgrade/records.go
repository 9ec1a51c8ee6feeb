// Calls of llvm.dbg intrinsics become debug records.

package upgrade

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

var recordKinds = map[string]ir.RecordKind{
	"llvm.dbg.value": ir.ValueRecord, "llvm.dbg.addr": ir.ValueRecord, "llvm.dbg.declare": ir.DeclareRecord,
	"llvm.dbg.assign": ir.AssignRecord, "llvm.dbg.label": ir.LabelRecord,
}

// IsDebugIntrinsic reports whether calls of the function of this name turn into debug records.
func IsDebugIntrinsic(name string) bool {
	_, is := recordKinds[name]
	return is
}

// RecordValues unwraps the values that a record describes: one, a list, or none.
func RecordValues(md ir.Metadata) (values []ir.Value, isList bool) {
	wrapped := []ir.Metadata{md}
	if isList = debuginfo.Is(md, "DIArgList"); isList {
		wrapped = md.(*ir.MDNode).Operands()
	}
	for _, each := range wrapped {
		if v, isValue := each.(*ir.ValueMD); isValue {
			values = append(values, v.Value())
		}
	}
	return values, isList
}

func toRecord(call *ir.Instr) {
	name, args := call.Callee().Name(), call.Args()
	defer call.Erase()
	if name == "llvm.dbg.value" && len(args) == 4 { // it once had an offset, which nothing can express now
		if !ir.IsZero(args[1]) {
			return
		}
		args = slices.Delete(args, 1, 2)
	}
	var operands [6]ir.Metadata
	for i, arg := range args[:min(len(args), len(operands))] {
		if wrapper, isMetadata := arg.(*ir.MetadataValue); isMetadata {
			operands[i] = wrapper.Metadata()
		}
	}
	node := func(i int) *ir.MDNode {
		n, _ := operands[i].(*ir.MDNode)
		return n
	}
	spec := ir.RecordSpec{Kind: recordKinds[name], Loc: call.Loc(), Variable: node(0)}
	if spec.Kind != ir.LabelRecord {
		spec.Values, spec.ArgList = RecordValues(operands[0])
		spec.Variable, spec.Expr = node(1), node(2)
	}
	if spec.Kind == ir.AssignRecord {
		spec.AssignID, spec.AddressExpr = node(3), node(5)
		if address, _ := RecordValues(operands[4]); len(address) > 0 {
			spec.Address = address[0]
		}
	}
	if name == "llvm.dbg.addr" && debuginfo.Is(spec.Expr, "DIExpression") {
		spec.Expr = debuginfo.NewExpr(spec.Expr.Context(), append(debuginfo.Elements(spec.Expr), debuginfo.OpDeref)...)
	}
	call.AppendRecord(spec.New())
}
