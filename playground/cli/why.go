package cli

// optplay why: the history of one instruction.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/optplay/optplay/playground/engine"
)

func (c *command) why(args []string) error {
	c.options = &options{}
	flags := newFlagList("why")
	flags.StringVar(&c.passes, "passes", "", "")
	flags.StringVar(&c.passes, "p", "", "")
	flags.BoolVar(&c.repair, "repair", false, "")
	flags.StringVar(&c.rules, "rules", "", "")
	inOutput := flags.Bool("in-output", false, "")
	var levels []string
	for _, level := range levelFlags {
		flags.BoolFunc(level, "", func(string) error {
			levels = append(levels, "default<"+level+">")
			return nil
		})
	}
	names, err := parseAll(flags.FlagSet, args)
	if err == nil {
		c.flags, err = flags.readShared(c.table)
	}
	switch {
	case err != nil:
		return err
	case !namesInstruction(names):
		return errors.New("name a file and an instruction, by its value or by its line\n  try: optplay why sum.ll -O2 @sum %add\n  try: optplay why sum.ll -O2 12")
	case (c.passes == "") == (levels == nil):
		return errors.New("give either -passes or a level such as -O2")
	}
	c.input, c.passes = names[0], c.passes+strings.Join(levels, ",")

	result, err := c.traced()
	if err != nil {
		return err
	}
	in, err := findInstruction(result, names[1:], *inOutput)
	if err != nil {
		return err
	}
	_, err = io.WriteString(c.stdout, historyText(result, result.History(in)))
	return err
}

func namesInstruction(names []string) bool {
	if len(names) == 2 {
		_, err := strconv.Atoi(names[1])
		return err == nil
	}
	return len(names) == 3 && strings.HasPrefix(names[1], "@") && strings.HasPrefix(names[2], "%")
}

// traced runs the pipeline as the page does. Both texts are read here first, for the command's own errors.
func (c *command) traced() (*engine.Result, error) {
	if err := c.loadRules(c.rules, c.input); err != nil {
		return nil, err
	}
	if _, err := c.parsePasses(); err != nil {
		return nil, err
	}
	_, input, err := c.load()
	if err != nil {
		return nil, err
	}
	outcome, err := engine.Run(context.Background(), c.table, engine.Input{IR: input.text, Passes: c.passes, Repair: c.repair, Explain: true, GrowthLimit: c.growthLimit}, engine.Options{})
	if err != nil {
		return nil, err
	}
	if outcome.Result == nil {
		return nil, errors.New("the input could not be read for tracing")
	}
	if outcome.Result.Failure != "" {
		c.warn(outcome.Result.Failure)
	}
	return outcome.Result, outcome.Result.Explain(context.Background(), engine.Options{})
}

func findInstruction(r *engine.Result, names []string, inOutput bool) (in engine.Instruction, err error) {
	spot, text, advice := engine.Spot{}, "input", "\n  try: -in-output, for an instruction of the optimized IR"
	if inOutput {
		spot.Mode, text, advice = engine.ModuleMode, "output", ""
	}
	if len(names) == 2 {
		if in, err = r.InstructionNamed(context.Background(), spot, names[0], names[1], engine.Options{}); err != nil {
			err = fmt.Errorf("%w in the %s%s", err, text, advice)
		}
		return in, err
	}
	line, _ := strconv.Atoi(names[0])
	spot.Line = line - 1
	if in, err = r.InstructionAt(context.Background(), spot, engine.Options{}); err == nil && in == 0 {
		err = fmt.Errorf("there is no instruction on line %d of the %s%s", line, text, advice)
	}
	return in, err
}

func historyText(r *engine.Result, h engine.History) string {
	var text strings.Builder
	for _, e := range h.Events {
		step := r.Steps[e.Step]
		switch {
		case e.Kind == "input":
			fmt.Fprintf(&text, "the input has it in %s\n", e.Function)
		case step.Unit == "":
			fmt.Fprintf(&text, "%s %s\n", step.Name, e.Summary)
		default:
			fmt.Fprintf(&text, "%s on %s %s\n", step.Name, step.Unit, e.Summary)
		}
		writeUnderlined(&text, e.Text, e.Changes)
		for _, remark := range e.Remarks {
			verdict := "done"
			if remark.Missed {
				verdict = "missed"
			}
			fmt.Fprintf(&text, "    ; %s: %s\n", verdict, remark.Text)
		}
	}
	if h.Verdict != "" {
		fmt.Fprintf(&text, "with all its copies, it was %s\n", h.Verdict)
	} else if h.Survives {
		text.WriteString("the output has it\n")
	}
	return text.String()
}

func writeUnderlined(out *strings.Builder, text string, changes []engine.Span) {
	if text == "" {
		return
	}
	for number, line := range strings.Split(text, "\n") {
		fmt.Fprintf(out, "    %s\n", line)
		marks := ""
		for ; len(changes) > 0 && changes[0].Line == number; changes = changes[1:] {
			marks += strings.Repeat(" ", changes[0].From-len(marks)) + strings.Repeat("^", changes[0].To-changes[0].From)
		}
		if marks != "" {
			fmt.Fprintf(out, "    %s\n", marks)
		}
	}
}
