package pipeline

// The flags that are given for a run: reading them, and giving them their effect.

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline/internal/llvm"
)

// Flag is a flag with a valid value. [Table.ReadFlag] makes one.
type Flag struct {
	name, text string // the text of a switch is "true" or "false"
	number     int    // 1 or 0 for a switch
}

// Name gives the flag's name, without its dash.
func (f Flag) Name() string { return f.name }

// String gives the flag as one argument of opt.
func (f Flag) String() string {
	if f.text == "true" && !LookupFlag(f.name).TakesValue() {
		return "-" + f.name
	}
	return "-" + f.name + "=" + f.text
}

func numberFlag(name string, n int) Flag { return Flag{name, strconv.Itoa(n), n} }

// ReadFlag checks the value of one of the [KnownFlags]. That of a switch which stands alone is "true".
// A fault in a pipeline for an extension point is a [*diag.Error].
func (t Table) ReadFlag(name, value string) (Flag, error) {
	info := LookupFlag(name)
	if info == nil {
		return Flag{}, errors.New("there is no flag " + quote("-"+name))
	}
	switch info.kind {
	case switchFlag:
		on, err := strconv.ParseBool(value)
		if err != nil {
			return Flag{}, errors.New("it takes true, false or nothing")
		}
		if on {
			return Flag{name, "true", 1}, nil
		}
		return Flag{name, "false", 0}, nil
	case choiceFlag:
		if !slices.Contains(info.choices, value) {
			return Flag{}, errors.New("it takes one of " + strings.Join(info.choices, ", "))
		}
		return Flag{name, value, slices.Index(info.choices, value)}, nil
	case textFlag:
		return Flag{name: name, text: value}, t.checkText(name, value)
	}
	n, err := strconv.ParseInt(value, 0, 64)
	switch {
	case err != nil || n < math.MinInt32 || n > math.MaxUint32 || (n > math.MaxInt32 && info.kind == intFlag):
		return Flag{}, errors.New("it takes a whole number that fits in 32 bits")
	case n < 0 && info.kind == countFlag:
		return Flag{}, errors.New("it takes a whole number that is not negative")
	}
	return numberFlag(name, int(min(n, math.MaxInt32))), nil // so that the product of two cannot overflow
}

func (t Table) checkText(name, value string) (err error) {
	point, isExtension := strings.CutPrefix(name, extensionPrefix)
	switch {
	case isExtension:
		err = t.checkExtension(point, value)
	case name == "data-layout":
		_, err = ir.ParseLayout(value)
	case name == "aa-pipeline":
		_, err = aliasSourcesIn(value)
	case name == "mcpu" && (value == "native" || value == "help"):
		err = errors.New("it takes the name of a processor, such as skylake, so that the result is the same on every machine")
	}
	return err
}

// ClosestFlag gives the flag that a misspelt name most likely stands for, or "". A front end adds its own.
func (t Table) ClosestFlag(name string, own ...string) string {
	names := slices.Clone(own)
	for _, info := range knownFlags {
		names = append(names, info.Name)
	}
	for row := range t.Rows() {
		if !row.IsPreset() && !strings.Contains(row.Name, "<") {
			names = append(names, row.Name)
		}
	}
	return diag.Closest(name, append(names, llvm.FlagNames()...))
}

// Flags are those of one run, each at most once.
type Flags []Flag

// With gives a list that also has these flags. As in opt, a later one replaces an earlier, and -mattr adds up.
func (flags Flags) With(more ...Flag) Flags {
	flags = slices.Clone(flags)
	for _, f := range more {
		switch i := flags.index(f.name); {
		case i < 0:
			flags = append(flags, f)
		case f.name == "mattr":
			flags[i].text += "," + f.text
		default:
			flags[i] = f
		}
	}
	return flags
}

// Without gives a list that lacks the flags of some names.
func (flags Flags) Without(names ...string) Flags {
	return flags.except(func(f Flag) bool { return slices.Contains(names, f.name) })
}

// AfterLoading leaves out the flags that apply as a module is read, for use with that module once it is printed.
func (flags Flags) AfterLoading() Flags {
	return flags.except(func(f Flag) bool { return LookupFlag(f.name).isLoad })
}

func (flags Flags) except(isUnwanted func(Flag) bool) Flags {
	return slices.DeleteFunc(slices.Clone(flags), isUnwanted)
}

func (flags Flags) index(name string) int {
	return slices.IndexFunc(flags, func(f Flag) bool { return f.name == name })
}

// Number gives the value of a flag, which for a switch is 1 or 0, or else the fallback.
func (flags Flags) Number(name string, fallback int) int {
	if i := flags.index(name); i >= 0 {
		return flags[i].number
	}
	return fallback
}

func (flags Flags) isOn(name string) bool { return flags.Number(name, 0) != 0 }

