package facts

import "github.com/optplay/optplay/ir"

// PhiValue is the one value that a phi always has, or nil. An entry that is undef or poison may be
// taken to be that value, provided that the value exists on that path too.
func (q Query) PhiValue(phi *ir.Instr) ir.Value {
	var common ir.Value
	var hasUndef, hasPoison bool
	for _, v := range phi.Operands() {
		switch {
		case v == phi || v == common:
		case ir.IsPoison(v):
			hasPoison = true
		case ir.IsUndefOrPoison(v):
			hasUndef = true
		case common != nil:
			return nil
		default:
			common = v
		}
	}
	switch {
	case common == nil && hasUndef:
		return ir.Undef(phi.Type())
	case common == nil:
		return ir.Poison(phi.Type())
	case !hasUndef && !hasPoison:
		return common
	case !q.isAvailableIn(common, phi.Block()), hasUndef && !q.At(phi).NotPoison(common):
		return nil
	}
	return common
}

func (q Query) isAvailableIn(v ir.Value, b *ir.Block) bool {
	if q.Dom != nil {
		return q.Dom.AvailableIn(v, b)
	}
	def := ir.AsInstr(v)
	return def == nil || def.Block().IsEntry() && !def.IsTerminator()
}
