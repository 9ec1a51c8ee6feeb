package bridge

// The page's requests about a lesson. A mistake in it is an answer, and no failure of the engine.

import (
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lesson"
	"github.com/optplay/optplay/playground/link"
)

// lessonReading is either the steps or the first mistake.
type lessonReading struct {
	Steps []lesson.Step `json:"steps,omitempty"`
	Fault *lesson.Fault `json:"fault,omitempty"`
}

func readLesson(_ call, p struct{ Text string }) (lessonReading, error) {
	steps, fault := lesson.Read(p.Text)
	return lessonReading{steps, fault}, nil
}

// checkSelect says why a run lacks the step that a lesson selects, or gives "".
func checkSelect(_ call, r *engine.Result, p struct{ Step link.Step }) (string, error) {
	if _, err := lesson.Find(r.Steps, p.Step); err != nil {
		return err.Error(), nil
	}
	return "", nil
}
