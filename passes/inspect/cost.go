package inspect

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
)

// CostKinds are the values of -cost-kind. The last one stands for all the others.
var CostKinds = []string{"throughput", "code-size", "latency", "size-latency", "all"}

var kinds = []cost.Kind{cost.Throughput, cost.CodeSize, cost.Latency, cost.SizeAndLatency}

// CostModel prints what each instruction costs on its function's target.
func CostModel(f *ir.Function, cx *passes.Context) {
	model, names, chosen := cost.For(f), print.New(f.Module()), cx.Setting("cost-kind", 0)
	var text strings.Builder
	fmt.Fprintf(&text, "Printing analysis 'Cost Model Analysis' for function '%s':\n", f.Name())
	for in := range f.Instrs() {
		var prices [4]string
		for i, kind := range kinds {
			prices[i] = "Invalid"
			if price := model.By(kind).Of(in); price < cost.Invalid && !cost.HasNoPrice(in) {
				prices[i] = strconv.Itoa(price)
			}
		}
		fmt.Fprintf(&text, "Cost Model: %s:   %s\n", describePrices(prices, chosen), strings.TrimSpace(names.Instr(in)))
	}
	cx.Print(text.String())
}

func describePrices(prices [4]string, chosen int) string {
	switch first := prices[0]; {
	case chosen < len(prices) && prices[chosen] == "Invalid":
		return "Invalid cost for instruction"
	case chosen < len(prices):
		return "Found an estimated cost of " + prices[chosen] + " for instruction"
	case prices == [4]string{first, first, first, first}:
		return "Found costs of " + first + " for"
	}
	return fmt.Sprintf("Found costs of RThru:%s CodeSize:%s Lat:%s SizeLat:%s for", prices[0], prices[1], prices[2], prices[3])
}
