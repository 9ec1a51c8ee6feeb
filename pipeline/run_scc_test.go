package pipeline_test

import (
	"strings"
	"testing"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
)

// withSCCPass is the table with one more pass, named "p".
func withSCCPass(pass passes.SCCPass) pipeline.Table {
	return builtin.With(pipeline.Row{Name: "p", Level: pipeline.SCCLevel, New: pipeline.OnSCC(pass)})
}

func TestABrokenCycleIsVisitedInParts(t *testing.T) {
	cut := withSCCPass(func(scc []*ir.Function, _ *passes.Context) {
		if len(scc) == 2 {
			scc[1].Entry().First().Erase()
		}
	})
	expect(t, passesRun(t, cut, "p", `
		define void @f() { call void @g()  ret void }
		define void @g() { call void @f()  ret void }`), "p (@f, @g)*; p (@g); p (@f)")
}

// callsThroughSlot has an @f whose call of @g becomes direct under mem2reg.
const callsThroughSlot = `
	define void @f() {
		%slot = alloca ptr
		store ptr @g, ptr %slot
		%g = load ptr, ptr %slot
		call void %g()
		ret void
	}`

func TestANewCalleeGoesBeforeItsCaller(t *testing.T) {
	const input = callsThroughSlot + `define void @g() { store ptr @f, ptr null  ret void }`
	const want = "mem2reg @f*; mem2reg @g; mem2reg @f"
	expect(t, passesRun(t, builtin, "cgscc(function(mem2reg))", input), want)
	expect(t, passesRun(t, builtin, "cgscc(devirt<4>(function(mem2reg)))", input), want)
}

func TestANewCycleIsVisitedAsOne(t *testing.T) {
	expect(t, passesRun(t, builtin, "cgscc(no-op-cgscc,function(mem2reg))", callsThroughSlot+`
		define void @g() { call void @f()  ret void }
		define void @main() { call void @g()  ret void }`),
		"cgscc (@f); mem2reg @f*; cgscc (@g, @f); mem2reg @g; mem2reg @f; cgscc (@main); mem2reg @main")
}

// addHelper makes a new function, and stores its address at the start of f.
func addHelper(f *ir.Function) {
	m := f.Module()
	helper := m.NewFunction("helper", f.ValueType(), 0)
	m.Add(helper)
	helper.NewBlock("", nil).Append(ir.NewRet(m.Context, nil))
	f.Entry().InsertAtTop(ir.NewStore(helper, m.Global("slot"), 8))
}

const needsHelper = `
	@slot = global ptr null
	define void @f() { ret void }`

func TestANewFunctionIsVisitedAndThenItsMaker(t *testing.T) {
	once := withSCCPass(func(scc []*ir.Function, _ *passes.Context) {
		if f := scc[0]; f.Module().Function("helper") == nil {
			addHelper(f)
		}
	})
	expect(t, passesRun(t, once, "p", needsHelper), "p (@f)*; p (@helper); p (@f)")
}

func TestAPassThatAlwaysMakesFunctionsComesToAnEnd(t *testing.T) {
	always := withSCCPass(func(scc []*ir.Function, _ *passes.Context) { addHelper(scc[0]) })
	if visits := strings.Count(passesRun(t, always, "p", needsHelper), "p (@f)"); visits != 12 {
		t.Errorf("@f had %d turns, want 12", visits)
	}
}

func TestDevirtSeesACallThatInliningBroughtIn(t *testing.T) {
	const input = `
		@slot = global ptr null
		define void @g() { ret void }
		define void @apply() { %g = load ptr, ptr @slot  call void %g()  ret void }
		define void @f() { store ptr @g, ptr @slot  call void @apply()  ret void }`
	log := passesRun(t, builtin, "cgscc(devirt<4>(inline,function(early-cse)))", input)
	expect(t, log[strings.Index(log, "inline (@f)"):], "inline (@f)*; early-cse @f*; inline (@f)*; early-cse @f")
}

func TestDevirtRepeatsWhileCallsBecomeDirect(t *testing.T) {
	table := builtin.With(pipeline.Row{Name: "one", Level: pipeline.FunctionLevel, New: pipeline.OnFunction(func(f *ir.Function, _ *passes.Context) {
		for in := range f.Instrs() {
			if in.IsCall() && in.CalledFunction() == nil {
				in.SetCallee(f.Module().Function("g"))
				return
			}
		}
	})})
	const input = `
		declare void @g()
		define void @f(ptr %p) { call void %p()  call void %p()  ret void }`
	expect(t, passesRun(t, table, "devirt<9>(one)", input), "one @f*; one @f*; one @f")
	expect(t, passesRun(t, table, "devirt<0>(one)", input), "one @f*")
}
