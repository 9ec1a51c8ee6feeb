package repair

// Old syntax, which tutorials and answers are full of.

import "strings"

func (d *document) modernize() {
	if d.rewrite("Wrote the type that load and getelementptr have needed since LLVM 3.7.", withPointeeTypes) {
		d.rewrite("Wrote calls as LLVM has since 3.7, with a function’s type in place of a pointer to it.", withCalleeTypes)
	}
	depth := 0 // of the node that is open, which may go on for several lines
	d.rewrite("Wrote metadata as LLVM has since 3.6, without the word “metadata”.", func(text string) string {
		return withoutMetadataType(text, &depth)
	})
	d.rewrite("Wrote the type that sret, byval and inalloca have needed since LLVM 12.", withAttributeTypes)
	d.rewrite("Removed #-1, which older Julia prints for attributes that it does not show.", withoutNegativeGroups)
}

// withAttributeTypes turns "%pair* noalias sret" into "%pair* noalias sret(%pair)".
func withAttributeTypes(text string) string {
	if !strings.Contains(text, "*") {
		return text
	}
	ts := tokenize(text)
	var edits []edit
	starts := []int{0} // of the current item in each list that is open
	for i, t := range ts {
		switch last := len(starts) - 1; {
		case nesting(t.Text) > 0:
			starts = append(starts, i+1)
		case nesting(t.Text) < 0 && last > 0:
			starts = starts[:last]
		case t.Text == ",":
			starts[last] = i + 1
		case among(t.Text, "sret", "byval", "inalloca") && ts.at(i+1) != "(":
			if pointee := ts.pointee(text, starts[last]); pointee != "" {
				edits = append(edits, edit{t.To(), t.To(), "(" + pointee + ")"})
			}
		}
	}
	return edited(text, edits)
}

// pointee gives what the type that starts at i points to, or "" if it is no typed pointer.
func (ts tokens) pointee(text string, start int) string {
	end := ts.pastType(start)
	if end == start || ts.at(end-1) != "*" {
		return ""
	}
	if end--; ts.at(end-4) == "addrspace" && end-4 > start {
		end -= 4
	}
	return ts.span(text, start, end)
}

func withoutNegativeGroups(text string) string {
	return outsideStrings(text, func(part string) string { return strings.ReplaceAll(part, " #-1", "") })
}

// withPointeeTypes turns "load i32* %p" into "load i32, i32* %p".
func withPointeeTypes(text string) string {
	ts := tokenize(text)
	var edits []edit
	for i, t := range ts {
		if !among(t.Text, "load", "getelementptr") {
			continue
		}
		start := i + 1
		for among(ts.at(start), "atomic", "volatile", "inbounds", "(") {
			start++
		}
		if pointee := ts.pointee(text, start); pointee != "" && !among(ts.at(ts.pastType(start)), ",", "") {
			edits = append(edits, edit{ts[start].From, ts[start].From, pointee + ", "})
		}
	}
	return edited(text, edits)
}

// withCalleeTypes turns "call i32 (i8*, ...)* @printf(…)" into "call i32 (i8*, ...) @printf(…)". In
// newer IR the same words call a function that returns a pointer, so this is only for text known to be old.
func withCalleeTypes(text string) string {
	ts := tokenize(text)
	isCall := false
	for i, t := range ts {
		isCall = isCall || among(t.Text, "call", "invoke")
		callee := ts.at(i + 1)
		isCallee := (isName(callee, '@') || isName(callee, '%') || callee == "bitcast") && ts.at(i+2) == "("
		if isCall && isCallee && t.Text == "*" && ts.at(i-1) == ")" && ts.at(i-2) == "..." {
			return text[:t.From] + text[t.To():]
		}
	}
	return text
}

// withoutMetadataType turns `!0 = metadata !{metadata !"int"}` into `!0 = !{!"int"}`.
func withoutMetadataType(text string, depth *int) string {
	if *depth <= 0 && !strings.HasPrefix(strings.TrimSpace(text), "!") {
		return text
	}
	ts := tokenize(text)
	var edits []edit
	for i, t := range ts {
		*depth += nesting(t.Text)
		if t.Text == "metadata" && ts.at(i+1) != ":" {
			edits = append(edits, edit{t.From, len(text) - len(strings.TrimLeft(text[t.To():], " \t")), ""})
		}
	}
	return edited(text, edits)
}
