package repair

// What Alive2 prints: a function, "=>", and what it became, in a dialect of IR. The two are named @src and @tgt.

import (
	"slices"
	"strconv"
	"strings"
)

func (d *document) readAlive2() {
	isSign := func(l *line) bool {
		return hasAnyPrefix(l.text, "Transformation ", "#0:", "----------") || strings.Contains(l.text, " %#")
	}
	if !slices.ContainsFunc(d.lines, isSign) {
		return
	}
	source := -1 // the line of the last define
	for i, l := range d.lines {
		if startsFunction(l) {
			source = i
		}
		if strings.TrimSpace(l.text) != "=>" || source < 0 {
			continue
		}
		if next := slices.IndexFunc(d.lines[i:], startsFunction); next > 0 {
			d.report("Read Alive2’s two functions as @src and @tgt.")
			translateAlive2(d.lines[source:i], "@src")
			translateAlive2(d.lines[i+next:][:entityLength(d.lines[i+next:], true)], "@tgt")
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
	for _, l := range function {
		// Its numbers need not be in order, so they become names.
		l.text = strings.ReplaceAll(strings.TrimRight(l.text, " \t"), "%#", "%v.")
		if strings.HasSuffix(l.text, ":") && hasAnyPrefix(l.text, "#", "%") {
			l.text = strings.Replace(strings.TrimPrefix(l.text, "%"), "#", "v.", 1)
		}
		l.text = withAlive2Operation(l.text)
	}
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
	switch {
	case among(op, "ctpop", "bswap", "bitreverse", "fabs", "smin", "smax", "umin", "umax", "copysign") || strings.HasSuffix(op, "_sat"):
		values = withTypeAfterComma(values, t)
	case among(op, "abs", "ctlz", "cttz"):
		values = withTypeAfterComma(values, "i1")
	case !among(op, "fshl", "fshr"): // whose operands have their types
		return text
	}
	return head + "call " + t + " @llvm." + strings.ReplaceAll(op, "_", ".") + "(" + t + " " + values + ")"
}

func withTypeAfterComma(values, t string) string { return strings.Replace(values, ", ", ", "+t+" ", 1) }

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
