package repair

// Finding the pipeline in an opt command, wherever that stands: after a prompt, on a RUN line, in a
// crash trace or in a sentence.

import (
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/optplay/optplay/pipeline"
)

// FindPipeline gives the pipeline of the first command in a bug report or a test that names one.
func FindPipeline(table pipeline.Table, text string) (Passes, bool) {
	for _, command := range commandsIn(text) {
		if found := readFlags(table, command); found.Text != "" {
			return found, true
		}
	}
	return Passes{}, false
}

// commandsIn gives the arguments of each opt command, and after them those of anything else that
// has a -passes flag or has crashed.
func commandsIn(text string) [][]string {
	var certain, possible [][]string
	for _, l := range joinContinued(text) {
		if !strings.Contains(l, "opt") && !strings.Contains(l, "passes") && !strings.Contains(l, "Program arguments:") {
			continue
		}
		for piece := range strings.SplitSeq(plainCharacters(l), "`") {
			if i := commandStart(piece); i >= 0 {
				certain = append(certain, shellWords(piece[i:]))
			} else if i := strings.Index(piece, "-passes"); i >= 0 && (i == 0 || strings.ContainsAny(piece[i-1:i], " \t-'\"(")) {
				possible = append(possible, shellWords(piece[i:]))
			} else if _, arguments, crashed := strings.Cut(piece, "Program arguments:"); crashed {
				possible = append(possible, shellWords(arguments))
			}
		}
	}
	return append(certain, possible...)
}

// joinContinued gives the lines of a text, where a backslash joins one to the next, even across "; RUN:".
func joinContinued(text string) (lines []string) {
	var joined strings.Builder
	for l := range strings.Lines(text) {
		if _, command, isRun := strings.Cut(l, "RUN:"); isRun {
			l = command
		}
		l, continues := strings.CutSuffix(strings.TrimRight(unquoted(l), " \t\r\n"), `\`)
		if joined.WriteString(l + " "); !continues && !endsMidPipeline(l, joined.Len() > len(l)+1) {
			lines = append(lines, joined.String())
			joined.Reset()
		}
	}
	return append(lines, joined.String())
}

// endsMidPipeline is true of a line that ends in the middle of a pipeline, which goes on in the next.
func endsMidPipeline(text string, isContinuation bool) bool {
	return (isContinuation || strings.Contains(text, "-passes")) && strings.ContainsAny(text[max(len(text)-1, 0):], ",(")
}

// commandStart gives the offset after the word that names opt, or -1.
func commandStart(text string) int {
	offset := 0
	for word := range strings.FieldsSeq(text) {
		offset += strings.Index(text[offset:], word)
		if isOpt(word) {
			return offset + len(word)
		}
		offset += len(word)
	}
	return -1
}

// isOpt knows opt, build/bin/opt, opt-22, opt.exe and this program.
func isOpt(word string) bool {
	name := strings.TrimSuffix(strings.Trim(word[strings.LastIndexAny(word, `/\`)+1:], `"'%$(`), ".exe")
	name, version, hasVersion := strings.Cut(name, "-")
	return among(name, "opt", "optplay") && (!hasVersion || version == "trunk" || isNumber(strings.ReplaceAll(version, ".", "")))
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// shellWords splits as a shell does, up to the end of the first command. A crash trace quotes nothing,
// so '<', ';' and parentheses are ordinary characters.
func shellWords(text string) []string {
	words, err := shlex.Split(text)
	if err != nil { // an apostrophe in the prose after it, or a quote that is still to be typed
		words = strings.Fields(text)
	}
	if end := slices.IndexFunc(words, func(word string) bool { return among(word, "|", "||", "&&", "|&") }); end >= 0 {
		return words[:end]
	}
	return words
}

// readFlags gives the pipeline that the arguments of a command ask for.
func readFlags(table pipeline.Table, words []string) Passes {
	var found Passes
	var classic []string // passes and levels that are flags of their own
	var ignored orderedSet
	for i := 0; i < len(words); i++ {
		if !isFlag(words[i]) {
			continue
		}
		flag := strings.TrimRight(words[i], ".,:")
		switch name, value, hasValue := strings.Cut(strings.TrimLeft(flag, "-"), "="); {
		case among(name, "passes", "p"):
			if !hasValue && i+1 < len(words) {
				i++
				value = words[i]
			}
			// Unquoted, "a, b" is two words.
			for ; strings.HasSuffix(words[i], ",") && i+1 < len(words) && namesPass(table, words[i+1]); i++ {
				value += "," + strings.TrimRight(words[i+1], ".,")
			}
			found.Text = tidy(value)
		case among(name, "S", "o", "f", "disable-output", "disable-verify", "verify-each", "check-each", "enable-new-pm"): // these change no result
		case name == "enable-coroutines" && !hasValue:
			found.Coroutines = true
		case !hasValue && isUsable(table, name):
			classic = append(classic, name)
		default:
			ignored.add(flag)
		}
	}
	if text, _ := table.Classic(classic); found.Text == "" {
		found.Text = text
	} else if text != "" {
		found.Notices = append(found.Notices, "Ignored the flags that mean "+text+", as -passes is given too. To run them, add that to -passes.")
	}
	found.Coroutines = found.Coroutines && strings.Contains(found.Text, "<O")
	if ignored.names != nil {
		found.Notices = append(found.Notices, "Ignored "+listed(ignored.names)+", which the playground does not take.")
	}
	return found
}

// isUsable is true of the classic flags, but for those of passes that LLVM dropped.
func isUsable(table pipeline.Table, flag string) bool {
	_, err := table.Classic([]string{flag})
	return err == nil
}

func namesPass(table pipeline.Table, word string) bool {
	_, err := table.Parse(strings.TrimRight(word, ".,"))
	return err == nil
}
