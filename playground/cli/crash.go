package cli

// What the command says when a pass panics, and the links that end that report and a reduction.

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/link"
	"github.com/optplay/optplay/playground/reduce"
	"github.com/optplay/optplay/playground/repair"
)

// reportCrash follows the error line of a pass that panicked.
func (c *command) reportCrash(failure *pipeline.PassError) {
	fmt.Fprint(c.stderr, failure.Stack)
	if c.loaded == nil {
		return
	}
	text := c.loaded.read.Text
	if !c.isReadAsWritten() {
		if read, err := c.reader(c.loaded.name).Read(text); err == nil {
			text = print.Module(read.Module)
		}
	}
	fmt.Fprintln(c.stderr, "optplay: this is a bug in the pass. 'optplay reduce', with the same flags, finds a small input that shows it.")
	if err := c.offerLink(reduce.Case{IR: text, Passes: c.passes}, localSite); err != nil {
		c.warn(err.Error())
	}
}

// longestShownLink keeps a link from pushing all else off the screen.
const longestShownLink = 4000

// offerLink writes to standard error a link that runs a case as the flags do.
func (c *command) offerLink(shown reduce.Case, base string) error {
	passes := repair.Passes{Text: shown.Passes, Flags: c.table.Flags().AfterLoading()}
	e := link.Experiment{IR: shown.IR, Passes: passes.String(), Rules: c.rulesText, Engine: engine.Version}
	e.CheckEach = c.checkEach
	fragment, err := link.Encode(e)
	if err != nil {
		c.warn("there is no link: " + err.Error())
		return nil
	}
	base, _, _ = strings.Cut(base, "#")
	if len(fragment) <= longestShownLink {
		fmt.Fprintln(c.stderr, "optplay: link:", base+fragment)
		return nil
	}
	file, err := os.CreateTemp("", "optplay-link-*.txt")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, base+fragment)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintln(c.stderr, "optplay: the link is long, and is in", file.Name())
	}
	return err
}
