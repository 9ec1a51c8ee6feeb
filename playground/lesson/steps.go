package lesson

// Claims about the view that steps through a pass.

import (
	"context"
	"strconv"
	"strings"

	"github.com/optplay/optplay/playground/engine"
)

const stepsView = "steps"

// showsSteps reports whether the view is such as "steps/12/postorder".
func (s *Step) showsSteps() bool {
	first, _, _ := strings.Cut(s.Experiment.View, "/")
	return first == stepsView
}

// listen notes the sentence of the step that a view shows, and those after it.
func (seen *observation) listen(ctx context.Context, step int, view string) error {
	position, order, isEnd := 1, "", false
	for _, word := range strings.Split(view, "/")[1:] {
		if n, err := strconv.Atoi(word); err == nil {
			position = n
		} else if word == "end" {
			isEnd = true
		} else if word != "sets" {
			order = word
		}
	}
	told, err := seen.result.Narrate(ctx, step, order, engine.Options{})
	if err != nil {
		return err
	}
	if isEnd {
		position = len(told.Frames)
	}
	switch {
	case told.Frames == nil:
		seen.errors = append(seen.errors, "the view: no pass in the selected step tells its steps")
	case position < 1 || position > len(told.Frames):
		seen.errors = append(seen.errors, "the view: the steps go from 1 to "+strconv.Itoa(len(told.Frames)))
	case order != "" && order != told.Order:
		seen.errors = append(seen.errors, "the view: "+told.Pass+" has no order "+strconv.Quote(order))
	default:
		seen.said = told.Frames[position-1].Sentence
		for _, frame := range told.Frames[position:] {
			seen.saidLater = append(seen.saidLater, frame.Sentence)
		}
	}
	return nil
}
