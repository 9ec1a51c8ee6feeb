package target

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// library.sh describes the two tables.
//
//go:generate sh -c "./library.sh functions >functions.txt"
//go:generate sh -c "./library.sh types >types.txt"
var (
	//go:embed functions.txt
	functionsText string
	//go:embed types.txt
	typesText string
)

// Library describes a target's C and C++ libraries. A target that we do not know has only what a module
// without a triple has: standard C and C++, and the common part of POSIX. The width of size_t is the data layout's.
type Library struct {
	IntBits             int
	LongBits            int  // 0 if it is not known
	LongDoublePrecision int  // the bits of its significand: 24, 53, 64, 106 or 113; 0 if that is not known
	ExtendsIntArguments bool // an int is passed as signext
	ExtendsIntResults   bool // an int is returned as signext

	columns       [2]int // of the table of functions; both must have a function
	hasUnix03Twin bool
}

type functionTable struct {
	triples []Triple
	digits  map[string]string // by function: for each of the triples, '1' if it has the function
}

var functions = sync.OnceValue(func() functionTable {
	table := functionTable{digits: map[string]string{}}
	heading, rows, _ := strings.Cut(functionsText, "\n")
	for text := range strings.FieldsSeq(heading) {
		table.triples = append(table.triples, ParseTriple(text))
	}
	for row := range strings.Lines(rows) {
		words := strings.Fields(row)
		for _, name := range words[1:] {
			table.digits[name] = words[0]
		}
	}
	return table
})

func libraryOf(t Triple) Library {
	l := Library{IntBits: 32}
	for row := range strings.Lines(typesText) {
		if words := strings.Fields(row); ParseTriple(words[0]).covers(t) {
			l.IntBits, _ = strconv.Atoi(words[1])
			l.LongBits, _ = strconv.Atoi(words[2])
			l.LongDoublePrecision, _ = strconv.Atoi(words[3])
			l.ExtendsIntArguments, l.ExtendsIntResults = words[4] == "1", words[5] == "1"
		}
	}
	l.columns = [2]int{columnOf(t), columnOf(t)}
	if t.lacksVendor {
		// opt sees no system in x86_64-linux-gnu. Count on no more than it does, and no more than the system has.
		l.columns[1] = columnOf(Triple{Arch: t.Arch})
	}
	isLionOrLater := (t.System == "macos" && !t.Version.Before(Version{10, 7})) || (t.System == "darwin" && t.Version[0] >= 11)
	l.hasUnix03Twin = t.Arch == "i386" && isLionOrLater
	return l
}

func columnOf(t Triple) (column int) {
	for i, row := range functions().triples {
		if row.covers(t) {
			column = i
		}
	}
	return column
}

// covers reports whether a row of a table stands for a triple.
func (row Triple) covers(t Triple) bool {
	fits := func(wanted, part string) bool { return wanted == "" || wanted == "unknown" || wanted == part }
	namesFit := fits(row.Arch, t.Arch) && fits(row.System, t.System) && fits(row.Environment, t.Environment)
	modesFit := (!row.isThumb || t.isThumb) && (!row.isX32 || t.isX32)
	isOlder := t.Version.Before(row.Version) || t.environmentVersion.Before(row.environmentVersion)
	return namesFit && modesFit && !isOlder
}

// Has reports whether the library is known to have a function of this name, with the usual meaning.
func (l *Library) Has(name string) bool {
	digits := functions().digits[name]
	return digits != "" && digits[l.columns[0]] == '1' && digits[l.columns[1]] == '1'
}

// Symbol is the name by which to call a function that the library has.
func (l *Library) Symbol(name string) string {
	switch {
	case l.hasUnix03Twin && (name == "fwrite" || name == "fputs"):
		return name + "$UNIX2003" // the plain name is the version from before the standard
	case name == "exp10" || name == "exp10f":
		return "__" + name // only Apple's library is trusted with these
	}
	return name
}
