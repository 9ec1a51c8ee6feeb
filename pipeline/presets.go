package pipeline

// Presets such as default<O2> stand for the lists that LLVM 22 builds, with extension points in them.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline/internal/llvm"
	"github.com/optplay/optplay/pipeline/internal/syntax"
)

func presetSummary(name string) string {
	switch name {
	case "default":
		return "What clang runs at an optimization level."
	case "lto":
		return "What the linker runs on the merged program under full link-time optimization."
	case "lto-pre-link":
		return "What clang runs on each file before full link-time optimization."
	case "thinlto":
		return "What the linker runs on each file under ThinLTO."
	case "thinlto-pre-link":
		return "What clang runs on each file before ThinLTO."
	case "fatlto-pre-link":
		return "What clang runs on a file that must serve both with and without link-time optimization."
	case "function-simplification":
		return "The function passes that an optimization level runs between rounds of inlining."
	case "inliner-wrapper", "inliner-ml-advisor-release":
		return "Inlines the calls that must be inlined, and then those that are worth it."
	case "inliner-wrapper-no-mandatory-first":
		return "The inliner alone, over the call graph."
	case "scc-oz-module-inliner":
		return "The inlining and simplification stage of default<Oz>."
	}
	return ""
}

// expand gives the steps of a preset, at the preset's own level.
func (b *builder) expand(row *Row, args Args, e syntax.Element) ([]*Step, *diag.Error) {
	if row.Params != nil {
		if args.optLevel = args.Text("level"); args.optLevel == "" {
			err := b.rename(e, withParams(row.Name, append(args.words, "O2")), row.Name+" needs an optimization level")
			err.Note = paramsNote(row)
			return nil, err
		}
	}
	if row.Name == "scc-oz-module-inliner" {
		args.optLevel = "Oz"
	}
	text, _ := llvm.Expansion(row.Name, args.settings())
	if b.table.flags.isOn("enable-coroutines") {
		text = strings.ReplaceAll(text, "coro-split", "coro-split,function(coro-elide)")
	}
	inner := builder{table: b.table, made: b.made, preset: &Step{Start: e.Start, End: e.End, Preset: e.Name, Args: args}}
	steps, err := inner.build(text, row.Level)
	if err != nil {
		return nil, faultAt(e, "cannot expand "+e.Name+": "+err.Message)
	}
	// The vector-combine that comes just before mldst-motion is the early one, though no parameter says so.
	var previous *Step
	walk(steps, func(s *Step) bool {
		if previous != nil && s.Name == "mldst-motion" {
			previous.isEarly = true
		}
		previous = s
		return true
	})
	return steps, nil
}

// build reads a text whose level is already settled.
func (b builder) build(text string, level Level) ([]*Step, *diag.Error) {
	elements, err := syntax.Parse(text)
	if err != nil {
		return nil, err
	}
	b.text = text
	return b.list(scope{level: level, elements: elements, owner: &syntax.Element{Name: level.String()}})
}

// extension gives the steps that the user put at an extension point. They count as named by the user.
func (b *builder) extension(in scope, i int) ([]*Step, *diag.Error) {
	text := b.table.flags.text(extensionPrefix + in.elements[i].Name[1:])
	if text == "" {
		return nil, nil
	}
	inner := builder{table: b.table, made: b.made, preset: &Step{Start: b.preset.Start, End: b.preset.End}}
	return inner.build(text, in.level)
}

// ExtensionPoints names the places in the presets that [Table.Extend] can fill.
func ExtensionPoints() []string {
	var names []string
	for _, point := range llvm.ExtensionPoints() {
		names = append(names, point.Name)
	}
	return names
}

// Extend gives a table whose presets run a pipeline at an extension point, as opt's -passes-ep-* flags do.
// A fault in the text is a [*diag.Error].
func (t Table) Extend(point, text string) (Table, error) {
	if err := t.checkExtension(point, text); err != nil {
		return t, err
	}
	return t.WithFlags(Flag{name: extensionPrefix + point, text: text}), nil
}

func (t Table) checkExtension(point, text string) error {
	i := slices.Index(ExtensionPoints(), point)
	if i < 0 {
		return fmt.Errorf("there is no extension point %q", point)
	}
	check := builder{table: t, made: new(built)}
	steps, err := check.build(text, levelNamed(llvm.ExtensionPoints()[i].Level))
	if err != nil {
		err.Suggestion = "" // it would be for a whole pipeline
		return err
	}
	for s := range (&Pipeline{Steps: steps}).All() {
		if s.Preset != "" {
			return &diag.Error{Start: s.Start, End: s.End, Message: "an extension point cannot hold a preset"}
		}
	}
	return nil
}
