// Calls of the C library that write text or memory, where the length is known.

package instcombine

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// libraryCall adds a call of a library function, in the manner of an old call if one is given. It is nil if there is no such function.
func (c *combiner) libraryCall(old *ir.Instr, name string, args ...ir.Value) ir.Value {
	if slices.ContainsFunc(args, isInOtherAddrSpace) {
		return nil
	}
	callee := libcall.Declare(c.f, name)
	if callee == nil {
		return nil
	}
	params := callee.ValueType().Params()
	if len(args) < len(params) || !slices.EqualFunc(args[:len(params)], params, func(v ir.Value, t *ir.Type) bool { return v.Type() == t }) {
		return nil
	}
	call := c.b.Add(ir.NewCall(callee, args...), name)
	call.SetCallConv(callee.CallConv())
	if old != nil {
		call.AddFlags(old.Flags() & call.AllowedFlags())
	}
	return call
}

// copyBytes adds a memcpy, a memmove or a memset in the place of a call.
func (c *combiner) copyBytes(call *ir.Instr, id intrinsic.ID, to, content, size ir.Value) *ir.Instr {
	overloads := []*ir.Type{to.Type(), content.Type(), size.Type()}
	if id == intrinsic.Memset {
		content, overloads = c.asByte(content), slices.Delete(overloads, 1, 2)
	}
	fresh := c.b.Intrinsic(id, overloads, []ir.Value{to, content, size, to.Type().Context().Bool(false)}, "").AddFlags(call.Flags() & ir.Tail)
	for i := range 2 {
		if fresh.Operand(i) == call.Operand(i) && fresh.Operand(i).Type().IsPointer() {
			fresh.SetAttrs(fresh.Attrs().WithParam(i, call.Attrs().Param(i).Without(ir.AttrReturned)))
		}
	}
	return fresh
}

// asBlockIntrinsic does what a call of memcpy, memmove or memset does, and gives its result.
func (c *combiner) asBlockIntrinsic(call *ir.Instr, name string) ir.Value {
	fresh := c.copyBytes(call, intrinsic.Lookup("llvm."+name), call.Operand(0), call.Operand(1), call.Operand(2))
	attrs := fresh.Attrs()
	attrs.Fn = call.Attrs().Fn
	fresh.SetAttrs(attrs)
	return call.Operand(0)
}

func (c *combiner) knownLength(call *ir.Instr) ir.Value {
	name := libraryName(call)
	if name == "" || call.NumArgs() < 2 {
		return nil
	}
	var v ir.Value
	switch to := call.Operand(0); name {
	case "memcpy", "memmove", "memset":
		v = c.asBlockIntrinsic(call, name)
	case "mempcpy":
		c.copyBytes(call, intrinsic.Memcpy, to, call.Operand(1), call.Operand(2))
		v = c.advanced(to, call.Operand(2))
	case "bcopy":
		v = c.copyBytes(call, intrinsic.Memmove, call.Operand(1), to, call.Operand(2))
	case "strcpy", "stpcpy":
		v = c.copiedString(call, name == "stpcpy")
	case "strncpy", "stpncpy":
		v = c.paddedString(call, name == "stpncpy")
	case "strcat", "strncat":
		v = c.appendedString(call)
	case "strlcpy":
		if size, ok := lengthArgument(call, 2); ok {
			v = c.truncatedString(call, call.Operand(1), size)
		}
	case "memccpy":
		v = c.copiedUpTo(call)
	case "sprintf", "snprintf":
		v = c.formatted(call, name == "snprintf")
	case "strndup":
		text, isKnown := stringAt(to)
		if size, ok := lengthArgument(call, 1); ok && isKnown && len(text) <= size {
			v = c.libraryCall(call, "strdup", to)
		}
	}
	return c.insteadOfCall(call, v)
}

func (c *combiner) copiedString(call *ir.Instr, givesEnd bool) ir.Value {
	to, from := call.Operand(0), call.Operand(1)
	text, isKnown := stringAt(from)
	switch {
	case givesEnd && !call.HasUses():
		return c.libraryCall(call, "strcpy", to, from)
	case to == from && !givesEnd:
		return to
	case to == from:
		if length := c.libraryCall(nil, "strlen", to); length != nil {
			return c.advanced(to, length)
		}
	case isKnown:
		result := to
		if givesEnd {
			result = c.pointerTo(to, len(text))
		}
		c.copyBytes(call, intrinsic.Memcpy, to, from, c.sizeOf(len(text)+1))
		return result
	}
	return nil
}

