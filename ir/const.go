package ir

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
)

// Constant is a value that is known before the program runs: a *Const, or the address of a global.
type Constant interface {
	Value
	isConstant()
}

// ConstKind says what sort of constant a [Const] is.
type ConstKind uint8

// The kinds of constant. Each value has one form: a vector of equal elements is always a splat,
// and an aggregate of zeros, of undefs or of poisons is always one ZeroConst, UndefConst or PoisonConst.
const (
	IntConst       ConstKind = iota // a scalar integer
	FloatConst                      // a scalar float
	ZeroConst                       // null, none or zeroinitializer
	UndefConst                      // undef
	PoisonConst                     // poison
	AggregateConst                  // a struct, array or vector, element by element
	BytesConst                      // an array of i8
	SplatConst                      // a vector of one repeated element
	ExprConst                       // an operation on addresses, left to the linker
	BlockAddressConst
	DSOLocalEquivalentConst
	NoCFIConst
	PtrAuthConst
	AsmConst // inline assembly, which can only be called
)

// Const is a constant other than a global. Constants are interned: compare them with ==.
type Const struct {
	value
	kind           ConstKind
	op             Opcode
	mentionsGlobal bool
	depth          uint8
	flags          Flags
	text           textSize // with its type
	bits           apint.Int
	bytes          string
	operands       []Constant
	links          []Use // of the operands that track their uses
	elemType       *Type
	inRange        []apint.Int
	block          *Block
	asm            *InlineAsm
}

// InlineAsm is a piece of assembly that stands in for a callee.
type InlineAsm struct {
	FunctionType                             *Type
	Text, Constraints                        string
	SideEffects, AlignStack, Intel, MayThrow bool
}

func (*Const) isConstant()            {}
func (*Const) operandChanged(_ Value) { panic("ir: an interned constant is changed") }

// wordKey is the key of the commonest constants: those that one machine word describes.
type wordKey struct {
	typ  ID
	kind uint32
	word uint64
}

// commonConsts holds a type's zero, undef and poison, and its least numbers, which are asked for too often to hash.
type commonConsts [PoisonConst + 1 + commonNumbers]*Const

const commonNumbers = 33

func wordConst(t *Type, kind ConstKind, bits apint.Int, word uint64) *Const {
	if word >= commonNumbers {
		return internWord(t, kind, bits, word)
	}
	if t.common == nil {
		t.common = new(commonConsts)
	}
	slot := &t.common[kind]
	if kind <= FloatConst {
		slot = &t.common[uint64(PoisonConst+1)+word]
	}
	if *slot == nil {
		*slot = internWord(t, kind, bits, word)
	}
	return *slot
}

func internWord(t *Type, kind ConstKind, bits apint.Int, word uint64) *Const {
	key := wordKey{t.id, uint32(kind), word}
	c := t.cx.wordConsts[key]
	if c == nil {
		c = &Const{value: value{typ: t, id: t.cx.newID(constantBytes)}, kind: kind, bits: bits, text: t.text}
		t.cx.wordConsts[key] = c
	}
	return c
}

func numberConst(t *Type, kind ConstKind, bits apint.Int) *Const {
	switch {
	case t.kind == VectorType:
		return Splat(t, numberConst(t.elem, kind, bits))
	case bits.Width() != t.Bits():
		panic("ir: a constant is not as wide as its type")
	case bits.Width() <= 64:
		return wordConst(t, kind, bits, bits.Uint64())
	}
	return intern(Const{value: value{typ: t}, kind: kind, bits: bits})
}

// ConstInt returns an integer, or a vector of it. The number is wrapped to the type's width.
func ConstInt(t *Type, n int64) *Const { return ConstAP(t, apint.NewSigned(t.Bits(), n)) }

// ConstAP returns an integer of any width, or a vector of it.
func ConstAP(t *Type, n apint.Int) *Const { return numberConst(t, IntConst, n) }

// ConstBool returns true or false of type i1, or a vector of it.
func ConstBool(t *Type, b bool) *Const { return ConstInt(t, int64(boolByte(b))) }

// Bool returns i1 true or i1 false.
func (cx *Context) Bool(b bool) *Const { return ConstBool(cx.Int(1), b) }

// ConstFloat returns a float, or a vector of it. The number must have the type's format.
func ConstFloat(t *Type, f apfloat.Float) *Const { return numberConst(t, FloatConst, f.Bits()) }

