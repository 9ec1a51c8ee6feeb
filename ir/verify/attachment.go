// The metadata on instructions that the language gives a meaning.

package verify

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
)

func (c *checker) attachments(in *ir.Instr) {
	for _, a := range in.Attachments() {
		if !mayCarry(in, a.Kind) {
			c.fail("this instruction cannot have !", a.Node.Context().MDKindName(a.Kind))
		}
		switch a.Kind {
		case ir.MDTBAA:
			c.accessTag(a.Node)
		case ir.MDRange:
			c.ranges(a.Kind, a.Node, in.Type().Scalar())
		case ir.MDNoAliasAddrSpace:
			c.ranges(a.Kind, a.Node, in.Type().Context().Int(32))
		case ir.MDProf:
			c.profile(in, a.Node)
		case ir.MDAliasScope, ir.MDNoAlias:
			c.scopes(a.Node)
		default:
			if want := expectedContent(a.Kind, a.Node); want != "" {
				c.fail("!", a.Node.Context().MDKindName(a.Kind), " must hold ", want)
			}
		}
	}
}

func mayCarry(in *ir.Instr, kind ir.MDKind) bool {
	op := in.Op()
	switch kind {
	case ir.MDRange:
		return op == ir.Load || op == ir.Call || op == ir.Invoke
	case ir.MDNonNull, ir.MDAlign:
		return op == ir.Load && in.Type().IsPointer()
	case ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		return (op == ir.Load || op == ir.IntToPtr) && in.Type().IsPointer()
	case ir.MDNoFree:
		return op == ir.IntToPtr
	case ir.MDInvariantGroup:
		return op == ir.Load || op == ir.Store
	case ir.MDCaptures:
		return op == ir.Store && in.Operand(0).Type().IsPointer()
	case ir.MDTBAA, ir.MDNoAliasAddrSpace:
		return in.Address() != nil || op == ir.Call
	case ir.MDMMRA:
		return in.Address() != nil || op == ir.Fence || in.IsCall()
	case ir.MDFPMath:
		return in.Type().Scalar().IsFloat()
	case ir.MDMemProf, ir.MDCallSite, ir.MDCalleeType, ir.MDAllocToken:
		return in.IsCall()
	}
	return true
}

// expectedContent says what a node of a kind should hold, or "" if it does.
func expectedContent(kind ir.MDKind, n *ir.MDNode) string {
	operands := n.Operands()
	unless := func(ok bool, want string) string {
		if ok {
			return ""
		}
		return want
	}
	number, bits, _ := intOperand(n, 0)
	switch kind {
	case ir.MDNonNull, ir.MDNoFree:
		return unless(len(operands) == 0, "nothing")
	case ir.MDDereferenceable, ir.MDDereferenceableOrNull:
		return unless(len(operands) == 1 && bits == 64, "one i64")
	case ir.MDAlign:
		return unless(len(operands) == 1 && bits == 64 && isPowerOfTwo(number) && number <= maxAlign, "one i64, a power of two up to 2^32")
	case ir.MDFPMath:
		return unless(len(operands) == 1 && isAccuracy(valueIn(operands[0])), "one positive float")
	case ir.MDAnnotation:
		return unless(len(operands) > 0 && all(operands, isAnnotation), "strings, or lists of strings")
	case ir.MDAccessGroup:
		return unless(isAccessGroup(n) || all(operands, isAccessGroup), "groups, which are distinct and empty")
	case ir.MDCallSite:
		return unless(isCallStack(n), "a call stack of integers")
	case ir.MDMemProf:
		return unless(len(operands) > 0 && all(operands, isAllocationProfile), "lists of a call stack, a string and pairs of sizes")
	case ir.MDCaptures:
		return unless(len(operands) > 0 && all(operands, isCaptureComponent), "the parts of a pointer that are captured")
	case ir.MDAllocToken:
		return unless(len(operands) == 2 && isString(operands[0]) && isInt(operands[1]), "a string and an integer")
	case ir.MDMMRA:
		return unless(isTag(n) || all(operands, isTag), "pairs of strings")
	}
	return ""
}

