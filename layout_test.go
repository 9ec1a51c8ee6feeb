package optplay_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/optplay/optplay/"

// rows is the layout in docs/architecture.md. A folder holds what is below it, unless that is listed too.
var rows = [][]string{
	{"diag"},
	{"ir/apint"},
	{"ir/apfloat", "ir/intrinsic", "ir/target"},
	{"ir"},
	{"internal/debuginfo", "ir/dom"},
	{"ir/fold"},
	{"ir/print"},
	{"ir/verify"},
	{"ir/parse"},
	{"analysis", "internal/irtest"},
	{"interp", "rules", "internal/graph"},
	{"passes"},
	{"passes/edit"},
	{"internal/passes/scalar", "internal/passes/combine", "internal/passes/loop", "internal/passes/ipo", "internal/passes/coro", "internal/passes/inspect"},
	{"pipeline"},
	{"internal/check", "internal/planted"},
	{"playground/link", "playground/internal/repair", "playground/internal/reduce"},
	{"playground"}, // the engine, and what only it uses
	{"playground/cli", "playground/bridge"},
	{"cmd", "examples", "web/build"},
}

// privateHalves names the folder whose place each of these takes: they hold what it does not export.
var privateHalves = strings.NewReplacer("/internal/analysis/", "/analysis/", "/internal/edit/", "/passes/edit/")

func placeOf(pkg string) (folder string, row int) {
	pkg = privateHalves.Replace(pkg)
	for i, folders := range rows {
		for _, each := range folders {
			if strings.HasPrefix(pkg+"/", module+each+"/") && len(each) > len(folder) {
				folder, row = each, i
			}
		}
	}
	return folder, row
}

func TestAPackageImportsOnlyFromRowsAboveIt(t *testing.T) {
	list := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...")
	list.Env = append(list.Environ(), "GOOS=js", "GOARCH=wasm")
	listing, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		pkg, imports := strings.Fields(line)[0], strings.Fields(line)[1:]
		folder, row := placeOf(pkg)
		if folder == "" && len(imports) > 0 {
			t.Errorf("%s has no place in the layout", pkg)
		}
		if slices.Contains(imports, "syscall/js") && folder != "playground/bridge" {
			t.Errorf("%s imports syscall/js", pkg)
		}
		for _, imported := range imports {
			if otherFolder, otherRow := placeOf(imported); otherFolder != "" && otherFolder != folder && otherRow >= row {
				t.Errorf("%s imports %s, which is not above it", pkg, imported)
			}
		}
	}
}
