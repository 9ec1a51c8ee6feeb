package main

// This file lists what is priced. In a probe's code, $T is the type under test and $E its element, $S is the type
// that a cast starts from, and $B and $P have as many lanes of i1 and of ptr.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// probe is one operation on one type of element, as a function for each of 1, 2, 4 and so on up to 64 lanes.
type probe struct {
	name, from, element, variant string
	bodies                       []string
}

func (p probe) key() string {
	return strings.TrimRight(strings.Join([]string{p.name, p.element, p.from, p.variant}, "/"), "/")
}

var (
	ints     = []string{"i8", "i16", "i32", "i64", "i128"}
	allInts  = append([]string{"i1"}, ints...)
	floats   = []string{"half", "float", "double", "fp128"}
	elements = slices.Concat(allInts, floats)
	inLanes  = []string{"i1", "i8", "i16", "i32", "i64", "half", "float", "double"}
)

func bitsOf(element string) int {
	n, _ := strconv.Atoi(element[1:])
	return n + map[string]int{"half": 16, "float": 32, "double": 64, "fp128": 128}[element]
}

func isFloat(element string) bool { return slices.Contains(floats, element) }

func typeOf(element string, lanes int) string {
	if lanes == 1 {
		return element
	}
	return fmt.Sprintf("<%d x %s>", lanes, element)
}

func function(code, from, element string, lanes int) string {
	text := "($T %a, $T %b, $T %c, $E %e, $B %m, ptr %p, $P %ps, i64 %i"
	if from != "" {
		text += ", $S %s, $S %t"
	}
	text += ") {\nentry:\n" + strings.ReplaceAll(code, "; ", "\n") + "\nret void\n}"
	return strings.NewReplacer("$T", typeOf(element, lanes), "$E", element, "$S", typeOf(from, lanes),
		"$B", typeOf("i1", lanes), "$P", typeOf("ptr", lanes)).Replace(text)
}

// constantOf writes a constant whose lanes take some values in turn.
func constantOf(element string, lanes int, values ...int) string {
	var parts []string
	for i := range lanes {
		number := strconv.Itoa(values[i%len(values)])
		if isFloat(element) {
			number += ".0"
		}
		if lanes == 1 {
			return number
		}
		parts = append(parts, element+" "+number)
	}
	return "<" + strings.Join(parts, ", ") + ">"
}

func maskOf(lanes int, lane func(i int) int) string {
	var parts []string
	for i := range lanes {
		parts = append(parts, "i32 "+strconv.Itoa(lane(i)))
	}
	return fmt.Sprintf("<%d x i32> <%s>", lanes, strings.Join(parts, ", "))
}

type list []probe

// A template writes a probe's code.
type template func(element string, lanes int) string

func fixed(code string) template { return func(string, int) string { return code } }

// add probes an operation on each of some elements. Those of 128 bits are only tried as scalars.
func (l *list) add(p probe, elements []string, code template) {
	for _, p.element = range elements {
		p.bodies = nil
		for lanes := 1; lanes <= 64; lanes *= 2 {
			if lanes == 1 || (bitsOf(p.element) < 128 && p.from != "i128" && p.from != "fp128") {
				p.bodies = append(p.bodies, function(code(p.element, lanes), p.from, p.element, lanes))
			}
		}
		*l = append(*l, p)
	}
}

// addVectors is add for what has no scalar form. Two lanes stand in for one.
func (l *list) addVectors(p probe, elements []string, code template) {
	l.add(p, elements, code)
	for _, added := range (*l)[len(*l)-len(elements):] {
		added.bodies[0] = added.bodies[1]
	}
}

// addScalar probes something that has no type to vary.
func (l *list) addScalar(name, code string) {
	*l = append(*l, probe{name: name, element: "i8", bodies: []string{function(code, "", "i8", 1)}})
}

func probes() []probe {
	var l list
	l.arithmetic()
	l.casts()
	l.choices()
	l.memory()
	l.lanes()
	l.shuffles()
	l.intrinsics()
	l.addScalar("br", "br label %next; next:")
	l.addScalar("phi", "br label %next; next:; %r = phi i8 [%a, %entry]")
	l.addScalar("insertvalue", "%r = insertvalue {i8, i8} poison, i8 %a, 0")
	return l
}

