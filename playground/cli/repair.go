package cli

// Parsing the input, with or without -repair.

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/repair"
)

// reader reads IR as the flags ask, but without repairs.
func (c *command) reader(name string) driver.Reader {
	reader := driver.Reader{Name: name, Options: c.table.Flags().ParseOptions()}
	reader.GrowthLimit = c.growthLimit
	return reader
}

// isReadAsWritten is false if a flag changes the module as it is read, so that the input's text no longer says it all.
func (c *command) isReadAsWritten() bool {
	return c.table.Flags().ParseOptions() == parse.Options{}
}

// takePipelineFromInput looks for a command in the text around the IR, and in its comments. A RUN line does not
// count: a test must mean the same with and without -repair.
func (c *command) takePipelineFromInput() error {
	if err := c.readOnce(); err != nil {
		return err
	}
	var around strings.Builder
	for line := range strings.Lines(c.given.text) {
		if !strings.Contains(line, "RUN:") {
			around.WriteString(line)
		}
	}
	if found, ok := repair.FindPipeline(c.table, around.String()); ok {
		c.passes = found.Editable()
		c.report(found.NoticesOfFinding(c.table))
		c.report([]string{fmt.Sprintf("Took the pipeline %q from the text.", found)})
	}
	return nil
}

func (c *command) report(repairs []string) {
	for _, sentence := range repairs {
		fmt.Fprintln(c.stderr, "optplay: repair:", sentence)
	}
}
