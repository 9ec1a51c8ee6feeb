// Package engine runs a pipeline on IR and keeps what each step did, for a person to look through.
//
// [Run] gives the tree of steps, and [Result.Show] the IR, the diff and the remarks of any one of them.
// Everything that it returns is plain data, tagged as the page reads it.
package engine

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/repair"
	"github.com/optplay/optplay/playground/trace"
)

// Input is an experiment's two texts.
type Input struct {
	IR     string `json:"ir"`
	Passes string `json:"passes"` // as for opt -passes=, or that flag and others; if it is blank, nothing runs

	// Repair takes both texts as people paste and type them. Without it, they are read as opt reads them.
	Repair bool `json:"repair,omitempty"`
	// Rules are peephole rules for the pass "rules". Those that [CheckRules] faults are left out.
	Rules string `json:"rules,omitempty"`
	// Lines is the IR's line table, which links it to its source: see package lines. It changes no output.
	// Result.sourceLine then gives the line of an instruction in a replayed module.
	Lines string `json:"lines,omitempty"`

	Off           string `json:"off,omitempty"`           // the keys of the steps that are switched off, with spaces between
	OffIn         string `json:"offIn,omitempty"`         // the text that those keys belong to, if Passes is an edit of it
	ShowAnalyses  bool   `json:"showAnalyses,omitempty"`  // fills in Step.Analyses
	CheckAnalyses bool   `json:"checkAnalyses,omitempty"` // as -verify-analysis-invalidation
	CheckEach     bool   `json:"checkEach,omitempty"`     // as -check-each; fills in Step.Check

	// GrowthLimit is the command's -max-growth, in bytes. It is no part of the JSON, so that no link can raise it.
	GrowthLimit int64 `json:"-"`

	reading parse.Options // what the flags in Passes say about the IR
}

// Options say how to go about work that may take long.
type Options struct {
	// Yield, if set, is called about every 20 ms, between passes. A browser's event loop gets its turn there.
	Yield func()
	// Progress, if set, is told at those times what share of a run or a replay is done, by an estimate from 0 to 1.
	Progress func(done float64)
}

// Outcome is either a result, or a fault in one or both of the texts.
type Outcome struct {
	IRFault       *Fault  `json:"irFault,omitempty"`
	PipelineFault *Fault  `json:"pipelineFault,omitempty"`
	Result        *Result `json:"result,omitempty"`
	Repairs       Repairs `json:"repairs,omitzero"`
	HasPair       bool    `json:"hasPair,omitempty"` // the IR has a @src and a @tgt, for [Prove]
}

// Result is a finished run. It holds text, and no IR until a question needs some. It is safe for concurrent use.
type Result struct {
	Steps    []Step   `json:"steps"` // in preorder; the first is the whole pipeline
	Warnings []string `json:"warnings,omitempty"`
	Failure  string   `json:"failure,omitempty"` // why the run stopped early, or gave invalid IR

	FailureKind FailureKind `json:"failureKind,omitempty"` // set with Failure

	InstructionsBefore int      `json:"instructionsBefore"`
	InstructionsAfter  int      `json:"instructionsAfter"`
	Milliseconds       float64  `json:"milliseconds"`
	Command            string   `json:"command"`             // asks opt for the same, in a POSIX shell
	Arguments          []string `json:"arguments"`           // the same without the quoting, and from -passes on
	WithRules          string   `json:"withRules,omitempty"` // the pipeline and then the pass "rules", if there are right rules that it does not run

	Functions      []string          `json:"functions,omitempty"`      // the names of all that had a body at some time
	Summaries      map[string]string `json:"summaries,omitempty"`      // a sentence on each pass, by its name without parameters
	Differences    map[string]string `json:"differences,omitempty"`    // likewise, where it is known to differ from LLVM's
	Switched       *Switched         `json:"switched,omitempty"`       // nil if every step is on
	Expanded       string            `json:"expanded,omitempty"`       // the pipeline with its presets spelled out, if it has any
	ExpansionLoses string            `json:"expansionLoses,omitempty"` // how that differs from the preset, if it does

	input Input
	typed repair.Passes // its pipeline, after any repair
	table pipeline.Table

	source   string        // after any repair
	ran      repair.Passes // spelled out, if a step is off
	passes   string        // that, as text
	rules    string        // those that ran
	pipeline *pipeline.Pipeline
	trace    *trace.Trace
	remarks  []Remark
	printed  string
	output   string // empty if a pass failed

	lastChange int // how many visits had ended when the last pass to change anything did

	given  string // the IR before any repair
	recent recent
}

