package bridge

// The page's request to read a lesson. A mistake in it is an answer, and no failure of the engine.

import "github.com/optplay/optplay/playground/lesson"

func readLesson(_ call, p struct{ Text string }) (any, error) {
	steps, fault := lesson.Read(p.Text)
	return struct {
		Steps []lesson.Step `json:"steps,omitempty"`
		Fault *lesson.Fault `json:"fault,omitempty"`
	}{steps, fault}, nil
}
