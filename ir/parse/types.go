// Types, and the definitions of named ones.

package parse

import (
	"math"
	"slices"
	"strconv"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/parse/internal/lex"
)

type typeTable struct {
	named  map[symbol]*namedType
	extent extent // of what has been read since the current alias began
}

// extent measures a type with its aliases written out. An alias is a name for something other than
// a struct; it is replaced by what it stands for, so a few lines could make a huge type.
type extent struct{ depth, parts int }

const maxAliasParts = 1 << 12

type namedType struct {
	t        *ir.Type
	defined  bool
	firstUse span
	extent   extent // of an alias
}

func newTypeTable() typeTable { return typeTable{named: map[symbol]*namedType{}} }

var basicTypes = map[string]ir.TypeKind{
	"void": ir.VoidType, "label": ir.LabelType, "metadata": ir.MetadataType, "token": ir.TokenType,
	"x86_amx": ir.AMXType, "half": ir.HalfType, "bfloat": ir.BFloatType, "float": ir.FloatType,
	"double": ir.DoubleType, "x86_fp80": ir.X87Type, "fp128": ir.FP128Type, "ppc_fp128": ir.PPCFP128Type,
}

// foreignTypes are what people write who come from C.
var foreignTypes = map[string]string{"int": "i32", "long": "i64", "short": "i16", "char": "i8", "bool": "i1", "f32": "float", "f64": "double"}

// typ reads any type but void.
func (p *parser) typ() *ir.Type {
	start := p.tok.Start
	t := p.resultType()
	if t.IsVoid() {
		p.fail(p.since(start), "only a function's result can be void")
	}
	return t
}

// typeAt is typ, with the type's span.
func (p *parser) typeAt() (*ir.Type, span) {
	start := p.tok.Start
	t := p.typ()
	return t, p.since(start)
}

// resultType reads any type, void included.
func (p *parser) resultType() *ir.Type {
	p.enter()
	p.measure(extent{parts: 1})
	start, isPtr := p.tok.Start, p.isWord("ptr")
	t := p.plainType()
	if isPtr && p.tok.Kind == '*' {
		p.failWithNote(p.here(), "a pointer to a pointer is just ptr", "ptr cannot be followed by *")
	}
	for more := !isPtr || p.tok.Kind == '('; more; {
		switch {
		case p.tok.Kind == '(':
			t = p.functionType(t, p.since(start))
		case p.tok.Kind == '*' || p.isWord("addrspace"):
			t = p.typedPointer(t, p.since(start))
		default:
			more = false
		}
	}
	p.leave()
	return t
}

func (p *parser) measure(part extent) {
	total := &p.types.extent
	total.depth, total.parts = max(total.depth, p.depth+part.depth), total.parts+part.parts
}

// typedPointer reads the star of the old spelling i32*, which now means ptr.
func (p *parser) typedPointer(pointee *ir.Type, at span) *ir.Type {
	if pointee.Kind() <= ir.AMXType {
		p.failWithNote(at, "write ptr", "there are no pointers to %s", pointee)
	}
	space := p.addrSpace(0)
	p.expect('*')
	return p.m.Pointer(space)
}

// plainType reads a type without its suffixes.
func (p *parser) plainType() *ir.Type {
	switch p.tok.Kind {
	case lex.Local:
		return p.namedType()
	case '{':
		return p.m.Struct(p.fields(), false)
	case '[':
		return p.arrayType()
	case '<':
		if p.atPackedStruct() {
			return p.m.Struct(p.packedFields(), true)
		}
		return p.vectorType()
	}
	switch word := p.word(); {
	case isIntType(word):
		width, err := strconv.Atoi(word[1:])
		if err != nil || width < 1 || width > ir.MaxIntBits {
			p.fail(p.here(), "an integer type has from 1 to %d bits", ir.MaxIntBits)
		}
		p.next()
		return p.m.Int(width)
	case p.acceptWord("ptr"):
		return p.m.Pointer(p.addrSpace(0))
	case p.acceptWord("target"):
		return p.targetType()
	case foreignTypes[word] != "":
		p.expectedWithNote("a type", "did you mean '"+foreignTypes[word]+"'?")
	}
	return p.m.Basic(expectKeyword(p, basicTypes, "a type"))
}

