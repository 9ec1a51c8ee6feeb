// The module's outline: globals, the constants in them, and module flags.

package verify

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/ir"
)

// code checks all but debug information.
func (c *checker) code() {
	c.hasNoStrays = !c.module.MayHaveStrays()
	for _, g := range c.module.Globals() {
		c.global(g)
		c.usersArePlaced(g)
		switch g := g.(type) {
		case *ir.Function:
			c.function(g)
		case *ir.GlobalVar:
			c.variable(g)
		case *ir.Alias:
			c.alias(g)
		}
	}
	c.owner, c.at = nil, nil
	c.moduleFlags()
	for _, name := range []string{"llvm.ident", "llvm.commandline"} {
		for _, n := range c.module.Named(name) {
			if n.NumOperands() != 1 || !isString(n.Operand(0)) {
				c.fail("an entry of !", name, " must be one string, not ", n)
			}
		}
	}
}

func (c *checker) global(g ir.Global) {
	c.owner, c.at = g, nil
	props := g.Props()
	linkage, onlyDeclared := props.Linkage, g.IsDeclaration() || props.Linkage == ir.AvailableExternallyLinkage
	_, isVariable := g.(*ir.GlobalVar)
	c.require(!g.IsDeclaration() || linkage == ir.ExternalLinkage || linkage == ir.ExternWeakLinkage,
		"a declaration's linkage must be external or extern_weak")
	c.require(linkage != ir.AppendingLinkage || isVariable && g.ValueType().IsArray(), "only an array variable can be appending")
	c.require(linkage != ir.CommonLinkage || isVariable, "only a variable can be common")
	c.require(!linkage.IsLocal() || props.Visibility == ir.DefaultVisibility, "a local global must have default visibility")
	c.require(props.Align == 0 || isPowerOfTwo(props.Align) && props.Align <= maxAlign, "an alignment must be a power of two up to 2^32")
	c.require(props.Comdat == nil || !onlyDeclared, "a declaration cannot be in a comdat")
	c.require(props.DLLStorage != ir.DLLExport || props.Visibility != ir.HiddenVisibility, "a dllexport global cannot be hidden")
	if props.DLLStorage == ir.DLLImport {
		c.require(props.Visibility == ir.DefaultVisibility && !props.DSOLocal, "a dllimport global must have default visibility and not be dso_local")
		c.require(onlyDeclared, "a dllimport global cannot be defined here")
	}
	if props.Comdat != nil && c.module != nil && c.module.Target().IsCOFF() {
		key := c.module.Global(props.Comdat.Name)
		c.require(key == nil || key.Linkage() != ir.PrivateLinkage,
			"on Windows, the global that names a comdat cannot be private")
	}
	c.globalAttachments(g)
}

func (c *checker) globalAttachments(g ir.Global) {
	if n := g.Metadata(ir.MDAssociated); n != nil {
		other := valueIn(n.Operand(0))
		c.require(n.NumOperands() == 1 && other != nil && other.Type().IsPointer(), "!associated must hold one pointer")
		c.require(ir.StripPointerCasts(other) != g, "a global cannot be !associated with itself")
	}
	if n := g.Metadata(ir.MDAbsoluteSymbol); n != nil {
		c.ranges(ir.MDAbsoluteSymbol, n, g.Type().IntPtrType())
	}
	for _, a := range g.Attachments() {
		if a.Kind == ir.MDImplicitRef {
			other, _ := valueIn(a.Node.Operand(0)).(ir.Constant)
			c.require(a.Node.NumOperands() == 1 && other != nil && other.Type().IsPointer() && other != g,
				"!implicit.ref must hold one pointer to another global")
		}
	}
}

func (c *checker) variable(g *ir.GlobalVar) {
	t, content := g.ValueType(), g.Initializer()
	c.require(!t.IsScalable(), "a global variable cannot hold a scalable type")
	c.require(!holdsTargetType(t, mayBeGlobal), "a global variable cannot hold this target type")
	if content != nil {
		c.require(content.Type() == t, "the initializer's type is not the variable's")
		c.require(t.IsSized(), "an initializer must have a size")
		c.constant(content)
	}
	if g.Linkage() == ir.CommonLinkage {
		c.require(ir.IsZero(content) && !g.IsReadOnly(), "a common variable must be writable and start as zero")
		c.require(g.Props().Comdat == nil, "a common variable cannot be in a comdat")
	}
	switch g.Name() {
	case "llvm.global_ctors", "llvm.global_dtors":
		if entry := c.specialList(g); entry != nil {
			fields := entry.Fields()
			c.require(entry.IsStruct() && len(fields) == 3 && fields[0] == t.Context().Int(32) && fields[2].IsPointer() &&
				fields[1] == t.Context().Pointer(t.Context().Layout().ProgramAddrSpace()), "each entry must be { i32, ptr, ptr }")
		}
	case "llvm.used", "llvm.compiler.used":
		if entry := c.specialList(g); entry != nil {
			c.require(entry.IsPointer(), "each entry must be a pointer")
			c.usedList(ir.AsConst(content))
		}
	}
}

