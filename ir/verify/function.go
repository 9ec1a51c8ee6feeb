// Functions: their headers, the shape of their blocks, phis, and that definitions dominate uses.

package verify

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/dom"
)

// bodyFacts is what one instruction's check leaves for later ones in the same function.
type bodyFacts struct {
	function    *ir.Function
	tree        *dom.Tree
	exception   *ir.Type // what landingpads give and resumes take
	localEscape bool
}

func (c *checker) function(f *ir.Function) {
	c.header(f)
	if f.IsDeclaration() {
		c.require(f.Extra(ir.Personality) == nil, "a declaration cannot have a personality")
		c.require(f.Metadata(ir.MDProf) == nil, "a declaration cannot have !prof")
		return
	}
	c.require(!f.IsIntrinsic(), `a function whose name starts with "llvm." cannot be defined`)
	c.require(f.Linkage() != ir.ExternWeakLinkage, "a definition cannot be extern_weak")
	c.require(f.Entry().NumPreds() == 0, "nothing may branch to the entry block")
	c.require(f.Entry().Address() == nil || !f.Entry().Address().HasUses(), "the entry block's address cannot be taken")
	for _, arg := range f.Args() {
		c.require(!arg.HasUses() || !f.HasAttr(ir.AttrNaked), "a naked function cannot use its arguments")
		c.usersArePlaced(arg)
	}

	// The dominator tree and the other checks need a graph that holds together.
	c.body = bodyFacts{function: f}
	for b := f.Entry(); b != nil; b = b.Next() {
		c.structure(b)
	}
	c.body.tree = dom.New(f)
	for b := f.Entry(); b != nil; b = b.Next() {
		c.phis(b)
		for in := b.First(); in != nil; in = in.Next() {
			c.at = in
			c.dominance(in)
			c.instr(in)
			c.attachments(in)
		}
	}
	c.at = nil
}

func (c *checker) header(f *ir.Function) {
	t, result := f.ValueType(), f.ResultType()
	c.require(result.IsVoid() || result.IsStruct() || result.IsFirstClass(), "a function cannot return this type")
	c.require(all(t.Params(), (*ir.Type).IsFirstClass), "a function cannot take this type")
	c.require(f.IsIntrinsic() || isOrdinary(result) && all(t.Params(), isOrdinary),
		"only an intrinsic can take or return a token, metadata or x86_amx")
	c.require(all(t.Params(), func(t *ir.Type) bool { return t.Kind() != ir.LabelType }) || f.IsIntrinsic(), "a function cannot take a label")
	c.attrs(f.Attrs(), t, f.IsIntrinsic(), false)
	c.require(!f.HasAttr(ir.AttrBuiltin), "builtin belongs on a call, not on a function")
	c.require(!f.HasAttr(ir.AttrJumpTable) || f.Props().UnnamedAddr == ir.GlobalUnnamedAddr, "jumptable needs unnamed_addr")
	for i, arg := range f.Args() {
		c.require(!f.Attrs().Param(i).Has(ir.AttrElementType), "elementtype belongs on a call, not on a function")
		c.require(result.IsVoid() || !f.Attrs().Param(i).Has(ir.AttrSRet), "a function with an sret parameter must return void")
		if arg.Attrs().Has(ir.AttrSwiftError) {
			c.swiftError(arg)
		}
	}
	c.convention(f)
	for _, extra := range [...]ir.FunctionExtra{ir.Personality, ir.PrefixData, ir.PrologueData} {
		if k := f.Extra(extra); k != nil {
			c.constant(k)
		}
	}
	c.functionAttachments(f)
	if f.IsIntrinsic() {
		for use := range f.Uses() {
			_, inConstant := use.User().(*ir.Const)
			c.require(use.Instr() != nil || inConstant && !use.User().HasUses(), "an intrinsic's address cannot be taken")
		}
	}
}

// isOrdinary reports whether a function other than an intrinsic can take or return a type.
func isOrdinary(t *ir.Type) bool {
	return !t.IsToken() && t.Kind() != ir.MetadataType && t.Kind() != ir.AMXType
}

func (c *checker) convention(f *ir.Function) {
	switch name := f.CallConv().String(); name {
	case "x86_intrcc":
		c.require(len(f.Args()) == 0 || f.Attrs().Param(0).Has(ir.AttrByVal), "an interrupt handler's first parameter must be byval")
	case "amdgpu_kernel", "spir_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve":
		c.require(f.ResultType().IsVoid(), "a function of this calling convention must return void")
		fallthrough
	case "amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs":
		for _, set := range f.Attrs().Params {
			c.require(!set.Has(ir.AttrSRet) && (!set.Has(ir.AttrByVal) || !strings.HasPrefix(name, "amdgpu")),
				"this calling convention cannot pass memory with sret or byval")
		}
		fallthrough
	case "fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device":
		c.require(!f.ValueType().IsVariadic(), "a function of this calling convention cannot be variadic")
	}
}

func (c *checker) functionAttachments(f *ir.Function) {
	for i, a := range f.Attachments() {
		n, repeated := a.Node, i > 0 && f.Attachments()[i-1].Kind == a.Kind
		switch a.Kind {
		case ir.MDProf:
			name := n.Operand(0)
			counted := name == ir.MDString("function_entry_count") || name == ir.MDString("synthetic_function_entry_count")
			c.require(!repeated && (counted && valueIn(n.Operand(1)) != nil || name == ir.MDString("unknown")),
				"a function's !prof must be one entry count")
		case ir.MDKCFIType:
			_, bits, _ := intOperand(n, 0)
			c.require(!repeated && n.NumOperands() == 1 && bits == 32, "a function's !kcfi_type must be one i32")
		}
	}
}

