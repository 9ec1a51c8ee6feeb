package target

// This file takes a triple apart.

import (
	"slices"
	"strconv"
	"strings"
)

// Triple is a target triple, taken apart. Each part has one name for all its spellings.
type Triple struct {
	Arch        string  // "aarch64" for arm64, "arm" for thumbv7m, "i386" for i686; "" if the module names no target
	System      string  // "linux", "macos", "windows"; "" if there is none, or we do not know it
	Version     Version // of the system
	Environment string  // "gnu" for gnueabihf, "musl", "android", "msvc"; "" for any other

	environmentVersion Version // Android's API level, or the version of Microsoft's compiler
	isThumb            bool
	isX32              bool // x86-64 with 32-bit pointers
	lacksVendor        bool // the system stands where the vendor should
	format             string
}

// Version is a major and a minor number. It is zero if the triple gives none.
type Version [2]int

// Before reports whether a version is older than another.
func (v Version) Before(other Version) bool { return slices.Compare(v[:], other[:]) < 0 }

// A spelling is how a word of a triple starts, and the part's name.
type spelling struct{ prefix, name string }

var systems = []spelling{
	{"linux", "linux"}, {"darwin", "darwin"}, {"macosx", "macos"}, {"macos", "macos"}, {"ios", "ios"}, {"tvos", "tvos"},
	{"watchos", "watchos"}, {"xros", "xros"}, {"visionos", "xros"}, {"driverkit", "driverkit"}, {"bridgeos", "bridgeos"},
	{"windows", "windows"}, {"win32", "windows"}, {"mingw", "windows"}, {"cygwin", "windows"}, {"uefi", "uefi"},
	{"freebsd", "freebsd"}, {"netbsd", "netbsd"}, {"openbsd", "openbsd"}, {"solaris", "solaris"}, {"aix", "aix"},
	{"zos", "zos"}, {"fuchsia", "fuchsia"}, {"emscripten", "emscripten"}, {"wasi", "wasi"}, {"ps4", "ps4"}, {"ps5", "ps5"},
}

var environments = []spelling{
	{"gnu", "gnu"}, {"mingw", "gnu"}, {"musl", "musl"}, {"androideabi", "android"}, {"android", "android"},
	{"msvc", "msvc"}, {"cygnus", "cygnus"}, {"cygwin", "cygnus"}, {"itanium", "itanium"},
}

// ParseTriple accepts any text. The parts after the architecture may be missing, or in any order.
func ParseTriple(text string) Triple {
	words := strings.Split(text, "-")
	t := Triple{Arch: archName(words[0]), isThumb: strings.HasPrefix(words[0], "thumb")}
	words = words[1:]
	t.System, t.Version = find(systems, words)
	t.Environment, t.environmentVersion = find(environments, words)
	for _, word := range words {
		switch word {
		case "gnux32", "muslx32":
			t.isX32 = true
		case "elf", "macho":
			t.format = word
		}
	}
	if t.System == "windows" && t.Environment == "" {
		t.Environment = "msvc"
	}
	if len(words) > 0 {
		system, _ := find(systems, words[:1])
		t.lacksVendor = system != ""
	}
	return t
}

// find returns the name of the first word that has one of the spellings, and the version that follows it.
func find(spellings []spelling, words []string) (string, Version) {
	for _, word := range words {
		for _, s := range spellings {
			if rest, ok := strings.CutPrefix(word, s.prefix); ok {
				return s.name, parseVersion(rest)
			}
		}
	}
	return "", Version{}
}

func parseVersion(text string) (v Version) {
	for i, number := range strings.Split(text, ".") {
		if i < len(v) {
			v[i], _ = strconv.Atoi(number)
		}
	}
	return v
}

func archName(arch string) string {
	switch arch {
	case "arm64", "arm64e", "arm64ec":
		return "aarch64"
	case "arm64_32":
		return "aarch64_32"
	case "amd64", "x86_64h":
		return "x86_64"
	case "i486", "i586", "i686":
		return "i386"
	case "ppc", "ppc32":
		return "powerpc"
	case "ppc64", "ppc64le":
		return "powerpc" + arch[len("ppc"):]
	case "bpf":
		return "bpfel"
	case "sparc64":
		return "sparcv9"
	case "systemz":
		return "s390x"
	}
	switch {
	case !strings.HasPrefix(arch, "arm") && !strings.HasPrefix(arch, "thumb"):
		return arch
	case strings.Contains(arch, "eb"):
		return "armeb"
	}
	return "arm"
}

// IsX86 reports whether the architecture is x86, of either width.
func (t Triple) IsX86() bool { return t.Arch == "x86_64" || t.Arch == "i386" }

// IsARM reports whether the architecture is 32-bit ARM, Thumb included.
func (t Triple) IsARM() bool { return t.Arch == "arm" || t.Arch == "armeb" }

// IsThumb reports whether the architecture is ARM, and functions are in Thumb mode unless they say otherwise.
func (t Triple) IsThumb() bool { return t.isThumb }

// IsAArch64 reports whether the architecture is 64-bit ARM.
func (t Triple) IsAArch64() bool { return strings.HasPrefix(t.Arch, "aarch64") }

// IsWasm reports whether the architecture is WebAssembly.
func (t Triple) IsWasm() bool { return t.Arch == "wasm32" || t.Arch == "wasm64" }

// IsApple reports whether the system is one of Apple's.
func (t Triple) IsApple() bool {
	return slices.Contains([]string{"darwin", "macos", "ios", "tvos", "watchos", "xros", "driverkit", "bridgeos"}, t.System)
}

// IsCOFF reports whether object files have Windows' format.
func (t Triple) IsCOFF() bool { return (t.System == "windows" || t.System == "uefi") && t.format == "" }
