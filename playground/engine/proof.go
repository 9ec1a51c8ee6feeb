package engine

// The verdict on each pair of functions in a module. No pipeline has a part in it.

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/optplay/optplay/check"
	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/playground/repair"
)

// ProofQuery is a module whose pairs are to be judged.
type ProofQuery struct {
	IR     string `json:"ir"`
	Repair bool   `json:"repair,omitempty"` // as for an Input
	Effort int    `json:"effort,omitempty"` // how many times the usual work the solver may spend on each pair
}

// MostEffort keeps the solver's budget within any int.
const MostEffort = 1_000_000

// Proofs is either a fault in the text, or what came of each function that asks for a partner.
type Proofs struct {
	IRFault  *Fault   `json:"irFault,omitempty"`
	Repairs  []string `json:"repairs,omitempty"`
	Pairs    []Proof  `json:"pairs,omitempty"`
	Unpaired []Fault  `json:"unpaired,omitempty"` // each partner that is missing or has another type, or that there is no pair
}

// Proof is the verdict on one pair.
type Proof struct {
	Source  string `json:"source"` // such as "@src"
	Target  string `json:"target"`
	Verdict string `json:"verdict" jsonschema:"enum=proved,enum=wrong,enum=undecided"`
	Heading string `json:"heading"` // the verdict, for people
	Detail  string `json:"detail"`
	Report  string `json:"report"` // all of this as the command prints it

	CoversUndef bool                  `json:"coversUndef,omitempty"` // if it is proved
	Example     *check.Counterexample `json:"example,omitempty"`     // if it is wrong
	Inputs      int                   `json:"inputs,omitempty"`      // that were run, if it is not decided
	GaveUp      bool                  `json:"gaveUp,omitempty"`      // more effort might decide it
}

// Prove judges each @tgtNAME against its @srcNAME. Its only error is that of ctx.
func Prove(ctx context.Context, query ProofQuery, options Options) (Proofs, error) {
	read, err := Input{}.load(query.IR, query.Repair)
	if err != nil {
		return Proofs{IRFault: faultIn(query.IR, err)}, nil
	}
	proofs := Proofs{Repairs: read.Repairs}
	pairs, faults := Pairs(&read.Result)
	for _, fault := range faults {
		proofs.Unpaired = append(proofs.Unpaired, *faultIn(query.IR, fault))
	}
	bounds := prove.Options{Effort: min(max(query.Effort, 1), MostEffort) * prove.DefaultEffort, Yield: options.nowAndThen()}
	for _, pair := range pairs {
		bounds.Yield()
		judgement, err := pair.Judge(ctx, bounds)
		if err != nil {
			return Proofs{}, err
		}
		proofs.Pairs = append(proofs.Pairs, proofOf(judgement))
	}
	return proofs, nil
}

// Pairs finds the pairs of a module. The faults are placed in the text that was given.
func Pairs(read *repair.Result) (pairs []check.Pair, faults []error) {
	pairs, unpaired := check.PairsIn(read.Module)
	for _, u := range unpaired {
		faults = append(faults, read.Place(&diag.Error{Message: u.Why, Start: u.Function.Pos(), End: u.Function.Pos()}))
	}
	if len(pairs)+len(faults) == 0 {
		faults = append(faults, errors.New("there is nothing to prove: name one function @src, and the one to replace it @tgt"))
	}
	return pairs, faults
}

// nowAndThen gives a function that may be called often, and yields about every 20 ms.
func (o Options) nowAndThen() func() {
	last := time.Now()
	return func() {
		if o.Yield != nil && time.Since(last) >= 20*time.Millisecond {
			o.Yield()
			last = time.Now()
		}
	}
}

func proofOf(j check.Judgement) Proof {
	return Proof{
		Source: j.Source, Target: j.Target,
		Verdict: [...]string{prove.Proved: "proved", prove.Wrong: "wrong", prove.NotDecided: "undecided"}[j.Answer],
		Heading: j.Heading(), Detail: j.Detail(), Report: j.Report(),
		CoversUndef: j.Answer == prove.Proved && j.UndefGap == "",
		Example:     j.Example, Inputs: j.Inputs, GaveUp: j.GaveUp,
	}
}

// String gives the verdicts as the command prints them.
func (p Proofs) String() string {
	var text strings.Builder
	for _, pair := range p.Pairs {
		text.WriteString(pair.Report)
	}
	return text.String()
}
