package scev

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// sort orders operands from simple to complex, as LLVM prints and expands them. Recurrences of
// inner and later loops come before those of outer and earlier ones.
func (s *Evolution) sort(ops []*Expr) {
	switch {
	case len(ops) > 2:
		slices.SortStableFunc(ops, s.compare)
	case len(ops) == 2 && s.compare(ops[1], ops[0]) < 0:
		ops[0], ops[1] = ops[1], ops[0]
	}
}

func (s *Evolution) compare(a, b *Expr) int {
	switch {
	case a == b:
		return 0
	case a.kind != b.kind:
		return cmp.Compare(a.kind, b.kind)
	case a.kind == Constant && a.Width() == b.Width():
		return a.number.UCmp(b.number)
	case a.kind == Constant:
		return a.Width() - b.Width()
	case a.kind == Unknown:
		return s.compareValues(a.value, b.value, 0)
	case a.loop != b.loop && s.tree.Dominates(a.loop.Header(), b.loop.Header()):
		return 1
	case a.loop != b.loop:
		return -1
	}
	if len(a.ops) != len(b.ops) {
		return len(a.ops) - len(b.ops)
	}
	return slices.CompareFunc(a.ops, b.ops, s.compare)
}

func (s *Evolution) compareValues(a, b ir.Value, depth int) int {
	if a == b || depth > 2 {
		return 0
	}
	if order := cmp.Compare(valueRank(a), valueRank(b)); order != 0 {
		return order
	}
	switch a := a.(type) {
	case *ir.Arg:
		return a.Index() - b.(*ir.Arg).Index()
	case ir.Global:
		if b := b.(ir.Global); a.Linkage() != b.Linkage() || a.Linkage().IsLocal() {
			return cmp.Compare(a.Linkage(), b.Linkage())
		}
		return strings.Compare(a.Name(), b.Name())
	case *ir.Instr:
		b := b.(*ir.Instr)
		order := cmp.Or(s.loops.Of(a.Block()).Depth()-s.loops.Of(b.Block()).Depth(), a.NumOperands()-b.NumOperands())
		for i := 0; order == 0 && i < min(a.NumOperands(), 8); i++ {
			order = s.compareValues(a.Operand(i), b.Operand(i), depth+1)
		}
		return order
	}
	return 0
}

// valueRank puts integers before pointers; among each, constants, globals, arguments, then instructions.
func valueRank(v ir.Value) int {
	rank := 0
	switch v := v.(type) {
	case ir.Global:
		rank = 1
	case *ir.Arg:
		rank = 2
	case *ir.Instr:
		rank = 3 + int(v.Op())
	}
	if v.Type().IsPointer() {
		rank += 3 + int(ir.NumOpcodes)
	}
	return rank
}
