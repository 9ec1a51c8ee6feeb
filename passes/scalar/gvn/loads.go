package gvn

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes/edit"
)

// This file replaces a load by the values that earlier accesses have left: one value, or a phi of one
// for each path.

// stuckLoad is a load that the last round could not remove because of a write.
type stuckLoad struct{ load, write *ir.Instr }

func (p *pass) noteStuck(load *ir.Instr, d dependence) {
	if p.cx.Listening() && d.kind == clobbered && d.on.MayWriteMemory() {
		if n := len(p.stuck); n == 0 || p.stuck[n-1].load != load {
			p.stuck = append(p.stuck, stuckLoad{load, d.on})
		}
	}
}

func (p *pass) reportStuckLoads() {
	for _, s := range p.stuck {
		switch write := s.write; {
		case s.load.IsErased() || write.IsErased():
		case write.Op() == ir.Store:
			p.cx.Missed(s.load, "%v stays: the store to %v may overwrite what it reads", s.load, write.Address())
		case write.IsCall():
			p.cx.Missed(s.load, "%v stays: the call to %v may overwrite what it reads", s.load, write.Callee())
		default:
			p.cx.Missed(s.load, "%v stays: after the %v in %v, another value may be there", s.load, write.Op().String(), write.Block())
		}
	}
}

// eliminateLoad reports whether it removed a load.
func (p *pass) eliminateLoad(load *ir.Instr) bool {
	if !p.Memory || !load.IsUnordered() || load.Type().IsTokenLike() {
		return false
	}
	if !load.HasUses() {
		p.cx.Did(load, "removed %v: nothing uses it", load)
		edit.Salvage(load)
		load.Erase()
		return true
	}
	d := p.scanBack(queryOf(load), load.Block(), load.Prev())
	if access := p.sameInvariantGroup(load); access != nil && d.kind != defined {
		d.kind, d.on = defined, access
	}
	if d.kind == transparent {
		return p.eliminateAcrossBlocks(load, d)
	}
	s, ok := p.sourceOf(load, d)
	if !ok {
		p.noteStuck(load, d)
		return false
	}
	v := s.materialize(load, load)
	p.cx.Did(load, "replaced the load %v with %v, which is known to be in memory there", load, v)
	load.ReplaceWith(v)
	return true
}

// availability divides the blocks at which the search above a load ended.
type availability struct {
	sources  []source
	blockers []*ir.Block
}

func (p *pass) eliminateAcrossBlocks(load *ir.Instr, local dependence) bool {
	// An address sanitizer would report a load that is moved to where it did not run.
	if p.f.HasAttr(ir.AttrSanitizeAddress) || p.f.HasAttr(ir.AttrSanitizeHWAddress) {
		return false
	}
	dependences := p.dependencesAbove(load, local)
	if len(dependences) == 0 || len(dependences) == 1 && dependences[0].kind == unknown {
		return false
	}
	a := availability{blockers: make([]*ir.Block, 0, len(dependences))}
	for _, d := range dependences {
		if p.dead.Has(d.block) {
			a.sources = append(a.sources, source{block: d.block})
		} else if s, ok := p.sourceOf(load, d); ok {
			a.sources = append(a.sources, s)
		} else {
			a.blockers = append(a.blockers, d.block)
			p.noteStuck(load, d)
		}
	}
	p.mergeIndices(load)
	switch {
	case len(a.sources) == 0:
		return false
	case len(a.blockers) == 0:
		v := p.valueFrom(a.sources, load)
		p.cx.Did(load, "replaced the load %v: its value is known on every path to it", load)
		replaceLoad(load, v)
		return true
	}
	return p.PRE && p.LoadPRE && (p.reloadInLoop(load, a) || p.moveToPred(load, a))
}

// mergeIndices turns the indices of a load's address into phis, through which it can be translated.
func (p *pass) mergeIndices(load *ir.Instr) {
	if gep := ir.AsOp(load.Address(), ir.GetElementPtr); gep != nil && p.PRE {
		for i := 1; i < gep.NumOperands(); i++ {
			if index := ir.AsInstr(gep.Operand(i)); index != nil {
				p.mergeFromPreds(index)
			}
		}
	}
}

// valueFrom joins the sources of a load's value, one of which lies on every path to it.
func (p *pass) valueFrom(sources []source, load *ir.Instr) ir.Value {
	if s := sources[0]; len(sources) == 1 && s.value != nil && p.cfg.Tree.StrictlyDominates(s.block, load.Block()) {
		return s.materialize(load, s.block.Last())
	}
	ssa := edit.NewSSA(load.Type(), load.Name())
	for _, s := range sources {
		// Around a loop the load may be its own source, and then is whatever replaces it.
		if s.value != nil && (s.value != ir.Value(load) || s.block != load.Block()) {
			ssa.Define(s.block, s.materialize(load, s.block.Last()))
		}
	}
	return ssa.AtStart(load.Block())
}

func replaceLoad(load *ir.Instr, v ir.Value) {
	if v == ir.Value(load) {
		v = ir.Poison(load.Type()) // only dead blocks lead here
	}
	if phi := ir.AsOp(v, ir.Phi); phi != nil && phi.ID() > load.ID() {
		phi.TakeName(load)
		if phi.Block() == load.Block() {
			phi.SetLoc(load.Loc())
		}
	}
	load.ReplaceWith(v)
}
