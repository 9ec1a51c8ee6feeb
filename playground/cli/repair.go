package cli

// Parsing the input, with or without -repair.

import (
	"errors"
	"fmt"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/internal/repair"
)

func (c *command) parseOptions() parse.Options {
	return parse.Options{Triple: c.triple, DataLayout: c.dataLayout, GrowthLimit: c.growthLimit}
}

// parse gives a fault that is placed in text.
func (c *command) parse(name, text string) (*repair.Result, error) {
	opts := c.parseOptions()
	if c.repair {
		read, err := repair.Module(name, text, opts)
		if err == nil {
			c.report(read.Repairs)
		}
		return read, err
	}
	m, err := parse.Module(name, text, opts)
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return nil, repair.Advise(name, text, opts, fault, "-repair")
	}
	return &repair.Result{Module: m, Text: text}, err
}

// pipelineAround gives the pipeline of a command in the text around the IR, or an empty one. A RUN line
// does not count: it is a comment, and a test must mean the same whether or not it needed repair.
func (c *command) pipelineAround(input *source) (*pipeline.Pipeline, error) {
	var around strings.Builder
	for line := range strings.Lines(input.text) {
		if !strings.HasPrefix(strings.TrimLeft(line, "0123456789>+|: \t"), ";") {
			around.WriteString(line)
		}
	}
	if found, ok := repair.FindPipeline(c.table, around.String()); ok {
		c.passes = found.String()
		c.report(append(found.Notices, fmt.Sprintf("Took the pipeline %q from the text.", found.Text)))
	}
	return c.parsePasses()
}

func (c *command) report(repairs []string) {
	for _, sentence := range repairs {
		fmt.Fprintln(c.stderr, "optplay: repair:", sentence)
	}
}