// structure checks that a block is phis, other instructions and a terminator, and that all that they
// mention exists.
func (c *checker) structure(b *ir.Block) {
	if c.at = b.Last(); b.Terminator() == nil {
		c.fail("block ", b, " does not end with a terminator")
	}
	c.usersArePlaced(b)
	for in := b.First(); in != nil; in = in.Next() {
		c.at = in
		c.require(in.HasShape(), "an operand or a type is missing, or there are too many")
		c.require(!in.IsTerminator() || in.Next() == nil, "a terminator must be last in its block")
		c.require(in.Op() != ir.Phi || in.Prev() == nil || in.Prev().Op() == ir.Phi, "phis must come first in their block")
		c.require(in.Type().IsVoid() || in.Type().IsFirstClass(), "an instruction cannot give this type")
		for i := range in.NumOperands() {
			c.operand(in, i)
		}
		for i := range in.NumSuccs() {
			_, isBlock := in.SuccUse(i).Value().(*ir.Block)
			c.require(isBlock, "the target of an edge must be a block")
		}
		c.usersArePlaced(in)
	}
}

// usersArePlaced catches an instruction that was made and then neither inserted nor erased.
func (c *checker) usersArePlaced(v ir.Value) {
	if c.hasNoStrays {
		return
	}
	for use := v.FirstUse(); use != nil; use = use.Next() {
		if user := use.Instr(); user != nil && user.Function() == nil {
			c.at = user
			c.fail(v, " is used by an instruction that is in no function")
		}
	}
}

func (c *checker) operand(in *ir.Instr, i int) {
	switch v := in.Operand(i).(type) {
	case *ir.Const:
		c.require(v.Kind() != ir.AsmConst || in.OperandUse(i).IsCallee(), "inline assembly can only be called")
		c.constant(v)
	case *ir.Function:
		c.require(!v.IsIntrinsic() || in.IsCall() && i >= in.NumArgs(), "an intrinsic's address cannot be taken")
		c.constant(v)
	case *ir.GlobalVar, *ir.Alias:
		c.constant(v.(ir.Constant))
	case *ir.MetadataValue:
		c.require(in.IsCall(), "only a call can take metadata")
		c.local(valueIn(v.Metadata()))
	case *ir.Block:
		c.require(in.IsTerminator(), "only a terminator can take a block")
		c.local(v)
	default:
		c.local(v)
		c.require(v.Type() != nil && v.Type().IsFirstClass(), "an operand gives no value")
	}
}

// local checks that a value, if it belongs to a function, belongs to this one.
func (c *checker) local(v ir.Value) {
	var home *ir.Function
	var erased bool
	switch v := v.(type) {
	case *ir.Instr:
		home, erased = v.Function(), v.IsErased()
	case *ir.Block:
		home, erased = v.Function(), v.IsErased()
	case *ir.Arg:
		home = v.Function()
	default:
		return
	}
	switch {
	case erased:
		c.fail(v, " has been erased")
	case home == nil:
		c.fail(v, " is in no function")
	case home != c.body.function:
		c.fail(v, " belongs to ", home)
	}
}

// edgeCount is what is known of the edges from one block to the block whose phis are being checked.
type edgeCount struct {
	to      *ir.Block
	edges   int
	phi     *ir.Instr // the last phi with an entry for these edges
	entries int       // how many it has
	value   ir.Value
}

// phis checks that each phi has one entry for each edge, and one value for each predecessor.
func (c *checker) phis(b *ir.Block) {
	if !b.HasPhis() {
		return
	}
	edges := 0
	for pred := range b.Preds() {
		c.local(pred)
		from := c.edges.At(pred)
		if from.to != b {
			*from = edgeCount{to: b}
		}
		from.edges++
		edges++
	}
	for phi := b.First(); phi.Op() == ir.Phi; phi = phi.Next() {
		c.at = phi
		for i, pred := range phi.IncomingBlocks() {
			c.local(pred)
			c.phiEntry(phi, phi.Operand(i), pred)
		}
		if phi.NumOperands() != edges {
			c.missingEntry(phi)
		}
	}
}

func (c *checker) phiEntry(phi *ir.Instr, v ir.Value, pred *ir.Block) {
	from := c.edges.At(pred)
	if from.to != phi.Block() {
		c.fail("a phi has an entry for ", pred, ", which does not branch to ", phi.Block())
	}
	if from.phi != phi {
		from.phi, from.entries, from.value = phi, 0, v
	}
	from.entries++
	if from.value != v {
		c.fail("a phi has two different values for ", pred)
	} else if from.entries > from.edges {
		c.fail("a phi has more entries for ", pred, " than there are edges from it")
	}
}

func (c *checker) missingEntry(phi *ir.Instr) {
	for pred := range phi.Block().Preds() {
		if from := c.edges.Get(pred); from.phi != phi || from.entries < from.edges {
			c.fail("a phi lacks an entry for an edge from ", pred)
		}
	}
}

func (c *checker) dominance(in *ir.Instr) {
	for i := range in.NumOperands() {
		def := ir.AsInstr(in.Operand(i))
		if def == nil || c.body.tree.DominatesUse(def, in.OperandUse(i)) {
			continue
		}
		if def == in && in.Op() != ir.Phi {
			c.fail("only a phi can use its own result")
		}
		c.fail("the definition of ", def, " does not dominate this use")
	}
}
