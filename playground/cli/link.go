package cli

// optplay link: the page's links, made and read by script.

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lesson"
	"github.com/optplay/optplay/playground/link"
	"github.com/optplay/optplay/playground/repair"
)

// localSite is where optplay serve puts the page unless it is told otherwise.
const localSite = "http://127.0.0.1:8080/"

func (c *command) link(args []string) error {
	flags := newFlagList("link")
	passes, base, decode := flags.String("passes", "", ""), flags.String("base", localSite, ""), flags.Bool("d", false, "")
	flags.StringVar(passes, "p", "", "")
	var e link.Experiment
	flags.Func("rules", "", func(path string) (err error) {
		_, e.Rules, err = readInput(path, c.stdin)
		return err
	})
	flags.Func("with", "", func(text string) error {
		e.Compare, e.With = true, text
		return nil
	})
	flags.Func("source", "", func(path string) (err error) {
		e.Source.Language = cmp.Or(link.LanguageOfFile(path), link.C)
		_, e.Source.Text, err = readInput(path, c.stdin)
		return err
	})
	flags.StringVar(&e.Source.Target, "target", "", "")
	flags.StringVar(&e.Source.Flags, "cflags", "", "")
	flags.StringVar(&e.Source.Level, "level", "", "")
	names, err := parseAll(flags.FlagSet, args)
	var shared pipeline.Flags
	if err == nil {
		shared, err = flags.readShared(c.table)
	}
	switch {
	case err != nil:
		return err
	case len(names) > 1:
		return fmt.Errorf("expected one file or link, but got %q and %q", names[0], names[1])
	}
	input := append(names, "-")[0]
	if *decode {
		return c.readLink(input)
	}
	return c.writeLink(e, input, *passes, shared, *base)
}

// writeLink does not check the texts: a link to a fault is worth sharing too.
func (c *command) writeLink(e link.Experiment, path, passes string, flags pipeline.Flags, base string) error {
	name, text, err := readInput(path, c.stdin)
	if err != nil {
		return err
	}
	if lesson.Is(text) {
		if e != (link.Experiment{}) || passes != "" || flags != nil {
			return errors.New("a lesson's steps say what to run, so its link takes no flag but -base")
		}
		if _, fault := lesson.Read(text); fault != nil {
			return fmt.Errorf("%s:%d: %s", name, fault.Line, fault.Message)
		}
		return c.printLink(link.Experiment{Lesson: text}, base)
	}
	if passes == "" {
		found, _ := repair.FindPipeline(c.table, text)
		passes = found.Editable()
	}
	passes = c.withFlags(passes, flags)
	if e.Compare {
		e.With = c.withFlags(e.With, flags)
	}
	e.IR, e.Passes = text, passes
	if err := placeSource(&e, path, text); err != nil {
		return err
	}
	if passes == "" && e.Rules == "" && !e.Compare && hasPair(text) {
		e.View = link.ProofView
	}
	return c.printLink(e, base)
}

func (c *command) printLink(e link.Experiment, base string) error {
	e.Engine = engine.Version
	fragment, err := link.Encode(e)
	if err != nil {
		return err
	}
	base, _, _ = strings.Cut(base, "#")
	_, err = fmt.Fprintln(c.stdout, base+fragment)
	return err
}

// placeSource makes the input the link's source if it is C or C++, for the page to compile.
func placeSource(e *link.Experiment, path, text string) error {
	language := link.LanguageOfFile(path)
	if language == "" && path == "-" {
		if fault := repair.Foreign(text); fault != nil {
			language = repair.SourceLanguage(fault)
		}
	}
	hasSourceFlag := e.Source.Language != ""
	switch {
	case language != "" && hasSourceFlag:
		return errors.New("with -source, the input must be the IR that was compiled from it")
	case language != "":
		e.IR, e.Source.Text, e.Source.Language, e.Source.Stale = "", text, language, true
	case !hasSourceFlag && e.Source != link.Source{}:
		return errors.New("-target, -cflags and -level need C or C++, as the input or with -source")
	}
	e.Source.Level = strings.TrimPrefix(e.Source.Level, "-")
	return nil
}

func hasPair(text string) bool {
	read, err := repair.Module("", text, parse.Options{})
	return err == nil && check.HasPair(read.Module)
}

// withFlags writes flags into the text of a pipeline.
func (c *command) withFlags(passes string, flags pipeline.Flags) string {
	if flags == nil {
		return passes
	}
	found := repair.Pipeline(c.table, passes)
	found.Flags = found.Flags.With(flags...)
	return found.String()
}

// readLink prints the pipeline as a RUN line above the IR, so that the whole is still a module.
func (c *command) readLink(address string) (err error) {
	if address == "-" { // a long link does not fit in an argument
		if _, address, err = readInput(address, c.stdin); err != nil {
			return err
		}
	}
	e, err := link.Decode(address)
	if err != nil {
		return err
	}
	if cmp.Or(e.Engine, engine.Version) != engine.Version {
		c.warn(fmt.Sprintf("the link was made by version %q, and this is %s", e.Engine, engine.Version))
	}
	if e.Lesson != "" && e.IR+e.Source.Text+e.Passes == "" {
		_, err = io.WriteString(c.stdout, e.Lesson)
		return err
	}
	if e.IR == "" {
		e.IR, e.Source.Text = e.Source.Text, ""
	}
	passes, program := repair.Pipeline(c.table, e.Passes), "opt"
	if p, err := passes.Table(c.table).Parse(passes.Text); err == nil {
		program = p.Program()
		if rest := p.SwitchOff(strings.Fields(e.Off)...); rest.String() != p.String() {
			passes.Text, passes.Flags, _ = rest.Expand()
		}
	}
	if named, _ := repair.FindPipeline(c.table, e.IR); passes.String() != "" && named.String() != passes.String() {
		run := program + " -S -passes=" + repair.Quote(passes.Text) + shellFlags(passes.Flags)
		e.IR = "; RUN: " + strings.ReplaceAll(strings.Join(strings.Fields(run), " "), "%", "%%") + " < %s\n" + e.IR
	}
	_, err = io.WriteString(c.stdout, e.IR+restAsComments(e))
	return err
}

// restAsComments gives the source, the second pipeline, the rules and the lesson, for the end of the IR.
func restAsComments(e link.Experiment) string {
	var rest, comments strings.Builder
	if s := e.Source; s.Text != "" {
		options := strings.Fields(s.Language + " " + s.Target + " " + s.Level + " " + s.Flags)
		rest.WriteString("Source (" + strings.Join(options, " ") + "):\n" + strings.TrimSuffix(s.Text, "\n") + "\n")
	}
	if e.Compare && e.WithPasted {
		rest.WriteString("Compared with this output:\n" + strings.TrimSuffix(e.WithOutput, "\n") + "\n")
	} else if e.Compare {
		rest.WriteString("Compared with: " + e.With + "\n")
	}
	if e.Rules != "" {
		rest.WriteString("Rules:\n" + e.Rules)
	}
	if e.Lesson != "" {
		rest.WriteString("\nLesson:\n" + e.Lesson)
	}
	// A carriage return ends a comment too.
	for line := range strings.FieldsFuncSeq(rest.String(), func(r rune) bool { return r == '\n' || r == '\r' }) {
		comments.WriteString("\n; " + line)
	}
	if comments.Len() == 0 {
		return ""
	}
	return comments.String() + "\n"
}
