package debuginfo

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// Version is the only "Debug Info Version" that LLVM 22 reads.
const Version = 3

// VersionOf is the version that a module states for its debug information, or 0.
func VersionOf(m *ir.Module) uint64 {
	version, _ := ir.MDAsInt(m.Flag("Debug Info Version"))
	return version.Uint64()
}

// Strip removes a module's debug information, and reports whether there was any.
func Strip(m *ir.Module) bool {
	before := m.Context.Epoch()
	for _, named := range m.NamedMetadata() {
		if strings.HasPrefix(named.Name, "llvm.dbg.") || named.Name == "llvm.gcov" {
			m.RemoveNamed(named.Name)
		}
	}
	for _, g := range m.Vars() {
		g.SetMetadata(ir.MDDbg, nil)
	}
	for _, f := range m.Functions() {
		stripFunction(f)
	}
	return m.Context.Epoch() != before
}

func stripFunction(f *ir.Function) {
	f.SetMetadata(ir.MDDbg, nil)
	loops := map[*ir.MDNode]*ir.MDNode{} // so that the branches of one loop still share its node
	for in := range f.Instrs() {
		in.SetLoc(nil)
		for _, r := range in.Records() {
			r.Erase()
		}
		for _, a := range in.Attachments() {
			if a.Kind == ir.MDAssignID || in.Type().Context().MDKindName(a.Kind) == "heapallocsite" {
				in.SetMetadata(a.Kind, nil)
			} else if a.Kind == ir.MDLoop {
				if _, done := loops[a.Node]; !done {
					loops[a.Node] = withoutLocations(a.Node)
				}
				in.SetMetadata(a.Kind, loops[a.Node])
			}
		}
	}
}

// withoutLocations returns a loop's node less its source range, or nil if it says nothing else.
func withoutLocations(loop *ir.MDNode) *ir.MDNode {
	kept := slices.DeleteFunc(slices.Clone(loop.Operands()), func(md ir.Metadata) bool { return Is(md, "DILocation") })
	switch {
	case len(kept) == loop.NumOperands():
		return loop
	case len(kept) <= 1:
		return nil
	}
	fresh := loop.Context().DistinctNode("", kept)
	fresh.SetOperand(0, fresh)
	return fresh
}
