package repair

// What Alive2 prints: a function, "=>", and what it became, in a dialect of IR. The two are named @src and @tgt,
// and those of further pairs @src2 and @tgt2, and so on.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/optplay/optplay/playground/words"
)

func (d *document) readAlive2() {
	isSign := func(l *line) bool {
		return hasAnyPrefix(l.text, "Transformation ", "#0:", "----------") || strings.Contains(l.text, " %#")
	}
	if !slices.ContainsFunc(d.lines, isSign) {
		return
	}
	source := -1 // the line of the last define
	pairs := 0
	for i, l := range d.lines {
		if startsFunction(l) {
			source = i
		}
		if strings.TrimSpace(l.text) != "=>" || source < 0 {
			continue
		}
		if next := slices.IndexFunc(d.lines[i:], startsFunction); next > 0 {
			d.report("Read Alive2’s two functions as @src and @tgt.")
			suffix := ""
			if pairs++; pairs > 1 {
				suffix = strconv.Itoa(pairs)
			}
			translateAlive2(d.lines[source:i], "@src"+suffix)
			translateAlive2(d.lines[i+next:][:entityLength(d.lines[i+next:], true)], "@tgt"+suffix)
			drop(l)
		}
		source = -1
	}
	if slices.ContainsFunc(d.lines, func(l *line) bool { return l.dropped }) {
		for _, l := range d.lines {
			l.dropped = l.dropped || strings.HasPrefix(l.text, "----------")
			l.text = withAlive2Global(l.text)
		}
		d.sweep()
	}
}

func startsFunction(l *line) bool { return strings.HasPrefix(strings.TrimSpace(l.text), "define ") }

func translateAlive2(function []*line, name string) {
	header := function[0]
	header.text = strings.Replace(header.text, tokenize(header.text).firstGlobal()+"(", name+"(", 1)
	checksOverflow := slices.ContainsFunc(function, func(l *line) bool { return strings.Contains(l.text, "_overflow ") })
	for i, l := range function {
		// Its numbers need not be in order, so they become names.
		l.text = strings.ReplaceAll(strings.TrimRight(l.text, " \t"), "%#", "%v.")
		if strings.HasSuffix(l.text, ":") && hasAnyPrefix(l.text, "#", "%") {
			l.text = strings.Replace(strings.TrimPrefix(l.text, "%"), "#", "v.", 1)
		}
		if l != header {
			l.text = withoutRepeatedAttributes(l.text, header.text)
		}
		if checksOverflow {
			l.text = withoutPadding(l.text)
		}
		if strings.TrimSpace(l.text) == "assume i1 0" && endsBlock(function[i+1:]) {
			l.text = "  unreachable"
		}
		l.text = withAlive2Operation(withVectorConstants(l.text))
	}
}

// withoutRepeatedAttributes turns "add i8 noundef %x, 1" into "add i8 %x, 1": a parameter has its attributes at each use.
func withoutRepeatedAttributes(text, header string) string {
	params := tokenize(header)
	open := slices.IndexFunc(params, func(t words.Word) bool { return t.Text == "(" })
	if open < 0 {
		return text
	}
	for i, end := open+1, params.pastGroup(open); i < end; i += 2 {
		attributes := params.pastType(i)
		for i = attributes; i < end && !isName(params.at(i), '%'); {
			i++
		}
		if i > attributes && i < end {
			text = strings.ReplaceAll(text, params.span(header, attributes, i+1), params.at(i))
		}
	}
	return text
}

func endsBlock(following []*line) bool {
	if len(following) == 0 {
		return true
	}
	next := strings.TrimSpace(following[0].text)
	return next == "" || next == "}" || strings.HasSuffix(next, ":")
}

// withoutPadding turns "{i32, i1, i24}" into "{i32, i1}".
func withoutPadding(text string) string {
	var edits []edit
	ts := tokenize(text)
	for i := range ts {
		if ts.at(i) == "{" && ts.at(i+3) == "i1" && isTypeWord(ts.at(i+5)) && ts.at(i+6) == "}" {
			edits = append(edits, edit{ts[i+4].From, ts[i+6].From, ""})
		}
	}
	return edited(text, edits)
}

