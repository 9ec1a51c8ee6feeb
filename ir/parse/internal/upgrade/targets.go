// Upgrades that belong to one target.

package upgrade

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

const x86Prefix = "llvm.x86."

var x86Extensions = []string{"sse", "sse2", "ssse3", "sse41", "avx", "avx2", "avx512"}

// x86Operations are the vector operations that now have an intrinsic for every target, by the start of their names.
var x86Operations = []struct {
	prefix string
	id     intrinsic.ID
}{
	{"pmaxs", intrinsic.SMax}, {"pmaxu", intrinsic.UMax}, {"pmins", intrinsic.SMin}, {"pminu", intrinsic.UMin},
	{"padds.", intrinsic.SAddSat}, {"paddus.", intrinsic.UAddSat}, {"psubs.", intrinsic.SSubSat},
	{"psubus.", intrinsic.USubSat}, {"pabs.", intrinsic.Abs}, {"sqrt.p", intrinsic.Sqrt},
}

func generalizingX86(f *ir.Function) rewriter {
	extension, operation, _ := strings.Cut(strings.TrimPrefix(f.Name(), x86Prefix), ".")
	if _, isCurrent := intrinsic.Find(f.Name()); isCurrent || !slices.Contains(x86Extensions, extension) {
		return nil
	}
	for _, op := range x86Operations {
		if !strings.HasPrefix(operation, op.prefix) {
			continue
		}
		var extra []ir.Value
		if op.id == intrinsic.Abs {
			extra = append(extra, f.Module().Bool(false))
		}
		return func(old *ir.Instr) {
			if fresh := declareAs(f.Module(), op.id.Spec(), f.ResultType(), paramsWith(f, extra)); fresh != nil {
				replaceUnnamed(old, ir.NewCall(fresh, append(old.Args(), extra...)...))
			}
		}
	}
	return nil
}

// Arm's branch protection was once asked for by module flags, and is now by attributes of the same names.
const (
	signReturn     = "sign-return-address"
	signAllReturns = "sign-return-address-all"
	signWithBKey   = "sign-return-address-with-bkey"
	signingKey     = "sign-return-address-key"

	flagIsOn       = 1
	flagIsUpgraded = 2
)

var protections = []string{"branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"}

func upgradeBranchProtection(m *ir.Module) {
	isArm := m.Target().IsARM() || m.Target().IsAArch64()
	if !isArm || len(m.Named(moduleFlags)) == 0 {
		return
	}
	on := map[string]bool{}
	for _, key := range append([]string{signReturn, signAllReturns, signWithBKey}, protections...) {
		value, _ := ir.MDAsInt(m.Flag(key))
		if value.Uint64() == flagIsUpgraded {
			return
		}
		on[key] = value.Uint64() == flagIsOn && (on[signReturn] || key != signAllReturns && key != signWithBKey)
	}
	for _, f := range m.Functions() {
		if attrs := f.Attrs(); !f.IsDeclaration() {
			attrs.Fn = withProtections(withSigning(attrs.Fn, on), on)
			f.SetAttrs(attrs)
		}
	}
	flags := slices.Clone(m.Named(moduleFlags))
	for i, flag := range flags {
		if key, _ := flag.Operand(1).(ir.MDString); on[string(key)] {
			flags[i] = newFlag(m, takesMin, string(key), number(m, 32, flagIsUpgraded))
		}
	}
	m.SetNamed(moduleFlags, flags)
}

func stringAttr(key, value string) ir.Attr {
	return ir.Attr{Kind: ir.AttrString, Key: key, Value: value}
}

func withSigning(set *ir.AttrSet, on map[string]bool) *ir.AttrSet {
	if on[signReturn] {
		scope, key := "non-leaf", "a_key"
		if on[signAllReturns] {
			scope = "all"
		}
		if on[signWithBKey] {
			key = "b_key"
		}
		return ir.NewAttrSet(stringAttr(signReturn, scope), stringAttr(signingKey, key)).With(set.All()...)
	}
	if scope, _ := set.Lookup(signReturn); scope == "none" {
		return set.Filter(func(a ir.Attr) bool { return a.Key != signReturn && a.Key != signingKey })
	}
	return set
}

func withProtections(set *ir.AttrSet, on map[string]bool) *ir.AttrSet {
	for _, key := range protections {
		switch value, has := set.Lookup(key); {
		case value == "true", !has && on[key]:
			set = set.With(stringAttr(key, ""))
		case value == "false":
			set = set.Filter(func(a ir.Attr) bool { return a.Key != key })
		}
	}
	return set
}
