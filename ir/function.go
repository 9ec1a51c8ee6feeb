package ir

import (
	"iter"
	"strings"

	"github.com/optplay/optplay/ir/intrinsic"
)

// Function is a function's definition or, if it has no blocks, its declaration.
type Function struct {
	global
	args        []*Arg
	first, last *Block
	attrs       Attrs
	conv        CallConv
	gc          string
	extras      [numFunctionExtras]Use
	intrinsic   intrinsic.ID
	names       symbols
	mayAssume   bool

	bodyEpoch, cfgEpoch Epoch

	numBlocks, numBlockIndexes, numInstrIndexes int32
}

// FunctionExtra names one of the constants that a function can carry.
type FunctionExtra int

// The constants that a function can carry.
const (
	Personality FunctionExtra = iota
	PrefixData
	PrologueData
	numFunctionExtras
)

// NewFunction returns a declaration that is not in the module yet: see [Module.Add].
func (cx *Context) NewFunction(name string, t *Type, addrSpace int) *Function {
	f := &Function{}
	f.init(f, name, cx.Pointer(addrSpace), t)
	for i := range f.extras {
		f.extras[i] = Use{user: f, index: int32(i)}
	}
	f.makeArgs()
	f.renamed()
	return f
}

func (f *Function) makeArgs() {
	args := make([]Arg, len(f.valueType.members))
	for _, old := range f.args {
		old.SetName("")
	}
	f.args = make([]*Arg, len(args))
	for i, t := range f.valueType.members {
		args[i] = Arg{value: value{typ: t, id: t.cx.newID(nodeBytes + t.TextSize())}, function: f, index: i}
		f.args[i] = &args[i]
	}
}

func (f *Function) renamed() {
	f.intrinsic = intrinsic.None
	if f.IsIntrinsic() {
		f.intrinsic = intrinsic.Lookup(f.name)
	}
}

func (f *Function) touch() Epoch {
	f.bodyEpoch = f.typ.cx.tick()
	return f.bodyEpoch
}

// Epoch is the time of the last change to anything in the function, header or body.
func (f *Function) Epoch() Epoch { return max(f.epoch, f.bodyEpoch) }

// CFGEpoch is the time when a block or an edge last came or went.
func (f *Function) CFGEpoch() Epoch { return f.cfgEpoch }

// IsDeclaration reports whether the function has no body.
func (f *Function) IsDeclaration() bool { return f.first == nil }

// IsIntrinsic reports whether the name starts with "llvm.", whether or not the intrinsic is known.
func (f *Function) IsIntrinsic() bool { return strings.HasPrefix(f.name, "llvm.") }

// Intrinsic says which intrinsic the function is, or intrinsic.None.
func (f *Function) Intrinsic() intrinsic.ID { return f.intrinsic }

// MayAssume reports whether the function has ever held a call of llvm.assume. Most never do, and need not be searched.
func (f *Function) MayAssume() bool { return f != nil && f.mayAssume }

// ResultType is the type that the function returns.
func (f *Function) ResultType() *Type { return f.valueType.Result() }

// Args are the function's arguments.
func (f *Function) Args() []*Arg { return f.args }

// Entry is the block where the function starts, or nil.
func (f *Function) Entry() *Block { return f.first }

// LastBlock is the block that is written last, or nil.
func (f *Function) LastBlock() *Block { return f.last }

// NumBlocks counts the blocks.
func (f *Function) NumBlocks() int { return int(f.numBlocks) }

// NumInstrs counts the instructions.
func (f *Function) NumInstrs() int {
	n := 0
	for b := f.first; b != nil; b = b.next {
		n += b.Len()
	}
	return n
}

// Blocks yields the blocks as they are written, new ones included. The loop may erase the block that
// it is given or others, but not that block together with both of its neighbours.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; {
			prev, next := b.prev, b.next
			switch {
			case !yield(b):
				return
			case b.function == f:
				b = b.next
			case next == nil || next.function == f:
				b = next
			case prev != nil && prev.function == f:
				b = prev.next
			default:
				b = f.first
			}
		}
	}
}

// Instrs yields the instructions of every block, under the rules of [Block.Instrs].
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for b := range f.Blocks() {
			for in := range b.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Attrs are the attributes of the function, its result and its parameters.
func (f *Function) Attrs() Attrs { return f.attrs }

// HasAttr reports whether the function itself has an attribute.
func (f *Function) HasAttr(kind AttrKind) bool { return f.attrs.Fn.Has(kind) }

// SetAttrs replaces the attributes.
func (f *Function) SetAttrs(attrs Attrs) {
	if !attrs.Equal(f.attrs) {
		if !attrs.keepsAllOf(f.attrs) {
			f.typ.cx.noteWeakening()
		}
		f.attrs = attrs
		f.global.touch()
	}
}

// CallConv is the function's calling convention.
func (f *Function) CallConv() CallConv { return f.conv }

// SetCallConv sets the function's calling convention.
func (f *Function) SetCallConv(conv CallConv) {
	f.conv = conv
	f.global.touch()
}

// GC names the function's garbage collector, or is "".
func (f *Function) GC() string { return f.gc }

// SetGC names the function's garbage collector.
func (f *Function) SetGC(name string) {
	f.gc = name
	f.global.touch()
}

// Extra is the function's personality, prefix data or prologue data, or nil.
func (f *Function) Extra(which FunctionExtra) Constant { return constantIn(&f.extras[which]) }

// SetExtra sets the function's personality, prefix data or prologue data; nil removes it.
func (f *Function) SetExtra(which FunctionExtra, c Constant) { f.extras[which].Set(c) }

// NullIsValid reports whether the function may access address 0 of an address space.
func (f *Function) NullIsValid(addrSpace int) bool {
	return addrSpace != 0 || f != nil && f.HasAttr(AttrNullPointerIsValid)
}

// DeleteBody makes the function a declaration. Its linkage and comdat are left to the caller.
func (f *Function) DeleteBody() {
	for f.first != nil {
		f.first.Erase()
	}
	for i := range f.extras {
		f.extras[i].Set(nil)
	}
	f.attachments = nil
	f.global.touch()
}

// Erase deletes the function from its module. Whatever still uses it gets poison.
func (f *Function) Erase() {
	f.DeleteBody()
	f.erase()
}

// Arg is a function's formal argument.
type Arg struct {
	value
	function *Function
	index    int
}

// Function is the function that takes the argument.
func (a *Arg) Function() *Function { return a.function }

// Index is the argument's position.
func (a *Arg) Index() int { return a.index }

// Attrs are the argument's attributes.
func (a *Arg) Attrs() *AttrSet { return a.function.attrs.Param(a.index) }
