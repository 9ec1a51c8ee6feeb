package rules

import (
	"flag"
	"io/fs"
	"math"
	"os"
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

// builtInRigour is less than a user gets, since the tables have thousands of rewrites.
var builtInRigour = rigour{typings: 1, everyUpTo: 2, samples: 2, slices: 2}

var update = flag.Bool("update", false, "rewrite the indexes, and the lists in testdata/undecided")

// No rule may be refuted. Those that the solver could not decide are listed, one file for each file of rules.
func TestTables(t *testing.T) {
	eachFile(t, func(t *testing.T, name, source string, table *Table) {
		t.Parallel()
		var undecided string
		for _, rule := range table.Rules() {
			j := newJob(t.Context(), math.MaxInt)
			j.rigour, j.isTrusted = builtInRigour, true
			for _, c := range table.clauses() {
				if c.rule != rule {
					continue
				}
				if fault := j.check(c); fault != nil {
					t.Error(fault.Render(name, source))
				}
			}
			if types := j.coverage.types(false); types != "" {
				undecided += rule.Name + ": " + types + "\n"
			} else if j.coverage.types(true) == "" && !j.coverage.hasFloats {
				undecided += rule.Name + ": no instance was found\n"
			}
		}
		checkList(t, "testdata/undecided/"+strings.TrimSuffix(strings.ReplaceAll(name, "/", "-"), ".rules")+".txt", undecided)
	})
}

// checkList holds a file to a text. An empty list has no file.
func checkList(t *testing.T, path, want string) {
	listed, _ := os.ReadFile(path)
	var err error
	switch {
	case string(listed) == want:
	case !*update:
		t.Errorf("%s is out of date; run with -update. Not decided:\n%s", path, want)
	case want == "":
		err = os.Remove(path)
	default:
		err = os.WriteFile(path, []byte(want), 0o644)
	}
	if err != nil {
		t.Error(err)
	}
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
		for _, c := range table.clauses() {
			rewrites, err := c.compile()
			if err != nil {
				t.Error(err.Render(name, source))
			}
			for _, r := range rewrites {
				if again, _ := c.parse(follow(r.path, c.tokens(), c.families)); again == nil || again.variant != r.variant {
					t.Errorf("the path of a variant of %s leads to another", r.rule.Name)
				}
				if strings.HasPrefix(name, "simplify/") && r.result.kind == operation {
					t.Errorf("%s creates an instruction", r.rule.Name)
				}
			}
		}
	})
}

func TestIndexesAreFresh(t *testing.T) {
	for folder, generated := range map[string]string{"simplify": simplifyIndex, "combine": combineIndex} {
		switch fresh := generate(textOf(folder)); {
		case fresh == generated:
		case !*update:
			t.Errorf("%s.index is out of date; run go generate ./rules", folder)
		default:
			if err := os.WriteFile(folder+".index", []byte(fresh), 0o644); err != nil {
				t.Error(err)
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		load("simplify", simplifyIndex)
		load("combine", combineIndex)
	}
}
