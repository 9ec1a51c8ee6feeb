package pipeline_test

import (
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
)

var builtin = pipeline.Builtin()

func mustParse(t *testing.T, table pipeline.Table, text string) *pipeline.Pipeline {
	t.Helper()
	p, err := table.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return p
}

var nestings = [][2]string{
	{"instcombine,sroa,gvn", "function(instcombine,sroa,gvn)"},
	{"globaldce,sroa,gvn", "globaldce,function(sroa),function(gvn)"},
	{"globaldce,inline,indvars", "globaldce,cgscc(inline),function(loop(indvars))"},
	{"inline,sroa,indvars", "cgscc(inline,function(sroa),function(loop(indvars)))"},
	{"licm,indvars", "function(loop-mssa(licm,indvars))"},
	{"indvars,licm", "function(loop(indvars,licm))"},
	{"loop(indvars),dce", "function(loop(indvars),dce)"},
	{"module(module(function(function(loop(loop(indvars))))))", "function(loop(indvars))"},
	{"devirt<0x10>(cgscc(inline),sroa)", "cgscc(devirt<16>(inline,function(sroa)))"},
	{"cgscc(function<eager-inv;no-rerun;>(dce))", "cgscc(function<eager-inv;no-rerun>(dce))"},
	{"verify,print,cgscc(verify)", "verify,print,cgscc(function(verify))"},
	{"require<domtree>,invalidate<all>", "function(require<domtree>,invalidate<all>)"},
	{"print<memoryssa><>,print<da><normalized-results>", "function(print<memoryssa>,print<da><normalized-results>)"},
	{"coro-cond(dce)", "coro-cond(function(dce))"},
	{"inliner-wrapper", "cgscc(inline<only-mandatory>,inline)"},
	{"lower-allow-check<cutoffs[1|2]=3>", "function(lower-allow-check<cutoffs[1|2]=3>)"},
	{"default<O0>", "function(ee-instrument),always-inline,coro-cond(coro-early,cgscc(coro-split),coro-cleanup,globaldce),alloc-token,function(annotation-remarks)"},
}

