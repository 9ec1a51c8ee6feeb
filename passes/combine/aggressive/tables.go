package aggressive

// This file replaces loads from constant tables, where the index does not matter or the table counts zeros.

import (
	"slices"

	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/apint"
	"github.com/optplay/optplay/ir/fold"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes/edit"
)

// maxTableBytes is the size of the largest table that is read through.
const maxTableBytes = 4096

func (c *combiner) foldTableLoad(load *ir.Instr) {
	table, ok := facts.UnderlyingObject(load.Address()).(*ir.GlobalVar)
	isConstant := ok && table.IsReadOnly() && table.HasDefinitiveInitializer()
	if !isConstant || !load.IsUnordered() || load.Type().IsScalable() || table.ValueType().IsScalable() {
		return
	}
	if x, forZero := countedZeros(load); x != nil {
		c.callCttz(load, x, forZero)
	} else if entry := onlyEntry(load, table); entry != nil {
		c.replace(load, entry, "The table holds that at every place which the address can reach.")
	}
}

// onlyEntry is the constant that a load gives whatever its indices are, or nil.
func onlyEntry(load *ir.Instr, table *ir.GlobalVar) ir.Constant {
	size, loaded := table.ValueType().AllocSize(), load.Type().StoreSize()
	if size > maxTableBytes || loaded > size {
		return nil
	}
	first, stride := reachableOffsets(load.Address(), table)
	if stride < load.Align() && load.Align() <= table.Props().Align {
		first, stride = 0, load.Align()
	}
	var entry ir.Constant
	for offset := first; offset <= size-loaded; offset += stride {
		found := fold.LoadAt(load.Type(), table.Initializer(), int64(offset))
		if found == nil || (entry != nil && found != entry) {
			return nil
		}
		entry = found
	}
	return entry
}

// reachableOffsets says that an address is first + n*stride bytes into a table, for some n.
func reachableOffsets(address ir.Value, table *ir.GlobalVar) (first, stride uint64) {
	width := address.Type().IndexType().Bits()
	offset, mayWrap := apint.Zero(width), false
	for address != ir.Value(table) {
		gep := ir.AsOperator(address)
		if gep == nil || gep.Op() != ir.GetElementPtr || gep.ElemType().IsScalable() || width > 64 {
			return 0, 1
		}
		for _, step := range ir.IndexSteps(gep) {
			switch index, isConstant := ir.AsInt(step.Index); {
			case step.Struct != nil:
				offset = offset.Add(apint.New(width, step.Offset))
			case isConstant:
				offset = offset.Add(apint.NewSigned(width, index.Int64()*int64(step.Elem.AllocSize())))
			default:
				stride = gcd(stride, step.Elem.AllocSize())
			}
		}
		address, mayWrap = gep.Operand(0), mayWrap || !gep.Flags().Has(ir.NUSW)
	}
	if mayWrap {
		stride &= -stride // only a power of two divides the size of the address space
	}
	if stride == 0 || stride > apint.SignedMax(width).Uint64() {
		return 0, 1
	}
	remainder := offset.Int64() % int64(stride)
	if remainder < 0 {
		remainder += int64(stride)
	}
	return uint64(remainder), stride
}

func gcd(a, b uint64) uint64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// countedZeros recognises table[(x & -x) * k >> n], where the table gives the place of that lowest
// bit (Leiserson, Prokop and Randall, "Using de Bruijn Sequences to Index a 1 in a Computer Word").
// It returns x, or nil, and what the table gives for zero.
func countedZeros(load *ir.Instr) (x ir.Value, forZero apint.Int) {
	lowestBit, steps := addressSteps(load)
	if lowestBit == nil || !load.Type().IsInt() || !slices.Contains([]int{16, 32, 64, 128}, lowestBit.Type().Bits()) {
		return nil, forZero
	}
	width := lowestBit.Type().Bits()
	entryFor := func(bit apint.Int) (apint.Int, bool) {
		address := runSteps(steps, ir.ConstAP(lowestBit.Type(), bit))
		if address == nil {
			return apint.Int{}, false
		}
		return ir.AsInt(fold.Load(load.Type(), address))
	}
	for place := range width {
		if entry, ok := entryFor(apint.OneBit(width, place)); !ok || entry.Limit(width) != place {
			return nil, forZero
		}
	}
	forZero, ok := entryFor(apint.Zero(width))
	if !ok || forZero.ActiveBits() > width {
		return nil, forZero
	}
	return isolatedIn(lowestBit), forZero
}

// isolatedIn returns x if an instruction is x & -x, or nil.
func isolatedIn(in *ir.Instr) ir.Value {
	if in.Op() != ir.And {
		return nil
	}
	for i := range 2 {
		if facts.Negated(in.Operand(1-i)) == in.Operand(i) {
			return in.Operand(i)
		}
	}
	return nil
}

// addressSteps follows an address back to x & -x, through instructions whose other operands are
// constants. It lists them in the order in which they run.
func addressSteps(load *ir.Instr) (lowestBit *ir.Instr, steps []*ir.Instr) {
	const maxSteps = 6
	for in := ir.AsInstr(load.Address()); in != nil && len(steps) <= maxSteps; {
		if in.Type().IsInt() && isolatedIn(in) != nil {
			slices.Reverse(steps)
			return in, steps
		}
		variables := slices.DeleteFunc(in.OperandValues(), ir.IsConstant)
		isArithmetic := in.Op() == ir.GetElementPtr || in.Op().IsBinary() || isResize(in)
		if len(variables) != 1 || !isArithmetic {
			break
		}
		steps, in = append(steps, in), ir.AsInstr(variables[0])
	}
	return nil, nil
}

// runSteps gives each step the result of the one before, and returns that of the last, or nil.
func runSteps(steps []*ir.Instr, value ir.Constant) ir.Constant {
	for _, step := range steps {
		operands := make([]ir.Constant, step.NumOperands())
		for i, v := range step.Operands() {
			operands[i] = value
			if k, ok := v.(ir.Constant); ok {
				operands[i] = k
			}
		}
		if value = fold.Instr(step, operands); value == nil {
			return nil
		}
	}
	return value
}

func (c *combiner) callCttz(load *ir.Instr, x ir.Value, forZero apint.Int) {
	b, t := edit.Before(load), x.Type()
	needsChoice := forZero.Limit(t.Bits()+1) != t.Bits()
	// An undef x could pass the test for zero, and then be zero in the call.
	zeroIsPoison := needsChoice && c.q.At(load).NotUndef(x)
	var count ir.Value = b.Intrinsic(intrinsic.Cttz, []*ir.Type{t}, []ir.Value{x, ir.ConstBool(ir.CompareType(t), zeroIsPoison)}, "")
	if needsChoice {
		isZero := b.Compare(ir.EQ, x, ir.Zero(t), "")
		choice := b.Add(ir.NewSelect(isZero, b.Resize(ir.ZExt, ir.ConstAP(load.Type(), forZero), t, ""), count), "")
		choice.SetBranchWeights([]uint64{1, 1<<20 - 1}) // zero is unlikely
		count = choice
	}
	c.replace(load, b.Resize(ir.ZExt, count, load.Type(), ""), "The table gives the place of the lowest bit that is set.")
}
