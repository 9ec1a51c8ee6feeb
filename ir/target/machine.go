package target

// This file describes the processor that one function is compiled for.

import (
	"cmp"
	"slices"
	"strconv"
)

// Machine is what the choices of passes depend on. It never says whether a change is right, only whether it pays.
type Machine struct {
	// IsReal is false for a module without a triple, whose machine has no vectors and simple prices.
	IsReal bool
	// IsBorrowed is set for a target that has no prices here, and so gets those of x86-64.
	IsBorrowed bool

	RegisterBits    int
	VectorBits      int // the widest vectors that are worth making; 0 if there are no vector registers
	MinVectorBits   int // the narrowest
	ScalarRegisters int
	VectorRegisters int
	MaxInterleave   int  // how many independent operations it takes to keep the vector unit busy
	HasMaskedAccess bool // loads and stores of 32-bit and 64-bit elements can skip lanes

	MispredictPenalty int // what a branch loses when the processor guesses it wrong
	LoopBuffer        int // how large a loop it can replay without decoding it again; 0 if it has no such buffer
}

// machineKey holds the attributes that a machine depends on.
type machineKey struct{ cpu, tuning, features, preferredWidth string }

// Machine describes the processor that a function with these attributes is compiled for.
func (t *Target) Machine(o Options) *Machine {
	key := machineKey{option(o, "target-cpu"), option(o, "tune-cpu"), option(o, "target-features"), option(o, "prefer-vector-width")}
	known, ok := t.machines.Load(key)
	if !ok {
		known, _ = t.machines.LoadOrStore(key, t.describe(key, t.featuresOf(o)))
	}
	return known.(*Machine)
}

func (t Triple) describe(key machineKey, f features) *Machine {
	if t.Arch == "" {
		return &Machine{RegisterBits: 32, ScalarRegisters: 8, VectorRegisters: 8, MinVectorBits: 128, MaxInterleave: 1}
	}
	m := &Machine{
		IsReal: true, IsBorrowed: t.Arch != "x86_64", RegisterBits: 64, ScalarRegisters: 16, VectorRegisters: 16,
		MinVectorBits: 128, MaxInterleave: 2, MispredictPenalty: 14, LoopBuffer: loopBuffer(cmp.Or(key.tuning, key.cpu)),
	}
	has := func(name string) bool { return f.has[name] }
	switch {
	case has("avx"):
		m.VectorBits, m.MaxInterleave, m.HasMaskedAccess = 256, 4, true
	case t.Arch == "powerpc64le", f.unknownCPU != "" && (t.Arch == "x86_64" || t.IsAArch64()),
		slices.ContainsFunc([]string{"sse2", "neon", "simd128", "altivec", "vector", "v", "lsx"}, has):
		m.VectorBits = 128
	}
	if preferred, err := strconv.Atoi(key.preferredWidth); err == nil && t.IsX86() && preferred >= 128 {
		m.VectorBits = min(m.VectorBits, preferred)
	}
	return m
}

func loopBuffer(cpu string) int {
	switch cpu {
	case "", "i386", "i486", "i586", "i686", "znver1", "znver2":
		return 0
	case "haswell", "broadwell", "skylake", "skylake-avx512", "x86-64-v3", "x86-64-v4":
		return 50
	}
	return 28
}
