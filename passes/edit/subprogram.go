package edit

// A subprogram describes one function, so a copy of a function needs its own, and its own of every scope, variable and
// location that lies inside that.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
)

// rescoper maps debug nodes to what stands for them in the copy.
type rescoper map[*ir.MDNode]*ir.MDNode

// CopySubprogram gives debug information of its own to a function whose body was cloned from another's.
func CopySubprogram(from, to *ir.Function) {
	r, original := rescoper{}, from.Metadata(ir.MDDbg)
	if original != nil {
		own := debuginfo.With(original, "linkageName", ir.MDString(to.Name()))
		r[original] = own
		if retained := debuginfo.Node(original, "retainedNodes"); retained != nil {
			var locals []ir.Metadata
			for i := range retained.NumOperands() {
				if n := retained.NodeAt(i); debuginfo.Is(n, "DILocalVariable", "DILabel") {
					locals = append(locals, r.node(n))
				}
			}
			own.SetOperand(slices.Index(own.Operands(), ir.Metadata(retained)), own.Context().Tuple(locals...))
		}
		to.SetMetadata(ir.MDDbg, own)
	}
	for in := range to.Instrs() {
		in.SetLoc(r.node(in.Loc()))
		in.SetMetadata(ir.MDLoop, r.loopHints(in.Metadata(ir.MDLoop)))
		in.SetMetadata(ir.MDAssignID, r.assignment(in.Metadata(ir.MDAssignID)))
		for _, record := range in.Records() {
			spec := record.Spec()
			spec.Loc, spec.Variable, spec.AssignID = r.node(spec.Loc), r.node(spec.Variable), r.assignment(spec.AssignID)
			record.SetSpec(spec)
		}
	}
}

// outward names the field that leads from a node towards the function that holds it, or is "" if there is none.
func outward(n *ir.MDNode) string {
	switch {
	case debuginfo.Node(n, "inlinedAt") != nil:
		return "inlinedAt"
	case debuginfo.Is(n, "DILocation", "DILocalVariable", "DILabel", "DILexicalBlock", "DILexicalBlockFile"):
		return "scope"
	}
	return ""
}

func (r rescoper) node(n *ir.MDNode) *ir.MDNode {
	var chain []*ir.MDNode
	for at := n; at != nil && r[at] == nil; at = debuginfo.Node(at, outward(at)) {
		r[at] = at
		chain = append(chain, at)
	}
	for _, at := range slices.Backward(chain) {
		if outer := debuginfo.Node(at, outward(at)); r[outer] != outer {
			r[at] = debuginfo.With(at, outward(at), r[outer])
		}
	}
	return r[n]
}

func (r rescoper) assignment(id *ir.MDNode) *ir.MDNode {
	if id != nil && r[id] == nil {
		r[id] = id.Context().DistinctNode(id.Class(), id.Operands())
	}
	return r[id]
}

// loopHints maps the source range that a loop's hints may hold.
func (r rescoper) loopHints(hints *ir.MDNode) *ir.MDNode {
	if hints != nil && hints.NumOperands() > 0 && r[hints] == nil {
		operands := slices.Clone(hints.Operands())
		for i, md := range operands {
			if debuginfo.Is(md, "DILocation") {
				operands[i] = r.node(md.(*ir.MDNode))
			}
		}
		r[hints] = hints.Context().DistinctNode("", operands)
		r[hints].SetOperand(0, r[hints])
	}
	return r[hints]
}
