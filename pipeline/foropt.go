package pipeline

// Writing a pipeline so that nothing is lost: spelled out, and as arguments that opt runs.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/passes/combine/vector"
)

// impliedAt gives the flags that do for a step what its preset's level does, which no parameter shows.
func (flags Flags) impliedAt(s *Step) Flags {
	const aggressiveUnrolling, hotCallSite = 300, 525
	switch level := s.Args.optLevel; {
	case s.Name == "loop-unroll-full" && level == "O3":
		return Flags{numberFlag("unroll-threshold-default", flags.Number("unroll-threshold-aggressive", aggressiveUnrolling))}
	case s.Name == "vector-combine" && s.isEarly:
		return Flags{numberFlag(vector.OnlyEarly, 1)}
	case s.Name == "inline" && level == "O3":
		const hot = "locally-hot-callsite-threshold"
		return Flags{numberFlag("inlinedefault-threshold", 250), numberFlag(hot, flags.Number(hot, hotCallSite))}
	case s.Name == "inline" && level == "Os":
		return Flags{numberFlag("inlinedefault-threshold", 50)}
	case s.Name == "inline" && level == "Oz":
		return Flags{numberFlag("inlinedefault-threshold", 5)}
	case s.copiesNoFunctions():
		return Flags{numberFlag("funcspec-max-clones", 0)}
	}
	return nil
}

// tunedAs names the steps that the same implied flags would reach, and is empty for one that none would.
func tunedAs(s *Step) string {
	switch {
	case s.Name == "inline" && !s.Args.Bool("only-mandatory"):
		return "inlining"
	case s.Name == "loop-unroll-full", s.Name == "loop-unroll" && s.Args.Text("level") != "O3":
		return "unrolling"
	case s.Name == "ipsccp":
		return "specialization"
	}
	return ""
}

// Expand spells out the steps that are on, and gives the flags with which they do what they do in their presets.
// Flags hold for a whole run, so that is not exact if two steps are tuned for different levels.
func (p *Pipeline) Expand() (text string, flags Flags, isExact bool) {
	given := p.table.flags
	flags, isExact = given.except(changesPresets), true
	tunings := map[string]Flags{}
	for s := range p.All() {
		kind := tunedAs(s)
		if kind == "" || s.Off {
			continue
		}
		implied := given.impliedAt(s)
		if first, seen := tunings[kind]; seen {
			isExact = isExact && slices.Equal(first, implied)
		} else {
			tunings[kind], flags = implied, flags.With(implied...)
		}
	}
	return p.String(), flags, isExact
}

func changesPresets(f Flag) bool {
	return f.name == "enable-coroutines" || strings.HasPrefix(f.name, extensionPrefix)
}

// Program names the command to run the pipeline with: "opt", or "optplay" if opt lacks one of its passes.
func (p *Pipeline) Program() string {
	for s := range p.All() {
		if !s.IsManager() && s.Row.IsOurs {
			return "optplay"
		}
	}
	return "opt"
}

// OptArguments gives the arguments, from -passes on and not quoted for a shell, that ask opt for the same run.
// A preset keeps its name unless a flag or [Pipeline.SwitchOff] has changed it.
func (p *Pipeline) OptArguments() []string {
	text, flags := p.text, p.table.flags
	if text == "" || slices.ContainsFunc(flags, changesPresets) {
		text, flags, _ = p.Expand()
	}
	arguments := []string{"-passes=" + p.table.forOpt(text)}
	for _, f := range flags {
		arguments = append(arguments, f.String())
	}
	return arguments
}

// forOpt mends what runs here and aborts opt: licm outside loop-mssa, and an instcombine that is not finished
// after one iteration.
func (t Table) forOpt(text string) string {
	if mended := t.mendAll(text); mended != "" {
		text = mended
	}
	p, err := t.parse(text)
	if err != nil {
		return text // it is empty
	}
	var out strings.Builder
	done := 0
	for s := range p.All() {
		if s.Name == "instcombine" && s.Preset == "" && !s.Args.Given("verify-fixpoint") {
			out.WriteString(text[done:s.Start] + withParams(s.Name, append(s.Args.words, "no-verify-fixpoint")))
			done = s.End
		}
	}
	return out.String() + text[done:]
}
