package target

import (
	"os/exec"
	"regexp"
	"testing"
)

var availability = regexp.MustCompile(`(not)? available: '([^']+)'`)

// Most of these triples are not rows of the table, but lie between its rows.
func TestLibraryHasWhatLLVMKnowsOf(t *testing.T) {
	for _, triple := range []string{
		"", "x86_64", "x86_64-linux-gnu", "x86_64-pc-linux-gnu", "x86_64-pc-linux-gnux32", "riscv64-unknown-linux-musl",
		"armv7-unknown-linux-gnueabihf", "armv7-unknown-linux-androideabi19", "aarch64-unknown-linux-android24",
		"aarch64-unknown-linux-android34", "x86_64-apple-darwin8", "x86_64-apple-darwin23.1.0", "i386-apple-macosx10.8.0",
		"arm64-apple-macosx15.0.0", "thumbv7-apple-ios6.0", "arm64-apple-ios17.0", "x86_64-apple-ios8.0-simulator",
		"arm64-apple-tvos17", "arm64_32-apple-watchos9", "arm64-apple-xros2", "arm64-apple-driverkit20", "i686-pc-win32",
		"i386-pc-windows-msvc18", "x86_64-pc-windows-msvc17", "x86_64-pc-windows-msvc19.44.0", "aarch64-pc-windows-msvc",
		"thumbv7-pc-windows-msvc", "x86_64-w64-windows-gnu", "x86_64-pc-windows-cygnus", "x86_64-unknown-uefi",
		"x86_64-unknown-freebsd14.0", "x86_64-unknown-netbsd", "x86_64-unknown-openbsd", "x86_64-unknown-fuchsia",
		"sparcv9-sun-solaris2.11", "powerpc64-ibm-aix7.2", "s390x-ibm-zos", "x86_64-sie-ps5", "wasm32-unknown-wasip1",
		"wasm32-unknown-emscripten", "thumbv7m-unknown-none-eabi", "avr", "nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa",
		"dxil-pc-shadermodel6.3-library", "spirv64-unknown-unknown", "newchip-acme-newos",
	} {
		output, err := exec.Command("llvm-tli-checker-22", "--dump-tli", "--triple="+triple).Output()
		lines := availability.FindAllStringSubmatch(string(output), -1)
		if err != nil || len(lines) == 0 {
			t.Fatalf("%q: no list of functions: %v", triple, err)
		}
		library := Of(triple).Library
		for _, line := range lines {
			if name, want := line[2], line[1] == ""; library.Has(name) != want {
				t.Errorf("%q has %s: got %v, want %v", triple, name, !want, want)
			}
		}
	}
}

func TestATripleWithoutVendorKeepsItsSystemsLimits(t *testing.T) {
	if library := Of("x86_64-windows-msvc").Library; library.Has("chown") || !library.Has("strlen") {
		t.Error("Windows has strlen, and no chown")
	}
}

func TestLibraryTypes(t *testing.T) {
	type types struct {
		intBits, longBits, precision int
		extends                      bool
	}
	for triple, want := range map[string]types{
		"":                          {32, 0, 0, false},
		"x86_64-pc-linux-gnu":       {32, 64, 64, false},
		"x86_64-pc-linux-gnux32":    {32, 32, 64, false},
		"x86_64-pc-windows-msvc":    {32, 32, 53, false},
		"arm64-apple-macosx15":      {32, 64, 53, false},
		"aarch64-unknown-linux-gnu": {32, 64, 113, false},
		"s390x-ibm-linux":           {32, 64, 113, true},
		"msp430":                    {16, 32, 53, false},
	} {
		l := Of(triple).Library
		if got := (types{l.IntBits, l.LongBits, l.LongDoublePrecision, l.ExtendsIntArguments}); got != want {
			t.Errorf("%q: got %+v, want %+v", triple, got, want)
		}
	}
}
