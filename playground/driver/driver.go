// Package driver is the path that every experiment takes, in the command and in the page alike:
// read the IR and verify it, run the pipeline, and verify the result.
package driver

import (
	"context"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

// Reader says how to read IR.
type Reader struct {
	Name string // of the module
	parse.Options
	Repair bool // takes the text as people paste it
}

// Input is a module that has been read.
type Input struct {
	repair.Result
	Warnings []string
}

// Read parses and verifies a module. A fault is placed in text. With a fault of the verifier's comes
// all that was read, and with one of the parser's there is no module.
func (r Reader) Read(text string) (*Input, error) {
	read, err := r.parse(text)
	if err != nil {
		return &Input{}, err
	}
	input := &Input{Result: *read}
	warning, err := verify.Input(read.Module)
	if warning != "" {
		input.Warnings = append(input.Warnings, warning)
	}
	if r.CPU+r.Features != "" && read.Module.Target().Arch == "" {
		input.Warnings = append(input.Warnings, "-mcpu and -mattr have no effect on a module without a target: give -mtriple too")
	}
	return input, read.Place(err)
}

func (r Reader) parse(text string) (*repair.Result, error) {
	if r.Repair {
		return repair.Module(r.Name, text, r.Options)
	}
	m, err := parse.Module(r.Name, text, r.Options)
	return &repair.Result{Module: m, Text: text}, err
}

// Pipeline parses a pipeline without flags. A blank text runs no passes.
func Pipeline(table pipeline.Table, text string) (*pipeline.Pipeline, error) {
	if strings.TrimSpace(text) == "" {
		return table.NoPasses(), nil
	}
	return table.Parse(text)
}

// InvalidResult is the error of a pipeline that ran to its end, and left a module that does not verify.
type InvalidResult struct{ fault error }

func (e *InvalidResult) Error() string { return "the passes made invalid IR: " + e.fault.Error() }

// Run runs a pipeline on a module that has been verified, and verifies it again if it has changed.
func Run(ctx context.Context, p *pipeline.Pipeline, m *ir.Module, cx *passes.Context, hooks ...pipeline.Hooks) error {
	before := m.Epoch()
	if err := p.Run(ctx, m, cx, hooks...); err != nil || m.Epoch() == before || m.IsKnownValid() {
		return err
	}
	if fault := verify.Module(m); fault != nil {
		return &InvalidResult{fault}
	}
	return nil
}
