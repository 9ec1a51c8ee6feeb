package check

// The three verdicts on a pair, in the words that every front end uses.

import (
	"fmt"
	"strings"

	"github.com/optplay/optplay/check/prove"
)

// Judgement is the verdict on a [Pair], with all that is known and no more.
type Judgement struct {
	Answer         prove.Answer
	Source, Target string // such as "@src"

	// If it is proved.
	Types    []string // that the proof is about, such as "i32"
	UndefGap string   // why undef is not covered, or ""

	// If it is wrong.
	Example *Counterexample

	// If it is not decided.
	Why     string
	GaveUp  bool   // more effort might decide it
	Inputs  int    // that were run in place of a proof, and showed no difference
	Untried string // why others showed nothing, or ""
}

// Heading is "Proved", "Wrong" or "Not decided".
func (j Judgement) Heading() string {
	return [...]string{prove.Proved: "Proved", prove.Wrong: "Wrong", prove.NotDecided: "Not decided"}[j.Answer]
}

// Detail is the sentences that follow the heading.
func (j Judgement) Detail() string {
	switch j.Answer {
	case prove.Proved:
		return j.whatIsProved()
	case prove.Wrong:
		return j.Target + " " + j.Example.What + ", given " + j.Example.arguments() + "."
	}
	return j.Why + ". " + j.whatWasRun()
}

// String is the verdict in one line.
func (j Judgement) String() string { return j.Heading() + ": " + j.Detail() }

func (j Judgement) whatIsProved() string {
	claim := j.Target + " may replace " + j.Source
	if last := len(j.Types) - 1; last > 0 {
		claim += " at " + strings.Join(j.Types[:last], ", ") + " and " + j.Types[last]
	} else if last == 0 {
		claim += " at " + j.Types[0]
	}
	if j.UndefGap == "" {
		return claim + ", for every input, poison and undef included."
	}
	return claim + ", for every number and for poison. Undef is not covered, as " + j.UndefGap + "."
}

func (j Judgement) whatWasRun() string {
	ran := fmt.Sprintf("Both were run instead, with no difference on %d inputs.", j.Inputs)
	if j.Inputs == 1 {
		ran = "Both were run instead, with no difference on 1 input."
	}
	switch {
	case j.Inputs == 0 && j.Untried == "":
		return "They were compared on 0 inputs."
	case j.Inputs == 0:
		return "They were compared on 0 inputs: " + j.Untried + "."
	case j.Untried != "":
		return ran + " Others showed nothing: " + j.Untried + "."
	}
	return ran
}
