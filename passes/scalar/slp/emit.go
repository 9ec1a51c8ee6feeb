package slp

// This file writes a tree out as vectors, and removes its scalars.

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// vectorize writes the tree out. Consume is given the root's vector, and must get rid of the uses that are spent.
func (t *tree) vectorize(consume func(vector ir.Value)) {
	for _, n := range t.nodes { // not in the order of the map
		if r := t.regions[n.main.Block()]; r != nil {
			t.schedule(r)
			delete(t.regions, n.main.Block())
		}
	}
	for _, n := range t.nodes {
		n.before = n.place()
	}
	// Phis come first and get their operands last, since those may lead back to them.
	phis := slices.DeleteFunc(slices.Clone(t.nodes), func(n *node) bool { return n.main.Op() != ir.Phi })
	for _, n := range phis {
		phi := ir.NewPhi(vectorOf(len(n.lanes), n.element()), len(n.operands))
		n.vector = edit.Before(n.before).Add(phi.AddFlags(n.flagsFor(n.main)), "")
		phi.SetLoc(n.main.Loc())
	}
	var root ir.Value
	if consume != nil {
		root = t.emitEdge(t.root)
	} else {
		t.emitNode(t.root.source)
	}
	for _, n := range t.nodes {
		t.emitNode(n) // a piece that no gather has asked for yet
	}
	for _, n := range phis {
		for _, e := range n.operands {
			if same := n.repeatedEdge(e); same != nil {
				e = same
			}
			ir.AsInstr(n.vector).AddIncoming(t.emitEdge(e), n.main.IncomingBlock(e.index))
		}
	}
	if consume != nil {
		consume(root)
	}
	t.removeScalars()
	clear(t.followers)
}

// resize gives a scalar, or the lanes of a vector, another width.
func resize(b edit.Builder, v ir.Value, isSigned bool, element *ir.Type) ir.Value {
	if from := v.Type().Scalar(); from != element {
		return b.Cast(resizingOp(from, element, isSigned), v, v.Type().WithScalar(element), "")
	}
	return v
}

func (t *tree) emitEdge(e *edge) ir.Value {
	switch n := e.source; {
	case e.vector != nil:
	case n == nil:
		e.vector = t.emitGather(e)
	default:
		vector := t.emitNode(n)
		shuffled := t.shuffle(edit.Before(after(vector, n.before)), vector, nil, maskFor(e.lanes, n.lanes))
		e.vector = resize(edit.Before(t.neededAt(e)), shuffled, n.isSigned, e.element())
	}
	return e.vector
}

// after is the first place that follows a node's vector, given the node's own.
func after(vector ir.Value, place *ir.Instr) *ir.Instr {
	switch in := ir.AsInstr(vector); {
	case in == nil || in.Block() != place.Block():
		return place
	case in.Op() == ir.Phi:
		return in.Block().FirstInsertionPoint()
	default:
		return in.Next()
	}
}

func (t *tree) emitNode(n *node) ir.Value {
	if n.vector != nil {
		return n.vector
	}
	inputs := mapped(n.operands, t.emitEdge)
	b := edit.Before(n.before)
	add := func(model *ir.Instr) ir.Value {
		wide := n.widen(model, inputs)
		vector := b.Value(wide.AddFlags(n.flagsFor(model)&wide.AllowedFlags()), "")
		wide.SetLoc(model.Loc())
		return vector
	}
	switch {
	case n.changesNothing():
		n.vector = inputs[0]
	case n.alternate != nil:
		n.vector = t.shuffle(b, add(n.main), add(n.alternate), n.alternation())
	default:
		n.vector = add(n.main)
	}
	return n.vector
}

// flagsFor gives the flags that hold in all the lanes that a model works for.
func (n *node) flagsFor(model *ir.Instr) ir.Flags {
	flags := ir.OptionalFlags
	if model.Op().IsCast() || model.Op() == ir.GetElementPtr || n.hasCopies {
		flags = ir.FastMath
	} else if n.narrowed != nil {
		flags = ir.Exact | ir.Disjoint
	}
	for _, in := range n.members {
		if n.modelFor(in) != model {
			continue
		}
		flags &= in.Flags()
		if in.Op() != model.Op() {
			flags &= flagsThatConvert(in)
		}
	}
	return flags
}

