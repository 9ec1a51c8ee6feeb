// Package rules is the language of peephole rules, which docs/rules.md describes: its parser, its
// matcher and its checker, and the rules of instsimplify and instcombine.
package rules

import (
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
	passages []*passage
	groups   []*group // by the key of the root
	shelves  *shelves
	applied  *applications // nil if the rules are trusted
}

// passage is one rule as it is written. That of a built-in table has only its text until it is read.
type passage struct {
	text    string
	reading sync.Once
	rule    *Rule
	clauses []*clause
}

func (p *passage) read() *passage {
	p.reading.Do(func() {
		if p.rule == nil {
			var alone Table
			if err := alone.read(p.text); err != nil {
				panic(err.Render("built-in rules", p.text))
			}
			p.rule, p.clauses = alone.passages[0].rule, alone.passages[0].clauses
		}
	})
	return p
}

// clause is the text of one rewrite, or of one for each choice that it offers.
type clause struct {
	rule       *Rule
	source     string
	start, end int
	families   []family
}

// Parse reads rules. Its error is a *diag.Error. It does not check that they are right: see [Table.Check].
func Parse(source string) (*Table, error) {
	t := &Table{applied: new(applications)}
	if err := t.read(source); err != nil {
		return nil, err
	}
	index, err := t.makeIndex(maxRewrites)
	if err != nil {
		return nil, err
	}
	t.useIndex(index)
	return t, nil
}

// Rules lists the rules in the order in which they are tried.
func (t *Table) Rules() (all []*Rule) {
	for _, p := range t.passages {
		all = append(all, p.read().rule)
	}
	return all
}

func (t *Table) clauses() (all []*clause) {
	for _, p := range t.passages {
		all = append(all, p.read().clauses...)
	}
	return all
}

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
	var clauses []*clause
	for _, s := range body {
		rule.Text = source[header.start:s.end]
		if !strings.HasPrefix(source[s.start:s.end], "for ") {
			clauses = append(clauses, &clause{rule, source, s.start, s.end, families})
			continue
		}
		f, err := parseFamily(tokenize(source, s.start, s.end))
		if err != nil {
			return err
		}
		families = append(slices.Clip(families), f)
	}
	if clauses == nil {
		return fault("this rule has no rewrite, such as: add %x, 0 => %x")
	}
	t.passages = append(t.passages, &passage{rule: rule, clauses: clauses})
	return nil
}

func (c *clause) tokens() []token { return tokenize(c.source, c.start, c.end) }

// compile parses every variant of the clause.
func (c *clause) compile() ([]*rewrite, *diag.Error) {
	variants, err := expand(c.tokens(), c.families)
	if err != nil {
		return nil, err
	}
	rewrites := make([]*rewrite, len(variants))
	for i, v := range variants {
		if rewrites[i], err = c.parse(v); err != nil {
			return nil, err
		}
	}
	return rewrites, nil
}

func (c *clause) parse(v variant) (*rewrite, *diag.Error) {
	r := &rewrite{rule: c.rule, start: c.start, end: c.end, variant: strings.TrimSpace(v.choices), path: v.path}
	if err := parseRewrite(r, v.tokens); err != nil {
		err.Note = r.variantNote()
		return nil, err
	}
	return r, nil
}

func (r *rewrite) variantNote() string {
	if r.variant == "" {
		return ""
	}
	return "with the choice of: " + r.variant
}
