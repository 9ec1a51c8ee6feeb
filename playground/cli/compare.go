package cli

// optplay compare: two pipelines on one input, and the difference between their results.

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/compare"
)

func (c *command) compare(args []string) (err error) {
	if c.options, err = parseOptions(c.table, args); err != nil {
		return err
	}
	switch {
	case c.help:
		writeHelp(c.stdout)
		return nil
	case c.with == nil:
		return errors.New("name the second pipeline\n  try: optplay compare FILE -passes=sroa,gvn -with=gvn,sroa")
	}
	first, err := c.pipeline()
	if err != nil {
		return err
	}
	firstText, firstTable := c.passes, c.table
	c.passes = *c.with
	second, err := c.parsePasses()
	if placed, ok := errors.AsType[*placedError](err); ok {
		placed.file = "-with"
	}
	if err != nil {
		return err
	}

	var report strings.Builder
	var results [2]*ir.Module
	for i, side := range []struct {
		sign, passes string
		table        pipeline.Table
		*pipeline.Pipeline
	}{{"---", firstText, firstTable, first}, {"+++", c.passes, c.table, second}} {
		c.passes, c.table = side.passes, side.table
		m, input, err := c.load()
		if err != nil {
			return err
		}
		before := countInstructions(m)
		if err := c.runVerified(side.Pipeline, m, input); err != nil {
			return err
		}
		fmt.Fprintf(&report, "%s %s: %d -> %s\n", side.sign, cmp.Or(side.passes, "no passes")+shellFlags(side.Flags()), before, counted(countInstructions(m), "instruction"))
		results[i] = m
	}

	diff, err := compare.Modules(results[0], results[1], func() error { return nil })
	if err != nil {
		return err
	}
	if diff.Text == "" {
		report.WriteString("The results are the same, apart from any names.\n")
	}
	for i, line := range strings.Split(diff.Text, "\n")[:len(diff.Marks)] {
		report.WriteString(diff.Marks[i:i+1] + line + "\n")
	}
	return writeOutput(c.output, report.String(), c.stdout)
}

func countInstructions(m *ir.Module) (count int) {
	for _, f := range m.Functions() {
		count += f.NumInstrs()
	}
	return count
}
