// Globals that are used before they are defined.
//
// Replacing a stand-in would rebuild every constant that mentions it, which is quadratic for a table
// of functions. So the first mention makes the real global, of the kind that a quick look through the
// source predicts. Only when that guess is wrong is the global replaced.

package parse

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
	"github.com/optplay/optplay/ir/parse/internal/upgrade"
)

type globalTable struct {
	numbered numbering[ir.Global]
	forward  map[symbol]forwardGlobal
	guesses  map[symbol]globalKind // nil until it is needed
	comdats  map[string]*comdat

	awaitedBlocks     map[symbol]map[symbol]forwardLocal // by function: those whose address is taken before its body
	usesBeforeAddress map[*ir.Block]int
	mustBeFunctions   []mention
}

type forwardGlobal struct {
	global   ir.Global
	kind     globalKind
	firstUse span
}

type globalKind uint8

const (
	functionKind globalKind = iota
	variableKind
	aliasKind
	ifuncKind
)

var globalKinds = map[string]globalKind{"global": variableKind, "constant": variableKind, "alias": aliasKind, "ifunc": ifuncKind}

func newGlobalTable() globalTable {
	return globalTable{
		forward: map[symbol]forwardGlobal{}, comdats: map[string]*comdat{},
		awaitedBlocks: map[symbol]map[symbol]forwardLocal{}, usesBeforeAddress: map[*ir.Block]int{},
	}
}

// guessKinds finds the lines that start with "@name =". Any other global is taken for a function.
func guessKinds(source string) map[symbol]globalKind {
	const maxKeywords = 16
	guesses := map[symbol]globalKind{}
	for line := range strings.Lines(source) {
		start := 0
		for start < len(line) && (line[start] == ' ' || line[start] == '\t') {
			start++
		}
		if !strings.HasPrefix(line[start:], "@") {
			continue
		}
		tok := lex.At(line, start)
		s := symbol{tok.Text, tok.Number, tok.Numbered}
		for range maxKeywords {
			if tok.Next(); tok.Kind == lex.Word && globalKinds[tok.Text] != functionKind {
				guesses[s] = globalKinds[tok.Text]
				break
			}
		}
	}
	return guesses
}

func (p *parser) newGlobal(kind globalKind, name string, t *ir.Type, space int) ir.Global {
	switch kind {
	case functionKind:
		return p.m.NewFunction(name, t, space)
	case variableKind:
		return p.m.NewGlobalVar(name, t, space)
	}
	return p.m.NewAlias(name, t, space, kind == ifuncKind)
}

func (p *parser) definedGlobal(s symbol) ir.Global {
	if s.numbered {
		return p.globals.numbered.find(s.number)
	}
	return p.m.Global(s.name)
}

// global reads the name of a global whose address has type t.
func (p *parser) global(t *ir.Type) ir.Global {
	s, at := p.symbol(lex.Global)
	if !t.IsPointer() {
		p.failWithNote(at, "to get what is stored there, load it", "%s is an address, but a value of type %s is needed here", p.text(at), t)
	}
	g := p.definedGlobal(s)
	if g == nil {
		g = p.globals.forward[s].global
	}
	if g == nil {
		if p.globals.guesses == nil {
			p.globals.guesses = guessKinds(p.source)
		}
		kind := p.globals.guesses[s]
		g = p.newGlobal(kind, s.name, ir.FunctionOf(p.m.Void(), nil, false), t.AddrSpace())
		p.globals.forward[s] = forwardGlobal{g, kind, at}
	}
	if g.Type() != t {
		p.failMismatch(at, g.Type(), t)
	}
	return g
}

// defineGlobal adds a global to the module.
func (p *parser) defineGlobal(s symbol, at span, kind globalKind, t *ir.Type, space int) ir.Global {
	s = p.claim(s, at, p.globals.numbered.next())
	if p.definedGlobal(s) != nil {
		p.failRedefined(at)
	}
	early, wasUsed := p.globals.forward[s]
	delete(p.globals.forward, s)
	if wasUsed && early.global.Type().AddrSpace() != space {
		p.failMismatch(early.firstUse, p.m.Pointer(space), early.global.Type())
	}
	g := early.global
	if wasUsed && early.kind == kind {
		ir.SetValueType(g, t)
		// LLVM moves the uses over from a stand-in, which reverses them.
		uses := slices.Collect(g.Uses())
		slices.Reverse(uses)
		ir.ReorderUses(g, uses)
	} else if g = p.newGlobal(kind, s.name, t, space); wasUsed {
		ir.ReplaceAllUses(early.global, g)
	}
	g.(interface{ SetPos(int) }).SetPos(at.start)
	p.m.Add(g)
	if s.numbered {
		p.globals.numbered.add(s.number, g)
	}
	return g
}

func isIntrinsicName(s symbol) bool { return strings.HasPrefix(s.name, "llvm.") }

func (p *parser) undefinedGlobals() (names []undefinedName) {
	defined := func() (similar []string) {
		for _, g := range p.m.Globals() {
			similar = append(similar, "@"+g.Name())
		}
		return similar
	}
	for s, early := range p.globals.forward {
		if !isIntrinsicName(s) {
			names = append(names, undefinedName{globalName, early.firstUse, defined})
		}
	}
	for _, c := range p.globals.comdats {
		if c.Selection == "" {
			names = append(names, undefinedName{kind: comdatName, firstUse: c.firstUse})
		}
	}
	for _, blocks := range p.globals.awaitedBlocks {
		for _, b := range blocks {
			names = append(names, undefinedName{kind: blockName, firstUse: b.firstUse})
		}
	}
	return names
}

// declareIntrinsics declares the globals that are still undefined, which all have names of intrinsics.
// Each call gets the declaration that its own type asks for.
func (p *parser) declareIntrinsics() {
	byName := map[string]forwardGlobal{}
	for s, early := range p.globals.forward {
		byName[s.name] = early
	}
	for _, name := range sortedKeys(byName) {
		early := byName[name]
		for _, use := range slices.Collect(early.global.Uses()) {
			if !use.IsCallee() {
				p.fail(early.firstUse, "an intrinsic can only be called")
			}
			if err := upgrade.Undeclared(use.Instr(), name); err != nil {
				p.fail(early.firstUse, "%s %s", p.text(early.firstUse), err.Error())
			}
		}
		early.global.Erase()
	}
}