// Run parses both texts and runs the pipeline. Its only error is that of ctx.
func Run(ctx context.Context, table pipeline.Table, input Input, options Options) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	own, err := admitRules(ctx, table, input.Rules, options)
	if err != nil {
		return Outcome{}, err
	}
	table = own.table
	started := time.Now()
	p, passes, pipelineErr := parsePipeline(table, input.Passes, input.Repair)
	input.reading = passes.Table(table).Flags().ParseOptions()
	read, irErr := input.load(input.IR, input.Repair)
	outcome := Outcome{
		IRFault:       faultIn(input.IR, irErr),
		PipelineFault: faultIn(input.Passes, pipelineErr),
		Repairs:       Repairs{IR: read.Repairs, Passes: passes.Notices, PassesFix: passes.Mended()},
	}
	outcome.HasPair = irErr == nil && check.HasPair(read.Module)
	if pipelineErr != nil || irErr != nil {
		return outcome, nil
	}

	m := read.Module
	r := &Result{source: read.Text, ran: passes, passes: passes.String(), pipeline: p, InstructionsBefore: countInstructions(m)}
	r.input, r.typed, r.table = input, passes, table
	r.describePresets()
	r.switchOff(ctx, options)
	r.Arguments = r.pipeline.OptArguments()
	r.Command = command(r.pipeline.Program(), r.Arguments, input)
	r.useRules(own, passes)
	r.given = input.IR
	r.Warnings = append(r.Warnings, read.Warnings...)
	if !input.Repair {
		r.Warnings, outcome.Repairs.Passes = append(r.Warnings, passes.Notices...), nil
	}
	for _, w := range p.Warnings {
		r.Warnings = append(r.Warnings, describeWarning(w))
	}

	err = r.runTraced(ctx, m, options)
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	if limit, ok := errors.AsType[traceLimit](err); ok {
		r.output, err = print.Module(m), limit
	} else if err == nil || errors.As(err, new(*driver.InvalidResult)) {
		r.output = print.Module(m)
	}
	if err != nil {
		r.Failure, r.FailureKind = err.Error(), kindOf(err)
	}
	r.InstructionsAfter = r.InstructionsBefore + r.Steps[0].Added - r.Steps[0].Removed
	r.Milliseconds = time.Since(started).Seconds() * 1000
	outcome.Result = r
	return outcome, nil
}

// command asks a program to run a pipeline with the switches of an input.
func command(program string, arguments []string, input Input) string {
	text := program + " -S -passes=" + repair.Quote(strings.TrimPrefix(arguments[0], "-passes="))
	for _, flag := range arguments[1:] {
		text += " " + repair.QuoteFlag(flag)
	}
	if input.ShowAnalyses {
		text += " -debug-pass-manager"
	}
	if input.CheckAnalyses {
		text += " -verify-analysis-invalidation"
	}
	return text
}

func describeWarning(w pipeline.Warning) string {
	if w.Suggestion == "" {
		return w.Message
	}
	return w.Message + "\ntry: " + w.Suggestion
}

func countInstructions(m *ir.Module) int {
	count := 0
	for _, f := range m.Functions() {
		count += f.NumInstrs()
	}
	return count
}
