package inspect

// The passes that print IR.

import (
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// PrintModule prints the module as it is.
func PrintModule(m *ir.Module, cx *passes.Context) { cx.Print(print.Module(m)) }

// PrintFunction prints a function as it is.
func PrintFunction(f *ir.Function, cx *passes.Context) { cx.Print(print.Function(f)) }

// PrintLoop prints a loop as it is.
func PrintLoop(l *analysis.Loop, cx *passes.Context) {
	cx.Print(LoopText(l, print.New(l.Function().Module())))
}

// LoopText gives the blocks of a loop, with its preheader and its exits.
func LoopText(l *analysis.Loop, p *print.Printer) string {
	if l.IsErased() || l.Header().IsErased() {
		return "; The loop is gone.\n"
	}
	var text strings.Builder
	write := func(heading string, blocks ...*ir.Block) {
		text.WriteString(heading)
		for _, b := range blocks {
			if !b.IsErased() {
				text.WriteString(p.Block(b))
			}
		}
	}
	if preheader := l.Preheader(); preheader != nil {
		write("\n; Preheader:", preheader)
		write("\n; Loop:")
	}
	write("", l.Blocks()...)
	if exits := l.Exits(); len(exits) > 0 {
		write("\n; Exit blocks", exits...)
	}
	return text.String()
}
