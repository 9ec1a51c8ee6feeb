package main

// Go's runtime keeps tables by program counter, which "-ldflags=-s -w" does not remove. The collector needs those of
// frame sizes and pointers. Those of files, lines, arguments and inlined calls are far larger, and serve traces.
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

	moduleBuckets  = 152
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
	funcFlags       = 41
	funcDataCount   = 43
	funcTables      = 44 // offsets of further tables, and then of data

	inlinedName = 4
	inlinedSize = 16
)

// Indices of a function's tables, and of its data.
const (
	preemptionTable    = 0 // WebAssembly has no signals to preempt by
	inlinedCallsTable  = 2
	liveArgumentsTable = 3

	inlinedCallsData  = 3
	argumentsData     = 5
	liveArgumentsData = 6
)

const (
	ordinaryFunc = 0
	assemblyFlag = 1 << 2
	noTable      = 0
	noData       = 1<<32 - 1
	noField      = -1
)

// record is the memory from the start of a structure on.
type record []byte

func (r record) get(offset int) int    { return int(binary.LittleEndian.Uint32(r[offset:])) }
func (r record) set(offset, value int) { binary.LittleEndian.PutUint32(r[offset:], uint32(value)) }

// symbol is the runtime's description of a function.
type symbol struct {
	record
	entry  int   // its first program counter
	oldPCs []int // by the new ones, if its code has been renumbered
}

func (f symbol) hasDefers() bool { return f.get(funcDeferReturn) != 0 }

// isPlain reports whether only the function's own calls name its program counters.
func (f symbol) isPlain() bool {
	return f.record[funcKind] == ordinaryFunc && f.record[funcFlags]&assemblyFlag == 0 && !f.hasDefers()
}

func (f symbol) tableField(index int) int {
	if index >= f.get(funcTableCount) {
		return noField
	}
	return funcTables + 4*index
}

func (f symbol) dataField(index int) int {
	if index >= int(f.record[funcDataCount]) {
		return noField
	}
	return funcTables + 4*(f.get(funcTableCount)+index)
}

func (f symbol) drop(field, none int) {
	if field != noField {
		f.set(field, none)
	}
}

type tables struct {
	header   record
	funcs    []symbol // in the order of the code
	funcData record
	buckets  record // from which the runtime starts its search for a function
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
			t.buckets = memory[record(memory[module:]).get(moduleBuckets):]
			index := t.header[t.header.get(headerFuncs):] // pairs of a function's entry and its record's offset
			for i := range t.header.get(headerFuncCount) {
				t.funcs = append(t.funcs, symbol{record: index[index.get(8*i+4):], entry: (firstIndex + i) << pcBits})
			}
			return t
		}
		from = address + 1
	}
}

func (t tables) trim() {
	at := t.header.get
	names := t.header[at(headerNames):at(headerUnits)]
	k := keeper{
		names:    newArea(names, nameSize(names)),
		tables:   newArea(t.header[at(headerPCTables):at(headerFuncs)], 1),
		funcData: t.funcData,
	}
	for _, f := range t.funcs {
		k.trimFunc(f)
	}
	clear(t.header[at(headerUnits):at(headerPCTables)])

	// There are 16 buckets for each function, of which the runtime reads only the first.
	const bucketSize, bucketsOfFunc = 20, 16
	for i := range len(t.funcs) - 1 {
		clear(t.buckets[bucketSize*(bucketsOfFunc*i+1) : bucketSize*bucketsOfFunc*(i+1)])
	}
}

// keeper moves the names and tables that stay to the front of their areas, in the order of their functions.
type keeper struct {
	names, tables area
	funcData      record
}

func (k *keeper) trimFunc(f symbol) {
	k.keepName(f.record, funcName)
	for _, field := range []int{funcFiles, funcLines, funcUnit, funcStartLine} {
		f.set(field, 0)
	}
	k.trimInlinedCalls(f)
	f.drop(f.tableField(preemptionTable), noTable)
	f.drop(f.tableField(liveArgumentsTable), noTable)
	f.drop(f.dataField(argumentsData), noData)
	f.drop(f.dataField(liveArgumentsData), noData)

	k.keepTable(f, funcFrameSizes, 0)
	for i := range f.get(funcTableCount) {
		k.keepTable(f, f.tableField(i), 1)
	}
}

// trimInlinedCalls spares wrappers and the runtime's special functions: recover counts the calls that are inlined
// in a wrapper, to tell whether it was deferred directly. No two functions share a tree.
func (k *keeper) trimInlinedCalls(f symbol) {
	table, data := f.tableField(inlinedCallsTable), f.dataField(inlinedCallsData)
	if table == noField || data == noField || f.get(table) == noTable || f.get(data) == noData {
		return
	}
	indices, _ := valuesOf(k.tables.old[f.get(table):])
	tree := k.funcData[f.get(data):][:(slices.Max(indices)+1)*inlinedSize]
	if f.record[funcKind] == ordinaryFunc {
		clear(tree)
		f.set(table, noTable)
		f.set(data, noData)
		return
	}
	for call := range slices.Chunk(tree, inlinedSize) {
		k.keepName(call, inlinedName)
	}
}

func (k *keeper) keepName(r record, field int) {
	if name := k.names.old[r.get(field):]; r.get(field) != 0 {
		r.set(field, k.names.add(withoutTypeArguments(name[:nameSize(name)])))
	}
}

// withoutTypeArguments leaves out what a trace would show as "[...]".
func withoutTypeArguments(name []byte) []byte {
	first, last := bytes.IndexByte(name, '['), bytes.LastIndexByte(name, ']')
	if first < 0 || last < first {
		return name
	}
	return slices.Concat(name[:first+1], name[last:])
}

func nameSize(name []byte) int { return bytes.IndexByte(name, 0) + 1 }

// keepTable is told how far back from a return address the runtime reads the table.
func (k *keeper) keepTable(f symbol, field, back int) {
	if f.get(field) == noTable {
		return
	}
	table := k.tables.old[f.get(field):]
	if f.oldPCs != nil {
		table = renumbered(table, f.oldPCs, back)
	}
	_, size := valuesOf(table)
	f.set(field, k.tables.add(table[:size]))
}

// area is a run of entries that fields refer to by offset.
type area struct {
	old, kept []byte
	offsets   map[string]int
}

// newArea empties the memory, but for the entry of the given size at offset 0.
func newArea(memory []byte, first int) area {
	a := area{old: bytes.Clone(memory), kept: memory[:first:len(memory)], offsets: map[string]int{}}
	clear(memory[first:])
	return a
}

// add gives the offset of an entry, which it writes unless an equal one is there.
func (a *area) add(entry []byte) int {
	offset, exists := a.offsets[string(entry)]
	if !exists {
		offset = len(a.kept)
		a.offsets[string(entry)], a.kept = offset, append(a.kept, entry...)
	}
	return offset
}
