package ir

import (
	"slices"

	"github.com/optplay/optplay/ir/intrinsic"
)

// CallConv is a calling convention, by LLVM's number for it.
type CallConv uint16

// The calling conventions that passes know.
const (
	CCallConv    CallConv = 0
	FastCallConv CallConv = 8
	ColdCallConv CallConv = 9
)

// Bundle is an operand bundle: extra operands of a call, under a tag.
type Bundle struct {
	Tag      string
	Operands []Value
}

type bundleSpan struct {
	tag        string
	start, end int
}

// CallSpec is everything that makes a call, an invoke or a callbr.
type CallSpec struct {
	Op      Opcode // Call, Invoke or CallBr
	Type    *Type  // the function type
	Callee  Value
	Args    []Value
	Bundles []Bundle
	Targets []*Block // normal and unwind; or default and indirect
	Conv    CallConv
	Attrs   Attrs
}

// NewCall returns a plain call of a function.
func NewCall(callee *Function, args ...Value) *Instr {
	return CallSpec{Op: Call, Type: callee.valueType, Callee: callee, Args: args, Conv: callee.conv}.New()
}

// New returns the instruction that the spec describes.
func (s CallSpec) New() *Instr {
	details := &instrDetails{conv: s.Conv, attrs: s.Attrs, targets: len(s.Targets)}
	end := len(s.Args)
	for _, bundle := range s.Bundles {
		details.bundles = append(details.bundles, bundleSpan{bundle.Tag, end, end + len(bundle.Operands)})
		end += len(bundle.Operands)
	}
	in := s.Type.cx.newInstr(s.Op, s.Type.Result(), end+len(s.Targets)+1)
	in.elemType, in.extra = s.Type, details
	slots := in.operands
	fill := func(v Value) {
		slots[0].link(v)
		slots = slots[1:]
	}
	for _, arg := range s.Args {
		fill(arg)
	}
	for _, bundle := range s.Bundles {
		for _, operand := range bundle.Operands {
			fill(operand)
		}
	}
	for _, target := range s.Targets {
		fill(target)
	}
	fill(s.Callee)
	return in
}

// Spec describes a call, so that a changed copy can be made.
func (in *Instr) Spec() CallSpec {
	return CallSpec{
		Op: in.op, Type: in.elemType, Callee: in.Callee(), Args: in.Args(), Bundles: in.Bundles(),
		Targets: slices.Collect(in.Succs()), Conv: in.extra.conv, Attrs: in.extra.attrs,
	}
}

// IsCall reports whether the instruction is a call, an invoke or a callbr.
func (in *Instr) IsCall() bool { return in.op.IsCall() }

// Callee is the value that a call calls.
func (in *Instr) Callee() Value { return in.operands[len(in.operands)-1].val }

// SetCallee changes the value that a call calls. The call's function type stays.
func (in *Instr) SetCallee(v Value) { in.SetOperand(len(in.operands)-1, v) }

// IsCallee reports whether the use is the callee of a call.
func (u *Use) IsCallee() bool {
	in := u.Instr()
	return in != nil && in.IsCall() && u.Index() == len(in.operands)-1
}

// CalledFunction is the function that the instruction calls directly and with the right type, or nil.
func (in *Instr) CalledFunction() *Function {
	if !in.op.IsCall() {
		return nil
	}
	if f, ok := in.Callee().(*Function); ok && f.valueType == in.elemType {
		return f
	}
	return nil
}

// Intrinsic is the intrinsic that the instruction calls, or intrinsic.None.
func (in *Instr) Intrinsic() intrinsic.ID {
	if f := in.CalledFunction(); f != nil {
		return f.intrinsic
	}
	return intrinsic.None
}

// IsMemIntrinsic reports whether the instruction is a memcpy, memmove or memset, inline or not. Its
// arguments are the destination, the source or the byte, the length, and whether it is volatile.
func (in *Instr) IsMemIntrinsic() bool {
	switch in.Intrinsic() {
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline:
		return true
	}
	return false
}

