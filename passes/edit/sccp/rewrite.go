// Changes a function to match what the solver found.

package sccp

import (
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// Rewrite replaces the instructions and arguments of a function that turned out constant, uses
// ranges to simplify the others, and removes the blocks and edges that never run.
func (s *Solver) Rewrite(f *ir.Function, cx *passes.Context) {
	b, before := s.bodies.Get(f), f.Epoch()
	if b.tracksArgs && b.runs.Has(f.Entry()) {
		b.replaceArguments(cx)
	}
	live, dead := make([]*ir.Block, 0, f.NumBlocks()), []*ir.Block(nil)
	for block := range f.Blocks() {
		if b.runs.Has(block) {
			live = append(live, block)
		} else {
			dead = append(dead, block)
		}
	}
	for _, block := range live {
		for _, n := range b.blocks.Get(block) {
			if n.instr != nil {
				useNarrowedConstants(n, cx)
			}
		}
	}
	for _, block := range live {
		for _, n := range b.blocks.Get(block) {
			if n.instr != nil && !n.typ.IsVoid() && !replaceWithConstant(n, cx) {
				useRanges(n, cx)
			}
		}
	}
	for _, block := range dead {
		cx.Did(block, "%v never runs: no edge into it can be taken", block)
		edit.MakeUnreachable(block.FirstNonPhi(), false)
	}
	var unreachable *ir.Block
	for _, block := range live {
		s.pruneEdges(block, &unreachable, cx)
	}
	for _, block := range dead {
		if block.Address() == nil && !block.IsEntry() {
			block.Erase()
		}
	}
	s.tellRewritten(f.Epoch() != before)
}

func (b *body) replaceArguments(cx *passes.Context) {
	for i, arg := range b.function.Args() {
		if c := b.args[i].constant(); c != nil && arg.HasUses() {
			cx.Did(b.function, "every call passes %v for %v", c, arg)
			ir.ReplaceAllUses(arg, c)
		}
	}
}

// useNarrowedConstants replaces the operands that a test on the way here has left one value.
func useNarrowedConstants(n *node, cx *passes.Context) {
	for i, operand := range n.operands {
		if operand == nil || operand.test == 0 || !operand.scalar().IsSingle() || n.instr.IsLifetimeMarker() {
			continue
		}
		c := operand.constant()
		if !operand.operands[0].scalar().IsSingle() {
			cx.Did(n.instr, "%v is %v here, because of a test on the way", n.instr.Operand(i), c)
		}
		n.instr.SetOperand(i, c)
	}
}

func replaceWithConstant(n *node, cx *passes.Context) bool {
	in, c := n.instr, n.constant()
	if c == nil || n.typ.IsToken() {
		explainPhi(n, cx)
		return false
	}
	if in.IsCall() && (in.Has(ir.MustTail) && !edit.IsRemovable(in) || hasAttachedCall(in)) {
		cx.Missed(in, "%v is always %v, but the result of this kind of call must be used as it is", in, c)
		return false
	}
	if in.HasUses() || edit.IsRemovable(in) {
		cx.Did(in, "%v is always %v", in, c)
	}
	ir.ReplaceAllUses(in, c)
	if edit.IsRemovable(in) {
		in.Erase()
	}
	return true
}

func hasAttachedCall(call *ir.Instr) bool {
	for _, bundle := range call.Bundles() {
		if bundle.Tag == "clang.arc.attachedcall" {
			return true
		}
	}
	return false
}

// explainPhi says why a phi of constants is not one, which is where a reader expects propagation to go on.
func explainPhi(n *node, cx *passes.Context) {
	if !cx.Listening() || n.instr.Op() != ir.Phi {
		return
	}
	var first ir.Constant
	for _, entry := range n.operands {
		switch {
		case entry == nil || !entry.scalar().IsSingle():
			return
		case first == nil:
			first = entry.constant()
		case first != entry.constant():
			cx.Missed(n.instr, "%v is not constant: it merges %v with %v", n.instr, first, entry.constant())
			return
		}
	}
}

// pruneEdges removes the edges out of a block that are never taken. Switches share one unreachable default.
func (s *Solver) pruneEdges(b *ir.Block, unreachable **ir.Block, cx *passes.Context) {
	terminator := b.Terminator()
	var target *ir.Block
	several, untaken := false, false
	for succ := range b.Succs() {
		if s.isTaken(b, succ) {
			several, target = several || target != nil && target != succ, succ
		} else {
			untaken = true
		}
	}
	switch {
	case !untaken:
	case target == nil:
		cx.Did(b, "%v ends in a branch on undef, which is undefined behaviour", b)
		edit.MakeUnreachable(terminator, false)
	case !several:
		cx.Did(terminator, "%v always goes on to %v", b, target)
		loc := terminator.Loc()
		br := edit.BranchTo(terminator, target, false)
		br.KeepMetadata()
		br.SetLoc(loc)
	default:
		s.pruneCases(terminator, unreachable, cx)
	}
}

func (s *Solver) pruneCases(sw *ir.Instr, unreachable **ir.Block, cx *passes.Context) {
	b := sw.Block()
	if old := sw.Succ(0); !s.isTaken(b, old) {
		cx.Did(sw, "the switch in %v never takes its default: its cases cover every possible value", b)
		if *unreachable == nil {
			*unreachable = edit.NewUnreachableDefault(sw)
		}
		edit.DropPhiEntries(old, b, false)
		sw.SetSucc(0, *unreachable)
	}
	for i := 0; i < sw.NumCases(); {
		if value, target := sw.Case(i); s.isTaken(b, target) {
			i++
		} else {
			cx.Did(sw, "the switch in %v never sees %v", b, value)
			edit.DropCase(sw, i)
		}
	}
}

// AnnotateResult writes on a function whose result is tracked that this is in a range, or not null.
func (s *Solver) AnnotateResult(f *ir.Function, cx *passes.Context) {
	attrs := f.Attrs()
	if narrower, changed := Annotated(attrs.Ret, s.Result(f), f.ResultType()); changed {
		cx.Did(f, "the result of %v is now declared to be %v", f, s.Result(f))
		attrs.Ret = narrower
		f.SetAttrs(attrs)
	}
}

// Annotated adds range or nonnull to the attributes of a value of type t that is in a set, and
// reports whether that is a change.
func Annotated(attrs *ir.AttrSet, set ranges.Set, t *ir.Type) (*ir.AttrSet, bool) {
	switch {
	case set.IsRange() && !set.MayBeUndef():
		return edit.WithRange(attrs, set.Range(t.Bits()))
	case set.IsNonNull() && t.IsPointer() && !attrs.Has(ir.AttrNonNull):
		return attrs.With(ir.Attr{Kind: ir.AttrNonNull}), true
	}
	return attrs, false
}
