package cli

// The flags of the command.

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/repair"
)

// options is what a command line asks for.
type options struct {
	input, output string
	disableOutput bool
	repair        bool

	passes      string
	with        *string        // the second pipeline of a comparison
	flags       pipeline.Flags // those that are part of the experiment
	idle        []string       // those of opt's that have no effect here
	rules       string         // a file
	strict      bool
	growthLimit int64 // in bytes; 0 for the usual one

	classicNote string // what the classic flags amount to
	analyze     bool
	debugPass   int

	printPasses, printPipeline, printTree bool

	logPasses, logAnalyses        bool
	printBefore, printAfter       nameList
	printBeforeAll, printAfterAll bool
	printChanged                  string // "", or the style
	printFunctions                nameList
	printModule                   bool
	hints                         string // "true", "false", or "" if the flag is not given
	timePasses                    bool
	remarks, missedRemarks        *regexp.Regexp
	analysisRemarks               *regexp.Regexp

	disableVerify bool
	checkEach     bool
	help, version bool
}

// nameList is a flag that takes names with commas between them, and may be repeated.
type nameList []string

func (l *nameList) String() string { return strings.Join(*l, ",") }

func (l *nameList) Set(text string) error {
	*l = append(*l, strings.Split(text, ",")...)
	return nil
}

// flagList is the flag set, with what cannot be settled until all flags are read.
type flagList struct {
	*flag.FlagSet
	classic             []string    // passes, levels and the like, in the order given
	shared              [][2]string // the name and value of each flag that package pipeline knows
	classicBeforePasses int         // how many of them came before -passes
}

// newFlagList starts with the flags that are part of an experiment.
func newFlagList(name string) *flagList {
	f := &flagList{FlagSet: flag.NewFlagSet(name, flag.ContinueOnError)}
	f.SetOutput(io.Discard)
	f.declareShared()
	return f
}

func declareFlags(o *options) *flagList {
	f := newFlagList("optplay")

	setPasses := func(text string) error {
		o.passes, f.classicBeforePasses = text, len(f.classic)
		return nil
	}
	f.Func("passes", "run a `PIPELINE`, such as 'instcombine,sroa,gvn'", setPasses)
	f.Func("p", "short for -passes=`PIPELINE`", setPasses)
	f.Func("with", "", func(text string) error {
		o.with = &text
		return nil
	})
	f.declareClassic(o)
	f.StringVar(&o.rules, "rules", "", "check the peephole rules in `FILE`, and run them as the pass 'rules'")
	f.BoolVar(&o.strict, "strict", false, "fail if a pass that you named, or a flag of opt's, is not implemented")
	f.Func("max-growth", "let the input, and then the passes, create up to `MiB` of IR", mebibytesInto(&o.growthLimit))

	f.StringVar(&o.output, "o", "-", "write the result to `FILE`")
	f.Bool("S", true, "write text, as is always done")
	f.Bool("f", true, "")
	f.BoolVar(&o.repair, "repair", false, "take IR as it is pasted, and list each repair")
	f.BoolVar(&o.disableOutput, "disable-output", false, "do not write the result")

	f.BoolFunc("debug-pass-manager", "name each pass as it runs and, unless =quiet, its analyses", func(style string) error {
		o.logPasses = style != "false"
		o.logAnalyses = o.logPasses && style != "quiet"
		return oneOf(style, "quiet", "verbose")
	})
	f.Var(&o.printBefore, "print-before", "print the IR before these `PASSES`")
	f.Var(&o.printAfter, "print-after", "print the IR after these `PASSES`")
	f.BoolVar(&o.printBeforeAll, "print-before-all", false, "print the IR before every pass")
	f.BoolVar(&o.printAfterAll, "print-after-all", false, "print the IR after every pass")
	f.BoolFunc("print-changed", "print the IR when it changes; also =quiet, =diff, =diff-quiet", func(style string) error {
		o.printChanged = strings.TrimPrefix(style, "false")
		return oneOf(style, "quiet", "diff", "diff-quiet")
	})
	f.Var(&o.printFunctions, "filter-print-funcs", "print only these `FUNCTIONS`")
	f.BoolVar(&o.printModule, "print-module-scope", false, "print the whole module each time")
	f.Func("pass-remarks", "say what was done by passes that match `REGEX`", compileInto(&o.remarks))
	f.Func("pass-remarks-missed", "say what could not be done by passes that match `REGEX`", compileInto(&o.missedRemarks))
	f.Func("pass-remarks-analysis", "say why: the same, as each remark here gives its reason; takes a `REGEX`", compileInto(&o.analysisRemarks))
	f.BoolFunc("hints", "say what held passes back, as is done when nothing changes", func(value string) error {
		wanted, err := strconv.ParseBool(value)
		o.hints = strconv.FormatBool(wanted)
		return err
	})
	f.BoolVar(&o.timePasses, "time-passes", false, "report the time that each pass took")

	f.BoolVar(&o.checkEach, "check-each", false, "prove or run what each pass changes, and stop at a difference")
	f.BoolVar(&o.disableVerify, "disable-verify", false, "do not verify the result")

	f.BoolVar(&o.printTree, "print-pipeline-tree", false, "draw how the pipeline nests")
	f.BoolVar(&o.printPipeline, "print-pipeline-passes", false, "print the pipeline in full, as a -passes string")
	f.BoolVar(&o.printPasses, "print-passes", false, "list the passes")
	f.BoolVar(&o.version, "version", false, "print the version")
	f.BoolVar(&o.help, "help", false, "print this help")
	f.BoolVar(&o.help, "h", false, "")
	return f
}

