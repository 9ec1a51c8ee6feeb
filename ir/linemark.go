package ir

// A line mark is a location that says a line of source and nothing else. Passes carry it as they carry any
// location, but it is no part of the module's text: it is not printed or verified, and has no ID and no cost.
// So a module runs and reads the same with marks as without them.

const lineMarkClass = "line mark"

// NewLineMark returns a location for [Instr.SetLoc] that only says a line, which counts from 1.
func (cx *Context) NewLineMark(line int) *MDNode {
	return &MDNode{cx: cx, class: lineMarkClass, operands: []Metadata{MDInt(line)}}
}

// MarkedLine is the line of a line mark. For any other node, and for nil, it is 0.
func (n *MDNode) MarkedLine() int {
	if n == nil || n.id != 0 || n.class != lineMarkClass {
		return 0
	}
	return int(n.operands[0].(MDInt))
}

// DebugLoc is the instruction's !dbg: its location, unless that is a line mark. It may be nil.
func (in *Instr) DebugLoc() *MDNode {
	if in.loc.MarkedLine() != 0 {
		return nil
	}
	return in.loc
}
