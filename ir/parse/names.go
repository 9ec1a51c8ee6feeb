// Names, the numbers that stand for missing names, and the report of names that are never defined.

package parse

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

// symbol is a name without its sigil: %x or %7.
type symbol struct {
	name     string
	number   uint32
	numbered bool
}

func numberSymbol(n uint32) symbol { return symbol{number: n, numbered: true} }

func (p *parser) currentSymbol() symbol { return symbol{p.tok.Text, p.tok.Number, p.tok.Numbered} }

// symbol takes a name of some kind.
func (p *parser) symbol(kind lex.Kind) (symbol, span) {
	s, at := p.currentSymbol(), p.here()
	p.expect(kind)
	return s, at
}

// numbering holds the values that have no name. Their numbers increase, and may leave gaps.
type numbering[V any] struct {
	numbers []uint32
	values  []V
}

func (n *numbering[V]) next() uint32 {
	if len(n.numbers) == 0 {
		return 0
	}
	return n.numbers[len(n.numbers)-1] + 1
}

func (n *numbering[V]) add(number uint32, v V) {
	n.numbers, n.values = append(n.numbers, number), append(n.values, v)
}

func (n *numbering[V]) find(number uint32) (v V) {
	if uint(number) < uint(len(n.numbers)) && n.numbers[number] == number {
		return n.values[number]
	}
	if i, found := slices.BinarySearch(n.numbers, number); found {
		return n.values[i]
	}
	return v
}

// claim settles the symbol of a definition: one with no name gets the next number, and a number that
// is written must not be below that.
func (p *parser) claim(s symbol, at span, next uint32) symbol {
	if s.numbered && s.number < next {
		p.failWithNote(at, "numbers must increase, and whatever has no name takes one, even an entry block without a label",
			"the number %d is out of order: the next free one is %d", s.number, next)
	}
	if !s.numbered && s.name == "" {
		return numberSymbol(next)
	}
	return s
}

// claimLocal is claim inside a function, where the commonest clash is with a number that nobody wrote.
func (p *parser) claimLocal(s symbol, at span) symbol {
	if s.numbered {
		if b, isBlock := p.body.numbered.find(s.number).(*ir.Block); isBlock && b.IsEntry() {
			p.failWithNote(at, "start the function with a label such as 'entry:', or use a higher number",
				"%%%d is already taken by the entry block, which has no name", s.number)
		}
	}
	return p.claim(s, at, p.body.numbered.next())
}

func (p *parser) failRedefined(at span) {
	p.fail(at, "%s is already defined", strings.TrimSuffix(p.text(at), ":"))
}

// nameKind says what a name was used as.
type nameKind string

const (
	valueName  nameKind = "value"
	blockName  nameKind = "block"
	globalName nameKind = "global"
	typeName   nameKind = "type"
	comdatName nameKind = "comdat"
	nodeName   nameKind = "metadata"
)

// undefinedName is a name that is used, and never defined.
type undefinedName struct {
	kind     nameKind
	firstUse span
	similar  func() []string // the defined names that it may be a misspelling of; may be nil
}

// reportUndefined fails if any name is undefined. It points at the first, and mentions the others.
func (p *parser) reportUndefined() {
	all := slices.Concat(p.undefined, p.undefinedTypes(), p.undefinedGlobals(), p.undefinedNodes())
	if len(all) == 0 {
		return
	}
	slices.SortFunc(all, func(a, b undefinedName) int {
		return cmp.Or(a.firstUse.start-b.firstUse.start, cmp.Compare(a.kind, b.kind))
	})
	first, notes := all[0], []string{}
	if first.similar != nil {
		if hint := didYouMean(p.text(first.firstUse), first.similar()); hint != "" {
			notes = append(notes, hint)
		}
	}
	if len(all) > 1 {
		notes = append(notes, "also undefined: "+p.listNames(all[1:]))
	}
	p.failWithNote(first.firstUse, strings.Join(notes, " "), "the %s %s is used but never defined", first.kind, p.text(first.firstUse))
}

func (p *parser) listNames(names []undefinedName) string {
	const shown = 5
	var texts []string
	for _, name := range names[:min(len(names), shown)] {
		texts = append(texts, p.text(name.firstUse))
	}
	if len(names) > shown {
		return strings.Join(texts, ", ") + " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	return strings.Join(texts, ", ")
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
