package edit

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// Line 0 in a source location means "no one line": the compiler made or merged this code.

func lineZero(loc *ir.MDNode) *ir.MDNode {
	return debuginfo.NewLocation(0, 0, debuginfo.Node(loc, "scope"), debuginfo.Node(loc, "inlinedAt"))
}

// DropLoc forgets the source line of an instruction that has moved to where that would mislead.
// A call keeps a location, since inlining needs one.
func DropLoc(in *ir.Instr) {
	if in.Loc() != nil {
		SetMergedLoc(in, nil, nil)
	}
}

// SetMergedLoc gives an instruction that stands for two others what their locations have in common.
func SetMergedLoc(in *ir.Instr, a, b *ir.MDNode) {
	merged := commonLoc(a, b)
	if f := in.Function(); merged == nil && in.IsCall() && f != nil && f.Metadata(ir.MDDbg) != nil {
		merged = debuginfo.NewLocation(0, 0, f.Metadata(ir.MDDbg), nil)
	}
	in.SetLoc(merged)
}

func commonLoc(a, b *ir.MDNode) *ir.MDNode {
	switch {
	case a == nil || b == nil:
		return nil
	case a == b, a.MarkedLine() != 0:
		return a
	}
	if debuginfo.Node(a, "inlinedAt") != debuginfo.Node(b, "inlinedAt") || debuginfo.Subprogram(a) != debuginfo.Subprogram(b) {
		a, b = debuginfo.Outermost(a), debuginfo.Outermost(b)
	}
	scope := commonScope(debuginfo.Node(a, "scope"), debuginfo.Node(b, "scope"))
	if scope == nil {
		return nil
	}
	var line, column uint64
	if debuginfo.Int(a, "line") == debuginfo.Int(b, "line") {
		if line = debuginfo.Int(a, "line"); debuginfo.Int(a, "column") == debuginfo.Int(b, "column") {
			column = debuginfo.Int(a, "column")
		}
	}
	return debuginfo.NewLocation(line, column, scope, debuginfo.Node(a, "inlinedAt"))
}

func commonScope(a, b *ir.MDNode) *ir.MDNode {
	outer := func(scope *ir.MDNode) *ir.MDNode {
		if debuginfo.Is(scope, "DISubprogram") {
			return nil
		}
		return debuginfo.Node(scope, "scope")
	}
	around := map[*ir.MDNode]bool{}
	for ; a != nil && !around[a]; a = outer(a) {
		around[a] = true
	}
	for b != nil && !around[b] {
		b = outer(b)
	}
	return b
}
