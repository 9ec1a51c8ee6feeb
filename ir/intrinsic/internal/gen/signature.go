// Signatures, read from the description of the intrinsics that LLVM installs.

package main

import (
	"encoding/json"
	"fmt"
	"log"
	"regexp"
	"slices"
	"strings"
)

type reference struct{ Def string }

// record holds the fields that we read from a TableGen record of an intrinsic or a type.
type record struct {
	Classes              []string `json:"!superclasses"`
	LLVMName             string
	TargetPrefix         string
	RetTypes, ParamTypes []reference
	VT                   reference
	Number               int
	Sig                  []int
}

// slot is a result or parameter.
type slot struct {
	pattern string // as the table spells it
	example string // an IR type that matches it
	attrs   string
}

func (s slot) isOpen() bool { return strings.Contains(s.pattern, "any") }

type intrinsic struct {
	name      string // without "llvm."
	target    string
	result    slot
	params    []slot
	funcAttrs string
}

func readIntrinsics() []*intrinsic {
	const include = "/usr/include/llvm-22"
	var raw map[string]json.RawMessage
	check(json.Unmarshal(run("", "llvm-tblgen-22", "--dump-json", "-I", include, include+"/llvm/IR/Intrinsics.td"), &raw))
	read := func(name string) (r record) {
		check(json.Unmarshal(raw[name], &r))
		return r
	}
	var instances map[string][]string
	check(json.Unmarshal(raw["!instanceof"], &instances))

	var all []*intrinsic
	for _, def := range instances["Intrinsic"] {
		r := read(def)
		if r.TargetPrefix != "" && !slices.Contains(targets, r.TargetPrefix) {
			continue
		}
		in := &intrinsic{name: strings.TrimPrefix(r.LLVMName, "llvm."), target: r.TargetPrefix}
		if in.name == "" {
			in.name = strings.ReplaceAll(strings.TrimPrefix(def, "int_"), "_", ".")
		}
		var types []record
		for _, t := range slices.Concat(r.RetTypes, r.ParamTypes) {
			types = append(types, read(t.Def))
		}
		if slots, ok := describe(types); ok {
			in.result, in.params = combine(slots[:len(r.RetTypes)]), slots[len(r.RetTypes):]
			all = append(all, in)
		}
	}
	slices.SortFunc(all, func(a, b *intrinsic) int { return strings.Compare(a.name, b.name) })
	return all
}

// combine makes one result of any number.
func combine(results []slot) slot {
	switch len(results) {
	case 0:
		return slot{pattern: "void", example: "void"}
	case 1:
		return results[0]
	}
	var patterns, examples []string
	for _, r := range results {
		patterns, examples = append(patterns, r.pattern), append(examples, r.example)
	}
	return slot{pattern: "struct(" + strings.Join(patterns, ",") + ")", example: "{" + strings.Join(examples, ",") + "}"}
}

// exampleLanes can be split evenly in every way that a signature asks for.
const exampleLanes = 840

func vector(lanes int, element string) string { return fmt.Sprintf("<%d x %s>", lanes, element) }

var openTypes = map[string]slot{
	"Any":  {pattern: "any", example: vector(exampleLanes, "i32")},
	"iAny": {pattern: "anyint", example: vector(exampleLanes, "i32")},
	"fAny": {pattern: "anyfloat", example: vector(exampleLanes, "float")},
	"vAny": {pattern: "anyvector", example: vector(exampleLanes, "i32")},
	"pAny": {pattern: "anyptr", example: "ptr"},
}

