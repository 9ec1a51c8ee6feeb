package repair

import (
	"errors"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline"
)

func TestPipelinesAsTyped(t *testing.T) {
	table := pipeline.Builtin()
	for _, c := range []struct{ typed, want, notice string }{
		{"sroa,gvn", "sroa,gvn", ""},
		{"  ", "", ""},
		{" sroa, gvn\n dce\tadce ", "sroa,gvn,dce,adce", ""},
		{"function (\n  sroa < modify-cfg >\n  gvn<no-pre no-load-pre>\n)\nglobaldce", "function(sroa<modify-cfg>,gvn<no-pre;no-load-pre>),globaldce", ""},
		{`"sroa,gvn"`, "sroa,gvn", ""},
		{"‘sroa’, “gvn”\u00A0`dce`", "sroa,gvn,dce", ""},
		{"default&lt;O2&gt;", "default<O2>", ""},
		{"passes=sroa", "sroa", ""},
		{"-passes='sroa, gvn'", "sroa,gvn", ""},
		{"–passes=sroa, gvn a.ll", "sroa,gvn", ""},
		{"-passes='sroa,\n  gvn'", "sroa,gvn", ""},
		{"$ build/bin/opt-22 -S --passes 'default<O1>' a.ll -o - | less -R", "default<O1>", ""},
		{`C:\llvm\opt.exe -p sroa a.ll`, "sroa", ""},
		{"clang -O1 -S -emit-llvm a.c -o - | opt -O3 -S", "default<O3>", ""},
		{"opt -S \\\n  -passes=dce \\\n  a.ll", "dce", ""},
		{"opt -S a.ll", "", ""},
		{"; RUN: opt < %s -passes=instcombine -S | FileCheck %s --check-prefix=A", "instcombine", ""},
		{"; RUN: opt -S < %s \\\n; RUN:   -passes=gvn 2>&1 | FileCheck %s", "gvn", ""},
		{"0.\tProgram arguments: /opt/llvm/bin/opt -o /app/out.s -S -passes=function(gvn<no-pre;no-load-pre>) <source>", "function(gvn<no-pre;no-load-pre>)", ""},
		{"0. Program arguments: clang -O2 -c a.c", "default<O2>", "-c"},
		{"opt -passes=gvn -enable-magic=1 -debug", "gvn", "-debug is a flag of opt's that has no effect"},
		{"opt -O2 -passes=gvn", "gvn", "default<O2>"},
		{"-mem2reg -O2 -gvn", "function(mem2reg),default<O2>,function(gvn)", ""},
		{"opt -enable-new-pm=0 -basicaa -loop-unswitch -functionattrs a.ll", "function(loop(simple-loop-unswitch<nontrivial>)),cgscc(function-attrs)", ""},
		{"-analyze -loops", "print<loops>", ""},
		{"-O2 -dce -std-link-opts -disable-opt", "dce", ""},
		{"-loop-reroll -dce", "dce", "-loop-reroll"},
		{"-O1 -enable-coroutines", "-passes='default<O1>' -enable-coroutines", ""},
		{"-passes='default<O1>' -enable-coroutines", "-passes='default<O1>' -enable-coroutines", ""},
		{"-enable-coroutines -coro-early", "coro-early", ""},

		{"-passes=loop-unroll -unroll-count=2", "-passes=loop-unroll -unroll-count=2", ""},
		{"--unroll-count 0x2\n-p loop-unroll", "-passes=loop-unroll -unroll-count=2", ""},
		{"sroa, loop-unroll -unroll-runtime=1", "-passes=sroa,loop-unroll -unroll-runtime", ""},
		{"-O3 -mattr=+a -mtriple x86_64 -mattr=-b", "-passes='default<O3>' -mattr=+a,-b -mtriple=x86_64", ""},
		{"-mtriple=x86_64", "-passes= -mtriple=x86_64", ""},
		{"-passes=gvn -mcpu=\"a'; b\"", `-passes=gvn -mcpu='a'\''; b'`, ""},
		{"-passes=gvn -unroll-count=many", "gvn", "whole number"},
		{"-passes=gvn -mcpu=native", "gvn", "name of a processor"},
		{"-passes=gvn -o x.ll -pass-remarks-output=x.yaml", "gvn", "-pass-remarks-output=x.yaml is a flag of opt's that has no effect"},
		{"-passes=gvn -max-growth=9999", "gvn", "no flag"},

		{"(opt -passes=gvn)", "gvn", ""},
		{"x=$(opt -passes='function(gvn)' a.ll)", "function(gvn)", ""},
		{"-passes=gvn<a.ll", "gvn", ""},
		{"opt -passes=gvn<no-pre><a.ll>b.ll 2>&1", "gvn<no-pre>", ""},
		{"opt -passes=gvn>b.ll&&ls -O2", "gvn", ""},
		{"opt -passes=gvn; echo -O2", "gvn", ""},
		{"> opt -passes=gvn", "gvn", ""},
		{"# opt -passes=gvn", "gvn", ""},
		{`C:\>opt -passes=gvn`, "gvn", ""},
		{"> -passes=gvn", "gvn", ""},
		{"sroa;gvn<no-pre;no-load-pre>;", "sroa,gvn<no-pre;no-load-pre>", ""},
		{"opt -passes=sroa;gvn a.ll", "sroa,gvn", ""},
		{`2.	Running pass "function(instcombine<max-iterations=1;no-verify-fixpoint>)" on module "a.ll"`, "function(instcombine<max-iterations=1;no-verify-fixpoint>)", ""},
		{"gvn<no-scalar-pre>", "gvn<no-pre>", "as LLVM 22 does"},
		{"sroa<no-such-thing>,loop-rotate<check-exit-count;header-duplication>", "sroa,loop-rotate<header-duplication>", "Dropped the parameter no-such-thing"},
	} {
		got := Pipeline(table, c.typed)
		notices := strings.Join(got.Notices, " ")
		if got.String() != c.want || (notices == "") != (c.notice == "") || !strings.Contains(notices, c.notice) {
			t.Errorf("%q gave %q with notices %q, want %q", c.typed, got, notices, c.want)
		}
	}
}

