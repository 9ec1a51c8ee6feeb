package alias

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// This file reads scoped noalias metadata, which keeps the promise of a noalias parameter after
// inlining. !alias.scope lists the scopes that an access is in, and !noalias those that it avoids.
// Each scope belongs to a domain, and the domains are independent.

func domainOf(scope ir.Metadata) *ir.MDNode {
	if node, ok := scope.(*ir.MDNode); ok {
		return node.NodeAt(1)
	}
	return nil
}

// avoids reports whether an access with this !noalias stays clear of one with this !alias.scope.
func (a *Analysis) avoids(avoided, scopes *ir.MDNode) bool {
	return !scopesMayAlias(scopes, avoided) && !(a.crossIteration && slices.ContainsFunc(scopes.Operands(), a.isRenewed))
}

// isRenewed reports whether a scope is declared in a loop, and so holds within one iteration only.
func (a *Analysis) isRenewed(scope ir.Metadata) bool {
	if a.refresh(); a.renewed != nil {
		return a.renewed[scope]
	}
	a.renewed = map[ir.Metadata]bool{}
	declare := a.function.Module().Function(intrinsic.ExperimentalNoAliasScopeDecl.Name())
	if declare == nil {
		return false
	}
	for call := range declare.Users() {
		if call.Function() != a.function || !a.inCycle(call.Block()) {
			continue
		}
		if wrapped, ok := call.Operand(0).(*ir.MetadataValue); ok {
			if list, ok := wrapped.Metadata().(*ir.MDNode); ok {
				a.renewed[list.Operand(0)] = true
			}
		}
	}
	return a.renewed[scope]
}

// scopesMayAlias is false if, in some domain, one access avoids every scope that the other is in.
func scopesMayAlias(scopes, avoided *ir.MDNode) bool {
	if scopes == nil || avoided == nil {
		return true
	}
	for _, scope := range scopes.Operands() {
		domain := domainOf(scope)
		notAvoided := func(s ir.Metadata) bool { return domainOf(s) == domain && !slices.Contains(avoided.Operands(), s) }
		if domain != nil && !notAvoided(scope) && !slices.ContainsFunc(scopes.Operands(), notAvoided) {
			return false
		}
	}
	return true
}

// CommonScopes is the !alias.scope of an access that stands for two: the scopes of either, in the
// domains that both speak of. It may be nil.
func CommonScopes(x, y *ir.MDNode) *ir.MDNode {
	if x == y {
		return x
	}
	if x == nil || y == nil {
		return nil
	}
	var merged []ir.Metadata
	for _, scope := range slices.Concat(y.Operands(), x.Operands()) {
		sameDomain := func(s ir.Metadata) bool { return domainOf(s) == domainOf(scope) }
		if slices.ContainsFunc(x.Operands(), sameDomain) && slices.ContainsFunc(y.Operands(), sameDomain) && !slices.Contains(merged, scope) {
			merged = append(merged, scope)
		}
	}
	return scopeList(x.Context(), merged)
}

// CommonNoAlias is the !noalias of an access that stands for two: the scopes that both avoid. It may be nil.
func CommonNoAlias(x, y *ir.MDNode) *ir.MDNode {
	if x == y {
		return x
	}
	if x == nil || y == nil {
		return nil
	}
	onlyInX := func(s ir.Metadata) bool { return !slices.Contains(y.Operands(), s) }
	return scopeList(x.Context(), slices.DeleteFunc(slices.Clone(x.Operands()), onlyInX))
}

func scopeList(cx *ir.Context, scopes []ir.Metadata) *ir.MDNode {
	if len(scopes) == 0 {
		return nil
	}
	return cx.Tuple(scopes...)
}

// Above gives what is left of an access's tags once it is moved, or followed, upwards past an instruction. Above
// the declaration of a scope, an earlier run of that scope may be under way, of which the tags say nothing.
func (t Tags) Above(in *ir.Instr) Tags {
	if t.Scopes == nil && t.NoAlias == nil || in.Intrinsic() != intrinsic.ExperimentalNoAliasScopeDecl {
		return t
	}
	declared, ok := in.Operand(0).(*ir.MetadataValue).Metadata().(*ir.MDNode)
	if !ok {
		return t
	}
	isRenewed := func(scope ir.Metadata) bool { return domainOf(scope) == domainOf(declared.Operand(0)) }
	rest := func(list *ir.MDNode) *ir.MDNode {
		if list == nil {
			return nil
		}
		return scopeList(list.Context(), slices.DeleteFunc(slices.Clone(list.Operands()), isRenewed))
	}
	return Tags{t.TBAA, rest(t.Scopes), rest(t.NoAlias)}
}
