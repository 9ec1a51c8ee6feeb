// Package tailcallelim marks tail calls (marks.go), and turns tail recursion into a loop.
//
// A function that ends by calling itself can jump back to its start instead. If it ends by combining
// the call's result with an associative and commutative operation, as factorial does, an accumulator
// collects the other operands on the way.
package tailcallelim

import (
	"slices"

	"github.com/optplay/optplay/analysis/alias"
	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/simplify"
)

// Run marks the calls that need nothing of their caller's stack as "tail", and turns tail
// recursion into a loop.
func Run(f *ir.Function, cx *passes.Context) {
	if disabled, _ := f.Attrs().Fn.Lookup("disable-tail-calls"); disabled == "true" {
		return
	}
	markTailCalls(f, cx)
	if !f.HasUses() || f.ValueType().IsVariadic() {
		return
	}
	for in := range f.Instrs() {
		if in.Op() == ir.Alloca && !in.IsStaticAlloca() { // a loop would never free it
			return
		}
	}
	r := recursion{f: f, cx: cx}
	for b := range f.Blocks() {
		r.tryBlock(b)
	}
	if r.header != nil {
		r.finish()
	}
}

type recursion struct {
	f  *ir.Function
	cx *passes.Context

	header *ir.Block
	args   []*ir.Instr // a phi for each argument

	// A call whose result is ignored leaves the result to the outermost call that gave its own.
	result, hasResult *ir.Instr
	resultChoices     []*ir.Instr

	accumulator, accumulate *ir.Instr
}

func (r *recursion) tryBlock(b *ir.Block) {
	call := r.lastRecursiveCall(b)
	if call == nil {
		return
	}
	if b.Last().IsUncondBr() && b.Succ(0).FirstNonPhi().Op() == ir.Ret {
		copyReturn(b)
	}
	if b.Last().Op() == ir.Ret {
		r.eliminate(call)
	}
}

func (r *recursion) lastRecursiveCall(b *ir.Block) *ir.Instr {
	for in := range b.Backward() {
		if in.Op() == ir.Call && in.CalledFunction() == r.f {
			// "double fabs(double x) { return __builtin_fabs(x); }" is not a loop: the call becomes an instruction.
			isWrapper := b.IsEntry() && b.Len() == 2 && !cost.IsRealCall(r.f)
			if in.Flags()&(ir.Tail|ir.MustTail) == 0 || isWrapper {
				return nil
			}
			return in
		}
	}
	return nil
}

// copyReturn replaces a branch to a block that only returns with a return.
func copyReturn(b *ir.Block) {
	exit := b.Succ(0)
	ret := exit.Last().Clone()
	for phi := range exit.Phis() {
		ret.ReplaceOperand(phi, phi.IncomingFrom(b))
	}
	edit.DropPhiEntries(exit, b, false)
	b.Last().ReplaceWithNew(ret)
	if !exit.HasUses() {
		exit.Erase()
	}
}

func (r *recursion) eliminate(call *ir.Instr) {
	ret := call.Block().Last()
	var accumulate *ir.Instr
	for in := call.Next(); in != ret; in = in.Next() {
		switch {
		case canRunBefore(in, call):
		case r.accumulator == nil && accumulate == nil && isAccumulation(in, call):
			accumulate = in
		default:
			r.cx.Missed(call, "the recursive call stays: a %v must run after it returns", in.Op())
			return
		}
	}
	if slices.ContainsFunc(r.f.Args(), func(arg *ir.Arg) bool {
		return arg.Attrs().Has(ir.AttrInAlloca) || arg.Attrs().Has(ir.AttrPreallocated)
	}) {
		return
	}
	r.cx.Did(call, "the recursive call of %v is now a jump back to its start", r.f)
	if r.header == nil {
		r.makeHeader()
	}
	b := call.Block()
	r.passArguments(call)
	if accumulate != nil {
		r.makeAccumulator(accumulate, call)
	}
	if r.result != nil {
		result, hasResult := ir.Value(r.result), ir.Value(r.hasResult)
		if ret.Operand(0) != call && accumulate == nil {
			result, hasResult = r.chooseResult(ret), r.f.Module().Bool(true)
		}
		r.result.AddIncoming(result, b)
		r.hasResult.AddIncoming(hasResult, b)
	}
	if accumulate != nil {
		r.accumulator.AddIncoming(accumulate, b)
	} else if r.accumulator != nil {
		r.accumulator.AddIncoming(r.accumulator, b)
	}
	br := ir.NewBr(r.header)
	br.SetLoc(call.Loc())
	ret.ReplaceWithNew(br)
	call.Erase()
}

// canRunBefore reports whether an instruction that follows a call could as well precede it.
func canRunBefore(in, call *ir.Instr) bool {
	switch {
	case in.Intrinsic() == intrinsic.LifetimeEnd:
		return true
	case in.MayHaveSideEffects() || slices.Contains(in.OperandValues(), ir.Value(call)):
		return false
	case !call.MayHaveSideEffects():
		return true
	case in.Op() == ir.Load:
		return !alias.New(in.Function(), nil).MayWrite(call, alias.Of(in)) && (facts.Query{}).At(in).SafeToLoad(in.Address(), in.Type(), in.Align())
	}
	return !in.MayReadMemory() && (facts.Query{}).SafeToSpeculate(in)
}