// specialList checks a variable whose name has a meaning, and returns the type of its entries, if it has any.
func (c *checker) specialList(g *ir.GlobalVar) *ir.Type {
	c.require(g.IsDeclaration() || g.Linkage() == ir.AppendingLinkage, "this variable must be appending")
	c.require(!g.HasUses(), "this variable cannot be used")
	if !g.ValueType().IsArray() {
		return nil
	}
	return g.ValueType().Elem()
}

func (c *checker) usedList(list *ir.Const) {
	if list == nil {
		return
	}
	c.require(list.Kind() == ir.AggregateConst, "each entry must be a global that has a name")
	for _, entry := range list.Operands() {
		g, isGlobal := ir.StripPointerCasts(entry).(ir.Global)
		c.require(isGlobal && g.Name() != "", "each entry must be a global that has a name")
	}
}

// mayBeGlobal and mayBeLocal say which target types can be in a global variable, and on the stack.
func mayBeGlobal(name string) bool {
	return strings.HasPrefix(name, "spirv.") || strings.HasPrefix(name, "dx.") || name == "amdgcn.named.barrier"
}

func mayBeLocal(name string) bool {
	return strings.HasPrefix(name, "spirv.") || strings.HasPrefix(name, "dx.") || strings.HasPrefix(name, "llvm.test.") ||
		name == "aarch64.svcount" || name == "riscv.vector.tuple"
}

// holdsTargetType reports whether t is, or is an array or a struct of, a target type that is not
// allowed. It does not look into structs within structs, which would cost more than it is worth.
func holdsTargetType(t *ir.Type, allowed func(name string) bool) bool {
	forbidden := func(t *ir.Type) bool {
		for t.IsArray() {
			t = t.Elem()
		}
		return t.Kind() == ir.TargetType && !allowed(t.Name())
	}
	return forbidden(t) || t.IsStruct() && slices.ContainsFunc(t.Fields(), forbidden)
}

func (c *checker) alias(a *ir.Alias) {
	linkage, target := a.Linkage(), a.Target()
	c.require(linkage != ir.ExternWeakLinkage && (!a.IsIFunc() || linkage != ir.AvailableExternallyLinkage),
		"an alias or an ifunc cannot have this linkage")
	c.require(target != nil && target.Type() == a.Type(), "the target must be a pointer of the same type")
	c.constant(target)
	if a.IsIFunc() {
		resolver, _ := aliasedObject(target).(*ir.Function)
		c.require(resolver != nil && !resolver.IsDeclaration() && resolver.Linkage() != ir.AvailableExternallyLinkage,
			"an ifunc's resolver must be a function that is defined here")
		c.require(resolver.ResultType().IsPointer(), "an ifunc's resolver must return a pointer")
		c.require(a.Metadata(ir.MDDbg) == nil && a.Metadata(ir.MDProf) == nil, "an ifunc cannot have !dbg or !prof")
		return
	}
	_, isGlobal := target.(ir.Global)
	c.require(isGlobal || ir.AsOperator(target) != nil, "an alias must point to a global, or to an expression")
	c.aliasee(a)
}

// aliasedObject follows casts and aliases, as far as is reasonable.
func aliasedObject(v ir.Value) ir.Value {
	for range 100 {
		v = ir.StripPointerCasts(v)
		a, isAlias := v.(*ir.Alias)
		if !isAlias || a.IsIFunc() || a.Target() == nil {
			break
		}
		v = a.Target()
	}
	return v
}

// aliasee checks all that an alias leads to, through expressions and other aliases.
func (c *checker) aliasee(a *ir.Alias) {
	external := a.Linkage() == ir.AvailableExternallyLinkage
	visited := map[ir.Constant]bool{}
	for work := []ir.Constant{a.Target()}; len(work) > 0; work = work[1:] {
		if visited[work[0]] {
			continue
		}
		visited[work[0]] = true
		g, isGlobal := work[0].(ir.Global)
		c.require(!external || isGlobal && g.Linkage() == a.Linkage(), "an available_externally alias must point to a global that is too")
		if !isGlobal {
			work = append(work, ir.AsConst(work[0]).Operands()...)
			continue
		}
		c.require(external || !g.IsDeclaration() && g.Linkage() != ir.AvailableExternallyLinkage, "an alias must point to a definition")
		if next, isAlias := g.(*ir.Alias); isAlias && !next.IsIFunc() && next.Target() != nil {
			c.require(next != a, "aliases form a cycle")
			c.require(!next.IsInterposable(), "an alias cannot point to an alias that the linker may replace")
			work = append(work, next.Target())
		}
	}
}

