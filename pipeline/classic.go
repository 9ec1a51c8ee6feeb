package pipeline

// Classic flags: opt's way of naming passes up to LLVM 15, as in "-mem2reg -O2 -gvn". They are turned into a
// pipeline string, so that nothing else needs to know of them.

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// classicLevels are the flags that stand for a preset.
var classicLevels = map[string]string{
	"O0": "default<O0>", "O1": "default<O1>", "O2": "default<O2>", "O3": "default<O3>", "Os": "default<Os>", "Oz": "default<Oz>",
	"std-compile-opts": "default<O3>",
	"std-link-opts":    "lto<O2>",
}

// classicAnalyses maps the flags of analyses to the names that they have inside print<...> and require<...>.
var classicAnalyses = map[string]string{
	"basicaa":          "basic-aa",
	"basiccg":          "callgraph",
	"globalsmodref-aa": "globals-aa",
	"loop-accesses":    "access-info",
	"scoped-noalias":   "scoped-noalias-aa",
}

// classicPlumbing is what old logs list among the passes, though it changes nothing and prints nothing.
var classicPlumbing = []string{
	"assumption-cache-tracker", "barrier", "lazy-block-freq", "lazy-branch-prob", "lcssa-verification", "no-aa", "notti",
	"opt-remark-emitter", "preverify", "profile-summary-info", "targetdata", "targetlibinfo", "targetpassconfig", "tti",
}

// IsClassicFlag reports whether [Table.Classic] takes a flag, which is named without its dash.
func (t Table) IsClassicFlag(name string) bool {
	_, known := t.classicPasses(name, false)
	return known
}

// Classic gives the pipeline string that runs passes and levels in the order of their flags, which are named without
// their dashes. Wherever they stand, "analyze" makes analyses print themselves and "disable-opt" empties the levels.
// The string is empty if nothing is left to run.
func (t Table) Classic(flags []string) (string, error) {
	analyze, withoutLevels := slices.Contains(flags, "analyze"), slices.Contains(flags, "disable-opt")
	var names []string
	for _, flag := range flags {
		list, known := t.classicPasses(flag, analyze)
		if successor, retired := retiredNames[flag]; !known || retired && successor == "" {
			message, _ := t.explain(flag, false)
			return "", errors.New(message)
		}
		if list != "" && !(withoutLevels && classicLevels[flag] != "") {
			names = append(names, strings.Split(list, ",")...)
		}
	}
	return t.inOrder(names), nil
}

// classicPasses gives the passes that one flag stands for, with commas between them.
func (t Table) classicPasses(flag string, analyze bool) (list string, known bool) {
	if flag == "analyze" || flag == "disable-opt" || slices.Contains(classicPlumbing, flag) {
		return "", true
	}
	if preset := classicLevels[flag]; preset != "" {
		return preset, true
	}
	if name, _ := t.split(flag); t.byName[name] != nil {
		_, err := t.parse(flag)
		return flag, err == nil && !strings.ContainsAny(flag, ",(")
	}
	analysis := cmp.Or(classicAnalyses[flag], flag)
	printer, request := "print<"+analysis+">", "require<"+analysis+">"
	if analysis == "callgraph" {
		printer = "print-callgraph"
	}
	switch {
	case analyze && t.byName[printer] != nil:
		return printer, true
	case t.byName[request] != nil && t.byName[request][0].Implemented():
		return request, true
	case t.byName[request] != nil || t.byName[printer] != nil:
		return "", true // a pass that needs it asks for it
	}
	list, known = retiredNames[flag]
	return list, known
}

// inOrder gives each pass the managers that it needs. Only function passes share one: each of the others sees
// all its units before the next pass starts.
func (t Table) inOrder(names []string) string {
	var parts, functionPasses []string
	endFunction := func() {
		if functionPasses != nil {
			parts, functionPasses = append(parts, "function("+strings.Join(functionPasses, ",")+")"), nil
		}
	}
	for _, text := range names {
		switch name, _ := t.split(text); t.byName[name][0].Level {
		case ModuleLevel:
			endFunction()
			parts = append(parts, text)
		case SCCLevel:
			endFunction()
			parts = append(parts, "cgscc("+text+")")
		case FunctionLevel:
			functionPasses = append(functionPasses, text)
		case LoopLevel:
			manager := "loop("
			if needsMemorySSA(name) {
				manager = "loop-mssa("
			}
			functionPasses = append(functionPasses, manager+text+")")
		}
	}
	if parts == nil {
		return strings.Join(functionPasses, ",")
	}
	endFunction()
	return strings.Join(parts, ",")
}

// EnableCoroutines gives a table whose presets also run coro-elide after coro-split, as the classic flag
// -enable-coroutines asks. They lower coroutines without it too.
func (t Table) EnableCoroutines() Table {
	return t.WithFlags(Flag{"enable-coroutines", "true", 1})
}

// Arguments lists the passes as classic flags, with presets expanded, as -debug-pass=Arguments does.
func (p *Pipeline) Arguments() string {
	list := []byte("Pass Arguments:")
	for s := range p.All() {
		if !s.IsManager() {
			list = append(append(list, " -"...), s.Name...)
		}
	}
	return string(list)
}
