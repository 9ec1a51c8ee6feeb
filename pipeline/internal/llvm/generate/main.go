// Command generate writes passes.tsv, presets.tsv and flags.txt by asking opt-22. The passes come from -print-passes;
// what that leaves out (defaults, class names, how parameters combine) is learned by trying each pass.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline/internal/llvm"
)

const header = "# Code generated from opt-22 by ./generate. DO NOT EDIT.\n"

// sample has a unit of every level, so that any pass finds something to run on.
const sample = `define void @f(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %loop, label %exit
exit:
  ret void
}`

func main() {
	scratch, err := os.MkdirTemp("", "optplay-generate")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	o := oracle{dir: scratch, defaults: map[string][]string{}}

	facts := o.list()
	passes, presets := header, header
	for i := range facts {
		f := &facts[i]
		if f.Level != "machine" && !f.Is(llvm.Analysis) {
			o.study(f)
		}
		passes += strings.TrimRight(strings.Join([]string{f.Level, f.Name, f.Class, f.Traits, f.Params, f.Defaults}, "\t"), "\t") + "\n"
	}
	for _, f := range facts {
		if f.Is(llvm.Preset) {
			presets += o.expansions(f)
		}
	}
	for name, text := range map[string]string{"passes.tsv": passes, "presets.tsv": presets, "flags.txt": header + o.flags()} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// oracle runs opt-22 in a scratch directory, because some passes write files.
type oracle struct {
	dir      string
	defaults map[string][]string // by pass name
}

func (o oracle) run(args ...string) (output string, ok bool) {
	cmd := exec.Command("opt-22", append(args, "-mtriple=x86_64-linux-gnu", "-disable-output", "-disable-verify")...)
	cmd.Dir, cmd.Stdin = o.dir, strings.NewReader(sample)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		log.Fatal(err)
	}
	return strings.TrimRight(string(out), "\n"), err == nil
}

var flagLine = regexp.MustCompile(`(?m)^  --?([\w.-]+=?)`)

// flags lists every flag, with "=" after one that needs a value. The help indents passes further.
func (o oracle) flags() string {
	help, _ := o.run("--help-list-hidden")
	var names []string
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), "\n") + "\n"
}

// managers gives the text around a pass that is to run at a level.
func managers(level string) (before, after string) {
	switch level {
	case "module":
		return "", ""
	case "loop":
		return "function(loop-mssa(", "))"
	}
	return level + "(", ")"
}

// printed gives the form in which opt prints a pass back, if it accepts it.
func (o oracle) printed(f llvm.Fact, params string, flags ...string) (string, bool) {
	before, after := managers(f.Level)
	if params != "" {
		params = "<" + params + ">"
	}
	out, ok := o.run(append(flags, "-print-pipeline-passes", "-passes="+before+f.Name+params+after)...)
	return strings.TrimSuffix(strings.TrimPrefix(out, before), after), ok
}

var (
	withParams = regexp.MustCompile(`^(print<[^>]*>|[^<]*)<(.*?);?>$`)
	textValue  = regexp.MustCompile(`=(<mode>|GV)`)
)

// list reads -print-passes: headings such as "Loop passes with params:", each over indented names.
func (o oracle) list() []llvm.Fact {
	out, _ := o.run("-print-passes")
	var facts []llvm.Fact
	var heading string
	for line := range strings.SplitSeq(out, "\n") {
		name, indented := strings.CutPrefix(line, "  ")
		if !indented {
			heading = strings.ToLower(line)
			continue
		}
		f := llvm.Fact{Level: strings.Fields(heading)[0], Name: name}
		switch {
		case f.Level == "loopnest":
			f.Level, f.Traits = "loop", llvm.Nest
		case strings.Contains(heading, "analyses"):
			f.Traits = llvm.Analysis
		case strings.Contains(heading, "with params"):
			parts := withParams.FindStringSubmatch(name)
			f.Name, f.Params = parts[1], textValue.ReplaceAllString(parts[2], "=S")
		}
		// A few names are listed twice, the second time with their parameters.
		facts = slices.DeleteFunc(facts, func(g llvm.Fact) bool { return g.Level == f.Level && g.Name == f.Name && g.Traits == f.Traits })
		facts = append(facts, f)
	}
	return facts
}

func addTrait(f *llvm.Fact, trait string) { f.Traits = strings.TrimPrefix(f.Traits+","+trait, ",") }

