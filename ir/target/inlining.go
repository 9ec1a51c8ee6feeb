package target

// This file says when the code of one function may run inside another that is compiled with other options.

import (
	"slices"
	"strconv"
)

// inliningRule is how the features of a caller may differ from those of its callee. Unless the rule says
// otherwise, the caller may have more.
type inliningRule struct {
	modes        []string // features that change what code means, and so must agree
	restrictions []string // features that forbid something, so that the caller may have fewer
	ignored      []string // features that only tune
	onlyExtra    []string // if not nil, the only ones that the caller may add
	// A callee that names no processor runs on any.
	hasBaseline bool
	// Floats are passed alike if these agree. Nil if we do not know what they depend on.
	floatFeatures []string
}

// inliningRule reports false for a target whose rule we do not know.
func (t Triple) inliningRule() (inliningRule, bool) {
	switch {
	case t.IsX86():
		modes := []string{"16bit-mode", "32bit-mode", "64bit-mode", "x32", "soft-float"}
		return inliningRule{modes: modes, floatFeatures: []string{"soft-float", "x87", "sse", "sse2"}}, true
	case t.IsAArch64():
		return inliningRule{restrictions: []string{"execute-only"}, floatFeatures: []string{"fp-armv8"}}, true
	case t.IsARM():
		return inliningRule{modes: []string{"thumb-mode", "soft-float"}, onlyExtra: armExtensions}, true
	case t.Arch == "riscv32", t.Arch == "riscv64":
		return inliningRule{modes: []string{"e"}, floatFeatures: []string{}}, true
	case t.IsWasm():
		return inliningRule{hasBaseline: true, floatFeatures: []string{}}, true
	case t.Arch == "amdgcn":
		modes := []string{"wavefrontsize32", "wavefrontsize64", "cumode"}
		ignored := []string{"xnack", "sramecc", "sram-ecc", "load-store-opt", "promote-alloca", "flat-for-global"}
		return inliningRule{modes: modes, ignored: ignored, hasBaseline: true, floatFeatures: []string{}}, true
	}
	return inliningRule{}, false
}

// armExtensions only add instructions, or make the code generator more careful.
var armExtensions = []string{
	"vfp2", "vfp3", "vfp4", "fp-armv8", "fp16", "fullfp16", "fp16fml", "neon", "crypto", "crc", "dsp", "hwdiv", "hwdiv-arm",
	"mp", "ras", "strict-align", "long-calls", "execute-only", "reserve-r9", "no-movt",
}

// modeOptions are the attributes that change what a function's instructions do, or how they are encoded.
var modeOptions = []string{"mips16", "nomips16", "micromips", "nomicromips", "branch-protection-pauth-lr"}

func isSoftFloat(o Options) bool { return option(o, "use-soft-float") == "true" }

func isSet(o Options, key string) bool {
	_, ok := o.Lookup(key)
	return ok
}

// haveSameModes compares attributes. A GPU's two float modes are on unless they are switched off.
func haveSameModes(a, b Options) bool {
	isSetInOne := func(key string) bool { return isSet(a, key) != isSet(b, key) }
	isOffInOne := func(key string) bool { return (option(a, key) == "false") != (option(b, key) == "false") }
	return isSoftFloat(a) == isSoftFloat(b) && !slices.ContainsFunc(modeOptions, isSetInOne) &&
		!isOffInOne("amdgpu-ieee") && !isOffInOne("amdgpu-dx10-clamp")
}

// CanHost reports whether a caller runs in the same modes as a callee, and has all the features that it may use.
func (t Triple) CanHost(caller, callee Options) bool {
	if !haveSameModes(caller, callee) {
		return false
	}
	if isSameProcessor(caller, callee) {
		return true
	}
	rule, isKnown := t.inliningRule()
	if !isKnown {
		return false
	}
	mine, theirs := t.featuresOf(caller), t.featuresOf(callee)
	if !mine.agreesOn(theirs, rule.modes...) {
		return false
	}
	if rule.hasBaseline && slices.Contains([]string{"", "mvp"}, option(callee, "target-cpu")) {
		theirs.unknownCPU = mine.unknownCPU
	}
	if rule.onlyExtra != nil && !theirs.includes(mine, rule.onlyExtra) {
		return false
	}
	isOnlyMine := func(name string) bool { return mine.has[name] && !theirs.has[name] }
	return !slices.ContainsFunc(rule.restrictions, isOnlyMine) && mine.includes(theirs, slices.Concat(rule.ignored, rule.restrictions))
}

