package target

// This file holds facts about a target's instructions and its linker that single passes need.

// DividesWithRemainder reports whether one instruction gives both the quotient and the remainder of integers of a width.
func (t Triple) DividesWithRemainder(bits int) bool {
	switch t.Arch {
	case "x86_64":
		return bits == 8 || bits == 16 || bits == 32 || bits == 64
	case "i386":
		return bits == 8 || bits == 16 || bits == 32
	case "s390x", "mips64", "mips64el":
		return bits == 32 || bits == 64
	case "mips", "mipsel":
		return bits == 32
	}
	return false
}

// PrefersRelativeTables reports whether a table of 32-bit offsets beats one of pointers: all code is position-independent,
// so the loader would have to relocate each pointer, and the linker can compute the offsets.
func (t Triple) PrefersRelativeTables() bool {
	isWindows := t.System == "windows"
	return (t.Arch == "x86_64" && (t.IsApple() || isWindows)) || (t.Arch == "aarch64" && isWindows)
}

// CopiesSharedVariables reports whether a program may hold its own copy of a shared library's variable, as in ELF.
// The copy is aligned as the variable was when the program was linked.
func (t Triple) CopiesSharedVariables() bool {
	isOtherFormat := t.IsApple() || t.IsCOFF() || t.IsWasm() || t.format == "macho"
	return t.format == "elf" || !isOtherFormat
}

// TakesArguments reports whether a function may have so many arguments. BPF has five registers for them, and no stack.
func (t Triple) TakesArguments(count int) bool {
	return count <= 5 || (t.Arch != "bpfel" && t.Arch != "bpfeb")
}

// LacksVariadicCalls reports whether variadic functions must be rewritten to take a buffer before code is generated.
func (t Triple) LacksVariadicCalls() bool { return t.BranchesDiverge() || t.IsWasm() }

// MisplacesUnnamedTargets reports whether the linker may get the distance to an unnamed_addr constant wrong.
func (t Triple) MisplacesUnnamedTargets() bool { return t.IsAArch64() || t.IsApple() }
