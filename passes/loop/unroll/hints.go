package unroll

// The !llvm.loop hints that unrolling reads, such as those of "#pragma unroll", and those that it leaves.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit/hint"
)

const (
	unrollPrefix = "llvm.loop.unroll."
	peeledHint   = "llvm.loop.peeled.count"
)

type hints struct {
	disabled, enable, full, noRemainder bool
	count                               int
}

func (h hints) asks() bool { return h.enable || h.full || h.count > 0 }

func readHints(l *analysis.Loop) hints {
	if !hint.HasAny(l) && (l.Parent() == nil || !hint.HasAny(l.Parent())) {
		return hints{}
	}
	h := hints{enable: hint.IsSet(l, unrollPrefix+"enable"), full: hint.IsSet(l, unrollPrefix+"full"), noRemainder: hint.IsSet(l, unrollPrefix+"runtime.disable")}
	h.count, _ = hint.Number(l, unrollPrefix+"count")
	// A nest that is to be unrolled and jammed must reach that pass as it is.
	awaitsJam := isToBeJammed(l) || l.Parent() != nil && isToBeJammed(l.Parent())
	h.disabled = hint.IsSet(l, unrollPrefix+"disable") || h.count == 1 || !h.asks() && (awaitsJam || hint.IsSet(l, "llvm.loop.disable_nonforced"))
	return h
}

func isToBeJammed(l *analysis.Loop) bool {
	const prefix = "llvm.loop.unroll_and_jam."
	count, _ := hint.Number(l, prefix+"count")
	return !hint.IsSet(l, prefix+"disable") && (count > 1 || count == 0 && hint.IsSet(l, prefix+"enable"))
}

func markUnrolled(backedge *ir.Instr) { hint.Set(backedge, unrollPrefix+"disable", unrollPrefix) }
