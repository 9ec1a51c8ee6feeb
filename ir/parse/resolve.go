// Settling metadata that refers forward.
//
// Nodes are interned by their content, which is not known while an operand is still undefined. Such a
// node stays unsettled until the end of the module. Then a depth-first search interns each one after
// its operands, and where two turn out to be equal, whatever holds the later one gets the earlier.

package parse

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

type metadataTable struct {
	numbered   map[uint32]numberedNode
	unsettled  []bool       // by ID
	waiting    []*ir.MDNode // the unsettled nodes that are defined
	distinct   []*ir.MDNode
	replaced   map[*ir.MDNode]*ir.MDNode
	odrTypes   map[string]*ir.MDNode
	odrMembers map[memberKey]*ir.MDNode
}

type numberedNode struct {
	node     *ir.MDNode
	defined  bool
	firstUse span
}

func newMetadataTable() metadataTable {
	return metadataTable{
		numbered: map[uint32]numberedNode{}, replaced: map[*ir.MDNode]*ir.MDNode{},
		odrTypes: map[string]*ir.MDNode{}, odrMembers: map[memberKey]*ir.MDNode{},
	}
}

func (p *parser) unsettledNode() *ir.MDNode {
	n := p.m.DistinctNode("", nil)
	t := &p.md
	t.unsettled = append(t.unsettled, make([]bool, int(n.ID())+1-len(t.unsettled))...)
	t.unsettled[n.ID()] = true
	return n
}

func (t *metadataTable) isUnsettled(md ir.Metadata) bool {
	n, isNode := md.(*ir.MDNode)
	return isNode && int(n.ID()) < len(t.unsettled) && t.unsettled[n.ID()]
}

// makeNode builds a node. If it has been used already, n is the unsettled node that stood for it.
func (p *parser) makeNode(c nodeContent, n *ir.MDNode) *ir.MDNode {
	t := &p.md
	if n == nil {
		if !c.distinct && !mayBeShared(c.class) && !slices.ContainsFunc(c.operands, t.isUnsettled) {
			return p.m.Node(c.class, c.operands)
		}
		n = p.unsettledNode()
	}
	n.Define(c.class, c.operands)
	shared := t.sharedType(n)
	if shared != nil && shared != n {
		t.unsettled[n.ID()], t.replaced[n] = false, shared
		return shared
	}
	// A node that is its own operand can equal no other.
	if c.distinct || shared != nil || slices.Contains(c.operands, ir.Metadata(n)) {
		t.unsettled[n.ID()], t.distinct = false, append(t.distinct, n)
	} else {
		t.waiting = append(t.waiting, n)
	}
	return n
}

func (p *parser) undefinedNodes() (names []undefinedName) {
	for _, entry := range p.md.numbered {
		if !entry.defined {
			names = append(names, undefinedName{kind: nodeName, firstUse: entry.firstUse})
		}
	}
	return names
}

func (p *parser) resolveMetadata() {
	t := &p.md
	type frame struct {
		node *ir.MDNode
		next int
	}
	var stack []frame
	visit := func(md ir.Metadata) {
		if t.isUnsettled(md) {
			n := md.(*ir.MDNode)
			t.unsettled[n.ID()], stack = false, append(stack, frame{node: n})
		}
	}
	for _, root := range t.waiting {
		for visit(root); len(stack) > 0; {
			if top := &stack[len(stack)-1]; top.next < top.node.NumOperands() {
				top.next++
				visit(top.node.Operand(top.next - 1))
			} else {
				t.settle(top.node)
				stack = stack[:len(stack)-1]
			}
		}
	}
	if len(t.replaced) > 0 {
		t.replaceEverywhere(p.m)
	}
}

func (t *metadataTable) settle(n *ir.MDNode) {
	t.replaceOperands(n)
	equal := t.sharedMember(n)
	if equal == n {
		equal = n.Intern()
	}
	if equal != n {
		t.replaced[n] = equal
	}
}

// current is the node that stands for n now.
func (t *metadataTable) current(n *ir.MDNode) *ir.MDNode {
	if replacement := t.replaced[n]; replacement != nil {
		return replacement
	}
	return n
}

func (t *metadataTable) replaceOperands(n *ir.MDNode) {
	for i := range n.NumOperands() {
		if replacement := t.replaced[n.NodeAt(i)]; replacement != nil {
			n.SetOperand(i, replacement)
		}
	}
}

func (t *metadataTable) replaceEverywhere(m *ir.Module) {
	for _, n := range t.distinct {
		t.replaceOperands(n)
	}
	for _, named := range m.NamedMetadata() {
		nodes := make([]*ir.MDNode, len(named.Nodes))
		for i, n := range named.Nodes {
			nodes[i] = t.current(n)
		}
		m.SetNamed(named.Name, nodes)
	}
	for _, g := range m.Globals() {
		attachments := g.Attachments()
		for _, a := range attachments {
			g.SetMetadata(a.Kind, nil)
		}
		for _, a := range attachments {
			g.AddMetadata(a.Kind, t.current(a.Node))
		}
	}
	for _, f := range m.Functions() {
		for in := range f.Instrs() {
			t.replaceIn(in)
		}
	}
}

func (t *metadataTable) replaceIn(in *ir.Instr) {
	in.SetLoc(t.current(in.Loc()))
	for _, a := range in.Attachments() {
		in.SetMetadata(a.Kind, t.current(a.Node))
	}
	for i, operand := range in.Operands() {
		if wrapper, isMetadata := operand.(*ir.MetadataValue); isMetadata {
			if n, _ := wrapper.Metadata().(*ir.MDNode); t.replaced[n] != nil {
				in.SetOperand(i, n.Context().AsValue(t.replaced[n]))
			}
		}
	}
	for _, record := range in.Records() {
		spec := record.Spec()
		for _, field := range []**ir.MDNode{&spec.Variable, &spec.Expr, &spec.Loc, &spec.AssignID, &spec.AddressExpr} {
			*field = t.current(*field)
		}
		record.SetSpec(spec)
	}
}