// withSecond probes code that ends in a second operand, for each kind of operand that may make it cheaper.
func (l *list) withSecond(name string, elements []string, code string) {
	l.add(probe{name: name}, elements, fixed(code+"%b"))
	if isFloat(elements[0]) {
		return
	}
	l.add(probe{name: name, variant: "uniform"}, ints, func(_ string, lanes int) string {
		if lanes == 1 {
			return code + "%b"
		}
		return "%u = shufflevector $T %b, $T poison, " + maskOf(lanes, func(int) int { return 0 }) + "; " + code + "%u"
	})
	constants := map[string][]int{"constants": {7, 5}, "powers": {4, 2}, "constant": {7}, "power": {4}, "negated": {-4}}
	for variant, values := range constants {
		l.add(probe{name: name, variant: variant}, ints, func(element string, lanes int) string {
			return code + constantOf(element, lanes, values...)
		})
	}
}

func (l *list) arithmetic() {
	for _, op := range strings.Fields("add sub mul udiv sdiv urem srem shl lshr ashr and or xor") {
		l.withSecond(op, allInts, "%r = "+op+" $T %a, ")
	}
	for _, op := range strings.Fields("fadd fsub fmul fdiv frem") {
		l.withSecond(op, floats, "%r = "+op+" $T %a, ")
	}
	l.add(probe{name: "fneg"}, floats, fixed("%r = fneg $T %a"))
	l.add(probe{name: "fmul", variant: "fused"}, floats, fixed("%r = fmul contract $T %a, %b; %x = fadd contract $T %r, %c"))

	// Some machines extend the operands as they compute.
	for i, from := range ints[:3] {
		for _, extend := range []string{"zext", "sext"} {
			for _, op := range []string{"add", "sub", "mul"} {
				both := fmt.Sprintf("%%x = %s $S %%s to $T; %%y = %[1]s $S %%t to $T; %%z = %s $T %%x, %%y", extend, op)
				one := fmt.Sprintf("%%r = %s $S %%s to $T; %%z = %s $T %%a, %%r", extend, op)
				l.add(probe{name: op, from: from, variant: extend}, ints[i+1:4], fixed(strings.ReplaceAll(both, "%z", "%r")))
				l.add(probe{name: extend, from: from, variant: "both-" + op}, ints[i+1:4], fixed(strings.ReplaceAll(both, "%y", "%r")))
				l.add(probe{name: extend, from: from, variant: "second-" + op}, ints[i+1:4], fixed(one))
			}
		}
	}
}

func (l *list) casts() {
	cast := func(op, from string, to []string) {
		l.add(probe{name: op, from: from}, to, fixed("%r = "+op+" $S %s to $T; %z = freeze $T %r"))
		l.add(probe{name: op, from: from, variant: "load"}, to, fixed("%x = load $S, ptr %p; %r = "+op+" $S %x to $T; %z = freeze $T %r"))
		if op == "zext" || op == "sext" {
			l.add(probe{name: op, from: from, variant: "index"}, to, fixed("%r = "+op+" $S %s to $T; %z = getelementptr i32, ptr %p, $T %r"))
		}
	}
	for i, from := range allInts {
		cast("trunc", from, allInts[:i])
		cast("zext", from, allInts[i+1:])
		cast("sext", from, allInts[i+1:])
		cast("uitofp", from, floats)
		cast("sitofp", from, floats)
	}
	for i, from := range floats {
		cast("fptrunc", from, floats[:i])
		cast("fpext", from, floats[i+1:])
		cast("fptoui", from, allInts)
		cast("fptosi", from, allInts)
		cast("bitcast", from, ints[i+1:i+2])
		cast("bitcast", ints[i+1], floats[i:i+1])
	}
	whole := func(element string, lanes int) string { return "i" + strconv.Itoa(lanes*bitsOf(element)) }
	l.addVectors(probe{name: "bitcast", variant: "to-scalar"}, inLanes, func(element string, lanes int) string {
		return "%r = bitcast $T %a to " + whole(element, lanes)
	})
	l.addVectors(probe{name: "bitcast", variant: "from-scalar"}, inLanes, func(element string, lanes int) string {
		return fmt.Sprintf("%%x = load %s, ptr %%p; %%r = bitcast %[1]s %%x to $T", whole(element, lanes))
	})
}

