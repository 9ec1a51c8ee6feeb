package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// RenewScopes gives copied code noalias scopes of its own, in place of those that it declares. What a
// scope promises holds within one copy, and not between two.
func RenewScopes(code []*ir.Instr, suffix string) {
	renewed := map[ir.Metadata]ir.Metadata{}
	for _, in := range code {
		for _, md := range declaredScopes(in) {
			if scope, ok := md.(*ir.MDNode); ok && renewed[scope] == nil {
				name, _ := scope.Operand(2).(ir.MDString)
				if name != "" {
					name += ":"
				}
				fresh := scope.Context().DistinctNode("", []ir.Metadata{nil, scope.Operand(1), name + ir.MDString(suffix)})
				fresh.SetOperand(0, fresh)
				renewed[scope] = fresh
			}
		}
	}
	if len(renewed) == 0 {
		return
	}
	cx := code[0].Type().Context()
	translated := func(scopes []ir.Metadata) *ir.MDNode {
		scopes = slices.Clone(scopes)
		for i, scope := range scopes {
			if fresh := renewed[scope]; fresh != nil {
				scopes[i] = fresh
			}
		}
		return cx.Tuple(scopes...)
	}
	for _, in := range code {
		if scopes := declaredScopes(in); scopes != nil {
			in.SetOperand(0, cx.AsValue(translated(scopes)))
		}
		for _, kind := range [...]ir.MDKind{ir.MDAliasScope, ir.MDNoAlias} {
			if list := in.Metadata(kind); list != nil {
				in.SetMetadata(kind, translated(list.Operands()))
			}
		}
	}
}

func declaredScopes(in *ir.Instr) []ir.Metadata {
	if in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl {
		if list, ok := in.Operand(0).(*ir.MetadataValue).Metadata().(*ir.MDNode); ok {
			return list.Operands()
		}
	}
	return nil
}

// TagsAtTop gives the alias tags that an access keeps if it moves to the top of a block, from which control
// runs straight to it.
func TagsAtTop(access *ir.Instr, top *ir.Block) alias.Tags {
	tags := alias.TagsOf(access)
	for in := access; in != top.First() && (tags.Scopes != nil || tags.NoAlias != nil); tags = tags.Above(in) {
		if in.Prev() != nil {
			in = in.Prev()
		} else {
			in = in.Block().SinglePred().Last()
		}
	}
	return tags
}
