// Package intrinsic knows the functions that LLVM defines itself, whose names
// start with "llvm.": their signatures and the attributes that they always have.
//
// Target-independent intrinsics also have an [ID], so that passes can name them.
// The tables are generated from an installed LLVM 22 and are searched in place.
package intrinsic

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
)

//go:generate go run ./internal/gen

// ID names a target-independent intrinsic. The numbers may change between
// releases; use the constants.
type ID uint16

const prefix = "llvm."

// Name returns the name without type suffixes, such as "llvm.memcpy", or "" for [None].
func (id ID) Name() string { return names[id] }

// String returns the same as [ID.Name].
func (id ID) String() string { return id.Name() }

// Spec returns the signature and attributes of an intrinsic other than [None].
func (id ID) Spec() Spec {
	spec, _ := Find(id.Name())
	return spec
}

// Lookup returns the target-independent intrinsic that a function name refers to, or [None].
func Lookup(name string) ID {
	base, _, _ := findRow(name)
	if i, found := slices.BinarySearch(names[:], base); found {
		return ID(i)
	}
	return None
}

// Spec describes an intrinsic.
//
// An overloaded intrinsic is a family of functions. Its signature leaves some
// types open, numbered from 0, and a member's name ends in one suffix for each.
type Spec struct {
	Name      string // without suffixes
	Result    Pattern
	Params    []Pattern
	Variadic  bool
	Overloads int // how many types are open

	// The attributes, as IR text. A range is written for i32, and stands for the
	// same signed bounds in the width of the value that it is on.
	FuncAttrs   string
	ResultAttrs string
	ParamAttrs  []string // one for each of Params
}

// Find describes the intrinsic that a function name refers to. It knows the
// target-independent ones and those of the common targets.
func Find(name string) (Spec, bool) {
	base, row, found := findRow(name)
	if !found {
		return Spec{}, false
	}
	columns := strings.Split(row, "\t")
	group, _ := strconv.Atoi(columns[0])
	spec := Spec{Name: base, FuncAttrs: functionAttrs[group]}
	spec.Result, spec.ResultAttrs = spec.parseColumn(columns[1])
	for _, column := range columns[2:] {
		if column == "..." {
			spec.Variadic = true
			break
		}
		param, attrs := spec.parseColumn(column)
		spec.Params, spec.ParamAttrs = append(spec.Params, param), append(spec.ParamAttrs, attrs)
	}
	return spec, true
}

func (s *Spec) parseColumn(column string) (Pattern, string) {
	text, attrs, _ := strings.Cut(column, " ")
	s.Overloads += strings.Count(text, openMark)
	pattern, _ := parsePattern(text)
	return pattern, attrs
}

// table has a sorted row for each intrinsic. Its tab-separated columns are the
// name after the prefix, an index into functionAttrs, the result and each
// parameter. The last two kinds are a [Pattern], then a space and attributes.
//
//go:embed table.txt
var table string

// findRow finds the longest dotted prefix of name that is an intrinsic, and
// returns it with the rest of its row. Only an overloaded one may have suffixes.
func findRow(name string) (base, row string, found bool) {
	if !strings.HasPrefix(name, prefix) {
		return "", "", false
	}
	for end := len(name); end >= len(prefix); end = strings.LastIndexByte(name[:end], '.') {
		if row, found := searchTable(name[len(prefix):end]); found {
			if end < len(name) && !strings.Contains(row, openMark) {
				break
			}
			return name[:end], row, true
		}
	}
	return "", "", false
}

// searchTable is a binary search over the lines of the table.
func searchTable(key string) (row string, found bool) {
	for rest := table; rest != ""; {
		start := strings.LastIndexByte(rest[:len(rest)/2], '\n') + 1
		line, after, _ := strings.Cut(rest[start:], "\n")
		name, row, _ := strings.Cut(line, "\t")
		switch {
		case name == key:
			return row, true
		case name < key:
			rest = after
		default:
			rest = rest[:start]
		}
	}
	return "", false
}
