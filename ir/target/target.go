// Package target knows the data layout that opt infers for a module that names a
// target triple but no layout. A layout that a module does give is never changed.
package target

import (
	_ "embed"
	"strings"
)

//go:generate sh -c "./generate.sh >layouts.txt"

// layouts has lines of an architecture, a system and their data layout.
//
//go:embed layouts.txt
var layouts string

// DataLayout returns the default data layout of a triple, or "" if its architecture is unknown.
func DataLayout(triple string) string {
	arch := Arch(triple)
	for _, system := range []string{system(triple), "linux"} {
		for line := range strings.Lines(layouts) {
			if layout, ok := strings.CutPrefix(line, arch+" "+system+" "); ok {
				return strings.TrimSpace(layout)
			}
		}
	}
	return ""
}

// Arch returns the architecture of a triple under one name for all its
// spellings and versions: "aarch64" for arm64, "arm" for thumbv7m, "i386" for i686.
func Arch(triple string) string {
	arch, _, _ := strings.Cut(triple, "-")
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

// system returns the name in the table of the system whose conventions a triple follows.
func system(triple string) string {
	has := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(triple, "-"+word) {
				return true
			}
		}
		return false
	}
	switch {
	case has("darwin", "macos", "ios", "tvos", "watchos", "xros", "macho"):
		return "darwin"
	case Arch(triple) == "i386" && has("mingw", "cygwin", "windows-gnu", "windows-cygnus"):
		return "windows-gnu"
	case has("windows", "win32", "mingw", "cygwin", "uefi"):
		return "windows"
	case has("gnux32", "muslx32"):
		return "linux-gnux32"
	case has("aix"):
		return "aix"
	case has("emscripten"):
		return "emscripten"
	}
	return "linux"
}
