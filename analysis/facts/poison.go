// Where poison and undef come from, how they spread, and where they are undefined behaviour.

package facts

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// HasPoisonPromises reports whether an instruction has a flag, metadata or an attribute that makes
// its result poison if it does not hold.
func HasPoisonPromises(in *ir.Instr) bool {
	if in.Flags()&ir.PoisonFlags != 0 || in.Metadata(ir.MDRange) != nil || in.Metadata(ir.MDNonNull) != nil || in.Metadata(ir.MDAlign) != nil {
		return true
	}
	if !in.IsCall() {
		return false
	}
	attrs := in.Attrs().Ret
	return attrs.Has(ir.AttrRange) || attrs.Has(ir.AttrAlign) || attrs.Has(ir.AttrNonNull) || attrs.Has(ir.AttrNoFPClass)
}

// CanCreatePoison reports whether an instruction may give poison though no operand is poison.
// Whatever can create undef counts too. Without withFlags, it is judged as if its promises had been dropped.
func CanCreatePoison(in *ir.Instr, withFlags bool) bool {
	if withFlags && HasPoisonPromises(in) {
		return true
	}
	switch op := in.Op(); op {
	case ir.Shl, ir.LShr, ir.AShr:
		return !isBelow(in.Operand(1), uint64(widthOf(in)))
	case ir.FPToSI, ir.FPToUI, ir.AddrSpaceCast:
		return true
	case ir.ExtractElement, ir.InsertElement:
		return !isBelow(in.Operand(in.NumOperands()-1), in.Operand(0).Type().Len())
	case ir.ShuffleVector:
		return slices.Contains(in.Indices(), -1)
	case ir.Call, ir.Invoke, ir.CallBr:
		return callCanCreatePoison(in)
	case ir.FNeg, ir.Phi, ir.Select, ir.ExtractValue, ir.InsertValue, ir.Freeze, ir.ICmp, ir.FCmp, ir.GetElementPtr, ir.Alloca:
		return false
	default:
		return !op.IsBinary() && !op.IsCast()
	}
}

func canCreateUndef(in *ir.Instr) bool {
	switch op := in.Op(); {
	case op.IsBinary(), op.IsCast(), op == ir.ExtractElement, op == ir.InsertElement, op == ir.ShuffleVector:
		return false
	case in.IsCall() && spreadsPoison(in.Intrinsic()):
		return false
	}
	return CanCreatePoison(in, false)
}

// isBelow reports whether v is a constant whose every lane is less than a limit.
func isBelow(v ir.Value, limit uint64) bool {
	c := ir.AsConst(v)
	return c != nil && fold.IsWellDefined(c) && everyLane(c, func(lane *ir.Const) bool {
		n, ok := ir.AsInt(lane)
		return ok && n.IsUint64() && n.Uint64() < limit
	})
}

func callCanCreatePoison(call *ir.Instr) bool {
	switch call.Intrinsic() {
	case intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Abs:
		return !ir.IsZero(call.Operand(1))
	case intrinsic.SShlSat, intrinsic.UShlSat:
		return !isBelow(call.Operand(1), uint64(widthOf(call)))
	case intrinsic.PtrMask:
		return false
	}
	return !call.HasRetAttr(ir.AttrNoUndef) && !call.HasFnAttr(ir.AttrNoCreateUndefOrPoison)
}

// PropagatesPoison reports whether the result is sure to be poison if one operand is.
func PropagatesPoison(in *ir.Instr, operand int) bool {
	switch op := in.Op(); op {
	case ir.Select:
		return operand == 0
	case ir.Call:
		return operand < in.NumArgs() && spreadsPoison(in.Intrinsic())
	case ir.ICmp, ir.FCmp, ir.GetElementPtr, ir.FNeg:
		return true
	default:
		return op.IsBinary() || op.IsCast()
	}
}

// spreadsPoison reports whether an intrinsic gives poison if any argument is poison.
func spreadsPoison(id intrinsic.ID) bool {
	switch id {
	case intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz, intrinsic.Abs, intrinsic.BitReverse, intrinsic.BSwap, intrinsic.FShl, intrinsic.FShr,
		intrinsic.SMax, intrinsic.SMin, intrinsic.UMax, intrinsic.UMin, intrinsic.SCmp, intrinsic.UCmp,
		intrinsic.SAddSat, intrinsic.SSubSat, intrinsic.SShlSat, intrinsic.UAddSat, intrinsic.USubSat, intrinsic.UShlSat,
		intrinsic.Sqrt, intrinsic.Pow, intrinsic.Powi, intrinsic.Sin, intrinsic.Cos, intrinsic.Exp, intrinsic.Exp2,
		intrinsic.Log, intrinsic.Log2, intrinsic.Log10, intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Rint,
		intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven, intrinsic.Canonicalize:
		return true
	}
	_, _, ok := fold.OverflowOp(id)
	return ok
}

