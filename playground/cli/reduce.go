package cli

// optplay reduce: the smallest pipeline and module that still fail, match a pattern or satisfy a script.

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/internal/reduce"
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
	case c.bisectLimit != noBisection:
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
	if err == nil && c.passes == "" && input.read.Repairs != nil {
		_, err = c.pipelineAround(input)
	}
	if err != nil {
		return job, err
	}
	job = reduce.Job{Case: reduce.Case{IR: input.read.Text, Passes: c.passes}, Table: c.table, GrowthLimit: c.growthLimit, Settings: c.settings}
	if c.triple != "" || c.dataLayout != "" {
		job.IR = print.Module(m)
	}
	job.Checks = reduce.Checks{VerifyEach: c.verifyEach, VerifyClaims: c.verifyClaims, CheckEach: c.checkEach}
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
	words := append([]string{"optplay", "-passes=" + singleQuoted(best.Passes)}, c.decisiveFlags()...)
	run := strings.NewReplacer("%", "%%", "\n", " ", "\r", " ").Replace(strings.Join(words, " "))
	if err := writeOutput(c.output, "; RUN: "+run+" %s\n\n"+strings.TrimLeft(best.IR, "\n"), c.stdout); err != nil {
		return err
	}
	fmt.Fprintf(c.stderr, "optplay: reduced to %s in %d tries\n", size(best), best.Tries)
	if best.Failure != "" {
		fmt.Fprintln(c.stderr, "optplay: it still fails:", best.Failure)
	}
	return c.offerLink(best.Case, base)
}

// decisiveFlags lists those given that decide what a run does, but for the pipeline.
func (c *command) decisiveFlags() (words []string) {
	add := func(isGiven bool, word string) {
		if isGiven {
			words = append(words, word)
		}
	}
	add(c.verifyEach, "-verify-each")
	add(c.checkEach, "-check-each")
	add(c.verifyClaims, "-verify-analysis-invalidation")
	add(c.rules != "", "-rules="+singleQuoted(c.rules))
	add(c.coroutines, "-enable-coroutines")
	for _, extension := range c.extensions {
		add(true, "-passes-ep-"+extension[0]+"="+singleQuoted(extension[1]))
	}
	return append(words, c.tuningFlags()...)
}

func (c *command) tuningFlags() (words []string) {
	for _, name := range slices.Sorted(maps.Keys(c.settings)) {
		words = append(words, "-"+name+"="+strconv.Itoa(c.settings[name]))
	}
	return words
}
