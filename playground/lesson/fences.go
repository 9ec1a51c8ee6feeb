package lesson

// Finds the fenced blocks of Markdown, as CommonMark does at the top level. A whole parser would swell the engine.

import (
	"slices"
	"strings"
)

type block struct {
	line     int // of the opening fence
	language string
	lines    []string
}

func (b block) text() string { return strings.Join(b.lines, "\n") + "\n" }

type fence struct {
	indent int
	marks  string // three or more backticks or tildes
	info   string
}

func fenceOn(line string) (f fence, ok bool) {
	rest := strings.TrimLeft(line, " ")
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return f, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	f = fence{len(line) - len(rest), rest[:len(rest)-len(info)], strings.TrimSpace(info)}
	return f, f.indent < 4 && !(rest[0] == '`' && strings.Contains(info, "`"))
}

func (f fence) language() string {
	for word := range strings.FieldsSeq(f.info) {
		return strings.ToLower(word)
	}
	return ""
}

func (f fence) isLive() bool {
	return slices.Contains([]string{"llvm", "rules", "compiled", "step"}, f.language())
}

// fencedBlocks gives all the blocks, even if it also gives a fault.
func fencedBlocks(text string) (blocks []block, first *Fault) {
	complain := func(line int, message string) {
		if first == nil {
			first = &Fault{line, message}
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimPrefix(text, "\uFEFF"))
	var open fence
	for i, line := range strings.Split(text, "\n") {
		if strings.ContainsRune(line, 0) {
			complain(i+1, "this is not text: save the lesson as UTF-8")
		}
		switch f, isFence := fenceOn(line); {
		case open.marks == "" && isFence:
			open, blocks = f, append(blocks, block{line: i + 1, language: f.language()})
		case open.marks == "":
			if nested, ok := fenceOn(strings.TrimLeft(line, " \t>-*+.)0123456789")); ok && nested.isLive() {
				complain(i+1, "this block would not be live: start its fence at the left margin, outside any list or quotation")
			}
		case isFence && f.info == "" && strings.HasPrefix(f.marks, open.marks):
			open = fence{}
		default:
			last := &blocks[len(blocks)-1]
			if isFence && f.isLive() && strings.HasPrefix(f.marks, open.marks) {
				complain(last.line, "this block is not closed before the next one opens")
			}
			indent := len(line) - len(strings.TrimLeft(line, " "))
			last.lines = append(last.lines, line[min(indent, open.indent):])
		}
	}
	if open.marks != "" {
		complain(blocks[len(blocks)-1].line, "this block is never closed")
	}
	return blocks, first
}
