package globalopt

// This file replaces aliases by what they name.

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/globals"
)

func (o *optimizer) resolveAliases() {
	pinned := globals.Pinned(o.m)
	for _, a := range o.m.Aliases() {
		if o.eraseIfDead(a) || a.IsIFunc() || pinned[a] {
			continue
		}
		target, ok := ir.StripPointerCasts(a.Target()).(ir.Global)
		switch {
		case !ok:
		case !isFinal(a) || !isFinal(target) || a.Linkage() == ir.WeakODRLinkage || a.Linkage() == ir.LinkOnceODRLinkage:
			if a.HasUses() {
				o.miss(a, "%v is not replaced by %v: the linker or the loader may bind one of them to another definition", a, target)
			}
		case !a.Linkage().IsLocal() && target.Linkage().IsLocal() && !pinned[target] && a.Type() == target.Type():
			o.did(a, "%v takes the name and the linkage of its alias %v, which is removed", target, a)
			ir.ReplaceAllUses(a, a.Target())
			takePlace(target, a)
		case a.HasUses():
			o.did(a, "the uses of the alias %v now name %v directly", a, target)
			ir.ReplaceAllUses(a, a.Target())
		}
	}
}

// isFinal reports whether the name of a global is sure to mean the definition that is here.
func isFinal(g ir.Global) bool { return !g.IsInterposable() && g.Props().DSOLocal }

// takePlace erases an alias, and shows its target to other modules in its place.
func takePlace(target ir.Global, a *ir.Alias) {
	name, outer, props := a.Name(), a.Props(), target.Props()
	a.Erase()
	props.Linkage, props.Visibility, props.DLLStorage = outer.Linkage, outer.Visibility, outer.DLLStorage
	target.SetProps(props)
	target.SetName(name)
}
