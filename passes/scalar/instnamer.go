package scalar

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// InstNamer names each argument, block and result that has only a number, so that later changes do
// not renumber it.
func InstNamer(f *ir.Function, cx *passes.Context) {
	named := 0
	name := func(v interface {
		ir.Value
		SetName(string)
	}, name string) {
		if v.Name() == "" && !v.Type().IsVoid() {
			v.SetName(name)
			named++
		}
	}
	for _, arg := range f.Args() {
		name(arg, "arg")
	}
	for b := range f.Blocks() {
		name(b, "bb")
		for in := range b.Instrs() {
			name(in, "i")
		}
	}
	if named > 0 {
		cx.Did(f, "%v numbered values and blocks of %v now have names", named, f)
	}
}
