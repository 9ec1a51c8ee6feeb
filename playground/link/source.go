package link

// The C or C++ that an experiment's IR was compiled from.

import (
	"path"
	"strings"
)

// Source is a program, with what clang is told about it. The zero value is no source.
type Source struct {
	Text     string `json:"text"`
	Language string `json:"language" jsonschema:"enum=c,enum=c++"`
	Target   string `json:"target,omitempty"` // a triple; empty for the default
	Flags    string `json:"flags,omitempty"`  // more arguments for clang, such as "-ffast-math -g"
	Level    string `json:"level,omitempty"`  // such as "O2"; empty for the default

	Lines    string `json:"lines,omitempty"`    // which line of Text each instruction of the IR came from
	Stale    bool   `json:"stale,omitempty"`    // whether the program has changed since the IR was made, or was never compiled
	Detached bool   `json:"detached,omitempty"` // whether the IR has been edited since, so that compiling must not replace it
}

// The languages of a [Source].
const (
	C   = "c"
	CXX = "c++"
)

// LanguageOfFile gives the language that a file's name stands for, or nothing if it is neither.
func LanguageOfFile(name string) string {
	switch path.Ext(name) {
	case ".c", ".h":
		return C
	case ".C", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp":
		return CXX
	}
	return ""
}

// sourceIn reads the fields of "#source=…&language=c".
func sourceIn(fields map[string]string) Source {
	return Source{
		Text:     unescape(fields["source"]),
		Language: languageNamed(unescape(fields["language"])),
		Target:   unescape(fields["target"]),
		Flags:    unescape(fields["flags"]),
		Level:    strings.TrimPrefix(unescape(fields["level"]), "-"),
		Stale:    fields["ir"] == "",
	}
}

// languageNamed takes "c  " for C++ too, as that is how "language=c++" reads when nobody has escaped it.
func languageNamed(name string) string {
	switch strings.ToLower(name) {
	case CXX, "c  ", "cpp", "cxx":
		return CXX
	}
	return C
}
