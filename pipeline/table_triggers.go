package pipeline

import (
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/passes/inspect"
)

// The passes of the presets that act only on a trigger, by level and then in order of name.

func triggerRows() []Row {
	entryHooks := triggerRow(FunctionLevel, "ee-instrument", inspect.EntryHooks(false))
	entryHooks.New = func(a Args) passes.Pass {
		return lookFor(inspect.EntryHooks(a.Bool("post-inline")), FunctionLevel, entryHooks.Name, a)
	}
	return []Row{
		triggerRow(ModuleLevel, "alloc-token", inspect.AllocTokens),
		triggerRow(ModuleLevel, "annotation2metadata", inspect.Annotations),
		triggerRow(ModuleLevel, "canonicalize-aliases", inspect.AliasChains),
		triggerRow(ModuleLevel, "cg-profile", inspect.CallCounts),
		triggerRow(ModuleLevel, "cross-dso-cfi", inspect.CrossLibraryCFI),
		triggerRow(ModuleLevel, "expand-variadics", inspect.Variadics),
		triggerRow(ModuleLevel, "fatlto-cleanup", inspect.TypeTests),
		triggerRow(ModuleLevel, "forceattrs", inspect.ForcedAttributes),
		triggerRow(ModuleLevel, "globalsplit", inspect.TypeTests),
		triggerRow(ModuleLevel, "lowertypetests", inspect.TypeTests),
		triggerRow(ModuleLevel, "memprof-remove-attributes", inspect.MemoryProfile),
		triggerRow(ModuleLevel, "name-anon-globals", inspect.UnnamedGlobals),
		triggerRow(ModuleLevel, "openmp-opt", inspect.OpenMP),
		triggerRow(ModuleLevel, "pgo-icall-prom", inspect.CallTargets),
		triggerRow(ModuleLevel, "simplify-type-tests", inspect.TypeTests),
		triggerRow(ModuleLevel, "wholeprogramdevirt", inspect.TypeTests),
		triggerRow(SCCLevel, "coro-annotation-elide", inspect.ElidableCalls),
		triggerRow(SCCLevel, "openmp-opt-cgscc", inspect.OpenMP),
		triggerRow(FunctionLevel, "annotation-remarks", inspect.AnnotatedCode),
		triggerRow(FunctionLevel, "chr", inspect.ProfileSummary),
		entryHooks,
		triggerRow(FunctionLevel, "inject-tli-mappings", inspect.VectorLibrary),
	}
}

func triggerRow(level Level, name string, trigger inspect.Trigger) Row {
	return Row{
		Name: name, Level: level, New: func(a Args) passes.Pass { return lookFor(trigger, level, name, a) },
		Summary: "Has nothing to do here unless given " + trigger.What + ".",
		Weaker:  "Only checks for that, and warns if there is work.",
	}
}

// lookFor remarks on an absent trigger only if the user named the pass: a preset would do so many times for each function.
func lookFor(trigger inspect.Trigger, level Level, name string, a Args) passes.Pass {
	check := func(m *ir.Module, functions []*ir.Function, cx *passes.Context) {
		if trigger.IsIn(m, functions) {
			cx.Warn(name + " is not implemented, so it is skipped, though the module has " + trigger.What)
		} else if a.PresetLevel() == "" && len(functions) > 0 {
			cx.Missed(functions[0], "nothing to do here: this pass acts only on %v", trigger.What)
		}
	}
	switch level {
	case ModuleLevel:
		return passes.ModulePass(func(m *ir.Module, cx *passes.Context) { check(m, m.Functions(), cx) })
	case SCCLevel:
		return passes.SCCPass(func(scc []*ir.Function, cx *passes.Context) { check(scc[0].Module(), scc, cx) })
	}
	return passes.FunctionPass(func(f *ir.Function, cx *passes.Context) { check(f.Module(), []*ir.Function{f}, cx) })
}