func (l *list) choices() {
	for _, p := range strings.Fields("eq ne ugt uge ult ule sgt sge slt sle") {
		l.withSecond("icmp."+p, allInts, "%r = icmp "+p+" $T %a, ")
	}
	for _, p := range strings.Fields("false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true") {
		l.withSecond("fcmp."+p, floats, "%r = fcmp "+p+" $T %a, ")
	}
	l.add(probe{name: "icmp.eq", variant: "test"}, allInts, fixed("%x = and $T %a, %b; %r = icmp eq $T %x, zeroinitializer"))
	l.add(probe{name: "icmp.ne", variant: "test"}, allInts, fixed("%x = and $T %a, %b; %r = icmp ne $T %x, zeroinitializer"))
	l.add(probe{name: "select"}, elements, fixed("%r = select $B %m, $T %a, $T %b"))
	l.add(probe{name: "select", variant: "compared"}, elements, func(element string, _ int) string {
		compare := map[bool]string{false: "icmp sgt", true: "fcmp ogt"}[isFloat(element)]
		return "%x = " + compare + " $T %a, %c; %r = select $B %x, $T %a, $T %b"
	})
}

func (l *list) memory() {
	aligned := func(code string) template {
		return func(element string, _ int) string {
			return strings.ReplaceAll(code, "$A", "align "+strconv.Itoa(max(1, bitsOf(element)/8)))
		}
	}
	l.add(probe{name: "load"}, elements, aligned("%r = load $T, ptr %p, $A"))
	l.add(probe{name: "store"}, elements, aligned("store $T %a, ptr %p, $A"))
	l.add(probe{name: "store", variant: "constant"}, elements, aligned("store $T zeroinitializer, ptr %p, $A"))
	l.add(probe{name: "store", variant: "indexed"}, elements, aligned("%x = getelementptr $E, ptr %p, i64 %i; store $T %a, ptr %x, $A"))
	for name, code := range map[string]string{
		"load":    "%r = call $T @llvm.masked.load(ptr $A %p, $B %m, $T poison)",
		"store":   "call void @llvm.masked.store($T %a, ptr $A %p, $B %m)",
		"gather":  "%r = call $T @llvm.masked.gather($P $A %ps, $B %m, $T poison)",
		"scatter": "call void @llvm.masked.scatter($T %a, $P $A %ps, $B %m)",
	} {
		l.addVectors(probe{name: "llvm.masked." + name}, inLanes, aligned(code))
		l.addVectors(probe{name: "llvm.masked." + name, variant: "constant"}, inLanes, aligned(strings.Replace(code, "%m", "splat (i1 true)", 1)))
	}
	l.addScalar("llvm.memcpy", "call void @llvm.memcpy(ptr %p, ptr %ps, i64 %i, i1 false)")
	l.addScalar("llvm.memmove", "call void @llvm.memmove(ptr %p, ptr %ps, i64 %i, i1 false)")
	l.addScalar("llvm.memset", "call void @llvm.memset(ptr %p, i8 %a, i64 %i, i1 false)")
}

// lanes probes the first two lanes of each of the first two pieces of 128 bits.
func (l *list) lanes() {
	for name, code := range map[string]string{
		"extractelement": "%r = extractelement $T %a, i64 ",
		"insertelement":  "%r = insertelement $T %a, $E %e, i64 ",
		"insert-first":   "%r = insertelement $T poison, $E %e, i64 ",
		"insert-loaded":  "%x = load $E, ptr %p; %r = insertelement $T %a, $E %x, i64 ",
		"load-first":     "%x = load $E, ptr %p; %r = insertelement $T poison, $E %x, i64 ",
	} {
		l.addVectors(probe{name: name, variant: "unknown"}, inLanes, fixed(code+"%i"))
		for i, variant := range []string{"", "low", "high-first", "high"} {
			l.addVectors(probe{name: name, variant: variant}, inLanes, func(element string, lanes int) string {
				return code + strconv.Itoa((i/2*128/max(8, bitsOf(element))+i%2)%lanes)
			})
		}
	}
}

