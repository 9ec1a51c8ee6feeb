package cost

import (
	"cmp"

	"github.com/optplay/optplay/ir"
)

// HasNoPrice reports whether an instruction computes with scalable vectors that its target lacks, so that
// nothing can be said of what a copy would cost.
func HasNoPrice(in *ir.Instr) bool {
	f := in.Function()
	return in.Type().IsScalable() && in.Op() != ir.Phi && !f.Module().Target().HasScalableVectors(f.Attrs().Fn)
}

// LoopBuffer is how large a loop the processor that a function is tuned for can replay without decoding
// it again, or 0 if it has no such buffer.
func (m Model) LoopBuffer(f *ir.Function) int {
	tuned, _ := f.Attrs().Fn.Lookup("tune-cpu")
	target, _ := f.Attrs().Fn.Lookup("target-cpu")
	if !m.x86 {
		return 0
	}
	switch cmp.Or(tuned, target) {
	case "", "i386", "i486", "i586", "i686", "znver1", "znver2":
		return 0
	case "haswell", "broadwell", "skylake", "skylake-avx512", "x86-64-v3", "x86-64-v4":
		return 50
	}
	return 28
}
