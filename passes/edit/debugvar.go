package edit

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// debugVariable is what the debugger has been told lives at an alloca. When the alloca goes, records
// of its values take the place of the records of its address.
type debugVariable struct {
	alloca    *ir.Instr
	describes []ir.RecordSpec // one for each source variable, or part of one
}

func debugVariableAt(alloca *ir.Instr) debugVariable {
	d := debugVariable{alloca: alloca}
	for _, record := range ir.RecordsOf(alloca) {
		spec := record.Spec()
		isKnown := slices.ContainsFunc(d.describes, func(other ir.RecordSpec) bool {
			return other.Variable == spec.Variable && other.Expr == spec.Expr &&
				debuginfo.Node(other.Loc, "inlinedAt") == debuginfo.Node(spec.Loc, "inlinedAt")
		})
		if !isKnown && (spec.Kind == ir.DeclareRecord || spec.Address == alloca) {
			d.describes = append(d.describes, spec)
		}
	}
	return d
}

// stored describes the value that a store, which is about to go, would have put in memory.
func (d debugVariable) stored(store *ir.Instr) {
	for _, spec := range d.describes {
		// An assignment already has a record of its value.
		if spec.Kind == ir.DeclareRecord || store.Metadata(ir.MDAssignID) == nil {
			store.AppendRecord(valueRecord(spec, store.Operand(0)))
		}
	}
}

// merged describes a new phi.
func (d debugVariable) merged(phi *ir.Instr) {
	if at := phi.Block().FirstInsertionPoint(); at != nil {
		for _, spec := range d.describes {
			at.PrependRecord(valueRecord(spec, phi))
		}
	}
}

// release removes the mentions of the alloca's address.
func (d debugVariable) release() {
	for _, record := range ir.RecordsOf(d.alloca) {
		switch spec := record.Spec(); {
		case spec.Address == d.alloca:
			record.SetSpec(ir.RecordSpec{Values: spec.Values, ArgList: spec.ArgList, Variable: spec.Variable, Expr: spec.Expr, Loc: spec.Loc})
		case spec.Kind == ir.DeclareRecord || startsWithDeref(spec.Expr):
			record.Erase()
		}
	}
}

func startsWithDeref(expr *ir.MDNode) bool {
	elements := debuginfo.Elements(expr)
	return len(elements) > 0 && elements[0] == debuginfo.OpDeref
}

// valueRecord returns a record that gives a declared variable the value that is in its memory.
// If that is only some of the variable, the record says that its value is unknown.
func valueRecord(declare ir.RecordSpec, v ir.Value) *ir.DebugRecord {
	_, bits, known := debuginfo.Fragment(declare.Expr)
	if !known {
		bits, known = debuginfo.VariableBits(declare.Variable)
	}
	isPointerToIt := slices.Equal(debuginfo.Elements(declare.Expr), []uint64{debuginfo.OpDeref})
	if !isPointerToIt && (startsWithDeref(declare.Expr) || known && v.Type().AllocSize()*8 < bits) {
		v = ir.Poison(v.Type())
	}
	return ir.RecordSpec{Values: []ir.Value{v}, Variable: declare.Variable, Expr: declare.Expr, Loc: lineZero(declare.Loc)}.New()
}
