package pipeline

// What a run tells those who watch it. Logs, dumps, timing, bisection and the page's tree are all hooks.

// VisitKind says what a visit is. Visits nest as
//
//	ManagerVisit     function, on the module
//	  UnitVisit      @sum
//	    PassVisit    mem2reg, on @sum
//	    ManagerVisit loop, on @sum
//	      PassVisit  loop-simplify, on @sum
//	      PassVisit  lcssa, on @sum
//	      UnitVisit  %for.cond
//	        PassVisit  licm, on %for.cond
type VisitKind int

// The kinds of visit.
const (
	PassVisit    VisitKind = iota // a pass on a unit
	ManagerVisit                  // a manager on the unit around its own
	UnitVisit                     // one turn of a manager, on one of its own units
)

// Skip says why a visit did nothing.
type Skip int

// The reasons for a skip.
const (
	NotSkipped     Skip = iota
	NotImplemented      // LLVM has the pass, and the table does not
	OptNone             // the function is optnone
	NotAllowed          // an Allow hook said no, as past a bisection limit
	NoCoroutines        // coro-cond, in a module without any
	Unchanged           // function<no-rerun>, on a function that is as it was left
	TooWide             // the function computes with an integer of more than 8,192 bits
)

// String gives the reason in words.
func (s Skip) String() string {
	return [...]string{
		"", "not implemented", "the function is optnone", "switched off", "the module has no coroutines", "unchanged since it was simplified",
		"the function has an integer that is too wide",
	}[s]
}

// Visit is one step at work on one unit. Hooks may keep it, but the IR that it points to goes on changing:
// take a unit's name in Enter, since a pass may delete it.
type Visit struct {
	Kind    VisitKind
	Step    *Step // for a UnitVisit, the manager
	Unit    Unit
	Parent  *Visit // nil at the top
	Skipped Skip
	Changed bool // whether the IR changed during the visit; set before Leave
}

// RunsPass reports whether the visit is of a pass, and is not skipped.
func (v *Visit) RunsPass() bool { return v.Kind == PassVisit && v.Skipped == NotSkipped }

// Hooks watch a run. Any field may be nil. With several, Enter is called first to last, and Leave last to first.
type Hooks struct {
	// Allow is asked before Enter about each pass that is implemented and not required, and may have it skipped.
	Allow func(*Visit) bool
	// Enter begins every visit, skipped or not.
	Enter func(*Visit)
	// Leave ends it. An error stops the run. Visits that are open when a run stops are never left.
	Leave func(*Visit) error
	// Yield is called between passes, about every 20 ms, so that a browser's event loop can have a turn.
	Yield func()
}

// PassError is a pass's failure: a panic, or what a Leave hook found wrong after it.
type PassError struct {
	Visit *Visit
	Err   error
	Stack string // of a panic
}

// Error names the pass and its unit, and says what went wrong.
func (e *PassError) Error() string {
	where := "the module"
	if functions := e.Visit.Unit.Functions(); e.Visit.Unit.Level != ModuleLevel && len(functions) > 0 {
		where = "@" + functions[0].Name()
	}
	return e.Visit.Step.Name + " failed on " + where + ": " + e.Err.Error()
}

// Unwrap returns Err.
func (e *PassError) Unwrap() error { return e.Err }
