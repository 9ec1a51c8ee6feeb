package simplify

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/print"
)

var numFunctions = flag.Int("functions", 3000, "how many random functions to simplify")

// generator appends random instructions on i1, i3 and i5 to a block.
type generator struct {
	*rand.Rand
	ret    *ir.Instr
	values []ir.Value
}

func (g *generator) operand(t *ir.Type) ir.Value {
	for range 6 {
		if v := g.values[len(g.values)-1-g.IntN(1+g.IntN(len(g.values)))]; v.Type() == t && g.IntN(5) > 0 {
			return v
		}
	}
	return ir.ConstInt(t, int64(g.IntN(1+g.IntN(32))-1))
}

func (g *generator) instr() *ir.Instr {
	x := g.values[len(g.values)-1-g.IntN(1+g.IntN(len(g.values)))]
	t, cx := x.Type(), x.Type().Context()
	switch n := g.IntN(12); {
	case n < 3:
		return ir.NewCompare(ir.EQ+ir.Predicate(g.IntN(1+g.IntN(10))), x, g.operand(t))
	case n < 5:
		return ir.NewSelect(g.operand(cx.Int(1)), g.operand(t), g.operand(t))
	case n == 5 && t.Bits() == 5:
		return ir.NewCast(ir.Trunc, x, cx.Int(1+2*g.IntN(2)))
	case n == 5:
		return ir.NewCast(ir.ZExt+ir.Opcode(g.IntN(2)), x, cx.Int(t.Bits()+2))
	case n == 6:
		ids := []intrinsic.ID{intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.UAddSat, intrinsic.USubSat}
		return ir.NewCall(g.ret.Function().Module().Intrinsic(ids[g.IntN(len(ids))], t), x, g.operand(t))
	}
	ops := []ir.Opcode{ir.And, ir.Or, ir.Add, ir.Sub, ir.Xor, ir.Mul, ir.Shl, ir.LShr, ir.AShr, ir.UDiv, ir.URem, ir.SDiv, ir.SRem}
	return ir.NewBinary(ops[g.IntN(len(ops)-8*g.IntN(2))], g.operand(t), g.operand(t))
}

// cell is a number, or else poison.
type cell struct {
	n       apint.Int
	defined bool
}

type state map[ir.Value]cell

func (s state) of(v ir.Value) cell {
	if n, ok := ir.AsInt(v); ok {
		return cell{n, true}
	}
	return s[v]
}

// execute runs one instruction, and reports false if that is undefined behaviour.
func (s state) execute(in *ir.Instr) bool {
	op, x, y := in.Op(), s.of(in.Operand(0)), s.of(in.Operand(min(1, in.NumOperands()-1)))
	var n apint.Int
	outcome := fold.Poisoned
	switch {
	case op.IsIntDivRem() && (!y.defined || y.n.IsZero() || !x.defined && y.n.IsAllOnes()):
		return false
	case op == ir.Select && x.defined:
		s[in] = s.of(in.Operand(2 - int(x.n.Uint64())))
		return true
	case !x.defined || !y.defined:
	case op.IsBinary():
		n, outcome = fold.IntBinary(op, in.Flags(), x.n, y.n)
	case op.IsCast():
		n, outcome = fold.IntCast(op, in.Flags(), x.n, in.Type().Bits())
	case op == ir.ICmp:
		var holds bool
		holds, outcome = fold.IntCompare(in.Predicate(), in.Flags(), x.n, y.n)
		n = apint.FromBool(holds)
	default:
		n, outcome, _ = fold.IntIntrinsic(in.Intrinsic(), in.Type().Bits(), x.n, y.n)
	}
	s[in] = cell{n, outcome == fold.Defined}
	return outcome != fold.Undefined
}

// The rules are checked one by one. This holds the folds in Go, and all of them together, to the same
// standard: on every input, a replacement has the value of its instruction, unless that is poison.
func TestResultsRefineTheirInstructions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	fired := map[string]bool{}
	for range *numFunctions {
		f := irtest.Parse(t, "define void @f(i1 %c, i3 %x, i3 %y) {\nret void\n}").Function("f")
		g := generator{random, f.Entry().Terminator(), []ir.Value{f.Args()[0], f.Args()[1], f.Args()[2]}}
		var instrs []*ir.Instr
		var results []Result
		for range 14 {
			in := g.instr()
			in.SetFlags(ir.Flags(g.Uint32()&g.Uint32()) & ir.PoisonFlags)
			in.InsertBefore(g.ret)
			instrs, results = append(instrs, in), append(results, Explain(in, facts.Query{}))
			if result := results[len(results)-1]; result.Value == nil {
				g.values = append(g.values, in)
			} else {
				fired[result.Name] = true
			}
		}
		s := state{}
		for input := range 3 * 9 * 9 {
			for i, n := range []int{input % 3, input / 3 % 9, input / 27} {
				width := f.Args()[i].Type().Bits()
				s[f.Args()[i]] = cell{apint.New(width, uint64(n)), n < 1<<width}
			}
			for i, in := range instrs {
				if results[i].Value == nil && !s.execute(in) {
					break
				}
				if results[i].Value != nil && s.execute(in) && s[in].defined && s.of(results[i].Value) != s[in] {
					t.Fatalf("%s is wrong for instruction %d, with %v, %v and %v:\n%s",
						results[i].Name, i+1, s[f.Args()[0]], s[f.Args()[1]], s[f.Args()[2]], print.Function(f))
				}
			}
		}
	}
	wanted := []string{"regroup", "distribute", "same-for-both-arms", "select-of-special-case", "condition-under-equality", "compare-by-range"}
	if missing := slices.DeleteFunc(wanted, func(name string) bool { return fired[name] }); len(missing) > 0 {
		t.Errorf("these never fired: %v", missing)
	}
}
