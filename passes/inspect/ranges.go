package inspect

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
)

// LazyValues prints a function with what each argument may be in each block, and each instruction in the blocks where
// that is likely to matter.
func LazyValues(f *ir.Function, cx *passes.Context) {
	known, tree := ranges.New(f), cx.DomTree(f)
	names, annotated := print.New(f.Module()), print.New(f.Module())
	annotated.AtBlockStart = func(b *ir.Block) string {
		var text strings.Builder
		for _, arg := range f.Args() {
			if set := known.At(arg, b.First()); !set.IsEmpty() {
				text.WriteString("; LatticeVal for: '" + names.Operand(arg) + "' is: " + set.Text(names) + "\n")
			}
		}
		return text.String()
	}
	annotated.BeforeInstr = func(in *ir.Instr) string {
		home := in.Block()
		blocks := slices.AppendSeq([]*ir.Block{home}, home.Succs())
		for user := range in.Users() {
			blocks = append(blocks, user.Block())
		}
		var text strings.Builder
		for _, b := range edit.Distinct(blocks) {
			set := ranges.Anything()
			switch {
			case !tree.Dominates(home, b):
				continue
			case in.Type().IsVoid():
			case b == home:
				set = known.At(in, in)
			default:
				set = known.At(in, b.First())
			}
			text.WriteString("; LatticeVal for: '" + names.Instr(in) + "' in BB: '" + names.Ref(b) + "' is: " + set.Text(names) + "\n")
		}
		return text.String()
	}
	cx.Print("LVI for function '" + f.Name() + "':\n" + annotated.Function(f))
}
