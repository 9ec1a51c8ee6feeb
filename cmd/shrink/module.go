package main

// The sections of a file, and the order of the rewrites.

import (
	"bytes"
	"slices"
)

const headerSize = 8

const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
)

type section struct {
	id      byte
	content []byte
}

func shrink(wasm []byte) []byte {
	r := reader{wasm}
	out := slices.Clone(r.take(headerSize))
	var sections []*section
	byID := map[byte]*section{}
	for !r.done() {
		s := &section{r.byte(), r.sized()}
		sections, byID[s.id] = append(sections, s), s
	}
	code, data, types := byID[codeSection], byID[dataSection], byID[typeSection]
	memory := loadSegments(data.content)
	tables := findTables(memory)
	p := program{
		imports: (&reader{byID[importSection].content}).unsigned(),
		isGo:    goFunctions(byID[functionSection].content),
		symbols: tables.funcs,
	}
	code.content = p.rewriteFunctions(code.content)
	types.content = bytes.Replace(types.content, linkedType, passingType, 1)
	tables.trim()
	data.content = segmentsOf(memory)
	for _, s := range sections {
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

// program is what the rewriting of one function must know of all. The slices leave out the imported ones.
type program struct {
	imports int
	isGo    []bool // it follows Go's convention for calls, as all but a few in assembly do
	symbols []symbol
}

func goFunctions(section []byte) (isGo []bool) {
	r := reader{section}
	for range r.unsigned() {
		isGo = append(isGo, r.unsigned() == goType)
	}
	return isGo
}

func (p program) rewriteFunctions(section []byte) []byte {
	r := reader{section}
	if r.unsigned() != len(p.symbols) {
		panic("the runtime's tables do not list every function")
	}
	out := appendUnsigned(nil, len(p.symbols))
	for i, isGo := range p.isGo {
		f := decodeFunction(r.sized())
		if isGo {
			p.symbols[i].oldPCs = f.straighten(p.symbols[i])
			f.passStackPointer(p)
			f.foldFrameOffsets()
			f.simplify()
			f.dropUnusedBlocks()
		} else {
			f.callWithStackPointer(p)
		}
		out = appendSized(out, f.encode())
	}
	return out
}
