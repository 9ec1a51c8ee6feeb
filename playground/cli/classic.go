package cli

// The classic flags: passes and levels as flags of their own, and -debug-pass. The table knows what they mean.

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

var levelFlags = []string{"O0", "O1", "O2", "O3", "Os", "Oz"}

// The styles of -debug-pass. Each prints what those before it do.
const (
	debugNothing = iota
	debugArguments
	debugStructure
	debugExecutions
)

func (f *flagList) declareClassic(o *options) {
	for _, level := range levelFlags {
		f.classicFlag(level, "run default<"+level+">")
	}
	f.classicFlag("std-link-opts", "run lto<O2>")
	f.classicFlag("disable-opt", "leave out the levels, and run only the passes")
	f.classicFlag("analyze", "print the analyses that are given as flags, and no IR")
	f.Func("debug-pass", "first list the passes; `STYLE` is Arguments, Structure or Executions", func(style string) error {
		if o.debugPass = slices.Index([]string{"Disabled", "Arguments", "Structure", "Executions", "Details"}, style); o.debugPass < 0 {
			return errors.New("it takes Arguments, Structure or Executions")
		}
		return nil
	})
	f.Bool("enable-new-pm", true, "") // there is one pass manager, for flags of both kinds
}

// classicFlag declares a flag whose place among the others counts.
func (f *flagList) classicFlag(name, usage string) {
	f.BoolFunc(name, usage, func(value string) error {
		on, err := strconv.ParseBool(value)
		if err != nil {
			return errors.New("it takes no value")
		}
		if on {
			f.classic = append(f.classic, name)
		}
		return nil
	})
}

// declarePassFlags declares the passes that the arguments name, out of the hundreds that they might.
func (f *flagList) declarePassFlags(table pipeline.Table, args []string) {
	for _, name := range f.undeclared(args) {
		if f.Lookup(name) == nil && table.IsClassicFlag(name) {
			f.classicFlag(name, "")
		}
	}
}

// settleClassic turns the classic flags into o.passes.
func (f *flagList) settleClassic(table pipeline.Table, o *options) error {
	if o.analyze = slices.Contains(f.classic, "analyze"); o.analyze {
		o.disableOutput = true
	}
	o.logPasses = o.logPasses || o.debugPass >= debugExecutions
	first := slices.IndexFunc(f.classic, func(name string) bool { return name != "analyze" && name != "disable-opt" })
	if first < 0 {
		return nil
	}
	text, err := table.Classic(f.classic)
	if err != nil {
		return err
	}
	if o.passes != "" {
		both := []string{text, o.passes}
		if f.classicBeforePasses <= first {
			slices.Reverse(both)
		}
		return fmt.Errorf("-%s and -passes cannot both be given\n  try: -passes=%s", f.classic[first], repair.Quote(joinPipelines(table, both)))
	}
	o.passes = text
	if len(f.classic) > 1 || !slices.Contains(levelFlags, f.classic[0]) { // opt still takes one level alone
		o.classicNote = sameAs(o)
	}
	return nil
}

func joinPipelines(table pipeline.Table, texts []string) string {
	text := strings.Trim(strings.Join(texts, ","), ",")
	_, err := table.Parse(text)
	if fault, ok := errors.AsType[*diag.Error](err); ok && fault.Suggestion != "" {
		return fault.Suggestion
	}
	return text
}

func sameAs(o *options) string {
	if o.passes == "" {
		return "these flags run no pass"
	}
	note := "these flags mean -passes=" + repair.Quote(o.passes)
	if o.flags.Number("enable-coroutines", 0) != 0 && strings.Contains(o.passes, "<O") {
		note += " -enable-coroutines"
	}
	if o.analyze {
		note += " -disable-output"
	}
	return note
}

// announce says what is about to run, as -debug-pass asks.
func (c *command) announce(p *pipeline.Pipeline) {
	if c.debugPass >= debugArguments {
		fmt.Fprintln(c.stderr, p.Arguments())
	}
	if c.debugPass >= debugStructure {
		fmt.Fprint(c.stderr, p.Tree())
	}
}

func (f *flagList) names() (names []string) {
	f.VisitAll(func(each *flag.Flag) { names = append(names, each.Name) })
	return names
}