// Zero returns the value of any type whose bits are all zero.
func Zero(t *Type) *Const {
	switch {
	case t.IsInt():
		return ConstInt(t, 0)
	case t.IsFloat():
		return numberConst(t, FloatConst, apint.Zero(t.Bits()))
	}
	return wordConst(t, ZeroConst, apint.Int{}, 0)
}

// AllOnes returns the integer or float, or vector of them, whose bits are all one.
func AllOnes(t *Type) *Const {
	if t.Scalar().IsFloat() {
		return numberConst(t, FloatConst, apint.AllOnes(t.Bits()))
	}
	return ConstInt(t, -1)
}

// Undef returns undef, which each use may see as any value.
func Undef(t *Type) *Const { return wordConst(t, UndefConst, apint.Int{}, 0) }

// Poison returns poison, which spreads to every result that depends on it.
func Poison(t *Type) *Const { return wordConst(t, PoisonConst, apint.Int{}, 0) }

// Splat returns the vector of type t that repeats one element.
func Splat(t *Type, element Constant) *Const {
	if uniform := uniformConst(t, []Constant{element}); uniform != nil {
		return uniform
	}
	return intern(Const{value: value{typ: t}, kind: SplatConst, operands: []Constant{element}})
}

// Aggregate returns the struct, array or fixed vector of type t with these elements.
func Aggregate(t *Type, elements []Constant) *Const {
	if uniform := uniformConst(t, elements); uniform != nil {
		return uniform
	}
	if t.IsVector() && !slices.ContainsFunc(elements, func(e Constant) bool { return e != elements[0] }) {
		return Splat(t, elements[0])
	}
	if t.IsArray() && t.elem == t.cx.Int(8) && !slices.ContainsFunc(elements, func(e Constant) bool { return !isKind(e, IntConst) }) {
		bytes := make([]byte, len(elements))
		for i, e := range elements {
			bytes[i] = byte(e.(*Const).bits.Uint64())
		}
		return t.cx.Bytes(string(bytes))
	}
	return intern(Const{value: value{typ: t}, kind: AggregateConst, operands: elements})
}

func uniformConst(t *Type, elements []Constant) *Const {
	zero, undef, poison := true, true, true
	for _, e := range elements {
		zero, undef, poison = zero && IsZero(e), undef && isKind(e, UndefConst), poison && IsPoison(e)
		if !zero && !undef && !poison {
			return nil
		}
	}
	switch {
	case zero:
		return Zero(t)
	case undef:
		return Undef(t)
	}
	return Poison(t)
}

// Bytes returns an array of i8.
func (cx *Context) Bytes(bytes string) *Const {
	t := ArrayOf(uint64(len(bytes)), cx.Int(8))
	for i := range len(bytes) {
		if bytes[i] != 0 {
			return intern(Const{value: value{typ: t}, kind: BytesConst, bytes: bytes})
		}
	}
	return Zero(t)
}

// ConstExpr returns a cast, binary or vector operation as a constant of type t, without folding it.
// The mask of a shufflevector is its third operand.
func ConstExpr(op Opcode, t *Type, flags Flags, operands ...Constant) *Const {
	return intern(Const{value: value{typ: t}, kind: ExprConst, op: op, flags: flags, operands: operands})
}

// ConstGEP returns a getelementptr as a constant, without folding it. The operands are the base and
// the indices; inRange is nil, or the two bounds of an inrange clause.
func ConstGEP(elemType *Type, flags Flags, inRange []apint.Int, operands ...Constant) *Const {
	return intern(Const{
		value: value{typ: gepType(operands[0].Type(), operands[1:])}, kind: ExprConst, op: GetElementPtr,
		flags: flags.normalized(), elemType: elemType, inRange: inRange, operands: operands,
	})
}

// Wrapper returns dso_local_equivalent or no_cfi of a global, or ptrauth of its five operands.
func Wrapper(kind ConstKind, operands ...Constant) *Const {
	return intern(Const{value: value{typ: operands[0].Type()}, kind: kind, operands: operands})
}

// BlockAddress returns the address of a block, which is or will be in f.
func BlockAddress(f *Function, b *Block) *Const {
	b.address = intern(Const{value: value{typ: f.typ}, kind: BlockAddressConst, operands: []Constant{f}, block: b})
	return b.address
}

