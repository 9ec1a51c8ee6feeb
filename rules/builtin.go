// The built-in tables. Beside each folder of rules is a generated file, which lets a run leave most of them unread: a
// checksum of their text, the length of each rule, and their index.

package rules

import (
	"bytes"
	"embed"
	"hash/crc32"
	"io/fs"
	"math"
	"sync"
)

//go:generate go test . -run TestIndexesAreFresh -update

var (
	//go:embed simplify combine
	files embed.FS
	//go:embed simplify.index
	simplifyIndex string
	//go:embed combine.index
	combineIndex string

	simplifyTable = sync.OnceValue(func() *Table { return load("simplify", simplifyIndex) })
	combineTable  = sync.OnceValue(func() *Table { return load("combine", combineIndex) })
)

// Simplify returns the rules of instsimplify, which create no instructions.
func Simplify() *Table { return simplifyTable() }

// Combine returns the rules of instcombine.
func Combine() *Table { return combineTable() }

// load gives the table of a folder. Rules that were edited after the file was generated still count, and only load slowly.
func load(folder, generated string) *Table {
	text, d := textOf(folder), decoder{generated}
	if d.number() != uint64(crc32.ChecksumIEEE(text)) {
		return load(folder, generate(text))
	}
	t, source := &Table{passages: make([]*passage, d.number())}, string(text)
	for i := range t.passages {
		size := d.number()
		t.passages[i], source = &passage{text: source[:size]}, source[size:]
	}
	t.useIndex(d.rest)
	return t
}

// textOf joins the files of a folder.
func textOf(folder string) []byte {
	names, _ := fs.Glob(files, folder+"/*.rules")
	texts := make([][]byte, len(names))
	for i, name := range names {
		texts[i], _ = files.ReadFile(name)
	}
	return bytes.Join(texts, []byte("\n"))
}

// generate makes the file for some rules, which the tests hold to be free of faults.
func generate(text []byte) string {
	t, source, index := new(Table), string(text), ""
	err := t.read(source)
	if err == nil {
		index, err = t.makeIndex(math.MaxInt)
	}
	if err != nil {
		panic(err.Render("built-in rules", source))
	}
	head, start := appendNumbers(nil, uint64(crc32.ChecksumIEEE(text)), uint64(len(t.passages))), 0
	for _, span := range ruleSpans(source) {
		head, start = appendNumbers(head, uint64(span.end-start)), span.end
	}
	return string(head) + index
}
