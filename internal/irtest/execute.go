package irtest

import (
	"iter"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Number is an integer or, as the zero Number, poison.
type Number struct {
	apint.Int
	Defined bool
}

// Run is one execution of a function from RandomArithmetic.
type Run struct {
	// Outputs are what it passed to @see, and then what it returned.
	Outputs []Number

	args   [2]apint.Int
	values ir.InstrMap[Number]
}

// Inputs yields all the arguments that a function from RandomArithmetic can have.
func Inputs() iter.Seq[[2]apint.Int] {
	return func(yield func([2]apint.Int) bool) {
		for n := range uint64(1) << (2 * ArithmeticBits) {
			if !yield([2]apint.Int{apint.New(ArithmeticBits, n>>ArithmeticBits), apint.New(ArithmeticBits, n)}) {
				return
			}
		}
	}
}

// Value is what an operand is now.
func (r *Run) Value(v ir.Value) Number {
	switch v := v.(type) {
	case *ir.Arg:
		return Number{r.args[v.Index()], true}
	case *ir.Instr:
		return r.values.Get(v)
	}
	n, ok := ir.AsInt(v)
	return Number{n, ok}
}

// Execute runs a function from RandomArithmetic, and calls before, unless that is nil, ahead of each
// instruction but the phis. It returns nil if the run has undefined behaviour or does not end.
func Execute(f *ir.Function, args [2]apint.Int, before func(*Run, *ir.Instr)) *Run {
	const maxBlocks = 32
	r := &Run{args: args}
	b := f.Entry()
	for range maxBlocks {
		for in := b.FirstNonPhi(); in != nil; in = in.Next() {
			if before != nil {
				before(r, in)
			}
			if !in.IsTerminator() && !r.step(in) {
				return nil
			}
		}
		last := b.Terminator()
		if last.Op() == ir.Ret {
			r.Outputs = append(r.Outputs, r.Value(last.Operand(0)))
			return r
		}
		if b = r.target(last); b == nil {
			return nil
		}
		r.enter(b, last.Block())
	}
	return nil
}

func (r *Run) target(terminator *ir.Instr) *ir.Block {
	if terminator.IsUncondBr() {
		return terminator.Succ(0)
	}
	if terminator.Op() == ir.Unreachable || !r.Value(terminator.Operand(0)).Defined {
		return nil
	}
	choice := r.Value(terminator.Operand(0))
	if terminator.Op() == ir.Switch {
		return terminator.Succ(1 + terminator.FindCase(ir.ConstAP(terminator.Operand(0).Type(), choice.Int)))
	}
	return terminator.Succ(1 - choice.Limit(1))
}

func (r *Run) enter(b, from *ir.Block) {
	var entries []Number
	for phi := range b.Phis() {
		entries = append(entries, r.Value(phi.IncomingFrom(from)))
	}
	for phi := range b.Phis() {
		r.values.Set(phi, entries[0])
		entries = entries[1:]
	}
}

// step executes an instruction, and reports whether its behaviour is defined.
func (r *Run) step(in *ir.Instr) bool {
	first := r.Value(in.Operand(0))
	switch {
	case in.Intrinsic() == intrinsic.Assume:
		return first.Defined && first.IsOne()
	case in.Type().IsVoid():
		r.Outputs = append(r.Outputs, first)
	case in.Op() == ir.Select && first.Defined:
		r.values.Set(in, r.Value(in.Operand(2-first.Limit(1))))
	case in.Op() == ir.Freeze && !first.Defined:
		r.values.Set(in, Number{apint.One(in.Type().Bits()), true})
	default:
		n, outcome := r.compute(in)
		if r.values.Set(in, Number{}); outcome == fold.Defined {
			r.values.Set(in, Number{n, true})
		}
		return outcome != fold.Undefined
	}
	return true
}

func (r *Run) compute(in *ir.Instr) (apint.Int, fold.Outcome) {
	operands := in.OperandValues()
	if in.IsCall() {
		operands = in.Args()
	}
	if in.Op().IsIntDivRem() {
		// Poison may be any number, the one that makes the division undefined included.
		x, y := r.Value(operands[0]), r.Value(operands[1])
		if !y.Defined || y.IsZero() || !x.Defined && y.IsAllOnes() && (in.Op() == ir.SDiv || in.Op() == ir.SRem) {
			return apint.Int{}, fold.Undefined
		}
	}
	x := make([]apint.Int, len(operands))
	for i, v := range operands {
		if !r.Value(v).Defined {
			return apint.Int{}, fold.Poisoned
		}
		x[i] = r.Value(v).Int
	}
	switch op := in.Op(); {
	case op == ir.Freeze:
		return x[0], fold.Defined
	case op == ir.ICmp:
		holds, outcome := fold.IntCompare(in.Predicate(), in.Flags(), x[0], x[1])
		return apint.FromBool(holds), outcome
	case op.IsCast():
		return fold.IntCast(op, in.Flags(), x[0], in.Type().Bits())
	case op.IsBinary():
		return fold.IntBinary(op, in.Flags(), x[0], x[1])
	}
	n, outcome, _ := fold.IntIntrinsic(in.Intrinsic(), in.Type().Bits(), x...)
	return n, outcome
}

// Claim is something said about the values just before an instruction.
type Claim struct {
	Text  string
	About []ir.Value
	// Holds is asked only while none of the values is poison.
	Holds func(values ...apint.Int) bool
}

// CheckClaims runs a function from RandomArithmetic on every input, and fails if a claim is false in
// a run whose behaviour is defined.
func CheckClaims(t T, f *ir.Function, claimsAt func(*ir.Instr) []Claim) {
	t.Helper()
	var claims ir.InstrMap[[]Claim]
	for in := range f.Instrs() {
		claims.Set(in, claimsAt(in))
	}
	for args := range Inputs() {
		var broken *Claim
		var values []apint.Int
		run := Execute(f, args, func(r *Run, at *ir.Instr) {
			for i, claim := range claims.Get(at) {
				values = values[:0]
				for _, v := range claim.About {
					if n := r.Value(v); n.Defined {
						values = append(values, n.Int)
					}
				}
				if len(values) == len(claim.About) && !claim.Holds(values...) {
					broken = &claims.Get(at)[i]
				}
			}
		})
		if run != nil && broken != nil {
			var names []string
			for _, v := range broken.About {
				names = append(names, v.Name())
			}
			t.Fatalf("on the arguments %v, it is false of %v that %s", args, names, broken.Text)
		}
	}
}
