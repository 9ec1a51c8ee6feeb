package engine

// The inside of a pass: the pipeline is replayed, and the pass runs with someone listening.

import (
	"context"

	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/pipeline"
	"github.com/optplay/optplay/playground/stepper"
)

// Narration is the story of one pass. It has no frames if no pass had anything to tell.
type Narration struct {
	stepper.Story
	Pass string `json:"pass,omitempty"`
}

// Narrators lists the passes that can tell their steps.
func Narrators(table pipeline.Table) (names []string) {
	for row := range table.Rows() {
		if row.Narrates {
			names = append(names, row.Name)
		}
	}
	return names
}

// Narrate gives the story of a step, or of the first pass inside it that has one. The order of visits may be empty.
func (r *Result) Narrate(ctx context.Context, index int, order string, options Options) (told Narration, err error) {
	step, err := r.step(index)
	if err != nil {
		return told, err
	}
	cx, ended := new(passes.Context), int32(0)
	var recorder *stepper.Recorder
	listen := func(v *pipeline.Visit) {
		if ended >= step.start.visits && v.Kind == pipeline.PassVisit && v.Step.Row.Narrates {
			recorder = stepper.NewRecorder(v.Unit.Module, order, isDrawable)
			cx.Narrator = recorder.Narrator
		}
	}
	collect := func(v *pipeline.Visit) error {
		if ended++; cx.Narrator == nil {
			return nil
		}
		if cx.Narrator = nil; recorder.Story().Frames == nil {
			return nil
		}
		told = Narration{recorder.Story(), v.Step.Name}
		return errArrived
	}
	_, err = r.replayWith(ctx, step.end, options, cx, pipeline.Hooks{Enter: listen, Leave: collect})
	return told, err
}
