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
		if got := DataLayout(triple); !strings.Contains(string(output), `datalayout = "`+got+`"`) {
			t.Errorf("%s: got %q, but opt prints\n%s", triple, got, output)
		}
	}
	if got := DataLayout("unknown-unknown-linux"); got != "" {
		t.Errorf("an unknown architecture has layout %q", got)
	}
}
