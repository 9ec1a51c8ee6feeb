package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// Loops prints a function's loops, with the role of each block.
func Loops(f *ir.Function, cx *passes.Context) {
	names := print.New(f.Module())
	cx.Print("Loop info for function '" + f.Name() + "':\n")
	for _, outermost := range cx.Loops(f).TopLevel() {
		for _, l := range outermost.PreOrder() {
			cx.Print(strings.Repeat("    ", l.Depth()-1) + loopText(l, names) + "\n")
		}
	}
}

func loopText(l *analysis.Loop, names *print.Printer) string {
	latches := l.Latches()
	blocks := make([]string, len(l.Blocks()))
	for i, b := range l.Blocks() {
		blocks[i] = names.Ref(b)
		if i == 0 {
			blocks[i] += "<header>"
		}
		if slices.Contains(latches, b) {
			blocks[i] += "<latch>"
		}
		if l.IsExiting(b) {
			blocks[i] += "<exiting>"
		}
	}
	kind := "Loop"
	if l.IsParallel() {
		kind = "Parallel Loop"
	}
	return fmt.Sprintf("%s at depth %d containing: %s", kind, l.Depth(), strings.Join(blocks, ","))
}
