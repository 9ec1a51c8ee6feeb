package repair

// Choosing among the versions of a function that a text shows. A report shows its input before its output, unless
// it says otherwise; among dumps the last is wanted. The others can be offered.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
)

// Candidate is a module that a text holds beside the one that [Module] takes.
type Candidate struct {
	Label string `json:"label"` // such as "@f at line 9"
	Text  string `json:"text"`  // after any repair
}

// Candidates gives the first few of the other modules in a text that needs repair.
func Candidates(name, text string, opts parse.Options) (found []Candidate) {
	if len(text) > longText {
		return nil
	}
	d := newDocument(text)
	d.peel()
	d.keepIR()
	for _, lines := range d.others[:min(len(d.others), 2*mostOffered)] {
		other := &document{lines: lines}
		read, err := Module(name, other.String(), opts)
		if err != nil || len(found) == mostOffered {
			continue
		}
		first := lines[max(slices.IndexFunc(lines, startsFunction), 0)]
		subject := "the instructions"
		if startsFunction(first) {
			subject = tokenize(first.text).firstGlobal()
		}
		number, _ := diag.Position(text, first.offset)
		found = append(found, Candidate{subject + " at line " + strconv.Itoa(number), read.Text})
	}
	return found
}

// offer keeps some IR that is left out.
func (d *document) offer(entities []entity, loose []*line) {
	var lines []*line
	for _, e := range entities {
		lines = append(lines, e.lines...)
	}
	if lines = append(lines, loose...); lines != nil {
		d.others = append(d.others, lines)
	}
}

// cutVersions cuts a section that defines a function again, or goes on to dumps, at the prose before that.
func (d *document) cutVersions(s *section) []*section {
	starts := map[*line]entity{}
	for _, e := range s.entities {
		starts[e.lines[0]] = e
	}
	isProse := map[*line]bool{}
	for _, l := range s.prose {
		isProse[l] = true
	}
	var cuts []int
	definedAt, lastBreak := map[string]int{}, -1
	for i, l := range s.lines {
		e := starts[l]
		if isBanner(l.text) {
			if len(definedAt) > 0 && lastBreak >= 0 {
				cuts = append(cuts, i)
			}
			break
		}
		if isProse[l] || e.name == moduleID {
			lastBreak = i
		}
		if !e.isFunction || e.name == repeatable {
			continue
		}
		if earlier, repeats := definedAt[e.name]; repeats {
			cut := i
			if lastBreak > earlier {
				cut = lastBreak
			}
			cuts = append(cuts, cut)
			clear(definedAt)
		}
		definedAt[e.name] = i
	}
	if cuts == nil {
		return []*section{s}
	}
	var parts []*section
	start := 0
	for _, end := range append(cuts, len(s.lines)) {
		parts, start = append(parts, &section{lines: s.lines[start:end]}), end
		d.classify(parts[len(parts)-1])
	}
	return parts
}

type role int

const (
	unsaid role = iota
	input
	output
)

// roleIn goes by the last word that tells, as in "the output is wrong for this input:".
func roleIn(sentence string) role {
	words := strings.FieldsFunc(strings.ToLower(sentence), func(r rune) bool { return r < 'a' || r > 'z' })
	for _, word := range slices.Backward(words) {
		switch word {
		case "input", "original", "before", "reproducer", "from":
			return input
		case "output", "result", "after", "expected", "actual", "gives", "produces", "get", "got":
			return output
		}
	}
	return unsaid
}

// outputsBeforeInput gives the sections that the prose calls output, if it goes on to call another the input.
func outputsBeforeInput(sections []*section) (outputs []*section) {
	leadIn := ""
	for _, s := range sections {
		for _, l := range s.prose {
			if len(s.entities) == 0 || l.offset < s.entities[0].lines[0].offset {
				leadIn = l.text
			}
		}
		if !s.hasFunction() {
			continue
		}
		switch roleIn(leadIn) {
		case input:
			return outputs
		case unsaid:
			return nil
		}
		outputs, leadIn = append(outputs, s), ""
		if last := len(s.prose) - 1; last >= 0 && s.prose[last].offset > s.entities[0].lines[0].offset {
			leadIn = s.prose[last].text
		}
	}
	return nil
}

// chooseSections gives those that make up the module.
func (d *document) chooseSections(sections []*section) (kept []*section) {
	type definition struct {
		entity
		isDump bool
	}
	anyFunction := slices.ContainsFunc(sections, (*section).hasFunction)
	outputs := outputsBeforeInput(sections)
	defined := map[string]definition{}
	hasLoose := false
	for _, s := range sections {
		clashes := func(e entity) bool {
			earlier, repeats := defined[e.name]
			if !repeats || e.declaresFunction() || (earlier.isDump && s.isDump) {
				return false
			}
			return e.isFunction || !e.equals(earlier.entity)
		}
		switch {
		case len(s.entities)+len(s.loose) == 0:
		case len(s.loose) > 0 && !s.hasFunction() && (anyFunction || hasLoose):
			if !anyFunction {
				d.offer(s.entities, s.loose)
			}
		case slices.Contains(outputs, s) || slices.ContainsFunc(s.entities, clashes):
			d.report("Left out blocks that define the same names again, as they are likely to be output.")
			d.offer(s.entities, nil)
		default:
			for _, e := range s.entities {
				if !e.declaresFunction() && !among(e.name, repeatable, moduleID, "source_filename", "datalayout") {
					defined[e.name] = definition{e, s.isDump}
				}
			}
			s.isKept = true
			kept, hasLoose = append(kept, s), hasLoose || len(s.loose) > 0
		}
	}
	return kept
}

// firstDump gives the first version of each entity, up to the second dump of a whole module.
func firstDump(all []entity) (first []entity) {
	var seen orderedSet
	for _, e := range all {
		if isNew := seen.add(e.name); isNew {
			first = append(first, e)
		} else if e.name == moduleID {
			break
		}
	}
	return first
}