// flagsThatConvert are those that mean the same when secondOperandAs has rewritten an instruction.
func flagsThatConvert(in *ir.Instr) (flags ir.Flags) {
	n, _ := ir.AsInt(in.Operand(1))
	if in.Op() == ir.Shl || in.Op() == ir.Mul {
		flags = ir.NUW
	}
	reachesSign := n.TrailingZeros() == n.Width()-1 || (in.Op() == ir.Shl && n.Uint64() == uint64(n.Width()-1))
	if !reachesSign {
		flags |= ir.NSW
	}
	return flags
}

// widen makes the vector form of one of a node's models.
func (n *node) widen(model *ir.Instr, inputs []ir.Value) *ir.Instr {
	vector, first := vectorOf(len(n.lanes), n.element()), ir.AsInstr(n.lanes[0])
	switch op := model.Op(); {
	case op == ir.Load:
		return withMetadataOf(n.members, ir.NewLoad(vector, first.Address(), first.Align()))
	case op == ir.Store:
		return withMetadataOf(n.members, ir.NewStore(inputs[0], first.Address(), first.Align()))
	case op == ir.Call:
		if id := model.Intrinsic(); id == intrinsic.Abs && n.narrowed != nil {
			inputs = append(inputs, vector.Context().Bool(false)) // the least narrow number is no longer out of reach
		} else if hasFlagArgument(id) {
			inputs = append(inputs, model.Operand(1))
		}
		return ir.NewCall(model.Function().Module().Intrinsic(model.Intrinsic(), vector), inputs...)
	case op == ir.GetElementPtr:
		return ir.NewGEP(model.ElemType(), inputs[0], inputs[1])
	case op.IsCompare():
		return ir.NewCompare(model.Predicate(), inputs[0], inputs[1])
	case op.IsCast():
		return ir.NewCast(n.castOp(model), inputs[0], vector)
	}
	return ir.NewInstr(model.Op(), vector, inputs...)
}

// removeScalars gives each remaining user of a scalar a lane of the vector instead.
func (t *tree) removeScalars() {
	var doomed []*ir.Instr
	isDoomed := func(in *ir.Instr) bool { return t.nodeOf(in) != nil && !slices.Contains(t.kept, in) }
	for _, n := range t.nodes {
		for _, in := range n.members {
			if t.nodeOf(in) == n && isDoomed(in) {
				doomed = append(doomed, in)
			}
		}
	}
	var operands []ir.Value
	for _, in := range doomed {
		uses := slices.DeleteFunc(slices.Collect(in.Uses()), func(u *ir.Use) bool { return isDoomed(u.Instr()) })
		t.extractFor(in, uses)
	}
	for _, in := range doomed {
		operands = append(operands, in.OperandValues()...)
		if in.HasUses() {
			ir.ReplaceAllUses(in, ir.Poison(in.Type()))
		}
		in.Erase()
	}
	for _, v := range operands {
		if in := ir.AsInstr(v); in != nil && !in.IsErased() {
			edit.EraseIfDead(in)
		}
	}
}

// extractFor extracts a scalar once in each block that uses it, as late as it can.
func (t *tree) extractFor(scalar *ir.Instr, uses []*ir.Use) {
	n := t.nodeOf(scalar)
	neededAt := func(u *ir.Use) *ir.Instr {
		at := u.Instr()
		if at.Op() == ir.Phi {
			at = at.IncomingBlock(u.Index()).Terminator()
		}
		if at.Op().IsEHPad() {
			return after(n.vector, n.before)
		}
		return at
	}
	for _, group := range groupBy(uses, func(u *ir.Use) *ir.Block { return neededAt(u).Block() }) {
		b := edit.Before(slices.MinFunc(mapped(group, neededAt), inBlockOrder))
		index := laneIndex(scalar.Type(), slices.Index(n.lanes, ir.Value(scalar)))
		lane := resize(b, t.noteGathering(b.Value(ir.NewExtractElement(n.vector, index), "")), n.isSigned, scalar.Type())
		for _, u := range group {
			u.Set(lane)
		}
	}
}
