// Calls of string.h that measure, search or compare, where a part of the text is known.

package instcombine

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func (c *combiner) knownText(call *ir.Instr) ir.Value {
	var v ir.Value
	switch name := libraryName(call); name {
	case "strlen", "strnlen":
		v = c.measured(call, 1)
	case "wcslen":
		if size, ok := ir.MDAsInt(c.f.Module().Flag("wchar_size")); ok && (size.Limit(8) == 2 || size.Limit(8) == 4) {
			v = c.measured(call, size.Limit(8))
		}
	case "strcmp", "strncmp":
		v = c.compareAsMemory(call)
	case "memcmp", "bcmp":
		v = c.comparedUpTo(call, false)
	case "strchr", "strrchr":
		v = c.searchString(call, name)
	case "memchr", "memrchr":
		v = c.searchMemory(call, name == "memrchr")
	case "strstr", "strpbrk", "strspn", "strcspn":
		v = c.searchText(call, name)
	case "atoi", "atol", "atoll", "strtol", "strtoll", "strtoul", "strtoull":
		v = c.parsedNumber(call, strings.HasPrefix(name, "strtou"))
	case "isdigit", "isascii", "toascii", "ffs", "ffsl", "ffsll", "fls", "flsl", "flsll":
		v = c.inlineArithmetic(call, name)
	}
	return c.insteadOfCall(call, v)
}

// allBytesAt gives the bytes from a pointer to the end of its constant.
func allBytesAt(p ir.Value) (string, bool) {
	if k, ok := p.(ir.Constant); ok {
		return fold.Bytes(k)
	}
	return "", false
}

// lengthAt counts the characters of a size before a zero one, or before the end of the constant.
func lengthAt(p ir.Value, size int) (length int, isLast, ok bool) {
	bytes, ok := allBytesAt(p)
	if ok && size > 1 && strings.Trim(bytes, "\x00") != "" {
		base, _, _ := fold.SplitAddress(p.(ir.Constant))
		g, isVar := base.(*ir.GlobalVar)
		ok = isVar && g.ValueType().IsArray() && g.ValueType().Elem() == p.Type().Context().Int(8*size) && len(bytes)%size == 0
	}
	for ; len(bytes) >= size && strings.Trim(bytes[:size], "\x00") != ""; bytes = bytes[size:] {
		length++
	}
	return length, len(bytes) == size, ok
}

func (c *combiner) sizeOf(n int) ir.Value {
	return ir.ConstInt(c.f.Module().Pointer(0).IndexType(), int64(n))
}

func (c *combiner) advanced(p, offset ir.Value) ir.Value {
	return c.b.PtrAdd(p, offset, ir.InBounds|ir.NUSW, "")
}

func (c *combiner) pointerTo(p ir.Value, at int) ir.Value {
	if at < 0 {
		return ir.Zero(p.Type())
	}
	return c.advanced(p, ir.ConstInt(p.Type().IndexType(), int64(at)))
}

func (c *combiner) measured(call *ir.Instr, size int) ir.Value {
	p, t, isBounded := call.Operand(0), call.Type(), call.NumArgs() == 2
	firstIsSet := func() ir.Value {
		first := c.b.Add(ir.NewLoad(t.Context().Int(8*size), p, uint64(size)), "char0")
		return c.b.Cast(ir.ZExt, c.b.Compare(ir.NE, first, ir.Zero(first.Type()), ""), t, "")
	}
	length, _, isKnown := lengthAt(p, size)
	switch {
	case isBounded && ir.IsZero(call.Operand(1)):
		return ir.Zero(t)
	case isKnown && isBounded:
		return c.callOn(intrinsic.UMin, ir.ConstInt(t, int64(length)), call.Operand(1))
	case isKnown:
		return ir.ConstInt(t, int64(length))
	case isBounded && ir.IsOne(call.Operand(1)), onlyTestedForZero(call) && (!isBounded || c.q.IsNonZero(call.Operand(1))):
		return firstIsSet()
	case isBounded:
		return nil
	}
	if choice := ir.AsOp(p, ir.Select); choice != nil {
		first, _, firstKnown := lengthAt(choice.Operand(1), size)
		second, _, secondKnown := lengthAt(choice.Operand(2), size)
		if firstKnown && secondKnown {
			return c.b.Select(choice.Operand(0), ir.ConstInt(t, int64(first)), ir.ConstInt(t, int64(second)), "")
		}
	}
	if gep := ir.AsOp(p, ir.GetElementPtr); gep != nil && gep.NumOperands() == 2 && gep.ElemType().IsInt() && gep.ElemType().Bits() == 8*size {
		length, isLast, ok := lengthAt(gep.Operand(0), size)
		_, isWhole := gep.Operand(0).(*ir.GlobalVar)
		if index := gep.Operand(1); ok && ((isLast && isWhole) || c.q.Known(index).UMax().Limit(length+1) <= length) {
			return c.b.Binary(ir.Sub, 0, ir.ConstInt(t, int64(length)), c.b.Resize(ir.SExt, index, t, ""), "")
		}
	}
	return nil
}

