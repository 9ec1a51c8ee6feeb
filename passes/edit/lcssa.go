package edit

import (
	"slices"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// In loop-closed SSA form (LCSSA), a value leaves its loop only through a phi in an exit block. A
// pass that changes the loop then has just those phis to update, however far away the uses are.

// FormLCSSA puts a loop and those inside it in LCSSA form. It changes no edge. cx may be nil.
func FormLCSSA(l *analysis.Loop, cx *passes.Context) {
	c := loopCloser{loops: l.Info(), cx: cx}
	for _, each := range l.PostOrder() {
		c.closeAll(c.candidates(each))
	}
}

// CloseValues restores LCSSA form for instructions that have got new uses outside their loops.
func CloseValues(loops *analysis.LoopInfo, values ...*ir.Instr) {
	c := loopCloser{loops: loops}
	c.closeAll(slices.Clone(values))
}

// KeepsLCSSA reports whether an instruction can be replaced by a value without breaking LCSSA form.
func KeepsLCSSA(loops *analysis.LoopInfo, old *ir.Instr, replacement ir.Value) bool {
	def := ir.AsInstr(replacement)
	return def == nil || loops.Of(def.Block()) == nil || loops.Of(def.Block()).Contains(old.Block())
}

type loopCloser struct {
	loops *analysis.LoopInfo
	cx    *passes.Context
}

// candidates lists the values that are used outside the loop. They can only be in the blocks that
// dominate an exit. Inner loops are closed already.
func (c *loopCloser) candidates(l *analysis.Loop) []*ir.Instr {
	var values []*ir.Instr
	var seen ir.BlockSet
	for _, exit := range slices.Backward(l.Exits()) {
		for b := c.loops.DomTree().Idom(exit); b != nil && l.Contains(b) && seen.Add(b); b = c.loops.DomTree().Idom(b) {
			if c.loops.Of(b) != l {
				continue
			}
			for in := b.First(); in != nil; in = in.Next() {
				if isUsedOutside(in, l) {
					values = append(values, in)
				}
			}
		}
	}
	return values
}

func isUsedOutside(def *ir.Instr, l *analysis.Loop) bool {
	for u := def.FirstUse(); u != nil; u = u.Next() {
		if at := u.Block(); at != def.Block() && !l.Contains(at) {
			return true
		}
	}
	return false
}

func (c *loopCloser) closeAll(work []*ir.Instr) {
	var added []*ir.Instr
	for len(work) > 0 {
		def := work[len(work)-1]
		work = work[:len(work)-1]
		if def.IsErased() {
			continue
		}
		l := c.loops.Of(def.Block())
		if l == nil || def.Type().IsTokenLike() {
			continue
		}
		for _, phi := range c.close(def, l) {
			// The exit of one loop may be inside another, which the phi must now leave in turn.
			if added = append(added, phi); phi.HasUses() && !l.Contains(phi.Block()) {
				work = append(work, phi)
			}
		}
	}
	for _, phi := range added {
		if !phi.HasUses() {
			phi.Erase()
		}
	}
}

// dropMarkersIfOutside lets an alloca live for as long as its function, if a marker of its lifetime lies
// outside its loop. A marker must name the alloca itself, and not a phi.
func dropMarkersIfOutside(def *ir.Instr, l *analysis.Loop) {
	if def.Op() != ir.Alloca {
		return
	}
	markers := slices.DeleteFunc(slices.Collect(def.Users()), func(user *ir.Instr) bool { return !user.IsLifetimeMarker() })
	if slices.ContainsFunc(markers, func(marker *ir.Instr) bool { return !l.Contains(marker.Block()) }) {
		for _, marker := range markers {
			marker.Erase()
		}
	}
}

// close routes the uses of def outside its loop through phis, and returns the phis.
func (c *loopCloser) close(def *ir.Instr, l *analysis.Loop) []*ir.Instr {
	tree := c.loops.DomTree()
	dropMarkersIfOutside(def, l)
	var outside []*ir.Use
	for u := range def.Uses() {
		if !tree.Reachable(u.Instr().Block()) {
			u.Set(ir.Poison(def.Type()))
		} else if !l.Contains(u.Block()) {
			outside = append(outside, u)
		}
	}
	if len(outside) == 0 {
		return nil
	}
	c.cx.Did(def, "%v is used outside its loop, so it now leaves through a phi in the exit block", def)

	var phis []*ir.Instr
	for _, exit := range l.Exits() {
		if !tree.AvailableIn(def, exit) {
			continue
		}
		phi := ir.NewPhi(def.Type(), exit.NumPreds()).Named(def.Name() + ".lcssa")
		phi.SetLoc(def.Loc())
		exit.Prepend(phi)
		for pred := range exit.Preds() {
			if phi.AddIncoming(def, pred); !l.Contains(pred) {
				outside = append(outside, phi.OperandUse(phi.NumOperands()-1))
			}
		}
		phis = append(phis, phi)
	}
	if len(phis) == 1 {
		only := func(*ir.Block) ir.Value { return phis[0] }
		redirectOutside(def, l, outside, only, only)
		return phis
	}
	ssa := NewSSA(def.Type(), def.Name())
	for _, phi := range phis {
		ssa.Define(phi.Block(), phi)
	}
	redirectOutside(def, l, outside, ssa.AtEnd, ssa.Known) // the definitions are phis, so they hold throughout their blocks
	return append(phis, ssa.Inserted...)
}

// redirectOutside gives some uses of def, and its debug records outside its loop, the value that it has in their blocks.
func redirectOutside(def *ir.Instr, l *analysis.Loop, uses []*ir.Use, valueIn, recordValueIn func(*ir.Block) ir.Value) {
	for _, u := range uses {
		u.Set(valueIn(u.Block()))
	}
	for _, record := range ir.RecordsOf(def) {
		if b := record.Instr().Block(); !l.Contains(b) && recordValueIn(b) != nil {
			record.Replace(def, recordValueIn(b))
		}
	}
}