func isIntType(word string) bool {
	return len(word) > 1 && word[0] == 'i' && '0' <= word[1] && word[1] <= '9'
}

func (p *parser) atPackedStruct() bool { return p.tok.Kind == '<' && p.peek().Kind == '{' }

// addrSpace reads addrspace(N), if it is there.
func (p *parser) addrSpace(otherwise int) int {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	if p.peek().Kind != lex.String {
		return int(p.unsignedInParens(1<<24 - 1))
	}
	p.expect('(')
	layout, at := p.m.Layout(), p.here()
	space, known := map[string]int{
		"A": layout.AllocaAddrSpace(), "G": layout.GlobalsAddrSpace(), "P": layout.ProgramAddrSpace(),
	}[p.string()]
	if !known {
		p.fail(at, `an address space is a number, "A", "G" or "P"`)
	}
	p.expect(')')
	return space
}

func (p *parser) namedType() *ir.Type {
	s, at := p.symbol(lex.Local)
	entry := p.types.named[s]
	if entry == nil {
		entry = &namedType{t: p.m.NewStruct(s.name), firstUse: at}
		p.types.named[s] = entry
	}
	if p.measure(entry.extent); p.depth+entry.extent.depth > maxDepth {
		p.fail(at, "this type is nested more than %d levels deep", maxDepth)
	}
	p.m.Spend(entry.t.TextSize())
	return entry.t
}

func (p *parser) fields() []*ir.Type {
	var fields []*ir.Type
	p.list('{', '}', func() {
		t, at := p.typeAt()
		if !canBeMember(t) {
			p.fail(at, "a struct cannot have a field of type %s", t)
		}
		fields = append(fields, t)
	})
	return fields
}

func (p *parser) packedFields() []*ir.Type {
	p.expect('<')
	fields := p.fields()
	p.expect('>')
	return fields
}

func canBeMember(t *ir.Type) bool { return t.Kind() > ir.TokenType && t.Kind() != ir.FunctionType }

func canBeInMemory(t *ir.Type) bool { return canBeMember(t) && t.Kind() != ir.AMXType }

func (p *parser) arrayType() *ir.Type {
	p.expect('[')
	length := p.unsigned(math.MaxUint64)
	p.expectWord("x")
	elem, at := p.typeAt()
	if !canBeInMemory(elem) {
		p.fail(at, "an array cannot have elements of type %s", elem)
	}
	p.expect(']')
	return ir.ArrayOf(length, elem)
}

func (p *parser) vectorType() *ir.Type {
	p.expect('<')
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	lengthAt, length := p.here(), p.uint32()
	if length == 0 {
		p.fail(lengthAt, "a vector needs at least one element")
	}
	p.expectWord("x")
	elem, at := p.typeAt()
	if !canBeLane(elem) {
		p.fail(at, "a vector holds integers, floats or pointers, not %s", elem)
	}
	p.expect('>')
	return ir.VectorOf(int(length), elem, scalable)
}

func canBeLane(t *ir.Type) bool {
	return t.IsInt() || t.IsFloat() || t.IsPointer() || t.Kind() == ir.TargetType && t.Name() == "llvm.test.vectorelement"
}

func (p *parser) checkResultType(t *ir.Type, at span) {
	if kind := t.Kind(); kind == ir.FunctionType || kind == ir.LabelType || kind == ir.MetadataType {
		p.fail(at, "a function cannot return %s", t)
	}
}

func (p *parser) functionType(result *ir.Type, resultAt span) *ir.Type {
	p.checkResultType(result, resultAt)
	params, variadic := p.parameters()
	for _, param := range params {
		if param.attrs != nil || param.symbol.name != "" {
			p.fail(param.at, "a function type lists only the types of its parameters")
		}
	}
	return signature(result, params, variadic)
}

