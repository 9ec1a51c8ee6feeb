package cli

// optplay run: optimizes a module if asked to, and interprets it.

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/pgo"
)

// exitStatus is an error that has nothing more to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

const (
	statusStopped exitStatus = 125
	statusAborted exitStatus = 134 // as a shell reports SIGABRT
)

// runRequest is what a command line asks of the interpreter.
type runRequest struct {
	entry   string
	args    []string
	limits  interp.Options
	stats   bool
	profile string // a file
}

func (c *command) interpret(args []string) error {
	request, err := c.parseRun(args)
	if err != nil {
		return err
	}
	if c.help {
		writeHelp(c.stdout)
		return nil
	}
	p, err := c.pipeline()
	if err != nil {
		return err
	}
	m, input, err := c.optimized(p)
	if err != nil {
		return err
	}
	return c.execute(m, input, request)
}

func (c *command) parseRun(args []string) (r runRequest, err error) {
	c.options = &options{input: "-"}
	f := declareFlags(c.options)
	f.declarePassFlags(c.table, args)
	f.StringVar(&r.entry, "entry", "", "")
	f.BoolVar(&r.stats, "count", false, "")
	f.StringVar(&r.profile, "profile", "", "")
	f.Uint64Var(&r.limits.MaxSteps, "max-steps", 0, "")
	f.Uint64Var(&r.limits.MaxMemory, "max-memory", 0, "")
	f.IntVar(&r.limits.MaxDepth, "max-depth", 0, "")
	f.IntVar(&r.limits.MaxOutput, "max-output", 0, "")
	words, err := parseWithNumbers(f.FlagSet, args)
	if err != nil {
		return r, f.explain(err, c.table)
	}
	if len(words) > 0 {
		c.input, r.args = words[0], words[1:]
	}
	return r, f.settleClassic(c.table, c.options)
}

// parseWithNumbers is parseAll for a command line in which a negative number is a word, not a flag.
func parseWithNumbers(f *flag.FlagSet, args []string) ([]string, error) {
	const shield = "\x00" // which no argument of a process can hold
	negative := regexp.MustCompile(`^-([0-9.]|inf$)`)
	var shielded []string
	for _, arg := range args {
		if negative.MatchString(arg) {
			arg = shield + arg
		}
		shielded = append(shielded, arg)
	}
	words, err := parseAll(f, shielded)
	for i := range words {
		words[i] = strings.TrimPrefix(words[i], shield)
	}
	return words, err
}

func findEntry(m *ir.Module, name string) (*ir.Function, error) {
	if name = strings.TrimPrefix(name, "@"); name == "" {
		name = "main"
	}
	if f := m.Function(name); f != nil && !f.IsDeclaration() {
		return f, nil
	}
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			return nil, fmt.Errorf("the module does not define @%s\n  try: -entry @%s", name, f.Name())
		}
	}
	return nil, errors.New("the module defines no function")
}

// flushing is a stream that lets another catch up first, so that the two stay in order.
type flushing struct {
	io.Writer
	other *bufio.Writer
}

func (w flushing) Write(text []byte) (int, error) {
	if err := w.other.Flush(); err != nil {
		return 0, err
	}
	return w.Writer.Write(text)
}

func (c *command) execute(m *ir.Module, input *source, r runRequest) error {
	f, err := findEntry(m, r.entry)
	if err != nil {
		return err
	}
	stdout := bufio.NewWriter(c.stdout)
	r.limits.Stdout, r.limits.Stderr = stdout, flushing{c.stderr, stdout}
	r.limits.Yield = func() { stdout.Flush() } // an error stays with the writer, and shows in its next use
	machine := interp.New(m, r.limits)
	args, err := machine.ParseArgs(f, r.args)
	if err != nil {
		return err
	}
	result := machine.Run(context.Background(), f, args...)
	if r.entry != "" && result.Stop == nil && !result.Exited {
		if result.Status = 0; !f.ResultType().IsVoid() {
			fmt.Fprintln(stdout, print.Type(f.ResultType()), result.Value)
		}
	}
	if err := stdout.Flush(); err != nil {
		return err
	}
	if r.entry != "" && result.Stop == nil && result.Flaw != nil {
		fmt.Fprint(c.stderr, "note: ", result.Value.Key(), "\n", result.Flaw.Explain(m, input.place))
	}
	if r.stats {
		fmt.Fprintln(c.stderr, result.Steps, "instructions executed")
	}
	if result.Stop != nil {
		fmt.Fprint(c.stderr, "optplay: error: ", result.Stop.Explain(m, input.place))
		if result.Stop.Kind == interp.Aborted {
			return statusAborted
		}
		return statusStopped
	}
	if r.profile != "" {
		text := input.read.Text
		if c.passes != "" || !c.isReadAsWritten() {
			text = "" // it is no longer the module's
		}
		if err := writeOutput(r.profile, pgo.Write(text, m, machine), c.stdout); err != nil {
			return err
		}
	}
	return exitStatus(result.Status)
}