func (flags Flags) text(name string) string {
	if i := flags.index(name); i >= 0 {
		return flags[i].text
	}
	return ""
}

// ParseOptions says how the module is to be read.
func (flags Flags) ParseOptions() parse.Options {
	return parse.Options{
		Triple: flags.text("mtriple"), DataLayout: flags.text("data-layout"),
		CPU: flags.text("mcpu"), Features: flags.text("mattr"), AllowIncomplete: flags.isOn("allow-incomplete-ir"),
	}
}

// VerifiesEach reports whether a run has the hooks of [VerifyEach].
func (flags Flags) VerifiesEach() bool { return flags.isOn("verify-each") }

// ChecksClaims reports whether a run has the hooks of [CheckClaims].
func (flags Flags) ChecksClaims() bool { return slices.ContainsFunc(claimsFlags, flags.isOn) }

// WithFlags gives a table whose pipelines run with these flags too. Those that apply as a module is read
// take effect through [Flags.ParseOptions].
func (t Table) WithFlags(flags ...Flag) Table {
	t.flags = t.flags.With(flags...)
	return t
}

// WithoutFlags gives a table whose pipelines run with no flags.
func (t Table) WithoutFlags() Table {
	t.flags = nil
	return t
}

// Flags gives those that the table's pipelines run with.
func (t Table) Flags() Flags { return slices.Clone(t.flags) }

// Flags gives those that the pipeline runs with.
func (p *Pipeline) Flags() Flags { return p.table.Flags() }

// amend adds to the parameters of a pass those that flags stand for.
func (flags Flags) amend(pass string, args Args) Args {
	for _, f := range flags {
		param := LookupFlag(f.name).param
		if param == nil || param.pass != pass || (args.Given(param.name) && !param.overrides) {
			continue
		}
		word := param.name
		switch {
		case args.param(param.name).Kind != ToggleParam:
			word += "=" + f.text
		case f.number == 0 && f.name == "enable-nontrivial-unswitch":
			continue // it can only add to what the parameter allows
		case f.number == 0:
			word = "no-" + word
		}
		args.words = append(slices.Clip(args.words), word)
	}
	return args
}

var aliasSources = map[string]analysis.AliasSources{
	"basic-aa": analysis.BasicAA, "tbaa": analysis.TypeBasedAA, "scoped-noalias-aa": analysis.ScopedAA, "globals-aa": analysis.ModuleAA,
	"scev-aa": 0, "objc-arc-aa": 0,
}

// aliasSourcesIn reads the value of -aa-pipeline.
func aliasSourcesIn(list string) (sources analysis.AliasSources, err error) {
	if list == "default" {
		return analysis.AllAliasSources, nil
	}
	for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		source, exists := aliasSources[name]
		if !exists {
			return 0, errors.New("it takes default, or a list of " + strings.Join(slices.Sorted(maps.Keys(aliasSources)), ", "))
		}
		sources |= source
	}
	return sources, nil
}

// UnaskedAliasSources gives the sources that the flags tell alias analysis to do without.
func (flags Flags) UnaskedAliasSources() (unasked analysis.AliasSources) {
	if flags.index("aa-pipeline") >= 0 {
		asked, _ := aliasSourcesIn(flags.text("aa-pipeline"))
		unasked = analysis.AllAliasSources &^ asked
	}
	if flags.Number("enable-tbaa", 1) == 0 {
		unasked |= analysis.TypeBasedAA
	}
	if flags.Number("enable-scoped-noalias", 1) == 0 {
		unasked |= analysis.ScopedAA
	}
	return unasked
}

// hooks give the flags their effect on one run.
func (flags Flags) hooks(cx *passes.Context) []Hooks {
	cx.UnaskedAliasSources = flags.UnaskedAliasSources()
	hooks := []Hooks{flags.settingHooks(cx)}
	if limit := flags.Number("opt-bisect-limit", -1); limit >= 0 {
		hooks = append(hooks, Hooks{Allow: func(*Visit) bool {
			limit--
			return limit >= 0
		}})
	}
	if flags.ChecksClaims() {
		hooks = append(hooks, CheckClaims(cx))
	}
	if flags.VerifiesEach() {
		hooks = append(hooks, VerifyEach())
	}
	return hooks
}

// settingHooks show each pass the caller's settings, then the flags, then what its preset implies.
func (flags Flags) settingHooks(cx *passes.Context) Hooks {
	common := flags.addedTo(cx.Settings)
	return Hooks{Enter: func(v *Visit) {
		if v.Kind == PassVisit {
			cx.Settings = flags.impliedAt(v.Step).addedTo(common)
		}
	}}
}

func (flags Flags) addedTo(settings map[string]int) map[string]int {
	if len(flags) == 0 {
		return settings
	}
	all := map[string]int{}
	maps.Copy(all, settings)
	for _, f := range flags {
		all[f.name] = f.number
	}
	return all
}
