// Calls and returns.

package vm

import (
	"slices"
	"unsafe"

	"github.com/optplay/optplay/interp/internal/libc"
	"github.com/optplay/optplay/interp/internal/memory"
	"github.com/optplay/optplay/interp/internal/monitor"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apfloat"
)

const cellSize = uint64(unsafe.Sizeof(Cell{}))

// callSite is a decoded call. Its arguments are gathered as they will lie in the callee's frame, from register 1 on.
type callSite struct {
	in       *ir.Instr
	args     []operand // in the caller's frame
	cells    register  // of all arguments
	result   operand
	promises []promise // of the gathered arguments
	// The last callee, which has been found to suit the call.
	address Cell
	callee  *function
}

func (m *Machine) function(f *ir.Function) *function {
	found := m.functions[f]
	if found == nil {
		found = &function{source: f}
		if f.IsDeclaration() {
			found.native, found.math = libc.Find(f.Name()), mathOperation(f)
		}
		m.functions[f] = found
	}
	return found
}

func (f *function) isProvided() bool { return f.native != nil || f.math != nil }

func (m *Machine) functionAt(address Cell) *function {
	m.Memory.Defined(address, "call through a pointer that is %s")
	if o := m.Memory.Target(address); o != nil && o.Base == address.Bits {
		if f, ok := o.Site.(*ir.Function); ok {
			return m.function(f)
		}
	}
	if address.Bits == 0 {
		panic(monitor.Undefinedf("call through a null pointer").As(monitor.NullPointer))
	}
	panic(monitor.Undefinedf("call through a pointer that is not to a function"))
}

// Call runs a defined function to its end.
func (m *Machine) Call(f *ir.Function, args [][]Cell) []Cell {
	if f.IsDeclaration() {
		panic(m.unknown(f))
	}
	callee := m.function(f)
	base, regs := m.prepare(callee, 0)
	for i, param := range callee.params {
		if i >= len(args) {
			panic(monitor.Undefinedf("@%s is called with too few arguments", f.Name()))
		}
		copy(param.in(regs), args[i])
	}
	m.enter(callee, base, m.Memory.StackHeight(), Cell{})
	for len(m.frames) > 0 {
		m.execute()
	}
	return m.result
}

// checkCall accepts what C's calls without a prototype come to: arguments to spare, and a result that is ignored.
func checkCall(in *ir.Instr, f *ir.Function) {
	t := f.ValueType()
	suits := in.NumArgs() >= len(t.Params()) && (in.Type() == t.Result() || !in.HasUses())
	for i := 0; suits && i < len(t.Params()); i++ {
		suits = in.Operand(i).Type() == t.Params()[i]
	}
	if !suits {
		panic(monitor.Undefinedf("the call's type is not that of @%s", f.Name()))
	}
	if in.CallConv() != f.CallConv() {
		panic(monitor.Undefinedf("the call's convention is not that of @%s", f.Name()))
	}
}

func (m *Machine) call(site *callSite, address Cell, caller []Cell) {
	if site.callee == nil || site.address != address {
		callee := m.functionAt(address)
		checkCall(site.in, callee.source)
		site.address, site.callee = address, callee
	}
	callee := site.callee
	base, regs := m.prepare(callee, int(site.cells))
	gathered := regs[1:]
	for _, arg := range site.args {
		for i, c := range arg.in(caller) {
			gathered[i] = c
		}
		gathered = gathered[arg.cells:]
	}
	m.enforce(site.promises, regs)
	height := m.Memory.StackHeight()
	if callee.ops == nil {
		m.callLibrary(site, regs[1:][:site.cells])
		m.Memory.PopStack(height)
		return
	}
	var varargs Cell
	if callee.source.ValueType().IsVariadic() {
		varargs = m.packVarargs(site, len(callee.params), regs[1:])
	}
	m.enter(callee, base, height, varargs)
}

// prepare decodes a function if need be, and returns room above the innermost frame for its frame or its arguments.
// The stack may move, but its old cells can still be read.
func (m *Machine) prepare(f *function, argCells int) (base int, regs []Cell) {
	if f.ops == nil && !f.source.IsDeclaration() {
		m.decode(f)
	}
	if len(m.frames) > 0 {
		base = m.top().base + m.top().size
	}
	if end := base + max(f.size, 1+argCells); end > len(m.registers) {
		m.registers = slices.Grow(m.registers, end-len(m.registers))
		m.registers = m.registers[:cap(m.registers)]
	}
	return base, m.registers[base:]
}

// enter pushes a frame whose arguments are in place.
func (m *Machine) enter(f *function, base, stackHeight int, varargs Cell) {
	if len(m.frames) >= m.config.MaxDepth {
		panic(monitor.Stopf(monitor.DepthLimit, "calls nest deeper than the limit of %d", m.config.MaxDepth).As(monitor.EndlessRecursion))
	}
	if m.Fuel <= 0 {
		m.refuel()
	}
	regs := m.registers[base:][:f.size]
	regs[0] = Cell{}
	copy(regs[f.size-len(f.constants):], f.constants)
	m.enforce(f.onEntry, regs)
	births := m.Memory.Births
	if f.byValue {
		m.copyByValue(f, regs)
	}
	if m.config.Calls != nil {
		m.config.Calls.Entered(m.Site(), f.source, f.pointerArgs(regs), births)
	}
	for _, object := range f.exposes {
		m.Memory.Expose(object)
	}
	m.Choices |= f.choices
	m.Memory.Reserve(uint64(f.size) * cellSize)
	m.frames = append(m.frames, frame{function: f, base: base, stackHeight: stackHeight, varargs: varargs})
	m.Fuel -= int64(f.source.Entry().Len())
	m.ChargeBytes(uint64(len(f.constants)))
	f.calls++
}