// IsLifetimeMarker reports whether the instruction is llvm.lifetime.start or llvm.lifetime.end.
func (in *Instr) IsLifetimeMarker() bool {
	id := in.Intrinsic()
	return id == intrinsic.LifetimeStart || id == intrinsic.LifetimeEnd
}

// NumArgs counts a call's arguments, which are its first operands.
func (in *Instr) NumArgs() int {
	if len(in.extra.bundles) > 0 {
		return in.extra.bundles[0].start
	}
	return len(in.operands) - 1 - in.extra.targets
}

// Args returns a call's arguments in a new slice.
func (in *Instr) Args() []Value { return valuesOf(in.operands[:in.NumArgs()]) }

// HasBundles reports whether a call has operand bundles.
func (in *Instr) HasBundles() bool { return len(in.details().bundles) > 0 }

// Bundles returns a call's operand bundles in a new slice.
func (in *Instr) Bundles() []Bundle {
	var bundles []Bundle
	for _, span := range in.details().bundles {
		bundles = append(bundles, Bundle{span.tag, valuesOf(in.operands[span.start:span.end])})
	}
	return bundles
}

// RetagBundle changes the tag of the bundle that holds an operand.
func (in *Instr) RetagBundle(operand int, tag string) {
	bundles := slices.Clone(in.details().bundles)
	for i, span := range bundles {
		if span.start <= operand && operand < span.end {
			bundles[i].tag = tag
		}
	}
	in.editDetails().bundles = bundles
}

// CallConv is a call's calling convention.
func (in *Instr) CallConv() CallConv { return in.details().conv }

// SetCallConv sets a call's calling convention.
func (in *Instr) SetCallConv(conv CallConv) { in.editDetails().conv = conv }

// Attrs are the attributes written on a call, without those of its callee.
func (in *Instr) Attrs() Attrs { return in.details().attrs }

// SetAttrs replaces the attributes written on a call.
func (in *Instr) SetAttrs(attrs Attrs) {
	if !attrs.Equal(in.Attrs()) {
		if !attrs.keepsAllOf(in.Attrs()) {
			in.noteWeakening()
		}
		in.editDetails().attrs = attrs
	}
}

func (in *Instr) calleeAttrs() *Attrs {
	if f := in.CalledFunction(); f != nil {
		return &f.attrs
	}
	return &noDetails.attrs
}

// FnAttr finds a function attribute on a call, or else on its callee.
func (in *Instr) FnAttr(kind AttrKind) (Attr, bool) {
	return firstAttr(kind, in.Attrs().Fn, in.calleeAttrs().Fn)
}

// RetAttr finds an attribute of the result on a call, or else on its callee.
func (in *Instr) RetAttr(kind AttrKind) (Attr, bool) {
	return firstAttr(kind, in.Attrs().Ret, in.calleeAttrs().Ret)
}

// ArgAttr finds an attribute of an argument on a call, or else on its callee.
func (in *Instr) ArgAttr(i int, kind AttrKind) (Attr, bool) {
	return firstAttr(kind, in.Attrs().Param(i), in.calleeAttrs().Param(i))
}

func firstAttr(kind AttrKind, first, second *AttrSet) (Attr, bool) {
	if first.Has(kind) {
		return first.Get(kind)
	}
	return second.Get(kind)
}

// HasFnAttr reports whether a call or its callee has a function attribute.
func (in *Instr) HasFnAttr(kind AttrKind) bool {
	return in.details().attrs.Fn.Has(kind) || in.calleeAttrs().Fn.Has(kind)
}

// HasRetAttr reports whether a call or its callee has an attribute on the result.
func (in *Instr) HasRetAttr(kind AttrKind) bool {
	return in.Attrs().Ret.Has(kind) || in.calleeAttrs().Ret.Has(kind)
}

// HasArgAttr reports whether a call or its callee has an attribute on an argument.
func (in *Instr) HasArgAttr(i int, kind AttrKind) bool {
	return in.details().attrs.Param(i).Has(kind) || in.calleeAttrs().Param(i).Has(kind)
}

// ForwardsVarargs reports whether a call passes on the variable arguments of its function, which are not among
// its operands.
func (in *Instr) ForwardsVarargs() bool { return in.Has(MustTail) && in.elemType.IsVariadic() }
