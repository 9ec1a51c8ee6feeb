package pipeline_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

var update = flag.Bool("update", false, "rewrite docs/passes.md")

// Running a row shows that its pass is of its level, and that it asks only for parameters that it has.
func TestEveryRowRunsAndHasASummary(t *testing.T) {
	for row := range builtin.Rows() {
		if !row.Implemented() {
			continue
		}
		if !strings.HasSuffix(row.Summary, ".") || row.Weaker != "" && !strings.HasSuffix(row.Weaker, ".") {
			t.Errorf("%s needs sentences, not %q and %q", row.Name, row.Summary, row.Weaker)
		}
		if !row.IsPreset() && !strings.HasPrefix(row.Name, "trigger-crash-") {
			passesRun(t, builtin, row.Level.String()+"("+row.Name+")", nest)
		}
	}
}

func TestAddedRowsInheritAndLeaveTheOldTableAlone(t *testing.T) {
	var given bool
	table := builtin.With(pipeline.Row{Name: "scalarizer", Level: pipeline.FunctionLevel, Ignores: []string{"load-store"},
		New: func(args pipeline.Args) passes.Pass {
			given = args.Bool("load-store")
			return passes.FunctionPass(func(*ir.Function, *passes.Context) {})
		}})
	if p := mustParse(t, table, "scalarizer"); given || p.Warnings != nil {
		t.Errorf("the default gave %v and %+v", given, p.Warnings)
	}
	p := mustParse(t, table, "scalarizer<load-store>,scalarizer<load-store>")
	if !given || len(p.Warnings) != 1 || p.Warnings[0].Message != "scalarizer ignores its parameter 'load-store'" {
		t.Errorf("got %v and %+v", given, p.Warnings)
	}
	if mustParse(t, builtin, "scalarizer").Strict() == nil {
		t.Error("the built-in table gained the pass")
	}
}

func TestReferencePageIsCurrent(t *testing.T) {
	const path = "../docs/passes.md"
	got, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	introduction, _, _ := strings.Cut(string(got), generatedFromHere)
	want := introduction + referencePage(builtin)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if string(got) != want {
		t.Errorf("%s is out of date: run go test ./pipeline -run ReferencePage -update", path)
	}
}

const generatedFromHere = "<!-- The rest is generated from the table in pipeline/ by: go test ./pipeline -run ReferencePage -update -->\n"

func referencePage(table pipeline.Table) string {
	escape := strings.NewReplacer("<", `\<`, "|", `\|`, "*", `\*`).Replace
	var running, skipped [pipeline.LoopLevel + 1]string
	var presets string
	for row := range table.Rows() {
		params := ""
		if row.Params != nil {
			params = "`" + strings.ReplaceAll(row.ParamsText(), ", ", "`, `") + "`"
		}
		if row.Ignores != nil {
			params += "; ignores `" + strings.Join(row.Ignores, "`, `") + "`"
		}
		switch {
		case row.IsPreset():
			presets += fmt.Sprintf("| `%s` | %s | %s |\n", row.Name, escape(row.Summary), params)
		case row.Implemented():
			running[row.Level] += fmt.Sprintf("| `%s` | %s | %s | %s |\n", row.Name, escape(row.Summary), params, escape(row.Weaker))
		case !strings.HasPrefix(row.Name, "invalidate<") && !strings.HasPrefix(row.Name, "require<"):
			skipped[row.Level] += " `" + row.Name + "`"
		}
	}

	page := generatedFromHere
	headings := []string{pipeline.ModuleLevel: "Module", pipeline.SCCLevel: "Call-graph SCC", pipeline.FunctionLevel: "Function", pipeline.LoopLevel: "Loop"}
	for level := pipeline.ModuleLevel; level <= pipeline.LoopLevel; level++ {
		page += "\n## " + headings[level] + " passes\n\n| Pass | What it does | Parameters | Where it differs from LLVM's |\n|---|---|---|---|\n" + running[level]
	}
	page += "\n## Presets\n\n| Preset | What it stands for | Parameters |\n|---|---|---|\n" + presets
	page += "\n## Passes of LLVM 22 that are skipped\n\nThese parse, with their parameters, and give a warning. " +
		"So do `require` and `invalidate` of LLVM's other analyses.\n"
	for level := pipeline.ModuleLevel; level <= pipeline.LoopLevel; level++ {
		page += "\n**" + headings[level] + ":**" + skipped[level] + "\n"
	}
	return page
}
