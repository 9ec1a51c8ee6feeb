package main

// Go's runtime keeps tables by program counter, which "-ldflags=-s -w" does not remove. The collector needs those of
// frame sizes and pointers. Those of files, lines and inlined calls are far larger, and serve stack traces.
// The layouts here are those of pcHeader, moduledata, _func and inlinedCall in package runtime.

import (
	"bytes"
	"encoding/binary"
	"slices"
)

var tablesMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// Offsets of fields.
const (
	headerFuncCount = 8
	headerNames     = 32
	headerUnits     = 40 // the files of each compilation unit, and then the names of the files
	headerPCTables  = 56
	headerFuncs     = 64

	moduleFuncData = 320

	funcName        = 4
	funcDeferReturn = 12
	funcFrameSizes  = 16
	funcFiles       = 20
	funcLines       = 24
	funcTableCount  = 28
	funcUnit        = 32
	funcStartLine   = 36
	funcKind        = 40
	funcDataCount   = 43
	funcTables      = 44 // offsets of further tables, and then of data

	inlinedName = 4
	inlinedSize = 16
)

const (
	inlinedCallsTable = 2
	inlinedCallsData  = 3
	ordinaryFunc      = 0
	noTable           = 0
	noData            = 1<<32 - 1
)

// record is the memory from the start of a structure on.
type record []byte

func (r record) get(offset int) int    { return int(binary.LittleEndian.Uint32(r[offset:])) }
func (r record) set(offset, value int) { binary.LittleEndian.PutUint32(r[offset:], uint32(value)) }

type tables struct {
	header   record
	funcs    []record // in the order of the code
	funcData record
}

// findTables tells the header from a lookalike by the runtime's description of the program, which starts with the
// addresses of the header and of the names.
func findTables(memory []byte) tables {
	for from := 0; ; {
		found := bytes.Index(memory[from:], tablesMagic)
		if found < 0 {
			panic("the program has no tables by program counter")
		}
		address := from + found
		t := tables{header: memory[address:]}
		start := binary.LittleEndian.AppendUint64(nil, uint64(address))
		start = binary.LittleEndian.AppendUint64(start, uint64(address+t.header.get(headerNames)))
		if module := bytes.Index(memory, start); module >= 0 {
			t.funcData = memory[record(memory[module:]).get(moduleFuncData):]
			index := t.header[t.header.get(headerFuncs):] // pairs of a function's entry and its record's offset
			for i := range t.header.get(headerFuncCount) {
				t.funcs = append(t.funcs, index[index.get(8*i+4):])
			}
			return t
		}
		from = address + 1
	}
}

// defers says of each function whether it has deferred calls.
func (t tables) defers() (defers []bool) {
	for _, f := range t.funcs {
		defers = append(defers, f.get(funcDeferReturn) != 0)
	}
	return defers
}

func (t tables) dropLines() {
	at := t.header.get
	names := t.header[at(headerNames):at(headerUnits)]
	s := symbols{
		names:    newArea(names, nameSize(names)),
		tables:   newArea(t.header[at(headerPCTables):at(headerFuncs)], 1),
		funcData: t.funcData,
	}
	for _, f := range t.funcs {
		s.trimFunc(f)
	}
	clear(t.header[at(headerUnits):at(headerPCTables)])
}

// symbols moves the names and tables that stay to the front of their areas, in the order of their functions.
type symbols struct {
	names, tables area
	funcData      record
}

func (s *symbols) trimFunc(f record) {
	s.names.keep(f, funcName, nameSize)
	s.tables.keep(f, funcFrameSizes, tableSize)
	for _, field := range []int{funcFiles, funcLines, funcUnit, funcStartLine} {
		f.set(field, 0)
	}
	tableCount := f.get(funcTableCount)
	if tableCount > inlinedCallsTable && f[funcDataCount] > inlinedCallsData {
		s.trimInlinedCalls(f, funcTables+4*inlinedCallsTable, funcTables+4*(tableCount+inlinedCallsData))
	}
	for i := range tableCount {
		s.tables.keep(f, funcTables+4*i, tableSize)
	}
}

// trimInlinedCalls spares wrappers and the runtime's special functions: recover counts the calls that are inlined
// in a wrapper, to tell whether it was deferred directly. No two functions share a tree.
func (s *symbols) trimInlinedCalls(f record, tableField, dataField int) {
	if f.get(tableField) == noTable || f.get(dataField) == noData {
		return
	}
	_, last := scanTable(s.tables.old[f.get(tableField):])
	tree := s.funcData[f.get(dataField):][:(last+1)*inlinedSize]
	if f[funcKind] == ordinaryFunc {
		clear(tree)
		f.set(tableField, noTable)
		f.set(dataField, noData)
		return
	}
	for call := range slices.Chunk(tree, inlinedSize) {
		s.names.keep(call, inlinedName, nameSize)
	}
}

// area is a run of entries that fields refer to by offset.
type area struct {
	old, kept []byte
	offsets   map[int]int
}

// newArea empties the memory, but for the entry of the given size at offset 0.
func newArea(memory []byte, first int) area {
	a := area{old: bytes.Clone(memory), kept: memory[:first:len(memory)], offsets: map[int]int{0: 0}}
	clear(memory[first:])
	return a
}

// keep moves the entry that a field refers to, unless it has been moved, and updates the field.
func (a *area) keep(r record, field int, size func(entry []byte) int) {
	old := r.get(field)
	if _, moved := a.offsets[old]; !moved {
		a.offsets[old] = len(a.kept)
		a.kept = append(a.kept, a.old[old:][:size(a.old[old:])]...)
	}
	r.set(field, a.offsets[old])
}

func nameSize(name []byte) int { return bytes.IndexByte(name, 0) + 1 }

func tableSize(table []byte) int {
	size, _ := scanTable(table)
	return size
}

// scanTable reads pairs of a change in value and a change in program counter, up to a later change in value of 0.
func scanTable(table []byte) (size, largest int) {
	r := reader{table}
	value, largest := -1, -1
	for first := true; ; first = false {
		zigzag := r.unsigned()
		if zigzag == 0 && !first {
			return len(table) - len(r.rest), largest
		}
		value += zigzag>>1 ^ -(zigzag & 1)
		largest = max(largest, value)
		r.unsigned()
	}
}
