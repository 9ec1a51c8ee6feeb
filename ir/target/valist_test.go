package target

import "testing"

func TestVAList(t *testing.T) {
	for triple, want := range map[string]VAList{
		"":                          SysVVAList,
		"x86_64-apple-macosx14":     SysVVAList,
		"amd64-unknown-freebsd":     SysVVAList,
		"x86_64-w64-mingw32":        PointerVAList,
		"aarch64-pc-windows-msvc":   PointerVAList,
		"arm64-apple-ios":           PointerVAList,
		"riscv64-unknown-linux-gnu": PointerVAList,
		"wasm32-wasi":               PointerVAList,
		"aarch64-unknown-linux-gnu": OtherVAList,
	} {
		if got := ParseTriple(triple).VAList(); got != want {
			t.Errorf("%q has the shape %d, want %d", triple, got, want)
		}
	}
}
