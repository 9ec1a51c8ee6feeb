// Attributes: where each may stand, on which types, and with which others.

package verify

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
)

// place is a set of the places where an attribute may stand.
type place uint8

const (
	onFunction place = 1 << iota
	onParameter
	onResult
)

func placesOf(kind ir.AttrKind) place {
	switch kind {
	case ir.AttrString, ir.AttrAlignStack:
		return onFunction | onParameter | onResult
	case ir.AttrNoFree, ir.AttrPreallocated:
		return onFunction | onParameter
	case ir.AttrAlign, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrInReg, ir.AttrNoAlias, ir.AttrNoExt,
		ir.AttrNoFPClass, ir.AttrNonNull, ir.AttrNoUndef, ir.AttrRange, ir.AttrSignExt, ir.AttrZeroExt:
		return onParameter | onResult
	case ir.AttrAllocAlign, ir.AttrAllocPtr, ir.AttrByRef, ir.AttrByVal, ir.AttrCaptures, ir.AttrDeadOnReturn,
		ir.AttrDeadOnUnwind, ir.AttrElementType, ir.AttrImmArg, ir.AttrInAlloca, ir.AttrInitializes, ir.AttrNest,
		ir.AttrReadNone, ir.AttrReadOnly, ir.AttrReturned, ir.AttrSRet, ir.AttrSwiftAsync, ir.AttrSwiftError,
		ir.AttrSwiftSelf, ir.AttrWritable, ir.AttrWriteOnly:
		return onParameter
	}
	return onFunction
}

// suits reports whether an attribute can describe a value of a type.
func suits(a *ir.Attr, t *ir.Type) bool {
	switch a.Kind {
	case ir.AttrAllocAlign, ir.AttrSignExt, ir.AttrZeroExt:
		return t.IsInt()
	case ir.AttrRange:
		return t.Scalar().IsInt() && len(a.Bounds) == 2 && a.Bounds[0].Width() == t.Bits()
	case ir.AttrAlign:
		return t.Scalar().IsPointer()
	case ir.AttrNoFPClass:
		return holdsFloats(t)
	case ir.AttrNoUndef:
		return !t.IsVoid()
	case ir.AttrNoAlias, ir.AttrNonNull, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
		ir.AttrWritable, ir.AttrDeadOnUnwind, ir.AttrDeadOnReturn, ir.AttrInitializes, ir.AttrCaptures, ir.AttrNest,
		ir.AttrSwiftError, ir.AttrAllocPtr:
		return t.IsPointer()
	}
	return !a.Kind.HasType() || t.IsPointer()
}

func holdsFloats(t *ir.Type) bool {
	if t.IsStruct() && t.Len() > 0 && all(t.Fields(), func(field *ir.Type) bool { return field == t.Member(0) }) {
		t = t.Member(0)
	}
	for t.IsArray() {
		t = t.Elem()
	}
	return t.Scalar().IsFloat()
}

// At most one attribute of each row may stand in a set.
var (
	rivalsOnValues = [...][]ir.AttrKind{
		{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrNest, ir.AttrByRef, ir.AttrSRet},
		{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrNest, ir.AttrByRef, ir.AttrInReg},
		{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly}, {ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWritable},
		{ir.AttrInAlloca, ir.AttrReadOnly}, {ir.AttrSRet, ir.AttrReturned}, {ir.AttrZeroExt, ir.AttrSignExt, ir.AttrNoExt},
	}
	rivalsOnFunctions = [...][]ir.AttrKind{
		{ir.AttrNoInline, ir.AttrAlwaysInline}, {ir.AttrOptNone, ir.AttrOptDebug, ir.AttrOptSize},
		{ir.AttrOptNone, ir.AttrOptDebug, ir.AttrMinSize}, {ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking},
	}
)

// onOneParameter lists the attributes that only one parameter of a function may have.
var onOneParameter = [...]ir.AttrKind{ir.AttrNest, ir.AttrReturned, ir.AttrSRet, ir.AttrSwiftSelf, ir.AttrSwiftAsync, ir.AttrSwiftError}

