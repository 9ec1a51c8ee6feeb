// Package llvm holds what opt-22 says about its own passes: their names, levels and parameters, the
// lists that its presets stand for, and its flags. The text is committed, so that a build needs no LLVM.
package llvm

import (
	_ "embed"
	"iter"
	"strings"
)

//go:generate go run ./generate

//go:embed passes.tsv
var passes string

//go:embed presets.tsv
var presets string

//go:embed flags.txt
var flags string

// Flag reports whether opt has a flag, and whether that needs a value.
func Flag(name string) (takesValue, exists bool) {
	if name == "" || strings.ContainsAny(name, "=\n#") {
		return false, false
	}
	if strings.Contains(flags, "\n"+name+"\n") {
		return false, true
	}
	exists = strings.Contains(flags, "\n"+name+"=\n")
	return exists, exists
}

// FlagNames lists opt's flags, without their dashes.
func FlagNames() []string {
	_, list, _ := strings.Cut(flags, "\n")
	return strings.Fields(strings.ReplaceAll(list, "=", ""))
}

// Fact is one line of passes.tsv.
type Fact struct {
	Level    string // module, cgscc, function, loop or machine
	Name     string
	Class    string // the C++ class, which opt's dumps show
	Traits   string // see Is
	Params   string // as in "memssa;pre;no-pre;count=N;offset=-N;file=S"
	Defaults string // the parameters that opt prints for the bare name
}

// The traits that a Fact may have.
const (
	Analysis = "analysis" // not a pass: it is named inside require<> and invalidate<>
	Preset   = "preset"   // stands for a list of passes
	Required = "required" // runs even on optnone functions
	Nest     = "nest"     // a loop pass that is given outermost loops only
	OneParam = "one"      // takes a single parameter, not a list
)

// Is reports whether the fact has a trait.
func (f Fact) Is(trait string) bool {
	for word := range strings.SplitSeq(f.Traits, ",") {
		if word == trait {
			return true
		}
	}
	return false
}

// Facts yields every pass and analysis, outermost level first.
func Facts() iter.Seq[Fact] {
	return func(yield func(Fact) bool) {
		for line := range strings.Lines(passes) {
			if line[0] == '#' {
				continue
			}
			var f Fact
			rest := strings.TrimSuffix(line, "\n")
			for _, field := range []*string{&f.Level, &f.Name, &f.Class, &f.Traits, &f.Params, &f.Defaults} {
				*field, rest, _ = strings.Cut(rest, "\t")
			}
			if !yield(f) {
				return
			}
		}
	}
}

// Expansion gives the pipeline that a preset stands for under some parameters, in the order of Fact.Params.
// An element "@name" in it marks one of LLVM's extension points.
func Expansion(name string, params []string) (string, bool) {
	// A last parameter that makes no difference has no line of its own.
	for n := len(params); n >= 0; n-- {
		if _, rest, found := strings.Cut(presets, "\n"+name+"\t"+strings.Join(params[:n], ";")+"\t"); found {
			text, _, _ := strings.Cut(rest, "\n")
			return text, true
		}
	}
	return "", false
}

// ExtensionPoint is a place in the presets where a user may add passes of some level.
type ExtensionPoint struct{ Name, Level string }

// ExtensionPoints lists the places that opt's -passes-ep-* flags name.
func ExtensionPoints() []ExtensionPoint {
	return []ExtensionPoint{
		{"pipeline-start", "module"},
		{"pipeline-early-simplification", "module"},
		{"peephole", "function"},
		{"cgscc-optimizer-late", "cgscc"},
		{"late-loop-optimizations", "loop"},
		{"loop-optimizer-end", "loop"},
		{"scalar-optimizer-late", "function"},
		{"optimizer-early", "module"},
		{"vectorizer-start", "function"},
		{"vectorizer-end", "function"},
		{"optimizer-last", "module"},
		{"full-link-time-optimization-early", "module"},
		{"full-link-time-optimization-last", "module"},
	}
}
