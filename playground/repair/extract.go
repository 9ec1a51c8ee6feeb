package repair

// Finding the IR in a bug report, a shell session or a compiler's dumps.
//
// Fences and prompts cut the text into sections. In each, a line starts an entity of a module, is a
// loose instruction, or is prose.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/playground/words"
)

// entity is a function, a global, a type or the like.
type entity struct {
	name       string // what it defines, such as "@f" or "#0"
	isFunction bool   // with a body
	lines      []*line
}

type section struct {
	lines    []*line
	entities []entity
	loose    []*line // instructions and labels outside any function
	cited    []*line // those of them that follow prose, as in a verifier's message
	prose    []*line
	isDump   bool
	isKept   bool
}

func (s *section) hasFunction() bool {
	return slices.ContainsFunc(s.entities, func(e entity) bool { return e.isFunction })
}

// keepIR drops all but the IR, and reports whether there is any.
func (d *document) keepIR() bool {
	var sections []*section
	for _, s := range d.cutSections() {
		d.classify(s)
		sections = append(sections, d.cutVersions(s)...)
	}
	framed := len(sections) > 1
	for _, s := range sections {
		framed = framed || s.isDump || slices.ContainsFunc(s.prose, isSentence)
	}
	kept := d.chooseSections(sections)
	if len(kept) == 0 {
		return false
	}
	for _, s := range sections {
		// A stray word in plain IR is a slip of the finger, and better shown as a fault.
		if len(s.prose) > 0 && framed || !s.isKept && len(s.loose) > 0 {
			d.report("Left out the text around the IR.")
			drop(s.prose...)
		}
		if !s.isKept {
			drop(s.lines...)
		} else if s.hasFunction() && framed {
			drop(s.cited...)
		}
	}
	d.dropSuperseded(kept)
	d.sweep()
	d.tidyBlankLines()
	d.forgetRepairsOfDropped()
	return true
}

func isSentence(l *line) bool {
	text := strings.TrimSpace(l.text)
	return len(strings.Fields(text)) > 2 || strings.TrimRight(text, ":.,?!") != text
}

func (d *document) cutSections() []*section {
	sections := []*section{{}}
	for _, l := range d.lines {
		switch text := strings.TrimSpace(l.text); {
		case isFence(text):
			d.report("Removed Markdown fences.")
		case isPrompt(text):
			d.report("Removed shell commands.")
		default:
			last := sections[len(sections)-1]
			last.lines = append(last.lines, l)
			if rest, closes := strings.CutSuffix(text, "```"); closes {
				l.text = rest
				d.report("Removed Markdown fences.")
				sections = append(sections, &section{})
			}
			continue
		}
		drop(l)
		sections = append(sections, &section{})
	}
	return sections
}

func isFence(text string) bool { return hasAnyPrefix(strings.TrimSpace(text), "```", "~~~") }

