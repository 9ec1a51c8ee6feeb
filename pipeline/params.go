package pipeline

// The parameters of a pass: what it accepts between < and >, and what it was given.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/pipeline/internal/llvm"
)

// ParamKind says how a parameter is written.
type ParamKind int

// The kinds of parameter.
const (
	FlagParam   ParamKind = iota // memssa
	ToggleParam                  // pre, or no-pre
	ChoiceParam                  // one of Param.Choices; the parameter's own name is not written
	CountParam                   // max-iterations=3
	IntParam                     // as CountParam, but may be negative
	TextParam                    // preserve-gv=main
)

// Param is a parameter that a pass accepts.
type Param struct {
	Name    string
	Kind    ParamKind
	Choices []string
	Default string // as it would be written, such as "no-pre" or "max-iterations=1"; may be empty
}

// Spellings lists the ways to write the parameter. One that takes a value ends in "=".
func (p Param) Spellings() []string {
	switch p.Kind {
	case FlagParam:
		return []string{p.Name}
	case ToggleParam:
		return []string{p.Name, "no-" + p.Name}
	case ChoiceParam:
		return p.Choices
	}
	return []string{p.Name + "="}
}

// owns reports whether a word sets this parameter, be its value good or bad.
func (p Param) owns(word string) bool {
	if list, indexed := strings.CutSuffix(p.Name, "[indices]"); indexed {
		return strings.HasPrefix(word, list+"[") && strings.Contains(word, "]=")
	}
	if name, _, hasValue := strings.Cut(word, "="); hasValue {
		word = name + "="
	}
	return slices.Contains(p.Spellings(), word)
}

// valueFault says what is wrong with the value in a word that the parameter owns, if anything.
func (p Param) valueFault(word string) string {
	if p.Kind != CountParam && p.Kind != IntParam {
		return ""
	}
	_, value, _ := strings.Cut(word, "=")
	switch n, ok := parseNumber(value); {
	case !ok:
		return p.Name + " takes a whole number of 32 bits, not " + quote(value)
	case n < 0 && p.Kind == CountParam:
		return p.Name + " cannot be negative"
	}
	return ""
}

// parseNumber takes decimal, 0x, 0b and octal, as opt does.
func parseNumber(text string) (int, bool) {
	n, err := strconv.ParseInt(text, 0, 32)
	return int(n), err == nil && !strings.ContainsAny(text, "+_")
}

// paramsOf groups the words that opt lists into parameters. Optimization levels become the choice
// "level", and the words of a pass that takes only one become the choice "mode".
func paramsOf(fact llvm.Fact) []Param {
	if fact.Params == "" {
		return nil
	}
	words := strings.Split(fact.Params, ";")
	var params []Param
	for _, word := range words {
		param := paramOf(word, words, fact.Is(llvm.OneParam))
		if i := slices.IndexFunc(params, func(p Param) bool { return p.Name == param.Name }); i >= 0 {
			params[i].Choices = append(params[i].Choices, param.Choices...)
		} else {
			params = append(params, param)
		}
	}
	// Parameters with defaults go first, in the order in which opt prints them.
	for _, word := range slices.Backward(strings.Split(fact.Defaults, ";")) {
		if i := slices.IndexFunc(params, func(p Param) bool { return p.owns(word) }); i >= 0 {
			param := params[i]
			param.Default = word
			params = slices.Insert(slices.Delete(params, i, i+1), 0, param)
		}
	}
	return params
}

func paramOf(word string, all []string, exclusive bool) Param {
	name, value, _ := strings.Cut(word, "=")
	positive := strings.TrimPrefix(word, "no-")
	switch {
	case value == "N":
		return Param{Name: name, Kind: CountParam}
	case value == "-N":
		return Param{Name: name, Kind: IntParam}
	case value != "":
		return Param{Name: name, Kind: TextParam}
	case len(word) == 2 && word[0] == 'O':
		return Param{Name: "level", Kind: ChoiceParam, Choices: []string{word}}
	case exclusive && len(all) > 1:
		return Param{Name: "mode", Kind: ChoiceParam, Choices: []string{word}}
	case slices.Contains(all, positive) && slices.Contains(all, "no-"+positive):
		return Param{Name: positive, Kind: ToggleParam}
	}
	return Param{Name: word, Kind: FlagParam}
}

// Args holds the parameters that one step was given. Where one is written twice, the last counts.
// Asking for a parameter that the row does not have is a bug, and panics.
type Args struct {
	params   []Param
	words    []string // as written, and all valid
	optLevel string

	hasProfileSummary bool
}

// All gives the value of each "name=value" that was written.
func (a Args) All(name string) []string {
	values := a.written(a.param(name))
	for i, word := range values {
		_, values[i], _ = strings.Cut(word, "=")
	}
	return values
}

// Given reports whether the parameter was written at all.
func (a Args) Given(name string) bool { return len(a.written(a.param(name))) > 0 }

// Bool gives a flag or a toggle. One that is not written and has no default is false.
func (a Args) Bool(name string) bool { return a.BoolOr(name, false) }

// BoolOr is Bool for a toggle whose default opt does not print, such as gvn's "pre".
func (a Args) BoolOr(name string, fallback bool) bool {
	if word := a.setting(a.param(name)); word != "" {
		return word == name
	}
	return fallback
}

// Int gives a number, or 0 if it is not written and has no default.
func (a Args) Int(name string) int {
	n, _ := parseNumber(a.Text(name))
	return n
}

// Text gives the value after "=", or for a choice the word that was chosen, as in Text("level") == "O2".
func (a Args) Text(name string) string {
	word := a.setting(a.param(name))
	if _, value, hasValue := strings.Cut(word, "="); hasValue {
		return value
	}
	return word
}

// PresetLevel is "O0" to "Oz" in a step that came from a preset, and otherwise empty.
// LLVM's presets tune some passes, such as the inliner, in ways that no parameter shows.
func (a Args) PresetLevel() string { return a.optLevel }

func (a Args) param(name string) Param {
	i := slices.IndexFunc(a.params, func(p Param) bool { return p.Name == name })
	if i < 0 {
		panic("pipeline: the pass has no parameter " + name)
	}
	return a.params[i]
}

func (a Args) written(p Param) []string {
	return slices.DeleteFunc(slices.Clone(a.words), func(word string) bool { return !p.owns(word) })
}

// setting is the word that decides a parameter.
func (a Args) setting(p Param) string {
	if words := a.written(p); len(words) > 0 {
		return words[len(words)-1]
	}
	return p.Default
}

// settings spells out every parameter that has a value, defaults included.
func (a Args) settings() []string {
	var words []string
	for _, p := range a.params {
		if p.Kind == TextParam || strings.HasSuffix(p.Name, "]") {
			words = append(words, a.written(p)...) // these add up
		} else if word := a.setting(p); word != "" {
			words = append(words, word)
		}
	}
	return words
}
