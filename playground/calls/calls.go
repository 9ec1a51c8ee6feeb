// Package calls reads a call as people type it, such as @sum([i32 1, 2, 3], 3), and makes one up for any function.
package calls

import (
	"errors"
	"strconv"
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Split cuts a call into the function's name, with its "@", and the texts of the arguments.
// The "@" may be left out, and so may an empty pair of parentheses.
func Split(call string) (name string, args []string, err error) {
	call = "@" + strings.TrimPrefix(strings.TrimSpace(call), "@")
	depth, start := 0, 0
	for i := 0; i < len(call); i++ {
		switch c := call[i]; {
		case c == '"':
			if i = closingQuote(call, i); i < 0 {
				return "", nil, errors.New("a quotation mark is not closed")
			}
		case c == '(' && depth == 0:
			name, depth, start = strings.TrimSpace(call[:i]), 1, i+1
		case depth == 0:
		case c == ',' && depth == 1:
			args, start = append(args, strings.TrimSpace(call[start:i])), i+1
		case c == ')' && depth == 1:
			if i+1 < len(call) {
				return "", nil, errors.New("nothing may follow the closing parenthesis")
			}
			if last := strings.TrimSpace(call[start:i]); last != "" || args != nil {
				args = append(args, last)
			}
			return name, args, nil
		case strings.IndexByte("([{<", c) >= 0:
			depth++
		case strings.IndexByte(")]}>", c) >= 0 && depth > 1:
			depth--
		}
	}
	if depth > 0 {
		return "", nil, errors.New("a parenthesis or a bracket is not closed")
	}
	return call, nil, nil
}

func closingQuote(text string, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i
		}
	}
	return -1
}

// TakesCommandLine reports whether f is a main whose arguments are typed as the words of a command line.
func TakesCommandLine(f *ir.Function) bool {
	args := f.Args()
	return f.Name() == "main" && len(args) >= 2 && args[0].Type().IsInt() && args[1].Type().IsPointer()
}

// SampleArgs makes up arguments that most functions run on: small numbers, and buffers that are longer than those.
func SampleArgs(f *ir.Function) (args []string) {
	if TakesCommandLine(f) {
		return nil
	}
	numbers := 0
	for _, arg := range f.Args() {
		t := arg.Type()
		switch {
		case t.IsPointer():
			args = append(args, sampleBuffer(arg))
		case t.IsInt() && t.Bits() < 4:
			args = append(args, "1")
		case t.IsInt() || t.IsFloat():
			args = append(args, []string{"5", "3", "7", "2"}[numbers%4])
			numbers++
		default:
			args = append(args, "zeroinitializer")
		}
	}
	return args
}

func sampleBuffer(arg *ir.Arg) string {
	const length = 8
	t := pointee(arg)
	switch {
	case t == nil:
		return "[256 x i8] zeroinitializer"
	case t.IsInt() && t.Bits() == 8:
		return `"hello, world"`
	case t.IsInt() && t.Bits() > 8:
		return "[" + print.Type(t) + " 1, 2, 3, 4, 5, 6, 7, 8]"
	case t.IsFloat() && (t.SizeInBits() == 32 || t.SizeInBits() == 64):
		return "[" + print.Type(t) + " 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]"
	}
	return "[" + strconv.FormatUint(length*max(t.AllocSize(), 1), 10) + " x i8] zeroinitializer"
}

// pointee guesses what a pointer points to from the nearest access through it, or gives nil.
// It follows the pointer through the stack slot in which unoptimized code keeps it.
func pointee(arg *ir.Arg) *ir.Type {
	var seen ir.InstrSet
	for pointers := []ir.Value{arg}; len(pointers) > 0; pointers = pointers[1:] {
		p := pointers[0]
		for in := range p.Users() {
			switch op := in.Op(); {
			case !seen.Add(in):
			case (op == ir.Load || op == ir.Store) && in.Address() == p && !in.AccessType().IsScalable():
				return in.AccessType()
			case op == ir.GetElementPtr && in.ElemType().IsAggregate() && !in.ElemType().IsScalable():
				return in.ElemType()
			case op == ir.GetElementPtr || op == ir.Phi || op == ir.Select:
				pointers = append(pointers, in)
			case op == ir.Store && ir.AsOp(in.Address(), ir.Alloca) != nil:
				for load := range in.Address().Users() {
					if load.Op() == ir.Load && seen.Add(load) {
						pointers = append(pointers, load)
					}
				}
			}
		}
	}
	return nil
}