// attrs checks the attributes of a function, or those of a call but for its variadic arguments.
func (c *checker) attrs(attrs ir.Attrs, t *ir.Type, ofIntrinsic, ofAsm bool) {
	c.valueAttrs(attrs.Ret, t.Result(), onResult)
	var taken [len(onOneParameter)]bool
	for i, set := range attrs.Params {
		if set == nil {
			continue
		}
		if i >= len(t.Params()) {
			c.require(c.at != nil && i < c.at.NumArgs(), "there are attributes for a parameter that does not exist")
			continue
		}
		c.valueAttrs(set, t.Params()[i], onParameter)
		for j, kind := range onOneParameter {
			if set.Has(kind) && taken[j] {
				c.fail("only one parameter can be ", kind)
			}
			taken[j] = taken[j] || set.Has(kind)
		}
		c.require(ofIntrinsic || !set.Has(ir.AttrImmArg), "only an intrinsic's parameter can be immarg")
		c.require(ofIntrinsic || ofAsm || !set.Has(ir.AttrElementType), "elementtype is only for intrinsics and inline assembly")
		c.require(!set.Has(ir.AttrSRet) || i < 2, "sret must be on the first or the second parameter")
		c.require(!set.Has(ir.AttrInAlloca) || i == len(t.Params())-1, "inalloca must be on the last parameter")
		c.require(!set.Has(ir.AttrReturned) || canStandFor(t.Params()[i], t.Result()), "a returned parameter must have the result's type")
		c.require(!set.Has(ir.AttrWritable) || attrs.Fn.Memory().On(ir.ArgMemory).MayWrite(),
			"a writable parameter needs a function that may write through its arguments")
	}
	if attrs.Fn != nil {
		c.functionAttrs(attrs.Fn)
		c.allocSize(attrs.Fn, t)
	}
}

func canStandFor(t, other *ir.Type) bool {
	return t == other || t.IsVector() && other.IsVector() && t.SizeInBits() == other.SizeInBits() ||
		t.Kind() == ir.AMXType || other.Kind() == ir.AMXType
}

func (c *checker) valueAttrs(set *ir.AttrSet, t *ir.Type, where place) {
	list := set.All()
	for i := range list {
		a := &list[i]
		switch {
		case placesOf(a.Kind)&where == 0 && where == onResult:
			c.fail(*a, " cannot be on a result")
		case placesOf(a.Kind)&where == 0:
			c.fail(*a, " cannot be on a parameter")
		case !suits(a, t):
			c.fail(*a, " cannot be on a value of type ", t)
		case !hasValidArgument(a):
			c.fail(*a, " has an invalid argument")
		}
		c.require(!set.Has(ir.AttrImmArg) || a.Kind == ir.AttrImmArg || a.Kind == ir.AttrRange, "immarg can be combined only with range")
	}
	if len(list) > 1 {
		c.noRivals(set, rivalsOnValues[:])
	}
}

func (c *checker) noRivals(set *ir.AttrSet, rows [][]ir.AttrKind) {
	for _, row := range rows {
		first := -1
		for i, kind := range row {
			if set.Has(kind) && first >= 0 {
				c.fail(row[first], " and ", kind, " cannot be combined")
			} else if set.Has(kind) {
				first = i
			}
		}
	}
}