const maxPadding = 128

func (c *combiner) paddedString(call *ir.Instr, givesEnd bool) ir.Value {
	to, from := call.Operand(0), call.Operand(1)
	text, isKnown := stringAt(from)
	size, isCounted := lengthArgument(call, 2)
	switch {
	case isCounted && size == 0:
		return to
	case isCounted && size == 1:
		first := c.firstByte(from, c.f.Module().Int(8))
		c.b.Add(ir.NewStore(first, to, 1), "")
		if givesEnd {
			return c.b.Select(c.b.Compare(ir.EQ, first, ir.Zero(first.Type()), ""), to, c.pointerTo(to, 1), "")
		}
		return to
	case isKnown && text == "":
		c.copyBytes(call, intrinsic.Memset, to, ir.Zero(c.f.Module().Int(8)), call.Operand(2))
		return to
	case !isKnown || !isCounted || size > max(maxPadding, len(text)+1):
		return nil
	case size > len(text)+1:
		from = c.newBytes(text + strings.Repeat("\x00", size-len(text)))
	}
	c.copyBytes(call, intrinsic.Memcpy, to, from, call.Operand(2))
	if givesEnd {
		return c.pointerTo(to, min(len(text), size))
	}
	return to
}

func (c *combiner) appendedString(call *ir.Instr) ir.Value {
	to, from := call.Operand(0), call.Operand(1)
	text, isKnown := stringAt(from)
	size, isCounted := len(text), true
	if call.NumArgs() == 3 {
		if size, isCounted = lengthArgument(call, 2); isCounted && size == 0 {
			return to
		}
	}
	if !isKnown || !isCounted || size < len(text) {
		return nil
	} else if text == "" {
		return to
	}
	length := c.libraryCall(nil, "strlen", to)
	if length == nil {
		return nil
	}
	c.copyBytes(call, intrinsic.Memcpy, c.advanced(to, length), from, c.sizeOf(len(text)+1)).DropFlags(ir.Tail)
	return to
}

// truncatedString copies as much of a known text as fits with its zero, and gives the whole length.
func (c *combiner) truncatedString(call *ir.Instr, from ir.Value, size int) ir.Value {
	text, isKnown := stringAt(from)
	if !isKnown || len(text)>>(call.Type().Bits()-1) != 0 {
		return nil
	}
	to := call.Operand(0)
	if size > len(text) {
		c.copyBytes(call, intrinsic.Memcpy, to, from, c.sizeOf(len(text)+1))
	} else if size > 0 {
		c.copyBytes(call, intrinsic.Memcpy, to, from, c.sizeOf(size-1))
		c.storeByte(c.pointerTo(to, size-1), ir.Zero(call.Type()))
	}
	return ir.ConstInt(call.Type(), int64(len(text)))
}

func (c *combiner) storeByte(p, char ir.Value) { c.b.Add(ir.NewStore(c.asByte(char), p, 1), "") }

func (c *combiner) copiedUpTo(call *ir.Instr) ir.Value {
	to, from := call.Operand(0), call.Operand(1)
	bytes, isKnown := allBytesAt(from)
	stop, isConstant := ir.AsInt(call.Operand(2))
	size, isCounted := lengthArgument(call, 3)
	if (isCounted && size == 0) || (to == from && !call.HasUses()) {
		return ir.Zero(call.Type())
	} else if !isKnown || !isConstant || !isCounted {
		return nil
	}
	end := strings.IndexByte(bytes[:min(size, len(bytes))], byte(stop.Uint64())) + 1
	if end > 0 {
		c.copyBytes(call, intrinsic.Memcpy, to, from, c.sizeOf(end))
		return c.pointerTo(to, end)
	} else if size > len(bytes) {
		return nil
	}
	c.copyBytes(call, intrinsic.Memcpy, to, from, call.Operand(3))
	return ir.Zero(call.Type())
}

