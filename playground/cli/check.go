package cli

// optplay check: runs the embeds and links in documentation, and holds them to their recorded outputs.
// It also holds the steps of lessons to what they claim.

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/cli/internal/embeds"
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lesson"
	"github.com/optplay/optplay/playground/lines"
)

type checker struct {
	table  pipeline.Table
	update bool
	stderr io.Writer

	examples, unrecorded, failed int
}

func (c *command) check(args []string) error {
	k := checker{table: c.table, stderr: c.stderr}
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&k.update, "update", false, "")
	paths, err := parseAll(flags, args)
	switch {
	case err != nil:
		return err
	case len(paths) == 0:
		return errors.New("name the files or directories to check\n  try: optplay check docs")
	}
	for _, path := range paths {
		if err := k.walk(path); err != nil {
			return err
		}
	}
	if k.failed > 0 {
		return fmt.Errorf("%d of %d examples failed", k.failed, k.examples)
	}
	fmt.Fprintf(c.stdout, "Examples checked: %d\n", k.examples)
	if k.unrecorded > 0 {
		fmt.Fprintf(c.stdout, "Only run, as their pages have no records: %d\n  try: optplay check -update\n", k.unrecorded)
	}
	return nil
}

// finderFor gives what finds the examples in a file, or nil if it is no page.
func finderFor(path string) func(page string) ([]embeds.Example, error) {
	if isMarkdown(path) {
		return embeds.InMarkdown
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".rst", ".rest":
		return embeds.InRST
	case ".html", ".htm":
		return embeds.InHTML
	}
	return nil
}

func isMarkdown(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(filepath.Ext(path)))
}

func (k *checker) walk(root string) error {
	// The separator makes the walk follow a root that is a symbolic link.
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		root += string(filepath.Separator)
	}
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			if path != root && (entry.Name()[0] == '.' || entry.Name() == "node_modules") {
				return fs.SkipDir
			}
		case finderFor(path) != nil:
			return k.checkPage(path)
		case path == root:
			return fmt.Errorf("%s is not Markdown, reStructuredText or HTML", path)
		}
		return nil
	})
}

func (k *checker) checkPage(path string) error {
	_, page, err := readInput(path, nil)
	if err != nil {
		return err
	}
	if isMarkdown(path) && lesson.Is(page) {
		k.checkLesson(path, page)
	}
	examples, err := finderFor(path)(page)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	recorded, err := readRecords(path)
	if err != nil {
		return err
	}
	var fresh records
	failedBefore, updated := k.failed, page
	for index, example := range examples {
		k.examples++
		output, err := k.run(example)
		if err == nil && example.Record != nil {
			updated, err = k.checkRecord(path, updated, index, example)
		}
		if err == nil && !k.update {
			err = k.compare(recorded, example, output)
		}
		if err != nil {
			k.failed++
			fmt.Fprintf(k.stderr, "%s:%d: %v\n", path, example.Line, err)
		}
		fresh.add(example, output)
	}
	if !k.update || k.failed > failedBefore {
		return nil
	}
	if updated != page {
		if err := writeOutput(path, updated, nil); err != nil {
			return err
		}
	}
	return fresh.write(path)
}

// checkLesson counts each step as an example. Its claims are its record, so -update changes nothing.
func (k *checker) checkLesson(path, page string) {
	report := func(faults ...lesson.Fault) {
		if k.examples++; len(faults) > 0 {
			k.failed++
		}
		for _, fault := range faults {
			fmt.Fprintf(k.stderr, "%s:%d: %s\n", path, fault.Line, strings.TrimSpace(fault.Message))
		}
	}
	steps, mistake := lesson.Read(page)
	if mistake != nil {
		report(*mistake)
	}
	for _, step := range steps {
		report(step.Check(context.Background(), k.table)...)
	}
}

const adviceToUpdate = "  try: optplay check -update, if that is intended"

func (k *checker) compare(recorded records, example embeds.Example, output string) error {
	if recorded == nil {
		k.unrecorded++
		return nil
	}
	switch want, ok := recorded.find(example); {
	case !ok:
		return errors.New("this example is new or was edited, so it has no recorded output\n" + adviceToUpdate)
	case want != output:
		return errors.New("the output has changed\n" + udiff.Unified("recorded", "now", want, output) + adviceToUpdate)
	}
	return nil
}

// run gives what an example's reader gets: the module after the pipeline, and what its passes printed; or the verdicts.
func (k *checker) run(example embeds.Example) (string, error) {
	if example.Err != nil {
		return "", example.Err
	}
	if err := lines.Check(example.Lines, example.IR, example.Source); err != nil {
		return "", err
	}
	ctx := context.Background()
	if example.ShowsProof {
		return proofsOf(ctx, engine.ProofQuery{IR: example.IR, Repair: !example.Unrepaired})
	}
	result, err := k.resultOf(ctx, example)
	if err != nil {
		return "", err
	}
	view, err := result.Show(ctx, 0, engine.ModuleMode, engine.Options{})
	return strings.TrimRight(view.Text+view.Printed, "\n") + "\n", err
}

func (k *checker) resultOf(ctx context.Context, example embeds.Example) (*engine.Result, error) {
	input := engine.Input{IR: example.IR, Passes: example.Passes, Rules: example.Rules, Off: example.Off, Repair: !example.Unrepaired}
	outcome, err := engine.Run(ctx, k.table, input, engine.Options{})
	switch {
	case err != nil:
		return nil, err
	case outcome.IRFault != nil:
		return nil, faultInIR(*outcome.IRFault)
	case outcome.PipelineFault != nil:
		return nil, fmt.Errorf("the pipeline: %s", outcome.PipelineFault.Message)
	case outcome.Result.Failure != "":
		return nil, errors.New(outcome.Result.Failure)
	}
	return outcome.Result, nil
}

// proofsOf takes a wrong pair for a result like any other, since a page may well show one.
func proofsOf(ctx context.Context, query engine.ProofQuery) (string, error) {
	proofs, err := engine.Prove(ctx, query, engine.Options{})
	switch {
	case proofs.IRFault != nil:
		return "", faultInIR(*proofs.IRFault)
	case proofs.Unpaired != nil:
		return "", faultInIR(proofs.Unpaired[0])
	}
	return proofs.String(), err
}

func faultInIR(fault engine.Fault) error {
	return fmt.Errorf("line %d of the IR: %s", fault.Line, fault.Message)
}
