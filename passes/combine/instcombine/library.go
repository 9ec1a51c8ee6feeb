// Calls of the C library, whose meaning is known by name.

package instcombine

import (
	"math"
	"strings"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/analysis/libcall"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
)

func libraryPeepholes() []peephole {
	return []peephole{
		{name: "library-constant", sentence: "The arguments are known well enough to give the result without the call.",
			onLibrary: true, apply: (*combiner).libraryConstant},
		{name: "library-intrinsic", sentence: "The optimizer knows more about the intrinsic that does the same.",
			onLibrary: true, apply: (*combiner).libraryIntrinsic},
		{name: "simpler-output", sentence: "A simpler function prints the same.",
			onLibrary: true, apply: (*combiner).simplerOutput},
		{name: "realloc-of-null", sentence: "With nothing to resize, realloc is malloc.",
			onLibrary: true, apply: (*combiner).reallocOfNull},
		{name: "memcmp-for-equality", sentence: "Only equality is asked about, which is cheaper than order.",
			onLibrary: true, apply: (*combiner).memcmpForEquality},
		{name: "known-text", sentence: "So much is known of the arguments that something simpler gives the result.",
			onLibrary: true, apply: (*combiner).knownText},
		{name: "known-length", sentence: "It is known how many bytes are written, so a plain copy or fill does it.",
			onLibrary: true, apply: (*combiner).knownLength},
		{name: "needless-check", sentence: "The object is large enough, or its size is unknown, so the check cannot fail.",
			onLibrary: true, apply: (*combiner).needlessCheck},
		{name: "accessed-arguments", sentence: "The function accesses this memory, so the pointer must be valid.",
			onLibrary: true, calls: ids(intrinsic.Memcpy, intrinsic.Memmove, intrinsic.Memset), apply: (*combiner).accessedArguments},
	}
}

// isOrdinary reports whether nothing about a call stands against making another in its place.
func isOrdinary(call *ir.Instr) bool {
	isPinned := call.Has(ir.MustTail) || call.Has(ir.NoTail) || call.HasBundles()
	return !isPinned && !call.IsNoBuiltin() && call.CallConv() == ir.CCallConv
}

// libraryName is the name of the library function that a call may be simplified as, or "".
func libraryName(call *ir.Instr) string {
	if !isOrdinary(call) {
		return ""
	}
	return libcall.Name(call)
}

func stringAt(p ir.Value) (string, bool) {
	if k, ok := p.(ir.Constant); ok {
		return fold.CString(k)
	}
	return "", false
}

func bytesAt(p ir.Value, count int) (string, bool) {
	if bytes, ok := allBytesAt(p); ok && len(bytes) >= count {
		return bytes[:count], true
	}
	return "", false
}

// lengthArgument is a constant count of bytes. One too large to be real is not known.
func lengthArgument(call *ir.Instr, i int) (int, bool) {
	n, ok := ir.AsInt(call.Operand(i))
	if !ok || n.ActiveBits() > 31 {
		return 0, false
	}
	return int(n.Uint64()), true
}

func (c *combiner) firstByte(p ir.Value, t *ir.Type) ir.Value {
	return c.b.Resize(ir.ZExt, c.b.Add(ir.NewLoad(t.Context().Int(8), p, 1), "char0"), t, "")
}

func onlyTestedForZero(call *ir.Instr) bool {
	for user := range call.Users() {
		if !isZeroTest(user) {
			return false
		}
	}
	return call.HasUses()
}

func (c *combiner) libraryConstant(call *ir.Instr) ir.Value {
	var v ir.Value
	switch name := libraryName(call); name {
	case "strcmp", "strncmp":
		v = c.comparedStrings(call)
	case "memcmp", "bcmp":
		v = c.comparedBytes(call)
	case "strchr", "strrchr":
		v = c.foundCharacter(call, name == "strrchr")
	}
	return c.insteadOfCall(call, v)
}

// insteadOfCall is the result of a peephole that has made a call needless, unless v is nil.
func (c *combiner) insteadOfCall(call *ir.Instr, v ir.Value) ir.Value {
	if v == nil {
		return nil
	}
	if call.HasUses() {
		c.replaceUses(call, v)
	}
	return c.drop()
}

