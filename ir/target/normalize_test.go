package target

import "testing"

func TestNormalize(t *testing.T) {
	for triple, want := range map[string]string{
		"aarch64-linux-gnu":        "aarch64-unknown-linux-gnu",
		"x86_64":                   "x86_64",
		"x86_64--":                 "x86_64-unknown-unknown",
		"x86_64--linux":            "x86_64-unknown-linux",
		"arm-none-eabi":            "arm-unknown-none-eabi",
		"arm-eabi":                 "arm-unknown-unknown-eabi",
		"x86_64-w64-mingw32":       "x86_64-w64-windows-gnu",
		"i686-pc-win32":            "i686-pc-windows-msvc",
		"x86_64-windows-gnu":       "x86_64-unknown-windows-gnu",
		"riscv64-unknown-elf":      "riscv64-unknown-unknown-elf",
		"wasm32-wasi":              "wasm32-unknown-wasi",
		"arm64-apple-macosx14.0.0": "arm64-apple-macosx14.0.0",
		"x86_64-pc-linux-gnu":      "x86_64-pc-linux-gnu",
	} {
		if got := Normalize(triple); got != want {
			t.Errorf("%s: got %s, want %s", triple, got, want)
		}
	}
}
