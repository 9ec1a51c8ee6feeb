package simplifycfg

// Invokes of one function that go on to the same places become one invoke, with phis for its arguments.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

func (s *simplifier) mergeInvokes(pad *ir.Block) (changed bool) {
	if pad.FirstNonPhi().Op() != ir.LandingPad || pad.HasOneUse() {
		return false
	}
	type key struct {
		callee ir.Value  // nil if it is computed
		normal *ir.Block // nil if the call never returns
	}
	var groups []row
	similar := map[key][]int{}
	for invoke := range pad.Users() {
		var k key
		if ir.IsConstant(invoke.Callee()) {
			k.callee = invoke.Callee()
		}
		if !isDeadEnd(invoke.Succ(0)) {
			k.normal = invoke.Succ(0)
		}
		if i := slices.IndexFunc(similar[k], func(g int) bool { return areMergeable(groups[g][0], invoke) }); i >= 0 {
			groups[similar[k][i]] = append(groups[similar[k][i]], invoke)
		} else {
			similar[k], groups = append(similar[k], len(groups)), append(groups, row{invoke})
		}
	}
	for _, invokes := range groups {
		if len(invokes) > 1 {
			s.cx.Did(invokes[0], "merged %v invokes of %v: they go on to the same places", len(invokes), invokes[0].Callee())
			s.shareInvoke(invokes)
			changed = true
		}
	}
	return changed
}

// areMergeable compares two invokes that have the same callee and go on to the same blocks.
func areMergeable(x, y *ir.Instr) bool {
	pair := row{x, y}
	if !pair.all(mayMerge) || !pair.isOneOperation() || isAssembly(x.Callee()) || x.Type().IsTokenLike() || !phisAgree(x.Succ(1), x.Block(), y.Block()) {
		return false
	}
	if normal := x.Succ(0); !isDeadEnd(normal) {
		for phi := range normal.Phis() {
			if u, v := phi.IncomingFrom(x.Block()), phi.IncomingFrom(y.Block()); u != v && (u != x || v != y) {
				return false
			}
		}
	}
	for i, v := range x.Operands() {
		if _, isEdge := v.(*ir.Block); !isEdge && v != y.Operand(i) && (v.Type().IsTokenLike() || !acceptsPhi(x, i, pair.operands(i))) {
			return false
		}
	}
	return true
}

func (s *simplifier) shareInvoke(invokes row) {
	first := invokes[0].Block()
	shared, merged := s.f.NewBlock(first.Name()+".invoke", first.Next()), invokes[0].Clone()
	shared.Append(merged)
	if isDeadEnd(merged.Succ(0)) {
		merged.SetSucc(0, s.newDeadEnd(first.Name()+".cont", shared.Next()))
	}
	for i, v := range merged.Operands() {
		values := invokes.operands(i)
		if _, isEdge := v.(*ir.Block); isEdge || allEqual(values) {
			continue
		}
		phi := edit.Before(merged).Add(ir.NewPhi(v.Type(), len(invokes)), "")
		for k, invoke := range invokes {
			phi.AddIncoming(values[k], invoke.Block())
		}
		merged.SetOperand(i, phi)
	}
	for succ := range merged.Succs() {
		edit.CopyPhiEntries(succ, shared, first)
	}
	for _, invoke := range invokes {
		b := invoke.Block()
		for succ := range invoke.Succs() {
			edit.DropPhiEntries(succ, b, false)
		}
		builderAt(b, invoke).Add(ir.NewBr(shared), "")
	}
	append(row{merged}, invokes...).fuse()
}
