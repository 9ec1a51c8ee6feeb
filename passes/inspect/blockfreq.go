package inspect

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/profile"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
)

// BlockFrequencies prints how often each block runs for one call.
func BlockFrequencies(f *ir.Function, cx *passes.Context) {
	frequencies, hottest := profile.FrequencyAnalysis.Of(f, &cx.Cache), 0.0
	for b := range f.Blocks() {
		hottest = max(hottest, frequencies.Of(b))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Printing analysis results of BFI for function '%s':\nblock-frequency-info: %[1]s\n", f.Name())
	for b := range f.Blocks() {
		const hottestAsInt = 1 << 54
		fmt.Fprintf(&text, " - %s: float = %s, int = %d", b.Name(), fiveDigits(frequencies.Of(b)), uint64(frequencies.Of(b)/hottest*hottestAsInt))
		if count, ok := frequencies.Count(b); ok {
			fmt.Fprintf(&text, ", count = %d", count)
		}
		text.WriteString("\n")
	}
	cx.Print(text.String() + "\n")
}

// fiveDigits writes five significant digits, and at least one decimal.
func fiveDigits(x float64) string {
	if x == 0 {
		return "0.0"
	}
	const halfRoundsUp = 1 + 1e-13
	decimals := max(4-int(math.Floor(math.Log10(x))), 1)
	text := strings.TrimRight(strconv.FormatFloat(x*halfRoundsUp, 'f', decimals, 64), "0")
	if strings.HasSuffix(text, ".") {
		return text + "0"
	}
	return text
}
