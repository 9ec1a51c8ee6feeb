package edit

import "github.com/optplay/optplay/ir"

// Clones maps values to what stands for them in a copy of some code.
type Clones map[ir.Value]ir.Value

// Of is what stands for v in the copy: v itself, unless it is mapped.
func (c Clones) Of(v ir.Value) ir.Value {
	if mapped, ok := c[v]; ok {
		return mapped
	}
	if argument, ok := v.(*ir.MetadataValue); ok {
		if wrapped, ok := argument.Metadata().(*ir.ValueMD); ok && c[wrapped.Value()] != nil {
			return v.Type().Context().AsValue(ir.MDValue(c[wrapped.Value()]))
		}
	}
	return v
}

// Block is Of for a block.
func (c Clones) Block(b *ir.Block) *ir.Block { return c.Of(b).(*ir.Block) }

// Instr clones an instruction, maps the operands that have clones so far, and records the clone. It
// is in no block, and has no name and no debug records.
func (c Clones) Instr(in *ir.Instr) *ir.Instr {
	clone := in.Clone()
	c.Remap(clone)
	c[in] = clone
	return clone
}

// Records copies the debug records before one instruction to before another, with their values mapped.
func (c Clones) Records(from, to *ir.Instr) {
	for _, record := range from.Records() {
		to.AppendRecord(c.mapped(record.Spec()).New())
	}
}

// Blocks copies blocks into f, before a block or at the end if that is nil, and returns the copies.
// Names get a suffix. The copies refer to each other where the originals did; phis outside them are
// left to the caller.
func (c Clones) Blocks(blocks []*ir.Block, suffix string, f *ir.Function, before *ir.Block) []*ir.Block {
	copies := make([]*ir.Block, len(blocks))
	for i, b := range blocks {
		copies[i] = f.NewBlock(Suffixed(b, suffix), before)
		c[b] = copies[i]
		for in := range b.Instrs() {
			clone := in.Clone().Named(Suffixed(in, suffix))
			copies[i].Append(clone)
			Clones(nil).Records(in, clone)
			c[in] = clone
		}
	}
	for _, b := range copies {
		for in := range b.Instrs() {
			c.Remap(in)
		}
	}
	return copies
}

// Remap makes an instruction, and the debug records before it, refer to clones in place of originals.
func (c Clones) Remap(in *ir.Instr) {
	for i, operand := range in.Operands() {
		if mapped := c.Of(operand); mapped != operand {
			in.SetOperand(i, mapped)
		}
	}
	for i, from := range in.IncomingBlocks() {
		in.SetIncomingBlock(i, c.Block(from))
	}
	for _, record := range in.Records() {
		record.SetSpec(c.mapped(record.Spec()))
	}
}

func (c Clones) mapped(spec ir.RecordSpec) ir.RecordSpec {
	for i, v := range spec.Values {
		spec.Values[i] = c.Of(v)
	}
	spec.Address = c.Of(spec.Address)
	return spec
}

// Suffixed is a value's name with a suffix, or no name if it has none.
func Suffixed(v ir.Value, suffix string) string {
	if v.Name() == "" {
		return ""
	}
	return v.Name() + suffix
}
