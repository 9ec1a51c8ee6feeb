package intrinsic

import (
	"reflect"
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	for name, want := range map[string]ID{
		"llvm.memcpy.p0.p0.i64":        Memcpy,
		"llvm.memcpy.inline.p0.p0.i64": MemcpyInline,
		"llvm.umax":                    UMax,
		"llvm.assume":                  Assume,
		"llvm.assume.i1":               None,
		"llvm.umaximum":                None,
		"llvm.x86.sse2.pause":          None,
		"llvm.":                        None,
		"memcpy":                       None,
	} {
		if got := Lookup(name); got != want {
			t.Errorf("Lookup(%q) = %q, want %q", name, got, want)
		}
	}
	for id, name := range names {
		if got := Lookup(name); got != ID(id) {
			t.Errorf("Lookup(%q) = %q", name, got)
		}
	}
}

func TestSpec(t *testing.T) {
	want := Spec{
		Name:       "llvm.ctlz",
		Result:     Pattern{Kind: KindAnyInt},
		Params:     []Pattern{{Kind: KindSame}, {Kind: KindInt, N: 1}},
		Overloads:  1,
		FuncAttrs:  "nocallback nofree nosync nounwind speculatable willreturn memory(none)",
		ParamAttrs: []string{"", "immarg"},
	}
	if got := Ctlz.Spec(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestEveryRowParses(t *testing.T) {
	var valid func(p Pattern) bool
	valid = func(p Pattern) bool {
		ok := int(p.Kind) < len(kindNames)
		for _, arg := range p.Args {
			ok = ok && valid(arg)
		}
		return ok
	}
	for line := range strings.Lines(table) {
		name, _, _ := strings.Cut(line, "\t")
		if spec, found := Find(prefix + name); !found || !valid(Pattern{Args: append(spec.Params, spec.Result)}) {
			t.Errorf("bad row %q", line)
		}
	}
}
