package target

// This file looks up what an operation costs.

import (
	_ "embed"
	"sort"
	"strconv"
	"strings"
)

//go:generate sh -c "go run ./internal/gen prices >prices.txt"

// priceLines has two sorts of line. A curve, such as "=5 1 1 1 2 4 8 16", has a name and the prices of 1, 2, 4 and
// up to 64 lanes, with x for what cannot be done. An operation, such as "add/i32 5 5 0 ...", names a curve for each
// kind of price in each price list.
//
//go:embed prices.txt
var priceLines string

// findLine searches a table of sorted lines, and returns the words that follow a key, or nil.
func findLine(table, key string) []string {
	lineAround := func(at int) string {
		line, _, _ := strings.Cut(table[strings.LastIndexByte(table[:at], '\n')+1:], "\n")
		return line
	}
	key += " "
	at := sort.Search(len(table), func(at int) bool { return lineAround(at) >= key })
	if rest, isFound := strings.CutPrefix(lineAround(at), key); isFound {
		return strings.Fields(rest)
	}
	return nil
}

// A priceList is a machine that has prices of its own.
type priceList int

const (
	noTarget priceList = iota
	sse2               // x86-64
	sse4               // x86-64-v2
	avx
	avx2       // x86-64-v3
	avx512     // x86-64-v4, in a function that keeps to 256 bits
	avx512Wide // x86-64-v4
	neon
	appleNeon
)

// PriceKind is what a price measures.
type PriceKind uint8

// The kinds of price.
const (
	SizeAndLatency PriceKind = iota
	Throughput
	CodeSize
	Latency
	numPriceKinds
)

// Invalid is the price of what a machine cannot do. A sum of many of them still fits an int.
const Invalid = 1 << 20

// Operation names a row of the table. internal/gen/probes.go lists them all.
type Operation struct {
	Name    string // "add", "icmp.eq", "llvm.smax"
	Element string // of the result, or of what is stored or reduced: "i32", "float"
	From    string // the element that a cast starts from
	Variant string // a case that may be cheaper, such as "constant"; one that never is has no row
}

// Curve holds the prices of an operation on 1, 2, 4 and more lanes. It is empty if the table lacks the operation.
type Curve []int

// pricedOperation is a row of the table that has been asked for.
type pricedOperation struct {
	Operation
	curveNames []string             // nil if the table lacks it
	curves     [numPriceKinds]Curve // each nil until it is asked for
	sameHash   *pricedOperation
}

// hash looks at a few bytes only. A Go map would hash four whole strings for each instruction that is priced.
func (op *Operation) hash() uint8 {
	ends := func(word string) uint8 {
		if n := len(word); n > 1 {
			return 7*word[0] + 3*word[n-2] + word[n-1] + uint8(n)
		}
		return 0
	}
	return ends(op.Name) + 31*ends(op.Element) + 17*ends(op.From) + 5*ends(op.Variant)
}

// Prices returns what an operation costs by its number of lanes.
func (m *Machine) Prices(op Operation, kind PriceKind) Curve {
	bucket := &m.priced[op.hash()]
	row := *bucket
	for row != nil && row.Operation != op {
		row = row.sameHash
	}
	if row == nil {
		row = &pricedOperation{Operation: op, curveNames: curveNamesOf(op), sameHash: *bucket}
		*bucket = row
	}
	if row.curves[kind] == nil && row.curveNames != nil {
		row.curves[kind] = readCurve(row.curveNames[int(m.list)*int(numPriceKinds)+int(kind)])
	}
	return row.curves[kind]
}

func curveNamesOf(op Operation) []string {
	key := op.Name + "/" + op.Element + "/" + op.From + "/"
	names := findLine(priceLines, strings.TrimRight(key+op.Variant, "/"))
	if names == nil && op.Variant != "" {
		return findLine(priceLines, strings.TrimRight(key, "/"))
	}
	return names
}

func readCurve(name string) Curve {
	words := findLine(priceLines, "="+name)
	curve := make(Curve, len(words))
	for i, word := range words {
		price, err := strconv.Atoi(word)
		if err != nil {
			price = Invalid
		}
		curve[i] = price
	}
	return curve
}

// FourLaneShuffle prices a shuffle of four lanes of 32 bits, where each mask has a price of its own. A lane
// of -1 may be anything.
func (m *Machine) FourLaneShuffle(mask [4]int) int {
	if m.fourLanes == "" {
		m.fourLanes = findLine(priceLines, "four-lanes/"+strconv.Itoa(int(m.list)))[0]
	}
	places := []int{0}
	for _, lane := range mask {
		var longer []int
		for choice := range 8 {
			for _, place := range places {
				if lane < 0 || lane == choice {
					longer = append(longer, 8*place+choice)
				}
			}
		}
		places = longer
	}
	price := Invalid
	for _, place := range places {
		price = min(price, int(m.fourLanes[place]-'0'))
	}
	return price
}
