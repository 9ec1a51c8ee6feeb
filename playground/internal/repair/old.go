package repair

// Syntax from before LLVM 3.7, which old tutorials and answers are full of.

import "strings"

func (d *document) modernize() {
	if d.rewrite("Wrote the type that load and getelementptr have needed since LLVM 3.7.", withPointeeTypes) {
		d.rewrite("Wrote calls as LLVM has since 3.7, with a function’s type in place of a pointer to it.", withCalleeTypes)
	}
	d.rewrite("Wrote metadata as LLVM has since 3.6, without the word “metadata”.", withoutMetadataType)
}

// withPointeeTypes turns "load i32* %p" into "load i32, i32* %p".
func withPointeeTypes(text string) string {
	ts := tokenize(text)
	var edits []edit
	for i, t := range ts {
		if !among(t.text, "load", "getelementptr") {
			continue
		}
		start := i + 1
		for among(ts.at(start), "atomic", "volatile", "inbounds", "(") {
			start++
		}
		end := ts.pastType(start)
		if end == start || ts.at(end-1) != "*" || among(ts.at(end), ",", "") {
			continue
		}
		if end--; ts.at(end-4) == "addrspace" && end-4 > start {
			end -= 4
		}
		edits = append(edits, edit{ts[start].start, ts[start].start, ts.span(text, start, end) + ", "})
	}
	return edited(text, edits)
}

// withCalleeTypes turns "call i32 (i8*, ...)* @printf(…)" into "call i32 (i8*, ...) @printf(…)". In
// newer IR the same words call a function that returns a pointer, so this is only for text known to be old.
func withCalleeTypes(text string) string {
	ts := tokenize(text)
	isCall := false
	for i, t := range ts {
		isCall = isCall || among(t.text, "call", "invoke")
		callee := ts.at(i + 1)
		isCallee := (isName(callee, '@') || isName(callee, '%') || callee == "bitcast") && ts.at(i+2) == "("
		if isCall && isCallee && t.text == "*" && ts.at(i-1) == ")" && ts.at(i-2) == "..." {
			return text[:t.start] + text[t.end():]
		}
	}
	return text
}

// withoutMetadataType turns `!0 = metadata !{metadata !"int"}` into `!0 = !{!"int"}`.
func withoutMetadataType(text string) string {
	if !strings.Contains(text, "= metadata ") {
		return text
	}
	ts := tokenize(text)
	var edits []edit
	for i, t := range ts[:max(len(ts)-1, 0)] {
		if t.text == "metadata" && isNode(ts.at(0)) {
			edits = append(edits, edit{t.start, ts[i+1].start, ""})
		}
	}
	return edited(text, edits)
}
