package libcall

import "strings"

// prototype spells the type of a library function, result first, or returns "". The letters are:
//
//	v void   i int   l long   w 32 bits   q 64 bits   z size_t   p pointer
//	f float  d double   e long double   . more arguments
func prototype(name string) string {
	if letters := cPrototype(name); letters != "" {
		return letters
	}
	if op, ok := parseOperator(name); ok {
		return op.prototype
	}
	if letters := mathPrototype(name); letters != "" {
		return letters
	}
	// Each function on doubles has a twin for floats and one for long doubles.
	if base, ok := strings.CutSuffix(name, "f"); ok {
		return strings.ReplaceAll(mathPrototype(base), "d", "f")
	}
	if base, ok := strings.CutSuffix(name, "l"); ok {
		return strings.ReplaceAll(mathPrototype(base), "d", "e")
	}
	return ""
}

func mathPrototype(name string) string {
	switch name {
	case "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "ceil", "cos", "cosh", "erf", "exp", "exp10", "exp2",
		"expm1", "fabs", "floor", "log", "log10", "log1p", "log2", "logb", "nearbyint", "rint", "round", "roundeven",
		"sin", "sinh", "sqrt", "tan", "tanh", "tgamma", "trunc":
		return "dd"
	case "atan2", "copysign", "fdim", "fmax", "fmin", "fmod", "hypot", "nextafter", "pow", "remainder":
		return "ddd"
	case "ldexp", "scalbn":
		return "ddi"
	case "frexp", "modf":
		return "ddp"
	case "remquo":
		return "dddp"
	case "ilogb":
		return "id"
	case "nan":
		return "dp"
	}
	return ""
}

func cPrototype(name string) string {
	switch name {
	case "abort", "_ZSt9terminatev":
		return "v"
	case "exit", "_Exit":
		return "vi"
	case "free", "perror", "rewind", "clearerr", "__cxa_guard_abort", "__cxa_guard_release":
		return "vp"
	case "bzero":
		return "vpz"
	case "bcopy", "memset_pattern16":
		return "vppz"
	case "qsort":
		return "vpzzp"
	case "__cxa_throw":
		return "vppp"
	case "getchar":
		return "i"
	case "abs", "ffs", "fls", "isascii", "isdigit", "toascii", "putchar":
		return "ii"
	case "ffsl", "flsl":
		return "il"
	case "ffsll", "flsll":
		return "iq"
	case "labs":
		return "ll"
	case "llabs":
		return "qq"
	case "atoi", "puts", "fclose", "feof", "ferror", "fflush", "fgetc", "fileno", "getc", "remove", "atexit", "__cxa_guard_acquire":
		return "ip"
	case "atol", "ftell":
		return "lp"
	case "atoll":
		return "qp"
	case "atof":
		return "dp"
	case "strcmp", "strcasecmp", "strcoll", "fputs", "rename", "vprintf":
		return "ipp"
	case "memcmp", "bcmp", "strncmp", "strncasecmp":
		return "ippz"
	case "fputc", "putc", "ungetc":
		return "iip"
	case "fseek":
		return "ipli"
	case "printf", "scanf", "__isoc99_scanf":
		return "ip."
	case "fprintf", "sprintf", "fscanf", "sscanf", "__isoc99_sscanf":
		return "ipp."
	case "snprintf":
		return "ipzp."
	case "vfprintf", "vsprintf", "__cxa_atexit":
		return "ippp"
	case "vsnprintf":
		return "ipzpp"
	case "posix_memalign":
		return "ipzz"
	case "strtol", "strtoul":
		return "lppi"
	case "strtoll", "strtoull":
		return "qppi"
	case "strtod":
		return "dpp"
	case "strtof":
		return "fpp"
	case "strlen", "wcslen":
		return "zp"
	case "strnlen":
		return "zpz"
	case "strspn", "strcspn":
		return "zpp"
	case "strlcpy", "strlcat", "strxfrm":
		return "zppz"
	case "fread", "fwrite":
		return "zpzzp"
	case "read", "write":
		return "zipz"
	case "malloc", "valloc":
		return "pz"
	case "calloc", "aligned_alloc", "memalign":
		return "pzz"
	case "strdup", "getenv":
		return "pp"
	case "realloc", "reallocf", "strndup":
		return "ppz"
	case "reallocarray":
		return "ppzz"
	case "strchr", "strrchr":
		return "ppi"
	case "fgets":
		return "ppip"
	case "memchr", "memrchr", "memset":
		return "ppiz"
	case "strcpy", "stpcpy", "strcat", "strstr", "strpbrk", "strtok", "fopen":
		return "ppp"
	case "memcpy", "memmove", "mempcpy", "strncpy", "stpncpy", "strncat", "__strcpy_chk", "__stpcpy_chk", "__strcat_chk":
		return "pppz"
	case "memccpy":
		return "pppiz"
	case "__memcpy_chk", "__memmove_chk", "__mempcpy_chk", "__strncpy_chk", "__stpncpy_chk", "__strncat_chk":
		return "pppzz"
	case "__memset_chk":
		return "ppizz"
	}
	return ""
}

// operator is one of the forms of C++'s global operator new or delete.
type operator struct {
	prototype string
	isNew     bool
	family    string // a new and the deletes that may free its result have the same
}

// parseOperator reads a mangled name: new or delete, single or array, then a size, an alignment and
// std::nothrow, each of which may be missing.
func parseOperator(name string) (op operator, ok bool) {
	if len(name) < 5 || name[:2] != "_Z" {
		return op, false
	}
	rest := name[4:]
	take := func(mangled, letter string) bool {
		var found bool
		if rest, found = strings.CutPrefix(rest, mangled); found {
			op.prototype += letter
		}
		return found
	}
	switch name[2:4] {
	case "nw", "na":
		op.prototype, op.isNew = "p", true
	case "dl", "da":
		if !take("Pv", "vp") {
			return op, false
		}
	default:
		return op, false
	}
	if op.family = "_Znwm"; name[3] == 'a' {
		op.family = "_Znam"
	}
	sized := take("m", "q") || take("j", "w")
	if take("St11align_val_t", "z") {
		op.family += "St11align_val_t"
	}
	take("RKSt9nothrow_t", "p")
	return op, rest == "" && (sized || !op.isNew)
}