func isAccumulation(in, call *ir.Instr) bool {
	isReturned := in.HasOneUse() && in.FirstUse().Instr().Op() == ir.Ret
	return in.IsAssociative() && isReturned && (in.Operand(0) == call) != (in.Operand(1) == call)
}

func (r *recursion) makeHeader() {
	r.header = r.f.Entry()
	entry := r.f.NewBlock("", r.header)
	entry.TakeName(r.header)
	r.header.SetName("tailrecurse")
	entry.Append(ir.NewBr(r.header))
	for in := range r.header.Instrs() {
		if in.Op() == ir.Alloca {
			in.MoveBefore(entry.Last())
		}
	}
	body := r.header.First()
	newPhi := func(t *ir.Type, name string) *ir.Instr {
		phi := ir.NewPhi(t, 2).Named(name)
		phi.InsertBefore(body)
		return phi
	}
	for _, arg := range r.f.Args() {
		phi := newPhi(arg.Type(), arg.Name()+".tr")
		ir.ReplaceAllUses(arg, phi)
		phi.AddIncoming(arg, entry)
		r.args = append(r.args, phi)
	}
	if t := r.f.ResultType(); !t.IsVoid() {
		r.result, r.hasResult = newPhi(t, "ret.tr"), newPhi(t.Context().Int(1), "ret.known.tr")
		r.result.AddIncoming(ir.Poison(t), entry)
		r.hasResult.AddIncoming(t.Context().Bool(false), entry)
	}
}

// passArguments gives the header's phis the call's arguments. One passed by value is copied into the
// function's own copy, by way of a temporary since another argument may point there.
func (r *recursion) passArguments(call *ir.Instr) {
	b := edit.Before(call)
	copyValue := func(to, from ir.Value, i int) {
		byVal, _ := call.ArgAttr(i, ir.AttrByVal)
		size := ir.ConstInt(r.f.Module().Int(64), int64(byVal.Type.AllocSize()))
		b.Intrinsic(intrinsic.Memcpy, []*ir.Type{to.Type(), from.Type(), size.Type()}, []ir.Value{to, from, size, r.f.Module().Bool(false)}, "")
	}
	args := call.Args()
	for i, arg := range r.f.Args() {
		if byVal, ok := arg.Attrs().Get(ir.AttrByVal); ok {
			temporary := ir.NewAlloca(byVal.Type).Named(args[i].Name())
			r.f.Entry().Prepend(temporary)
			copyValue(temporary, args[i], i)
			args[i] = temporary
		}
	}
	for i, arg := range r.f.Args() {
		if arg.Attrs().Has(ir.AttrByVal) {
			copyValue(arg, args[i], i)
			args[i] = arg
			r.admitWrite(arg)
		}
		r.args[i].AddIncoming(args[i], call.Block())
	}
}

// admitWrite takes back the promises not to write a byval argument, on which the inliner would leave out its copy.
func (r *recursion) admitWrite(arg *ir.Arg) {
	attrs := r.f.Attrs().WithParam(arg.Index(), arg.Attrs().Without(ir.AttrReadOnly, ir.AttrReadNone))
	if effects := attrs.Fn.Memory(); effects.On(ir.ArgMemory) != ir.ModAndRef {
		attrs.Fn = attrs.Fn.With(ir.Attr{Kind: ir.AttrMemory, Int: uint64(effects.With(ir.ArgMemory, ir.ModAndRef))})
	}
	r.f.SetAttrs(attrs)
}

func (r *recursion) makeAccumulator(accumulate, call *ir.Instr) {
	r.accumulate, r.accumulator = accumulate, ir.NewPhi(call.Type(), 2).Named("accumulator.tr")
	r.header.Prepend(r.accumulator)
	for pred := range r.header.Preds() {
		if pred.IsEntry() {
			r.accumulator.AddIncoming(fold.Identity(accumulate.Op(), call.Type()), pred)
		} else {
			r.accumulator.AddIncoming(r.accumulator, pred)
		}
	}
	accumulate.ReplaceOperand(call, r.accumulator)
	accumulate.DropFlags(ir.PoisonFlags &^ ir.FastMath) // the operands now meet in another order
}

func (r *recursion) chooseResult(ret *ir.Instr) *ir.Instr {
	choice := edit.Before(ret).Add(ir.NewSelect(r.hasResult, r.result, ret.Operand(0)), "current.ret.tr")
	r.resultChoices = append(r.resultChoices, choice)
	return choice
}

func (r *recursion) finish() {
	for _, phi := range r.args {
		if v := simplify.Instr(phi, facts.Query{}); v != nil {
			phi.ReplaceWith(v)
		}
	}
	if r.result == nil {
		return
	}
	accumulateInto := func(user *ir.Instr, operand int) {
		if r.accumulator != nil {
			last := r.accumulate.Clone()
			last.SetOperand(1-slices.Index(last.OperandValues(), ir.Value(r.accumulator)), user.Operand(operand))
			user.SetOperand(operand, edit.Before(user).Add(last, "accumulator.ret.tr"))
		}
	}
	needsChoice := len(r.resultChoices) > 0
	for b := range r.f.Blocks() {
		if ret := b.Last(); ret.Op() == ir.Ret && needsChoice {
			ret.SetOperand(0, r.chooseResult(ret))
		} else if ret.Op() == ir.Ret {
			accumulateInto(ret, 0)
		}
	}
	for _, choice := range r.resultChoices {
		accumulateInto(choice, 2)
	}
	if !needsChoice {
		r.result.Erase()
		r.hasResult.Erase()
	}
}