// MustBeDefined reports whether it is undefined behaviour for one operand to be poison.
func MustBeDefined(in *ir.Instr, operand int) bool {
	return in.Op().IsIntDivRem() && operand == 1 || RejectsUndef(in, operand)
}

// RejectsUndef reports whether it is undefined behaviour for any bit of an operand to be undef or poison.
func RejectsUndef(in *ir.Instr, operand int) bool {
	switch in.Op() {
	case ir.Load, ir.CmpXchg, ir.AtomicRMW, ir.Switch:
		return operand == 0
	case ir.Store:
		return operand == 1
	case ir.Br:
		return operand == 0 && in.IsCondBr()
	case ir.Ret:
		return in.Function() != nil && in.Function().Attrs().Ret.Has(ir.AttrNoUndef)
	case ir.Call, ir.Invoke:
		if operand >= in.NumArgs() {
			return operand == in.NumOperands()-1
		}
		return in.HasArgAttr(operand, ir.AttrNoUndef) || in.HasArgAttr(operand, ir.AttrDereferenceable) ||
			in.HasArgAttr(operand, ir.AttrDereferenceableOrNull)
	}
	return false
}

// UBIfPoison reports whether the program is sure to reach undefined behaviour if an instruction or
// an argument is poison.
func UBIfPoison(v ir.Value) bool { return reachesUB(v, true) }

// reachesUB follows the straight-line code after a value. Poison spreads on the way; undef does not.
func reachesUB(v ir.Value, poison bool) bool {
	var in *ir.Instr
	switch v := v.(type) {
	case *ir.Instr:
		in = v.Next()
	case *ir.Arg:
		if entry := v.Function().Entry(); entry != nil {
			in = entry.First()
		}
	}
	tainted := append(make([]ir.Value, 0, 8), v)
	visited := make([]*ir.Block, 0, 4)
	for n := 0; in != nil && n < maxScan; n++ {
		for i := range in.NumOperands() {
			switch {
			case !slices.Contains(tainted, in.Operand(i)):
			case RejectsUndef(in, i) || poison && MustBeDefined(in, i):
				return true
			case poison && PropagatesPoison(in, i):
				tainted = append(tainted, in)
			}
		}
		if !in.AlwaysContinues() {
			return false
		}
		if !in.IsTerminator() {
			in = in.Next()
			continue
		}
		visited = append(visited, in.Block())
		next := in.Block().SingleSucc()
		if next == nil || slices.Contains(visited, next) {
			return false
		}
		in = next.FirstNonPhi()
	}
	return false
}

// ImpliesPoison reports whether y is poison whenever x is.
func ImpliesPoison(x, y ir.Value) bool { return impliesPoison(x, y, 0) }

func impliesPoison(x, y ir.Value, depth int) bool {
	if (Query{}).NotPoison(x) || flowsInto(x, y, 0) {
		return true
	}
	in := ir.AsInstr(x)
	return depth < 2 && in != nil && in.Op() != ir.Phi && !CanCreatePoison(in, true) &&
		all(in.OperandValues(), func(operand ir.Value) bool { return impliesPoison(operand, y, depth+1) })
}

// flowsInto reports whether poison spreads from x to y within two instructions.
func flowsInto(x, y ir.Value, depth int) bool {
	in := ir.AsInstr(y)
	if x == y || in == nil || depth == 2 {
		return x == y
	}
	for i, operand := range in.Operands() {
		if PropagatesPoison(in, i) && flowsInto(x, operand, depth+1) {
			return true
		}
	}
	for field := range 2 { // the two results of a with.overflow intrinsic are poison together
		if call := OverflowPart(y, field); call != nil {
			return OverflowPart(x, 1-field) == call || x == call.Operand(0) || x == call.Operand(1)
		}
	}
	return false
}

// hazard is a set of the two ways in which a value can be ill defined.
type hazard uint8

