package scev

import (
	"strings"

	"github.com/optplay/optplay/ir/print"
)

var kindWords = [...]string{
	Trunc: "trunc", ZExt: "zext", SExt: "sext", PtrToInt: "ptrtoint", Add: "+", Mul: "*", UDiv: "/u",
	UMax: "umax", SMax: "smax", UMin: "umin", SMin: "smin", SeqUMin: "umin_seq",
}

// Text writes the expression as LLVM does.
func (e *Expr) Text(names *print.Printer) string {
	parts := make([]string, len(e.ops))
	for i, op := range e.ops {
		parts[i] = op.Text(names)
	}
	switch e.kind {
	case Constant:
		if e.typ.IsBool() {
			return map[bool]string{true: "true", false: "false"}[e.number.IsOne()]
		}
		return e.number.String()
	case Unknown:
		return names.Ref(e.value)
	case Trunc, ZExt, SExt, PtrToInt:
		return "(" + kindWords[e.kind] + " " + names.Type(e.ops[0].typ) + " " + parts[0] + " to " + names.Type(e.typ) + ")"
	case AddRec:
		return "{" + strings.Join(parts, ",+,") + "}" + e.flags.String() + "<" + names.Ref(e.loop.Header()) + ">"
	}
	return "(" + strings.Join(parts, " "+kindWords[e.kind]+" ") + ")" + e.flags.String()
}

// String returns the flags as they follow an expression.
func (f Flags) String() string {
	if f == NW {
		return "<nw>"
	}
	return [...]string{0: "", NUW: "<nuw>", NSW: "<nsw>", NUW | NSW: "<nuw><nsw>"}[f&^NW]
}
