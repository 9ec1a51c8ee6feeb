package repair

// What the arguments of a command ask for. Only the flags that package pipeline knows have an effect, so a
// text can neither name a file nor lift a limit.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/pipeline"
)

// flagReader gathers the flags of one command.
type flagReader struct {
	Passes
	table   pipeline.Table
	classic []string // passes and levels that are flags of their own
	foreign orderedSet
	idle    orderedSet

	kept, meant []string // the flags that matter, as they were given and with misspellings mended
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' && word != "--" && word != "->" }

func splitFlag(word string) (name, value string, hasValue bool) {
	return strings.Cut(strings.TrimLeft(strings.TrimRight(word, ".,:?!"), "-"), "=")
}

func isPassesFlag(word string) bool {
	name, _, _ := splitFlag(word)
	return isFlag(word) && among(name, "passes", "p")
}

// isAboutOutput is true of the flags that say only what to write and where, which the reader decides here.
func isAboutOutput(name string) bool {
	return among(name, "S", "o", "f", "disable-output", "disable-verify", "check-each", "enable-new-pm", "rules", "repair", "strict",
		"pass-remarks", "pass-remarks-missed", "pass-remarks-analysis")
}

func takesValue(name string) bool {
	if info := pipeline.LookupFlag(name); info != nil {
		return info.TakesValue()
	}
	takes, _ := pipeline.OptFlag(name)
	return takes || among(name, "p", "rules")
}

func (c command) read(table pipeline.Table) Passes {
	r := &flagReader{table: table}
	afterProse := false
	for i := 0; i < len(c.words); i++ {
		if !isFlag(c.words[i]) {
			afterProse = afterProse || (c.inProse && isPlainWord(c.words[i]))
			continue
		}
		name, value, hasValue := splitFlag(c.words[i])
		if !hasValue && takesValue(name) && i+1 < len(c.words) {
			i++
			value, hasValue = c.words[i], true
		}
		// A sentence such as "opt -O2 fails, and -O1 does not" goes on to another pipeline.
		isOtherPipeline := afterProse && (r.Text != "" || r.classic != nil)
		switch {
		case among(name, "passes", "p"):
			// Unquoted, "a, b" is two words.
			for ; strings.HasSuffix(c.words[i], ",") && i+1 < len(c.words) && namesPass(table, c.words[i+1]); i++ {
				value += "," + strings.TrimRight(c.words[i+1], ".,")
			}
			if !isOtherPipeline {
				r.setText(table, value)
				r.keep("-passes="+r.Text, "")
			}
		case isAboutOutput(name):
		case pipeline.LookupFlag(name) != nil:
			r.readKnown(name, value, hasValue)
		case !hasValue && isUsable(table, name):
			if !isOtherPipeline {
				r.classic = append(r.classic, name)
				r.keep("-"+name, "")
			}
		case c.isOther || afterProse:
			r.foreign.add(written(name, value, hasValue))
		default:
			r.readUnknown(name, value, hasValue)
		}
	}
	return r.finish()
}

func written(name, value string, hasValue bool) string {
	if hasValue {
		return "-" + name + "=" + value
	}
	return "-" + name
}

func (r *flagReader) keep(flag, meant string) {
	if meant == "" {
		meant = flag
	}
	r.kept, r.meant = append(r.kept, QuoteFlag(flag)), append(r.meant, QuoteFlag(meant))
}

func (r *flagReader) readKnown(name, value string, hasValue bool) {
	given := written(name, value, hasValue)
	if !hasValue && !takesValue(name) {
		value = "true"
	}
	flag, err := r.table.ReadFlag(name, value)
	if r.keep(given, ""); err != nil {
		r.refuse(name, given+" is not valid: "+err.Error())
		return
	}
	r.Flags = r.Flags.With(flag)
}

func (r *flagReader) readUnknown(name, value string, hasValue bool) {
	given := written(name, value, hasValue)
	if _, exists := pipeline.OptFlag(name); exists || r.table.IsClassicFlag(name) {
		r.idle.add(given)
		r.keep(given, "")
		return
	}
	const mostMended = 8 // since each is compared with thousands of names
	meant := ""
	if len(r.faults) < mostMended {
		meant = r.table.ClosestFlag(name)
	}
	if meant == "" {
		r.keep(given, "")
		r.refuse(name, "opt 22 has no flag "+given)
		return
	}
	r.keep(given, written(meant, value, hasValue))
	r.refuse(name, "opt 22 has no flag -"+name+", but it has -"+meant)
}

// refuse notes a flag that opt would not take.
func (r *flagReader) refuse(name, message string) {
	r.faults = append(r.faults, flagFault{name, message})
	r.Notices = append(r.Notices, "Ignored a flag: "+message+".")
}

func (r *flagReader) finish() Passes {
	if text, _ := r.table.Classic(r.classic); r.Text == "" {
		r.Text = text
	} else if text != "" {
		r.Notices = append(r.Notices, "Ignored the flags that mean "+text+", as -passes is given too. To run them, add that to -passes.")
	}
	if !strings.Contains(r.Text, "<O") {
		r.Flags = r.Flags.Without("enable-coroutines")
	}
	if r.foreign.names != nil {
		r.Notices = append(r.Notices, "Ignored "+listed(r.foreign.names)+", which the playground does not take.")
	}
	if r.Idle = r.idle.names; r.Idle != nil {
		r.Notices = append(r.Notices, NoEffect(r.Idle)+".")
	}
	if r.Idle != nil || r.faults != nil {
		r.asGiven = strings.Join(r.kept, " ")
	}
	if !slices.Equal(r.kept, r.meant) {
		r.mended = strings.Join(r.meant, " ")
	}
	return r.Passes
}

// NoEffect says, without a full stop, that some of opt's flags do nothing in optplay.
func NoEffect(flags []string) string {
	if len(flags) == 1 {
		return flags[0] + " is a flag of opt's that has no effect here"
	}
	return listed(flags) + " are flags of opt's that have no effect here"
}

// isUsable is true of the classic flags, but for those of passes that LLVM dropped.
func isUsable(table pipeline.Table, flag string) bool {
	if !table.IsClassicFlag(flag) {
		return false
	}
	_, err := table.Classic([]string{flag})
	return err == nil
}

func namesPass(table pipeline.Table, word string) bool {
	word = strings.TrimRight(word, ".,")
	return among(word, "module", "cgscc", "function", "loop", "loop-mssa", "default") || table.HasPass(word)
}
