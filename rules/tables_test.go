package rules

import (
	"io/fs"
	"strings"
	"testing"
)

// eachFile runs a test on every built-in file of rules.
func eachFile(t *testing.T, test func(t *testing.T, name, source string, table *Table)) {
	names, err := fs.Glob(files, "*/*.rules")
	if err != nil || len(names) == 0 {
		t.Fatalf("no rule files: %v", err)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			source, _ := files.ReadFile(name)
			table := new(Table)
			if err := table.read(string(source)); err != nil {
				t.Fatal(err.Render(name, string(source)))
			}
			test(t, name, string(source), table)
		})
	}
}

func TestTables(t *testing.T) {
	eachFile(t, func(t *testing.T, name, source string, table *Table) {
		t.Parallel()
		faults, err := table.Check(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, fault := range faults {
			t.Error(fault.Render(name, source))
		}
	})
}

func TestTablesAreWellFormed(t *testing.T) {
	seen := map[string]string{}
	eachFile(t, func(t *testing.T, name, source string, table *Table) {
		for _, rule := range table.Rules() {
			if other := seen[rule.Name]; other != "" {
				t.Errorf("%s is also the name of a rule in %s", rule.Name, other)
			}
			if seen[rule.Name] = name; !strings.HasSuffix(rule.Sentence, ".") {
				t.Errorf("the sentence of %s has no full stop", rule.Name)
			}
		}
		for _, c := range table.clauses {
			rewrites, err := c.compile(anyRoot)
			if err != nil {
				t.Error(err.Render(name, source))
			}
			for _, r := range rewrites {
				if strings.HasPrefix(name, "simplify/") && r.result.kind == operation {
					t.Errorf("%s creates an instruction", r.rule.Name)
				}
			}
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load("simplify")
		load("combine")
	}
}

func BenchmarkCompileEverything(b *testing.B) {
	for b.Loop() {
		for _, table := range []*Table{load("simplify"), load("combine")} {
			for _, g := range table.groups {
				if g != nil {
					g.candidates(otherShape)
				}
			}
		}
	}
}
