package target

// This file describes the processor that one function is compiled for.

import (
	"cmp"
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Machine is what the choices of passes depend on. It never says whether a change is right, only whether it pays.
type Machine struct {
	// IsReal is false for a module without a triple, whose machine has no vectors and simple prices.
	IsReal bool
	// IsBorrowed is set for a target that has no prices here, and so gets those of x86-64.
	IsBorrowed bool

	RegisterBits    int
	MinIntBits      int // the narrowest integers that it computes with
	ScalarRegisters int
	VectorRegisters int
	VectorBits      int // the widest vectors that are worth making; 0 if there are no vector registers
	MinVectorBits   int // the narrowest
	SplitsAbove     int // a vector of more bits than this takes several registers
	MinStoredBits   int // the narrowest that are worth storing
	SavedVectorBits int // a call leaves this much of some vector registers alone
	MaxInterleave   int // how many independent operations it takes to keep the vector unit busy

	MinMaskedBits   int  // loads and stores of elements this wide, or wider, can skip lanes; 0 if none can
	HasGathers      bool // and scatters, for elements of 32 and 64 bits
	MaxGroupFactor  int  // one load or store can part or join up to so many interleaved vectors
	ShufflesGroups  bool // a few shuffles can do that, whatever the element
	HasAddSub       bool // one instruction subtracts the even lanes of floats and adds the odd ones
	ExtendsOperands bool // an add, a sub or a mul of vectors can widen its operands as it goes
	SplatsScalars   bool // one instruction copies a scalar register into every lane
	LoadsConstants  bool // any constant vector is one load, so shuffling one costs nothing
	HasSignMask     bool // one instruction packs a vector of conditions into an integer

	MispredictPenalty int // what a branch loses when the processor guesses it wrong
	LoopBuffer        int // how large a loop it can replay without decoding it again; 0 if it has no such buffer
	// UnrollsToBound is set if a loop that runs at most a few times is worth unrolling, buffer or no buffer.
	UnrollsToBound bool
	// UnrollsScalarLoops is set for a wide processor that gains from more loads and stores in each turn of a small loop.
	UnrollsScalarLoops bool

	list      priceList
	priced    [256]*pricedOperation // by hash
	fourLanes string
}

//go:generate sh -c "go run ./internal/gen processors >processors.txt"

// processorLines has, for each processor that code may be tuned for: the widest vectors that it prefers, its most
// interleaving, and its loop buffer.
//
//go:embed processors.txt
var processorLines string

// machineKey holds the attributes that a machine depends on.
type machineKey struct{ cpu, tuning, features, preferredWidth, neededWidth string }

// Machine describes the processor that a function with these attributes is compiled for.
// They must be a pointer to what never changes.
func (t *Target) Machine(o Options) *Machine {
	if o == t.lastOptions {
		return t.lastMachine
	}
	key := machineKey{
		option(o, "target-cpu"), option(o, "tune-cpu"), option(o, "target-features"),
		option(o, "prefer-vector-width"), option(o, "min-legal-vector-width"),
	}
	if t.machines[key] == nil {
		t.machines[key] = t.describe(o)
	}
	t.lastOptions, t.lastMachine = o, t.machines[key]
	return t.lastMachine
}

// BorrowsPrices reports whether the target has no prices here, and so gets those of x86-64.
func (t *Triple) BorrowsPrices() bool { return t.Arch != "" && t.Arch != "x86_64" && !t.IsAArch64() }

func (t Triple) describe(o Options) *Machine {
	switch {
	case t.Arch == "":
		return &Machine{RegisterBits: 32, ScalarRegisters: 8, VectorRegisters: 8, MinVectorBits: 128, SplitsAbove: 128, MaxInterleave: 1}
	case t.IsAArch64():
		return t.describeAArch64(o)
	}
	return t.describeX86(o)
}

type tuning struct {
	name                                  string
	vectorBits, maxInterleave, loopBuffer int
}

// tuningOf takes a processor that the table lacks for the generic one.
func tuningOf(arch, name string) tuning {
	words := findLine(processorLines, arch+"/"+name)
	if words == nil {
		words = findLine(processorLines, arch+"/generic")
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(words[i])
		return n
	}
	return tuning{name, number(0), number(1), number(2)}
}

func (t Triple) describeAArch64(o Options) *Machine {
	tuned := tuningOf("aarch64", cmp.Or(option(o, "tune-cpu"), option(o, "target-cpu")))
	m := &Machine{
		IsReal: true, list: neon, RegisterBits: 64, MinIntBits: 32, MinStoredBits: 64, SavedVectorBits: 64, ScalarRegisters: 31, VectorRegisters: 32, MinVectorBits: 64, SplitsAbove: 128,
		MaxInterleave: tuned.maxInterleave, MaxGroupFactor: 4, ExtendsOperands: true, SplatsScalars: true, LoopBuffer: tuned.loopBuffer, UnrollsToBound: true,
	}
	if strings.HasPrefix(tuned.name, "apple-") {
		m.list, m.UnrollsScalarLoops = appleNeon, tuned.maxInterleave >= 4
	}
	if f := t.featuresOf(o); f.has["neon"] || (f.unknownCPU != "" && !f.removed["neon"]) {
		m.VectorBits = 128
	}
	return m
}

// vectorFeatures are those that give some target vectors of 128 bits.
var vectorFeatures = []string{"sse2", "neon", "simd128", "altivec", "vector", "v", "lsx"}

// describeX86 also stands in for the targets that have no description of their own.
func (t Triple) describeX86(o Options) *Machine {
	tuned := tuningOf("x86_64", cmp.Or(option(o, "tune-cpu"), option(o, "target-cpu"), "i586"))
	if preferred, err := strconv.Atoi(option(o, "prefer-vector-width")); err == nil && preferred >= 128 {
		tuned.vectorBits = preferred
	}
	f := t.featuresOf(o)
	has := func(name string) bool { return f.has[name] }
	m := &Machine{
		IsReal: true, IsBorrowed: t.BorrowsPrices(), list: sse2, RegisterBits: 64, MinIntBits: 8, MinStoredBits: 32, ScalarRegisters: 16, VectorRegisters: 16,
		MinVectorBits: 128, SplitsAbove: 128, MaxInterleave: min(2, tuned.maxInterleave), HasAddSub: has("sse3"), HasSignMask: true,
		LoadsConstants: true, MispredictPenalty: 14, LoopBuffer: tuned.loopBuffer,
	}
	if has("sse4.1") {
		m.list = sse4
	}
	if has("avx") {
		m.list, m.SplitsAbove, m.MaxInterleave, m.MinMaskedBits = avx, 256, tuned.maxInterleave, 32
	}
	if has("avx2") {
		m.list, m.ShufflesGroups = avx2, true
	}
	if has("avx512f") {
		m.list, m.VectorRegisters, m.HasGathers, m.HasSignMask = avx512, 32, true, false
		if tuned.vectorBits >= 512 || t.passesIn512Bits(o) {
			m.list, m.SplitsAbove = avx512Wide, 512
		}
	}
	if has("avx512bw") {
		m.MinMaskedBits = 8
	}
	alwaysHasVectors := t.Arch == "powerpc64le" || (t.Arch == "x86_64" && f.unknownCPU != "" && !f.removed["sse"] && !f.removed["sse2"])
	if alwaysHasVectors || slices.ContainsFunc(vectorFeatures, has) {
		m.VectorBits = min(m.SplitsAbove, tuned.vectorBits)
	}
	return m
}

// InsertsLanes reports whether one instruction puts an element into any lane. If not, a vector is built by
// merging ever longer pieces.
func (m *Machine) InsertsLanes(isFloat bool, bits int) bool {
	switch {
	case m.list == noTarget, m.list >= neon:
		return true
	case m.list == sse2:
		return !isFloat && bits == 16
	}
	return !isFloat || bits == 32
}

// Address is base + Offset + index*Scale, for an access of some Bytes. The base is a register, or else a global.
type Address struct {
	Offset, Scale, Bytes int64
	IsGlobal             bool
	IsNear               bool // the global is known to be in the same library or program
}

// CanAddress reports whether a load or a store can compute an address by itself.
func (m *Machine) CanAddress(a Address) bool {
	switch {
	case m.list == noTarget:
		return !a.IsGlobal && a.Offset == 0 && a.Scale <= 1
	case m.list >= neon && a.Scale != 0:
		return !a.IsGlobal && a.Offset == 0 && (a.Scale == 1 || a.Scale == a.Bytes)
	case m.list >= neon:
		isScaled := a.Bytes > 0 && a.Offset > 0 && a.Offset%a.Bytes == 0 && a.Offset/a.Bytes < 1<<12
		return !a.IsGlobal && (isScaled || (a.Offset >= -256 && a.Offset < 256))
	case a.Offset < math.MinInt32, a.Offset > math.MaxInt32, a.IsGlobal && !a.IsNear:
		return false
	case a.Scale == 3, a.Scale == 5, a.Scale == 9:
		return a.IsGlobal // the index serves as the base too
	}
	return a.Scale <= 2 || a.Scale == 4 || a.Scale == 8
}
