package inspect

// The passes that stop the run if something is wrong.

import (
	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
)

// VerifyModule stops the run if the module is not valid IR.
func VerifyModule(m *ir.Module, _ *passes.Context) {
	if !m.IsKnownValid() {
		stopOn(verify.Module(m))
	}
}

// VerifyFunction stops the run if a function is not valid IR.
func VerifyFunction(f *ir.Function, _ *passes.Context) { stopOn(verify.Function(f)) }

// VerifyCached gives the pass that stops the run if a cached analysis differs from a fresh one.
func VerifyCached[T any](a *analysis.Analysis[T]) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) {
		stopOn(a.Compare(a.Of(f, &cx.Cache), a.Compute(f, new(analysis.Cache))))
	}
}

func stopOn(err error) {
	if err != nil {
		panic(err)
	}
}