// Cargo sums up the arguments and the result of a call. Integers and pointers are passed alike everywhere.
type Cargo struct {
	HasFloat, HasAggregate bool
	VectorBits             uint64 // of the widest vector; 0 if there is none
}

// Passing says how two functions compare in the way that they pass some cargo.
type Passing uint8

// The answers, from best to worst.
const (
	PassedAlike     Passing = iota
	ProbablyAlike           // alike as far as we know, but LLVM does not rely on it
	PassedOtherwise         // in other registers, or we cannot tell
)

// ComparePassing says whether a call would find its arguments in the same place, were it made from another function.
func (t Triple) ComparePassing(a, b Options, cargo Cargo) Passing {
	if cargo == (Cargo{}) || agreeOn(a, b, "target-cpu", "target-features", "use-soft-float", "min-legal-vector-width") {
		return PassedAlike
	}
	needsFloatRegisters := cargo.HasFloat || cargo.VectorBits > 0
	if needsFloatRegisters && isSoftFloat(a) != isSoftFloat(b) {
		return PassedOtherwise
	}
	if t.IsX86() && cargo.VectorBits > 256 && t.passesIn512Bits(a) != t.passesIn512Bits(b) {
		return PassedOtherwise
	}
	rule, _ := t.inliningRule()
	x, y := t.featuresOf(a), t.featuresOf(b)
	switch {
	case x.includes(y, rule.ignored) && y.includes(x, rule.ignored), t.Arch == "amdgcn":
		return PassedAlike
	case needsFloatRegisters && (rule.floatFeatures == nil || !x.agreesOn(y, rule.floatFeatures...)):
		return PassedOtherwise
	case t.IsX86():
		return compareOnX86(x, y, cargo)
	case cargo.VectorBits > 0 && !t.IsAArch64():
		return PassedOtherwise
	}
	return PassedAlike
}

// compareOnX86 knows that a vector is cut up to fit the widest registers that there are.
func compareOnX86(x, y features, cargo Cargo) Passing {
	switch {
	case cargo.VectorBits > 128 && !x.agreesOn(y, "avx"), cargo.VectorBits > 256 && !x.agreesOn(y, "avx512bw"):
		return PassedOtherwise
	case cargo.VectorBits > 0 || cargo.HasAggregate:
		return ProbablyAlike
	}
	return PassedAlike
}

// passesIn512Bits is about x86, where a function that has such registers can say that it does not need them.
func (t Triple) passesIn512Bits(o Options) bool {
	needed, err := strconv.Atoi(option(o, "min-legal-vector-width"))
	return t.featuresOf(o).has["avx512f"] && (err != nil || needed > 256)
}

// Switch is what a call does to the state of AArch64's matrix extension, which inlining it would leave undone.
type Switch uint8

// The answers.
const (
	NoSwitch Switch = iota
	// SwitchesMode changes the length of vectors, which instructions there are, or whose the matrix is.
	// That matters only to code that could notice.
	SwitchesMode
	// SwitchesState gives the callee something that all of its body needs.
	SwitchesState
)

// SwitchAt says what a call between two functions does besides passing arguments.
func (t Triple) SwitchAt(caller, callee Options) Switch {
	if !t.IsAArch64() {
		return NoSwitch
	}
	isStreaming := func(o Options) bool {
		return isSet(o, "aarch64_pstate_sm_enabled") || isSet(o, "aarch64_pstate_sm_body")
	}
	followsCaller := func(o Options) bool { return isSet(o, "aarch64_pstate_sm_compatible") && !isStreaming(o) }
	switch {
	case isSet(callee, "aarch64_new_za"), isSet(callee, "aarch64_new_zt0"):
		return SwitchesState
	case isStreaming(callee) && !isStreaming(caller) && !followsCaller(caller):
		return SwitchesState
	case !followsCaller(callee) && (followsCaller(caller) || isStreaming(caller) != isStreaming(callee)):
		return SwitchesMode
	case savesAround(caller, callee, "za"), savesAround(caller, callee, "zt0"):
		return SwitchesMode
	}
	return NoSwitch
}

// savesAround reports whether a caller may have something in a register of the matrix that it hides from a callee.
func savesAround(caller, callee Options, register string) bool {
	mayHold := func(o Options) bool {
		ways := []string{"new", "in", "out", "inout", "preserves"}
		return isSet(o, "aarch64_za_state_agnostic") ||
			slices.ContainsFunc(ways, func(way string) bool { return isSet(o, "aarch64_"+way+"_"+register) })
	}
	return mayHold(caller) && !mayHold(callee)
}