// formatted handles a sprintf or a snprintf whose format is plain text, "%s" or "%c".
func (c *combiner) formatted(call *ir.Instr, isBounded bool) ir.Value {
	to, t, rest, size, isCounted := call.Operand(0), call.Type(), call.Args()[1:], 1<<31-1, true
	if isBounded {
		size, isCounted = lengthArgument(call, 1)
		rest, isCounted = rest[1:], isCounted && size>>(t.Bits()-1) == 0
	}
	format, isKnown := stringAt(rest[0])
	switch {
	case !isKnown || !isCounted:
	case len(rest) == 1 && !strings.Contains(format, "%"):
		return c.truncatedString(call, rest[0], size)
	case len(rest) != 2:
	case format == "%c" && rest[1].Type().IsInt():
		if size > 1 {
			c.storeByte(to, rest[1])
		}
		if size > 0 {
			c.storeByte(c.pointerTo(to, min(size-1, 1)), ir.Zero(t))
		}
		return ir.ConstInt(t, 1)
	case format != "%s" || !rest[1].Type().IsPointer():
	case !isBounded && !call.HasUses():
		return c.libraryCall(call, "strcpy", to, rest[1])
	default:
		if length := c.truncatedString(call, rest[1], size); length != nil || isBounded {
			return length
		}
		if end := c.libraryCall(nil, "stpcpy", to, rest[1]); end != nil {
			address := func(p ir.Value) ir.Value { return c.b.Cast(ir.PtrToInt, p, p.Type().IntPtrType(), "") }
			return c.b.Resize(ir.ZExt, c.b.Binary(ir.Sub, 0, address(end), address(to), ""), t, "")
		}
	}
	return nil
}

// fortified says which arguments of a function of _FORTIFY_SOURCE are the room in the object, the count of bytes
// that may be written, and the flag that asks for more checks. 0 stands for none.
var fortified = map[string]struct{ room, count, flag int }{
	"memcpy": {3, 2, 0}, "memmove": {3, 2, 0}, "mempcpy": {3, 2, 0}, "memset": {3, 2, 0}, "memccpy": {4, 3, 0},
	"strcpy": {2, 0, 0}, "stpcpy": {2, 0, 0}, "strncpy": {3, 2, 0}, "stpncpy": {3, 2, 0},
	"strcat": {2, 0, 0}, "strncat": {3, 0, 0}, "strlcat": {3, 0, 0}, "strlcpy": {3, 0, 0}, "strlen": {1, 0, 0},
	"sprintf": {2, 0, 1}, "vsprintf": {2, 0, 1}, "snprintf": {3, 1, 2}, "vsnprintf": {3, 1, 2},
}

func (c *combiner) needlessCheck(call *ir.Instr) ir.Value {
	name, isChecked := strings.CutSuffix(strings.TrimPrefix(libraryName(call), "__"), "_chk")
	check, ok := fortified[name]
	if !isChecked || !ok || (check.flag > 0 && !ir.IsZero(call.Operand(check.flag))) {
		return nil
	}
	room, needed := call.Operand(check.room), call.Operand(check.count)
	text, copiesKnownText := stringAt(call.Operand(1))
	copiesKnownText = copiesKnownText && (name == "strcpy" || name == "stpcpy")
	if own, isKnown := stringAt(call.Operand(0)); name == "strlen" && isKnown {
		needed = c.sizeOf(len(own) + 1)
	} else if copiesKnownText {
		needed = c.sizeOf(len(text) + 1)
	}
	have, haveKnown := ir.AsInt(room)
	need, needKnown := ir.AsInt(needed)
	if ir.IsAllOnes(room) || room == needed || (haveKnown && needKnown && need.ULE(have)) {
		if name == "memcpy" || name == "memmove" || name == "memset" {
			return c.insteadOfCall(call, c.asBlockIntrinsic(call, name))
		}
		first := check.room
		if check.flag > 0 {
			first = check.flag
		}
		return c.insteadOfCall(call, c.libraryCall(call, name, slices.Delete(call.Args(), first, check.room+1)...))
	}
	if !copiesKnownText {
		return nil
	}
	result := c.libraryCall(call, "__memcpy_chk", call.Operand(0), call.Operand(1), needed, room)
	if result != nil && name == "stpcpy" {
		result = c.pointerTo(call.Operand(0), len(text))
	}
	return c.insteadOfCall(call, result)
}
