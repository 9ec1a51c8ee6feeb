package target

// VAList is the shape of C's va_list.
type VAList int

// The shapes.
const (
	OtherVAList   VAList = iota // one that is not described here
	PointerVAList               // a pointer to the next argument
	SysVVAList                  // x86-64's struct, with areas for registers and for the stack
)

// VAList says what a va_list is. A module that names no target has x86-64's.
func (t Triple) VAList() VAList {
	switch {
	case t.System == "windows", t.System == "uefi":
		return PointerVAList
	case t.Arch == "x86_64", t.Arch == "":
		return SysVVAList
	case t.IsApple(), t.IsWasm(), t.Arch == "riscv32", t.Arch == "riscv64":
		return PointerVAList
	}
	return OtherVAList
}
