package bridge

// The page's request to read a lesson. A mistake in it is an answer, and no failure of the engine.

import "github.com/optplay/optplay/playground/lesson"

// lessonReading is either the steps or the first mistake.
type lessonReading struct {
	Steps []lesson.Step `json:"steps,omitempty"`
	Fault *lesson.Fault `json:"fault,omitempty"`
}

func readLesson(_ call, p struct{ Text string }) (lessonReading, error) {
	steps, fault := lesson.Read(p.Text)
	return lessonReading{steps, fault}, nil
}
