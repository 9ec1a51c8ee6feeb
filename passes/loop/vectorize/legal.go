package vectorize

// What a loop must be like: its shape, its instructions and its count.

import (
	"math"
	"slices"

	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit/expand"
)

const (
	maxInstructions = 1000
	unbounded       = math.MaxInt32 // as a number of iterations
)

func (c *candidate) checkShape() *refusal {
	if !c.loop.IsSimplified() {
		return c.refuse("it cannot be put in loop-simplify form")
	}
	c.preheader, c.latch = c.loop.Preheader(), c.loop.Latch()
	var passed ir.BlockSet
	for _, b := range c.loop.ReversePostOrder() {
		passed.Add(b)
		for succ := range b.Succs() {
			if succ != c.header && passed.Has(succ) {
				return c.refuse("there is a cycle inside it, through %v, that has more than one way in", succ)
			}
		}
		if len(c.body)+b.Len() > maxInstructions {
			return c.refuse("it has more than %v instructions", maxInstructions)
		}
		isConditional := !c.isAlwaysRun(b)
		nodes := make([]node, 0, b.Len())
		for in := range b.Instrs() {
			nodes = append(nodes, node{Instr: in, isConditional: isConditional})
			c.body = append(c.body, &nodes[len(nodes)-1])
		}
	}
	c.keepsLast = !slices.Equal(c.loop.Exiting(), []*ir.Block{c.latch}) || !c.latch.Last().IsCondBr()
	return nil
}

func (c *candidate) isAlwaysRun(b *ir.Block) bool {
	return c.loop.Info().DomTree().Dominates(b, c.latch)
}

func (c *candidate) checkInstructions() *refusal {
	for _, n := range c.body {
		if no := objectionTo(n); no != nil {
			return no
		}
	}
	for _, n := range c.body {
		c.nodes.Set(n.Instr, n)
	}
	c.scev = scev.Analysis.Of(c.loop.Function(), &c.cx.Cache)
	c.expander = expand.New(c.scev, "vector")
	c.memory = depend.NewMemory(c.loop, &c.cx.Cache, c.isKnownBefore)
	return nil
}

func objectionTo(n *node) *refusal {
	in := n.Instr
	switch op := in.Op(); {
	case op == ir.Br, op == ir.Switch, onlyStatesFacts(in):
		return nil
	case in.IsLifetimeMarker() && n.isConditional:
		return blame(in, "the life of %v starts or ends in only some iterations", in.Operand(0))
	case in.IsLifetimeMarker():
		return nil
	case in.IsCall():
		if op != ir.Call || !canWiden(in.Intrinsic()) || in.HasBundles() {
			return blame(in, "it calls %v, which has no vector form", in.Callee())
		}
	case op == ir.Load, op == ir.Store:
		if !in.IsSimple() {
			return blame(in, "its access to %v is volatile or atomic, and so cannot be merged with others", in.Address())
		}
	case op.IsBinary(), op.IsCast(), op.IsCompare(), op == ir.FNeg, op == ir.Freeze, op == ir.Select, op == ir.Phi, op == ir.GetElementPtr:
	default:
		return blame(in, "there is no vector form of its %v instruction", op.String())
	}
	for _, v := range append(in.OperandValues(), in) {
		if t := v.Type(); !t.IsVoid() && !t.IsInt() && !t.IsFloat() && !t.IsPointer() {
			return blame(in, "%v has the type %v, which cannot be a lane of a vector", v, t)
		}
	}
	return nil
}

// onlyStatesFacts picks out the calls that the vector loop can do without.
func onlyStatesFacts(in *ir.Instr) bool {
	switch in.Intrinsic() {
	case intrinsic.Assume, intrinsic.ExperimentalNoAliasScopeDecl, intrinsic.SideEffect, intrinsic.PseudoProbe:
		return in.Op() == ir.Call
	}
	return false
}

// canWiden picks out the lanewise intrinsics whose arguments all become vectors, but for a constant flag.
func canWiden(id intrinsic.ID) bool {
	return id.IsLanewiseInOneType() || id == intrinsic.Abs || id == intrinsic.Ctlz || id == intrinsic.Cttz
}