// study fills in what -print-passes does not say.
func (o oracle) study(f *llvm.Fact) {
	params := strings.FieldsFunc(f.Params, func(r rune) bool { return r == ';' })
	bare, acceptsBare := o.printed(*f, "")
	shown := bare
	if len(params) > 0 && !strings.Contains(params[0], "=") {
		shown, _ = o.printed(*f, params[0])
		if _, ok := o.printed(*f, params[0]+";"+params[0]); !ok {
			addTrait(f, llvm.OneParam)
		}
	}
	if strings.Contains(shown, ",") || strings.HasPrefix(shown, "cgscc(") {
		addTrait(f, llvm.Preset)
		return
	}
	for i, param := range params {
		if name, isNumber := strings.CutSuffix(param, "=N"); isNumber {
			if _, ok := o.printed(*f, name+"=-1"); ok {
				params[i] = name + "=-N"
			}
		}
	}
	f.Params = strings.Join(params, ";")
	if defaults, found := strings.CutPrefix(bare, f.Name+"<"); acceptsBare && found {
		f.Defaults = strings.TrimRight(defaults, ";>")
		o.defaults[f.Name] = strings.Split(f.Defaults, ";")
	}
	o.observe(f)
}

var (
	hasSideEffects = regexp.MustCompile(`^(view-|trigger-)`) // these open a window, or crash
	passLine       = regexp.MustCompile(`(?m)^(Running|Skipping) pass: (.+?) on (.*)`)
)

// observe runs a pass with every optional pass switched off. The log names its class, and it ran if it is required.
func (o oracle) observe(f *llvm.Fact) {
	if hasSideEffects.MatchString(f.Name) {
		return
	}
	before, after := managers(f.Level)
	out, _ := o.run("-debug-pass-manager", "-opt-bisect-limit=0", "-passes="+before+f.Name+after)
	for _, line := range passLine.FindAllStringSubmatch(out, -1) {
		if f.Level == "loop" && !strings.HasPrefix(line[3], "loop ") {
			continue // the adaptor's own passes
		}
		f.Class = line[2]
		if line[1] == "Running" {
			addTrait(f, llvm.Required)
		}
		return
	}
}

// standIns are passes of each level that no preset holds. Given to an extension point, one shows where that point is.
var standIns = map[string][]string{
	"module":   {"print-lcg-dot", "print-callgraph-sccs", "print-stack-safety", "print-ir-similarity", "print-profile-summary", "no-op-module"},
	"cgscc":    {"no-op-cgscc"},
	"function": {"print<domtree>", "print<postdomtree>", "print<loops>", "print<cycles>"},
	"loop":     {"print<ddg>", "print<iv-users>"},
}

// expansions gives a line for each level of a preset, and for each further parameter that makes a difference.
func (o oracle) expansions(f llvm.Fact) string {
	var flags, markers []string
	taken := map[string]int{}
	for _, point := range llvm.ExtensionPoints() {
		standIn := standIns[point.Level][taken[point.Level]]
		taken[point.Level]++
		flags = append(flags, "-passes-ep-"+point.Name+"="+standIn)
		markers = append(markers, standIn, "@"+point.Name)
	}
	var lines strings.Builder
	var expand func(params, shorter string, extras []string)
	expand = func(params, shorter string, extras []string) {
		text, ok := o.printed(f, params, flags...)
		if !ok {
			log.Fatalf("%s<%s>: %s", f.Name, params, text)
		}
		if text == shorter {
			return
		}
		fmt.Fprintf(&lines, "%s\t%s\t%s\n", f.Name, params, o.withoutDefaults(strings.NewReplacer(markers...).Replace(text)))
		for i, extra := range extras {
			expand(params+";"+extra, text, extras[i+1:])
		}
	}
	params := strings.Split(f.Params, ";")
	isExtra := func(param string) bool { return param != "" && param[0] != 'O' }
	extras := slices.DeleteFunc(slices.Clone(params), func(param string) bool { return !isExtra(param) })
	for _, level := range slices.DeleteFunc(params, isExtra) {
		expand(level, "", extras)
	}
	return lines.String()
}

var passWithParams = regexp.MustCompile(`([\w-]+)<([^<>]*)>`)

// withoutDefaults keeps only the parameters that say something, which makes a preset fit to be read and edited.
func (o oracle) withoutDefaults(pipeline string) string {
	return passWithParams.ReplaceAllStringFunc(pipeline, func(pass string) string {
		parts := passWithParams.FindStringSubmatch(pass)
		params := slices.DeleteFunc(strings.Split(parts[2], ";"), func(param string) bool {
			return param == "" || slices.Contains(o.defaults[parts[1]], param)
		})
		if len(params) == 0 {
			return parts[1]
		}
		return parts[1] + "<" + strings.Join(params, ";") + ">"
	})
}
