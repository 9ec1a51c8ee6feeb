package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// A simplified loop has a preheader, where code can be hoisted; one backedge, so that each header phi
// is a first value and a next value; and dedicated exits, where code can be sunk.

// SimplifyLoop simplifies a loop and those inside it, as far as indirect branches and funclets allow.
// The editor must have Loops. cx may be nil.
func (g CFG) SimplifyLoop(l *analysis.Loop, cx *passes.Context) {
	work := []*analysis.Loop{l}
	for i := 0; i < len(work); i++ {
		work = append(work, work[i].Children()...)
	}
	for len(work) > 0 {
		s := loopSimplifier{g, work[len(work)-1], cx}
		work = work[:len(work)-1]
		for {
			s.cutDeadEntries()
			s.takeUndefinedExits()
			s.addPreheader()
			s.dedicateExits()
			outer := s.separateOuterLoop()
			if outer == nil {
				break
			}
			work = append(work, outer)
		}
		s.mergeBackedges()
		s.dropTrivialPhis()
		s.mergeExitTests()
	}
}

type loopSimplifier struct {
	CFG
	loop *analysis.Loop
	cx   *passes.Context
}

// cutDeadEntries removes the edges into the middle of the loop, which only unreachable blocks can have.
func (s loopSimplifier) cutDeadEntries() {
	if s.Tree.HoldsAll() {
		return
	}
	var dead []*ir.Block
	for _, b := range s.loop.Blocks()[1:] {
		for pred := range b.Preds() {
			if !s.Tree.Reachable(pred) {
				dead = append(dead, pred)
			}
		}
	}
	for _, b := range dead {
		if b.NumSuccs() > 0 {
			s.cx.Did(b, "%v can never run, so its jump into the middle of a loop is cut", b)
			MakeUnreachable(b.Last(), s.LCSSA)
		}
	}
}

// takeUndefinedExits decides a branch on undef in favour of leaving, which gives the loop a trip count.
func (s loopSimplifier) takeUndefinedExits() {
	for _, b := range s.loop.Exiting() {
		if br := b.Last(); br.IsCondBr() && ir.IsUndefOrPoison(br.Operand(0)) {
			s.cx.Did(br, "the branch in %v tests an undefined value, so it may as well leave the loop", b)
			br.SetOperand(0, ir.ConstBool(br.Operand(0).Type(), !s.loop.Contains(br.Succ(0))))
		}
	}
}

func (s loopSimplifier) addPreheader() {
	if s.loop.Preheader() != nil {
		return
	}
	header := s.loop.Header()
	entering := slices.DeleteFunc(slices.Collect(header.Preds()), s.loop.Contains)
	preheader := s.SplitPreds(header, entering, ".preheader")
	if preheader == nil {
		s.cx.Missed(header, "the loop at %v gets no preheader: an edge into it cannot be split", header)
		return
	}
	s.placeAfterPred(preheader, entering)
	s.cx.Did(preheader, "%v is the new preheader of the loop at %v: the one way in, where code can be hoisted", preheader, header)
}

// placeAfterPred keeps a new block from being written in the middle of the loop.
func (s loopSimplifier) placeAfterPred(b *ir.Block, preds []*ir.Block) {
	if !slices.Contains(preds, b.Prev()) {
		isBeforeLoop := func(pred *ir.Block) bool { return pred.Next() != nil && s.loop.Contains(pred.Next()) }
		b.MoveAfter(preds[max(slices.IndexFunc(preds, isBeforeLoop), 0)])
	}
}

func (s loopSimplifier) dedicateExits() {
	if s.loop.HasDedicatedExits() {
		return
	}
	for _, exit := range s.loop.Exits() {
		if dedicated := s.dedicateExit(s.loop, exit, ".loopexit"); dedicated != nil {
			s.cx.Did(dedicated, "%v is a new exit that only the loop at %v leads to, since other code also reaches %v",
				dedicated, s.loop.Header(), exit)
		}
	}
}

func (g CFG) dedicateExit(l *analysis.Loop, exit *ir.Block, suffix string) *ir.Block {
	inside := slices.DeleteFunc(slices.Collect(exit.Preds()), func(b *ir.Block) bool { return !l.Contains(b) })
	if len(inside) == 0 || len(inside) == exit.NumPreds() {
		return nil
	}
	return g.SplitPreds(exit, inside, suffix)
}

// maxSeparatedBackedges keeps a loop with many backedges, such as an interpreter's, from turning
// into a deep nest.
const maxSeparatedBackedges = 7

// separateOuterLoop finds two loops that share a header: the backedges along which some header phi
// does not change form an inner loop. It returns the new outer loop, or nil.
func (s loopSimplifier) separateOuterLoop() *analysis.Loop {
	header := s.loop.Header()
	if s.loop.Latch() != nil || len(s.loop.Latches()) > maxSeparatedBackedges || s.loop.Preheader() == nil || hasConvergentCall(s.loop) {
		return nil
	}
	var steady *ir.Instr
	for phi := range header.Phis() {
		if !s.dropIfTrivial(phi) && slices.Contains(phi.OperandValues(), ir.Value(phi)) {
			steady = phi
			break
		}
	}
	if steady == nil {
		return nil
	}
	var outerPreds []*ir.Block
	for v, from := range steady.Incoming() {
		if v != steady {
			outerPreds = append(outerPreds, from)
		}
	}
	if !slices.ContainsFunc(outerPreds, s.loop.Contains) || !CanSplitPreds(header, outerPreds) {
		return nil
	}
	outerHeader := s.SplitPreds(header, outerPreds, ".outer")
	s.placeAfterPred(outerHeader, outerPreds)
	outer := s.loop.Wrap()
	s.loop.SetHeader(header)
	inner := s.blocksReachingLatches(header)
	s.loop.Shrink(inner.Has)
	s.cx.Did(header, "%v does not change along some backedges, so those form an inner loop, and %v heads the outer one", steady, outerHeader)
	s.dedicateExits()
	if s.LCSSA {
		FormLCSSA(s.loop, nil)
	}
	return outer
}

