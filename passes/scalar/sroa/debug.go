package sroa

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// piece is a new alloca, and the bytes of the old one that it holds.
type piece struct {
	alloca *ir.Instr
	span
}

// describePieces tells the debugger which fragment of each variable in the old alloca is now where.
func describePieces(old *ir.Instr, pieces []piece) {
	described := map[[2]*ir.MDNode]bool{}
	for _, record := range ir.RecordsOf(old) {
		spec := record.Spec()
		first, bits, isFragment := debuginfo.Fragment(spec.Expr)
		total, isSized := debuginfo.VariableBits(spec.Variable)
		if !isFragment {
			bits = total
		}
		key := [2]*ir.MDNode{spec.Variable, debuginfo.Node(spec.Loc, "inlinedAt")}
		isPlain := spec.Expr.NumOperands() == 0 || isFragment && spec.Expr.NumOperands() == 3
		if !describesAddress(spec, old) || !isPlain || !isSized || described[key] {
			continue
		}
		described[key] = true
		for _, p := range pieces {
			if 8*p.begin >= bits {
				break
			}
			expr := debuginfo.NewExpr(old.Type().Context())
			if size := min(8*p.size(), p.alloca.ElemType().SizeInBits(), bits-8*p.begin); size != total {
				expr = debuginfo.NewExpr(old.Type().Context(), debuginfo.OpFragment, first+8*p.begin, size)
			}
			declare := ir.RecordSpec{Kind: ir.DeclareRecord, Values: []ir.Value{p.alloca}, Variable: spec.Variable, Expr: expr, Loc: spec.Loc}
			old.AppendRecord(declare.New())
		}
	}
}

func describesAddress(spec ir.RecordSpec, alloca *ir.Instr) bool {
	return spec.Kind == ir.DeclareRecord || spec.Address == alloca
}

func eraseAddressRecords(alloca *ir.Instr) {
	for _, record := range ir.RecordsOf(alloca) {
		if describesAddress(record.Spec(), alloca) {
			record.Erase()
		}
	}
}
