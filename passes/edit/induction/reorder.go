package induction

// What the passes that run iterations in another order ask of a loop, before they look at its dependences.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/hint"
)

// Refusal is why a change is not made. Its fields are as for a remark.
type Refusal struct {
	Reason string
	Args   []any
}

// Refuse makes a Refusal.
func Refuse(reason string, args ...any) *Refusal { return &Refusal{reason, args} }

// CheckReorderable refuses a loop unless it is sure to end, and does so only at the test in its latch.
func CheckReorderable(s *scev.Evolution, l *analysis.Loop) *Refusal {
	switch exiting := l.Exiting(); {
	case !l.IsSimplified():
		return Refuse("the loop at %v cannot be put in loop-simplify form", l.Header())
	case len(exiting) != 1 || !exiting[0].Last().IsCondBr():
		return Refuse("the loop at %v does not leave by one test alone", l.Header())
	case exiting[0] != l.Latch():
		return Refuse("the loop at %v has its test before its end; run loop-rotate first", l.Header())
	}
	if counter := counterInMemory(l); counter != nil {
		return Refuse("the loop at %v keeps its counter in %v; run mem2reg or sroa first", l.Header(), counter)
	}
	if cycle := MayHang(s, l); cycle != nil {
		return Refuse("the loop at %v may never end", cycle)
	}
	return nil
}

func counterInMemory(l *analysis.Loop) *ir.Instr {
	if test := ir.AsOp(l.Latch().Last().Operand(0), ir.ICmp); test != nil && !l.Header().HasPhis() {
		if load := ir.AsOp(test.Operand(0), ir.Load); load != nil {
			return ir.AsOp(load.Address(), ir.Alloca)
		}
	}
	return nil
}

// MovableAccesses lists the loads and stores of some blocks, unless something else there must keep its turn.
func MovableAccesses(blocks []*ir.Block) ([]*ir.Instr, *Refusal) {
	accesses, fixed := depend.PlainAccesses(blocks)
	for _, b := range blocks {
		for in := range b.Instrs() {
			opensScope := in.Intrinsic() == intrinsic.ExperimentalNoAliasScopeDecl
			if opensScope || in.Op() == ir.Alloca || in.Type().IsTokenLike() || !edit.CanDuplicate(in) {
				fixed = in
			}
		}
	}
	switch {
	case fixed == nil:
		return accesses, nil
	case fixed.IsCall():
		return nil, Refuse("the call of %v must keep its turn", fixed.Callee())
	case fixed.IsVolatile() || fixed.IsAtomic():
		return nil, Refuse("the volatile or atomic %v in %v must keep its turn", fixed.Op().String(), fixed.Block())
	}
	return nil, Refuse("the %v in %v must keep its turn", fixed.Op().String(), fixed.Block())
}

// RefuseDependence blames two accesses whose order would change. how says in which iterations they may meet.
func RefuseDependence(first, second *ir.Instr, v depend.Verdict, how string) *Refusal {
	who, args := "the %v at %v and the %v at %v", []any{first.Op().String(), first.Address(), second.Op().String(), second.Address()}
	if first == second {
		who, args = "two runs of the %v at %v", args[:2]
	}
	if v.Kind == depend.Confused {
		return Refuse(who+" may depend on each other: %v", append(args, v.Reason)...)
	}
	return Refuse(who+" would change places, and may touch the same memory %v", append(args, how)...)
}

// ForgetParallel drops a loop's promise that its iterations do not depend on each other, once they are other iterations.
func ForgetParallel(backedge *ir.Instr) {
	if backedge.Metadata(ir.MDLoop) != nil {
		hint.On(backedge).Without("llvm.loop.parallel_accesses").AttachTo(backedge)
	}
}

// MovePhi makes a phi of one simplified loop's header that of another, with the same first and next value.
func MovePhi(phi *ir.Instr, from, to Ends) {
	for i, pred := range phi.IncomingBlocks() {
		if pred == from.Latch {
			phi.SetIncomingBlock(i, to.Latch)
		} else {
			phi.SetIncomingBlock(i, to.Preheader)
		}
	}
	phi.MoveBefore(to.Header.FirstNonPhi())
}

// Ends are the blocks at which a loop starts and ends, for a pass to hold while it changes the edges.
type Ends struct{ Preheader, Header, Latch, Exit *ir.Block }

// EndsOf takes a loop that [CheckReorderable] accepts.
func EndsOf(l *analysis.Loop) Ends { return Ends{l.Preheader(), l.Header(), l.Latch(), l.Exits()[0]} }
