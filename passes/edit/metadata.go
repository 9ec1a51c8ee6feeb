package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

// ReplaceRedundant replaces an instruction by an earlier value that is known to equal it, and erases
// it. The earlier one first gives up the promises that the later one did not make.
func ReplaceRedundant(later *ir.Instr, earlier ir.Value) {
	WeakenFor(earlier, later)
	later.ReplaceWith(earlier)
}

// WeakenFor makes a value, which stays where it is, fit to stand for an instruction that equals it.
func WeakenFor(earlier ir.Value, later *ir.Instr) {
	kept := ir.AsInstr(earlier)
	if kept == nil {
		return
	}
	if kept.Op() == later.Op() {
		IntersectFlags(kept, later)
		CombineMetadata(kept, later, false)
		intersectResultAttrs(kept, later)
	} else if later.Op() == ir.ExtractValue {
		kept.DropFlags(ir.NSW | ir.NUW) // the result of an overflow intrinsic wraps
	}
}

// IntersectFlags leaves kept with the optional flags that both instructions have.
func IntersectFlags(kept, other *ir.Instr) {
	kept.SetFlags(kept.Flags() & (other.Flags() | ^ir.OptionalFlags))
}

func intersectResultAttrs(kept, other *ir.Instr) {
	if kept.IsCall() {
		attrs := kept.Attrs()
		attrs.Ret = attrs.Ret.Filter(func(a ir.Attr) bool {
			makesPoison := a.Kind == ir.AttrRange || a.Kind == ir.AttrNonNull || a.Kind == ir.AttrAlign || a.Kind == ir.AttrNoFPClass
			return !makesPoison || slices.ContainsFunc(other.Attrs().Ret.All(), a.Equal)
		})
		kept.SetAttrs(attrs)
	}
}

// CombineMetadata leaves kept with the metadata that is true now that it stands for other too.
// moves says whether kept will also run where it did not before.
func CombineMetadata(kept, other *ir.Instr, moves bool) {
	// Where it stays, a promise whose breach is undefined behaviour has been kept, whatever other says.
	isEnforced := !moves && kept.Metadata(ir.MDNoUndef) != nil
	for _, a := range kept.Attachments() {
		mine, theirs := a.Node, other.Metadata(a.Kind)
		switch a.Kind {
		case ir.MDAssignID, ir.MDPreserveAccessIndex, ir.MDInvariantGroup, ir.MDAnnotation, ir.MDLoop:
			continue
		case ir.MDRange, ir.MDNonNull, ir.MDAlign:
			if isEnforced {
				continue
			}
		case ir.MDNoUndef, ir.MDInvariantLoad, ir.MDDereferenceable, ir.MDDereferenceableOrNull, ir.MDProf,
			ir.MDTBAA, ir.MDAliasScope, ir.MDNoAlias, ir.MDAccessGroup:
			if !moves {
				continue
			}
		}
		kept.SetMetadata(a.Kind, commonMetadata(a.Kind, mine, theirs))
	}
}

// commonMetadata is what two nodes of one kind both say, or nil.
func commonMetadata(kind ir.MDKind, a, b *ir.MDNode) *ir.MDNode {
	if a == b || b == nil {
		return b
	}
	switch kind {
	case ir.MDTBAA:
		return alias.CommonTBAA(a, b)
	case ir.MDAliasScope:
		return alias.CommonScopes(a, b)
	case ir.MDNoAlias:
		return alias.CommonNoAlias(a, b)
	case ir.MDRange:
		return rangeAround(a, b)
	case ir.MDAlign, ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		x, _ := ir.MDAsInt(a.Operand(0))
		if y, _ := ir.MDAsInt(b.Operand(0)); y.Uint64() < x.Uint64() {
			return b
		}
		return a
	}
	return nil
}

func rangeAround(a, b *ir.MDNode) *ir.MDNode {
	bounds := slices.Concat(a.Operands(), b.Operands())
	t := bounds[0].(*ir.ValueMD).Value().Type()
	union := apint.EmptyRange(t.Bits())
	for pair := range slices.Chunk(bounds, 2) {
		low, _ := ir.MDAsInt(pair[0])
		high, _ := ir.MDAsInt(pair[1])
		if low.Width() != t.Bits() {
			return nil
		}
		union = union.Union(apint.NewRange(low, high))
	}
	if union.IsFull() {
		return nil
	}
	return t.Context().Tuple(ir.MDValue(ir.ConstAP(t, union.Lower())), ir.MDValue(ir.ConstAP(t, union.Upper())))
}
