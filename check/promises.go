package check

// The interpreter does not hold a program to noalias, !tbaa, !alias.scope and !invariant.load. But a random input
// may well break them, and then a pass is free to change the outcome. This notices the runs that might have.

import (
	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

type promises struct {
	broken  bool
	aliased bool
	touches map[word][]touch

	hasInvariants bool // then even a store without tags counts
}

// word is eight aligned bytes of an object.
type word struct {
	allocation uint32
	index      uint64
}

type touch struct {
	tags        alias.Tags
	bytes       uint8 // a bit for each of the word's
	writes      bool
	isInvariant bool
}

func (p *promises) begin(aliased bool) {
	p.broken, p.aliased = false, aliased
	clear(p.touches)
}

func (p *promises) watch(in *ir.Instr) func([]interp.Pointer) {
	if in.Intrinsic() == intrinsic.InvariantStart {
		return func([]interp.Pointer) { p.broken = p.broken || p.aliased }
	} else if in.IsCall() {
		return p.watchCall(in)
	}
	address, ok := addressOperand(in)
	if !ok || ir.AsOp(in.Address(), ir.Alloca) != nil { // a plain local variable, which no input can steer
		return nil
	}
	tags, size, writes := alias.TagsOf(in), in.AccessType().StoreSize(), in.Op() != ir.Load
	isInvariant := isInvariantLoad(in)
	if tags == (alias.Tags{}) && !isInvariant && !(writes && p.hasInvariants) {
		return nil
	}
	return func(operands []interp.Pointer) {
		at := operands[address]
		for start, left := at.Offset, size; left > 0 && !p.broken; { // a wild offset may wrap round
			count := min(left, 8-start%8)
			p.note(word{at.Allocation, start / 8}, touch{tags, uint8((1<<count - 1) << (start % 8)), writes, isInvariant})
			start, left = start+count, left-count
		}
	}
}

// addressOperand finds the pointer of an access of a fixed size.
func addressOperand(in *ir.Instr) (index int, ok bool) {
	if in.Address() == nil || in.Op() == ir.VAArg || in.AccessType().IsScalable() {
		return 0, false
	}
	if in.Op() == ir.Store {
		return 1, true
	}
	return 0, true
}

func (p *promises) note(w word, t touch) {
	earlier := p.touches[w]
	for _, other := range earlier {
		if other == t {
			return
		}
		if other.bytes&t.bytes != 0 && (other.writes || t.writes) && (other.isInvariant || t.isInvariant || other.tags.Excludes(t.tags)) {
			p.broken = true
		}
	}
	if p.touches == nil {
		p.touches = map[word][]touch{}
	}
	p.touches[w] = append(earlier, t)
}

// watchCall doubts a noalias argument whose object the callee is given twice, or may have another way to.
func (p *promises) watchCall(call *ir.Instr) func([]interp.Pointer) {
	if callee := call.CalledFunction(); callee != nil && callee.IsDeclaration() {
		return nil
	}
	var exclusive []int
	for i := range call.NumArgs() {
		if call.HasArgAttr(i, ir.AttrNoAlias) {
			exclusive = append(exclusive, i)
		}
	}
	if exclusive == nil {
		return nil
	}
	return func(operands []interp.Pointer) {
		for _, i := range exclusive {
			own := operands[i]
			p.broken = p.broken || p.aliased && own.Buffer != ""
			for k, other := range operands[:call.NumArgs()] {
				if k != i && own.Allocation != 0 && other.Allocation == own.Allocation && (call.ArgModRef(i) | call.ArgModRef(k)).MayWrite() {
					p.broken = true
				}
			}
		}
	}
}

func isInvariantLoad(in *ir.Instr) bool {
	return in.Op() == ir.Load && (in.Metadata(ir.MDInvariantLoad) != nil || in.Metadata(ir.MDInvariantGroup) != nil ||
		in.Metadata(ir.MDTBAA) != nil && ir.AsOp(in.Address(), ir.Alloca) == nil && alias.IsConstant(alias.Of(in)))
}

func hasInvariantLoad(g ir.Global) bool {
	if f, ok := g.(*ir.Function); ok {
		for in := range f.Instrs() {
			if isInvariantLoad(in) {
				return true
			}
		}
	}
	return false
}