// isPrompt knows "$ cat a.ll", "% opt", "me@host:~/src$ opt" and "PS C:\> type a.ll". After "#", ">" or no prompt
// at all, it takes a known program to tell a command from a heading or a sentence.
func isPrompt(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	endsPrompt := strings.HasSuffix(first, "$") || strings.HasSuffix(first, "#")
	if among(first, "$", "%", "❯", "PS") || (endsPrompt && strings.ContainsAny(first[1:], "@~")) {
		return true
	}
	if strings.HasPrefix(text[min(len(text), 1):], `:\`) && strings.Contains(text, ">") {
		return true
	}
	first, arguments, _ := strings.Cut(strings.TrimLeft(text, "#> "), " ")
	program, _, _ := strings.Cut(first[strings.LastIndexByte(first, '/')+1:], "-")
	isProgram := isOpt(first) || among(program, "cat", "clang", "clang++", "llc", "lli", "llvm", "alive", "rustc")
	return isProgram && strings.ContainsAny(arguments, "-.") && !endsInSentence(strings.Fields(arguments))
}

func isBanner(text string) bool {
	return hasAnyPrefix(strings.TrimLeft(text, ";# \t"), "*** IR Dump ", "*** IR Pass ", "*** IR Deleted ")
}

func (d *document) classify(s *section) {
	afterProse, afterLoose := false, false
	for rest := s.lines; len(rest) > 0; {
		l, ts, length := rest[0], tokenize(rest[0].text), 1
		name, isFunction := entityStartedBy(ts)
		switch {
		case isBanner(l.text):
			d.report("Removed “IR Dump” banners.")
			drop(l)
			s.isDump, afterProse, afterLoose = true, true, false
		case strings.HasPrefix(l.text, "; ModuleID = "):
			s.entities = append(s.entities, entity{name: moduleID, lines: rest[:1]})
		case len(ts) == 0:
		case name != "":
			length = entityLength(rest, isFunction)
			s.entities = append(s.entities, entity{name, isFunction, rest[:length]})
			afterProse, afterLoose = false, false
		case isLoose(ts, rest[1:]) || afterLoose && (ts.at(0) == "}" || isCut(l.text)):
			length, afterLoose = entityLength(rest, false), true
			if s.loose = append(s.loose, rest[:length]...); afterProse {
				s.cited = append(s.cited, rest[:length]...)
			}
		default:
			s.prose, afterProse, afterLoose = append(s.prose, l), true, false
		}
		rest = rest[length:]
	}
}

// moduleID is the name of the comment that starts a printed module.
const moduleID = "ModuleID"

// isLoose is true of an instruction, and of a label that has one after it.
func isLoose(ts tokens, following []*line) bool {
	if !ts.isLabel() {
		return ts.isInstruction() || among(ts.at(0), "to", "catch", "filter") && ts.pastType(1) > 1
	}
	for _, l := range following {
		if next := tokenize(l.text); len(next) > 0 {
			return next.isInstruction()
		}
	}
	return false
}

// entityStartedBy gives "" for a line that starts none. A misspelt keyword counts, so that it gets its error.
func entityStartedBy(ts tokens) (name string, isFunction bool) {
	first, global := ts.at(0), ts.firstGlobal()
	switch {
	case first == "":
		return "", false
	case ts.at(1) == "=" && (strings.ContainsAny(first[:1], "@!$^") || ts.at(2) == "type" || first == "source_filename"):
		return first, false
	case among(first, "target", "attributes") && ts.at(2) == "=":
		return ts.at(1), false
	case first == "module" && ts.at(1) == "asm", strings.HasPrefix(first, "uselistorder"):
		return repeatable, false
	case global == "":
		// However damaged, this is no prose.
		if first == "define" && (ts.last() == "{" || slices.ContainsFunc(ts, func(t words.Word) bool { return t.Text == "@" || isTypeWord(t.Text) })) {
			return repeatable, true
		}
		return "", false
	case ts.last() == "{" && !ts.isInstruction():
		return global, true
	}
	if i := slices.IndexFunc(ts, func(t words.Word) bool { return t.Text == global }); i > 1 && ts.at(i+1) == "(" {
		first = diag.Closest(first, []string{"define", "declare"})
	}
	switch first {
	case "define":
		return global, true
	case "declare":
		return global, false
	}
	return "", false
}

// repeatable is the name of entities that define no name.
const repeatable = "-"

// entityLength counts lines until the brackets close.
func entityLength(lines []*line, isFunction bool) int {
	depth := 0
	for i, l := range lines {
		ts := tokenize(l.text)
		if i > 0 && (among(ts.at(0), "define", "declare") || isBanner(l.text)) {
			return i
		}
		for _, t := range ts {
			depth += nesting(t.Text)
		}
		if isFunction && (depth <= 0 || len(ts) == 1) && ts.last() == "}" || !isFunction && depth <= 0 && !among(ts.last(), ",", "=") {
			return i + 1
		}
	}
	return len(lines)
}

// dropSuperseded keeps the last of several dumps.
func (d *document) dropSuperseded(kept []*section) {
	var all []entity
	isDump := false
	for _, s := range kept {
		all, isDump = append(all, s.entities...), isDump || s.isDump
	}
	latest := map[string]entity{}
	var repeated orderedSet
	moduleStart := 0
	for i, e := range all {
		earlier, seen := latest[e.name]
		switch {
		case e.name == moduleID && seen && isDump:
			// Each dump of a module numbers its metadata afresh, so nothing of an earlier one can stay.
			for _, old := range all[moduleStart:i] {
				drop(old.lines...)
			}
			clear(latest)
			moduleStart = i
			d.report("Kept the last dump of the module.")
		case !seen || among(e.name, repeatable, moduleID):
		case earlier.isFunction && e.declaresFunction():
			drop(e.lines...)
			repeated.add(e.name)
			continue
		case e.isFunction && (earlier.isFunction || earlier.declaresFunction()), isDump, e.equals(earlier):
			drop(earlier.lines...)
			repeated.add(e.name)
		}
		latest[e.name] = e
	}
	if repeated.names != nil {
		d.report("Kept only the last definition of " + listed(repeated.names) + ".")
	}
	if isDump && (repeated.names != nil || moduleStart > 0) {
		d.offer(firstDump(all), nil)
	}
}

func (e entity) declaresFunction() bool { return tokenize(e.lines[0].text).at(0) == "declare" }

func (e entity) equals(other entity) bool {
	return slices.EqualFunc(e.lines, other.lines, func(a, b *line) bool { return a.text == b.text })
}

// tidyBlankLines closes the gaps that dropped lines leave.
func (d *document) tidyBlankLines() {
	afterBlank := true
	for _, l := range d.lines {
		isBlank := strings.TrimSpace(l.text) == ""
		l.dropped, afterBlank = isBlank && afterBlank, isBlank
	}
	if d.sweep(); afterBlank {
		d.lines = d.lines[:len(d.lines)-1]
	}
}
