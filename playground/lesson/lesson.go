// Package lesson reads the live steps of a lesson, and checks what they claim.
//
// A lesson is Markdown, of which only fenced blocks matter here: "llvm" and "rules" hold the input, "compiled"
// gives it a source, and "step" says what to do with it. docs/lessons.md has the format.
package lesson

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/playground/link"
)

// Every step holds a copy of its input once it is sent to the page, so both limits are needed.
const (
	maxBytes = 256 << 10
	maxSteps = 100
)

// Step is an experiment, and what the lesson says of it.
type Step struct {
	Line       int             `json:"line"` // of its opening fence
	Title      string          `json:"title"`
	Experiment link.Experiment `json:"experiment"`
	// Phrases are what it claims that the output has. The prose relies on them, so a slide keeps them in sight.
	Phrases []string `json:"phrases,omitempty"`

	irLine       int // of the opening fence of its input
	compiledLine int // of the one that gives it a source, if any does
	claims       []claim
}

// Fault is a mistake in a lesson, or a claim that is false.
type Fault struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
}

func faultAt(line int, format string, args ...any) *Fault {
	return &Fault{line, fmt.Sprintf(format, args...)}
}

// Is reports whether some Markdown is meant as a lesson.
func Is(text string) bool {
	blocks, _ := fencedBlocks(text)
	return slices.ContainsFunc(blocks, func(b block) bool { return b.language == "step" })
}

// Read gives the steps of a lesson, or its first mistake. It runs nothing.
func Read(text string) ([]Step, *Fault) {
	if len(text) > maxBytes {
		return nil, faultAt(1, "a lesson may hold at most %d KiB", maxBytes>>10)
	}
	blocks, fault := fencedBlocks(text)
	if fault != nil {
		return nil, fault
	}
	var steps []Step
	var input Step
	var source link.Source
	for _, b := range blocks {
		if program, isProgram := sourceIn(b); isProgram {
			source = program
		}
		switch b.language {
		case "compiled":
			if fault := input.attach(source, b); fault != nil {
				return nil, fault
			}
		case "llvm":
			input = Step{irLine: b.line, Experiment: link.Experiment{IR: b.text()}}
		case "rules":
			input.Experiment.Rules = b.text()
		case "step":
			if len(steps) == maxSteps {
				return nil, faultAt(b.line, "a lesson may have at most %d steps", maxSteps)
			}
			step := input
			step.Line, step.Title = b.line, "Step "+strconv.Itoa(len(steps)+1)
			if fault := step.read(b.lines); fault != nil {
				return nil, fault
			}
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return nil, faultAt(1, "there is no step: a lesson needs a block that opens with ```step")
	}
	return steps, nil
}

// settings are the keys that say what a step shows. Each gives what is wrong with its value, if anything.
var settings = map[string]func(s *Step, value string) string{
	"title":  func(s *Step, value string) string { s.Title = value; return "" },
	"passes": func(s *Step, value string) string { s.Experiment.Passes = value; return "" },
	"compare": func(s *Step, value string) string {
		s.Experiment.Compare, s.Experiment.With = true, value
		return ""
	},
	"analyses": func(s *Step, value string) string {
		if s.Experiment.ShowAnalyses = value == "on"; value != "on" && value != "off" {
			return "analyses is on or off"
		}
		return ""
	},
	"select": (*Step).setSelection,
	"view":   (*Step).setView,
}

func (s *Step) read(lines []string) *Fault {
	if s.irLine == 0 {
		return faultAt(s.Line, "this step has no input: put a block that opens with ```llvm above it")
	}
	var seen []string
	for i, text := range lines {
		line := s.Line + 1 + i
		if strings.TrimSpace(text) == "" {
			continue
		}
		key, value, hasColon := cutSetting(text)
		kind, aboutOther := strings.CutPrefix(key, "other ")
		complaint := ""
		switch {
		case !hasColon:
			complaint = `each line of a step is "key: value"`
		case settings[key] == nil && tests[kind] == nil:
			complaint = unknownKey(key)
		case value == "" && key != "passes" && key != "compare":
			complaint = key + " needs a value"
		case slices.Contains(seen, key):
			complaint = "this step has " + key + " twice"
		case settings[key] != nil:
			seen = append(seen, key)
			complaint = settings[key](s, value)
		default:
			c := claim{line, kind, value, aboutOther}
			s.claims, complaint = append(s.claims, c), c.malformed()
		}
		if complaint != "" {
			return &Fault{line, complaint}
		}
	}
	for _, c := range s.claims {
		if phrase := c.phrase(); phrase != "" {
			s.Phrases = append(s.Phrases, phrase)
		}
		if c.aboutOther && !s.Experiment.Compare {
			return faultAt(c.line, `"other" is about the pipeline of "compare", and this step has none`)
		}
		if c.kind == "verdict" && s.Experiment.View != link.ProofView {
			return faultAt(c.line, "verdict is about a proof, and this step does not show one, as in: view: proof")
		}
		if strings.HasPrefix(c.kind, "says") && !s.showsSteps() {
			return faultAt(c.line, "%s is about the steps of a pass, and this step does not show them, as in: view: steps", c.kind)
		}
		if _, hasCall := s.call(); !hasCall && (c.kind == "runs" || c.kind == "profile") {
			return faultAt(c.line, "%s is about a call, and this step's view has none, as in: view: run/@f(3)", c.kind)
		}
	}
	return nil
}

func cutSetting(text string) (key, value string, hasColon bool) {
	key, value, hasColon = strings.Cut(text, ":")
	return strings.ToLower(strings.Join(strings.Fields(key), " ")), strings.TrimSpace(value), hasColon
}

func unknownKey(key string) string {
	keys := append(slices.Sorted(maps.Keys(settings)), slices.Sorted(maps.Keys(tests))...)
	if closest := diag.Closest(key, keys); closest != "" {
		return fmt.Sprintf("a step has no key %.40q; did you mean %q?", key, closest)
	}
	return fmt.Sprintf("a step has no key %.40q; it has %s", key, strings.Join(keys, ", "))
}

func (s *Step) setSelection(value string) (complaint string) {
	s.Experiment.Step, complaint = ReadSelection(value)
	return complaint
}

// ReadSelection reads "licm on %loop in @f #2", which is how the page heads the output, and then which of several.
func ReadSelection(value string) (selected link.Step, complaint string) {
	if at := strings.LastIndex(value, " #"); at > strings.LastIndexByte(value, '"') {
		n, err := strconv.Atoi(value[at+2:])
		if err != nil || n < 1 {
			return selected, "after # comes a number from 1, as in: instcombine on @f #2"
		}
		value, selected.Nth = value[:at], n-1
	}
	selected.Name, selected.Unit, _ = strings.Cut(value, " on ")
	return selected, ""
}

func (s *Step) setView(value string) string {
	switch first, _, _ := strings.Cut(value, "/"); {
	case value == "function":
	case value == "module", value == "diff", value == link.ProofView, first == "graph", first == "run", first == stepsView:
		s.Experiment.View = value
	default:
		return "the view is function, module, diff, graph, steps, run or proof"
	}
	return ""
}

// call gives the call that the view makes, on its own or for the counts on a graph. A blank one is made up.
func (s *Step) call() (call string, ok bool) {
	_, call, ok = strings.Cut("/"+s.Experiment.View+"/", "/run/")
	return strings.TrimSuffix(call, "/"), ok
}
