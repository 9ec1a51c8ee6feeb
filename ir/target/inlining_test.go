package target

import (
	"strings"
	"testing"
)

// written are options as "key=value key", in which "cpu" and "has" stand for the two usual keys.
type written string

func (w written) Lookup(key string) (string, bool) {
	spelled := strings.NewReplacer("cpu=", "target-cpu=", "has=", "target-features=").Replace(string(w))
	for _, each := range strings.Fields(spelled) {
		if name, value, _ := strings.Cut(each, "="); name == key {
			return value, true
		}
	}
	return "", false
}

func TestCanHost(t *testing.T) {
	for _, c := range []struct {
		arch           string
		caller, callee written
		want           bool
	}{
		{"x86_64", "cpu=x86-64 has=+avx2", "cpu=x86-64 has=+sse4.1", true},
		{"x86_64", "cpu=x86-64 has=+sse4.1", "cpu=x86-64 has=+avx2", false},
		{"x86_64", "cpu=x86-64 has=-sse2", "cpu=x86-64", false},
		{"x86_64", "cpu=x86-64", "cpu=x86-64 has=+slow-lea", true},
		{"x86_64", "cpu=haswell", "cpu=unheard-of", false},
		{"x86_64", "use-soft-float=true", "use-soft-float=false", false},
		{"arm64", "cpu=apple-m1 has=+sm4", "cpu=apple-m1 has=+crc", true},
		{"aarch64", "has=+sve", "has=+sve2", false},
		{"aarch64", "", "has=+execute-only", true},
		{"aarch64", "has=+execute-only", "", false},
		{"armv7", "has=+neon,+crc", "has=+neon", true},
		{"armv7", "has=+neon,+thumb-mode", "has=+neon", false},
		{"thumbv7", "has=+thumb-mode", "", true},
		{"thumbv7", "has=-thumb-mode", "", false},
		{"armv7", "has=+soft-float", "", false},
		{"armv7", "has=+mclass", "", false},
		{"riscv64", "has=+m,+v", "has=+m", true},
		{"riscv64", "cpu=sifive-u74 has=-d", "cpu=sifive-u74", false},
		{"wasm32", "cpu=generic has=+simd128", "cpu=mvp", true},
		{"amdgcn", "cpu=gfx900 has=-xnack", "has=+xnack", true},
		{"amdgcn", "has=+wavefrontsize64", "", false},
		{"amdgcn", "amdgpu-ieee=false", "", false},
		{"amdgcn", "amdgpu-ieee=true", "", true},
		{"mips", "mips16", "", false},
		{"s390x", "has=+vector", "", false},
		{"s390x", "has=+vector", "has=+vector", true},
	} {
		if got := ParseTriple(c.arch).CanHost(c.caller, c.callee); got != c.want {
			t.Errorf("on %s, CanHost(%q, %q) = %v", c.arch, c.caller, c.callee, got)
		}
	}
}

func TestComparePassing(t *testing.T) {
	for _, c := range []struct {
		arch  string
		a, b  written
		cargo Cargo
		want  Passing
	}{
		{"x86_64", "", "has=+avx", Cargo{HasFloat: true}, PassedAlike},
		{"x86_64", "", "has=+avx", Cargo{VectorBits: 128}, ProbablyAlike},
		{"x86_64", "", "has=+avx", Cargo{VectorBits: 256}, PassedOtherwise},
		{"x86_64", "has=+avx", "has=+avx512f", Cargo{VectorBits: 256}, ProbablyAlike},
		{"x86_64", "has=+avx", "has=+avx512f", Cargo{VectorBits: 512}, PassedOtherwise},
		{"x86_64", "has=-sse", "", Cargo{HasFloat: true}, PassedOtherwise},
		{"aarch64", "", "has=+sve", Cargo{VectorBits: 256}, PassedAlike},
		{"aarch64", "has=-fp-armv8", "", Cargo{HasFloat: true}, PassedOtherwise},
		{"wasm32", "", "has=+simd128", Cargo{VectorBits: 128}, PassedOtherwise},
		{"s390x", "", "has=+vector", Cargo{HasFloat: true}, PassedOtherwise},
		{"s390x", "", "has=+vector", Cargo{}, PassedAlike},
	} {
		if got := ParseTriple(c.arch).ComparePassing(c.a, c.b, c.cargo); got != c.want {
			t.Errorf("on %s, ComparePassing(%q, %q, %+v) = %v, want %v", c.arch, c.a, c.b, c.cargo, got, c.want)
		}
	}
}
