package cli

// -print-passes.

import (
	"fmt"
	"io"
	"strings"

	"github.com/optplay/optplay/pipeline"
)

var levelHeadings = [...]string{
	pipeline.ModuleLevel:   "Module",
	pipeline.SCCLevel:      "CGSCC",
	pipeline.FunctionLevel: "Function",
	pipeline.LoopLevel:     "Loop",
}

// listPasses writes the passes that run, with their summaries, and then the names that are skipped.
func listPasses(out io.Writer, table pipeline.Table) {
	var running, skipped [len(levelHeadings)]strings.Builder
	for row := range table.Rows() {
		if !row.Implemented() {
			fmt.Fprintf(&skipped[row.Level], "  %s\n", row.Name)
			continue
		}
		fmt.Fprintf(&running[row.Level], "  %-28s %s\n", row.Name, row.Summary)
		if row.Params != nil {
			fmt.Fprintf(&running[row.Level], "  %-28s Parameters: %s\n", "", row.ParamsText())
		}
	}
	for level := pipeline.ModuleLevel; level <= pipeline.LoopLevel; level++ {
		fmt.Fprintf(out, "%s passes:\n%s", levelHeadings[level], running[level].String())
	}
	for level := pipeline.ModuleLevel; level <= pipeline.LoopLevel; level++ {
		fmt.Fprintf(out, "%s passes of LLVM that are accepted and skipped:\n%s", levelHeadings[level], skipped[level].String())
	}
}
