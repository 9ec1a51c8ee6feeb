package ranges

import "github.com/optplay/optplay/ir/print"

// Text spells the set as LLVM spells an element of its lattice.
func (s Set) Text(names *print.Printer) string {
	switch s.kind {
	case nothing:
		return "unknown"
	case onlyUndef:
		return "undef"
	case exactly:
		return "constant<" + names.Operand(s.constant) + ">"
	case except:
		return "notconstant<" + names.Operand(s.constant) + ">"
	case within:
		bounds := "<" + s.bounds.Lower().String() + ", " + s.bounds.Upper().String() + ">"
		if s.orUndef {
			return "constantrange incl. undef " + bounds
		}
		return "constantrange" + bounds
	}
	return "overdefined"
}