const (
	undefHazard hazard = 1 << iota
	poisonHazard
)

// NotPoison reports whether no part of a value can be poison.
func (q Query) NotPoison(v ir.Value) bool { return q.freeOf(poisonHazard, v) }

// NotUndef reports whether no part of a value can be undef, so that all its uses see the same.
func (q Query) NotUndef(v ir.Value) bool { return q.freeOf(undefHazard, v) }

// NotUndefOrPoison reports whether a value is fully defined.
func (q Query) NotUndefOrPoison(v ir.Value) bool { return q.freeOf(undefHazard|poisonHazard, v) }

func (q Query) freeOf(h hazard, v ir.Value) bool {
	if q.exhausted() {
		return false
	}
	switch v := v.(type) {
	case ir.Global:
		return true
	case *ir.Const:
		return q.constantIsFreeOf(h, v)
	case *ir.Arg:
		if a := v.Attrs(); a.Has(ir.AttrNoUndef) || a.Has(ir.AttrDereferenceable) || a.Has(ir.AttrDereferenceableOrNull) {
			return true
		}
	case *ir.Instr:
		if isDeclaredDefined(v) || q.deeper().computesFreeOf(h, v) {
			return true
		}
	default:
		return false
	}
	return reachesUB(v, h == poisonHazard) || q.wasBranchedOn(h, v)
}

func (q Query) constantIsFreeOf(h hazard, c *ir.Const) bool {
	switch c.Kind() {
	case ir.UndefConst:
		return h&undefHazard == 0
	case ir.PoisonConst:
		return h&poisonHazard == 0
	case ir.ExprConst:
		if _, isGlobal := ir.StripPointerCasts(c).(ir.Global); h&poisonHazard != 0 && c.Flags()&ir.PoisonFlags != 0 && !isGlobal {
			return false
		}
	}
	return !slices.ContainsFunc(c.Operands(), func(part ir.Constant) bool { return !q.deeper().freeOf(h, part) })
}

func isDeclaredDefined(in *ir.Instr) bool {
	switch {
	case in.Op() == ir.Load:
		return in.Metadata(ir.MDNoUndef) != nil || in.Metadata(ir.MDDereferenceable) != nil || in.Metadata(ir.MDDereferenceableOrNull) != nil
	case in.IsCall():
		return in.HasRetAttr(ir.AttrNoUndef) || in.HasRetAttr(ir.AttrDereferenceable) || in.HasRetAttr(ir.AttrDereferenceableOrNull)
	}
	return in.Op() == ir.Freeze || in.Op() == ir.Alloca
}

// computesFreeOf reports whether an instruction neither creates a hazard nor is given one.
func (q Query) computesFreeOf(h hazard, in *ir.Instr) bool {
	if h&poisonHazard != 0 && CanCreatePoison(in, true) || h&undefHazard != 0 && canCreateUndef(in) {
		return false
	}
	if in.Op() == ir.Phi {
		if in.NumOperands() > 4 {
			return q.everyEntry(in, func(q Query, v ir.Value, _ *ir.Block) bool { return q.freeOf(h, v) })
		}
		return q.everyEntry(in, func(entry Query, v ir.Value, _ *ir.Block) bool { return q.At(entry.Instr).freeOf(h, v) })
	}
	if in.Op() == ir.ShuffleVector && splatted(in) != nil {
		return q.freeOf(h, splatted(in))
	}
	for _, operand := range in.Operands() {
		if !q.freeOf(h, operand) {
			return false
		}
	}
	return true
}

// wasBranchedOn reports whether a hazard in v would have been undefined behaviour before the query's place.
func (q Query) wasBranchedOn(h hazard, v ir.Value) (proved bool) {
	if q.Instr == nil || q.Instr.Block() == nil {
		return false
	}
	decides := func(u *ir.Use) bool {
		user := u.Instr()
		return user != nil && (user.Op() == ir.Br || user.Op() == ir.Switch) && q.hasRun(user)
	}
	for u, n := v.FirstUse(), 0; u != nil && n < maxUses && q.Dom != nil; u, n = u.Next(), n+1 {
		if decides(u) {
			return true
		}
		if user := u.Instr(); h == poisonHazard && user != nil && user.HasUses() && PropagatesPoison(user, u.Index()) && decides(user.FirstUse()) {
			return true
		}
	}
	q.assumedBundles(v, func(ir.Bundle) { proved = true }, "noundef")
	return proved
}
