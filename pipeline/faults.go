package pipeline

// What is wrong with a pipeline string, and how to mend it. Each fault comes with the smallest edit that
// removes it; mendAll then applies such edits until nothing is left to object to.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/pipeline/internal/llvm"
	"github.com/optplay/optplay/pipeline/internal/syntax"
)

const (
	maxMends      = 100   // edits to one string
	longestQuoted = 60    // bytes of a word that a message repeats
	longestMended = 20000 // bytes
)

// mendAll gives a string that opt runs, or "" if the edits do not lead to one.
func (t Table) mendAll(text string) string {
	for range maxMends {
		if text == "" || len(text) > longestMended {
			break
		}
		switch p, err := t.parse(text); {
		case err != nil:
			text = err.Suggestion
		case p.Warnings != nil:
			text = p.Warnings[0].Suggestion
		default:
			return text
		}
	}
	return ""
}

func quote(text string) string {
	if len(text) > longestQuoted {
		text = strings.ToValidUTF8(text[:longestQuoted], "") + "..."
	}
	quoted := strconv.Quote(text) // shows control characters instead of passing them on
	return "'" + quoted[1:len(quoted)-1] + "'"
}

func faultAt(e syntax.Element, message string) *diag.Error {
	return &diag.Error{Start: e.Start, End: e.NameEnd(), Message: message}
}

func (b *builder) edited(start, end int, replacement string) string {
	return b.text[:start] + replacement + b.text[end:]
}

func (b *builder) replace(start, end int, replacement, message string) *diag.Error {
	return &diag.Error{Start: start, End: end, Message: message, Suggestion: b.edited(start, end, replacement)}
}

func (b *builder) rename(e syntax.Element, name, message string) *diag.Error {
	return b.replace(e.Start, e.NameEnd(), name, message)
}

// enclosed writes a run of elements inside a manager.
func (b *builder) enclosed(manager string, run ...syntax.Element) string {
	if len(run) == 0 {
		return ""
	}
	return manager + "(" + b.text[run[0].Start:run[len(run)-1].End] + ")"
}

// surroundings says what gave a scope its level.
func surroundings(in scope) string {
	if in.owner == nil {
		return "but " + in.elements[0].Name + " made this a " + in.level.String() + " pipeline"
	}
	return "but it is inside " + in.owner.Name + "(...)"
}

// tooDeep reports an element that needs a wider view than its scope has. The mend closes the scope before it.
func (b *builder) tooDeep(in scope, i int, what string) *diag.Error {
	e := in.elements[i]
	err := faultAt(e, what+", "+surroundings(in))
	if in.owner == nil {
		err.Note = "the first pass picks the level of the whole string"
		err.Suggestion = b.enclosed(in.level.String(), in.elements[:i]...) + "," + b.text[e.Start:]
		return err
	}
	parts := []string{b.enclosed(in.owner.Name, in.elements[:i]...), b.text[e.Start:e.End], b.enclosed(in.owner.Name, in.elements[i+1:]...)}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	err.Suggestion = b.edited(in.owner.Start, in.owner.End, strings.Join(parts, ","))
	return err
}

// tooShallow reports an element that, unlike a plain pass, is not given managers of its own.
func (b *builder) tooShallow(in scope, i int, needs Level) *diag.Error {
	e := in.elements[i]
	err := faultAt(e, e.Name+" belongs in a "+needs.String()+" pipeline, "+surroundings(in))
	err.Suggestion = b.edited(e.Start, e.End, b.enclosed(needs.String(), e))
	return err
}

func (b *builder) emptyManager(in scope, i int) *diag.Error {
	e, rest := in.elements[i], in.elements[i+1:]
	err := faultAt(e, quote(e.Name)+" needs passes in parentheses after it")
	if len(rest) > 0 {
		err.Suggestion = b.edited(e.Start, rest[len(rest)-1].End, b.enclosed(e.Name, rest...))
	}
	return err
}

