// Package engine runs a pipeline on IR and keeps what each step did, for a person to look through.
//
// [Run] gives the output and the tree of steps, from a run that nobody listens to. [Result.Show] gives the IR, the
// diff and the remarks of any step, for which the pipeline runs again as far as it must.
// Everything that it returns is plain data, tagged as the page reads it.
package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/lines"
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

	// Explain gathers the texts and the remarks in the first run, unless the IR is large. That takes about twice as
	// long, but saves a second run for one who will ask about a step at once.
	Explain bool `json:"explain,omitempty"`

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
	// Previous, if set, is an earlier result with the same table. Run takes over what it can.
	Previous *Result
}

// Outcome is either a result, or a fault in one or both of the texts.
type Outcome struct {
	IRFault       *Fault  `json:"irFault,omitempty"`
	PipelineFault *Fault  `json:"pipelineFault,omitempty"`
	Result        *Result `json:"result,omitempty"`
	Repairs       Repairs `json:"repairs,omitzero"`
	HasPair       bool    `json:"hasPair,omitempty"` // the IR has a @src and a @tgt, for [Prove]
}

// Result is a finished run. It holds no IR until a question needs some. It is safe for concurrent use.
type Result struct {
	*Plan    `json:"-"`
	Steps    []Step   `json:"-"` // in preorder; the first is the whole pipeline
	Warnings []string `json:"warnings,omitempty"`
	Printed  string   `json:"printed,omitempty"` // by passes such as print<domtree>
	Failure  string   `json:"failure,omitempty"` // why the run stopped early, or gave invalid IR

	FailureKind FailureKind `json:"failureKind,omitempty"` // set with Failure

	InstructionsBefore int     `json:"instructionsBefore"`
	InstructionsAfter  int     `json:"instructionsAfter"`
	Milliseconds       float64 `json:"milliseconds"`

	Functions []string `json:"functions,omitempty"` // the names of all that had a body at some time
	// IsLarge says that the texts of all steps would take much memory. Only those near a step that is shown are made.
	IsLarge bool `json:"isLarge,omitempty"`

	input    Input
	source   string // the IR after any repair
	hasLines bool   // of source
	output   string // empty if a pass failed

	scopes       []*Scope
	sizes        []int32 // how many instructions there were at first, and after each visit
	failedMidway bool    // the run stopped inside a pass, and not after one

	recent recent
	told   findings
}

// Output is the module that the pipeline left, or "" if a pass failed.
func (r *Result) Output() string { return r.output }

// Run parses both texts and runs the pipeline. Its only error is that of ctx.
func Run(ctx context.Context, table pipeline.Table, input Input, options Options) (Outcome, error) {
	if err := ctx.Err(); err != nil {
		return Outcome{}, err
	}
	plan, err := planFor(ctx, table, input, options)
	if err != nil {
		return Outcome{}, err
	}
	started := time.Now()
	input.reading = plan.reading
	read, irErr := input.load(input.IR, input.Repair)
	outcome := Outcome{
		IRFault:       faultIn(input.IR, irErr),
		PipelineFault: faultIn(input.Passes, plan.fault),
		Repairs:       Repairs{IR: read.Repairs, Passes: plan.typed.Notices, PassesFix: plan.typed.Mended()},
	}
	outcome.HasPair = irErr == nil && check.HasPair(read.Module)
	if plan.fault != nil || irErr != nil {
		return outcome, nil
	}
	if !input.Repair {
		outcome.Repairs.Passes = nil // they are among the warnings
	}

	m := read.Module
	r := &Result{Plan: plan, input: input, source: read.Text, InstructionsBefore: countInstructions(m)}
	r.IsLarge, r.Warnings = r.InstructionsBefore > mostExplainedInstructions, slices.Concat(read.Warnings, plan.warnings)
	if r.hasLines, err = lines.CanAttach(m, input.Lines); err != nil {
		r.Warnings = append(r.Warnings, err.Error())
	}
	if earlier := options.Previous; earlier != nil && earlier.Plan == plan {
		r.makeRoomAsIn(earlier)
	}

	err = r.runPasses(ctx, m, options)
	if ctx.Err() != nil {
		return Outcome{}, ctx.Err()
	}
	if limit, ok := errors.AsType[runLimit](err); ok {
		r.output, err = print.Module(m), limit
	} else if err == nil || errors.As(err, new(*driver.InvalidResult)) {
		r.output = print.Module(m)
	}
	if err != nil {
		r.Failure, r.FailureKind = err.Error(), kindOf(err)
	}
	r.Milliseconds = time.Since(started).Seconds() * 1000
	outcome.Result = r
	return outcome, nil
}

// makeRoomAsIn expects about as many steps for each instruction as another run had, and never many more in all.
func (r *Result) makeRoomAsIn(earlier *Result) {
	const spare = 1.05
	share := min(float64(r.InstructionsBefore+1)/float64(earlier.InstructionsBefore+1), 1)
	visits := int(float64(len(earlier.sizes)) * share * spare)
	r.Steps, r.sizes = make([]Step, 0, visits), make([]int32, 0, visits)
}

func countInstructions(m *ir.Module) int {
	count := 0
	for _, f := range m.Functions() {
		count += f.NumInstrs()
	}
	return count
}