func (c *combiner) comparedStrings(call *ir.Instr) ir.Value {
	p, q, t := call.Operand(0), call.Operand(1), call.Type()
	x, xKnown := stringAt(p)
	y, yKnown := stringAt(q)
	if call.NumArgs() == 3 {
		limit, ok := lengthArgument(call, 2)
		if !ok {
			return nil
		} else if limit <= 1 {
			return c.comparedBytes(call)
		}
		x, y = x[:min(len(x), limit)], y[:min(len(y), limit)]
	}
	switch {
	case p == q || xKnown && yKnown:
		return ir.ConstInt(t, int64(strings.Compare(x, y)))
	case xKnown && x == "":
		return c.b.Binary(ir.Sub, 0, ir.Zero(t), c.firstByte(q, t), "")
	case yKnown && y == "":
		return c.firstByte(p, t)
	}
	return nil
}

func (c *combiner) comparedBytes(call *ir.Instr) ir.Value {
	p, q, t := call.Operand(0), call.Operand(1), call.Type()
	count, ok := lengthArgument(call, 2)
	x, xKnown := bytesAt(p, count)
	y, yKnown := bytesAt(q, count)
	switch {
	case p == q || ok && count == 0:
		return ir.Zero(t)
	case !ok:
		return nil
	case count == 1:
		return c.b.Binary(ir.Sub, 0, c.firstByte(p, t), c.firstByte(q, t), "chardiff")
	case xKnown && yKnown:
		return ir.ConstInt(t, int64(strings.Compare(x, y)))
	case count > 16 || !t.Context().Layout().IsNativeInt(8*count) || !onlyTestedForZero(call):
		return nil
	}
	word := t.Context().Int(8 * count)
	if !xKnown && c.q.Alignment(p) < word.PreferredAlign() || !yKnown && c.q.Alignment(q) < word.PreferredAlign() {
		return nil
	}
	read := func(p ir.Value) ir.Value { return c.b.Add(ir.NewLoad(word, p, c.q.Alignment(p)), "") }
	return c.b.Cast(ir.ZExt, c.b.Compare(ir.NE, read(p), read(q), ""), t, "memcmp")
}

func (c *combiner) foundCharacter(call *ir.Instr, last bool) ir.Value {
	s, isKnown := stringAt(call.Operand(0))
	wanted, isConstant := ir.AsInt(call.Operand(1))
	if !isKnown || !isConstant {
		return nil
	}
	find := strings.IndexByte
	if last {
		find = strings.LastIndexByte
	}
	if at := find(s+"\x00", byte(wanted.Uint64())); at >= 0 {
		return c.addBytes(call.Operand(0), int64(at), ir.InBounds|ir.NUSW)
	}
	return ir.Zero(call.Type())
}

func (c *combiner) reallocOfNull(call *ir.Instr) ir.Value {
	if libraryName(call) != "realloc" || !ir.IsZero(call.Operand(0)) || call.Type().AddrSpace() != 0 {
		return nil
	}
	return c.insteadOfCall(call, c.libraryCall(call, "malloc", call.Operand(1)))
}

func (c *combiner) libraryIntrinsic(call *ir.Instr) ir.Value {
	t, cx := call.Type(), call.Type().Context()
	switch name := libraryName(call); name {
	case "":
	case "abs", "labs", "llabs":
		return c.b.Intrinsic(intrinsic.Abs, []*ir.Type{t}, []ir.Value{call.Operand(0), cx.Bool(true)}, "").AddFlags(call.Flags() & ir.Tail)
	default:
		if id := exactMathIntrinsic(name); id != intrinsic.None && !call.HasFnAttr(ir.AttrStrictFP) {
			return c.b.Intrinsic(id, []*ir.Type{t}, call.Args(), "").AddFlags(call.Flags())
		}
	}
	return nil
}

// exactMathIntrinsic is the intrinsic for a function of math.h that never sets errno. Like opt, it leaves
// most forms for float and long double to the front end.
func exactMathIntrinsic(name string) intrinsic.ID {
	switch name {
	case "fabs", "fabsf", "fabsl":
		return intrinsic.FAbs
	case "floor":
		return intrinsic.Floor
	case "ceil":
		return intrinsic.Ceil
	case "trunc":
		return intrinsic.Trunc
	case "round":
		return intrinsic.Round
	case "roundeven":
		return intrinsic.RoundEven
	case "rint":
		return intrinsic.Rint
	case "nearbyint":
		return intrinsic.NearbyInt
	}
	return intrinsic.None
}

// mathFunction names the form of a function of math.h that computes in a type, or is "".
func mathFunction(name string, t *ir.Type) string {
	switch {
	case t.Bits() < 32:
		return ""
	case t.Bits() == 32:
		return name + "f"
	case t.Bits() == 64:
		return name
	}
	return name + "l"
}