func (b *builder) notAManager(e syntax.Element, row *Row) *diag.Error {
	err := faultAt(e, row.Name+" is a pass, so it cannot hold other passes")
	inside := b.text[e.NameEnd()+1 : e.End-1]
	if slices.ContainsFunc(row.Params, func(p Param) bool { return p.owns(strings.Split(e.Inner[0].Name, ";")[0]) }) {
		err.Message = "parameters go between '<' and '>'"
		err.Suggestion = b.edited(e.NameEnd(), e.End, "<"+inside+">")
	} else {
		err.Suggestion = b.edited(e.NameEnd(), e.End, ","+inside)
	}
	return err
}

func spellingsOf(row *Row) []string {
	var all []string
	for _, p := range row.Params {
		all = append(all, p.Spellings()...)
	}
	return all
}

// ParamsText lists the row's parameters for a reader, as in "[no-]verify-fixpoint, max-iterations=N".
func (r *Row) ParamsText() string {
	var all []string
	for _, p := range r.Params {
		switch p.Kind {
		case ToggleParam:
			all = append(all, "[no-]"+p.Name)
		case CountParam, IntParam:
			all = append(all, p.Name+"=N")
		case TextParam:
			all = append(all, p.Name+"=TEXT")
		default:
			all = append(all, p.Spellings()...)
		}
	}
	return strings.Join(all, ", ")
}

func paramsNote(row *Row) string { return row.Name + " takes " + row.ParamsText() }

func (b *builder) unknownParam(row *Row, start, end int) *diag.Error {
	word := b.text[start:end]
	if word == "" {
		return b.replace(start, end+1, "", "expected a parameter before ';'")
	}
	err := &diag.Error{Start: start, End: end, Message: row.Name + " has no parameter " + quote(word), Note: paramsNote(row)}
	name, value, hasValue := strings.Cut(strings.Join(strings.Fields(word), ""), "=")
	if hasValue {
		name += "="
	}
	if len(name) == 2 && name[0] == '0' { // a zero for the letter
		name = "O" + name[1:]
	}
	if match := diag.Closest(strings.TrimLeft(name, "-"), spellingsOf(row)); match != "" && strings.HasSuffix(match, "=") == hasValue {
		err.Suggestion = b.edited(start, end, match+value)
	} else if match == "" {
		err.Note += "; this one may be newer than LLVM 22"
	}
	return err
}

func (b *builder) unknownName(e syntax.Element, name string) *diag.Error {
	message, meant := b.table.explain(name, e.Inner != nil)
	err := &diag.Error{Start: e.Start, End: e.Start + len(name), Message: message}
	if meant != "" {
		err.Suggestion = b.edited(err.Start, err.End, meant)
	}
	return err
}

