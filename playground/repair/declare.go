package repair

// Declaring what a function uses and was not pasted with.
//
// An address has the same type whatever it points to, so every missing name is first declared as a
// variable of unknown size. The parser can then read the text, and the uses that it finds say what each is.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/playground/words"
)

// unknownContent is how C declares an array of unknown size. It promises the optimizer nothing.
const unknownContent = "[0 x i8]"

// missingGlobal is a name that is used and not defined.
type missingGlobal struct {
	name      string
	addrSpace string // as in "addrspace(1) ", or empty
}

func (g missingGlobal) variable(keywords, content string) string {
	return g.name + " = external " + keywords + g.addrSpace + "global " + content
}

func (d *document) declareGlobals() {
	missing := d.missingGlobals()
	if len(missing) == 0 {
		return
	}
	var names, placeholders []string
	for _, g := range missing {
		names, placeholders = append(names, g.name), append(placeholders, g.variable("", unknownContent))
	}
	added := d.paragraph(placeholders...)
	d.report("Declared " + listed(names) + ", with types taken from the uses.")

	m, err := parse.Module("", d.String(), parse.Options{})
	if err != nil {
		return
	}
	byLine := map[*line]ir.Global{}
	for _, global := range m.Globals() {
		l, _ := d.lineAt(global.Pos())
		byLine[l] = global
	}
	for i, l := range added {
		if global := byLine[l]; global != nil {
			l.text = missing[i].declaration(global)
		}
	}
}

func (d *document) missingGlobals() (missing []missingGlobal) {
	defined := map[string]bool{}
	var used orderedSet
	for _, l := range d.lines {
		ts := tokenize(l.text)
		if name, _ := entityStartedBy(ts); name != "" {
			defined[unquotedName(name)] = true
		}
		for i, t := range ts {
			// The parser declares intrinsics by itself.
			if name := unquotedName(t.Text); isName(name, '@') && !strings.HasPrefix(name, "@llvm.") && used.add(name) {
				missing = append(missing, missingGlobal{t.Text, addrSpaceBefore(ts, i)})
			}
		}
	}
	missing = slices.DeleteFunc(missing, func(g missingGlobal) bool { return defined[unquotedName(g.name)] })
	slices.SortStableFunc(missing, func(a, b missingGlobal) int { return byNumber(a.name, b.name) })
	return missing
}

// unquotedName makes @"f" and @f one name.
func unquotedName(name string) string { return strings.ReplaceAll(name, `"`, "") }

// byNumber orders names such as %7, which have to be defined in increasing order, after all others.
func byNumber(a, b string) int {
	number := func(name string) int {
		if n, err := strconv.Atoi(name[1:]); err == nil {
			return n
		}
		return -1
	}
	return cmp.Compare(number(a), number(b))
}

// addrSpaceBefore looks in the type of the operand that ends at i. Before a callee stands that of its result.
func addrSpaceBefore(ts tokens, i int) string {
	if ts.at(i+1) == "(" {
		return ""
	}
	for ; i > 0 && !among(ts.at(i), ",", "ptr", "="); i-- {
		if ts.at(i) == "addrspace" {
			return "addrspace(" + ts.at(i+2) + ") "
		}
	}
	return ""
}

func (g missingGlobal) declaration(placeholder ir.Global) string {
	var accessed []*ir.Type
	keywords, onlyAccessed := "", true
	for use := range placeholder.Uses() {
		in := use.Instr()
		if f, ok := use.User().(*ir.Function); ok && f.Extra(ir.Personality) == ir.Constant(placeholder) {
			return "declare i32 " + g.name + "(...)"
		}
		switch {
		case in == nil:
			onlyAccessed = false
		case use.IsCallee():
			return g.function(in)
		case in.Intrinsic() == intrinsic.ThreadLocalAddress:
			keywords, onlyAccessed = "thread_local ", false
		case (in.Op() == ir.Load || in.Op() == ir.Store) && in.Address() == ir.Value(placeholder):
			accessed = append(accessed, in.AccessType())
			onlyAccessed = onlyAccessed && in.AccessType() == accessed[0] && in.Align() >= accessed[0].Align()
		default:
			onlyAccessed = false
		}
	}
	// With any other use, the variable may be larger than what is loaded from its start.
	if onlyAccessed && accessed != nil {
		return g.variable(keywords, print.Type(accessed[0]))
	}
	return g.variable(keywords, unknownContent)
}

// function declares the callee of a call. The conventions must agree, or the call has undefined behaviour.
func (g missingGlobal) function(call *ir.Instr) string {
	spec := call.Spec()
	convention := ""
	if call.CallConv() != 0 {
		convention = call.CallConv().String() + " "
	}
	result := print.Type(call.Type())
	parameters := strings.TrimSpace(strings.TrimPrefix(print.Type(spec.Type), result))
	return "declare " + convention + result + " " + g.name + parameters
}

// declareComdats gives each the rule that compilers use for inline functions.
func (d *document) declareComdats() {
	defined := map[string]bool{}
	var used orderedSet
	for _, l := range d.lines {
		if !strings.Contains(l.text, "comdat") {
			continue
		}
		ts := tokenize(l.text)
		switch i := slices.IndexFunc(ts, func(t words.Word) bool { return t.Text == "comdat" }); {
		case i < 0:
		case isName(ts.at(0), '$'):
			defined[unquotedName(ts.at(0))] = true
		case isName(ts.at(i+2), '$'):
			used.add(ts.at(i + 2))
		case ts.firstGlobal() != "":
			used.add("$" + ts.firstGlobal()[1:])
		}
	}
	missing := slices.DeleteFunc(used.names, func(name string) bool { return defined[unquotedName(name)] })
	if len(missing) == 0 {
		return
	}
	d.report("Declared the comdat of " + listed(missing) + ".")
	for i := range missing {
		missing[i] += " = comdat any"
	}
	d.paragraph(missing...)
}
