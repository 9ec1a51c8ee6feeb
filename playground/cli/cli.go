// Package cli is the optplay command. It takes the table of passes as an argument, so that a program with
// passes of its own is the same command in a few lines.
package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/repair"
)

// Main runs the command on its arguments, without the program's name, and gives the exit status.
func Main(table pipeline.Table, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := command{table: table, stdin: stdin, stdout: stdout, stderr: stderr}
	err := c.run(args)
	if err == nil {
		return 0
	}
	if errors.Is(err, flag.ErrHelp) {
		writeHelp(stdout)
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	c.printError(err)
	if limit, ok := errors.AsType[*ir.GrowthError](err); ok {
		fmt.Fprintf(stderr, "  try: -max-growth=%d, if the machine has the memory\n", 4*(limit.Limit>>20))
	}
	if failure, ok := errors.AsType[*pipeline.PassError](err); ok && failure.Stack != "" {
		c.reportCrash(failure)
	}
	return 1
}

type command struct {
	*options
	table          pipeline.Table // with the flags of the pipeline that was parsed last
	stdin          io.Reader
	stdout, stderr io.Writer
	printer        *print.Printer // for dumps and remarks

	given     *source // the input, once it has been read
	loaded    *source // these two are for the link to a crash
	rulesText string
}

func (c *command) run(args []string) (err error) {
	if len(args) > 0 {
		switch args[0] {
		case "serve":
			return serve(context.Background(), args[1:], c.stdout)
		case "run":
			return c.interpret(args[1:])
		case "link":
			return c.link(args[1:])
		case "why":
			return c.why(args[1:])
		case "compare":
			return c.compare(args[1:])
		case "prove":
			return c.prove(args[1:])
		case "reduce":
			return c.reduce(args[1:])
		case "check":
			return c.check(args[1:])
		}
	}
	if c.options, err = parseOptions(c.table, args); err != nil {
		return err
	}
	switch {
	case c.help:
		writeHelp(c.stdout)
		return nil
	case c.version:
		fmt.Fprintf(c.stdout, "optplay %s, for the IR and pipelines of LLVM 22\n", version())
		return nil
	case c.with != nil:
		return errors.New("-with names the second pipeline of a comparison\n  try: optplay compare FILE -passes=A -with=B")
	case c.printPasses:
		listPasses(c.stdout, c.table)
		return nil
	}

	p, err := c.pipeline()
	switch {
	case err != nil:
		return err
	case c.printTree:
		fmt.Fprint(c.stdout, p.Tree())
		return nil
	case c.printPipeline:
		fmt.Fprintln(c.stdout, c.wholeJob(p))
		return nil
	}
	return c.optimize(p)
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// pipeline parses what the flags ask for, and gives its warnings.
func (c *command) pipeline() (p *pipeline.Pipeline, err error) {
	if c.classicNote != "" {
		fmt.Fprintln(c.stderr, "optplay: note:", c.classicNote)
	}
	if err := c.loadRules(c.rules, c.input); err != nil {
		return nil, err
	}
	if err := c.admitIdle(c.idle); err != nil {
		return nil, err
	}
	if c.repair && c.passes == "" && !c.printPipeline && !c.printTree {
		if err := c.takePipelineFromInput(); err != nil {
			return nil, err
		}
	}
	return c.parsePasses()
}

// readPasses takes the flags out of c.passes, and gives the table those and then the command line's.
func (c *command) readPasses() error {
	found, err := repair.Exact(c.table, c.passes)
	if c.repair {
		found = repair.Pipeline(c.table, c.passes)
		if err = nil; c.strict {
			err = found.Fault(c.passes)
		}
	}
	if err != nil {
		return within("-passes", c.passes, err)
	}
	if c.repair && !c.strict {
		c.report(found.Notices)
	} else if err := c.admitIdle(found.Idle); err != nil {
		return err
	}
	if found.Mended() != "" {
		fmt.Fprintln(c.stderr, "  try:", found.Mended())
	}
	c.passes, c.table = found.Text, c.table.WithoutFlags().WithFlags(found.Flags.With(c.flags...)...)
	return nil
}

func (c *command) parsePasses() (p *pipeline.Pipeline, err error) {
	if err := c.readPasses(); err != nil {
		return nil, err
	}
	if c.passes == "" {
		return c.table.NoPasses(), nil
	}
	if p, err = c.table.Parse(c.passes); err == nil && c.strict {
		err = p.Strict()
	}
	if err != nil {
		return nil, within("-passes", c.passes, err)
	}
	if c.rules != "" && !p.RunsRules() {
		c.warn("the rules are right, but do not run: the pipeline has no pass 'rules'")
	} else if c.rules == "" && p.RunsRules() {
		c.warn("the pass 'rules' has nothing to do without -rules FILE")
	}
	for _, w := range p.Warnings {
		if w.Kind != pipeline.NeedsMemorySSA && (c.printPipeline || c.printTree) {
			continue // nothing will run
		}
		c.warn(w.Message)
		if w.Suggestion != "" {
			fmt.Fprintln(c.stderr, "  try:", w.Suggestion)
		}
	}
	return p, nil
}

func (c *command) printError(err error) {
	if placed, ok := errors.AsType[*placedError](err); ok {
		fmt.Fprint(c.stderr, placed.fault.Render(placed.file, placed.source))
	} else {
		fmt.Fprintln(c.stderr, "optplay: error:", err)
	}
}

func (c *command) warn(message string) { fmt.Fprintln(c.stderr, "optplay: warning:", message) }

// wholeJob writes the pipeline with the steps that the command adds to it.
func (c *command) wholeJob(p *pipeline.Pipeline) string {
	text := p.FullString()
	if !c.disableVerify {
		text += ",verify"
	}
	if !c.disableOutput {
		text += ",print"
	}
	return strings.TrimPrefix(text, ",")
}

func (c *command) optimize(p *pipeline.Pipeline) error {
	m, _, err := c.optimized(p)
	if err != nil || c.disableOutput {
		return err
	}
	return writeOutput(c.output, print.Module(m), c.stdout)
}

// optimized loads the input and runs the pipeline on it.
func (c *command) optimized(p *pipeline.Pipeline) (*ir.Module, *source, error) {
	m, input, err := c.load()
	if err != nil {
		return nil, nil, err
	}
	return m, input, c.runVerified(p, m, input)
}

func (c *command) runVerified(p *pipeline.Pipeline, m *ir.Module, input *source) error {
	c.announce(p)
	loaded := m.Epoch()
	err := c.runWatched(p, m, input)
	if errors.As(err, new(*driver.InvalidResult)) {
		return fmt.Errorf("%w\n  try: -verify-each, which names the pass", err)
	}
	if err == nil {
		c.noteCauses(input, m, m.Epoch() != loaded)
	}
	return err
}

func (c *command) readOnce() error {
	if c.given != nil {
		return nil
	}
	name, text, err := readInput(c.input, c.stdin)
	c.given = &source{name: name, text: text}
	return err
}

// load reads, parses and verifies the input.
func (c *command) load() (*ir.Module, *source, error) {
	if err := c.readOnce(); err != nil {
		return nil, nil, err
	}
	name, text := c.given.name, c.given.text
	reader := c.reader(name)
	reader.Repair = c.repair
	read, err := reader.Read(text)
	if read.Module == nil {
		if fault, ok := errors.AsType[*diag.Error](err); ok && !c.repair {
			err = repair.Advise(name, text, reader.Options, fault, "-repair")
		}
		return nil, nil, within(name, text, err)
	}
	c.report(read.Repairs)
	for _, warning := range read.Warnings {
		c.warn(warning)
	}
	c.loaded = &source{name: name, text: text, read: &read.Result}
	return read.Module, c.loaded, within(name, text, err)
}

// runWatched runs the pipeline with the hooks that the flags ask for.
func (c *command) runWatched(p *pipeline.Pipeline, m *ir.Module, input *source) error {
	c.printer = print.New(m)
	cx := &passes.Context{Log: c.stderr, OnFile: c.save, OnWarning: c.warn}
	if c.analyze {
		cx.Log = c.stdout // where opt -analyze wrote
	}
	var hooks []pipeline.Hooks
	if limit := p.Flags().Number("opt-bisect-limit", noBisection); limit != noBisection {
		hooks = append(hooks, logBisection(c.stderr, limit))
	}
	if c.logPasses {
		hooks = append(hooks, logPasses(c.stderr))
	}
	if c.logAnalyses {
		hooks = append(hooks, logAnalyses(c.stderr, cx))
	}
	if c.checkEach {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		hooks = append(hooks, c.checkingHooks(ctx, p, input))
	}
	if c.printBeforeAll || c.printAfterAll || c.printBefore != nil || c.printAfter != nil {
		c.warnOfUnusedNames(p)
		hooks = append(hooks, c.printAround())
	}
	if c.printChanged != "" {
		hooks = append(hooks, c.printChanges(m))
	}
	if c.remarks != nil || c.missedRemarks != nil || c.analysisRemarks != nil {
		hooks = append(hooks, c.printRemarks(cx, input))
	}
	if c.timePasses {
		watch := newStopwatch()
		defer watch.report(c.stderr)
		hooks = append(hooks, watch.hooks()) // innermost, so that it times no other hook
	}
	if c.disableVerify {
		return p.Run(context.Background(), m, cx, hooks...)
	}
	return driver.Run(context.Background(), p, m, cx, hooks...)
}
