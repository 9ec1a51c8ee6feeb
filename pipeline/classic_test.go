package pipeline

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestEveryClassicFlagGivesAPipelineThatOptTakes(t *testing.T) {
	table := Builtin()
	flags := slices.Concat(slices.Collect(maps.Keys(classicLevels)), slices.Collect(maps.Keys(classicAnalyses)), classicPlumbing)
	for name, successor := range retiredNames {
		if successor != "" {
			flags = append(flags, name)
		}
	}
	for row := range table.Rows() {
		if analysis, found := strings.CutPrefix(row.Name, "require<"); found {
			flags = append(flags, strings.TrimSuffix(analysis, ">"))
		} else if !row.IsPreset() {
			flags = append(flags, row.Name)
		}
	}
	for _, flag := range flags {
		for _, list := range [][]string{{flag, "dce"}, {"dce", flag, "globaldce", "analyze"}} {
			text, err := table.Classic(list)
			if err != nil {
				t.Fatalf("%q: %v", list, err)
			}
			if p, fault := table.parse(text); fault != nil || p.Warnings != nil {
				t.Errorf("%q gave %q: %v", list, text, fault)
			}
		}
	}
}

func TestEnablingCoroutinesKeepsTheLevel(t *testing.T) {
	extended, err := Builtin().EnableCoroutines().With().Extend("peephole", "dce")
	if err != nil {
		t.Fatal(err)
	}
	p, err := extended.Parse("default<O3>")
	if err != nil || !strings.Contains(p.String(), "coro-split,function(coro-elide)") {
		t.Fatal(p, err)
	}
	for s := range p.All() {
		if s.Name == "inline" && s.Args.optLevel != "O3" {
			t.Errorf("the inliner runs at level %q", s.Args.optLevel)
		}
	}
}
