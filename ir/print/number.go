// Numbering: what has no name is called by its position among others of its sort.

package print

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo/schema"
)

type numbers struct {
	locals [2]locals // the last used first; the other serves a blockaddress into another function

	globals numbering[ir.Global]
	structs numbering[*ir.Type]
	nodes   numbering[*ir.MDNode]
	groups  numbering[string] // of attributes, by their text
	groupOf map[*ir.AttrSet]int

	startedNodes, startedGroups bool
	pendingNodes                []*ir.MDNode

	walked      *ir.Function // the last whose attachments were numbered ahead
	walkedEpoch ir.Epoch
}

// numbering counts things in the order in which they are first added.
type numbering[T comparable] struct {
	all   []T
	index map[T]int
}

func (n *numbering[T]) add(item T) (number int, isNew bool) {
	if number, known := n.index[item]; known {
		return number, false
	}
	if n.index == nil {
		n.index = map[T]int{}
	}
	n.index[item], n.all = len(n.all), append(n.all, item)
	return len(n.all) - 1, true
}

// locals numbers the unnamed values of one function at one time.
type locals struct {
	function *ir.Function
	epoch    ir.Epoch
	args     []int32
	blocks   ir.BlockMap[int32]
	instrs   ir.InstrMap[int32]
}

func (p *Printer) localsOf(f *ir.Function) *locals {
	l := &p.locals[0]
	if l.function != f {
		p.locals[0], p.locals[1] = p.locals[1], p.locals[0]
	}
	if l.function != f || l.epoch != f.Epoch() || len(l.args) != len(f.Args()) {
		l.number(f)
	}
	return l
}

func (l *locals) number(f *ir.Function) {
	l.function, l.epoch, l.args = f, f.Epoch(), l.args[:0]
	next := int32(0)
	for _, arg := range f.Args() {
		if l.args = append(l.args, next); arg.Name() == "" {
			next++
		}
	}
	for b := f.Entry(); b != nil; b = b.Next() {
		if b.Name() == "" {
			l.blocks.Set(b, next)
			next++
		}
		for in := b.First(); in != nil; in = in.Next() {
			if in.Name() == "" && hasResult(in) {
				l.instrs.Set(in, next)
				next++
			}
		}
	}
}

func hasResult(in *ir.Instr) bool { return in.Type() == nil || !in.Type().IsVoid() }

// localNumber is the number of an unnamed local value, or -1 if it is in no function.
func (p *Printer) localNumber(v ir.Value) int {
	if p.LocalNumber != nil {
		return p.LocalNumber(v)
	}
	switch v := v.(type) {
	case *ir.Instr:
		if f := v.Function(); f != nil && hasResult(v) {
			return int(p.localsOf(f).instrs.Get(v))
		}
	case *ir.Block:
		if f := v.Function(); f != nil {
			return int(p.localsOf(f).blocks.Get(v))
		}
	case *ir.Arg:
		if args := p.localsOf(v.Function()).args; v.Index() < len(args) {
			return int(args[v.Index()])
		}
	}
	return -1
}

func (p *Printer) globalNumber(g ir.Global) int {
	if p.globals.all == nil && p.module != nil {
		for _, each := range p.globalsInOrder() {
			if each.Name() == "" {
				p.globals.add(each)
			}
		}
	}
	number, _ := p.globals.add(g)
	return number
}

func (p *Printer) structNumber(t *ir.Type) int {
	if p.structs.all == nil && p.module != nil {
		p.namedStructs()
	}
	number, _ := p.structs.add(t)
	return number
}

// namedStructs lists the module's structs that have names, and numbers those that have none.
func (p *Printer) namedStructs() (named []*ir.Type) {
	for _, t := range findStructs(p.module) {
		if t.Name() == "" {
			p.structs.add(t)
		} else {
			named = append(named, t)
		}
	}
	return named
}

// groupNumber numbers a set of attributes. Those of globals come before those of calls.
func (p *Printer) groupNumber(set *ir.AttrSet) int {
	if !p.startedGroups {
		p.startGroups()
	}
	number, known := p.groupOf[set]
	if !known && set != nil {
		number, _ = p.groups.add(p.text(func() { p.attrs(set, true) }))
		p.groupOf[set] = number
	}
	return number
}

func (p *Printer) startGroups() {
	p.startedGroups, p.groupOf = true, map[*ir.AttrSet]int{}
	if p.module == nil {
		return
	}
	for _, g := range p.module.Vars() {
		p.groupNumber(g.VarProps().Attrs)
	}
	for _, f := range p.module.Functions() {
		p.groupNumber(f.Attrs().Fn)
	}
}

// nodeNumber numbers a node and, in preorder, all that it leads to. What variables and named
// metadata lead to comes before what functions do.
func (p *Printer) nodeNumber(root *ir.MDNode) int {
	if !p.startedNodes {
		p.startNodes()
	}
	if number, known := p.nodes.index[root]; known {
		return number
	}
	first := len(p.nodes.all)
	p.pend(root)
	for len(p.pendingNodes) > 0 {
		n := p.pendingNodes[len(p.pendingNodes)-1]
		p.pendingNodes = p.pendingNodes[:len(p.pendingNodes)-1]
		if _, isNew := p.nodes.add(n); isNew {
			p.pendChildren(n)
		}
	}
	return first
}

func (p *Printer) pendChildren(n *ir.MDNode) {
	if class := schema.Lookup(n.Class()); class != nil && len(class.Children) > 0 {
		for i := len(class.Children) - 1; i >= 0; i-- {
			p.pend(n.NodeAt(class.Children[i]))
		}
		return
	}
	for i := n.NumOperands() - 1; i >= 0; i-- {
		p.pend(n.NodeAt(i))
	}
}

func (p *Printer) pend(n *ir.MDNode) {
	if n != nil && !isInline(n) {
		p.pendingNodes = append(p.pendingNodes, n)
	}
}

func (p *Printer) startNodes() {
	p.startedNodes = true
	if p.module == nil {
		return
	}
	for _, g := range p.globalsInOrder() {
		if _, isFunction := g.(*ir.Function); !isFunction {
			p.numberAttachments(g.Attachments())
		}
	}
	for _, named := range p.module.NamedMetadata() {
		for _, n := range named.Nodes {
			p.nodeNumber(n)
		}
	}
}

func (p *Printer) numberAttachments(attachments []ir.Attachment) {
	for _, a := range attachments {
		p.nodeNumber(a.Node)
	}
}

// numberMetadataIn gives a function's metadata the numbers that printing it would.
func (p *Printer) numberMetadataIn(f *ir.Function) {
	p.numberAttachments(f.Attachments())
	for in := range f.Instrs() {
		for _, r := range in.Records() {
			p.Record(r)
		}
		for _, operand := range in.Operands() {
			if _, isMetadata := operand.(*ir.MetadataValue); isMetadata {
				p.Ref(operand)
			}
		}
		if loc := in.DebugLoc(); loc != nil {
			p.nodeNumber(loc)
		}
		p.numberAttachments(in.Attachments())
	}
}

// numberAttachmentsIn numbers a function's metadata and attributes before a part of it is printed,
// so that the part reads as it does in the whole.
func (p *Printer) numberAttachmentsIn(f *ir.Function) {
	if f == nil || f == p.walked && f.Epoch() == p.walkedEpoch {
		return
	}
	p.walked, p.walkedEpoch = f, f.Epoch()
	p.numberMetadataIn(f)
	for in := range f.Instrs() {
		if set := in.Attrs().Fn; set != nil {
			p.groupNumber(set)
		}
	}
}