// comparedUpTo handles two known texts and an unknown count: the first difference decides, if the count reaches it.
func (c *combiner) comparedUpTo(call *ir.Instr, stopsAtZero bool) ir.Value {
	x, xKnown := allBytesAt(call.Operand(0))
	y, yKnown := allBytesAt(call.Operand(1))
	if !xKnown || !yKnown {
		return nil
	}
	t, count := call.Type(), call.Operand(2)
	for i := range min(len(x), len(y)) {
		if x[i] != y[i] {
			stopsBefore := c.b.Compare(ir.ULE, count, ir.ConstInt(count.Type(), int64(i)), "")
			return c.b.Select(stopsBefore, ir.Zero(t), ir.ConstInt(t, int64(strings.Compare(x[i:i+1], y[i:i+1]))), "")
		} else if stopsAtZero && x[i] == 0 {
			break
		}
	}
	return ir.Zero(t)
}

func (c *combiner) compareAsMemory(call *ir.Instr) ir.Value {
	limit, isConstant := 1<<31-1, true
	if call.NumArgs() == 3 {
		if limit, isConstant = lengthArgument(call, 2); !isConstant && call.Operand(0) == call.Operand(1) {
			return ir.Zero(call.Type())
		} else if !isConstant {
			return c.comparedUpTo(call, true)
		}
	}
	if !onlyComparedWith(call, ir.Zero(call.Type()), false) || c.f.HasAttr(ir.AttrSanitizeMemory) {
		return nil
	}
	for side := range 2 {
		text, ok := stringAt(call.Operand(side))
		if count := min(len(text)+1, limit); ok && c.q.IsDereferenceable(call.Operand(1-side), uint64(count), 1) {
			return c.libraryCall(call, "memcmp", call.Operand(0), call.Operand(1), c.sizeOf(count))
		}
	}
	return nil
}

// onlyComparedWith reports whether all users of a call compare it with one value.
func onlyComparedWith(call *ir.Instr, v ir.Value, forEquality bool) bool {
	for user := range call.Users() {
		if user.Op() != ir.ICmp || (forEquality && !user.Predicate().IsEquality()) || !slices.Contains(user.OperandValues(), v) {
			return false
		}
	}
	return call.HasUses()
}

func (c *combiner) asByte(v ir.Value) ir.Value {
	return c.b.Resize(ir.ZExt, v, v.Type().Context().Int(8), "")
}

// foundAtStart is p where its first byte is the wanted one, and otherwise null.
func (c *combiner) foundAtStart(p, wanted ir.Value) ir.Value {
	first := c.firstByte(p, c.f.Module().Int(8))
	return c.b.Select(c.b.Compare(ir.EQ, first, c.asByte(wanted), ""), p, ir.Zero(p.Type()), "")
}

func (c *combiner) searchString(call *ir.Instr, name string) ir.Value {
	p, wanted := call.Operand(0), call.Operand(1)
	text, isKnown := stringAt(p)
	k, isConstant := ir.AsInt(wanted)
	switch seeksEnd := isConstant && k.TrailingZeros() >= 8; {
	case name == "strchr" && onlyComparedWith(call, p, true):
		return c.foundAtStart(p, wanted)
	case isKnown && name == "strchr":
		return c.libraryCall(call, "memchr", p, wanted, c.sizeOf(len(text)+1))
	case isKnown:
		return c.libraryCall(call, "memrchr", p, wanted, c.sizeOf(len(text)+1))
	case seeksEnd && name == "strrchr":
		return c.libraryCall(call, "strchr", p, ir.Zero(wanted.Type()))
	case seeksEnd:
		if length := c.libraryCall(nil, "strlen", p); length != nil {
			return c.advanced(p, length)
		}
	}
	return nil
}

