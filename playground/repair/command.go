package repair

// Finding the opt commands of a text, wherever they stand: after a prompt, on a RUN line, in a comment, in a
// crash trace or in a sentence.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline"
)

// command is the arguments of one, and how likely it is to be the one that shows what a report is about.
type command struct {
	words   []string
	rank    int
	inProse bool
	isOther bool // of another program, such as clang
}

// The ranks. Each of the last three has one step above it, for a -passes flag or a fence.
const (
	crashedPass  = 0
	crashedRun   = 1
	inSentence   = 2
	inBackquotes = 4
	onItsOwn     = 6
)

const (
	mostCommands = 64 // that are read
	mostOffered  = 4  // beside the one that is taken
)

// FindPipeline gives the likeliest pipeline of a bug report or a test. A notice names any others.
func FindPipeline(table pipeline.Table, text string) (Passes, bool) {
	all := FindPipelines(table, text)
	if all == nil {
		return Passes{}, false
	}
	var others []string
	for _, other := range all[1:] {
		others = append(others, "“"+other.String()+"”")
	}
	if others != nil {
		all[0].Notices = append(all[0].Notices, "The text also names "+listed(others)+".")
	}
	return all[0], true
}

// FindPipelines gives the first few pipelines that a text names, the likeliest first.
func FindPipelines(table pipeline.Table, text string) (all []Passes) {
	commands := commandsIn(table, text)
	slices.SortStableFunc(commands, func(a, b command) int { return cmp.Compare(b.rank, a.rank) })
	var seen orderedSet
	for _, c := range commands {
		found := c.read(table)
		if (found.Text != "" || found.mended != "") && len(all) <= mostOffered && seen.add(found.String()) {
			all = append(all, found)
		}
	}
	return all
}

func commandsIn(table pipeline.Table, text string) (found []command) {
	inFence := false
	for _, l := range joinContinued(text) {
		if isFence(l) && strings.Count(l, "```") < 2 {
			inFence = !inFence
		}
		mayHoldOne := strings.Contains(l, "opt") || strings.Contains(l, "pass") || strings.Contains(l, "Program arguments:")
		if !mayHoldOne || isIRLine(l) {
			continue
		}
		for i, piece := range strings.Split(plainCharacters(l), "`") {
			for _, c := range commandsOn(table, piece) {
				switch isQuoted := i%2 == 1; {
				case c.rank < inSentence:
				case isQuoted && !inFence:
					c.rank, c.inProse = inBackquotes, false
				case c.rank == onItsOwn && inFence:
					c.rank++
				}
				if c.rank >= inSentence && c.rank < onItsOwn && slices.ContainsFunc(c.words, isPassesFlag) {
					c.rank++
				}
				if found = append(found, c); len(found) == mostCommands {
					return found
				}
			}
		}
	}
	return found
}

// isIRLine is true of the lines of a module whose strings may hold a command.
func isIRLine(text string) bool {
	ts := tokenize(text)
	return (ts.at(1) == "=" && strings.ContainsAny(ts.at(0)[:1], "@!%")) || among(ts.at(0), "attributes", "source_filename") && ts.last() != "."
}

// commandsOn reads one line, or a part of it that has no backquotes.
func commandsOn(table pipeline.Table, text string) (found []command) {
	for rest := text; len(found) < mostCommands; {
		before, after, hasOpt := cutOpt(rest)
		if !hasOpt {
			break
		}
		var c command
		c.words, rest = shellWords(table, after)
		c.rank = onItsOwn
		if c.inProse = !leadsToCommand(before) || endsInSentence(c.words); c.inProse {
			c.rank = inSentence
		}
		found = append(found, c)
	}
	_, arguments, crashed := strings.Cut(text, "Program arguments:")
	_, running, isRunning := strings.Cut(text, `Running pass "`)
	switch {
	case found != nil:
		return found
	case isRunning:
		passes, unit, _ := strings.Cut(running, `"`)
		c := command{words: []string{"-passes=" + passes}, rank: crashedPass}
		if strings.HasPrefix(unit, " on module") {
			c.rank = crashedRun
		}
		return []command{c}
	case crashed:
		words, _ := shellWords(table, arguments)
		return []command{{words: words, rank: crashedRun, isOther: true}}
	}
	if start := flagsAroundPasses(text); start >= 0 {
		words, _ := shellWords(table, text[start:])
		return []command{{words: words, rank: inSentence, inProse: true}}
	}
	return nil
}

// flagsAroundPasses gives the offset of the first in a run of flags that has -passes, or -1.
func flagsAroundPasses(text string) int {
	start := strings.Index(text, "-passes")
	if start < 0 || (start > 0 && !strings.ContainsAny(text[start-1:start], " \t-'\"(")) {
		return -1
	}
	for _, word := range slices.Backward(strings.Fields(strings.TrimSuffix(text[:start], "-"))) {
		if !isFlag(word) {
			break
		}
		start = strings.LastIndex(text[:start], word)
	}
	return start
}

// leadsToCommand is true of what stands before a command, and not before a word in a sentence.
func leadsToCommand(before string) bool {
	before = strings.TrimSpace(before)
	words := strings.Fields(before)
	isWrapper := len(words) > 0 && among(words[len(words)-1], "not", "--crash", "time", "--args")
	return before == "" || isWrapper || strings.ContainsAny(before[len(before)-1:], "$#%>|&;❯") || strings.HasSuffix(before, "arguments:")
}

func endsInSentence(words []string) bool {
	for i := 1; i < len(words); i++ {
		if isPlainWord(words[i-1]) && isPlainWord(words[i]) {
			return true
		}
	}
	return false
}

// isPlainWord is false of a flag, and of most names of files.
func isPlainWord(word string) bool {
	word = strings.TrimRight(word, ".,:!?")
	return word != "" && !strings.ContainsFunc(word, func(r rune) bool { return r > 'z' || !isLetter(byte(r)) })
}

// joinContinued gives the lines of a text, where a backslash joins one to the next, even across "; RUN:".
func joinContinued(text string) (lines []string) {
	var joined strings.Builder
	for l := range strings.Lines(withLineFeeds(text)) {
		if _, command, isRun := strings.Cut(l, "RUN:"); isRun {
			l = command
		}
		l, continues := strings.CutSuffix(strings.TrimRight(unquoted(withoutColours(l)), " \t\r\n"), `\`)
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

// cutOpt cuts a text around the first word that names opt. A prompt or an operator may be joined to that word.
func cutOpt(text string) (before, after string, found bool) {
	offset := 0
	for word := range strings.FieldsSeq(text) {
		offset += strings.Index(text[offset:], word)
		start := strings.LastIndexAny(word, ">#|;&") + 1
		if isOpt(word[start:]) {
			return text[:offset+start], text[offset+len(word):], true
		}
		offset += len(word)
	}
	return text, "", false
}

// isOpt knows opt, build/bin/opt, opt-22, opt.exe and this program.
func isOpt(word string) bool {
	name := strings.TrimSuffix(strings.Trim(word[strings.LastIndexAny(word, `/\(`)+1:], `"'%$*`), ".exe")
	name, version, hasVersion := strings.Cut(name, "-")
	return among(name, "opt", "optplay") && (!hasVersion || version == "trunk" || isNumber(strings.ReplaceAll(version, ".", "")))
}
