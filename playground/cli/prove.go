package cli

// optplay prove: whether each @tgt may replace its @src.

import (
	"context"
	"flag"
	"fmt"
	"io"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/playground/engine"
)

const (
	statusWrong     exitStatus = 1 // as for any error
	statusUndecided exitStatus = 2
)

func (c *command) prove(args []string) error {
	effort, err := c.parseProve(args)
	if err != nil {
		return err
	}
	_, input, err := c.load()
	if err != nil {
		return err
	}
	pairs, faults := engine.Pairs(input.read)
	for _, fault := range faults {
		c.printError(within(input.name, input.text, fault))
	}

	answers, gaveUp := map[prove.Answer]int{}, false
	for _, pair := range pairs {
		judgement, err := pair.Judge(context.Background(), prove.Options{Effort: effort * prove.DefaultEffort})
		if err == nil {
			_, err = io.WriteString(c.stdout, judgement.Report())
		}
		if err != nil {
			return err
		}
		answers[judgement.Answer]++
		gaveUp = gaveUp || judgement.GaveUp
	}
	if len(pairs) > 1 {
		fmt.Fprintf(c.stdout, "%d proved, %d wrong, %d not decided\n", answers[prove.Proved], answers[prove.Wrong], answers[prove.NotDecided])
	}
	if gaveUp && 10*effort <= engine.MostEffort {
		fmt.Fprintf(c.stderr, "  try: -effort=%d\n", 10*effort)
	}
	switch {
	case len(faults) > 0 || answers[prove.Wrong] > 0:
		return statusWrong
	case answers[prove.NotDecided] > 0:
		return statusUndecided
	}
	return nil
}

func (c *command) parseProve(args []string) (effort int, err error) {
	c.options = &options{}
	flags := flag.NewFlagSet("prove", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&c.repair, "repair", false, "")
	flags.IntVar(&effort, "effort", 1, "")
	files, err := parseAll(flags, args)
	switch {
	case err != nil:
		return 0, err
	case len(files) > 1:
		return 0, fmt.Errorf("expected one input file, but got %q and %q", files[0], files[1])
	case effort < 1 || effort > engine.MostEffort:
		return 0, fmt.Errorf("-effort takes a number from 1 to %d", engine.MostEffort)
	}
	c.input = append(files, "-")[0]
	return effort, nil
}
