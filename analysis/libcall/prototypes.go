package libcall

import (
	_ "embed"
	"strings"
	"sync"
)

// Each line is a prototype, then the names of functions that have it. After a change, run go generate.
//
//go:embed prototypes.txt
var prototypeLines string

var prototypes = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for line := range strings.Lines(prototypeLines) {
		words := strings.Fields(line)
		for _, name := range words[1:] {
			table[name] = words[0]
		}
	}
	return table
})

// prototype spells the type of a library function, result first, or returns "". The letters are:
//
//	v void   i int   l long   w 32 bits   q 64 bits   z size_t   p pointer
//	f float  d double   e long double   . more arguments
func prototype(name string) string {
	if op, ok := parseOperator(name); ok {
		return op.prototype
	}
	return prototypes()[name]
}

// operator is one of the forms of C++'s global operator new or delete.
type operator struct {
	prototype string
	isNew     bool
	family    string // a new and the deletes that may free its result have the same
}

// parseOperator reads a mangled name: new or delete, single or array, then a size, an alignment and
// std::nothrow, each of which may be missing.
func parseOperator(name string) (op operator, ok bool) {
	if len(name) < 5 || name[:2] != "_Z" {
		return op, false
	}
	rest := name[4:]
	take := func(mangled, letter string) bool {
		var found bool
		if rest, found = strings.CutPrefix(rest, mangled); found {
			op.prototype += letter
		}
		return found
	}
	switch name[2:4] {
	case "nw", "na":
		op.prototype, op.isNew = "p", true
	case "dl", "da":
		if !take("Pv", "vp") {
			return op, false
		}
	default:
		return op, false
	}
	if op.family = "_Znwm"; name[3] == 'a' {
		op.family = "_Znam"
	}
	sized := take("m", "q") || take("j", "w")
	if take("St11align_val_t", "z") {
		op.family += "St11align_val_t"
	}
	take("RKSt9nothrow_t", "p")
	return op, rest == "" && (sized || !op.isNew)
}
