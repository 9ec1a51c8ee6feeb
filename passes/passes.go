// Package passes says what a pass is and what it may report. A pass does not say whether it changed
// anything, or which analyses it spoiled: the IR's epochs tell. The built-in passes are in the folders
// below, and package pipeline runs them by name.
package passes

import (
	"io"

	"github.com/optplay/optplay/analysis"
	"github.com/optplay/optplay/ir"
)

// Pass is a ModulePass, an SCCPass, a FunctionPass or a LoopPass.
type Pass interface{ isPass() }

// ModulePass transforms a whole module.
type ModulePass func(m *ir.Module, cx *Context)

// SCCPass transforms a group of functions that call each other, after the functions that they call.
// If it makes them mention a new function, the manager visits that, and then the group again.
type SCCPass func(scc []*ir.Function, cx *Context)

// FunctionPass transforms the body of one function.
type FunctionPass func(f *ir.Function, cx *Context)

// LoopPass transforms one loop, after the loops inside it. It is given the loop simplified, where
// that is possible, and in LCSSA form. It must leave all loops so, with their LoopInfo and dominator
// tree up to date.
type LoopPass func(l *analysis.Loop, cx *Context)

func (ModulePass) isPass()   {}
func (SCCPass) isPass()      {}
func (FunctionPass) isPass() {}
func (LoopPass) isPass()     {}

// Context is what a pass is given besides the IR. Its zero value works.
type Context struct {
	analysis.Cache

	// Log takes what printing passes write. It may be nil.
	Log io.Writer
	// OnFile takes the files that passes write. While it is nil, their text goes to the log.
	OnFile func(name, text string)
	// OnRemark hears remarks. While it is nil they cost nothing.
	OnRemark func(Remark)
	// OnWarning hears each warning once. It may be nil.
	OnWarning func(message string)
	// OnLoops is how the loop manager hears of Revisit.
	OnLoops func(loops []*analysis.Loop)
	// Settings are the numbers that tune passes, by the name of opt's flag, such as "unroll-count". A switch
	// is 1 or 0. During a run, those of the pipeline's flags are added.
	Settings map[string]int

	// NewlyInvariant is the last loop in which a pass has made a test invariant, for unswitching to look at again.
	NewlyInvariant *analysis.Loop

	warned  map[string]bool
	tallies []tally
}

// Warn tells the user, whether or not remarks were asked for, of work that was left undone and that the output needs.
func (cx *Context) Warn(message string) {
	if cx.OnWarning == nil || cx.warned[message] {
		return
	}
	if cx.warned == nil {
		cx.warned = map[string]bool{}
	}
	cx.warned[message] = true
	cx.OnWarning(message)
}

// Print writes text to the log.
func (cx *Context) Print(text string) {
	if cx.Log != nil {
		_, _ = io.WriteString(cx.Log, text) // a log that fails must not change the result
	}
}

// Save hands over the text of a file.
func (cx *Context) Save(name, text string) {
	if cx.OnFile != nil {
		cx.OnFile(name, text)
	} else {
		cx.Print(text)
	}
}

// Setting is the number that the user gave for a flag, or else the fallback.
func (cx *Context) Setting(flag string, fallback int) int {
	if n, ok := cx.Settings[flag]; ok {
		return n
	}
	return fallback
}

// Revisit asks the loop manager to run its passes on these loops, and on those inside them, next:
// new loops, or the current one again.
func (cx *Context) Revisit(loops ...*analysis.Loop) {
	if cx.OnLoops != nil {
		cx.OnLoops(loops)
	}
}