// withVectorConstants turns "{ 1, 2 }" into "<i8 1, i8 2>", by the last vector type before it.
func withVectorConstants(text string) string {
	var edits []edit
	ts, element := tokenize(text), ""
	for i := range ts {
		if ts.at(i) == "<" && ts.at(i+2) == "x" {
			element = ts.at(i + 3)
		}
		end := i + 1
		if ts.at(i) == "{" && element != "" && !ts.startsFields(i+1) {
			end = ts.pastGroup(i)
		}
		if end > i+2 && ts.at(end-1) == "}" {
			edits = append(edits, edit{ts[i].From, ts[end-1].To(), vectorOf(element, ts.span(text, i+1, end-1))})
		}
	}
	return edited(text, edits)
}

func vectorOf(element, lanes string) string {
	return "<" + element + " " + strings.ReplaceAll(lanes, ", ", ", "+element+" ") + ">"
}

// withAlive2Global turns "@g = global 4 bytes, align 4" into a declaration.
func withAlive2Global(text string) string {
	ts := tokenize(text)
	if !isName(ts.at(0), '@') || ts.at(4) != "bytes" {
		return text
	}
	return ts.at(0) + " = external " + ts.at(2) + " [" + strings.Replace(ts.at(3), "?", "0", 1) + " x i8]" + text[ts[4].To():]
}

// withAlive2Operation writes as IR the instructions that Alive2 has and LLVM does not.
func withAlive2Operation(text string) string {
	ts := tokenize(text)
	at := 0
	if ts.at(1) == "=" {
		at = 2
	}
	if at+1 >= len(ts) {
		return text
	}
	head, op, operands := text[:ts[at].From], ts.at(at), text[ts[at+1].From:]
	end := ts.pastType(at + 1)
	switch {
	case op == "gep":
		return head + alive2Address(operands)
	case op == "assume" && end > at+1:
		return head + "call void @llvm.assume(" + operands + ")"
	case op == "alloca" && isNumber(ts.at(at+2)) && !among(ts.at(at+3), "x", ""):
		return head + "alloca [" + ts.at(at+2) + " x i8]" + strings.TrimSuffix(text[ts[at+2].To():], ", dead")
	case end == at+1 || end >= len(ts):
		return text
	}
	t, values := ts.span(text, at+1, end), text[ts[end].From:]
	result, name := t, strings.ReplaceAll(op, "_", ".")
	switch {
	case op == "shufflevector":
		return withAlive2Mask(text, ts)
	case strings.HasSuffix(op, "_overflow"):
		if ts.at(at+1) == "{" { // older versions give the type of the result
			t = ts.at(at + 2)
		}
		result, name, values = "{"+t+", i1}", strings.Replace(op, "_", ".with.", 1), withTypeAfterComma(values, t)
	case strings.HasPrefix(op, "reduce_"):
		result, name = ts.at(end-2), "vector."+name
	case among(op, "ctpop", "bswap", "bitreverse", "fabs", "smin", "smax", "umin", "umax", "copysign") || strings.HasSuffix(op, "_sat"):
		values = withTypeAfterComma(values, t)
	case among(op, "abs", "ctlz", "cttz"):
		values = withTypeAfterComma(values, "i1")
	case !among(op, "fshl", "fshr"): // whose operands have their types
		return text
	}
	return head + "call " + result + " @llvm." + name + "(" + t + " " + values + ")"
}

// withAlive2Mask makes a vector of the bare numbers that end a shufflevector.
func withAlive2Mask(text string, ts tokens) string {
	first := len(ts)
	for isNumber(ts.at(first-1)) && ts.at(first-2) == "," {
		first -= 2
	}
	if first == len(ts) {
		return text
	}
	lanes := strings.ReplaceAll(ts.span(text, first+1, len(ts)), "4294967295", "poison")
	return text[:ts[first+1].From] + "<" + strconv.Itoa((len(ts)-first)/2) + " x i32> " + vectorOf("i32", lanes)
}

// withTypeAfterComma gives the second of two values its type.
func withTypeAfterComma(values, t string) string {
	ts := tokenize(values)
	for i := 0; i < len(ts); i = ts.pastGroup(i) {
		if ts.at(i) == "," {
			return values[:ts[i].To()] + " " + t + values[ts[i].To():]
		}
	}
	return values
}

// alive2Address rewrites "inbounds ptr %p, 4 x i64 %i". More indices would take several instructions.
func alive2Address(operands string) string {
	base, index, _ := strings.Cut(operands, ", ")
	flags, pointer, _ := strings.Cut(base, "ptr ")
	stride, offset, _ := strings.Cut(index, " x ")
	if _, err := strconv.Atoi(stride); err != nil || strings.Contains(offset, ",") {
		return "gep " + operands
	}
	return "getelementptr " + flags + "[" + stride + " x i8], ptr " + pointer + ", " + offset
}
