// Patterns: the types in an intrinsic's signature.

package intrinsic

import (
	"slices"
	"strconv"
	"strings"
)

// Pattern describes a type, perhaps in terms of the intrinsic's open types. In
// the table it reads like a call: "vec(4,int(32))", "anyint(0)", "lanes(0,int(1))".
type Pattern struct {
	Kind Kind
	N, M int       // the numbers in the parentheses
	Args []Pattern // the patterns in the parentheses
}

// Kind says how to read a [Pattern].
type Kind uint8

// The kinds of pattern.
const (
	KindVoid           Kind = iota
	KindHalf                // half
	KindBFloat              // bfloat
	KindFloat               // float
	KindDouble              // double
	KindFP128               // fp128
	KindPPCFP128            // ppc_fp128
	KindToken               // token
	KindMetadata            // metadata
	KindAMX                 // x86_amx
	KindSVCount             // target("aarch64.svcount")
	KindInt                 // an integer of N bits
	KindPtr                 // a pointer in address space N
	KindVector              // N lanes of Args[0]
	KindScalableVector      // vscale × N lanes of Args[0]
	KindStruct              // a literal struct of Args

	KindAny       // open type N
	KindAnyInt    // open type N, an integer or a vector of them
	KindAnyFloat  // open type N, a floating-point type or a vector of them
	KindAnyVector // open type N, a vector
	KindAnyPtr    // open type N, a pointer
	KindAnyPtrs   // open type N, a vector of as many pointers as type M has lanes

	KindSame      // type N
	KindWider     // type N with integers twice as wide
	KindNarrower  // type N with elements half as wide
	KindElement   // the element of vector type N
	KindLanes     // Args[0], in as many lanes as type N has, if that is a vector
	KindSplit     // one Mth of the lanes of vector type N
	KindSubdivide // vector type N with each element cut into M narrower ones
	KindAsInt     // vector type N with integers as wide as its elements
)

// IsOpen reports whether the pattern introduces an open type.
func (k Kind) IsOpen() bool { return KindAny <= k && k <= KindAnyPtrs }

// openMark starts the name of every kind that introduces an open type.
const openMark = "any"

var kindNames = [...]string{
	"void", "half", "bfloat", "float", "double", "fp128", "ppc_fp128", "token", "metadata", "x86_amx", "svcount",
	"int", "ptr", "vec", "nxvec", "struct",
	"any", "anyint", "anyfloat", "anyvector", "anyptr", "anyptrs",
	"same", "wider", "narrower", "element", "lanes", "split", "subdivide", "asint",
}

// parsePattern reads the pattern that text starts with, and returns what follows it.
func parsePattern(text string) (Pattern, string) {
	word, rest := cutWord(text)
	p := Pattern{Kind: Kind(slices.Index(kindNames[:], word))}
	if !strings.HasPrefix(rest, "(") {
		return p, rest
	}
	for number := &p.N; rest[0] != ')'; {
		word, after := cutWord(rest[1:])
		if n, err := strconv.Atoi(word); err == nil {
			*number, number, rest = n, &p.M, after
			continue
		}
		var arg Pattern
		arg, rest = parsePattern(rest[1:])
		p.Args = append(p.Args, arg)
	}
	return p, rest[1:]
}

func cutWord(text string) (word, rest string) {
	if end := strings.IndexAny(text, "(,)"); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}
