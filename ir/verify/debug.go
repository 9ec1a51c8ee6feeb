// Debug information in code: locations and records must belong to the function that they are in.

package verify

import (
	"slices"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/debuginfo"
	"github.com/optplay/optplay/ir/intrinsic"
)

// debugInfo checks the debug information of a whole module, and every node that can be reached.
func (c *checker) debugInfo() {
	walk := nodeWalk{checker: c}
	c.owner, c.at = nil, nil
	c.require(all(c.module.Named("llvm.dbg.cu"), func(n *ir.MDNode) bool { return debuginfo.Is(n, "DICompileUnit") }),
		"!llvm.dbg.cu must list compile units")
	for _, named := range c.module.NamedMetadata() {
		for _, n := range named.Nodes {
			walk.from(n)
		}
	}
	described := map[*ir.MDNode]*ir.Function{}
	for _, g := range c.module.Globals() {
		c.owner, c.at = g, nil
		f, isFunction := g.(*ir.Function)
		for _, a := range g.Attachments() {
			c.require(a.Kind != ir.MDDbg || isFunction || debuginfo.Is(a.Node, "DIGlobalVariableExpression"),
				"a variable's !dbg must be a !DIGlobalVariableExpression")
			walk.from(a.Node)
		}
		if !isFunction {
			continue
		}
		if subprogram := f.Metadata(ir.MDDbg); subprogram != nil && !f.IsDeclaration() {
			if other := described[subprogram]; other != nil {
				c.fail("its !DISubprogram also describes ", other)
			}
			described[subprogram] = f
		}
		walk.function(f)
		c.debugInfoOf(f)
	}
}

func (c *checker) debugInfoOf(f *ir.Function) {
	c.at, c.body = nil, bodyFacts{function: f}
	subprogram := f.Metadata(ir.MDDbg)
	if subprogram != nil {
		c.require(subprogram.IsDistinct() != f.IsDeclaration(), "a definition's !dbg must be distinct, and a declaration's must not")
		c.require(f.IsDeclaration() || debuginfo.Is(subprogram, "DISubprogram"), "a function's !dbg must be a !DISubprogram")
		c.require(len(f.Attachments()) == 1 || f.Attachments()[1].Kind != ir.MDDbg || f.IsDeclaration(), "a function can have only one !dbg")
	}
	d := debugCheck{checker: c, subprogram: subprogram}
	for b := f.Entry(); b != nil; b = b.Next() {
		for in := b.First(); in != nil; in = in.Next() {
			c.at = in
			d.instr(in)
		}
	}
}

// debugCheck holds what is known of one function's debug information.
type debugCheck struct {
	*checker
	subprogram *ir.MDNode
	last       *ir.MDNode            // the last location found good; runs of instructions share one
	parameters map[uint64]*ir.MDNode // the variables of the function's own parameters, by number
}

func (d *debugCheck) instr(in *ir.Instr) {
	if loc := in.DebugLoc(); loc != nil {
		d.location(loc)
	} else if d.subprogram != nil && in.IsCall() {
		callee := in.CalledFunction()
		d.require(callee == nil || callee.IsDeclaration() || callee.IsInterposable() || callee.Metadata(ir.MDDbg) == nil,
			"a call that could be inlined needs a !dbg location, since both functions have debug info")
	}
	for _, a := range in.Attachments() {
		switch a.Kind {
		case ir.MDLoop:
			for _, md := range a.Node.Operands() {
				if debuginfo.Is(md, "DILocation") {
					d.location(md.(*ir.MDNode))
				}
			}
		case ir.MDAssignID:
			d.require(debuginfo.Is(a.Node, "DIAssignID") && (in.Op() == ir.Alloca || in.Op() == ir.Store || mayStore(in)),
				"!DIAssignID must be a node of that class, on an alloca or on something that stores")
		}
	}
	for _, r := range in.Records() {
		d.require(in.Op() != ir.Phi, "a debug record cannot stand before a phi")
		d.record(r.Spec())
	}
}

// mayStore reports whether the instruction is a call of an intrinsic that writes memory.
func mayStore(in *ir.Instr) bool { return in.Intrinsic() != intrinsic.None && in.MayWriteMemory() }

func (d *debugCheck) location(loc *ir.MDNode) {
	if loc == d.last {
		return
	}
	d.require(debuginfo.Is(loc, "DILocation"), "a source location must be a !DILocation")
	if d.subprogram != nil && debuginfo.Subprogram(debuginfo.Outermost(loc)) != d.subprogram {
		d.fail("the location ", loc, " belongs to another function")
	}
	d.require(debuginfo.Int(loc, "atomGroup") == 0 || debuginfo.Int(debuginfo.Subprogram(loc), "keyInstructions") != 0,
		"a location can have an atomGroup only if its function has keyInstructions")
	d.last = loc
}

func (d *debugCheck) record(r ir.RecordSpec) {
	d.require(r.Loc != nil, "a debug record needs a location")
	d.location(r.Loc)
	if r.Kind == ir.LabelRecord {
		d.require(debuginfo.Is(r.Variable, "DILabel"), "#dbg_label takes a !DILabel")
	} else {
		d.variableRecord(r)
	}
	d.require(debuginfo.Subprogram(r.Variable) == debuginfo.Subprogram(r.Loc),
		"a debug record's location is not in the function of its variable or label")
}

func (d *debugCheck) variableRecord(r ir.RecordSpec) {
	d.require(debuginfo.Is(r.Variable, "DILocalVariable") && debuginfo.Is(r.Expr, "DIExpression"),
		"a debug record takes a !DILocalVariable and a !DIExpression")
	d.require(r.Kind != ir.AssignRecord || debuginfo.Is(r.AssignID, "DIAssignID") && debuginfo.Is(r.AddressExpr, "DIExpression"),
		"#dbg_assign takes a !DIAssignID, and a !DIExpression for its address")
	d.require(!slices.Contains(r.Values, nil), "a debug record lacks a value")
	for _, v := range r.Values {
		d.local(v)
		d.require(r.Kind != ir.DeclareRecord || r.ArgList || v.Type().IsPointer() || v.Type().IsInt() || v.Type().Kind() == ir.MetadataType,
			"#dbg_declare takes an address")
	}
	d.local(r.Address)
	if r.Expr.NumOperands() > 0 && debuginfo.Int(r.Variable, "flags")&artificial == 0 {
		d.fragment(r.Variable, r.Expr)
	}
	if number := debuginfo.Int(r.Variable, "arg"); number != 0 && d.subprogram != nil && debuginfo.Node(r.Loc, "inlinedAt") == nil {
		if d.parameters == nil {
			d.parameters = map[uint64]*ir.MDNode{}
		}
		d.require(d.parameters[number] == nil || d.parameters[number] == r.Variable, "two variables claim to be the same parameter")
		d.parameters[number] = r.Variable
	}
}

func (c *checker) fragment(variable, expr *ir.MDNode) {
	offset, size, isFragment := debuginfo.Fragment(expr)
	if !isFragment {
		return
	}
	if whole, known := debuginfo.VariableBits(variable); known && (offset+size > whole || size == whole) {
		c.fail(expr, " must describe a part of its variable, which has ", int(whole), " bits")
	}
}
