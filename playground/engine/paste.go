package engine

// Reading the two texts, strictly or with repairs.

import (
	"strings"

	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/driver"
	"github.com/optplay/optplay/playground/repair"
)

// Repairs say, in sentences, how each text had to be changed to be read.
type Repairs struct {
	IR     []string `json:"ir,omitempty"`
	Passes []string `json:"passes,omitempty"` // only what was ignored: spaces and quotes get no mention

	PassesFix string `json:"passesFix,omitempty"` // the pipeline with its misspelt flags put right, if it has any
}

// Pasted is an experiment that was found in one text.
type Pasted struct {
	IR      string  `json:"ir"`              // as it was given, unless it needed repair and that succeeded
	Passes  string  `json:"passes"`          // empty if the text names no pipeline
	Rules   string  `json:"rules,omitempty"` // those of the Markdown that [Result.Share] writes
	Repairs Repairs `json:"repairs"`

	// What the text also holds, and may have been meant.
	OtherIR     []repair.Candidate `json:"otherIR,omitempty"`
	OtherPasses []string           `json:"otherPasses,omitempty"`
}

// Paste finds the IR and the pipeline in a bug report, a test or a plain module.
func Paste(table pipeline.Table, text string) Pasted {
	if checkInputSize(text) != nil {
		return Pasted{IR: text}
	}
	found := Pasted{IR: text, Rules: rulesIn(text)}
	var reading parse.Options
	for i, passes := range repair.FindPipelines(table, text) {
		if i == 0 {
			found.Passes, found.Repairs.Passes = passes.Editable(), passes.NoticesOfFinding(table)
			reading = passes.Flags.ParseOptions()
		} else {
			found.OtherPasses = append(found.OtherPasses, passes.Editable())
		}
	}
	read, err := repair.Module(inputName, text, reading)
	if err == nil {
		found.IR, found.Repairs.IR = read.Text, read.Repairs
	}
	if err != nil || read.Repairs != nil {
		found.OtherIR = repair.Candidates(inputName, text, reading)
	}
	return found
}

// inputName is what opt calls its standard input.
const inputName = "<stdin>"

// load reads and verifies IR. A fault is placed in text.
func (input Input) load(text string, withRepairs bool) (*driver.Input, error) {
	if err := checkInputSize(text); err != nil {
		return &driver.Input{}, err
	}
	reader := driver.Reader{Name: inputName, Options: input.reading, Repair: withRepairs}
	reader.GrowthLimit = input.GrowthLimit
	read, err := reader.Read(text)
	if err == nil && input.GrowthLimit == 0 {
		read.Module.SetGrowthLimit(min(read.Module.GrowthLimit(), mostGrowth))
	}
	return read, err
}

// parsePipeline takes a blank text for no passes. A fault is placed in text.
func parsePipeline(table pipeline.Table, text string, withRepairs bool) (*pipeline.Pipeline, repair.Passes, error) {
	if p, err := table.Parse(text); err == nil {
		return p, repair.Passes{Text: text}, nil // and a preset is not expanded twice
	}
	var passes repair.Passes
	var err error
	if withRepairs {
		passes = repair.Pipeline(table, text)
	} else if passes, err = repair.Exact(table, text); err != nil {
		return nil, repair.Passes{}, err
	}
	if strings.TrimSpace(passes.Text) == "" {
		passes.Text = ""
	}
	p, err := driver.Pipeline(passes.Table(table), passes.Text)
	return p, passes, passes.Place(text, err)
}
