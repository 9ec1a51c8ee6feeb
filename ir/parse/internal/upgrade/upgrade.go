// Package upgrade rewrites what older versions of LLVM wrote into what LLVM 22 reads it as.
//
// The module has not been verified yet, so nothing here trusts a shape that it has not checked.
package upgrade

import (
	"errors"
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
)

// Module upgrades a module that has just been read.
func Module(m *ir.Module) {
	upgradeAccessTags(m)
	for _, f := range m.Functions() {
		if f.IsIntrinsic() && f.IsDeclaration() && f.Module() != nil {
			upgradeIntrinsic(f)
		}
	}
	upgradeModuleFlags(m)
	upgradeSections(m)
	upgradeBranchProtection(m)
}

// Undeclared gives a call of an intrinsic that has no declaration the one that its type asks for.
// The error reads on from the intrinsic's name.
func Undeclared(call *ir.Instr, name string) error {
	m, t := call.Function().Module(), call.ElemType()
	spec, known := intrinsic.Find(name)
	if known {
		if types, _, fits := ir.MatchIntrinsic(spec, t); fits {
			return redirect(call, m.DeclareIntrinsic(spec, types))
		}
	}
	if !known && isOfOtherTarget(name) && m.Function(name) != nil {
		return redirect(call, m.Function(name))
	}
	old := m.NewFunction(name, t, call.Callee().Type().AddrSpace())
	m.Add(old)
	call.SetCallee(old)
	switch {
	case upgradeIntrinsic(old), !known && isOfOtherTarget(name):
		return nil
	case known:
		return errors.New("cannot be called with these types")
	}
	return errors.New("is not an intrinsic that LLVM 22 has")
}

func redirect(call *ir.Instr, f *ir.Function) error {
	if f.Type() != call.Callee().Type() {
		return errors.New("is in another address space")
	}
	call.SetCallee(f)
	return nil
}

// otherTargets have intrinsics that package intrinsic does not list. Those are kept as they are.
var otherTargets = []string{
	"amdgcn", "bpf", "dx", "hexagon", "loongarch", "mips", "nvvm", "ppc", "r600", "riscv", "s390", "spv", "ve", "xcore",
}

func isOfOtherTarget(name string) bool {
	target, _, _ := strings.Cut(strings.TrimPrefix(name, "llvm."), ".")
	return slices.Contains(otherTargets, target)
}

// upgradeIntrinsic brings one declaration and its calls up to date, and reports whether it was out of date.
func upgradeIntrinsic(f *ir.Function) bool {
	if rewrite := rewriterFor(f); rewrite != nil {
		for _, call := range callsOf(f) {
			rewrite(call)
		}
		if !f.HasUses() {
			f.Erase()
		}
		return true
	}
	return rename(f)
}

// callsOf lists the plain calls that agree with f's type. The verifier refuses any other use.
func callsOf(f *ir.Function) (calls []*ir.Instr) {
	for use := range f.Uses() {
		if use.IsCallee() && use.Instr().Op() == ir.Call && use.Instr().CalledFunction() == f {
			calls = append(calls, use.Instr())
		}
	}
	return calls
}

// rename gives a declaration of the right type its present name, with the suffixes that its types
// ask for, and the attributes that it always has. It reports whether the name was another.
func rename(f *ir.Function) bool {
	spec, known := intrinsic.Find(presentName(f.Name()))
	if !known {
		return false
	}
	types, _, fits := ir.MatchIntrinsic(spec, f.ValueType())
	if !fits {
		return false
	}
	f.SetAttrs(ir.IntrinsicAttrs(spec, f.ValueType()))
	name, ambiguous := ir.IntrinsicName(spec.Name, types)
	if !ambiguous && name == f.Name() || ambiguous && strings.TrimRight(f.Name(), "0123456789") == name+"." {
		return false
	}
	fresh := declare(f.Module(), spec, types)
	if fresh.Type() != f.Type() {
		return false
	}
	fresh.SetCallConv(f.CallConv())
	for _, use := range slices.Collect(f.Uses()) {
		if use.IsCallee() {
			use.Set(fresh)
		}
	}
	ir.ReplaceAllUses(f, fresh)
	f.Erase()
	return true
}

// declare finds or adds a declaration. Something of another type that has its name makes way.
func declare(m *ir.Module, spec intrinsic.Spec, types []*ir.Type) *ir.Function {
	name, ambiguous := ir.IntrinsicName(spec.Name, types)
	if holder := m.Global(name); holder != nil && !ambiguous && (m.Function(name) == nil || holder.ValueType() != m.IntrinsicType(spec, types)) {
		holder.SetName(name + ".renamed")
	}
	return m.DeclareIntrinsic(spec, types)
}

// renamed pairs the old and the new start of each name that changed while the signature did not.
var renamed = [][2]string{
	{"llvm.experimental.vector.reduce.v2.", "llvm.vector.reduce."},
	{"llvm.experimental.vector.reduce.", "llvm.vector.reduce."},
	{"llvm.experimental.vector.partial.reduce.", "llvm.vector.partial.reduce."},
	{"llvm.experimental.vector.extract.last.active", "llvm.experimental.vector.extract.last.active"},
	{"llvm.experimental.vector.extract.", "llvm.vector.extract."},
	{"llvm.experimental.vector.insert.", "llvm.vector.insert."},
	{"llvm.experimental.vector.reverse.", "llvm.vector.reverse."},
	{"llvm.experimental.vector.interleave2.", "llvm.vector.interleave2."},
	{"llvm.experimental.vector.deinterleave2.", "llvm.vector.deinterleave2."},
	{"llvm.experimental.stepvector.", "llvm.stepvector."},
	{"llvm.flt.rounds", "llvm.get.rounding"},
	{"llvm.invariant.group.barrier", "llvm.launder.invariant.group"},
	{"llvm.arm.thread.pointer", "llvm.thread.pointer"},
	{"llvm.aarch64.thread.pointer", "llvm.thread.pointer"},
	{"llvm.arm.rbit", "llvm.bitreverse"},
	{"llvm.aarch64.rbit", "llvm.bitreverse"},
	{"llvm.aarch64.neon.rbit", "llvm.bitreverse"},
	{"llvm.aarch64.neon.frintn", "llvm.roundeven"},
	{"llvm.arm.neon.vcnt", "llvm.ctpop"},
	{"llvm.arm.neon.vqadds", "llvm.sadd.sat"},
	{"llvm.arm.neon.vqaddu", "llvm.uadd.sat"},
	{"llvm.arm.neon.vqsubs", "llvm.ssub.sat"},
	{"llvm.arm.neon.vqsubu", "llvm.usub.sat"},
	{"llvm.wasm.fma.", "llvm.wasm.relaxed.madd."},
	{"llvm.wasm.fms.", "llvm.wasm.relaxed.nmadd."},
	{"llvm.wasm.laneselect.", "llvm.wasm.relaxed.laneselect."},
	{"llvm.wasm.dot.i8x16.i7x16.", "llvm.wasm.relaxed.dot.i8x16.i7x16."},
}

func presentName(name string) string {
	for _, pair := range renamed {
		if rest, found := strings.CutPrefix(name, pair[0]); found {
			return pair[1] + rest
		}
	}
	return name
}
