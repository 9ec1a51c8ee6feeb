package prove

// Keeping a function as it was. A clone in its own module would draw IDs and join use lists, and so change what
// passes do and print.

import (
	"github.com/optplay/optplay/ir"
)

// Snapshot copies all that a proof needs of a function into a module of its own, and leaves the original's untouched.
// It gives nil for a function that is not [InScope].
func Snapshot(f *ir.Function) *ir.Function {
	if InScope(f) != nil {
		return nil
	}
	c := copier{module: ir.NewModule(""), copies: map[ir.Value]ir.Value{}}
	c.module.SetHeader(f.Module().Header())
	c.module.SetLayout(f.Module().Layout())
	twin, blocks := c.declare(f), f.ReversePostOrder()
	for i, arg := range f.Args() {
		c.copies[arg] = twin.Args()[i]
	}
	for _, b := range blocks {
		c.copies[b] = twin.NewBlock("", nil)
	}
	// There is no loop, so in this order each value is copied before its uses.
	for _, b := range blocks {
		for in := range b.Instrs() {
			made := c.instr(in)
			c.copies[in] = made
			c.copies[b].(*ir.Block).Append(made)
		}
	}
	return twin
}

type copier struct {
	module *ir.Module
	copies map[ir.Value]ir.Value
}

func (c copier) declare(f *ir.Function) *ir.Function {
	if known, ok := c.copies[f]; ok {
		return known.(*ir.Function)
	}
	twin := c.module.NewFunction(f.Name(), c.signature(f.ValueType()), 0)
	twin.SetAttrs(f.Attrs())
	twin.SetCallConv(f.CallConv())
	c.module.Add(twin)
	c.copies[f] = twin
	return twin
}

func (c copier) signature(t *ir.Type) *ir.Type {
	return ir.FunctionOf(c.typeOf(t.Result()), c.typesOf(t.Params()), t.IsVariadic())
}

func (c copier) typesOf(types []*ir.Type) (copies []*ir.Type) {
	for _, t := range types {
		copies = append(copies, c.typeOf(t))
	}
	return copies
}

func (c copier) typeOf(t *ir.Type) *ir.Type {
	switch _, hasCircuit := widthsOf(t); {
	case !hasCircuit:
		return c.module.Pointer(0) // of an argument that is not used
	case t.IsInt():
		return c.module.Int(t.Bits())
	case t.IsVector():
		return ir.VectorOf(int(t.Len()), c.typeOf(t.Elem()), false)
	case t.IsArray():
		return ir.ArrayOf(t.Len(), c.typeOf(t.Elem()))
	case t.IsStruct():
		return c.module.Struct(c.typesOf(t.Fields()), false)
	}
	return c.module.Void()
}

func (c copier) valueOf(v ir.Value) ir.Value {
	if f, ok := v.(*ir.Function); ok {
		return c.declare(f)
	}
	if k := ir.AsConst(v); k != nil {
		return c.constant(k)
	}
	return c.copies[v]
}

func (c copier) constant(k *ir.Const) *ir.Const {
	t := c.typeOf(k.Type())
	switch {
	case k.Kind() == ir.PoisonConst:
		return ir.Poison(t)
	case k.Kind() == ir.UndefConst:
		return ir.Undef(t)
	case t.IsInt():
		n, _ := ir.AsInt(k)
		return ir.ConstAP(t, n)
	}
	members := make([]ir.Constant, t.Len())
	for i := range members {
		members[i] = c.constant(ir.AsConst(k.Element(i)))
	}
	return ir.Aggregate(t, members)
}

func (c copier) instr(in *ir.Instr) *ir.Instr {
	if in.Op() == ir.Phi {
		return c.phi(in)
	}
	var operands []ir.Value
	for _, operand := range in.Operands() {
		operands = append(operands, c.valueOf(operand))
	}
	var made *ir.Instr
	switch in.Op() {
	case ir.Call:
		made = c.call(in, operands[:in.NumArgs()])
	case ir.ICmp:
		made = ir.NewCompare(in.Predicate(), operands[0], operands[1])
	case ir.ShuffleVector:
		made = ir.NewShuffle(operands[0], operands[1], in.Indices())
	case ir.ExtractValue:
		made = ir.NewExtractValue(operands[0], in.Indices()...)
	case ir.InsertValue:
		made = ir.NewInsertValue(operands[0], operands[1], in.Indices()...)
	default:
		made = ir.NewInstr(in.Op(), c.typeOf(in.Type()), operands...)
	}
	made.SetFlags(in.Flags())
	return made
}

func (c copier) phi(in *ir.Instr) *ir.Instr {
	made := ir.NewPhi(c.typeOf(in.Type()), in.NumOperands())
	for v, from := range in.Incoming() {
		if twin, isReachable := c.copies[from]; isReachable {
			made.AddIncoming(c.valueOf(v), twin.(*ir.Block))
		}
	}
	return made
}

func (c copier) call(in *ir.Instr, args []ir.Value) *ir.Instr {
	made := ir.NewCall(c.declare(in.CalledFunction()), args...)
	made.SetAttrs(in.Attrs())
	if node := in.Metadata(ir.MDRange); node != nil {
		var bounds []ir.Metadata
		for _, operand := range node.Operands() {
			bound, _ := ir.MDAsInt(operand)
			bounds = append(bounds, ir.MDValue(ir.ConstAP(made.Type().Scalar(), bound)))
		}
		made.SetMetadata(ir.MDRange, c.module.Tuple(bounds...))
	}
	return made
}
