// Values as text: arguments that people type, and results that they read.

package interp

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/print"
)

// ParseArgs reads an argument for each parameter of a function: a number, or a constant as IR writes it.
// A pointer may also be @global, or the content of a new buffer: "text", [i32 1, 2, 3], or a constant after its type.
// The texts for main(i32, ptr) are instead the words of its command line.
func (m *Machine) ParseArgs(f *ir.Function, texts []string) (args []Value, err error) {
	params := f.Args()
	if f.Name() == "main" && len(params) >= 2 && params[0].Type().IsInt() && params[1].Type().IsPointer() {
		err = try(func() { args = m.commandLine(params, append([]string{"main"}, texts...)) })
		return args, err
	}
	if len(texts) != len(params) {
		return nil, fmt.Errorf("the type of @%s is %s, so it takes %d, not %d, arguments", f.Name(), print.Type(f.ValueType()), len(params), len(texts))
	}
	for i, text := range texts {
		t := params[i].Type()
		var v Value
		stop := try(func() { v, err = m.parseValue(t, strings.TrimSpace(text), Object("argument "+strconv.Itoa(i+1))) })
		if err = cmp.Or(stop, err); err != nil {
			return nil, fmt.Errorf("argument %d of @%s, %q, is no %s: %w", i+1, f.Name(), text, print.Type(t), err)
		}
		args = append(args, v)
	}
	return args, nil
}

// commandLine gives argc, argv, and an empty environment.
func (m *Machine) commandLine(params []*ir.Arg, words []string) (args []Value) {
	mem := m.vm.Memory
	argv := m.alloc("argv", uint64(len(words)+1)*mem.PointerSize)
	mem.Fill(mem.Whole(argv), argv.Size, memory.Cell{})
	for i, word := range words {
		text := m.allocText(Object("argv["+strconv.Itoa(i)+"]"), word)
		mem.Store(mem.Whole(argv).At(uint64(i)*mem.PointerSize), int(mem.PointerSize), text)
	}
	given := []memory.Cell{{Bits: uint64(len(words))}, argv.Pointer(), argv.Pointer().Plus(argv.Size - mem.PointerSize)}
	for i, param := range params {
		cells := m.vm.NewValue(param.Type())
		copy(cells, given[min(i, 2):][:1])
		args = append(args, m.valueOf(param.Type(), cells))
	}
	return args
}

func (m *Machine) allocText(name Object, text string) memory.Cell {
	o := m.alloc(name, uint64(len(text)+1))
	m.vm.Memory.SetText(memory.Span{Object: o}, text+"\x00")
	return o.Pointer()
}

func (m *Machine) parseValue(t *ir.Type, text string, name Object) (Value, error) {
	text = strings.TrimPrefix(text, print.Type(t)+" ")
	scalar := func(bits apint.Int) (Value, error) { return Value{t, []Scalar{{Bits: bits}}}, nil }
	if n, ok := new(big.Int).SetString(text, 0); ok && t.IsInt() {
		if bits := apint.FromBig(t.Bits(), n); n.BitLen() <= t.Bits() && (n.Sign() >= 0 || bits.IsNegative()) {
			return scalar(bits)
		}
		return Value{}, errors.New("it does not fit")
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && t.IsFloat() {
		return scalar(apfloat.FromFloat64(t.Format(), x).Bits())
	}
	cells := m.vm.NewValue(t)
	if t.IsPointer() && text != "null" && text != "poison" && text != "undef" {
		p, err := m.parsePointer(text, name)
		return m.valueOf(t, []memory.Cell{p}), err
	}
	c, err := m.parseConstant(spell(t) + " " + text)
	if err == nil {
		m.vm.Constant(cells, c, nil)
	}
	return m.valueOf(t, cells), err
}

func (m *Machine) parsePointer(text string, name Object) (memory.Cell, error) {
	if strings.HasPrefix(text, "@") {
		return m.find(Object(text)).Pointer(), nil
	}
	if quoted, err := strconv.Unquote(text); err == nil {
		return m.allocText(name, quoted), nil
	}
	if list, ok := strings.CutPrefix(text, "["); ok && !strings.Contains(list, " x ") {
		element, _, _ := strings.Cut(strings.TrimSpace(list), " ")
		items := strings.Split(strings.ReplaceAll(list, element+" ", ""), ",")
		text = fmt.Sprintf("[%d x %s] [%[2]s %s", len(items), element, strings.Join(items, ", "+element+" "))
	}
	c, err := m.parseConstant(text)
	if err != nil {
		return memory.Cell{}, errors.New(`give null, @global, "text", or a list such as [i32 1, 2, 3]`)
	}
	o := m.alloc(name, c.Type().AllocSize())
	m.vm.Memory.Fill(memory.Span{Object: o}, o.Size, memory.Cell{})
	m.vm.WriteConstant(memory.Span{Object: o}, c, nil)
	return o.Pointer(), nil
}

// parseConstant reads a type and a constant, in a module of their own that has the same layout.
func (m *Machine) parseConstant(text string) (ir.Constant, error) {
	holder, err := parse.Module("", "@value = global "+text, parse.Options{DataLayout: m.module.Layout().String()})
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return nil, errors.New(fault.Message)
	} else if err != nil {
		return nil, err
	}
	c := ir.AsConst(holder.Vars()[0].Initializer())
	if c == nil || c.MentionsGlobal() || !c.Type().IsSized() {
		return nil, errors.New("it is not plain data")
	}
	return c, nil
}