// explain says why a name is not in the table, and what was probably meant.
func (t Table) explain(name string, holdsList bool) (message, meant string) {
	unknown := "unknown pass " + quote(name)
	if holdsList {
		var names []string
		for _, m := range managers {
			names = append(names, m.Name)
		}
		if meant := diag.Closest(name, names); meant != "" {
			return "unknown manager " + quote(name), meant
		}
	}
	if level := strings.TrimPrefix(name, "-"); len(level) == 2 && strings.ContainsAny(level[:1], "Oo") && strings.ContainsAny(level[1:], "0123sz") {
		return "an optimization level is written default<O" + level[1:] + ">", "default<O" + level[1:] + ">"
	}
	if bare := strings.TrimPrefix(strings.TrimLeft(name, "-"), "passes="); bare != name {
		return "a pipeline holds names, not flags", bare
	}
	if end := strings.IndexByte(name, '>') + 1; end > 0 && end < len(name) && isLetter(name[end]) {
		return "expected ',' after '>'", name[:end] + "," + name[end:]
	}
	if strings.Contains(name, ";") && !strings.Contains(name, "<") {
		return "passes are separated by commas, not semicolons", strings.ReplaceAll(strings.Trim(name, ";"), ";", ",")
	}
	if successor, retired := retiredNames[name]; retired {
		if successor == "" {
			return name + " was removed from LLVM, and nothing took its place", ""
		}
		return name + " is an old name; LLVM 22 has " + successor, successor
	}
	if t.byName["require<"+name+">"] != nil {
		message := name + " is an analysis, not a pass"
		if t.byName["print<"+name+">"] != nil {
			return message, "print<" + name + ">"
		}
		return message, "require<" + name + ">"
	}
	for row := range t.Rows() {
		if row.Class == name {
			return name + " is the C++ class of the pass " + row.Name, row.Name
		}
	}
	for fact := range llvm.Facts() {
		if fact.Name == name && levelNamed(fact.Level) < 0 || name == "machine-function" {
			return name + " belongs to the code generator, which optplay does not have", ""
		}
	}
	if family, inside, _ := strings.Cut(name, "<"); isFamily(family) && inside != "" {
		inside = strings.TrimSuffix(inside, ">")
		if meant = diag.Closest(inside, t.members(family)); meant != "" {
			meant = family + "<" + meant + ">"
		}
		return family + "<...> knows no analysis " + quote(inside), meant
	}
	names := t.names()
	// "cse" is the end of early-cse before it is a slip for dse.
	if i := slices.IndexFunc(names, func(whole string) bool { return strings.HasSuffix(whole, "-"+name) }); i >= 0 {
		return unknown, names[i]
	}
	return unknown, diag.Closest(name, names)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// names lists the passes that run before those that are skipped, so that they win a tie.
func (t Table) names() []string {
	var implemented, others []string
	for row := range t.Rows() {
		if row.Implemented() {
			implemented = append(implemented, row.Name)
		} else {
			others = append(others, row.Name)
		}
	}
	return append(implemented, others...)
}

// members lists what may stand in the <...> of print, verify, require or invalidate.
func (t Table) members(family string) []string {
	var members []string
	for _, name := range t.names() {
		if inside, found := strings.CutPrefix(name, family+"<"); found {
			members = append(members, strings.TrimSuffix(inside, ">"))
		}
	}
	return members
}

// retiredNames maps names from older releases of LLVM to today's, or to nothing.
var retiredNames = map[string]string{
	"basiccg":                   "require<callgraph>",
	"basicaa":                   "require<basic-aa>",
	"condprop":                  "jump-threading",
	"constprop":                 "instsimplify",
	"cvp":                       "correlated-propagation",
	"deadtypeelim":              "",
	"die":                       "dce",
	"early-cse-memssa":          "early-cse<memssa>",
	"flattencfg":                "flatten-cfg",
	"functionattrs":             "function-attrs",
	"gcse":                      "gvn",
	"globalsmodref-aa":          "require<globals-aa>",
	"ipconstprop":               "ipsccp",
	"loop-extract-single":       "loop-extract<single>",
	"loop-index-split":          "loop-bound-split",
	"loop-reroll":               "",
	"loop-unswitch":             "simple-loop-unswitch<nontrivial>",
	"loopsimplify":              "loop-simplify",
	"loweratomic":               "lower-atomic",
	"lowerinvoke":               "lower-invoke",
	"lowerswitch":               "lower-switch",
	"post-inline-ee-instrument": "ee-instrument<post-inline>",
	"prune-eh":                  "function-attrs,simplifycfg",
	"rotate":                    "loop-rotate",
	"rpo-functionattrs":         "rpo-function-attrs",
	"scalarrepl":                "sroa",
	"scalarrepl-ssa":            "sroa",
	"simplify-cfg":              "simplifycfg",
	"simplify-libcalls":         "instcombine",
	"strength-reduce":           "loop-reduce",
	"tailduplicate":             "jump-threading",
	"unroll":                    "loop-unroll",
	"unswitch":                  "simple-loop-unswitch",
}
