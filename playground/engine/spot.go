package engine

// From a place in a text that the reader sees to the instruction that is there.

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/playground/trace"
	"github.com/optplay/optplay/playground/words"
)

// Spot is a place in the text of a [View], or in the input as it was given if it has no mode.
type Spot struct {
	Step   int  `json:"step"`
	Mode   Mode `json:"mode" jsonschema:"enum="`
	Line   int  `json:"line"`             // from 0
	Column int  `json:"column"`           // from 0, in UTF-16 code units
	Before bool `json:"before,omitempty"` // a diff's kept line is meant as it was before the step

	Only string `json:"only,omitempty"` // the function that the view is narrowed to, if any
}

// Instruction identifies an instruction within one [Result]. It is 0 for none.
type Instruction uint32

// recent keeps what the last questions needed, since the next is likely to be about the same.
type recent struct {
	sync.Mutex
	sheet   *sheet
	modules [2]*liveModule // the latest first; a diff has two moments
}

// sheet is a text with what each of its lines shows.
type sheet struct {
	step   int
	mode   Mode
	only   string
	lines  []string
	about  []trace.Line
	before []LineText
	input  *liveModule // for the input

	explanation *explanation // for any other text: the one whose identities about has
}

// InstructionAt finds the instruction on a spot's line.
func (r *Result) InstructionAt(ctx context.Context, spot Spot, options Options) (Instruction, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.followedSheet(ctx, spot, options)
	if err != nil {
		return 0, err
	}
	_, about := s.at(spot)
	return Instruction(about.Instr), nil
}

// InstructionNamed finds the instruction that defines a value, such as "%x" in "@f", in the text that a spot is in.
func (r *Result) InstructionNamed(ctx context.Context, within Spot, function, value string, options Options) (Instruction, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.followedSheet(ctx, within, options)
	if err != nil {
		return 0, err
	}
	current, hasFunction := "", false
	for i, line := range s.lines {
		all := words.Split(line)
		if len(all) > 0 && all[0].Text == "define" {
			current = words.FirstGlobal(line)
			hasFunction = hasFunction || current == function
		}
		for j, w := range all {
			if current == function && w.Text == value && j+1 < len(all) && all[j+1].Text == "=" {
				if _, about := s.at(Spot{Line: i, Column: toUTF16(line, w.From)}); about.Instr != 0 {
					return Instruction(about.Instr), nil
				}
			}
		}
	}
	if !hasFunction {
		return 0, fmt.Errorf("no function %s is defined", function)
	}
	return 0, fmt.Errorf("no instruction of %s defines %s", function, value)
}

// LinesOf lists the lines of the text that a spot is in that show any of some instructions.
func (r *Result) LinesOf(ctx context.Context, within Spot, wanted []Instruction, options Options) ([]int, error) {
	r.recent.Lock()
	defer r.recent.Unlock()
	s, err := r.followedSheet(ctx, within, options)
	if err != nil {
		return nil, err
	}
	lines := []int{}
	for i, about := range s.about {
		if about.Instr != 0 && slices.Contains(wanted, Instruction(about.Instr)) {
			lines = append(lines, i)
		}
	}
	return lines, nil
}

// followedSheet gives a sheet whose instructions can be followed through the run: it is of the whole explanation.
func (r *Result) followedSheet(ctx context.Context, within Spot, options Options) (*sheet, error) {
	if err := r.Explain(ctx, options); err != nil {
		return nil, err
	}
	if s := r.recent.sheet; s != nil && s.input == nil && s.explanation != r.told.whole.explanation {
		r.recent.sheet = nil
	}
	return r.sheetOf(ctx, within, options)
}

func (r *Result) sheetOf(ctx context.Context, within Spot, options Options) (*sheet, error) {
	index, mode := within.Step, within.Mode
	if s := r.recent.sheet; s != nil && s.step == index && s.mode == mode && s.only == within.Only {
		return s, nil
	}
	step, err := r.step(index)
	if err != nil {
		return nil, err
	}
	s := &sheet{step: index, mode: mode, only: within.Only}
	switch mode {
	case "":
		if s.input, err = r.liveInput(); err != nil {
			return nil, err
		}
		s.lines = s.input.lines
		s.about = make([]trace.Line, len(s.lines))
		for i := range s.lines {
			_, s.about[i] = s.at(Spot{Line: i})
		}
	case DiffMode:
		err = r.explainBetween(ctx, step.start, step.end, options, func(e *explanation) {
			diff := e.diffOf(step, within.Only)
			s.lines, s.about, s.before, s.explanation = strings.Split(diff.Text, "\n"), diff.Lines, diff.Before, e
		})
	default:
		err = r.fillSheet(ctx, s, step, options)
	}
	if err != nil {
		return nil, err
	}
	r.recent.sheet = s
	return s, nil
}

// fillSheet reads the text after a step.
func (r *Result) fillSheet(ctx context.Context, s *sheet, step *Step, options Options) (err error) {
	text := ""
	if step.showsModule(s.mode) {
		if text, err = r.moduleAt(ctx, step.end, options); err != nil {
			return err
		}
	}
	return r.explainBetween(ctx, step.end, step.end, options, func(e *explanation) {
		if !step.showsModule(s.mode) {
			text = e.unitAfter(step)
		}
		s.lines, s.about, s.explanation = strings.Split(text, "\n"), e.trace.Lines(text, e.at(step.end).trace), e
	})
}

// at gives a spot's line and what that shows. Outside the text both are empty.
func (s *sheet) at(spot Spot) (line string, about trace.Line) {
	if spot.Line < 0 || spot.Line >= len(s.about) {
		return "", trace.Line{}
	}
	line, about = s.lines[spot.Line], s.about[spot.Line]
	if s.input != nil {
		if _, in := s.input.writtenAt(spot.Line, fromUTF16(line, spot.Column)); in != nil {
			about.Instr = in.ID()
		}
	}
	if i := slices.IndexFunc(s.before, func(old LineText) bool { return old.Line == spot.Line }); spot.Before && i >= 0 {
		line = s.before[i].Text
	}
	about.Old = about.Old || spot.Before
	return line, about
}

// nthInstr gives nil if the function is shorter than that.
func nthInstr(f *ir.Function, n int) *ir.Instr {
	for in := range f.Instrs() {
		if n--; n < 0 {
			return in
		}
	}
	return nil
}
