package inspect

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/analysis/depend"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// Dependences returns the pass that prints a verdict on every two instructions that access memory. With normalized, a
// dependence that runs from the second to the first is turned round.
func Dependences(normalized bool) passes.FunctionPass {
	return func(f *ir.Function, cx *passes.Context) {
		cx.Print("Printing analysis 'Dependence Analysis' for function '" + f.Name() + "':\n")
		nests, names := depend.InFunction(f, &cx.Cache), print.New(f.Module())
		nests.MayAssume = true
		var accesses []*ir.Instr
		var lines []string
		for in := range f.Instrs() {
			if in.MayAccessMemory() {
				accesses, lines = append(accesses, in), append(lines, strings.TrimSpace(names.Instr(in)))
			}
		}
		const mostAccesses = 1000 // whose pairs fill about 100 MB
		if len(accesses) > mostAccesses {
			cx.Warn(fmt.Sprintf("print<da> leaves out @%s: it has %d accesses, and the limit is %d", f.Name(), len(accesses), mostAccesses))
			return
		}
		for i, first := range accesses {
			var text strings.Builder
			for j := i; j < len(accesses); j++ {
				fmt.Fprintf(&text, "Src:  %s --> Dst:  %s\n  da analyze - ", lines[i], lines[j])
				writeVerdict(&text, nests.Between(first, accesses[j]), normalized, names)
			}
			cx.Print(text.String())
		}
	}
}

func writeVerdict(text *strings.Builder, v depend.Verdict, normalized bool, names *print.Printer) {
	if normalized && v.RunsBackward() {
		text.WriteString("normalized - ")
		v = v.Reversed()
	}
	fmt.Fprintf(text, "%v!\n", v)
	if len(v.NonZero) > 0 {
		text.WriteString("  Runtime Assumptions:\n")
	}
	for _, step := range v.NonZero {
		fmt.Fprintf(text, "  Compare predicate: %s ne) 0\n", step.Text(names))
	}
}