// describe spells the types of a signature. It fails if IR has no way to write one.
func describe(types []record) ([]slot, bool) {
	slots := make([]slot, len(types))
	var open []string // an example of each open type
	for i, t := range types {
		if s, ok := openTypes[t.VT.Def]; ok {
			slots[i] = slot{pattern: fmt.Sprintf("%s(%d)", s.pattern, len(open)), example: s.example}
			open = append(open, s.example)
		} else if slices.Contains(t.Classes, "LLVMVectorOfAnyPointersToElt") {
			slots[i] = slot{pattern: fmt.Sprintf("anyptrs(%d,%d)", len(open), t.Number), example: vector(exampleLanes, "ptr")}
			open = append(open, slots[i].example)
		}
	}
	for i, t := range types {
		switch {
		case slots[i].pattern != "":
		case slices.Contains(t.Classes, "LLVMMatchType"):
			slots[i] = derived(t, open[t.Number])
		case t.VT.Def == "iPTR" && len(t.Sig) > 1:
			slots[i] = pointer(t.Sig[1])
		case len(t.Sig) == 0:
			return nil, false
		default:
			slots[i] = concrete(t.VT.Def)
		}
	}
	return slots, true
}

// derived spells a type that is defined in terms of an open one, given an example of that.
func derived(t record, of string) slot {
	spell := func(format, example string) slot {
		return slot{pattern: fmt.Sprintf(format, t.Number), example: example}
	}
	element := strings.TrimSuffix(of[strings.LastIndex(of, " ")+1:], ">")
	class := t.Classes[len(t.Classes)-1]
	switch class {
	case "LLVMMatchType":
		return spell("same(%d)", of)
	case "LLVMExtendedType":
		return spell("wider(%d)", vector(exampleLanes, "i64"))
	case "LLVMTruncatedType":
		return spell("narrower(%d)", vector(exampleLanes, "i16"))
	case "LLVMVectorElementType":
		return spell("element(%d)", element)
	case "LLVMVectorOfBitcastsToInt":
		return spell("asint(%d)", vector(exampleLanes, "i32"))
	case "LLVMSubdivide2VectorType":
		return spell("subdivide(%d,2)", vector(2*exampleLanes, "i16"))
	case "LLVMSubdivide4VectorType":
		return spell("subdivide(%d,4)", vector(4*exampleLanes, "i8"))
	case "LLVMOneNthElementsVectorType":
		return spell(fmt.Sprintf("split(%%d,%d)", t.Sig[2]), vector(exampleLanes/t.Sig[2], element))
	case "LLVMScalarOrSameVectorWidth":
		lane := concrete(map[int]string{1: "i1", 2: "i8", 3: "i16", 4: "i32", 5: "i64", 6: "f16", 7: "f32", 8: "f64", 14: "iPTR"}[t.Sig[2]])
		if of != element {
			lane.example = vector(exampleLanes, lane.example)
		}
		return spell("lanes(%d,"+lane.pattern+")", lane.example)
	}
	log.Fatalf("unknown class of type %s", class)
	return slot{}
}

func pointer(space int) slot {
	return slot{pattern: fmt.Sprintf("ptr(%d)", space), example: fmt.Sprintf("ptr addrspace(%d)", space)}
}

var (
	vectorName = regexp.MustCompile(`^(nx)?v(\d+)(\w+)$`)
	plainTypes = map[string]string{
		"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double", "f128": "fp128", "ppcf128": "ppc_fp128",
		"token": "token", "MetadataVT": "metadata", "x86amx": "x86_amx", "iPTR": "ptr", "isVoid": "...",
	}
)

// concrete spells a machine value type.
func concrete(name string) slot {
	if plain, ok := plainTypes[name]; ok {
		return slot{pattern: plain, example: plain}
	}
	if m := vectorName.FindStringSubmatch(name); m != nil {
		lane, scale := concrete(m[3]), strings.Replace(m[1], "nx", "vscale x ", 1)
		return slot{pattern: fmt.Sprintf("%svec(%s,%s)", m[1], m[2], lane.pattern), example: fmt.Sprintf("<%s%s x %s>", scale, m[2], lane.example)}
	}
	switch name {
	case "x86mmx":
		return concrete("v1i64")
	case "externref":
		return pointer(10)
	case "funcref":
		return pointer(20)
	case "aarch64svcount":
		return slot{pattern: "svcount", example: `target("aarch64.svcount")`}
	case "OtherVT":
		return slot{pattern: "struct", example: "{}"}
	}
	bits, ok := strings.CutPrefix(name, "i")
	if !ok {
		log.Fatalf("unknown type %q", name)
	}
	return slot{pattern: "int(" + bits + ")", example: name}
}