// constant checks a constant and those in it. The parser bounds their depth.
func (c *checker) constant(v ir.Constant) {
	k, isConst := v.(*ir.Const)
	if !isConst {
		if v.(ir.Global).Module() != c.module {
			c.fail(v, " is not in this module")
		}
		return
	}
	c.require(c.module == nil || k.Type().Context() == c.module.Context, "a constant comes from another module")
	if k.NumOperands() == 0 || !c.isNew(k.ID()) {
		return
	}
	for i, operand := range k.Operands() {
		c.constant(operand)
		if (k.Kind() == ir.AggregateConst || k.Kind() == ir.SplatConst) && operand.Type() != k.Type().Member(i) {
			c.fail("element ", i, " of a constant of type ", k.Type(), " has type ", operand.Type())
		}
	}
	switch k.Kind() {
	case ir.AggregateConst:
		c.require(uint64(k.NumOperands()) == k.Type().Len(), "a constant has the wrong number of elements")
	case ir.ExprConst:
		c.expression(k)
	case ir.BlockAddressConst:
		c.require(ir.Value(k.Block().Function()) == k.Operand(0), "a blockaddress names a block that is not in its function")
	}
}

func (c *checker) expression(k *ir.Const) {
	switch op := k.Op(); {
	case op.IsCast():
		c.cast(op, k.Operand(0).Type(), k.Type())
	case op == ir.GetElementPtr:
		c.address(k)
	case op.IsBinary():
		c.require(op == ir.Add || op == ir.Sub || op == ir.Xor, "a constant expression cannot have this opcode")
		c.arithmetic(k)
	}
}

// How module flags are merged when modules are linked.
const (
	mergeRequire      = 3
	mergeAppend       = 5
	mergeAppendUnique = 6
	mergeMax          = 7
	mergeMin          = 8
)

func (c *checker) moduleFlags() {
	values := map[ir.Metadata]ir.Metadata{}
	var requirements []*ir.MDNode
	for _, flag := range c.module.Named("llvm.module.flags") {
		merge, _, _ := intOperand(flag, 0)
		key, value := flag.Operand(1), flag.Operand(2)
		if flag.NumOperands() != 3 || merge < 1 || merge > mergeMin || !isString(key) {
			c.fail("a module flag must be a behaviour from 1 to 8, a name and a value, not ", flag)
		}
		if !flagValueFits(merge, key, value) {
			c.fail("a module flag has the wrong sort of value: ", flag)
		}
		if _, repeated := values[key]; merge == mergeRequire {
			requirements = append(requirements, flag.NodeAt(2))
		} else if values[key] = value; repeated {
			c.fail("a module flag is given twice: ", flag)
		}
	}
	for _, wanted := range requirements {
		if value, given := values[wanted.Operand(0)]; !given || value != wanted.Operand(1) {
			c.fail("a module flag requires ", wanted, ", which is not so")
		}
	}
	_, platform := values[ir.MDString("aarch64-elf-pauthabi-platform")]
	_, version := values[ir.MDString("aarch64-elf-pauthabi-version")]
	c.require(platform == version, "the module flags for the pauthabi platform and version go together")
}

func flagValueFits(merge uint64, key, value ir.Metadata) bool {
	node, _ := value.(*ir.MDNode)
	number, isNumber := ir.MDAsInt(value)
	switch {
	case merge == mergeRequire:
		return node != nil && node.NumOperands() == 2 && isString(node.Operand(0))
	case key == ir.MDString("CG Profile"):
		return node != nil && all(node.Operands(), isProfiledCall)
	case merge == mergeAppend || merge == mergeAppendUnique:
		return node != nil
	case merge == mergeMin:
		return isNumber && !number.IsNegative()
	case merge == mergeMax || key == ir.MDString("wchar_size") || key == ir.MDString("SemanticInterposition"):
		return isNumber
	}
	return true
}

// isProfiledCall reports whether md is a caller, a callee and a count.
func isProfiledCall(md ir.Metadata) bool {
	n, _ := md.(*ir.MDNode)
	return n != nil && n.NumOperands() == 3 && isInt(n.Operand(2)) && all(n.Operands()[:2], func(end ir.Metadata) bool {
		wrapped, isValue := end.(*ir.ValueMD)
		if !isValue || wrapped.Value() == nil {
			return isValue || end == nil
		}
		_, isFunction := ir.StripPointerCasts(wrapped.Value()).(*ir.Function)
		return isFunction
	})
}
