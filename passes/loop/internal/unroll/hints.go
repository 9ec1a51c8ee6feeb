package unroll

// The !llvm.loop hints that unrolling reads, such as those of "#pragma unroll", and those that it leaves.

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

const (
	unrollPrefix  = "llvm.loop.unroll."
	peeledHint    = "llvm.loop.peeled.count"
	estimatedHint = "llvm.loop.estimated_trip_count"
)

type hints struct {
	disabled, enable, full, noRemainder bool
	count                               int
}

func (h hints) asks() bool { return h.enable || h.full || h.count > 0 }

func readHints(l *analysis.Loop) hints {
	h := hints{enable: isSet(l, unrollPrefix+"enable"), full: isSet(l, unrollPrefix+"full"), noRemainder: isSet(l, unrollPrefix+"runtime.disable")}
	h.count, _ = numberHint(l, unrollPrefix+"count")
	// A nest that is to be unrolled and jammed must reach that pass as it is.
	awaitsJam := isToBeJammed(l) || l.Parent() != nil && isToBeJammed(l.Parent())
	h.disabled = isSet(l, unrollPrefix+"disable") || h.count == 1 || !h.asks() && (awaitsJam || isSet(l, "llvm.loop.disable_nonforced"))
	return h
}

func isToBeJammed(l *analysis.Loop) bool {
	const prefix = "llvm.loop.unroll_and_jam."
	count, _ := numberHint(l, prefix+"count")
	return !isSet(l, prefix+"disable") && (count > 1 || count == 0 && isSet(l, prefix+"enable"))
}

// isSet reports whether a loop has a hint, and not with the value false.
func isSet(l *analysis.Loop, name string) bool {
	n, hasValue := numberHint(l, name)
	return l.Hint(name) != nil && (!hasValue || n != 0)
}

func numberHint(l *analysis.Loop, name string) (int, bool) {
	if hint := l.Hint(name); hint != nil {
		if n, ok := ir.MDAsInt(hint.Operand(1)); ok {
			return int(min(n.Uint64(), math.MaxInt32)), true
		}
	}
	return 0, false
}

// hintList is the hints of a loop, as they are edited.
type hintList []ir.Metadata

func hintsOn(backedge *ir.Instr) hintList {
	if node := backedge.Metadata(ir.MDLoop); node != nil && node.NodeAt(0) == node {
		return slices.Clone(node.Operands()[1:])
	}
	return nil
}

func hintName(md ir.Metadata) string {
	if node, ok := md.(*ir.MDNode); ok && node != nil {
		name, _ := node.Operand(0).(ir.MDString)
		return string(name)
	}
	return ""
}

func (h hintList) without(prefix string) hintList {
	return slices.DeleteFunc(h, func(md ir.Metadata) bool { return strings.HasPrefix(hintName(md), prefix) })
}

func (h hintList) attachTo(backedge *ir.Instr) {
	node := backedge.Type().Context().DistinctNode("", append([]ir.Metadata{nil}, h...))
	node.SetOperand(0, node)
	backedge.SetMetadata(ir.MDLoop, node)
}

func setNumberHint(backedge *ir.Instr, name string, n int) {
	cx := backedge.Type().Context()
	hint := cx.Tuple(ir.MDString(name), ir.MDValue(ir.ConstInt(cx.Int(32), int64(n))))
	append(hintsOn(backedge).without(name), hint).attachTo(backedge)
}

func markUnrolled(backedge *ir.Instr) {
	hint := backedge.Type().Context().Tuple(ir.MDString(unrollPrefix + "disable"))
	append(hintsOn(backedge).without(unrollPrefix), hint).attachTo(backedge)
}

// followUp gives the "unrolled" or the "remainder" loop the hints that the original held ready for it,
// and reports whether there were any.
func followUp(backedge *ir.Instr, role string) (found bool) {
	var next hintList
	for _, md := range hintsOn(backedge) {
		if name := hintName(md); name == unrollPrefix+"followup_all" || name == unrollPrefix+"followup_"+role {
			next, found = append(next, md.(*ir.MDNode).Operands()[1:]...), true
		}
	}
	if found {
		next.attachTo(backedge)
	}
	return found
}