func isAccuracy(v ir.Value) bool {
	x, ok := ir.AsFloatOrSplat(v)
	return ok && v.Type().Kind() == ir.FloatType && x.IsFinite() && !x.IsZero() && !x.IsNegative()
}

// operandsOf returns the operands of md, if it is a node.
func operandsOf(md ir.Metadata) []ir.Metadata {
	if n, ok := md.(*ir.MDNode); ok {
		return n.Operands()
	}
	return nil
}

func isAnnotation(md ir.Metadata) bool {
	return isString(md) || isNode(md) && all(operandsOf(md), isString)
}
func isTag(md ir.Metadata) bool       { return len(operandsOf(md)) == 2 && all(operandsOf(md), isString) }
func isCallStack(md ir.Metadata) bool { return len(operandsOf(md)) > 0 && all(operandsOf(md), isInt) }

func isAccessGroup(md ir.Metadata) bool {
	n, _ := md.(*ir.MDNode)
	return n != nil && n.IsDistinct() && n.NumOperands() == 0
}

func isCaptureComponent(md ir.Metadata) bool {
	word, _ := md.(ir.MDString)
	return word == "address" || word == "address_is_null" || word == "provenance" || word == "read_provenance"
}

func isAllocationProfile(md ir.Metadata) bool {
	parts := operandsOf(md)
	return len(parts) >= 2 && isCallStack(parts[0]) && isString(parts[1]) &&
		all(parts[2:], func(pair ir.Metadata) bool { return len(operandsOf(pair)) == 2 && isCallStack(pair) })
}

// ranges checks a list of half-open ranges: in order, not empty, and with gaps between them.
func (c *checker) ranges(kind ir.MDKind, n *ir.MDNode, t *ir.Type) {
	require := func(ok bool, fault string) {
		if !ok {
			c.fail("!", n.Context().MDKindName(kind), fault)
		}
	}
	require(n.NumOperands() > 0 && n.NumOperands()%2 == 0, " must hold pairs of bounds")
	bounds := make([]apint.Int, n.NumOperands())
	for i, md := range n.Operands() {
		require(isInt(md) && valueIn(md).Type() == t, " has a bound of the wrong type")
		bounds[i], _ = ir.MDAsInt(md)
	}
	apart := func(i, j int) bool {
		return !inRange(bounds[i], bounds[j], bounds[j+1]) && !inRange(bounds[j], bounds[i], bounds[i+1]) &&
			bounds[i] != bounds[j+1] && bounds[j] != bounds[i+1]
	}
	for i := 0; i < len(bounds); i += 2 {
		require(bounds[i] != bounds[i+1] || kind == ir.MDAbsoluteSymbol && bounds[i].IsAllOnes(), " has an empty or a full range")
		require(i == 0 || bounds[i-2].SLT(bounds[i]) && apart(i-2, i) && apart(0, i), " must have its ranges in order, with gaps between them")
	}
}

func (c *checker) profile(in *ir.Instr, n *ir.MDNode) {
	c.require(isString(n.Operand(0)), "!prof must start with its name")
	if n.Operand(0) == ir.MDString("unknown") {
		return
	}
	c.require(n.NumOperands() >= 2, "!prof must hold something after its name")
	switch n.Operand(0) {
	case ir.MDString("VP"):
		c.require(n.NumOperands()%2 == 1 && all(n.Operands()[1:], isInt), "a value profile is a kind, a total, and pairs of integers")
	case ir.MDString("branch_weights"):
		weights, want := n.Operands()[1:], in.NumSuccs()
		if weights[0] == ir.MDString("expected") {
			weights = weights[1:]
		}
		switch {
		case in.Op() == ir.Select:
			want = 2
		case in.Op() == ir.Call, in.Op() == ir.Invoke && len(weights) == 1:
			want = 1
		}
		if want == 0 || len(weights) != want {
			c.fail("this instruction takes ", want, " branch weights, not ", len(weights))
		}
		c.require(all(weights, isInt), "a branch weight must be an integer")
	}
}

