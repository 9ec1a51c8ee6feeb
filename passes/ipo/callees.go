// Called-value propagation: a search backwards from each indirect call, through phis, selects, arguments,
// results and private variables, for all the functions that its callee may be.

package ipo

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit/globals"
	"github.com/optplay/optplay/passes/edit/sccp"
)

const (
	maxCallees = 4
	maxSources = 500 // the values that one search visits
)

// PropagateCallees attaches !callees to the indirect calls that can reach only a few known functions.
func PropagateCallees(m *ir.Module, cx *passes.Context) {
	for _, f := range m.Functions() {
		for call := range f.Instrs() {
			if !call.IsCall() || ir.IsConstant(call.Callee()) {
				continue
			}
			callees, unknown := possibleCallees(call.Callee())
			if unknown != nil {
				cx.Missed(call, "the functions that %v may be are unknown, or too many: it may come from %v", call.Callee(), unknown)
			} else if len(callees) > 0 {
				cx.Did(call, "%v is one of %v known functions", call.Callee(), len(callees))
				slices.SortStableFunc(callees, func(a, b *ir.Function) int { return strings.Compare(a.Name(), b.Name()) })
				list := make([]ir.Metadata, len(callees))
				for i, callee := range callees {
					list[i] = ir.MDValue(callee)
				}
				call.SetMetadata(ir.MDCallees, m.Tuple(list...))
			}
		}
	}
}

// possibleCallees lists the functions that a pointer may be, or else gives the value at which the search gave up.
func possibleCallees(pointer ir.Value) (callees []*ir.Function, unknown ir.Value) {
	seen := map[ir.Value]bool{}
	for work := []ir.Value{pointer}; len(work) > 0; work = work[1:] {
		v := work[0]
		if seen[v] || ir.IsZero(v) {
			continue
		}
		seen[v] = true
		if f, ok := v.(*ir.Function); ok && len(callees) < maxCallees {
			callees = append(callees, f)
			continue
		}
		sources, areKnown := sourcesOf(v)
		if !areKnown || len(seen)+len(work) > maxSources {
			return nil, v
		}
		work = append(work, sources...)
	}
	return callees, nil
}

// sourcesOf lists the values of which another is always a copy.
func sourcesOf(v ir.Value) (sources []ir.Value, areKnown bool) {
	if arg, ok := v.(*ir.Arg); ok {
		f := arg.Function()
		if !f.Linkage().IsLocal() || !globals.OnlyCalledDirectly(f) || arg.Attrs().Has(ir.AttrByVal) {
			return nil, false
		}
		for call := range f.Users() {
			sources = append(sources, call.Operand(arg.Index()))
		}
		return sources, true
	}
	switch in := ir.AsInstr(v); {
	case in == nil:
	case in.Op() == ir.Phi:
		return in.OperandValues(), true
	case in.Op() == ir.Select:
		return in.OperandValues()[1:], true
	case in.Op() == ir.Load:
		return storedIn(in.Address())
	case in.CalledFunction() != nil && sccp.CanTrackResult(in.CalledFunction()):
		for b := range in.CalledFunction().Blocks() {
			if b.Last().Op() == ir.Ret {
				sources = append(sources, b.Last().Operand(0))
			}
		}
		return sources, true
	}
	return nil, false
}

func storedIn(address ir.Value) (values []ir.Value, areKnown bool) {
	g, ok := address.(*ir.GlobalVar)
	if !ok || !isOnlyLoadedAndStored(g) {
		return nil, false
	}
	for access := range g.Users() {
		if access.Op() == ir.Store {
			values = append(values, access.Operand(0))
		}
	}
	return append(values, g.Initializer()), true
}
