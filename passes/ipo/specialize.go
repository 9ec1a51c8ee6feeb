// Function specialization, or procedure cloning (Cooper, Hall and Kennedy, 1993). The calls that pass a large
// function the same constants get a private copy of it, and constant propagation then does the rest.

package ipo

import (
	"slices"
	"strconv"

	"github.com/optplay/optplay/analysis/cost"
	"github.com/optplay/optplay/analysis/facts"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/intrinsic"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/passes/edit/globals"
)

const (
	maxSpecializationRounds = 10
	minSpecializedSize      = 500 // the inliner looks after smaller functions
	copiesPerFunction       = 3   // on average
	maxGrowthFactor         = 3
	// A copy is worth it if it lets calls be inlined, or else if it saves these shares of the function's size.
	minInliningBonus  = 300
	minSizePercent    = 20
	minLatencyPercent = 20
)

type specializer struct {
	*passes.Context
	module *ir.Module
	growth map[*ir.Function]int // the size of the copies made of each
	isCopy map[*ir.Function]bool
}

// specialization is a function with constants for some of its arguments.
type specialization struct {
	function  *ir.Function
	constants []ir.Constant // nil for the other arguments
	calls     []*ir.Instr
	size      int
	score     int
}

// specialize makes the best copies, and reports whether there were any.
func (s *specializer) specialize() bool {
	var all []*specialization
	allowed, each := 0, s.Setting("funcspec-max-clones", copiesPerFunction)
	for _, f := range s.module.Functions() {
		if found := s.worthwhileFor(f); len(found) > 0 {
			all, allowed = append(all, found...), allowed+each
		}
	}
	best := slices.Clone(all)
	slices.SortStableFunc(best, func(a, b *specialization) int { return b.score - a.score })
	best = best[:min(allowed, len(best))]
	for _, spec := range all {
		if slices.Contains(best, spec) {
			s.apply(spec)
		}
	}
	for _, spec := range best {
		if f := spec.function; f.Module() != nil && f.Linkage().IsLocal() && isOnlyCalledByItself(f) {
			s.Did(f, "%v is removed: all its calls now go to copies", f)
			s.DropAll(f)
			f.DeleteBody()
			f.Erase()
		}
	}
	return len(best) > 0
}

func isOnlyCalledByItself(f *ir.Function) bool {
	isElsewhere := func(call *ir.Instr) bool { return call.Function() != f }
	return globals.OnlyCalledDirectly(f) && !slices.ContainsFunc(slices.Collect(f.Users()), isElsewhere)
}

func (s *specializer) worthwhileFor(f *ir.Function) []*specialization {
	if s.isCopy[f] || f.IsDeclaration() {
		return nil
	}
	found := specializationsOf(f)
	if len(found) == 0 || !mayBeCopied(f) {
		return nil
	}
	isForced := s.Setting("force-specialization", 0) != 0
	size, prices := 0, cost.For(f)
	for in := range f.Instrs() {
		size += prices.Size(in)
	}
	if size == 0 || (!isForced && size < s.Setting("funcspec-min-function-size", minSpecializedSize)) {
		return nil
	}
	return slices.DeleteFunc(found, func(spec *specialization) bool {
		saved := savingsOf(spec, s.Context)
		spec.size, spec.score = size-saved.size, saved.inlining
		if isForced || saved.inlining > minInliningBonus {
			return false
		}
		savesEnough := saved.size >= size*minSizePercent/100 && saved.latency >= size*minLatencyPercent/100
		if !savesEnough || (s.growth[f]+spec.size)/size > maxGrowthFactor {
			s.Missed(spec.calls[0], "%v is not copied for this call's constants: that would save %v of its size of %v", f, saved.size, size)
			return true
		}
		spec.score += max(saved.size, saved.latency)
		return false
	})
}

func mayBeCopied(f *ir.Function) bool {
	forbidding := []ir.AttrKind{
		ir.AttrNoDuplicate, ir.AttrAlwaysInline, ir.AttrOptSize, ir.AttrMinSize, ir.AttrOptNone, ir.AttrNaked, ir.AttrPresplitCoroutine,
	}
	if f.IsInterposable() || slices.ContainsFunc(forbidding, f.HasAttr) {
		return false
	}
	for in := range f.Instrs() {
		isUnique := in.IsCall() && (in.HasFnAttr(ir.AttrNoDuplicate) || in.Intrinsic() == intrinsic.Localescape)
		if isUnique || in.Block().Address() != nil {
			return false
		}
	}
	return true
}

