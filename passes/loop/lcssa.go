package loop

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// LCSSA makes every value that is used outside its loop leave through a phi in an exit block.
func LCSSA(f *ir.Function, cx *passes.Context) {
	for _, l := range cx.Loops(f).TopLevel() {
		edit.FormLCSSA(l, cx)
	}
}