// targetTypeShapes gives how many types and integers the target types take that LLVM checks.
var targetTypeShapes = map[string][2]int{"aarch64.svcount": {0, 0}, "riscv.vector.tuple": {1, 1}, "amdgcn.named.barrier": {0, 1}}

func (p *parser) targetType() *ir.Type {
	p.expect('(')
	at, name := p.here(), p.string()
	var types []*ir.Type
	var ints []uint64
	for p.accept(',') {
		if p.tok.Kind == lex.Int || len(ints) > 0 {
			ints = append(ints, uint64(p.uint32()))
		} else {
			types = append(types, p.resultType())
		}
	}
	p.expect(')')
	if shape, known := targetTypeShapes[name]; known && shape != [2]int{len(types), len(ints)} {
		p.fail(at, "this target type takes %d types and %d integers", shape[0], shape[1])
	}
	return p.m.TargetType(name, types, ints)
}

// typeDefinition reads %name = type ...
func (p *parser) typeDefinition() {
	s, at := p.symbol(lex.Local)
	p.expect('=')
	if _, isOpcode := opcodes[p.word()]; isOpcode {
		p.failOutsideFunction(at)
	}
	p.expectWord("type")
	if entry := p.types.named[s]; entry != nil && entry.defined {
		p.failRedefined(at)
	}
	var fields []*ir.Type
	packed, opaque := p.atPackedStruct(), p.acceptWord("opaque")
	switch {
	case opaque:
	case packed:
		fields = p.packedFields()
	case p.tok.Kind == '{':
		fields = p.fields()
	default:
		p.typeAlias(s, at)
		return
	}
	entry := p.types.named[s]
	if entry == nil {
		entry = &namedType{t: p.m.NewStruct(s.name)}
		p.types.named[s] = entry
	} else if contains(fields, entry.t) {
		p.failWithNote(at, "it may hold a ptr instead", "the struct %s contains itself", p.text(at))
	}
	if entry.defined = true; !opaque {
		entry.t.SetBody(fields, packed)
	}
}

func (p *parser) typeAlias(s symbol, at span) {
	p.types.extent = extent{}
	t := p.typ()
	if p.types.named[s] != nil {
		p.fail(at, "%s is used before it is defined, which only a struct can be", p.text(at))
	}
	if p.types.extent.parts > maxAliasParts {
		p.fail(at, "written out, this type has more than %d parts", maxAliasParts)
	}
	p.types.named[s] = &namedType{t: t, defined: true, extent: p.types.extent}
}

// contains reports whether wanted is one of some types or a part of one.
func contains(types []*ir.Type, wanted *ir.Type) bool {
	seen := map[*ir.Type]bool{}
	for work := slices.Clone(types); len(work) > 0; {
		t := work[len(work)-1]
		work = work[:len(work)-1]
		if t == wanted {
			return true
		}
		if t != nil && !seen[t] {
			seen[t] = true
			work = append(append(work, t.Elem()), t.Fields()...)
		}
	}
	return false
}

// requireSized fails unless values of a type take up a known amount of memory.
func (p *parser) requireSized(t *ir.Type, at span, op ir.Opcode) {
	if t.IsSized() {
		return
	}
	note := ""
	if t.IsOpaque() {
		note = "define it further up: " + p.text(at) + " = type { ... }"
	}
	p.failWithNote(at, note, "%s needs a type with a size, and %s has none", op, t)
}

func (p *parser) undefinedTypes() (names []undefinedName) {
	defined := func() (similar []string) {
		for s, entry := range p.types.named {
			if entry.defined && !s.numbered {
				similar = append(similar, "%"+s.name)
			}
		}
		slices.Sort(similar)
		return similar
	}
	for _, entry := range p.types.named {
		if !entry.defined {
			names = append(names, undefinedName{typeName, entry.firstUse, defined})
		}
	}
	return names
}
