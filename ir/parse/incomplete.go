// A part of a module, as opt's -allow-incomplete-ir reads it.

package parse

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// complete supplies the named globals that are undefined, and drops the attachments whose nodes are.
func (p *parser) complete() {
	p.dropUndefinedNodes()
	byName := map[string]forwardGlobal{}
	for s, early := range p.globals.forward {
		if !s.numbered && !isIntrinsicName(s) {
			byName[s.name] = early
		}
	}
	for _, name := range sortedKeys(byName) {
		early := byName[name]
		kind, t := variableKind, p.m.Int(8)
		if called := calledType(early.global); called != nil {
			kind, t = functionKind, called
		}
		p.defineGlobal(symbol{name: name}, early.firstUse, kind, t, early.global.Type().AddrSpace())
	}
}

// calledType gives the type of a global's calls, if they agree and it has no other use.
func calledType(g ir.Global) (t *ir.Type) {
	for use := range g.Uses() {
		if !use.IsCallee() || (t != nil && t != use.Instr().Spec().Type) {
			return nil
		}
		t = use.Instr().Spec().Type
	}
	return t
}

// dropUndefinedNodes leaves undefined only the nodes that another node holds.
func (p *parser) dropUndefinedNodes() {
	undefined := map[*ir.MDNode]bool{}
	for _, entry := range p.md.numbered {
		undefined[entry.node] = !entry.defined
	}
	type holder interface {
		Attachments() []ir.Attachment
		SetMetadata(ir.MDKind, *ir.MDNode)
	}
	detach := func(h holder) {
		for _, attached := range slices.Clone(h.Attachments()) {
			if undefined[attached.Node] {
				h.SetMetadata(attached.Kind, nil)
			}
		}
	}
	isUndefined := func(v ir.Value) bool {
		wrapper, _ := v.(*ir.MetadataValue)
		if wrapper == nil {
			return false
		}
		node, _ := wrapper.Metadata().(*ir.MDNode)
		return undefined[node]
	}
	for _, g := range p.m.Globals() {
		if h, ok := g.(holder); ok {
			detach(h)
		}
	}
	for _, f := range p.m.Functions() {
		for _, in := range slices.Collect(f.Instrs()) {
			detach(in)
			if undefined[in.Loc()] {
				in.SetLoc(nil)
			}
			for _, record := range slices.Clone(in.Records()) {
				if spec := record.Spec(); undefined[spec.Variable] || undefined[spec.Loc] {
					record.Erase()
				}
			}
			if in.Op() == ir.Call && in.Type().IsVoid() && in.NumArgs() > 0 {
				for _, operand := range in.Operands() {
					if isUndefined(operand) {
						in.Erase() // it only describes the code, as llvm.dbg.value does
						break
					}
				}
			}
		}
	}
	for _, held := range slices.Concat(p.md.waiting, p.md.distinct) {
		for i := range held.NumOperands() {
			delete(undefined, held.NodeAt(i))
		}
	}
	for number, entry := range p.md.numbered {
		if undefined[entry.node] {
			delete(p.md.numbered, number)
		}
	}
}