func (c *combiner) searchMemory(call *ir.Instr, backwards bool) ir.Value {
	p, wanted, size, null := call.Operand(0), call.Operand(1), call.Operand(2), ir.Zero(call.Type())
	bytes, isKnown := allBytesAt(p)
	count, isCounted := lengthArgument(call, 2)
	switch {
	case ir.IsZero(size), isKnown && bytes == "":
		return null
	case ir.IsOne(size), !backwards && !isKnown && c.q.IsNonZero(size) && onlyComparedWith(call, p, true):
		return c.foundAtStart(p, wanted)
	case !isKnown, backwards && ir.IsConstant(size) && (!isCounted || count > len(bytes)):
		return nil
	case isCounted:
		bytes = bytes[:min(count, len(bytes))]
	}
	reaches := func(at int) ir.Value { return c.b.Compare(ir.UGT, size, ir.ConstInt(size.Type(), int64(at)), "") }
	if k, ok := ir.AsInt(wanted); ok {
		first, last := strings.IndexByte(bytes, byte(k.Uint64())), strings.LastIndexByte(bytes, byte(k.Uint64()))
		if first < 0 || (backwards && isCounted) {
			return c.pointerTo(p, last)
		} else if !backwards || first == last {
			return c.b.Select(c.b.Compare(ir.ULE, size, ir.ConstInt(size.Type(), int64(first)), "memchr.cmp"), null, c.pointerTo(p, first), "")
		}
	}
	var char ir.Value
	matches := func(at int) ir.Value {
		if char == nil {
			char = c.asByte(wanted)
		}
		return c.b.Compare(ir.EQ, char, ir.ConstInt(char.Type(), int64(int8(bytes[at]))), "")
	}
	switch runs := slices.Compact([]byte(bytes)); {
	case backwards && len(runs) == 1:
		found := c.b.ShortCircuit(ir.And, reaches(0), matches(0), "")
		return c.b.Select(found, c.advanced(p, c.b.Binary(ir.Sub, 0, size, ir.ConstInt(size.Type(), 1), "")), null, "")
	case backwards:
	case len(runs) <= 2:
		var later ir.Value = null
		if len(runs) == 2 {
			at := strings.IndexByte(bytes, runs[1])
			later = c.b.Select(c.b.Binary(ir.And, 0, matches(at), reaches(at), ""), c.pointerTo(p, at), null, "")
		}
		isFirst := matches(0)
		return c.b.Select(c.b.Binary(ir.And, 0, reaches(0), isFirst, ""), p, later, "")
	case isCounted && onlyComparedWith(call, null, true) && !c.isForSize():
		if found := c.isAmong(wanted, bytes); found != nil {
			return c.b.Cast(ir.IntToPtr, found, call.Type(), "")
		}
	}
	return nil
}

func (c *combiner) isForSize() bool {
	return c.f.HasAttr(ir.AttrOptSize) || c.f.HasAttr(ir.AttrMinSize)
}

