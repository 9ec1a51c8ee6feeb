package optplay_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/optplay/optplay/"

// layout is that of docs/architecture.md. A package imports only from rows above its own, and from its own
// internal folder. A * stands for each folder there.
var layout = [][]string{
	{"diag"},

	{"ir/apint", "ir/intrinsic", "ir/target"},
	{"ir/apfloat"},
	{"ir"},
	{"ir/debuginfo/schema", "ir/dom", "ir/fold"},
	{"ir/debuginfo"},
	{"ir/print"},
	{"ir/verify", "ir/parse"},

	{"analysis/story"},
	{"analysis", "analysis/cost", "analysis/libcall"},
	{"analysis/dataflow", "analysis/facts", "analysis/profile"},
	{"analysis/alias", "analysis/demanded", "analysis/graph", "analysis/ranges", "analysis/scev"},
	{"analysis/depend", "analysis/memssa"},

	{"interp"},

	{"check/circuit"},
	{"check/prove"},
	{"check"},

	{"rules"},

	{"passes"},
	{"passes/edit"},
	{"passes/edit/coroabi", "passes/edit/expand", "passes/edit/globals", "passes/edit/hint", "passes/edit/sccp", "passes/edit/simplify"},
	{"passes/edit/induction", "passes/edit/version"},
	{ // one row, so no pass imports another
		"passes/combine", "passes/coro", "passes/inspect", "passes/ipo", "passes/loop", "passes/scalar",
		"passes/combine/*", "passes/coro/*", "passes/ipo/*", "passes/loop/*", "passes/scalar/*",
	},

	{"pipeline"},

	{"playground/words"},
	{"playground/calls", "playground/causes", "playground/checkeach", "playground/lines", "playground/link", "playground/pgo", "playground/repair"},
	{"playground/driver"},
	{"playground/reduce", "playground/stepper", "playground/trace"},
	{"playground/compare"},
	{"playground/engine"},
	{"playground/lesson"},
	{"playground/bridge", "playground/cli"},

	{"cmd/*", "examples/*"},

	{"internal/*"}, // last, since only tests may import it
}

// owner is the package that an internal one is a private part of.
func owner(pkg string) string {
	owner, _, _ := strings.Cut(pkg, "/internal/")
	return owner
}

func rowOf(pkg string) int {
	matches := func(pattern string) bool {
		matched, _ := path.Match(pattern, owner(pkg))
		return matched
	}
	return slices.IndexFunc(layout, func(row []string) bool { return slices.ContainsFunc(row, matches) })
}

func TestAPackageImportsOnlyFromRowsAboveIt(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	listing, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		pkg, imports := strings.TrimPrefix(strings.Fields(line)[0], module), strings.Fields(line)[1:]
		if rowOf(pkg) < 0 && len(imports) > 0 {
			t.Errorf("%s has no place in the layout", pkg)
			continue
		}
		if slices.Contains(imports, "syscall/js") && pkg != "playground/bridge" {
			t.Errorf("%s imports syscall/js", pkg)
		}
		for _, imported := range imports {
			imported, isOurs := strings.CutPrefix(imported, module)
			switch {
			case !isOurs || owner(imported) == owner(pkg):
			case owner(imported) != imported:
				t.Errorf("%s imports %s, which is private to %s", pkg, imported, owner(imported))
			case rowOf(imported) >= rowOf(pkg):
				t.Errorf("%s imports %s, which is not above it", pkg, imported)
			}
		}
	}
}
