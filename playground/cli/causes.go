package cli

// Notes on why nothing happened.

import (
	"context"
	"fmt"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/causes"
)

// noteCauses speaks unasked only if the whole run changed nothing, or optnone kept the passes from most of the result.
func (c *command) noteCauses(input *source, result *ir.Module, changed bool) {
	if c.hints == "false" || (c.hints == "" && changed && !isMostlyOptNone(result)) {
		return
	}
	experiment := causes.Experiment{
		Texts: causes.Texts{IR: input.read.Text, Passes: c.passes},
		Parse: c.table.Parse,
		Load: func(text string) (*ir.Module, error) {
			read, err := c.reader(input.name).Read(text)
			return read.Module, err
		},
	}
	for _, cause := range causes.Find(context.Background(), experiment) {
		fmt.Fprintf(c.stderr, "optplay: note: %s\n  try: %s\n", cause.Message, cause.Advice)
	}
}

// isMostlyOptNone is true of what clang gives at -O0, and not of a module in which a few functions opt out.
func isMostlyOptNone(m *ir.Module) bool {
	defined, marked := 0, 0
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			defined++
			if f.HasAttr(ir.AttrOptNone) {
				marked++
			}
		}
	}
	return marked > 0 && 2*marked >= defined
}