func (l *list) shuffles() {
	// Each gives lane i of n, where h lanes fill 128 bits.
	scramble := func(i, n int) int { return (i*i*(n/4+1) + i/2 + n - 1) % n }
	for variant, lane := range map[string]func(i, n, h int) int{
		"":                    func(i, n, _ int) int { return scramble(i, n) + (i+1)/2%2*n },
		"permute":             func(i, n, _ int) int { return scramble(i, n) },
		"permute-in-half":     func(i, _, h int) int { return i/h*h + scramble(i%h, h) },
		"permute-two-in-half": func(i, n, h int) int { return i/h*h + scramble(i%h, h) + (i+1)/2%2*n },
		"broadcast":           func(_, _, _ int) int { return 0 },
		"broadcast-lane":      func(_, _, _ int) int { return 1 },
		"reverse":             func(i, n, _ int) int { return n - 1 - i },
		"swap-pairs":          func(i, _, _ int) int { return i ^ 1 },
		"blend":               func(i, n, _ int) int { return i + i%2*n },
		"splice":              func(i, n, _ int) int { return i + n - 1 },
		"transpose":           func(i, n, _ int) int { return i&^1 + i%2*n },
		"zip":                 func(i, n, _ int) int { return i/2 + i%2*n },
		"insert-half":         func(i, n, _ int) int { return i + i/max(1, n/2)*n/2 },
		"unzip":               func(i, _, _ int) int { return 2 * i },
	} {
		l.addVectors(probe{name: "shufflevector", variant: variant}, inLanes, func(element string, n int) string {
			h := min(n, 128/max(8, bitsOf(element)))
			return "%r = shufflevector $T %a, $T %b, " + maskOf(n, func(i int) int { return lane(i, n, h) })
		})
	}
	l.addVectors(probe{name: "shufflevector", variant: "broadcast-load"}, inLanes, func(_ string, n int) string {
		return "%x = load $T, ptr %p; %r = shufflevector $T %x, $T poison, " + maskOf(n, func(int) int { return 0 })
	})
	for variant, start := range map[string]int{"low-half": 0, "high-half": 1} {
		l.addVectors(probe{name: "shufflevector", variant: variant}, inLanes, func(_ string, n int) string {
			return "%r = shufflevector $T %a, $T poison, " + maskOf(max(1, n/2), func(i int) int { return start*n/2 + i })
		})
	}
	l.addVectors(probe{name: "shufflevector", variant: "concatenate"}, inLanes, func(element string, n int) string {
		half := fmt.Sprintf("<%d x %s>", max(1, n/2), element)
		return fmt.Sprintf("%%x = load %s, ptr %%p; %%y = load %[1]s, ptr %%p; %%r = shufflevector %[1]s %%x, %[1]s %%y, %s",
			half, maskOf(n, func(i int) int { return i }))
	})
}

func (l *list) intrinsics() {
	each := func(names, variant string, elements []string, code string) {
		for _, name := range strings.Fields(names) {
			name = "llvm." + name
			call := fixed("%r = call " + strings.Replace(code, "@", "@"+name, 1))
			if strings.Contains(name, "reduce") {
				l.addVectors(probe{name: name, variant: variant}, elements, call)
			} else {
				l.add(probe{name: name, variant: variant}, elements, call)
			}
		}
	}
	each("ctpop bitreverse", "", ints, "$T @($T %a)")
	each("bswap", "", ints[1:], "$T @($T %a)")
	each("abs ctlz cttz", "", ints, "$T @($T %a, i1 false)")
	each("ctlz cttz", "nonzero", ints, "$T @($T %a, i1 true)")
	each("smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat scmp ucmp", "", ints, "$T @($T %a, $T %b)")
	each("sadd.with.overflow ssub.with.overflow smul.with.overflow uadd.with.overflow usub.with.overflow umul.with.overflow",
		"", ints, "{$T, $B} @($T %a, $T %b)")
	each("fshl fshr", "", ints, "$T @($T %a, $T %b, $T %c)")
	each("fshl fshr", "rotate", ints, "$T @($T %a, $T %a, $T %c)")
	for _, name := range []string{"llvm.fshl", "llvm.fshr"} {
		for variant, second := range map[string]string{"constant": "%b", "rotate-constant": "%a"} {
			l.add(probe{name: name, variant: variant}, ints, func(element string, lanes int) string {
				return "%r = call $T @" + name + "($T %a, $T " + second + ", $T " + constantOf(element, lanes, 7) + ")"
			})
		}
	}
	each("fabs sqrt floor ceil trunc rint nearbyint round roundeven sin cos tan exp exp2 log log2 log10", "", floats, "$T @($T %a)")
	each("minnum maxnum minimum maximum copysign pow", "", floats, "$T @($T %a, $T %b)")
	each("fma fmuladd", "", floats, "$T @($T %a, $T %b, $T %c)")

	reductions := func(names string) string { return strings.ReplaceAll(" "+names, " ", " vector.reduce.") }
	each(reductions("add mul and or xor smin smax umin umax"), "", allInts[:5], "$E @($T %a)")
	each(reductions("fmin fmax fminimum fmaximum"), "", floats[:3], "nnan $E @($T %a)")
	each(reductions("fadd fmul"), "", floats[:3], "reassoc $E @($E %e, $T %a)")
	each(reductions("fadd fmul"), "ordered", floats[:3], "$E @($E %e, $T %a)")
}
