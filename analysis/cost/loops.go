package cost

import (
	"github.com/optplay/optplay/ir"
)

// HasNoPrice reports whether an instruction computes with scalable vectors that its target lacks, so that
// nothing can be said of what a copy would cost.
func HasNoPrice(in *ir.Instr) bool {
	f := in.Function()
	return in.Type().IsScalable() && in.Op() != ir.Phi && !f.Module().Target().HasScalableVectors(f.Attrs().Fn)
}
