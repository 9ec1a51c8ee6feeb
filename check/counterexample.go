package check

// An input on which a target is wrong, and what each instruction makes of it, as text.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/check/prove"
	"github.com/optplay/optplay/interp"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/ir/print"
)

// Counterexample is an input on which the interpreter saw a target do what its source cannot.
type Counterexample struct {
	What   string   `json:"what"`             // that the target does, such as "returns poison"
	Args   []Valued `json:"args,omitempty"`   // by the source's names
	Memory []string `json:"memory,omitempty"` // a line for each buffer or variable that the caller has filled
	Source Course   `json:"source"`
	Target Course   `json:"target"`
}

// Course is what one function does on an input.
type Course struct {
	Steps   []Valued `json:"steps,omitempty"` // the instructions that run, in order
	Outcome string   `json:"outcome"`         // such as "returns 5"
}

// Valued is an argument or an instruction, with its value if it has one.
type Valued struct {
	Text  string `json:"text"`
	Value string `json:"value,omitempty"` // such as "-128", "poison" or "undefined behaviour"
}

// shownSteps bounds each end of a course that goes round a loop.
const shownSteps = 100

func (p Pair) counterexample(e *prove.Example) *Counterexample {
	return &Counterexample{What: e.What, Args: p.valuedArgs(e.Args), Source: courseOf(p.Source, e.Source), Target: courseOf(p.Target, e.Target)}
}

// counterexampleOfRuns runs an input again, for the value of each instruction.
func (p Pair) counterexampleOfRuns(source, target *runner, in *input, d *Difference) *Counterexample {
	return &Counterexample{
		What:   strings.TrimSuffix(d.What, " that it did not have"), // a target has no past
		Args:   p.valuedArgs(in.args),
		Memory: strings.Split(in.describe("", p.Source.ValueType()), "\n")[1:],
		Source: source.follow(in, d.Before),
		Target: target.follow(in, d.After),
	}
}

// follow runs an input that has been seen to end. It leaves the runner with a machine that is good for nothing else.
func (r *runner) follow(in *input, outcome string) Course {
	t, leftOut := prove.Trace{Outcome: outcome}, 0
	note := func(in *ir.Instr, result interp.Value) {
		if in.Function() == r.function {
			t.Steps = append(t.Steps, prove.Step{Instr: in, Value: result})
		}
		if count := len(t.Steps); count > r.function.NumInstrs()+2*shownSteps {
			t.Steps, leftOut = slices.Delete(t.Steps, shownSteps, count-shownSteps), leftOut+count-2*shownSteps
		}
	}
	r.machine = interp.New(r.function.Module(), interp.Options{MaxMemory: r.memory, MaxOutput: maxOutput, Yield: r.yield, Trace: note})
	_ = r.load(in) // it was loaded before
	if stop := r.call(r.machine, in.args).Stop; stop != nil && stop.Kind == interp.UndefinedBehaviour {
		endWith(&t, stop)
	}
	course := courseOf(r.function, t)
	if leftOut > 0 {
		course.Steps = slices.Insert(course.Steps, shownSteps, Valued{Text: fmt.Sprintf("; %d steps are left out", leftOut)})
	}
	return course
}

func endWith(t *prove.Trace, undefined *interp.Stop) {
	t.Outcome = "has undefined behaviour: " + undefined.Message
	if len(undefined.Stack) == 0 {
		return
	}
	faulty := undefined.Stack[len(undefined.Stack)-1]
	if last := len(t.Steps) - 1; last >= 0 && t.Steps[last].Instr == faulty {
		t.Steps = t.Steps[:last] // a terminator is traced before it runs
	}
	t.Steps = append(t.Steps, prove.Step{Instr: faulty, Undefined: true})
}

func (p Pair) valuedArgs(values []interp.Value) (args []Valued) {
	names := print.New(p.Source.Module())
	for i, arg := range p.Source.Args() {
		valued := Valued{Text: print.Type(arg.Type()) + " " + names.Ref(arg), Value: "anything"}
		if len(values[i].Scalars) > 0 {
			valued.Value = values[i].String()
		}
		args = append(args, valued)
	}
	return args
}

func courseOf(f *ir.Function, t prove.Trace) Course {
	course, names := Course{Outcome: t.Outcome}, print.New(f.Module())
	for _, s := range t.Steps {
		valued := Valued{Text: strings.Join(strings.Fields(names.Instr(s.Instr)), " ")}
		if s.Undefined {
			valued.Value = "undefined behaviour"
		} else if len(s.Value.Scalars) > 0 {
			valued.Value = s.Value.String()
		}
		course.Steps = append(course.Steps, valued)
	}
	return course
}

// arguments gives the input as a phrase, such as "i8 %x = 127".
func (e *Counterexample) arguments() string {
	var parts []string
	for _, arg := range e.Args {
		parts = append(parts, arg.Text+" = "+arg.Value)
	}
	if parts == nil {
		return "no arguments"
	}
	return strings.Join(parts, ", ")
}

// Report is the verdict and, under a wrong one, a line for each instruction that ran.
func (j Judgement) Report() string {
	var text strings.Builder
	fmt.Fprintln(&text, j)
	if j.Example == nil {
		return text.String()
	}
	for _, line := range j.Example.Memory {
		fmt.Fprintf(&text, "  %s\n", line)
	}
	const widest = 72 // to which instructions are padded
	width := 0
	for _, s := range slices.Concat(j.Example.Source.Steps, j.Example.Target.Steps) {
		if s.Value != "" && len(s.Text) <= widest {
			width = max(width, len(s.Text))
		}
	}
	write := func(function string, c Course) {
		fmt.Fprintf(&text, "  %s: %s\n", function, c.Outcome)
		for _, s := range c.Steps {
			if s.Value == "" {
				fmt.Fprintf(&text, "    %s\n", s.Text)
			} else {
				fmt.Fprintf(&text, "    %-*s  ; %s\n", width, s.Text, s.Value)
			}
		}
	}
	write(j.Source, j.Example.Source)
	write(j.Target, j.Example.Target)
	return text.String()
}