// mayTrap reports whether an instruction is a division that some operands make undefined.
func mayTrap(in *ir.Instr) bool {
	if !in.Op().IsIntDivRem() {
		return false
	}
	divisor, isConstant := ir.AsInt(in.Operand(1))
	return !isConstant || divisor.IsZero() || ir.IsAllOnes(in.Operand(1))
}

func (c *candidate) countTrips() *refusal {
	count := c.scev.Counts(c.loop).Count
	var narrowCounter *scev.Expr
	if count.Exact == nil {
		count.Exact, narrowCounter = c.countWithoutWrapping()
	}
	if count.Exact == nil || !count.Exact.Type().IsInt() || !c.isKnownBefore(count.Exact) {
		if c.header.HasPhis() {
			return c.refuse("how often it runs cannot be computed before it starts")
		}
		return c.refuse("it has no counter in a phi; if that is still in memory, run mem2reg or sroa first")
	}
	c.maxTrips = unbounded
	if most, ok := count.ConstantMax.Int(); ok && most.ActiveBits() <= 31 {
		c.maxTrips = int(min(most.Uint64()+1, unbounded-1))
	}
	t := c.indexType(count.Exact)
	c.trips = c.scev.Trips(c.loop, c.scev.Resize(scev.ZExt, count.Exact, c.loop.Function().Module().Int(min(t.Bits(), count.Exact.Width()))), t)
	c.memory.Backedges, c.memory.MayAssume = count.Exact, c.sizeReason() == ""
	if narrowCounter != nil && c.memory.Evenly(narrowCounter) == nil {
		return c.refuse("its counter may wrap before it reaches its bound, so how often it runs is not known")
	}
	return nil
}

// indexType is what the vector loop counts in. It is as wide as every induction, and holds the count.
func (c *candidate) indexType(backedges *scev.Expr) *ir.Type {
	bits := 32
	for phi := range c.header.Phis() {
		if scev.Describes(phi.Type()) && c.scev.IsComputable(c.scev.Of(phi), c.loop) {
			bits = max(bits, c.scev.Of(phi).Width())
		}
	}
	if c.scev.Range(backedges).UMax().ActiveBits() > bits {
		bits = backedges.Width()
	}
	return c.loop.Function().Module().Int(bits)
}

// countWithoutWrapping counts the backedges of a loop that goes on while an extended counter is below a wide bound,
// as in "unsigned i < size_t n". The count is right only if that counter, which it returns too, does not wrap.
func (c *candidate) countWithoutWrapping() (backedges, counter *scev.Expr) {
	br, s := c.latch.Last(), c.scev
	if c.keepsLast || ir.AsOp(br.Operand(0), ir.ICmp) == nil {
		return nil, nil
	}
	test := ir.AsInstr(br.Operand(0))
	p, counter, bound := test.Predicate(), s.Of(test.Operand(0)), s.Of(test.Operand(1))
	if br.Succ(0) != c.header {
		p = p.Inverse()
	}
	if s.IsInvariant(counter, c.loop) {
		p, counter, bound = p.Swapped(), bound, counter
	}
	if p != ir.ULT && p != ir.SLT || counter.Kind() != scev.ZExt && counter.Kind() != scev.SExt {
		return nil, nil
	}
	narrow, greater := counter.Operands()[0], scev.UMax
	if !narrow.IsAffineIn(c.loop) || !narrow.Step().Is(1) {
		return nil, nil
	} else if p == ir.SLT {
		greater = scev.SMax
	}
	first := s.Extend(counter.Kind(), narrow.Start(), counter.Type())
	return s.Sub(s.MinMax(greater, bound, first), first), counter
}

// isKnownBefore reports whether an expression can be computed before the loop.
func (c *candidate) isKnownBefore(e *scev.Expr) bool {
	return c.scev.IsAvailableAtEntry(e, c.loop) && c.expander.IsSafe(e, c.preheader.Last())
}
