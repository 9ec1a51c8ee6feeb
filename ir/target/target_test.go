package target

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDataLayoutIsWhatOptInfers(t *testing.T) {
	for _, triple := range []string{
		"x86_64-unknown-linux-gnu", "x86_64-apple-macosx15.0", "x86_64-pc-windows-msvc19.1", "x86_64-w64-mingw32",
		"i686-pc-linux-gnu", "i386-pc-windows-msvc", "i686-w64-windows-gnu", "arm64-apple-ios", "aarch64-linux-android",
		"thumbv7m-none-eabi", "armv7-unknown-linux-gnueabihf", "wasm32-unknown-wasi", "riscv64-unknown-elf", "ppc64le-linux",
	} {
		opt := exec.Command("opt-22", "-S", "-mtriple="+triple)
		output, err := opt.Output()
		if err != nil {
			t.Fatal(err)
		}
		if got := ParseTriple(triple).DataLayout(); !strings.Contains(string(output), `datalayout = "`+got+`"`) {
			t.Errorf("%s: got %q, but opt prints\n%s", triple, got, output)
		}
	}
	if got := ParseTriple("unknown-unknown-linux").DataLayout(); got != "" {
		t.Errorf("an unknown architecture has layout %q", got)
	}
}

func TestParseTriple(t *testing.T) {
	for text, want := range map[string]Triple{
		"":                          {},
		"x86_64-linux-gnu":          {Arch: "x86_64", System: "linux", Environment: "gnu", lacksVendor: true},
		"arm64-apple-macosx14.2.0":  {Arch: "aarch64", System: "macos", Version: Version{14, 2}},
		"x86_64-apple-darwin13":     {Arch: "x86_64", System: "darwin", Version: Version{13}},
		"i686-pc-win32":             {Arch: "i386", System: "windows", Environment: "msvc"},
		"thumbv7m-none-eabi":        {Arch: "arm", isThumb: true},
		"armv7-linux-androideabi21": {Arch: "arm", System: "linux", Environment: "android", environmentVersion: Version{21}, lacksVendor: true},
		"nvptx64-nvidia-cuda":       {Arch: "nvptx64"},
	} {
		if got := ParseTriple(text); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
