package cli

// optplay reduce: the smallest pipeline and module that still fail, match a pattern or satisfy a script.

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/reduce"
	"github.com/optplay/optplay/playground/repair"
)

const statusInterrupted exitStatus = 130 // as a shell reports SIGINT

// reduceRequest is what a command line asks of the reducer.
type reduceRequest struct {
	pattern *regexp.Regexp
	script  script
	base    string
}

func (c *command) parseReduce(args []string) (r reduceRequest, err error) {
	c.options, err = parseOptions(c.table, args, func(f *flagList) {
		f.Func("match", "", func(text string) (err error) {
			if _, err = regexp.Compile(text); err == nil {
				r.pattern, err = regexp.Compile("(?m)" + text)
			}
			return err
		})
		f.StringVar(&r.script.path, "test", "", "")
		f.DurationVar(&r.script.timeout, "test-timeout", 10*time.Second, "")
		f.StringVar(&r.base, "base", localSite, "")
	})
	switch {
	case err != nil:
	case r.pattern != nil && r.script.path != "":
		err = errors.New("-match and -test cannot be used together: let the script search the output")
	case c.flags.Number("opt-bisect-limit", noBisection) != noBisection:
		err = errors.New("-opt-bisect-limit cannot be used here: the passes that it counts change with every try")
	}
	return r, err
}

func (c *command) reduce(args []string) error {
	request, err := c.parseReduce(args)
	if err != nil {
		return err
	}
	if c.help {
		writeHelp(c.stdout)
		return nil
	}
	job, err := c.reduction()
	if err != nil {
		return err
	}
	if request.pattern != nil {
		job.Matches = request.pattern.MatchString
	} else if request.script.path != "" {
		if request.script.folder, err = os.MkdirTemp("", "optplay-reduce-"); err != nil {
			return err
		}
		defer os.RemoveAll(request.script.folder)
		job.Script = request.script.succeeds
	}

	best, err := c.reduceUntilInterrupted(job)
	switch {
	case errors.Is(err, reduce.NoFailure):
		return fmt.Errorf("there is nothing to reduce: %w\n  try: -check-each, -match REGEX or -test SCRIPT", err)
	case errors.Is(err, reduce.NoSuccess):
		return fmt.Errorf("there is nothing to reduce: %w\n%s", err, request.script.last)
	case errors.As(err, new(reduce.Refusal)):
		return fmt.Errorf("there is nothing to reduce: %w", err)
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(c.stderr, "optplay: interrupted")
		err = statusInterrupted
	}
	if best == (reduce.State{}) {
		return err
	}
	if failed := c.writeReduced(best, request.base); failed != nil {
		return failed
	}
	return err
}

// reduction reads the two texts, and gives the job of keeping whatever failure the flags can show.
func (c *command) reduction() (job reduce.Job, err error) {
	if _, err := c.pipeline(); err != nil {
		return job, err
	}
	m, input, err := c.load()
	if err != nil {
		return job, err
	}
	job = reduce.Job{Case: reduce.Case{IR: input.read.Text, Passes: c.passes}, Table: c.table, GrowthLimit: c.growthLimit}
	if !c.isReadAsWritten() {
		job.IR = print.Module(m)
	}
	job.Checks = reduce.Checks{VerifyEach: c.table.Flags().VerifiesEach(), VerifyClaims: c.table.Flags().ChecksClaims(), CheckEach: c.checkEach}
	return job, nil
}

// reduceUntilInterrupted shows progress about once a second. It returns on an interrupt even if a pass never does.
func (c *command) reduceUntilInterrupted(job reduce.Job) (best reduce.State, err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	var latest atomic.Pointer[reduce.State]
	var shown time.Time
	job.Progress = func(s reduce.State) {
		if latest.Swap(&s) == nil {
			fmt.Fprintf(c.stderr, "optplay: reducing %s\n", size(s))
		} else if time.Since(shown) >= time.Second {
			fmt.Fprintf(c.stderr, "optplay: %s after %d tries; now at %s\n", size(s), s.Tries, s.Stage)
		} else {
			return
		}
		shown = time.Now()
	}
	ended := make(chan error, 1)
	go func() {
		_, err := reduce.Run(ctx, job)
		ended <- err
	}()
	select {
	case err = <-ended:
	case <-ctx.Done():
		select {
		case <-ended:
		case <-time.After(time.Second): // enough for a script to be killed
		}
		err = ctx.Err()
	}
	if s := latest.Load(); s != nil {
		best = *s
	}
	return best, err
}

func size(s reduce.State) string {
	passes := strconv.Itoa(s.Steps) + " passes"
	if s.Steps == 1 {
		passes = "1 pass"
	}
	return passes + " and " + counted(s.Instructions, "instruction")
}

// writeReduced writes the module below the command that shows what was kept, and ends with the link.
func (c *command) writeReduced(best reduce.State, base string) error {
	run := strings.NewReplacer("%", "%%", "\n", " ", "\r", " ").Replace("optplay -passes=" + repair.Quote(best.Passes) + c.decisiveFlags())
	if err := writeOutput(c.output, "; RUN: "+run+" %s\n\n"+strings.TrimLeft(best.IR, "\n"), c.stdout); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "optplay: reduced to %s in %d tries\n", size(best), best.Tries)
	if best.Failure != "" {
		fmt.Fprintln(c.stderr, "optplay: it still fails:", best.Failure)
	}
	return c.offerLink(best.Case, base)
}

// decisiveFlags writes those given that decide what a run does to a module that has been printed.
func (c *command) decisiveFlags() string {
	text := shellFlags(c.table.Flags().AfterLoading())
	if c.checkEach {
		text += " -check-each"
	}
	if c.rules != "" {
		text += " -rules=" + repair.Quote(c.rules)
	}
	return text
}
