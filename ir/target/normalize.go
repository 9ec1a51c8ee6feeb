package target

import (
	"slices"
	"strings"
)

// vendorless are the words that follow the architecture in a triple that leaves out its vendor.
var vendorless = []string{
	"aix", "amdhsa", "cuda", "cygwin", "darwin", "eabi", "elf", "emscripten", "freebsd", "fuchsia", "gnu", "ios",
	"linux", "macos", "mingw", "netbsd", "none", "openbsd", "solaris", "uefi", "wasi", "win32", "windows",
}

// Normalize spells out the usual short forms of a triple as opt's -mtriple does: x86_64-linux-gnu becomes
// x86_64-unknown-linux-gnu. It does not reorder a triple whose parts are in the wrong places.
func Normalize(triple string) string {
	parts := strings.Split(triple, "-")
	if len(parts) == 1 {
		return triple
	}
	if len(parts) < 4 && slices.ContainsFunc(vendorless, func(word string) bool { return strings.HasPrefix(parts[1], word) }) {
		parts = slices.Insert(parts, 1, "")
	}
	if len(parts) == 3 {
		switch system := parts[2]; {
		case strings.HasPrefix(system, "mingw"):
			parts = append(parts[:2], "windows", "gnu")
		case system == "cygwin":
			parts = append(parts[:2], "windows", "cygnus")
		case system == "win32" || system == "windows":
			parts = append(parts[:2], "windows", "msvc")
		case system == "elf" || strings.HasPrefix(system, "eabi") || strings.HasPrefix(system, "gnu"):
			parts = slices.Insert(parts, 2, "") // an environment, with no system before it
		}
	}
	for i, part := range parts {
		if part == "" {
			parts[i] = "unknown"
		}
	}
	return strings.Join(parts, "-")
}
