package inspect

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/analysis/demanded"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// DemandedBits prints which bits of each live integer matter, and which it needs of its operands.
func DemandedBits(f *ir.Function, cx *passes.Context) {
	demand, names := demanded.Find(f, facts.For(f, &cx.Cache)), print.New(f.Module())
	var text strings.Builder
	fmt.Fprintf(&text, "Printing analysis 'Demanded Bits Analysis' for function '%s':\n", f.Name())
	write := func(mask apint.Int, subject string) {
		fmt.Fprintf(&text, "DemandedBits: 0x%x for %s\n", mask.Big(), subject)
	}
	for in := range f.Instrs() {
		if !in.Type().Scalar().IsInt() || !demand.IsLive(in) {
			continue
		}
		line := names.Instr(in)
		write(demand.Of(in), line)
		for i, operand := range in.Operands() {
			subject := names.Ref(operand) + " in " + line
			if t := operand.Type().Scalar(); t.IsInt() {
				write(demand.OfUse(in, i), subject)
			} else if t.IsSized() && !t.IsScalable() && t.StoreSize() > 0 {
				write(apint.AllOnes(8*int(min(t.StoreSize(), 8))), subject)
			}
		}
	}
	cx.Print(text.String())
}