func TestNesting(t *testing.T) {
	for _, c := range nestings {
		if got := mustParse(t, builtin, c[0]).String(); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

// In each text, the fault lies between the bars.
var faults = []struct{ text, message, suggestion string }{
	{"||", "empty", ""},
	{"|instcombin|,dce", "unknown pass 'instcombin'", "instcombine,dce"},
	{"|gnv|", "unknown pass", "gvn"},
	{"|mem2regg|,simplfycfg<keep-loop>", "unknown pass", "mem2reg,simplifycfg<keep-loops>"},
	{"|frobnicate|", "unknown pass", ""},
	{"|Mem2Reg|", "unknown pass", "mem2reg"},
	{"|SROAPass|", "C++ class of the pass sroa", "sroa"},
	{"|PromotePass|", "C++ class", "mem2reg"},
	{"|constprop|", "old name", "instsimplify"},
	{"|functionattrs|", "old name", "function-attrs"},
	{"sroa,|loop-unswitch|", "old name", "sroa,simple-loop-unswitch<nontrivial>"},
	{"|loop-reroll|", "was removed", ""},
	{"|domtree|", "an analysis", "print<domtree>"},
	{"|memdep|", "an analysis", "require<memdep>"},
	{"|O2|", "optimization level", "default<O2>"},
	{"dce,|-Os|", "optimization level", "function(dce),default<Os>"},
	{"|-passes=dce|", "not flags", "dce"},
	{"|machine-cse|", "code generator", ""},
	{"|require<domtre>|", "no analysis 'domtre'", "require<domtree>"},
	{"|print<nothing>|", "no analysis", ""},
	{"|fucntion|(dce)", "unknown manager", "function(dce)"},

	{"sroa,|globaldce|", "globaldce is a module pass, but sroa made this a function pipeline", "function(sroa),globaldce"},
	{"licm,|sroa|", "licm made this a loop pipeline", "loop-mssa(licm),sroa"},
	{"licm,|globaldce|", "a module pass", "function(loop-mssa(licm)),globaldce"},
	{"mem2reg,|default<O2>|", "a module pass", "function(mem2reg),default<O2>"},
	{"function(sroa,|inline|,dce)", "inside function(...)", "function(sroa),inline,function(dce)"},
	{"function(|cgscc|(inline))", "belongs in a cgscc pipeline", "cgscc(inline)"},
	{"globaldce,|loop|(indvars)", "belongs in a function pipeline", "globaldce,function(loop(indvars))"},
	{"globaldce,|require<domtree>|", "belongs in a function pipeline", "globaldce,function(require<domtree>)"},
	{"|function|,dce,sroa", "needs passes", "function(dce,sroa)"},
	{"|sroa|(gvn)", "cannot hold", "sroa,gvn"},
	{"|default|(O2)", "between '<' and '>'", "default<O2>"},
	{"|devirt|(inline)", "number of times", "devirt<4>(inline)"},
	{"|function<no-rerun>|(dce)", "only inside cgscc", "function(dce)"},
	{"dce,|function<eager-inv>|(dce)", "no parameters", "dce,function(dce)"},

	{"function|(|loop(licm)", "never closed", "function(loop-mssa(licm))"},
	{"function(sroa)|)|", "closes nothing", "function(sroa)"},
	{"function|()|", "expected a pass", ""},
	{"function(sroa)||gvn", "expected ','", "function(sroa),gvn"},
	{"|sroa<modify-cfg>gvn|", "expected ','", "sroa<modify-cfg>,gvn"},
	{"sroa|,|", "after ','", "sroa"},
	{"sroa,|,|gvn", "before ','", "sroa,gvn"},
	{"sroa,| |gvn, dce", "spaces", "sroa,gvn,dce"},
	{"sroa|\n |gvn", "commas", "sroa,gvn"},
	{"sroa|<|modify-cfg,gvn<pre>", "never closed", "sroa<modify-cfg>,gvn<pre>"},
	{"gvn<pre|,|memdep>", "separated by ';'", "gvn<pre;memdep>"},

	{"sroa<|foo|>", "no parameter 'foo'", ""},
	{"gvn<pre;| load-pre|>", "no parameter", "gvn<pre;load-pre>"},
	{"gvn<|;|pre>", "expected a parameter", "gvn<pre>"},
	{"dce|<x>|", "takes no parameters", "dce"},
	{"sroa<modify-cfg|;preserve-cfg|>", "only one", "sroa<modify-cfg>"},
	{"instcombine<max-iterations=|two|>", "whole number", ""},
	{"instcombine<max-iterations=|-1|>", "negative", ""},
	{"instcombine<|max-iteration=2|>", "no parameter", "instcombine<max-iterations=2>"},
	{"default<|o2|>", "no parameter", "default<O2>"},
	{"default<|02|>", "no parameter", "default<O2>"},
	{"default<|O4|>", "no parameter", ""},
	{"|default|", "needs an optimization level", "default<O2>"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		_, err := builtin.Parse(strings.ReplaceAll(c.text, "|", ""))
		var fault *diag.Error
		if !errors.As(err, &fault) {
			t.Errorf("%s: got %v", c.text, err)
			continue
		}
		if fault.Start != strings.Index(c.text, "|") || fault.End != strings.LastIndex(c.text, "|")-1 ||
			!strings.Contains(fault.Message, c.message) || fault.Suggestion != c.suggestion {
			t.Errorf("%s: got %+v", c.text, *fault)
		}
	}
}

func TestBadParameterListsTheGoodOnes(t *testing.T) {
	_, err := builtin.Parse("instcombine<foo>")
	if got, want := err.(*diag.Error).Note, "instcombine takes max-iterations=N, [no-]verify-fixpoint; this one may be newer than LLVM 22"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLimits(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("function(", 5000):            "200 deep",
		strings.Repeat("default<O3>,", 5000) + "dce": "20000 steps",
	} {
		if _, err := builtin.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLicmOutsideLoopMSSAGetsTheStringThatOptNeeds(t *testing.T) {
	for text, want := range map[string]string{
		"licm":                        "",
		"loop-mssa(loop(licm))":       "",
		"mem2reg,licm":                "mem2reg,loop-mssa(licm)",
		"loop-rotate,licm":            "loop-mssa(loop-rotate,licm)",
		"globaldce,licm":              "globaldce,function(loop-mssa(licm))",
		"loop(licm),loop(licm)":       "loop-mssa(licm),loop-mssa(licm)",
		"loop(loop-unroll-full,licm)": "loop(loop-unroll-full),loop-mssa(licm)",
	} {
		got := ""
		for _, w := range mustParse(t, builtin, text).Warnings {
			if w.Kind == pipeline.NeedsMemorySSA {
				got += w.Suggestion
			}
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestMissingPassesGiveOneWarning(t *testing.T) {
	p := mustParse(t, builtin, "default<O2>,newgvn,gvn-sink,newgvn")
	if len(p.Warnings) != 1 || !strings.HasSuffix(p.Warnings[0].Message, "skipped: newgvn, gvn-sink") {
		t.Errorf("got %+v", p.Warnings)
	}
	if err, _ := p.Strict().(*diag.Error); err == nil || err.Start != len("default<O2>,") {
		t.Errorf("Strict gave %+v", err)
	}
	if err := mustParse(t, builtin, "default<O2>").Strict(); err != nil {
		t.Errorf("Strict refused a preset: %v", err)
	}
}

func TestNoLevelSkipsAPass(t *testing.T) {
	for _, level := range []string{"O0", "O1", "O2", "O3", "Os", "Oz"} {
		if warnings := mustParse(t, builtin, "default<"+level+">").Warnings; len(warnings) > 0 {
			t.Errorf("%s: %+v", level, warnings)
		}
	}
}

func TestArgs(t *testing.T) {
	args := func(text string) pipeline.Args {
		return mustParse(t, builtin, "function("+text+")").Steps[0].Steps[0].Args
	}
	cfg, unroll := args("simplifycfg<switch-to-lookup;no-speculate-blocks>"), args("loop-unroll<O1;O3;partial;no-partial;full-unroll-max=0x10>")
	got := []any{
		cfg.Bool("keep-loops"), cfg.Bool("switch-to-lookup"), cfg.Bool("speculate-blocks"), cfg.Int("bonus-inst-threshold"),
		unroll.Text("level"), unroll.BoolOr("partial", true), unroll.BoolOr("runtime", true), unroll.Given("runtime"), unroll.Int("full-unroll-max"),
		args("sroa").Text("mode"), args("sroa").PresetLevel(), args("function-simplification<Os>").PresetLevel(),
		mustParse(t, builtin, "internalize<preserve-gv=a;preserve-gv=b>").Steps[0].Args.All("preserve-gv"),
	}
	want := []any{true, true, false, 1, "O3", false, true, false, 16, "modify-cfg", "", "Os", []string{"a", "b"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExtend(t *testing.T) {
	table, err := builtin.Extend("late-loop-optimizations", "no-op-loop")
	if err != nil {
		t.Fatal(err)
	}
	if got := mustParse(t, table, "default<O0>").String(); !strings.Contains(got, "always-inline,function(loop(no-op-loop)),coro-cond") {
		t.Errorf("got %s", got)
	}
	for _, bad := range [][2]string{{"peephole", "globaldce"}, {"pipeline-start", "default<O1>"}, {"nowhere", "dce"}} {
		if _, err := builtin.Extend(bad[0], bad[1]); err == nil {
			t.Errorf("%s took %s", bad[0], bad[1])
		}
	}
}

func TestComplete(t *testing.T) {
	for _, c := range []struct{ text, word, has, lacks string }{
		{"|", "", "default<O2>", "default"},
		{"sroa,gl|ob,dce", "glob", "indvars", "globaldce"},
		{"function(dce),|", "", "globaldce", "loop("},
		{"function(loop(indvars),sr|<modify-cfg>)", "sr", "loop-mssa(", "cgscc("},
		{"loop-mssa(li|", "li", "licm", "sroa"},
		{"gvn<pre;no-|l>", "no-l", "no-load-pre", "gvn"},
		{"instcombine<|", "", "max-iterations=", "pre"},
		{"print<memoryssa><|", "", "no-ensure-optimized-uses", "print"},
		{"dce,print<lo|>", "print<lo>", "print<loops>", "require<ddg>"},
	} {
		text := strings.Replace(c.text, "|", "", 1)
		got := builtin.Complete(text, strings.Index(c.text, "|"))
		offers := func(word string) bool {
			return slices.ContainsFunc(got.Items, func(item pipeline.Completion) bool { return item.Text == word && item.Summary != "" })
		}
		if text[got.Start:got.End] != c.word || !offers(c.has) || offers(c.lacks) {
			t.Errorf("%s: replaces %q; offers %s: %v; offers %s: %v", c.text, text[got.Start:got.End], c.has, offers(c.has), c.lacks, offers(c.lacks))
		}
	}
}

// Whatever is typed, ranges lie within the text, and a suggestion or a printed form parses.
func TestDamagedStrings(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	scraps := []string{"", ",", "(", ")", "<", ">", "><", ";", "=", " ", "@", "-", "\u00a0", "\xff", "no-", "licm", "function", "devirt", "print"}
	for range 3000 {
		text := nestings[rng.IntN(len(nestings))][0]
		for range 1 + rng.IntN(3) {
			at := rng.IntN(len(text) + 1)
			text = text[:at] + scraps[rng.IntN(len(scraps))] + text[min(at+rng.IntN(4), len(text)):]
		}
		inText := func(start, end int) bool { return 0 <= start && start <= end && end <= len(text) }
		if c := builtin.Complete(text, rng.IntN(len(text)+1)); !inText(c.Start, c.End) {
			t.Errorf("%q: completes %d to %d", text, c.Start, c.End)
		}
		p, err := builtin.Parse(text)
		if fault, failed := errors.AsType[*diag.Error](err); !failed {
			mustParse(t, builtin, p.FullString())
		} else if !inText(fault.Start, fault.End) {
			t.Errorf("%q: got %+v", text, *fault)
		} else if fault.Suggestion != "" {
			mustParse(t, builtin, fault.Suggestion)
		}
	}
}