// scopes checks a list of alias scopes. A scope is its identity, its domain and perhaps a name; a
// domain is its identity and perhaps a name.
func (c *checker) scopes(list *ir.MDNode) {
	wellFormed := func(n *ir.MDNode, nameAt int) bool {
		return n != nil && (n.NodeAt(0) == n || isString(n.Operand(0))) &&
			(n.NumOperands() == nameAt || n.NumOperands() == nameAt+1 && isString(n.Operand(nameAt)))
	}
	for i := range list.NumOperands() {
		scope := list.NodeAt(i)
		c.require(wellFormed(scope, 2), "an alias scope must be itself or a string, then its domain, and perhaps a name")
		c.require(wellFormed(scope.NodeAt(1), 1), "an alias domain must be itself or a string, and perhaps a name")
	}
}

// accessTag checks a !tbaa tag: that its offset into its base type leads to its access type.
func (c *checker) accessTag(tag *ir.MDNode) {
	if !c.isNew(tag.ID()) {
		return
	}
	base, access := tag.NodeAt(0), tag.NodeAt(1)
	offset, _, hasOffset := intOperand(tag, 2)
	c.require(base != nil && access != nil && hasOffset, "!tbaa must start with a base type, an access type and an offset")
	sized := access.NumOperands() >= 3 && isNode(access.Operand(0)) // the newer format, in which all things have sizes
	flagAt := 3
	if sized {
		c.require(isInt(tag.Operand(3)), "!tbaa must give the size of the access")
		flagAt++
	}
	flag, _, hasFlag := intOperand(tag, flagAt)
	c.require(tag.NumOperands() == flagAt || tag.NumOperands() == flagAt+1 && hasFlag && flag <= 1, "!tbaa can end only with 0 or 1")
	c.require(sized || isScalarType(access), "the access type of !tbaa must be a scalar type")
	for visited := map[*ir.MDNode]bool{}; base != access; {
		c.require(base.NumOperands() >= 2 && !visited[base], "the offset of !tbaa does not lead to its access type")
		visited[base] = true
		base, offset = c.fieldAt(base, offset, sized)
	}
	c.require(offset == 0, "the offset of !tbaa is in the middle of a scalar")
}

// isScalarType reports whether a type is a name and a parent, and its ancestors too, up to a root.
func isScalarType(t *ir.MDNode) bool {
	for visited := map[*ir.MDNode]bool{}; !visited[t]; t = t.NodeAt(1) {
		visited[t] = true
		offset, _, hasOffset := intOperand(t, 2)
		if !isString(t.Operand(0)) || t.NodeAt(1) == nil || t.NumOperands() > 3 || t.NumOperands() == 3 && (!hasOffset || offset != 0) {
			return false
		}
		if t.NodeAt(1).NumOperands() < 2 {
			return true
		}
	}
	return false
}

// fieldAt steps into the field of a type that holds an offset, or to a scalar's parent.
func (c *checker) fieldAt(t *ir.MDNode, offset uint64, sized bool) (field *ir.MDNode, rest uint64) {
	first, width := 1, 2
	if sized {
		first, width = 3, 3
	}
	if sized && t.NumOperands() == 3 {
		field, rest = t.NodeAt(0), offset
	} else if t.NumOperands() == 2 {
		field, rest = t.NodeAt(1), offset
	} else {
		for i, previous := first, uint64(0); i < t.NumOperands(); i += width {
			start, _, hasStart := intOperand(t, i+1)
			c.require(t.NodeAt(i) != nil && hasStart && start >= previous, "the fields of a !tbaa type must be types at increasing offsets")
			if previous = start; start <= offset {
				field, rest = t.NodeAt(i), offset-start
			}
		}
	}
	c.require(field != nil, "the offset of !tbaa is in no field of its base type")
	return field, rest
}
