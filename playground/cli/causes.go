package cli

// Notes on why nothing happened.

import (
	"context"
	"fmt"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/playground/internal/causes"
)

// noteCauses speaks unasked only if the whole run changed nothing.
func (c *command) noteCauses(input *source, changed bool) {
	if c.hints == "false" || c.hints == "" && changed {
		return
	}
	experiment := causes.Experiment{
		Texts:    causes.Texts{IR: input.read.Text, Passes: c.passes},
		Settings: c.settings,
		Parse:    c.table.Parse,
		Load: func(text string) (*ir.Module, error) {
			m, err := parse.Module(input.name, text, c.parseOptions())
			if err == nil {
				_, err = verify.Input(m)
			}
			return m, err
		},
	}
	for _, cause := range causes.Find(context.Background(), experiment) {
		fmt.Fprintf(c.stderr, "optplay: note: %s\n  try: %s\n", cause.Message, cause.Advice)
	}
}
