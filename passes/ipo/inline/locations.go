package inline

// A source location in inlined code also names the call that it came through, so that a debugger can
// show the frame that is gone.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

type relocator struct {
	site    *ir.MDNode // distinct, so that two calls on one line stay apart; nil if the call has no location
	rebuilt map[*ir.MDNode]*ir.MDNode
}

func (x *expansion) relocate() {
	r := relocator{rebuilt: map[*ir.MDNode]*ir.MDNode{}}
	if loc := x.call.DebugLoc(); loc != nil {
		r.site = distinctCopy(loc)
	}
	for _, b := range x.blocks {
		for in := range b.Instrs() {
			takesLocOfCall := in.Op() != ir.Alloca && (x.callee.Metadata(ir.MDDbg) == nil || in.IsCall())
			if loc := in.DebugLoc(); loc != nil {
				in.SetLoc(r.location(loc))
			} else if in.Loc() == nil && takesLocOfCall {
				in.SetLoc(x.call.Loc())
			}
			in.SetMetadata(ir.MDLoop, r.loopHints(in.Metadata(ir.MDLoop)))
			in.SetMetadata(ir.MDAssignID, r.assignment(in.Metadata(ir.MDAssignID)))
			for _, record := range in.Records() {
				spec := record.Spec()
				if spec.Loc, spec.AssignID = r.location(spec.Loc), r.assignment(spec.AssignID); spec.Loc == nil {
					record.Erase()
				} else {
					record.SetSpec(spec)
				}
			}
		}
	}
}

func distinctCopy(n *ir.MDNode) *ir.MDNode { return n.Context().DistinctNode(n.Class(), n.Operands()) }

// location appends the site to a location's chain of calls.
func (r relocator) location(loc *ir.MDNode) *ir.MDNode {
	if r.site == nil {
		return nil
	}
	var chain []*ir.MDNode
	outer := r.site
	for at := debuginfo.Node(loc, "inlinedAt"); at != nil; at = debuginfo.Node(at, "inlinedAt") {
		if r.rebuilt[at] != nil {
			outer = r.rebuilt[at]
			break
		}
		chain = append(chain, at)
	}
	for _, at := range slices.Backward(chain) {
		outer = distinctCopy(debuginfo.With(at, "inlinedAt", outer))
		r.rebuilt[at] = outer
	}
	return debuginfo.With(loc, "inlinedAt", outer)
}

func (r relocator) assignment(id *ir.MDNode) *ir.MDNode {
	if id != nil && r.rebuilt[id] == nil {
		r.rebuilt[id] = distinctCopy(id)
	}
	return r.rebuilt[id]
}

// loopHints relocates the source range that a loop's hints may hold.
func (r relocator) loopHints(hints *ir.MDNode) *ir.MDNode {
	isLocation := func(md ir.Metadata) bool { return debuginfo.Is(md, "DILocation") }
	if hints == nil || !slices.ContainsFunc(hints.Operands(), isLocation) {
		return hints
	}
	if r.rebuilt[hints] == nil {
		operands := []ir.Metadata{nil}
		for _, md := range hints.Operands()[1:] {
			if !isLocation(md) {
				operands = append(operands, md)
			} else if r.site != nil {
				operands = append(operands, r.location(md.(*ir.MDNode)))
			}
		}
		r.rebuilt[hints] = hints.Context().DistinctNode("", operands)
		r.rebuilt[hints].SetOperand(0, r.rebuilt[hints])
	}
	return r.rebuilt[hints]
}