// oneOf checks the optional value of a flag that can also stand alone.
func oneOf(style string, styles ...string) error {
	if style == "true" || style == "false" || slices.Contains(styles, style) {
		return nil
	}
	return errors.New("it takes " + strings.Join(styles, ", ") + " or nothing")
}

func mebibytesInto(bytes *int64) func(string) error {
	return func(text string) error {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || n < 1 {
			return errors.New("it takes a whole number of MiB, from 1 up")
		}
		*bytes = n << 20
		return nil
	}
}

func compileInto(pattern **regexp.Regexp) func(string) error {
	return func(text string) (err error) {
		*pattern, err = regexp.Compile(text)
		return err
	}
}

// parseAll is Parse for command lines where, as with opt, flags may follow the file names. It gives those names.
func parseAll(f *flag.FlagSet, args []string) ([]string, error) {
	var names []string
	for {
		if err := f.Parse(args); err != nil {
			return nil, err
		}
		if used := len(args) - f.NArg(); f.NArg() == 0 || used > 0 && args[used-1] == "--" {
			return append(names, f.Args()...), nil
		}
		names, args = append(names, f.Arg(0)), f.Args()[1:]
	}
}

// parseOptions lets a subcommand declare flags of its own.
func parseOptions(table pipeline.Table, args []string, own ...func(*flagList)) (*options, error) {
	o := &options{input: "-"}
	f := declareFlags(o)
	for _, declare := range own {
		declare(f)
	}
	f.declarePassFlags(table, args)
	f.declareIdle(o, args)
	files, err := parseAll(f.FlagSet, args)
	if err != nil {
		return nil, f.explain(err, table)
	}
	if o.flags, err = f.readShared(table); err != nil {
		return nil, err
	}
	if len(files) > 1 {
		return nil, fmt.Errorf("expected one input file, but got %q and %q", files[0], files[1])
	}
	if len(files) == 1 {
		o.input = files[0]
	}
	err = f.settleClassic(table, o)
	if o.rules != "" && o.passes == "" {
		o.passes = "rules"
	}
	return o, err
}

// explain adds to the error for an unknown flag what was probably meant.
func (f *flagList) explain(err error, table pipeline.Table) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return err
	}
	if _, err := table.Parse(name); err == nil {
		return fmt.Errorf("-%s is a pipeline, not a flag\n  try: -passes=%s", name, repair.Quote(name))
	}
	return fmt.Errorf("unknown flag %q\n  try: -%s", "-"+name, cmp.Or(table.ClosestFlag(name, f.names()...), "help"))
}