// isAmong tests a character against a set: by a mask of bits if a register holds it, or by one or two ranges.
func (c *combiner) isAmong(char ir.Value, set string) ir.Value {
	members, cx := slices.Compact(slices.Sorted(slices.Values([]byte(set)))), char.Type().Context()
	highest := int(members[len(members)-1])
	if slices.ContainsFunc(cx.Layout().NativeInts(), func(bits int) bool { return highest < bits }) {
		width := 8
		for width <= highest {
			width *= 2
		}
		t := cx.Int(width)
		mask := ir.Zero(t).Int()
		for _, member := range members {
			mask = mask.SetBit(int(member))
		}
		index := c.b.Binary(ir.And, 0, c.b.Resize(ir.ZExt, char, t, ""), ir.ConstInt(t, 255), "")
		inRange := c.b.Compare(ir.ULT, index, ir.ConstInt(t, int64(width)), "memchr.bounds")
		bit := c.b.Binary(ir.And, 0, c.b.Binary(ir.Shl, 0, ir.ConstInt(t, 1), index, ""), ir.ConstAP(t, mask), "")
		return c.b.ShortCircuit(ir.And, inRange, c.b.Compare(ir.NE, bit, ir.Zero(t), "memchr.bits"), "memchr")
	}
	var runs [][2]byte
	for _, member := range members {
		if last := len(runs) - 1; last >= 0 && runs[last][1]+1 == member {
			runs[last][1] = member
		} else {
			runs = append(runs, [2]byte{member, member})
		}
	}
	if len(runs) > 2 {
		return nil
	}
	char = c.asByte(char)
	var found ir.Value = cx.Bool(false)
	for _, run := range runs {
		offset := c.b.Binary(ir.Sub, 0, char, ir.ConstInt(char.Type(), int64(int8(run[0]))), "")
		found = c.b.Binary(ir.Or, 0, found, c.b.Compare(ir.ULE, offset, ir.ConstInt(char.Type(), int64(int8(run[1]-run[0]))), ""), "")
	}
	return found
}

func (c *combiner) searchText(call *ir.Instr, name string) ir.Value {
	p, t := call.Operand(0), call.Type()
	text, textKnown := stringAt(p)
	sought, soughtKnown := stringAt(call.Operand(1))
	isEmpty, seeksNothing := textKnown && text == "", soughtKnown && sought == ""
	span := func(inside bool) int {
		n := 0
		for n < len(text) && (strings.IndexByte(sought, text[n]) >= 0) == inside {
			n++
		}
		return n
	}
	switch {
	case name == "strstr" && (seeksNothing || p == call.Operand(1)):
		return p
	case name == "strcspn" && seeksNothing && !textKnown:
		return c.libraryCall(call, "strlen", p)
	case name != "strstr" && (isEmpty || (seeksNothing && name != "strcspn")):
		return ir.Zero(t)
	case !soughtKnown:
	case !textKnown && len(sought) == 1 && t.IsPointer():
		return c.libraryCall(call, "strchr", p, ir.ConstInt(c.cInt(), int64(sought[0])))
	case !textKnown:
	case name == "strstr":
		return c.pointerTo(p, strings.Index(text, sought))
	case name == "strpbrk" && span(false) == len(text):
		return ir.Zero(t)
	case name == "strpbrk":
		return c.pointerTo(p, span(false))
	default:
		return ir.ConstInt(t, int64(span(name == "strspn")))
	}
	return nil
}

func (c *combiner) cInt() *ir.Type { return c.f.Module().Int(c.f.Module().Target().Library.IntBits) }

// parsedNumber reads a known text that is a number as a whole, and that the result holds, so that errno stays.
func (c *combiner) parsedNumber(call *ir.Instr, unsigned bool) ir.Value {
	text, ok := stringAt(call.Operand(0))
	base, t := 10, call.Type()
	var end ir.Value
	if call.NumArgs() == 3 {
		var isConstant bool
		base, isConstant = lengthArgument(call, 2)
		end, ok = call.Operand(1), ok && isConstant && (ir.IsZero(call.Operand(1)) || c.q.IsNonZero(call.Operand(1)))
	}
	digits, isNegative := strings.CutPrefix(strings.TrimLeft(text, " \t\n\v\f\r"), "-")
	if !isNegative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if rest, isHex := strings.CutPrefix(strings.Replace(digits, "X", "x", 1), "0x"); isHex && (base == 0 || base == 16) {
		digits, base = rest, 16
	} else if base == 0 && strings.HasPrefix(digits, "0") {
		base = 8
	} else if base == 0 {
		base = 10
	}
	if !ok || t.Bits() > 64 {
		return nil
	}
	n, err := strconv.ParseUint(digits, base, t.Bits())
	if limit := uint64(1) << (t.Bits() - 1); err != nil || (!unsigned && (n > limit || (n == limit && !isNegative))) {
		return nil
	}
	if end != nil && !ir.IsZero(end) {
		c.b.Add(ir.NewStore(c.pointerTo(call.Operand(0), len(text)), end, call.Operand(0).Type().Align()), "")
	}
	if isNegative {
		n = -n
	}
	return ir.ConstInt(t, int64(n))
}