// Asm returns inline assembly as a callee.
func Asm(asm InlineAsm) *Const {
	t := asm.FunctionType.cx.Pointer(0)
	return intern(Const{value: value{typ: t}, kind: AsmConst, elemType: asm.FunctionType, asm: &asm})
}

func intern(c Const) *Const {
	cx := c.typ.cx
	cx.key = c.appendKey(cx.key[:0])
	if known := cx.consts[string(cx.key)]; known != nil {
		return known
	}
	fresh := new(Const)
	*fresh = c
	fresh.text = fresh.measureText()
	fresh.id = cx.newID(constantBytes + elementBytes*int64(len(c.operands)) + int64(fresh.text))
	fresh.operands = slices.Clone(c.operands)
	cx.consts[string(cx.key)] = fresh
	for i, operand := range fresh.operands {
		if data, ok := operand.(*Const); ok {
			fresh.depth = max(fresh.depth, min(data.depth, math.MaxUint8-1)+1)
		}
		if data, ok := operand.(*Const); !ok || data.mentionsGlobal {
			fresh.links = append(fresh.links, Use{user: fresh, index: int32(i)})
		}
	}
	fresh.mentionsGlobal = len(fresh.links) > 0
	for i := range fresh.links {
		fresh.links[i].link(fresh.operands[fresh.links[i].index])
	}
	return fresh
}

func (c *Const) appendKey(key []byte) []byte {
	key = appendID(append(key, byte(c.kind), byte(c.op)), c.typ.id)
	key = binary.AppendUvarint(key, uint64(c.flags))
	key = binary.AppendUvarint(key, uint64(len(c.operands)))
	for _, operand := range c.operands {
		key = appendID(key, operand.ID())
	}
	if c.elemType != nil {
		key = appendID(key, c.elemType.id)
	}
	for _, bound := range c.inRange {
		key = append(bound.AppendSigned(key), ',')
	}
	switch c.kind {
	case IntConst, FloatConst:
		key = append(key, c.bits.Big().Bytes()...)
	case BlockAddressConst:
		key = appendID(key, c.block.id)
	case AsmConst:
		a := c.asm
		key = append(key, boolByte(a.SideEffects), boolByte(a.AlignStack), boolByte(a.Intel), boolByte(a.MayThrow))
		key = append(append(binary.AppendUvarint(key, uint64(len(a.Text))), a.Text...), a.Constraints...)
	}
	return append(key, c.bytes...)
}

// WithOperands returns the constant that is like c but for its operands. It does not fold.
func (c *Const) WithOperands(operands []Constant) *Const {
	switch c.kind {
	case AggregateConst:
		return Aggregate(c.typ, operands)
	case SplatConst:
		return Splat(c.typ, operands[0])
	}
	like := intern(Const{
		value: value{typ: c.typ}, kind: c.kind, op: c.op, flags: c.flags,
		operands: operands, elemType: c.elemType, inRange: c.inRange, block: c.block,
	})
	if c.kind == BlockAddressConst && c.block.address == c {
		c.block.address = like
	}
	return like
}

// replaceOperand moves c's users to a new constant, since c itself is interned and cannot change.
func (c *Const) replaceOperand(old, replacement Value) {
	operands := slices.Clone(c.operands)
	for i := range operands {
		if operands[i] == old {
			operands[i] = replacement.(Constant)
		}
	}
	// The successor takes c's place, so a large table costs nothing each time that one of its entries is replaced.
	var successor *Const
	c.typ.cx.Within(nil, func() { successor = c.WithOperands(operands) })
	spendOnOperand(successor, operandText(c))
	ReplaceAllUses(c, successor)
	c.destroy()
}

func (c *Const) destroy() {
	cx := c.typ.cx
	cx.key = c.appendKey(cx.key[:0])
	delete(cx.consts, string(cx.key))
	for i := range c.links {
		c.links[i].unlink()
	}
	if c.kind == BlockAddressConst && c.block.address == c {
		c.block.address = nil
	}
}

// RemoveDeadConstantUsers forgets the constants that mention v and that nothing uses any more, so
// that v's remaining uses are all real. Constants that the caller holds but has not used yet go too.
func RemoveDeadConstantUsers(v Constant) {
	var users []*Const
	for u := range v.core().Uses() {
		if c, ok := u.user.(*Const); ok {
			users = append(users, c)
		}
	}
	for _, c := range users {
		RemoveDeadConstantUsers(c)
		if !c.HasUses() && c.links[0].prev != nil {
			c.release()
			c.destroy()
		}
	}
}
