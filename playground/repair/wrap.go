package repair

// Putting a function around bare instructions. The values that they use and do not define become its
// arguments, and it returns the last that they compute, so that the optimizer has a reason to keep it.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

// fragment is what a run of instructions defines and uses.
type fragment struct {
	types        map[string]bool // the named types of the module
	defined      map[string]bool
	values       orderedSet // that are used
	typeOf       map[string]string
	targets      orderedSet // of branches
	predecessors orderedSet // that phis name
	result       string     // the type that a ret returns; empty if there is no ret
	isEnded      bool       // by a terminator
}

// wrapper holds the lines that were added around instructions that had no terminator at their end.
type wrapper struct {
	header  *line
	returns []*line // the first is the one after the instructions
}

// wrapInstructions gives nil unless the result of the new function is still to be chosen.
func (d *document) wrapInstructions() *wrapper {
	s := &section{lines: d.lines}
	if d.classify(s); s.hasFunction() || s.loose == nil {
		return nil
	}
	if last := s.loose[len(s.loose)-1]; strings.TrimSpace(last.text) == "}" {
		drop(last)
	}
	f := &fragment{types: map[string]bool{}, defined: map[string]bool{}, typeOf: map[string]string{}}
	for _, e := range s.entities {
		f.types[e.name] = true
	}
	for _, l := range s.loose {
		if !l.dropped {
			f.read(l.text)
		}
	}

	name := d.unusedName("@f")
	head := []string{"define " + cmp.Or(f.result, "void") + " " + name + "(" + f.parameters() + ") {"}
	// Without a label the entry block takes a number, and a block that is branched to cannot be the entry.
	if first := tokenize(s.loose[0].text); !first.isLabel() {
		head = append(head, d.unusedName("%entry")[1:]+":")
	} else if f.targets.has["%"+first.at(0)] {
		head = append(head, f.entryName()+":", "  br label %"+first.at(0))
	}
	tail := d.insert(slices.Index(d.lines, s.loose[len(s.loose)-1])+1, f.ending()...)
	header := d.insert(slices.Index(d.lines, s.loose[0]), head...)[0]
	d.sweep()
	d.report("Put the instructions in a function, " + name + ", whose arguments are the values that they need.")
	if f.result != "" || f.isEnded {
		return nil
	}
	return &wrapper{header, slices.DeleteFunc(tail, func(l *line) bool { return l.text != "  ret void" })}
}

func (d *document) unusedName(base string) string {
	taken := map[string]bool{}
	for _, l := range d.lines {
		for _, t := range tokenize(l.text) {
			taken[t.Text] = true
		}
	}
	name := base
	for n := 1; taken[name] || taken[name[1:]]; n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

// read notes what a line defines and uses. An operand has the type that was written last before it.
func (f *fragment) read(text string) {
	ts := tokenize(text)
	if ts.isLabel() {
		f.defined["%"+ts.at(0)], f.isEnded = true, false
		return
	}
	start := 0
	if ts.at(1) == "=" {
		f.defined[ts.at(0)], start = true, 2
	}
	op, isInstruction := opcodeNamed(ts.at(start))
	if isInstruction {
		f.isEnded = op.IsTerminator()
	}
	current := ""
	for i := start; i < len(ts); i++ {
		switch word := ts.at(i); {
		case isName(word, '%') && !f.isType(word):
			f.use(word, current, op == ir.Phi && ts.at(i+1) == "]", ts.at(i+1) == "(")
		case ts.pastType(i) > i:
			end := ts.pastType(i)
			if current = ts.span(text, i, end); isInstruction && op == ir.Ret && i == start+1 {
				f.result = current
			}
			i = end - 1
		case among(word, "byval", "sret", "elementtype", "range"):
			i = ts.pastGroup(i+1) - 1
		}
	}
}

func (f *fragment) isType(name string) bool {
	return f.types[name] || hasAnyPrefix(unquotedName(name), "%struct.", "%class.", "%union.")
}

func (f *fragment) use(name, typeText string, isPredecessor, isCallee bool) {
	switch {
	case isPredecessor:
		f.predecessors.add(name)
	case typeText == "label":
		f.targets.add(name)
	case !f.values.add(name):
	case isCallee:
		f.typeOf[name] = "ptr"
	default:
		f.typeOf[name] = typeText
	}
}

func (f *fragment) undefined(used orderedSet) []string {
	names := slices.DeleteFunc(slices.Clone(used.names), func(name string) bool { return f.defined[name] })
	slices.SortStableFunc(names, byNumber)
	return names
}

func (f *fragment) parameters() string {
	names := f.undefined(f.values)
	for i, name := range names {
		names[i] = f.typeOf[name] + " " + name
	}
	return strings.Join(names, ", ")
}

// entryName is for the block before a pasted loop, which the loop's phis may name.
func (f *fragment) entryName() string {
	if outside := f.undefined(f.predecessors); len(outside) > 0 {
		f.defined[outside[0]] = true
		return outside[0][1:]
	}
	return "before.loop"
}

// ending gives the lines that finish the function: a return, and a block for each branch that leads out.
func (f *fragment) ending() (lines []string) {
	leave := "  ret void"
	if f.result != "" && f.result != "void" {
		leave = "  ret " + f.result + " zeroinitializer"
	}
	if !f.isEnded {
		lines = append(lines, leave)
	}
	for _, target := range f.undefined(f.targets) {
		lines = append(lines, target[1:]+":", leave)
	}
	return append(lines, "}")
}

// returnLastValue asks the parser for the type of the last instruction, which its text does not always say.
func (d *document) returnLastValue(w *wrapper) {
	m, err := parse.Module("", d.String(), parse.Options{})
	if err != nil {
		return
	}
	for _, f := range m.Functions() {
		for in := range f.Instrs() {
			if l, _ := d.lineAt(in.Pos()); l == w.returns[0] && in.Prev() != nil {
				d.returnValue(w, in.Prev())
			}
		}
	}
}

func (d *document) returnValue(w *wrapper, last *ir.Instr) {
	l, _ := d.lineAt(last.Pos())
	ts := tokenize(l.text)
	if ts.at(1) != "=" {
		return
	}
	result := print.Type(last.Type())
	w.header.text = strings.Replace(w.header.text, "void", result, 1)
	for _, l := range w.returns {
		l.text = "  ret " + result + " zeroinitializer"
	}
	w.returns[0].text = "  ret " + result + " " + ts.at(0)
}
