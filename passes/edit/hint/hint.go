// Package hint reads and writes what a loop is told from outside: its !llvm.loop hints, such as those of
// "#pragma clang loop", and its profile.
package hint

import (
	"math"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// IsSet reports whether a loop has a hint, and not with the value false.
func IsSet(l *analysis.Loop, name string) bool {
	if l.Hint(name) == nil {
		return false
	}
	n, hasValue := Number(l, name)
	return !hasValue || n != 0
}

// HasAny reports whether a loop is told anything but that it must progress, which clang says of nearly all.
func HasAny(l *analysis.Loop) bool {
	hints := l.Hints()
	return hints != nil && slices.ContainsFunc(hints.Operands()[1:], func(md ir.Metadata) bool {
		return nameOf(md) != "" && nameOf(md) != "llvm.loop.mustprogress"
	})
}

// Number is the value of a hint, if it has one.
func Number(l *analysis.Loop, name string) (int, bool) {
	if hint := l.Hint(name); hint != nil {
		if n, ok := ir.MDAsInt(hint.Operand(1)); ok {
			return int(min(n.Uint64(), math.MaxInt32)), true
		}
	}
	return 0, false
}

// List is the hints of a loop, as they are edited.
type List []ir.Metadata

// On returns a copy of the hints on a loop's backedge.
func On(backedge *ir.Instr) List {
	if node := backedge.Metadata(ir.MDLoop); node != nil && node.NodeAt(0) == node {
		return slices.Clone(node.Operands()[1:])
	}
	return nil
}

func nameOf(md ir.Metadata) string {
	if node, ok := md.(*ir.MDNode); ok && node != nil {
		name, _ := node.Operand(0).(ir.MDString)
		return string(name)
	}
	return ""
}

// Without removes the hints whose names start with a prefix.
func (h List) Without(prefix string) List {
	return slices.DeleteFunc(h, func(md ir.Metadata) bool { return strings.HasPrefix(nameOf(md), prefix) })
}

// AttachTo makes these the hints of a backedge.
func (h List) AttachTo(backedge *ir.Instr) {
	node := backedge.Type().Context().DistinctNode("", append([]ir.Metadata{nil}, h...))
	node.SetOperand(0, node)
	backedge.SetMetadata(ir.MDLoop, node)
}

// Set adds a hint that has no value, in place of those whose names start with a prefix.
func Set(backedge *ir.Instr, name, replaces string) {
	append(On(backedge).Without(replaces), backedge.Type().Context().Tuple(ir.MDString(name))).AttachTo(backedge)
}

// SetNumber adds or replaces a hint that has a value.
func SetNumber(backedge *ir.Instr, name string, n int) {
	cx := backedge.Type().Context()
	hint := cx.Tuple(ir.MDString(name), ir.MDValue(ir.ConstInt(cx.Int(32), int64(n))))
	append(On(backedge).Without(name), hint).AttachTo(backedge)
}

// FollowUp gives a loop that a pass has made the hints that the original held ready for one of its role,
// and reports whether there were any. The prefix is that of the pass's own hints.
func FollowUp(backedge *ir.Instr, prefix, role string) (found bool) {
	var next List
	for _, md := range On(backedge) {
		if name := nameOf(md); name == prefix+"followup_all" || name == prefix+"followup_"+role {
			next, found = append(next, md.(*ir.MDNode).Operands()[1:]...), true
		}
	}
	if found {
		next.AttachTo(backedge)
	}
	return found
}
