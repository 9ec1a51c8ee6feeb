package repair

// The text under repair, as lines that know where they came from.

import (
	"slices"
	"strconv"
	"strings"
)

type line struct {
	text    string // without its line end
	given   string // as it was pasted; empty for a line that was added
	offset  int    // of given; an added line has that of a neighbour
	dropped bool   // gone at the next sweep
}

type document struct {
	lines   []*line
	repairs []string
	changed map[string][]*line // by the sentence of a repair to single lines
	others  [][]*line          // IR that was left out, and may have been meant
	starts  []int              // of each line in the text that String last gave
}

func newDocument(text string) *document {
	d := &document{changed: map[string][]*line{}}
	offset := 0
	for given := range strings.Lines(withLineFeeds(text)) {
		bare := strings.TrimRight(given, "\r\n")
		d.lines = append(d.lines, &line{text: strings.TrimPrefix(bare, "\uFEFF"), given: bare, offset: offset})
		offset += len(given)
	}
	return d
}

// withLineFeeds moves no offset: it changes only a text whose lines all end in a bare carriage return.
func withLineFeeds(text string) string {
	if strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(text, "\r", "\n")
}

// String joins the lines.
func (d *document) String() string {
	var text strings.Builder
	d.starts = d.starts[:0]
	for _, l := range d.lines {
		d.starts = append(d.starts, text.Len())
		text.WriteString(l.text)
		text.WriteByte('\n')
	}
	return text.String()
}

// lineAt gives the line and the column of an offset in the joined text.
func (d *document) lineAt(offset int) (*line, int) {
	next, _ := slices.BinarySearch(d.starts, offset+1)
	i := max(next-1, 0)
	return d.lines[i], min(offset-d.starts[i], len(d.lines[i].text))
}

// origin finds an offset of the joined text in the given one, by the part of its line after or before it.
func (d *document) origin(offset int) int {
	l, column := d.lineAt(offset)
	before, after := l.text[:column], l.text[column:]
	if strings.HasSuffix(l.given, after) {
		return l.offset + len(l.given) - len(after)
	}
	if start := strings.Index(l.given, before); start >= 0 {
		return l.offset + start + len(before)
	}
	return l.offset
}

func (d *document) report(sentence string) {
	if !slices.Contains(d.repairs, sentence) {
		d.repairs = append(d.repairs, sentence)
	}
}

// rewrite passes every line through a function, and reports a repair if that changed any.
func (d *document) rewrite(sentence string, change func(string) string) (changed bool) {
	for _, l := range d.lines {
		if text := change(l.text); text != l.text {
			l.text, changed = text, true
			d.reportOn(sentence, l)
		}
	}
	return changed
}

// reportOn reports a repair that counts only if one of some lines stays.
func (d *document) reportOn(sentence string, lines ...*line) {
	d.report(sentence)
	d.changed[sentence] = append(d.changed[sentence], lines...)
}

func (d *document) forgetRepairsOfDropped() {
	stays := func(l *line) bool { return !l.dropped && strings.TrimSpace(l.text) != "" }
	left := slices.DeleteFunc(slices.Clone(d.repairs), func(sentence string) bool {
		return d.changed[sentence] != nil && !slices.ContainsFunc(d.changed[sentence], stays)
	})
	if len(left) > 0 { // or else they are how those lines came to go
		d.repairs = left
	}
}

func drop(lines ...*line) {
	for _, l := range lines {
		l.dropped = true
	}
}

func (d *document) sweep() {
	d.lines = slices.DeleteFunc(d.lines, func(l *line) bool { return l.dropped })
}

// insert adds lines before the one with an index, or at the end.
func (d *document) insert(index int, texts ...string) []*line {
	offset := d.lines[min(index, len(d.lines)-1)].offset
	added := make([]*line, len(texts))
	for i, text := range texts {
		added[i] = &line{text: text, offset: offset}
	}
	d.lines = slices.Insert(d.lines, index, added...)
	return added
}

// paragraph adds lines at the end, after a blank one.
func (d *document) paragraph(texts ...string) []*line {
	return d.insert(len(d.lines), append([]string{""}, texts...)...)[1:]
}

// orderedSet holds names in the order in which they were first added.
type orderedSet struct {
	names []string
	has   map[string]bool
}

func (s *orderedSet) add(name string) (isNew bool) {
	if s.has[name] {
		return false
	}
	if s.has == nil {
		s.has = map[string]bool{}
	}
	s.names, s.has[name] = append(s.names, name), true
	return true
}

// listed writes names for a sentence, and only the first few of many.
func listed(names []string) string {
	const shown = 4
	if len(names) > shown+1 {
		names = append(names[:shown:shown], strconv.Itoa(len(names)-shown)+" more")
	}
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