func (f *function) pointerArgs(regs []Cell) []Cell {
	args := make([]Cell, len(f.params))
	for i, param := range f.params {
		if param.t.IsPointer() {
			args[i] = regs[param.at]
		}
	}
	return args
}

// checkReturned holds a function to the attribute "returned", where both values are known.
func checkReturned(param, result []Cell) {
	for i := range min(len(param), len(result)) {
		if param[i].Undef|result[i].Undef == 0 && param[i].Bits != result[i].Bits {
			panic(monitor.Undefinedf("the result is not the argument that is marked returned"))
		}
	}
}

func (m *Machine) copyByValue(f *function, regs []Cell) {
	for i, arg := range f.source.Args() {
		if attr, ok := arg.Attrs().Get(ir.AttrByVal); ok {
			pointer, size := &regs[f.params[i].at], attr.Type.AllocSize()
			private := m.Memory.Allocate(memory.Stack, arg, size, max(attr.Type.PreferredAlign(), arg.Attrs().Int(ir.AttrAlign))).Pointer()
			m.Memory.Memmove(private, *pointer, size)
			*pointer = private
		}
	}
}

func (m *Machine) pop() {
	f := m.top()
	m.Memory.PopStack(f.stackHeight)
	m.Memory.Unreserve(uint64(f.size) * cellSize)
	m.frames = m.frames[:len(m.frames)-1]
}

// leave returns a value from the innermost frame.
func (m *Machine) leave(value []Cell) {
	f := m.top()
	then := f.then
	m.enforce(f.onReturn, value)
	if f.returned.cells > 0 {
		checkReturned(f.returned.in(m.registers[f.base:]), value)
	}
	if m.config.Calls != nil {
		m.config.Calls.Leave()
	}
	m.pop()
	if len(m.frames) == 0 {
		m.result = slices.Clone(value)
		return
	}
	caller := *m.top()
	if then != nil {
		value = []Cell{then(value[0])}
	}
	copy(caller.ops[caller.pc-1].call.result.in(m.registers[caller.base:]), value)
}

// CallBack starts a call of a comparison function, for the C library. It returns at once.
func (m *Machine) CallBack(address, x, y Cell, then func(order Cell) Cell) {
	callee := m.functionAt(address)
	t := callee.source.ValueType()
	if len(t.Params()) != 2 || !t.Params()[0].IsPointer() || !t.Params()[1].IsPointer() || t.Result() != m.module.Int(32) {
		panic(monitor.Undefinedf("@%s does not have the type of a comparison function", callee.source.Name()))
	}
	if callee.source.IsDeclaration() {
		panic(unsupported("@%s as a comparison function", callee.source.Name()))
	}
	base, regs := m.prepare(callee, 0)
	regs[1], regs[2] = x, y
	m.enter(callee, base, m.Memory.StackHeight(), Cell{})
	m.top().then = then
}

func (m *Machine) reportMathError(s *operation, operands [][]Cell, result []Cell) {
	if !s.result.IsFloat() || result[0].Undef != 0 {
		return
	}
	float := func(cells []Cell) apfloat.Float {
		return apfloat.FromBits(s.result.Format(), NumberIn(cells, bitsOf(s.result)).Bits)
	}
	var args []apfloat.Float
	for i, t := range s.operands {
		if t.IsFloat() {
			args = append(args, float(operands[i]))
		}
	}
	m.library.ReportMathError(s.math, args, float(result))
}

func (m *Machine) callLibrary(site *callSite, args []Cell) {
	f, base := site.callee, m.top().base
	switch {
	case m.config.Supply != nil && !f.source.IsIntrinsic():
		operands := make([][]Cell, len(site.args))
		for i, arg := range site.args {
			operands[i], args = args[:arg.cells], args[arg.cells:]
		}
		copy(site.result.in(m.registers[base:]), m.config.Supply(site.in, operands))
		return
	case f.math != nil:
		operands := make([][]Cell, len(f.math.operands))
		for i, t := range f.math.operands {
			operands[i], args = args, args[cellsPerLane(t):]
		}
		value := m.NewValue(f.math.result)
		m.compute(f.math, value, operands...)
		if site.in.Memory().On(ir.ErrnoMemory).MayWrite() {
			m.reportMathError(f.math, operands, value)
		}
		copy(site.result.in(m.registers[base:]), value)
		return
	case f.native == nil:
		panic(m.unknown(f.source))
	case len(site.args) < f.native.Arity || site.result.cells > 1 ||
		slices.ContainsFunc(site.args[:f.native.Arity], func(arg operand) bool { return arg.cells != 1 }):
		panic(unsupported("@%s with this type", f.source.Name()))
	}
	for _, c := range args[:f.native.Arity] {
		if c.Undef != 0 {
			panic(m.Memory.Misuse(c, "an argument of @"+f.source.Name()+" is %s"))
		}
	}
	if f.native.Variadic {
		args = append(args[:f.native.Arity:f.native.Arity], m.packVarargs(site, f.native.Arity, args))
	}
	m.Charge(10)
	value := f.native.Run(m.library, args)
	if site.result.cells == 1 {
		m.registers[base+int(site.result.at)] = narrowed(value, int(site.result.t.SizeInBits()))
	}
}
