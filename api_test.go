package optplay_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var update = flag.Bool("update", false, "add what is newly exported to "+apiFile)

const apiFile = "testdata/api.txt"

// unnameable matches a type of ours that is in an internal package or is not exported.
var unnameable = regexp.MustCompile(`\binternal/|\w\.[a-z]`)

func TestTheAPIIsAsListed(t *testing.T) {
	text, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	listed, exported := slices.Collect(strings.Lines(string(text))), exportedAPI(t)
	for _, line := range listed {
		if !slices.Contains(exported, line) {
			t.Errorf("removed or changed, which breaks callers: %s", line)
		}
	}
	for _, line := range exported {
		if unnameable.MatchString(line) {
			t.Errorf("has a type that callers cannot name: %s", line)
		} else if !*update && !slices.Contains(listed, line) {
			t.Errorf("new; if it is to stay for good, run this test with -update: %s", line)
		}
	}
	if *update && !t.Failed() {
		if err := os.WriteFile(apiFile, []byte(strings.Join(exported, "")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// exportedAPI gives a line for each name that another module can use. Only for js/wasm is there all of package bridge.
func exportedAPI(t *testing.T) (lines []string) {
	all, err := packages.Load(&packages.Config{
		Mode:      packages.NeedName | packages.NeedTypes | packages.NeedImports | packages.NeedDeps,
		Env:       append(os.Environ(), "GOOS=js", "GOARCH=wasm"),
		ParseFile: parseDeclarations,
	}, "./...")
	if err != nil {
		t.Fatal(err)
	}
	for _, pkg := range all {
		if pkg.Name == "main" || strings.Contains(pkg.PkgPath+"/", "/internal/") {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if token.IsExported(name) {
				for _, line := range describe(pkg.Types.Scope().Lookup(name)) {
					lines = append(lines, pathOf(pkg.Types)+" "+line+"\n")
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// parseDeclarations drops the bodies of functions, which would take most of the time to check.
func parseDeclarations(files *token.FileSet, name string, text []byte) (*ast.File, error) {
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return file, nil
}

func describe(object types.Object) (lines []string) {
	name, t := object.Name(), object.Type()
	switch object.(type) {
	case *types.Const:
		return []string{name + " const " + spell(t)}
	case *types.Var:
		return []string{name + " var " + spell(t)}
	case *types.Func:
		return []string{name + " " + spell(t)}
	}
	shape, receiver := spell(t.Underlying()), types.Type(types.NewPointer(t))
	switch underlying := t.Underlying().(type) {
	case *types.Interface:
		shape, receiver = "interface", t
	case *types.Struct:
		shape = "struct"
		for field := range underlying.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("%s.%s field %s", name, field.Name(), spell(field.Type())))
			}
		}
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", name, method.Obj().Name(), spell(method.Type())))
		}
	}
	return append(lines, name+" type "+shape)
}

func pathOf(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), module) }

// spell leaves out the names of a function's parameters, which may change.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, pathOf)
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	var params []*types.Var
	for param := range tuple.Variables() {
		params = append(params, types.NewParam(token.NoPos, nil, "", param.Type()))
	}
	return types.NewTuple(params...)
}
