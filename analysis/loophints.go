package analysis

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// Hints is the !llvm.loop node that all of the loop's latches share, or nil.
func (l *Loop) Hints() *ir.MDNode {
	var hints *ir.MDNode
	for latch := range l.Header().Preds() {
		if !l.Contains(latch) {
			continue
		}
		own := latch.Last().Metadata(ir.MDLoop)
		if own == nil || hints != nil && own != hints {
			return nil
		}
		hints = own
	}
	if hints == nil || hints.NodeAt(0) != hints {
		return nil
	}
	return hints
}

// Hint finds the loop's hint of a name, such as !{!"llvm.loop.unroll.count", i32 4}, or returns nil.
func (l *Loop) Hint(name string) *ir.MDNode {
	if hints := l.Hints(); hints != nil {
		for i := 1; i < hints.NumOperands(); i++ {
			if hint := hints.NodeAt(i); hint != nil {
				if own, isNamed := hint.Operand(0).(ir.MDString); isNamed && string(own) == name {
					return hint
				}
			}
		}
	}
	return nil
}

// IsParallel reports whether the loop has hints, and they say of each memory access in it that no
// other iteration depends on it.
func (l *Loop) IsParallel() bool {
	hints := l.Hints()
	if hints == nil {
		return false
	}
	var groups []ir.Metadata
	if hint := l.Hint("llvm.loop.parallel_accesses"); hint != nil {
		groups = hint.Operands()
	}
	// A node names itself, or else lists others.
	names := func(node *ir.MDNode, wanted ...ir.Metadata) bool {
		isWanted := func(md ir.Metadata) bool { return slices.Contains(wanted, md) }
		return node != nil && (isWanted(node) || slices.ContainsFunc(node.Operands(), isWanted))
	}
	for _, b := range l.blocks {
		for in := range b.Instrs() {
			if in.MayAccessMemory() && !names(in.Metadata(ir.MDAccessGroup), groups...) && !names(in.Metadata(ir.MDParallelLoopAccess), hints) {
				return false
			}
		}
	}
	return true
}
