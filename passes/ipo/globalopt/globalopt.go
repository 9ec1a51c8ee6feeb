// Package globalopt simplifies a module's globals, from what their uses show about them.
//
// All uses of a global with local linkage are in sight, so a survey of them (usage.go) can prove
// that a variable is never read, never changed, or given one value only. Each change can uncover
// another, so the module is swept until nothing changes.
package globalopt

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
)

type optimizer struct {
	m       *ir.Module
	cx      *passes.Context
	changed bool                      // in this sweep
	missed  []passes.Remark           // of this sweep: only those of the last one stay true
	needed  map[*ir.Comdat]bool       // the comdats with a member that must stay
	pruned  map[*ir.Function]ir.Epoch // when each function last had no unreachable code
}

// Run optimizes the globals of a module.
func Run(m *ir.Module, cx *passes.Context) {
	o := &optimizer{m: m, cx: cx, changed: true, pruned: map[*ir.Function]ir.Epoch{}}
	for o.changed {
		o.changed, o.missed = false, nil
		o.sweep()
	}
	for _, r := range o.missed {
		cx.Missed(r.Subject, r.Format, r.Args...)
	}
}

func (o *optimizer) sweep() {
	o.findNeededComdats()
	for _, f := range o.m.Functions() {
		o.visitFunction(f)
	}
	o.runConstructors()
	for _, g := range o.m.Vars() {
		o.visitVariable(g)
	}
	o.resolveAliases()
	o.dropEmptyDestructors()
}

// did reports a change, which earns another sweep.
func (o *optimizer) did(subject ir.Value, format string, args ...any) {
	o.changed = true
	o.cx.Did(subject, format, args...)
}

func (o *optimizer) miss(subject ir.Value, format string, args ...any) {
	if o.cx.Listening() {
		o.missed = append(o.missed, passes.Remark{Subject: subject, Format: format, Args: args})
	}
}

func (o *optimizer) findNeededComdats() {
	o.needed = map[*ir.Comdat]bool{}
	for _, g := range o.m.Globals() {
		if comdat := globals.ComdatOf(g); comdat != nil && (g.HasUses() || !g.Linkage().IsDiscardable()) {
			o.needed[comdat] = true
		}
	}
}

// eraseIfDead erases a global that nothing uses, here or in another module, and reports whether it did.
func (o *optimizer) eraseIfDead(g ir.Global) bool {
	if g.Name() == "" && !g.IsDeclaration() && !g.Linkage().IsLocal() {
		o.did(g, "%v becomes internal: no other module can use what has no name", g)
		g.SetLinkage(ir.InternalLinkage)
	}
	ir.RemoveDeadConstantUsers(g)
	if g.HasUses() || !g.IsDeclaration() && !g.Linkage().IsDiscardable() {
		return false
	}
	if !g.Linkage().IsLocal() && o.needed[globals.ComdatOf(g)] {
		o.miss(g, "%v is unused but stays: the linker keeps its comdat whole, and another member is needed", g)
		return false
	}
	o.did(g, "%v is removed: nothing uses it", g)
	if f, ok := g.(*ir.Function); ok {
		o.cx.DropAll(f)
	}
	g.Erase()
	return true
}

// isReserved reports whether the name gives a global a meaning to LLVM itself.
func isReserved(g ir.Global) bool { return strings.HasPrefix(g.Name(), "llvm.") }

// markUnnamed notes that the address of a global does not matter, so that it may share one with its equals.
func (o *optimizer) markUnnamed(g ir.Global, use *usage) {
	if use.escape != nil || use.compared {
		return
	}
	switch props := g.Props(); {
	case props.UnnamedAddr == ir.GlobalUnnamedAddr:
	case props.Linkage.IsLocal():
		o.did(g, "%v is marked unnamed_addr: its address is never compared or passed on", g)
		props.UnnamedAddr = ir.GlobalUnnamedAddr
		g.SetProps(props)
	case props.UnnamedAddr == ir.SignificantAddr:
		o.did(g, "%v is marked local_unnamed_addr: this module never compares its address or passes it on", g)
		props.UnnamedAddr = ir.LocalUnnamedAddr
		g.SetProps(props)
	}
}
