// Package rules is the language of peephole rules, which docs/rules.md describes: its parser, its
// matcher and its checker, and the rules of instsimplify and instcombine.
package rules

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/optplay/optplay/diag"
)

// Rule names a transformation and explains it.
type Rule struct {
	Name     string
	Sentence string
	Text     string // the whole rule as it was written; empty for a fold that is written in Go
}

// Table is a list of rules, ready to be matched. It is safe for concurrent use.
type Table struct {
	rules   []*Rule
	clauses []*clause
	groups  []*group      // by the key of the root
	applied *applications // nil if the rules are trusted
}

// clause is the text of one rewrite. A built-in table parses it only when it meets an operation that it may match.
type clause struct {
	rule       *Rule
	source     string
	start, end int
	families   []family
}

//go:embed simplify combine
var files embed.FS

var (
	simplifyTable = sync.OnceValue(func() *Table { return load("simplify") })
	combineTable  = sync.OnceValue(func() *Table { return load("combine") })
)

// Simplify returns the rules of instsimplify, which create no instructions.
func Simplify() *Table { return simplifyTable() }

// Combine returns the rules of instcombine.
func Combine() *Table { return combineTable() }

// load reads a built-in table, which the tests hold to be free of faults.
func load(folder string) *Table {
	t := new(Table)
	names, _ := fs.Glob(files, folder+"/*.rules")
	for _, name := range names {
		source, _ := files.ReadFile(name)
		if err := t.read(string(source)); err != nil {
			panic(err.Render(name, string(source)))
		}
	}
	t.index()
	return t
}

// maxRewrites bounds the work that one text can ask of the checker.
const maxRewrites = 5000

// Parse reads rules. Its error is a *diag.Error. It does not check that they are right: see [Table.Check].
func Parse(source string) (*Table, error) {
	t := &Table{applied: new(applications)}
	if err := t.read(source); err != nil {
		return nil, err
	}
	count := 0
	for _, c := range t.clauses {
		rewrites, err := c.compile(anyRoot)
		if err != nil {
			return nil, err
		}
		if count += len(rewrites); count > maxRewrites {
			return nil, &diag.Error{Start: c.start, End: c.end, Message: "there are too many rewrites"}
		}
	}
	t.index()
	return t, nil
}

// Rules lists the rules in the order in which they are tried.
func (t *Table) Rules() []*Rule { return slices.Clone(t.rules) }

// statement is a line and the deeper ones that continue it.
type statement struct {
	start, end int
	indent     int
	isHeader   bool
}

func statementsOf(source string) []statement {
	var all []statement
	next := 0
	for line := range strings.Lines(source) {
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		s := statement{indent: len(line) - len(text), isHeader: strings.HasPrefix(text, "rule ")}
		s.start, next = next+s.indent, next+len(line)
		if text = strings.TrimSpace(text); text == "" || text[0] == '#' {
			continue
		}
		s.end = s.start + len(text)
		if last := len(all) - 1; last >= 0 && !s.isHeader && !all[last].isHeader && s.indent > all[last].indent {
			all[last].end = s.end
		} else {
			all = append(all, s)
		}
	}
	return all
}

// read splits a text into rules and clauses.
func (t *Table) read(source string) *diag.Error {
	statements := statementsOf(source)
	for len(statements) > 0 {
		n := 1
		for n < len(statements) && !statements[n].isHeader {
			n++
		}
		if err := t.readRule(source, statements[0], statements[1:n]); err != nil {
			return err
		}
		statements = statements[n:]
	}
	return nil
}

func (t *Table) readRule(source string, header statement, body []statement) *diag.Error {
	fault := func(message string) *diag.Error {
		return &diag.Error{Start: header.start, End: header.end, Message: message}
	}
	name, sentence, _ := strings.Cut(strings.TrimPrefix(source[header.start:header.end], "rule "), ":")
	rule := &Rule{Name: strings.TrimSpace(name), Sentence: strings.TrimSpace(sentence)}
	if !header.isHeader || rule.Name == "" || strings.ContainsAny(rule.Name, " \t") || rule.Sentence == "" {
		return fault("expected a line such as: rule my-rule: One sentence that says why.")
	}
	var families []family
	before := len(t.clauses)
	for _, s := range body {
		rule.Text = source[header.start:s.end]
		if !strings.HasPrefix(source[s.start:s.end], "for ") {
			t.clauses = append(t.clauses, &clause{rule, source, s.start, s.end, families})
			continue
		}
		f, err := parseFamily(tokenize(source, s.start, s.end))
		if err != nil {
			return err
		}
		families = append(slices.Clip(families), f)
	}
	if len(t.clauses) == before {
		return fault("this rule has no rewrite, such as: add %x, 0 => %x")
	}
	t.rules = append(t.rules, rule)
	return nil
}

// compile parses the variants of the clause whose root is wanted.
func (c *clause) compile(wanted func(*operator) bool) ([]*rewrite, *diag.Error) {
	variants, err := expand(tokenize(c.source, c.start, c.end), c.families, wanted)
	if err != nil {
		return nil, err
	}
	var rewrites []*rewrite
	for _, v := range variants {
		r := &rewrite{rule: c.rule, start: c.start, end: c.end, variant: strings.TrimSpace(v.choices)}
		if err := parseRewrite(r, v.tokens); err != nil {
			err.Note = r.variantNote()
			return nil, err
		}
		rewrites = append(rewrites, r)
	}
	return rewrites, nil
}

func anyRoot(*operator) bool { return true }

func (r *rewrite) variantNote() string {
	if r.variant == "" {
		return ""
	}
	return "with the choice of: " + r.variant
}

// namesFor lists what a word may stand for, or begin with.
func namesFor(word string, families []family) []string {
	if !strings.HasPrefix(word, "$") {
		return strings.Split(word, "|")
	}
	var names []string
	for i, f := range families {
		column := slices.Index(f.names, word)
		if column < 0 {
			continue
		}
		others := slices.Concat(families[:i], families[i+1:]) // whose names an item may use
		for _, row := range f.rows {
			first := ""
			if len(row[column]) > 0 {
				first = row[column][0].text
			}
			names = append(names, namesFor(first, others)...)
		}
	}
	return names
}

// index files each clause under the roots that it may have.
func (t *Table) index() {
	for _, c := range t.clauses {
		text := c.source[c.start:c.end]
		for _, name := range namesFor(text[:tokenLength(text)], c.families) {
			if op := operators()[name]; op != nil {
				t.groupFor(op.key()).add(c)
			}
		}
	}
}

func (t *Table) groupFor(k key) *group {
	if int(k) >= len(t.groups) {
		t.groups = append(t.groups, make([]*group, int(k)+1-len(t.groups))...)
	}
	if t.groups[k] == nil {
		t.groups[k] = &group{key: k}
	}
	return t.groups[k]
}

// Compile does now what matching would otherwise do bit by bit, as it meets each kind of operation. Another
// goroutine may use the table meanwhile.
func (t *Table) Compile() {
	for _, g := range t.groups {
		if g != nil {
			g.indexFor(anyOpcode)
		}
	}
}
