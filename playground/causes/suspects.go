package causes

// The usual suspects. Each is nil unless the input has what it takes.

import (
	"slices"
	"strings"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
	"github.com/optplay/optplay/passes/edit"
	"github.com/optplay/optplay/pipeline"
)

// scene is an experiment, parsed.
type scene struct {
	Experiment
	module   *ir.Module
	pipeline *pipeline.Pipeline
	steps    []*pipeline.Step // its transformations
}

func (s scene) functions() []*ir.Function {
	return pipeline.Unit{Level: pipeline.ModuleLevel, Module: s.module}.Functions()
}

// marked lists the functions that have an attribute.
func (s scene) marked(kind ir.AttrKind) (names []string) {
	printer := print.New(s.module)
	for _, f := range s.functions() {
		if f.HasAttr(kind) {
			names = append(names, printer.Ref(f))
		}
	}
	return names
}

func (s scene) hasLoop(chosen func(*analysis.Loop) bool) bool {
	return slices.ContainsFunc(s.functions(), func(f *ir.Function) bool {
		return slices.ContainsFunc(new(analysis.Cache).Loops(f).PreOrder(), chosen)
	})
}

// named gives the transformations with one of some names.
func (s scene) named(names ...string) []*pipeline.Step {
	return slices.DeleteFunc(slices.Clone(s.steps), func(step *pipeline.Step) bool { return !slices.Contains(names, step.Name) })
}

// unprepared gives those of some steps that the user named, and that come before any pass that would prepare the IR for them.
func (s scene) unprepared(steps []*pipeline.Step, preparers ...string) (found []*pipeline.Step) {
	for step := range s.pipeline.All() {
		if slices.Contains(preparers, step.Name) {
			break // even if it is switched off, which the user then meant
		}
		if len(steps) > 0 && step == steps[0] {
			if steps = steps[1:]; step.Preset == "" {
				found = append(found, step)
			}
		}
	}
	return found
}

func namesOf(steps []*pipeline.Step) (names []string) {
	for _, step := range steps {
		if !slices.Contains(names, step.Name) {
			names = append(names, step.Name)
		}
	}
	return names
}

// inserting completes a suspect with the first of some spellings of a pass that can stand at a place in the pipeline.
func (s scene) inserting(it suspect, at int, spellings ...string) *suspect {
	for _, spelling := range spellings {
		it.insertAt, it.insertion = at, spelling+","
		fixed := s.fixed(&it).Passes
		if _, err := s.Parse(fixed); err == nil {
			it.advice = "-passes='" + strings.ReplaceAll(fixed, "'", `'\''`) + "'"
			return &it
		}
	}
	return nil
}

func isSkippedForOptNone(step *pipeline.Step) bool {
	return step.Level >= pipeline.FunctionLevel && !step.Row.Required
}

func (s scene) optNone() *suspect {
	names := s.marked(ir.AttrOptNone)
	if names == nil {
		return nil
	}
	subject := list(names) + " is marked optnone, so passes skip it."
	if len(names) > 1 {
		subject = list(names) + " are marked optnone, so passes skip them."
	}
	return &suspect{
		victims: namesOf(s.steps), hidesOthers: true,
		message: func(string) string { return subject + " clang adds that at -O0." },
		action:  "Remove optnone", advice: "clang -Xclang -disable-O0-optnone",
		editIR: func(text string) string { return withoutAttribute(text, "optnone", "") },
	}
}

func (s scene) noInline() *suspect {
	inliners := s.named("inline")
	if inliners == nil {
		return nil
	}
	var callees []string
	printer, seen := print.New(s.module), map[*ir.Function]bool{}
	for _, f := range s.functions() {
		for in := range f.Instrs() {
			if callee := in.CalledFunction(); callee != nil && !callee.IsDeclaration() && !seen[callee] && in.HasFnAttr(ir.AttrNoInline) {
				seen[callee], callees = true, append(callees, printer.Ref(callee))
			}
		}
	}
	if callees == nil {
		return nil
	}
	return &suspect{
		victims: namesOf(inliners),
		message: func(string) string {
			return "Nothing is inlined, because noinline forbids it for " + list(callees) + ". clang adds that at -O0."
		},
		action: "Remove noinline", advice: "clang -O1 -Xclang -disable-llvm-passes",
		// optnone is not valid without it.
		editIR: func(text string) string { return withoutAttribute(text, "noinline", "optnone") },
	}
}

func (s scene) memory() *suspect {
	victims := s.unprepared(s.steps, "mem2reg", "sroa")
	promoter := s.promoter()
	if victims == nil || promoter == "" {
		return nil
	}
	it := suspect{
		victims: namesOf(victims), action: "Run " + promoter + " first",
		message: func(victims string) string {
			return "Values are still in memory, where " + victims + " cannot follow them. " + promoter + " makes SSA values of them."
		},
	}
	// The first name picks the level of the whole pipeline, and that must not get in the others' way.
	switch first := s.pipeline.Steps[0]; {
	case first.Name == "function" && first.Implicit && len(s.pipeline.Steps) == 1:
		return s.inserting(it, 0, promoter, "function("+promoter+")")
	case strings.HasPrefix(s.Passes, "function("):
		return s.inserting(it, len("function("), promoter)
	}
	return s.inserting(it, 0, "function("+promoter+")")
}

// promoter names the simplest pass that takes the module's local variables out of memory, if any might.
func (s scene) promoter() (name string) {
	for _, f := range s.functions() {
		for alloca := range f.Entry().Instrs() {
			if alloca.Op() != ir.Alloca {
				continue
			}
			if _, blocker := edit.ClassifyUses(alloca); blocker == nil {
				name = "mem2reg"
			} else if alloca.ElemType().IsAggregate() {
				return "sroa"
			}
		}
	}
	return name
}

func (s scene) rotation() *suspect {
	victims := s.unprepared(s.named("licm", "loop-fusion", "loop-idiom", "loop-interchange", "loop-unroll", "loop-unroll-full", "loop-vectorize"), "loop-rotate")
	testsAtTop := func(l *analysis.Loop) bool {
		return l.IsExiting(l.Header()) && !slices.ContainsFunc(l.Latches(), l.IsExiting)
	}
	if victims == nil || !s.hasLoop(testsAtTop) {
		return nil
	}
	it := suspect{
		victims: namesOf(victims), action: "Run loop-rotate first",
		message: func(victims string) string {
			return "A loop is not rotated: it tests at the top, so its body is not sure to run. That holds " + victims + " back."
		},
	}
	if first := victims[0]; first.Level != pipeline.LoopLevel {
		return s.inserting(it, first.Start, "loop(loop-rotate)", "loop-rotate")
	}
	return s.inserting(it, victims[0].Start, "loop-rotate")
}

// usualTriple is the target that is offered to a module without one.
const usualTriple = "x86_64-unknown-linux-gnu"

func (s scene) triple() *suspect {
	vectorizers := s.named("loop-vectorize")
	if vectorizers == nil || s.module.Header().Triple != "" || !s.hasLoop(func(*analysis.Loop) bool { return true }) {
		return nil
	}
	return &suspect{
		victims: namesOf(vectorizers),
		message: func(victims string) string {
			return "The module has no target triple, so " + victims + " knows of no vector registers."
		},
		action: "Set the triple to x86-64", advice: "-mtriple=" + usualTriple,
		editIR: func(text string) string { return withTriple(text, usualTriple) },
	}
}
