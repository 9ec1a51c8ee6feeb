package target

import (
	_ "embed"
	"strings"
)

//go:generate sh -c "./layouts.sh >layouts.txt"

// layouts has lines of an architecture, a system and their data layout.
//
//go:embed layouts.txt
var layouts string

// DataLayout returns the layout that opt infers for a module that gives none, or "" if the architecture is unknown.
func (t Triple) DataLayout() string {
	for _, system := range []string{t.layoutSystem(), "linux"} {
		for line := range strings.Lines(layouts) {
			if layout, ok := strings.CutPrefix(line, t.Arch+" "+system+" "); ok {
				return strings.TrimSpace(layout)
			}
		}
	}
	return ""
}

// layoutSystem returns the name in the table of the system whose conventions a triple follows.
func (t Triple) layoutSystem() string {
	switch {
	case t.IsApple(), t.format == "macho":
		return "darwin"
	case t.Arch == "i386" && t.System == "windows" && (t.Environment == "gnu" || t.Environment == "cygnus"):
		return "windows-gnu"
	case t.System == "uefi":
		return "windows"
	case t.isX32:
		return "linux-gnux32"
	}
	return t.System
}
