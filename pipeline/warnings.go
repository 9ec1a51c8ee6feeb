package pipeline

// The ways in which running a valid pipeline here differs from running it in opt.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline/internal/syntax"
)

// WarningKind says what a warning is about.
type WarningKind int

// The kinds of warning.
const (
	MissingPasses  WarningKind = iota // passes that LLVM has and the table lacks; at most one for a pipeline
	IgnoredParam                      // a parameter that has no effect here
	NeedsMemorySSA                    // licm outside loop-mssa, which runs here but aborts opt
)

// Warning is a remark on some bytes of a pipeline string that does not stop it from running.
type Warning struct {
	Kind       WarningKind
	Start, End int
	Message    string
	Suggestion string // optional: a whole pipeline string that does not draw the warning
}

// namesShown bounds how many of a preset's missing passes the warning lists.
const namesShown = 3

// warnings completes the list that parsing began.
func (t Table) warnings(p *Pipeline) []Warning {
	warnings := p.Warnings
	for i := range warnings {
		warnings[i].Suggestion = t.mendAll(warnings[i].Suggestion)
	}
	if missing, found := missingPasses(p); found {
		warnings = append(warnings, missing)
	}
	for name := range strings.SplitSeq(t.flags.text("aa-pipeline"), ",") {
		if source, exists := aliasSources[name]; exists && source == 0 {
			warnings = append(warnings, Warning{Kind: IgnoredParam, Message: name + " is not implemented, so -aa-pipeline does without it"})
		}
	}
	for s := range p.All() {
		if s.IsManager() || s.Preset != "" {
			continue
		}
		for _, name := range s.Row.Ignores {
			param := s.Args.param(name)
			message := s.Name + " ignores its parameter " + quote(s.Args.setting(param))
			if s.Args.setting(param) != param.Default && !slices.ContainsFunc(warnings, func(w Warning) bool { return w.Message == message }) {
				warnings = append(warnings, Warning{Kind: IgnoredParam, Start: s.Start, End: s.End, Message: message})
			}
		}
	}
	return warnings
}

// missingPasses names all that the user wrote, and only the first few of a preset's.
func missingPasses(p *Pipeline) (Warning, bool) {
	var names []string
	var first *Step
	shown := 0
	for _, inPreset := range []bool{false, true} {
		shown = max(len(names), namesShown)
		for s := range p.All() {
			if s.isMissing() && (s.Preset != "") == inPreset && !slices.Contains(names, s.Name) {
				names = append(names, s.Name)
				if first == nil {
					first = s
				}
			}
		}
	}
	if first == nil {
		return Warning{}, false
	}
	message := first.Name + " is not implemented, so it is skipped"
	if len(names) > 1 {
		message = strconv.Itoa(len(names)) + " passes are not implemented, so they are skipped: " + strings.Join(names[:min(shown, len(names))], ", ")
	}
	if len(names) > shown {
		message += " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return Warning{Kind: MissingPasses, Start: first.Start, End: first.End, Message: message}, true
}

func (s *Step) isMissing() bool { return !s.IsManager() && !s.Row.Implemented() }

// Strict gives a [*diag.Error] for the first pass that the user named and that would be skipped as not
// implemented. The passes inside a preset are not the user's.
func (p *Pipeline) Strict() error {
	for s := range p.All() {
		if s.isMissing() && s.Preset == "" && !s.Implicit {
			return &diag.Error{Start: s.Start, End: s.End, Message: s.Name + " is a pass of LLVM's that optplay does not implement"}
		}
	}
	return nil
}

// warnMemorySSA records the first licm that has no loop-mssa around it.
func (b *builder) warnMemorySSA(in scope, i int) {
	if b.warnings != nil {
		return
	}
	e := in.elements[i]
	w := Warning{Kind: NeedsMemorySSA, Start: e.Start, End: e.End, Message: e.Name + " runs here, but opt aborts unless it is inside loop-mssa(...)"}
	switch {
	case in.level < LoopLevel || slices.ContainsFunc(in.elements, dropsMemorySSA):
		w.Suggestion = b.edited(e.Start, e.End, b.enclosed("loop-mssa", e))
	case in.owner == nil:
		w.Suggestion = b.enclosed("loop-mssa", in.elements...)
	default:
		w.Suggestion = b.edited(in.owner.Start, in.owner.NameEnd(), "loop-mssa")
	}
	b.warnings = []Warning{w}
}

// dropsMemorySSA is true of the loop passes that opt cannot run inside loop-mssa.
func dropsMemorySSA(e syntax.Element) bool {
	switch e.Name {
	case "loop-unroll-full", "loop-unroll-and-jam", "loop-interchange", "loop-bound-split", "loop-versioning-licm", "loop-idiom-vectorize":
		return true
	}
	return false
}