func hasValidArgument(a *ir.Attr) bool {
	switch a.Kind {
	case ir.AttrByVal, ir.AttrByRef, ir.AttrInAlloca, ir.AttrPreallocated:
		return a.Type != nil && a.Type.IsSized() && a.Type.AllocSize() < 1<<32 &&
			(a.Kind != ir.AttrByVal || !holdsTargetType(a.Type, mayBeLocal))
	case ir.AttrAlign:
		return isPowerOfTwo(a.Int) && a.Int <= maxAlign
	case ir.AttrNoFPClass:
		return a.Int != 0 && a.Int < 1<<10
	case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
		return a.Int != 0
	case ir.AttrRange:
		return a.Bounds[0] != a.Bounds[1] || a.Bounds[0].IsZero()
	case ir.AttrInitializes:
		for i := 1; i < len(a.Bounds); i++ {
			if a.Bounds[i-1].Int64() >= a.Bounds[i].Int64() {
				return false
			}
		}
		return len(a.Bounds) > 0
	case ir.AttrVScaleRange:
		least, most := a.Int>>32, a.Int&math.MaxUint32
		return isPowerOfTwo(least) && (most == 0 || isPowerOfTwo(most) && least <= most)
	case ir.AttrAllocKind:
		const alloc, realloc, free, uninitialized, zeroed = 1, 2, 4, 8, 16
		return isPowerOfTwo(a.Int&(alloc|realloc|free)) && (a.Int&free == 0 || a.Int == free) &&
			a.Int&(uninitialized|zeroed) != uninitialized|zeroed
	case ir.AttrString:
		return hasValidText(a.Key, a.Value)
	}
	return true
}

func hasValidText(key, value string) bool {
	oneOf := func(values ...string) bool { return slices.Contains(values, value) }
	switch key {
	case "less-precise-fpmad", "no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "no-jump-tables",
		"no-inline-line-tables", "profile-sample-accurate", "use-sample-profile", "loader-replaceable":
		return oneOf("", "true", "false")
	case "branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack":
		return oneOf("", "true", "false")
	case "frame-pointer":
		return oneOf("all", "non-leaf", "non-leaf-no-reserve", "none", "reserved")
	case "sign-return-address":
		return oneOf("none", "all", "non-leaf")
	case "sign-return-address-key":
		return oneOf("a_key", "b_key")
	case "patchable-function-prefix", "patchable-function-entry", "warn-stack-size":
		_, err := strconv.ParseUint(value, 10, 32)
		return err == nil
	case "alloc-variant-zeroed", "patchable-function-entry-section":
		return value != ""
	case "denormal-fp-math", "denormal-fp-math-f32":
		return all(strings.SplitN(value, ",", 2), func(mode string) bool {
			return slices.Contains([]string{"", "ieee", "preserve-sign", "positive-zero", "dynamic"}, mode)
		})
	}
	return true
}

// rivalKeys are rows of string attributes, of which a function may have at most one.
var rivalKeys = [...][]string{
	{"aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"},
	{"aarch64_new_za", "aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za", "aarch64_za_state_agnostic"},
	{"aarch64_new_zt0", "aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0", "aarch64_preserves_zt0", "aarch64_za_state_agnostic"},
}

func (c *checker) functionAttrs(set *ir.AttrSet) {
	if c.seenSets[set] {
		return
	}
	c.seenSets[set] = true
	var found [len(rivalKeys)]string
	for _, a := range set.All() {
		if placesOf(a.Kind)&onFunction == 0 {
			c.fail(a, " cannot be on a function")
		} else if !hasValidArgument(&a) {
			c.fail(a, " has an invalid argument")
		}
		for i, row := range rivalKeys {
			if a.Kind == ir.AttrString && slices.Contains(row, a.Key) {
				if found[i] != "" {
					c.fail(found[i], " and ", a.Key, " cannot be combined")
				}
				found[i] = a.Key
			}
		}
	}
	c.noRivals(set, rivalsOnFunctions[:])
	c.require(!set.Has(ir.AttrOptNone) || set.Has(ir.AttrNoInline), "optnone needs noinline")
}

func (c *checker) allocSize(set *ir.AttrSet, t *ir.Type) {
	if a, ok := set.Get(ir.AttrAllocSize); ok {
		isInteger := func(i uint64) bool { return i < uint64(len(t.Params())) && t.Params()[i].IsInt() }
		count := a.Int & math.MaxUint32
		c.require(isInteger(a.Int>>32) && (count == math.MaxUint32 || isInteger(count)), "allocsize must name integer parameters")
	}
}