// spell writes a type without the name of a struct, which another module would not know.
func spell(t *ir.Type) string {
	if t.IsIdentified() {
		t = t.Context().Struct(t.Fields(), t.IsPacked())
	}
	return print.Type(t)
}

// String writes a value much as IR does, without its type: 42, 0.5, poison, <1, 2>, @table + 8.
// An integer that is partly undef is written in binary, with ? for those bits.
func (v Value) String() string {
	if v.Type == nil || v.Type.IsVoid() {
		return "void"
	}
	scalars := v.Scalars
	var write func(t *ir.Type) string // a value's type nests no deeper than the parser's limit
	write = func(t *ir.Type) string {
		brackets := "{}"
		switch {
		case t.IsVector():
			brackets = "<>"
		case t.IsArray():
			brackets = "[]"
		case len(scalars) == 0 && !t.IsStruct():
			return "none"
		case !t.IsStruct():
			s := scalars[0]
			scalars = scalars[1:]
			return s.text(t)
		}
		members := make([]string, t.Len())
		for i := range members {
			members[i] = write(t.Member(i))
		}
		return brackets[:1] + strings.Join(members, ", ") + brackets[1:]
	}
	return write(v.Type)
}

// Key explains the marks in String for what has no value, or is "" if there are none.
func (v Value) Key() string {
	for _, s := range v.Scalars {
		switch {
		case s.Poison:
			return "poison is the result of an undefined computation: the optimizer may put anything in its place"
		case s.Undef != apint.Int{} && s.Undef.IsAllOnes():
			return "undef stands for any bits, which may differ at each use"
		case s.Undef != apint.Int{}:
			return "the number is in binary, and each ? is a bit that has no value: it may be 0 or 1"
		}
	}
	return ""
}

func (s Scalar) text(t *ir.Type) string {
	switch {
	case s.Poison:
		return "poison"
	case s.Undef != apint.Int{} && s.Undef.IsAllOnes():
		return "undef"
	case s.Undef != apint.Int{}:
		digits := []byte("0b")
		for i := s.Bits.Width() - 1; i >= 0; i-- {
			if digits = append(digits, '0'); s.Undef.Bit(i) {
				digits[len(digits)-1] = '?'
			} else if s.Bits.Bit(i) {
				digits[len(digits)-1] = '1'
			}
		}
		return string(digits)
	case s.Object != "" && s.Bits.IsZero():
		return string(s.Object)
	case s.Object != "":
		return string(s.Object) + " + " + string(s.Bits.AppendSigned(nil))
	case t.IsPointer() && s.Bits.IsZero():
		return "null"
	case t.IsPointer():
		return "0x" + strconv.FormatUint(s.Bits.Uint64(), 16)
	case t.IsFloat():
		return strconv.FormatFloat(apfloat.FromBits(t.Format(), s.Bits).Float64(), 'g', -1, max(32, min(s.Bits.Width(), 64)))
	case t.IsBool():
		return strconv.FormatBool(s.Bits.IsOne())
	}
	return string(s.Bits.AppendSigned(nil))
}
