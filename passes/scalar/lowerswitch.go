package scalar

// lower-switch: a switch becomes a balanced binary search over its ranges of cases.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// LowerSwitch replaces every switch with comparisons and branches.
func LowerSwitch(f *ir.Function, cx *passes.Context) {
	var dead []*ir.Block
	known := ranges.New(f)
	for _, b := range slices.Collect(f.Blocks()) {
		sw := b.Last()
		if sw.Op() != ir.Switch || slices.Contains(dead, b) {
			continue
		}
		if !b.IsEntry() && !b.HasUses() {
			dead = append(dead, b)
			continue
		}
		cx.Did(sw, "replaced the switch on %v with a binary search of its %v cases", sw.Operand(0), sw.NumCases())
		fallback := sw.Succ(0)
		if lowerSwitch(sw, known) && !fallback.HasUses() && !slices.Contains(dead, fallback) {
			dead = append(dead, fallback)
		}
	}
	edit.DeleteBlocks(dead, false)
}

// A caseRun is consecutive cases, as signed numbers, with one target.
type caseRun struct {
	low, high apint.Int
	target    *ir.Block
	// isAfterGap says that the values between the run before and this one never occur.
	isAfterGap bool
}

// A caseSearch builds the tests that stand for a switch.
type caseSearch struct{ sw *ir.Instr }

// lowerSwitch replaces one switch, and reports whether that took any test.
func lowerSwitch(sw *ir.Instr, known *ranges.Analysis) bool {
	b, runs := sw.Block(), caseRuns(sw)
	if len(runs) == 0 {
		edit.BranchTo(sw, sw.Succ(0), true)
		return false
	}
	low, high, isTotal := caseBounds(sw, runs, known)
	if old := sw.Succ(0); isTotal {
		var commonest *ir.Block
		if runs, commonest = withoutCommonestTarget(runs); len(runs) == 0 {
			edit.BranchTo(sw, commonest, false)
			return false
		}
		for edge := range sw.NumSuccs() {
			if sw.Succ(edge) == old {
				edit.CopyPhiEntries(commonest, b, b)
				edit.DropPhiEntries(old, b, false)
				sw.SetSucc(edge, commonest)
			}
		}
	}
	root := caseSearch{sw}.node(runs, low, high)
	edit.CopyPhiEntries(root, b, b)
	for succ := range sw.Succs() {
		edit.DropPhiEntries(succ, b, true)
	}
	sw.ReplaceWithNew(ir.NewBr(root))
	return true
}

// caseRuns sorts and joins the cases that do not go to the default.
func caseRuns(sw *ir.Instr) (runs []caseRun) {
	var cases []caseRun
	for i := range sw.NumCases() {
		if value, target := sw.Case(i); target != sw.Succ(0) {
			cases = append(cases, caseRun{low: value.Int(), high: value.Int(), target: target})
		}
	}
	slices.SortFunc(cases, func(x, y caseRun) int { return x.low.SCmp(y.low) })
	for _, c := range cases {
		if last := len(runs) - 1; last >= 0 && runs[last].target == c.target && runs[last].high.Inc() == c.low {
			runs[last].high = c.high
		} else {
			runs = append(runs, c)
		}
	}
	return runs
}

// caseBounds gives the least and the greatest value that the search must handle, and whether it can only meet cases.
func caseBounds(sw *ir.Instr, runs []caseRun, known *ranges.Analysis) (low, high apint.Int, isTotal bool) {
	low, high = runs[0].low, runs[len(runs)-1].high
	if sw.Succ(0).FirstNonPhi().Op() == ir.Unreachable {
		return low, high, true
	}
	v := sw.Operand(0)
	possible := facts.Query{}.At(sw).Known(v).Range(false).Intersect(known.At(v, sw).Range(low.Width()))
	isTotal = possible.IsEmpty() || possible.SMin().SGE(low) && possible.SMax().SLE(high)
	for i := 1; i < len(runs); i++ {
		isTotal = isTotal && runs[i-1].high.Inc() == runs[i].low
	}
	if possible.IsEmpty() {
		return low, high, isTotal
	}
	return low.SMin(possible.SMin()), high.SMax(possible.SMax()), isTotal
}

// withoutCommonestTarget picks a new default for a switch that never takes its own.
func withoutCommonestTarget(runs []caseRun) (rest []caseRun, commonest *ir.Block) {
	cases := map[*ir.Block]uint64{}
	for _, run := range runs {
		if cases[run.target] += run.high.Sub(run.low).Uint64() + 1; cases[run.target] > cases[commonest] {
			commonest = run.target
		}
	}
	for i, run := range runs {
		if run.target != commonest {
			run.isAfterGap = i > 0 && runs[i-1].target != commonest
			rest = append(rest, run)
		}
	}
	return rest, commonest
}

// node returns the block that finds a value, known to be from low to high, among the runs. It recurses log(runs) deep.
func (s caseSearch) node(runs []caseRun, low, high apint.Int) *ir.Block {
	if len(runs) == 1 {
		return s.leaf(runs[0], low, high)
	}
	left, right := runs[:len(runs)/2], runs[len(runs)/2:]
	pivot, leftHigh := right[0].low, right[0].low.Dec()
	if right[0].isAfterGap {
		leftHigh = left[len(left)-1].high
	}
	below, above := s.node(left, low, leftHigh), s.node(right, pivot, high)
	return s.test("NodeBlock", below, above, func(at edit.Builder, v ir.Value) *ir.Instr {
		return at.Add(ir.NewCompare(ir.SLT, v, ir.ConstAP(v.Type(), pivot)), "Pivot")
	})
}

func (s caseSearch) leaf(run caseRun, low, high apint.Int) *ir.Block {
	if run.low == low && run.high == high {
		return run.target
	}
	return s.test("LeafBlock", run.target, s.sw.Succ(0), func(at edit.Builder, v ir.Value) *ir.Instr {
		p, bound := ir.ULE, run.high.Sub(run.low)
		switch {
		case run.low == run.high:
			p, bound = ir.EQ, run.low
		case run.low == low:
			p, bound = ir.SLE, run.high
		case run.high == high:
			p, bound = ir.SGE, run.low
		case !run.low.IsZero():
			v = at.Add(ir.NewBinary(ir.Add, v, ir.ConstAP(v.Type(), run.low.Neg())), v.Name()+".off")
		}
		return at.Add(ir.NewCompare(p, v, ir.ConstAP(v.Type(), bound)), "SwitchLeaf")
	})
}

// test adds a block that branches on a comparison of the switch's value.
func (s caseSearch) test(name string, ifTrue, ifFalse *ir.Block, compare func(edit.Builder, ir.Value) *ir.Instr) *ir.Block {
	origin := s.sw.Block()
	b := origin.Function().NewBlock(name, origin.Next())
	at := edit.AtEnd(b)
	at.Loc = s.sw.Loc()
	at.Add(ir.NewCondBr(compare(at, s.sw.Operand(0)), ifTrue, ifFalse), "")
	for succ := range b.Succs() {
		edit.CopyPhiEntries(succ, b, origin)
	}
	return b
}
