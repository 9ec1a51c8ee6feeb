package ipo

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

// ConstMerge makes one of the constants with equal content, where a program may not tell their
// addresses apart. Merging some can make equal the constants that point to them, so it repeats.
func ConstMerge(m *ir.Module, cx *passes.Context) {
	pinned := globals.Pinned(m)
	for changed := true; changed; {
		changed = false
		var mergeable []*ir.GlobalVar
		canonical := map[ir.Constant]*ir.GlobalVar{}
		for _, g := range m.Vars() {
			if ir.RemoveDeadConstantUsers(g); !g.HasUses() && g.Linkage().IsLocal() {
				cx.Did(g, "%v is removed: nothing uses it", g)
				g.Erase()
				changed = true
			} else if isMergeable(g) && !pinned[g] {
				mergeable = append(mergeable, g)
				if first := canonical[g.Initializer()]; first == nil || outranks(g, first) {
					canonical[g.Initializer()] = g
				}
			}
		}
		var pairs [][2]*ir.GlobalVar // found first, since merging changes the initializers
		for _, g := range mergeable {
			if kept := canonical[g.Initializer()]; kept != g && g.Linkage().IsLocal() {
				pairs = append(pairs, [2]*ir.GlobalVar{g, kept})
			}
		}
		for _, pair := range pairs {
			changed = mergeConstant(pair[0], pair[1], cx) || changed
		}
	}
}

func isMergeable(g *ir.GlobalVar) bool {
	props := g.Props()
	return g.IsReadOnly() && g.HasDefinitiveInitializer() && g.Type().AddrSpace() == 0 && props.Section == "" &&
		props.ThreadLocal == ir.NotThreadLocal && (props.Linkage.IsLocal() || props.Linkage == ir.ExternalLinkage) &&
		!strings.HasPrefix(g.Name(), "llvm.") && !slices.ContainsFunc(g.Attachments(), func(a ir.Attachment) bool { return a.Kind != ir.MDDbg })
}

// outranks prefers to keep what other modules see.
func outranks(g, other *ir.GlobalVar) bool {
	if g.Linkage().IsLocal() != other.Linkage().IsLocal() {
		return other.Linkage().IsLocal()
	}
	return g.Props().UnnamedAddr == ir.GlobalUnnamedAddr
}

func mergeConstant(g, kept *ir.GlobalVar, cx *passes.Context) bool {
	mine, props := g.Props(), kept.Props()
	if mine.UnnamedAddr != ir.GlobalUnnamedAddr && props.UnnamedAddr != ir.GlobalUnnamedAddr {
		cx.Missed(g, "%v equals %v but stays: neither is unnamed_addr, so the program may compare their addresses", g, kept)
		return false
	}
	cx.Did(g, "%v is merged into %v, which has the same content", g, kept)
	if mine.UnnamedAddr != ir.GlobalUnnamedAddr {
		props.UnnamedAddr = ir.SignificantAddr
	}
	if mine.Align != 0 || props.Align != 0 {
		props.Align = max(fold.Alignment(g), fold.Alignment(kept))
	}
	kept.SetProps(props)
	for _, a := range g.Attachments() {
		kept.AddMetadata(a.Kind, a.Node)
	}
	ir.ReplaceAllUses(g, kept)
	g.Erase()
	return true
}