func (c *combiner) memcmpForEquality(call *ir.Instr) ir.Value {
	if libraryName(call) != "memcmp" || !onlyTestedForZero(call) {
		return nil
	}
	return c.insteadOfCall(call, c.libraryCall(call, "bcmp", call.Args()...))
}

func (c *combiner) accessedArguments(call *ir.Instr) ir.Value {
	if call.IsVolatile() {
		return nil // it may access address 0, or a device
	}
	before := c.f.Epoch()
	name := libraryName(call)
	if id := call.Intrinsic(); id == intrinsic.Memcpy || id == intrinsic.Memmove || id == intrinsic.Memset {
		name = "memcpy"
	}
	switch name {
	case "memcpy", "memcmp", "bcmp":
		if size := leastCount(call.Operand(2)); isNonZeroAnywhere(call.Operand(2)) {
			c.markAccessed(call, 0, max(size, 1))
			c.markAccessed(call, 1, max(size, 1))
		}
	case "strlen", "printf", "puts", "strchr", "strrchr":
		c.markAccessed(call, 0, 1)
	case "sprintf", "strcpy", "strcat", "strstr":
		c.markAccessed(call, 0, 1)
		c.markAccessed(call, 1, 1)
	case "strcmp", "strncmp":
		for i := 0; i < 2 && (name == "strcmp" || isNonZeroAnywhere(call.Operand(2))); i++ {
			s, _ := stringAt(call.Operand(i))
			c.markAccessed(call, i, len(s)+1)
		}
	case "strncpy", "stpncpy", "strncat", "strlcpy":
		isUsed := isNonZeroAnywhere(call.Operand(2))
		if isUsed || name == "strncat" {
			c.markAccessed(call, 0, 1)
		}
		if isUsed || name == "strlcpy" {
			c.markAccessed(call, 1, 1)
		}
	case "strtol", "strtoll", "strtoul", "strtoull", "strtod", "strtof", "strtold":
		if ir.IsZero(call.Operand(1)) && !call.Attrs().Param(0).Has(ir.AttrCaptures) {
			addArgAttrs(call, 0, ir.CaptureInfo{}.Attr())
		}
	case "snprintf", "strnlen":
		if isNonZeroAnywhere(call.Operand(1)) {
			c.markAccessed(call, 0, 1)
		}
	case "memchr", "memrchr":
		if size := leastCount(call.Operand(2)); name == "memrchr" && size > 0 {
			c.markAccessed(call, 0, size)
		} else if isNonZeroAnywhere(call.Operand(2)) {
			c.markAccessed(call, 0, 1)
		}
	}
	return c.ifChangedSince(before)
}

// leastCount is a number of bytes that a count is sure to reach.
func leastCount(count ir.Value) int {
	choices := []ir.Value{count}
	if choice := ir.AsOp(count, ir.Select); choice != nil {
		choices = choice.OperandValues()[1:]
	}
	least := math.MaxInt32
	for _, choice := range choices {
		n, ok := ir.AsInt(choice)
		if !ok || n.ActiveBits() > 31 {
			return 0
		}
		least = min(least, int(n.Uint64()))
	}
	return least
}

// isNonZeroAnywhere ignores branches, since attributes stay on a call that is moved out from under them.
func isNonZeroAnywhere(v ir.Value) bool { return facts.Query{}.IsNonZero(v) }

// markAccessed gives a pointer argument the attributes that follow from an access to so many bytes.
func (c *combiner) markAccessed(call *ir.Instr, i, size int) {
	t := call.Operand(i).Type()
	if !t.IsPointer() {
		return
	}
	if !call.HasArgAttr(i, ir.AttrNoUndef) {
		addArgAttrs(call, i, ir.Attr{Kind: ir.AttrNoUndef})
	}
	if !call.HasArgAttr(i, ir.AttrNonNull) {
		if c.f.NullIsValid(t.AddrSpace()) {
			return
		}
		addArgAttrs(call, i, ir.Attr{Kind: ir.AttrNonNull})
	}
	attrs := call.Attrs().Param(i)
	if bytes := max(uint64(size), attrs.Int(ir.AttrDereferenceableOrNull)); attrs.Int(ir.AttrDereferenceable) < bytes {
		call.SetAttrs(call.Attrs().WithParam(i, attrs.Without(ir.AttrDereferenceableOrNull).With(ir.Attr{Kind: ir.AttrDereferenceable, Int: bytes})))
	}
}
