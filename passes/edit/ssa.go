package edit

import (
	"slices"

	"github.com/optplay/optplay/ir"
)

// SSA finds the value of a variable that has been given definitions in several blocks, and adds the
// phis that this needs. It searches back from each use, takes every join for a phi, and drops those
// that merge one value (Braun et al., "Simple and Efficient Construction of SSA Form", 2013). It
// needs no dominator tree. Give all definitions before the first question.
type SSA struct {
	// Inserted lists the phis that have been added.
	Inserted []*ir.Instr

	typ     *ir.Type
	name    string
	defines map[*ir.Block]bool
	atEnd   map[*ir.Block]ir.Value // a map, since a variable touches few of a function's blocks
}

// NewSSA starts on a variable. Its phis get the given name.
func NewSSA(t *ir.Type, name string) *SSA {
	return &SSA{typ: t, name: name, defines: map[*ir.Block]bool{}, atEnd: map[*ir.Block]ir.Value{}}
}

// Define says that the variable has a value at the end of a block.
func (s *SSA) Define(b *ir.Block, v ir.Value) { s.defines[b], s.atEnd[b] = true, v }

// Known is the value at the end of a block if that is known without adding a phi, or nil.
func (s *SSA) Known(b *ir.Block) ir.Value { return s.atEnd[b] }

// Rewrite makes an operand read the variable. It must come before any definition in its block.
func (s *SSA) Rewrite(u *ir.Use) {
	if u.Instr().Op() == ir.Phi {
		u.Set(s.AtEnd(u.Block()))
	} else {
		u.Set(s.AtStart(u.Block()))
	}
}

// AtStart is the variable's value at the start of a block.
func (s *SSA) AtStart(b *ir.Block) ir.Value {
	if !s.defines[b] {
		return s.AtEnd(b)
	}
	preds := predsInPhiOrder(b)
	values := make([]ir.Value, len(preds))
	for i, pred := range preds {
		values[i] = s.AtEnd(pred)
	}
	if len(values) == 0 {
		return ir.Poison(s.typ)
	}
	if !slices.ContainsFunc(values, func(v ir.Value) bool { return v != values[0] }) {
		return values[0]
	}
	for phi := range b.Phis() {
		if slices.EqualFunc(preds, values, func(pred *ir.Block, v ir.Value) bool { return phi.IncomingFrom(pred) == v }) {
			return phi
		}
	}
	phi := s.newPhi(b, len(preds))
	for i, pred := range preds {
		phi.AddIncoming(values[i], pred)
	}
	return phi
}

// AtEnd is the variable's value at the end of a block.
func (s *SSA) AtEnd(b *ir.Block) ir.Value {
	if v := s.atEnd[b]; v != nil {
		return v
	}
	points := s.searchBack(b)
	s.dropTrivialJoins(points)
	var fresh []*ssaPoint
	for _, p := range points {
		if p.needsPhi() && !s.reusePhis(p) {
			p.value = s.newPhi(p.block, len(p.preds))
			fresh = append(fresh, p)
		}
	}
	for _, p := range fresh {
		for _, pred := range p.preds {
			p.value.(*ir.Instr).AddIncoming(pred.source().value, pred.block)
		}
	}
	for _, p := range points {
		s.atEnd[p.block] = p.source().value
	}
	return s.atEnd[b]
}

// ssaPoint stands for the variable's value at the end of a block.
type ssaPoint struct {
	block *ir.Block
	preds []*ssaPoint
	value ir.Value  // once known
	same  *ssaPoint // set if the value is just that of another point
}

func (p *ssaPoint) needsPhi() bool { return p.value == nil && p.same == nil }

func (p *ssaPoint) source() *ssaPoint {
	for p.same != nil {
		if p.same.same != nil {
			p.same = p.same.same
		}
		p = p.same
	}
	return p
}

// searchBack lists the blocks between b and the known values, farthest first.
func (s *SSA) searchBack(b *ir.Block) []*ssaPoint {
	points := []*ssaPoint{{block: b}}
	pointOf := map[*ir.Block]*ssaPoint{b: points[0]}
	for i := 0; i < len(points); i++ {
		for _, pred := range predsInPhiOrder(points[i].block) {
			p := pointOf[pred]
			if p == nil {
				p = &ssaPoint{block: pred, value: s.atEnd[pred]}
				if pointOf[pred] = p; p.value == nil {
					points = append(points, p)
				}
			}
			points[i].preds = append(points[i].preds, p)
		}
	}
	slices.Reverse(points)
	return points
}

func (s *SSA) dropTrivialJoins(points []*ssaPoint) {
	for changed := true; changed; {
		changed = false
		for _, p := range points {
			if !p.needsPhi() {
				continue
			}
			if only, trivial := p.onlySource(); trivial {
				if p.same, changed = only, true; only == nil {
					p.value = ir.Poison(s.typ) // no definition reaches it
				}
			}
		}
	}
}

func (p *ssaPoint) onlySource() (only *ssaPoint, ok bool) {
	for _, pred := range p.preds {
		switch source := pred.source(); {
		case source == p || source == only:
		case only == nil:
			only = source
		case source.value == nil || source.value != only.value:
			return nil, false
		}
	}
	return only, true
}

// reusePhis looks for phis that already compute a point's value, and the values that it depends on.
func (s *SSA) reusePhis(p *ssaPoint) bool {
	for phi := range p.block.Phis() {
		if phi.Type() != s.typ {
			continue
		}
		p.value = phi
		guessed, fits := []*ssaPoint{p}, true
		for i := 0; fits && i < len(guessed); i++ {
			for _, pred := range guessed[i].preds {
				source, incoming := pred.source(), guessed[i].value.(*ir.Instr).IncomingFrom(pred.block)
				if other := ir.AsOp(incoming, ir.Phi); source.value == nil && other != nil && other.Block() == source.block {
					source.value, guessed = other, append(guessed, source)
				}
				fits = fits && incoming != nil && source.value == incoming
			}
		}
		if fits {
			return true
		}
		for _, wrong := range guessed {
			wrong.value = nil
		}
	}
	return false
}

func (s *SSA) newPhi(b *ir.Block, entries int) *ir.Instr {
	phi := ir.NewPhi(s.typ, entries).Named(s.name)
	b.Prepend(phi)
	s.Inserted = append(s.Inserted, phi)
	return phi
}

// predsInPhiOrder lists the predecessors as the block's phis do, so that all its phis read alike.
func predsInPhiOrder(b *ir.Block) []*ir.Block {
	if b.HasPhis() && b.First().NumOperands() == b.NumPreds() {
		return b.First().IncomingBlocks()
	}
	return slices.Collect(b.Preds())
}

// RewriteRecords makes the debug records that mention a definition from outside its block follow the
// variable. Where its value is not known they lose it: debug information never adds a phi.
func (s *SSA) RewriteRecords(def *ir.Instr) {
	for _, record := range ir.RecordsOf(def) {
		if at := record.Instr(); at != nil && at.Block() != def.Block() {
			v := s.Known(at.Block())
			if v == nil || s.defines[at.Block()] && ir.AsOp(v, ir.Phi) == nil {
				v = ir.Poison(s.typ)
			}
			record.Replace(def, v)
		}
	}
}
