package reassociate

import (
	"cmp"
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
)

// This file flattens a tree of one operation into a list of terms, and writes a list back as a chain
// ((d op c) op b) op a, in the tree's own instructions.

type term struct {
	value ir.Value
	rank  rank
}

type tree struct {
	root  *ir.Instr
	terms []term   // outermost first
	flags ir.Flags // that hold however the terms are grouped
}

func (p *pass) termOf(v ir.Value) term { return term{v, p.rankOf(v)} }

// without deletes two terms from a list, in place.
func without(terms []term, i, j int) []term {
	i, j = min(i, j), max(i, j)
	return slices.Delete(slices.Delete(terms, j, j+1), i, i+1)
}

// flatten lists the leaves of a tree, with equal ones side by side. In a product, -x counts as x * -1.
func (p *pass) flatten(root *ir.Instr) *tree {
	leaves := make([]ir.Value, 0, 8)
	counts := map[ir.Value]int{}
	shared := ir.NUW | ir.NSW | ir.Disjoint
	for work := []*ir.Instr{root}; len(work) > 0; {
		node := work[len(work)-1]
		work, shared = work[:len(work)-1], shared&node.Flags()
		for _, v := range node.Operands() {
			if child := inner(v, root.Op()); child != nil {
				work = append(work, child)
			} else if neg := inner(v, ir.Sub, ir.FSub, ir.FNeg); neg != nil && negated(neg) != nil && root.Op() == arithmeticOf(root).mul {
				work = append(work, p.negationToProduct(neg))
			} else if counts[v]++; counts[v] == 1 {
				leaves = append(leaves, v)
			}
		}
	}
	t := &tree{root: root, flags: regroupableFlags(root.Op(), shared, leaves) | root.Flags()&ir.FastMath}
	t.terms = make([]term, 0, len(leaves))
	for _, v := range leaves {
		for range counts[v] {
			t.terms = append(t.terms, p.termOf(v))
		}
	}
	return t
}

// regroupableFlags keeps those of the flags on every node that survive any order. A part of a sum can
// overflow where the whole does not if signs are mixed, and a part of a product if the rest is zero.
func regroupableFlags(op ir.Opcode, shared ir.Flags, leaves []ir.Value) ir.Flags {
	all := func(holds func(facts.Query, ir.Value) bool) bool {
		return !slices.ContainsFunc(leaves, func(v ir.Value) bool { return !holds(facts.Query{}, v) })
	}
	if shared == ir.NSW && !all(facts.Query.IsNonNegative) || shared != 0 && op == ir.Mul && !all(facts.Query.IsNonZero) {
		return 0
	}
	return shared
}

// rebuilder holds the state of one rebuild.
type rebuilder struct {
	op     ir.Opcode
	leaves map[ir.Value]bool
	spare  []*ir.Instr // nodes that have been cut off
	// The nodes between these two, which are nil if there are none, have new operands.
	outermost, innermost *ir.Instr
}

func (r *rebuilder) node(v ir.Value) *ir.Instr {
	if r.leaves[v] {
		return nil
	}
	return inner(v, r.op)
}

func (r *rebuilder) set(node *ir.Instr, i int, v ir.Value) {
	if node.Operand(i) == v {
		return
	}
	if old := r.node(node.Operand(i)); old != nil {
		r.spare = append(r.spare, old)
	}
	node.SetOperand(i, v)
	r.outermost, r.innermost = cmp.Or(r.outermost, node), node
}

// rebuild makes a tree compute its terms, at least two, and reports whether that regrouped them. It
// changes as little as it can, since an untouched node keeps its flags.
func (p *pass) rebuild(t *tree) bool {
	r := rebuilder{op: t.root.Op(), leaves: map[ir.Value]bool{}}
	for _, term := range t.terms {
		r.leaves[term.value] = true
	}
	node, last := t.root, len(t.terms)-2
	for _, term := range t.terms[:last] {
		if node.Operand(1) != term.value && node.Operand(0) == term.value {
			node.SwapOperands()
		}
		r.set(node, 1, term.value)
		if r.node(node.Operand(0)) == nil {
			r.set(node, 0, r.takeSpare(t.root))
		}
		node = node.Operand(0).(*ir.Instr)
	}
	x, y := t.terms[last].value, t.terms[last+1].value
	if x != y && node.Operand(0) == y && node.Operand(1) == x {
		node.SwapOperands()
	}
	r.set(node, 0, x)
	r.set(node, 1, y)
	r.settle(t)
	for _, unused := range r.spare {
		p.revisit(unused)
	}
	return r.innermost != nil
}

func (r *rebuilder) takeSpare(root *ir.Instr) *ir.Instr {
	if len(r.spare) == 0 {
		return emit(r.op, ir.Poison(root.Type()), ir.Poison(root.Type()), "", root)
	}
	node := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	return node
}

// settle corrects the flags of the changed nodes, and moves them to the root, where all terms are available.
func (r *rebuilder) settle(t *tree) {
	isChanged := true
	for node := r.innermost; node != nil; node = onlyUser(node) {
		if isChanged {
			node.SetFlags(t.flags)
		}
		if node == t.root {
			return
		}
		if isChanged = isChanged && node != r.outermost; isChanged {
			forgetRecords(node)
		}
		node.MoveBefore(t.root)
	}
}

// forgetRecords keeps a debugger from showing an instruction that now computes something else.
func forgetRecords(in *ir.Instr) {
	for _, record := range ir.RecordsOf(in) {
		record.Replace(in, ir.Poison(in.Type()))
	}
}
