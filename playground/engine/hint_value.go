package engine

// What there is to say of a value: its definition, its uses, and what the analyses know of it.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/ranges"
	"github.com/optplay/optplay/analysis/scev"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/playground/words"
)

// site is a place in live IR. Its function and its instruction may be nil.
type site struct {
	*liveModule
	f  *ir.Function
	in *ir.Instr
}

// Bounds on the size of a hint.
const (
	mostUses    = 6
	longestText = 200
	widestFacts = 128 // bits
)

func (s site) describe(name string) (hint Hint) {
	var v ir.Value
	if name[0] == '@' {
		v = s.global(name)
	} else if s.f != nil {
		v = s.local(s.f, name)
	}
	switch v := v.(type) {
	case *ir.Instr:
		hint.Title, hint.Sentence = s.quote(v), "Defined in block "+s.spell(v.Block())+"."
		hint.Facts = s.factsOf(v, v)
	case *ir.Arg:
		hint.Title = s.names.Operand(v)
		hint.Sentence = "Argument " + strconv.Itoa(v.Index()+1) + " of " + s.names.Ref(s.f) + "."
		if !s.f.IsDeclaration() {
			hint.Facts = s.factsOf(v, s.f.Entry().First())
		}
	case *ir.Block:
		hint.Title, hint.Sentence = name, "A block of "+count(len(slices.Collect(v.Instrs())), "instruction")+"."
		hint.Facts = s.factsOfBlock(v)
	case ir.Global:
		for line := range strings.Lines(s.names.Global(v)) {
			if hint.Title == "" && line[0] != ';' {
				hint.Title = brief(strings.TrimSuffix(line, " {\n"))
			}
		}
	default:
		return Hint{}
	}
	hint.Uses, hint.MoreUses = s.usesOf(v)
	if !v.HasUses() {
		hint.Sentence = strings.TrimSpace(hint.Sentence + " Nothing uses it.")
	}
	return hint
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// brief gives a line without its attributes, metadata and comment, and cuts it short if it is still long.
func brief(line string) string {
	for _, span := range slices.Backward(Filters{Debug: true, Attributes: true, Metadata: true}.Find(line)) {
		line = line[:span.From] + line[span.To:]
	}
	for _, w := range words.Split(line) {
		if w.Text == ";" {
			line = line[:w.From]
			break
		}
	}
	return shorten(strings.TrimSpace(line))
}

func shorten(text string) string {
	if len(text) > longestText {
		return strings.ToValidUTF8(text[:longestText], "") + "…"
	}
	return text
}

// usesOf quotes the users in the order of the text.
func (s site) usesOf(v ir.Value) (quoted []string, more int) {
	users, functions := map[*ir.Instr]bool{}, map[*ir.Function]bool{}
	for user := range v.Users() {
		if user != nil {
			users[user], functions[user.Function()] = true, true
		}
	}
	for _, f := range s.Functions() {
		if !functions[f] {
			continue
		}
		for in := range f.Instrs() {
			if users[in] && len(quoted) < mostUses {
				quoted = append(quoted, s.quote(in))
			}
		}
	}
	return quoted, len(users) - len(quoted)
}

type factList []Fact

func (l *factList) add(name, text string) { *l = append(*l, Fact{name, shorten(text)}) }

// factsOf asks at the instruction in hand, so that the branches that lead there count. A phi uses its
// operands elsewhere, so for one of those it asks at the definition.
func (s site) factsOf(v ir.Value, definition *ir.Instr) (list factList) {
	at := definition
	if s.in != nil && s.in.Op() != ir.Phi && slices.Contains(operandsOf(s.in), v) {
		at = s.in
	}
	if !s.analyses.DomTree(s.f).Reachable(at.Block()) {
		list.add("Reach", "no path leads here")
		return list
	}
	q, t := facts.For(s.f, &s.analyses).At(at), v.Type()
	switch {
	case t.IsInt() && t.Bits() <= widestFacts:
		s.addIntegerFacts(&list, v, at, q)
	case t.IsPointer():
		var known []string
		if q.IsNonZero(v) || ranges.New(s.f).At(v, at).IsNonNull() {
			known = append(known, "not null")
		}
		if align := q.Alignment(v); align > 1 {
			known = append(known, "aligned to "+strconv.FormatUint(align, 10))
		}
		if size, orNull := facts.DereferenceableBytes(v); size > 0 && !orNull {
			known = append(known, strconv.FormatUint(size, 10)+" bytes can be read")
		}
		if known == nil {
			known = []string{"may be null"}
		}
		list.add("Pointer", strings.Join(known, ", "))
	}
	s.addEvolution(&list, v)
	if q.NotUndefOrPoison(v) {
		list.add("Poison", "never poison or undef")
	}
	return list
}

func operandsOf(in *ir.Instr) (all []ir.Value) {
	for _, operand := range in.Operands() {
		all = append(all, operand)
	}
	return all
}

// addIntegerFacts joins what three analyses know of the range.
func (s site) addIntegerFacts(list *factList, v ir.Value, at *ir.Instr, q facts.Query) {
	width, evolution := v.Type().Bits(), scev.Analysis.Of(s.f, &s.analyses)
	onPaths := ranges.New(s.f).At(v, at).Range(width)
	unsigned := q.RangeWithBits(v, false).Intersect(onPaths).Intersect(evolution.Range(evolution.Of(v)))
	signed := q.RangeWithBits(v, true).Intersect(onPaths).Intersect(evolution.SignedRange(evolution.Of(v)))
	list.add("Range", describeRange(unsigned, signed, width))
	if known := q.Known(v); !known.IsUnknown() && width > 1 {
		var bytes []string
		for bits := known.String(); bits != ""; {
			length := (len(bits)-1)%8 + 1
			bytes, bits = append(bytes, bits[:length]), bits[length:]
		}
		list.add("Known bits", strings.Join(bytes, " "))
	}
}

func describeRange(unsigned, signed apint.Range, width int) string {
	if unsigned.IsEmpty() || signed.IsEmpty() {
		return "none: it is poison, or never computed"
	}
	only, isSingle := unsigned.Single()
	switch {
	case width == 1 && isSingle:
		return "always " + strconv.FormatBool(!only.IsZero())
	case width == 1:
		return "true or false"
	case isSingle:
		return "always " + only.String()
	}
	asUnsigned := string(unsigned.UMin().AppendUnsigned(nil)) + " to " + string(unsigned.UMax().AppendUnsigned(nil))
	asSigned := signed.SMin().String() + " to " + signed.SMax().String()
	if asUnsigned == asSigned {
		return asSigned
	}
	var readings []string
	if !signed.IsFull() && !signed.IsSignWrapped() {
		readings = append(readings, asSigned+" as signed")
	}
	if !unsigned.IsFull() && !unsigned.IsWrapped() {
		readings = append(readings, asUnsigned+" as unsigned")
	}
	if readings != nil {
		return strings.Join(readings, ", ")
	}
	if !unsigned.IsFull() {
		return "within " + unsigned.String() + ", which wraps"
	}
	return "any i" + strconv.Itoa(width)
}

func (s site) addEvolution(list *factList, v ir.Value) {
	if !scev.Describes(v.Type()) {
		return
	}
	e := scev.Analysis.Of(s.f, &s.analyses).Of(v)
	if !e.Any(func(part *scev.Expr) bool { return part.Kind() == scev.AddRec }) {
		return // with no loop in it, the expression only says the instructions again
	}
	list.add("Evolution", e.Text(s.names))
	if e.IsAffine() {
		list.add("In words", "starts at "+e.Start().Text(s.names)+", and steps by "+e.Step().Text(s.names)+" each time round "+s.spell(e.Loop().Header()))
	}
}

func (s site) factsOfBlock(b *ir.Block) (list factList) {
	if !s.analyses.DomTree(s.f).Reachable(b) {
		list.add("Reach", "no path leads here")
		return list
	}
	l := s.analyses.Loops(s.f).Of(b)
	if l == nil {
		return nil
	}
	if l.Header() != b {
		list.add("Loop", "inside the loop at "+s.spell(l.Header()))
		return list
	}
	list.add("Loop", "the header of a loop")
	if backedges := scev.Analysis.Of(s.f, &s.analyses).Counts(l).Exact; backedges != nil {
		list.add("Back edges", "taken "+backedges.Text(s.names)+" times")
	}
	return list
}
