package rules

import "github.com/optplay/optplay/ir"

// IsNoDearer reports whether integer arithmetic is at least as cheap in another type.
func IsNoDearer(from, to *ir.Type) bool {
	if !from.IsInt() || !to.IsInt() {
		return false
	}
	layout := from.Context().Layout()
	isNative := func(t *ir.Type) bool { return t.Bits() == 1 || layout.IsNativeInt(t.Bits()) }
	isCommon := func(t *ir.Type) bool { return t.Bits() == 8 || t.Bits() == 16 || t.Bits() == 32 }
	narrows := to.Bits() < from.Bits()
	return isNative(to) || narrows && isCommon(to) || !isNative(from) && !isCommon(from) && to.Bits() <= from.Bits()
}
