package lesson

// The "compiled" block, which ties an input to the C or C++ above it.

import (
	"strings"

	"github.com/optplay/optplay/playground/link"
)

// sourceIn gives the program of a block, and whether it is one.
func sourceIn(b block) (link.Source, bool) {
	switch b.language {
	case "c":
		return link.Source{Text: b.text(), Language: link.C}, true
	case "c++", "cpp":
		return link.Source{Text: b.text(), Language: link.CXX}, true
	}
	return link.Source{}, false
}

// attach makes a program the source of the input, with the settings in a "compiled" block.
func (s *Step) attach(source link.Source, b block) *Fault {
	if s.irLine == 0 || source.Text == "" {
		return faultAt(b.line, "this block needs a source and its IR: put blocks that open with ```c and ```llvm above it")
	}
	fields := map[string]*string{"target": &source.Target, "flags": &source.Flags, "level": &source.Level, "lines": &source.Lines}
	for i, text := range b.lines {
		key, value, hasColon := cutSetting(text)
		switch {
		case strings.TrimSpace(text) == "":
		case !hasColon || fields[key] == nil:
			return faultAt(b.line+1+i, `each line of this block is "key: value", and its keys are target, flags, level and lines`)
		default:
			*fields[key] = value
		}
	}
	s.Experiment.Source, s.compiledLine = source, b.line
	return nil
}
