package check

// What a check found, and the words for it.

import (
	"fmt"
	"strings"
)

// Verdict is what came of checking one pass that changed the IR.
type Verdict struct {
	Inputs     int      // on which there was no difference
	Ran        []string // the functions that those went through, such as "@f", if they are not proved too
	Proved     []string // the functions for which the step is right on every input
	SkipsUndef bool     // one of those proofs does not cover undef from a caller or a callee
	Gaps       []Gap
	Difference *Difference // or nil
}

// Gap says why a function was not checked.
type Gap struct {
	Function, Why string
	Partial       bool // it was checked on other inputs
}

// IsProof reports whether every function that changed was proved.
func (v Verdict) IsProof() bool {
	return len(v.Proved) > 0 && len(v.Ran)+len(v.Gaps) == 0 && v.Difference == nil
}

func (v Verdict) whatIsProved() string {
	if v.SkipsUndef {
		return "proved for all inputs but undef"
	}
	return "proved for all inputs"
}

// shownGaps bounds the text of a verdict: a module pass may change thousands of functions.
const shownGaps = 3

// String is the verdict in one line.
func (v Verdict) String() string {
	if v.Difference != nil {
		return v.Difference.Function + " " + v.Difference.What
	}
	if v.IsProof() {
		return v.whatIsProved()
	}
	if len(v.Ran)+len(v.Gaps) == 0 {
		return "nothing to run: no function that is left has changed"
	}
	var parts []string
	if len(v.Proved) == 1 {
		parts = append(parts, v.Proved[0]+" "+v.whatIsProved())
	} else if len(v.Proved) > 1 {
		parts = append(parts, fmt.Sprintf("%d functions %s", len(v.Proved), v.whatIsProved()))
	}
	if len(v.Ran) > 0 && v.Inputs == 1 {
		parts = append(parts, "no difference on 1 input")
	} else if len(v.Ran) > 0 {
		parts = append(parts, fmt.Sprintf("no difference on %d inputs", v.Inputs))
	}
	for _, gap := range v.Gaps[:min(len(v.Gaps), shownGaps)] {
		if gap.Partial {
			parts = append(parts, gap.Function+" not checked on some others: "+gap.Why)
		} else {
			parts = append(parts, gap.Function+" not checked: "+gap.Why)
		}
	}
	if more := len(v.Gaps) - shownGaps; more > 0 {
		parts = append(parts, fmt.Sprintf("likewise %d more", more))
	}
	return strings.Join(parts, "; ")
}

// Difference is an input on which a function, after a pass, does what it could not do before.
type Difference struct {
	Function      string // such as "@f"
	What          string // such as "returns another value"
	Input         string // the call, and then a line for each piece of memory
	Before, After string // may have several lines
}

func (d *Difference) Error() string {
	indented := strings.NewReplacer("\n", "\n          ").Replace
	return d.Function + " " + d.What + "\n  input:  " + indented(d.Input) + "\n  before: " + indented(d.Before) + "\n  after:  " + indented(d.After)
}