func (s loopSimplifier) blocksReachingLatches(header *ir.Block) (blocks ir.BlockSet) {
	blocks.Add(header)
	work := slices.DeleteFunc(slices.Collect(header.Preds()), func(b *ir.Block) bool { return !s.Tree.Dominates(header, b) })
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; blocks.Add(b) {
			work = slices.AppendSeq(work, b.Preds())
		}
	}
	return blocks
}

func hasConvergentCall(l *analysis.Loop) bool {
	for _, b := range l.Blocks() {
		for in := range b.Instrs() {
			if in.HasFnAttr(ir.AttrConvergent) {
				return true
			}
		}
	}
	return false
}

func (s loopSimplifier) mergeBackedges() {
	if s.loop.Latch() != nil || s.loop.Preheader() == nil {
		return
	}
	header, latches := s.loop.Header(), s.loop.Latches()
	if !CanSplitPreds(header, latches) {
		s.cx.Missed(header, "the loop at %v keeps several backedges: one is an indirect branch", header)
		return
	}
	latch := s.interpose(header, latches, header.Name()+".backedge", ".be")
	latch.MoveAfter(latches[len(latches)-1])
	s.cx.Did(latch, "the %v backedges of the loop at %v now meet in %v", len(latches), header, latch)
}

func (s loopSimplifier) dropTrivialPhis() {
	for phi := range s.loop.Header().Phis() {
		s.dropIfTrivial(phi)
	}
}

func (s loopSimplifier) dropIfTrivial(phi *ir.Instr) bool {
	v := (facts.Query{Dom: s.Tree}).PhiValue(phi)
	if v == nil || s.LCSSA && !KeepsLCSSA(s.Loops, phi, v) {
		return false
	}
	s.cx.Did(phi, "%v is always %v", phi, v)
	phi.ReplaceWith(v)
	return true
}

// mergeExitTests joins two tests in a row that leave by the same exit, since many loop passes want
// one exiting block. It can hoist the second test's operands out of the way, which simplifycfg cannot.
func (s loopSimplifier) mergeExitTests() {
	if s.loop.Preheader() == nil || len(s.loop.Exits()) != 1 {
		return
	}
	for _, b := range s.loop.Exiting() {
		br := b.Last()
		if b.SinglePred() == nil || !br.IsCondBr() {
			continue
		}
		test := ir.AsInstr(br.Operand(0))
		if test == nil || !test.Op().IsCompare() || test.Block() != b {
			continue
		}
		pred := b.SinglePred()
		if !s.hoistAllBut(test) || s.Loops.Of(b) != s.loop || s.Loops.Of(pred) != s.loop || !FoldBranchIntoPred(br, FoldLimits{Bonus: 1}) {
			continue
		}
		s.cx.Did(pred.Last(), "the exit tests of %v and %v are now one", pred, b)
		s.Forget(b)
		DeleteBlocks([]*ir.Block{b}, s.LCSSA)
	}
}

func (s loopSimplifier) hoistAllBut(test *ir.Instr) bool {
	for in := range test.Block().Instrs() {
		if in != test && !in.IsTerminator() && !MakeInvariant(s.loop, in) {
			return false
		}
	}
	return true
}

// MakeInvariant hoists a value, and the operands that it needs, to the loop's preheader, if they
// read no memory and are safe to run there. It reports whether the value is now invariant. Some
// operands may move even if it is not.
func MakeInvariant(l *analysis.Loop, v ir.Value) bool {
	for stack := []ir.Value{v}; len(stack) > 0; {
		top := stack[len(stack)-1]
		if l.IsInvariant(top) {
			stack = stack[:len(stack)-1]
			continue
		}
		in := top.(*ir.Instr)
		if l.Preheader() == nil || in.MayReadMemory() || !(facts.Query{}).SafeToSpeculate(in) {
			return false
		}
		operands := in.OperandValues()
		if i := slices.IndexFunc(operands, func(operand ir.Value) bool { return !l.IsInvariant(operand) }); i >= 0 {
			stack = append(stack, operands[i])
			continue
		}
		in.MoveBefore(l.Preheader().Last())
		in.DropUBPromises()
	}
	return true
}

// SimplifyLoops puts all of a function's loops in loop form.
func SimplifyLoops(f *ir.Function, cx *passes.Context) {
	loops := cx.Loops(f)
	cfg, before := CFG{Tree: loops.DomTree(), Loops: loops}, f.CFGEpoch()
	for _, l := range slices.Clone(loops.TopLevel()) {
		cfg.SimplifyLoop(l, cx)
	}
	if f.CFGEpoch() != before {
		cx.KeepLoops(loops)
	}
}

// InnermostHeaders names the innermost loops, for a pass whose changes make the loops be found anew.
func InnermostHeaders(loops *analysis.LoopInfo) (headers []*ir.Block) {
	for _, l := range loops.PreOrder() {
		if len(l.Children()) == 0 {
			headers = append(headers, l.Header())
		}
	}
	return headers
}
