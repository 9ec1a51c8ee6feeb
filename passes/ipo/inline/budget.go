package inline

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// Costs are in LLVM's units.
const (
	instrCost        = 5
	callPenalty      = 25
	lastCallBonus    = 15000 // the callee goes away
	coldConvPenalty  = 2000
	defaultThreshold = 225
	hintThreshold    = 325
	coldThreshold    = 45
	optSizeThreshold = 50
	minSizeThreshold = 5

	coldFrequency = 0.02
	hotFrequency  = 60
)

// budget is how much one call's inlining may cost.
type budget struct {
	threshold int
	reason    string // what the threshold is for, in a listener's words
	// With bonuses, the threshold is higher for a callee that comes out as one block or is mostly vector code.
	hasBonuses, rewardsLastCall bool
}

func budgetFor(s *site, cx *passes.Context, heedsCold bool) budget {
	caller, callee, after := s.call.Function(), s.call.CalledFunction(), s.call.Block()
	if s.call.Op() == ir.Invoke {
		after = s.call.Succ(0)
	}
	if after.Last().Op() == ir.Unreachable { // a path that ends the program is not worth any growth
		return budget{}
	}
	b := budget{threshold: cx.Setting("inlinedefault-threshold", defaultThreshold), reason: "an ordinary call", hasBonuses: true, rewardsLastCall: true}
	given, isGiven := cx.Settings["inline-threshold"]
	switch {
	case isGiven:
		b.threshold, b.reason = given, "the flag -inline-threshold"
	case caller.HasAttr(ir.AttrMinSize):
		b.threshold, b.reason = min(b.threshold, minSizeThreshold), "a caller that is minsize"
	case caller.HasAttr(ir.AttrOptSize):
		b.threshold, b.reason = min(b.threshold, optSizeThreshold), "a caller that is optsize"
	}
	if caller.HasAttr(ir.AttrMinSize) {
		b.hasBonuses = false
		return b
	}
	if callee.HasAttr(ir.AttrInlineHint) {
		b.threshold, b.reason = max(b.threshold, cx.Setting("inlinehint-threshold", hintThreshold)), "a callee that is inlinehint"
	}
	hot, seeksHot := cx.Settings["locally-hot-callsite-threshold"]
	_, hasColdThreshold := cx.Settings["inlinecold-threshold"]
	heedsCold = heedsCold && (hasColdThreshold || !isGiven)
	switch {
	case seeksHot && s.frequency >= hotFrequency && !caller.HasAttr(ir.AttrOptSize):
		b.threshold, b.reason = hot, "a call that runs often"
	case s.frequency < coldFrequency:
		return budget{threshold: min(b.threshold, cx.Setting("inline-cold-callsite-threshold", coldThreshold)), reason: "a call that rarely runs"}
	case heedsCold && callee.HasAttr(ir.AttrCold):
		return budget{threshold: min(b.threshold, cx.Setting("inlinecold-threshold", coldThreshold)), reason: "a callee that is cold"}
	}
	return b
}

// callCost is what goes away with the call itself.
func callCost(call *ir.Instr) int {
	total := instrCost + callPenalty
	for i := range call.NumArgs() {
		if byVal, ok := call.ArgAttr(i, ir.AttrByVal); ok {
			word := call.Operand(i).Type().StoreSize()
			total += 2 * instrCost * int(min((byVal.Type.StoreSize()+word-1)/word, 8))
		} else {
			total += instrCost
		}
	}
	return total
}

// switchCost guesses how a switch will be compiled: as bit tests, a jump table or a tree of comparisons.
func switchCost(sw *ir.Instr, hasTarget bool) int {
	const compare = 2 * instrCost
	clusters, defaults := sw.NumCases(), 1
	if sw.Succ(0).FirstNonPhi().Op() == ir.Unreachable {
		defaults = 0
	}
	if hasTarget && clusters > 0 {
		first, _ := sw.Case(0)
		low, high, targets := first.Int(), first.Int(), map[*ir.Block]bool{}
		for i := range clusters {
			v, to := sw.Case(i)
			low, high, targets[to] = low.SMin(v.Int()), high.SMax(v.Int()), true
		}
		span := high.Sub(low).Limit(1<<24) + 1
		if n := len(targets); span <= 64 && n <= 3 && clusters >= [...]int{1: 3, 2: 5, 3: 6}[n] {
			clusters = 1
		} else if clusters >= 4 && clusters*10 >= span {
			return span*instrCost + compare + defaults*compare
		}
	}
	if clusters <= 3 {
		return (clusters - 1 + defaults) * compare
	}
	return (3*clusters/2 - 1) * compare
}
