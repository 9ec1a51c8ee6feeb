package engine

// The texts and the remarks of a stretch of a run, as they are gathered while the passes work.

import (
	"strings"

	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/trace"
)

// Remark is a pass's account of something that it did, or could not do.
type Remark struct {
	Pass   string `json:"pass"`
	Text   string `json:"text"` // after "file.c:3:5: ", if the IR has debug information
	Missed bool   `json:"missed,omitempty"`

	Function string `json:"function,omitempty"` // the one that it is about, if any
	Line     int    `json:"line,omitempty"`     // of source, if lines are linked
}

type explanation struct {
	trace   *trace.Trace
	remarks []Remark
	first   int32  // how many visits had ended when it began
	marks   []mark // for that moment, and for the end of each visit since

	remarkBytes int
	isOverLimit bool
	*listener   // nil once it is finished, since that holds on to the IR
}

// mark is how much had been gathered at some place.
type mark struct {
	trace   trace.Moment
	remarks int
}

type listener struct {
	recorder *trace.Recorder
	cx       *passes.Context

	pass         *pipeline.Step // the last to begin
	function     *ir.Function   // that it was given, if it was given only one
	functionName string
}

// newExplanation begins at a place between two visits. lineOf may be nil. The run must call enter and leave.
func newExplanation(m *ir.Module, cx *passes.Context, visits int32, lineOf func(ir.Value) int) *explanation {
	recorder := trace.NewRecorder(m)
	if lineOf != nil {
		recorder.LinkSource(lineOf)
	}
	e := &explanation{trace: recorder.Trace, first: visits, listener: &listener{recorder: recorder, cx: cx}}
	cx.OnRemark = e.remark
	e.mark()
	return e
}

// covers reports whether all from one place to another has been gathered.
func (e *explanation) covers(from, to place) bool {
	return e.first <= from.visits && int(to.visits-e.first) < len(e.marks)
}

func (e *explanation) at(p place) mark { return e.marks[p.visits-e.first] }

func (e *explanation) remarksIn(step *Step) []Remark {
	return e.remarks[e.at(step.start).remarks:e.at(step.end).remarks]
}

func (e *explanation) mark() { e.marks = append(e.marks, mark{e.trace.Now(), len(e.remarks)}) }

func (e *explanation) enter(v *pipeline.Visit) {
	if e.listener == nil || v.Kind != pipeline.PassVisit {
		return
	}
	f := v.Unit.Function
	if v.Unit.Level == pipeline.SCCLevel && len(v.Unit.SCC) == 1 {
		f = v.Unit.SCC[0]
	}
	if f != nil && f != e.function {
		e.functionName = e.recorder.Name(f)
	}
	e.pass, e.function = v.Step, f
}

// leave never fails: past the limit it is the explanation that ends, and not the run.
func (e *explanation) leave(v *pipeline.Visit) error {
	if e.listener == nil {
		return nil
	}
	e.recorder.Record(v.Unit.Function)
	e.mark()
	if e.bytes() > mostTraceBytes {
		e.isOverLimit = true
		e.stopListening()
	}
	return nil
}

func (e *explanation) bytes() int { return e.trace.Bytes() + e.remarkBytes }

// finish marks the end of the run.
func (e *explanation) finish() {
	if e.listener != nil {
		e.mark()
		e.stopListening()
	}
}

func (e *explanation) stopListening() {
	if e.listener != nil {
		e.recorder.Stop()
		e.cx.OnRemark, e.listener = nil, nil
	}
}

func (e *explanation) remark(r passes.Remark) {
	pass, _, _ := strings.Cut(e.pass.Name, "<")
	e.recorder.Mention(len(e.remarks), r.Subject, r.Args)
	text := r.Text(e.recorder.Name, e.recorder.TypeName)
	if position := r.Position(); position != "" {
		text = position + ": " + text
	}
	e.remarks = append(e.remarks, Remark{
		Pass: pass, Text: text, Missed: r.Missed, Function: e.functionOf(r.Subject), Line: e.recorder.SourceLine(r.Subject),
	})
	e.remarkBytes += len(text)
}

// functionOf names the function that a remark belongs to: that of the running pass, or else that of its subject.
func (e *explanation) functionOf(subject ir.Value) string {
	if e.function != nil {
		return e.functionName
	}
	f, _ := subject.(*ir.Function)
	if local, ok := subject.(interface{ Function() *ir.Function }); ok {
		f = local.Function()
	}
	if f == nil {
		return ""
	}
	return e.recorder.Name(f)
}