// specializationsOf groups the calls from other functions by the constants that they pass.
func specializationsOf(f *ir.Function) (found []*specialization) {
	const maxConsidered = 64 // each costs a walk of the function
	for u := range f.Uses() {
		call := u.Instr()
		if !u.IsCallee() || call.CalledFunction() != f || call.Function() == f || call.HasFnAttr(ir.AttrMinSize) {
			continue
		}
		constants := usefulConstants(call)
		if i := slices.IndexFunc(found, func(spec *specialization) bool { return slices.Equal(spec.constants, constants) }); i >= 0 {
			found[i].calls = append(found[i].calls, call)
		} else if constants != nil && len(found) < maxConsidered {
			found = append(found, &specialization{function: f, constants: constants, calls: []*ir.Instr{call}})
		}
	}
	return found
}

// usefulConstants is nil if a call passes none. The address of a variable says nothing of its content.
func usefulConstants(call *ir.Instr) (constants []ir.Constant) {
	params := call.CalledFunction().Args()
	for i, param := range params {
		c, isConstant := call.Operand(i).(ir.Constant)
		isCopied := param.Attrs().Has(ir.AttrByVal) || param.Attrs().Has(ir.AttrInAlloca) || param.Attrs().Has(ir.AttrPreallocated)
		if !isConstant || ir.IsUndefOrPoison(c) || !param.HasUses() || isCopied || c.Type().IsVector() || c.Type().IsArray() {
			continue
		}
		if g, ok := facts.UnderlyingObject(c).(*ir.GlobalVar); ok && !g.IsReadOnly() {
			continue
		}
		if constants == nil {
			constants = make([]ir.Constant, len(params))
		}
		constants[i] = c
	}
	return constants
}

func (s *specializer) apply(spec *specialization) {
	f := spec.function
	fresh := privateCopy(f, f.Name()+".specialized."+strconv.Itoa(len(s.isCopy)+1))
	s.isCopy[fresh] = true
	s.growth[f] += spec.size
	s.Did(f, "%v is a copy of %v for the constants that %v of its calls pass", fresh, f, len(spec.calls))
	for _, call := range spec.calls {
		call.SetCallee(fresh)
	}
	for in := range fresh.Instrs() {
		if in.CalledFunction() == f && handsOnConstants(in, spec.constants) {
			in.SetCallee(fresh)
		}
	}
}

// handsOnConstants reports whether a recursive call in a copy passes the constants that the copy is for.
func handsOnConstants(call *ir.Instr, constants []ir.Constant) bool {
	for i, c := range constants {
		if arg := call.Operand(i); c != nil && arg != ir.Value(c) && arg != ir.Value(call.Function().Args()[i]) {
			return false
		}
	}
	return true
}

func privateCopy(f *ir.Function, name string) *ir.Function {
	m := f.Module()
	fresh := m.NewFunction(name, f.ValueType(), f.Type().AddrSpace())
	m.Add(fresh)
	props := f.Props()
	props.Comdat = nil
	fresh.SetProps(props)
	fresh.SetLinkage(ir.InternalLinkage)
	fresh.SetCallConv(f.CallConv())
	fresh.SetGC(f.GC())
	fresh.SetAttrs(f.Attrs())
	fresh.SetMetadata(ir.MDProf, f.Metadata(ir.MDProf))
	for _, extra := range [...]ir.FunctionExtra{ir.Personality, ir.PrefixData, ir.PrologueData} {
		fresh.SetExtra(extra, f.Extra(extra))
	}
	clones := edit.Clones{}
	for i, arg := range f.Args() {
		fresh.Args()[i].SetName(arg.Name())
		clones[arg] = fresh.Args()[i]
	}
	clones.Blocks(slices.Collect(f.Blocks()), "", fresh, nil)
	edit.CopySubprogram(f, fresh)
	return fresh
}