func TestAFaultIsPlacedInWhatWasTyped(t *testing.T) {
	table := pipeline.Builtin()
	for _, c := range []struct{ before, fault, after, suggestion string }{
		{"sroa  gvn ", "instcombin", " dce", "sroa,gvn,instcombine,dce"},
		{"opt -S -passes='sroa, ", "globaldce", "' a.ll", "function(sroa),globaldce"},
		{"default&lt;", "o2", "&gt;", "default<O2>"},
		{"sroa gvn", ",", " ", "sroa,gvn"},
		{"-unroll-count=2 -passes=", "unroll", "", "-passes=loop-unroll -unroll-count=2"},
		{"sroa ", "cse", "", "sroa,early-cse"},
	} {
		typed := c.before + c.fault + c.after
		passes := Pipeline(table, typed)
		_, err := table.Parse(passes.Text)
		fault, ok := errors.AsType[*diag.Error](passes.Place(typed, err))
		if !ok || typed[:fault.Start] != c.before || typed[fault.Start:fault.End] != c.fault || fault.Suggestion != c.suggestion {
			t.Errorf("%q gave %#v", typed, fault)
		}
	}
}

func TestAMisspeltFlag(t *testing.T) {
	table := pipeline.Builtin()
	for typed, want := range map[string]string{
		"opt -S -mem2reg -instcombin a.ll":   "-mem2reg -instcombine",
		"-passes=loop-unroll -unrol-count=2": "-passes=loop-unroll -unroll-count=2",
	} {
		found := Pipeline(table, typed)
		if again := Pipeline(table, found.Editable()); found.Text == "" || found.Mended() != want || again.Mended() != want {
			t.Errorf("%q runs %q, and is mended as %q and then %q", typed, found.Text, found.Mended(), again.Mended())
		}
	}
	_, err := Exact(table, "-passes=gvn -unrol-count=2")
	if fault, ok := errors.AsType[*diag.Error](err); !ok || fault.Start != 12 || fault.Suggestion != "-passes=gvn -unroll-count=2" {
		t.Errorf("without repairs: %#v", err)
	}
}

func TestFindPipeline(t *testing.T) {
	for text, want := range map[string]string{
		"It's `opt -passes=gvn` that's wrong, not `opt -passes=dce`.":                                       "gvn",
		"opt crashes here.\nI can't see why, with -passes=sroa,dce.":                                        "sroa,dce",
		"> $ opt -S \\\n>   -passes=licm a.ll":                                                              "licm",
		"; RUN: llvm-as < %s\n; RUN: opt -passes=adce < %s\n":                                               "adce",
		"opt -O2 fails here.\n```\n$ opt -passes=dce a.ll; echo $?\n```":                                    "dce",
		"With `opt -O2`, or just `opt -passes=gvn`:":                                                        "gvn",
		"opt -O2 is wrong but -O1 is not":                                                                   "default<O2>",
		"Like opt -O3 did:\n; bin/opt -passes=adce a.ll":                                                    "adce",
		"1. Running pass \"gvn\" on function \"f\"\n2. Running pass \"function(sroa,gvn)\" on module \"a\"": "function(sroa,gvn)",
		"@usage = constant [12 x i8] c\"run opt -O2 \"":                                                     "",
		"; Function Attrs: optnone\ndeclare void @opt() \"no-passes\"=\"1\"":                                "",
	} {
		if got, _ := FindPipeline(pipeline.Builtin(), text); got.Text != want {
			t.Errorf("%q gave %q, want %q", text, got.Text, want)
		}
	}
}
