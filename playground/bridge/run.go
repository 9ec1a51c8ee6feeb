package bridge

// Running the pipeline, which goes before all else, and explaining it afterwards.

import (
	"slices"

	"github.com/optplay/optplay/playground/engine"
)

// run is a result that the page can ask about by the ID of the request that made it.
type run struct {
	ID int `json:"run"`
	*engine.Result
}

// outcome is the engine's, with a result that the page can ask about. The output follows it as the message's text.
type outcome struct {
	engine.Outcome
	Result *sentRun `json:"result,omitempty"`
}

type sentRun struct {
	run
	Outline engine.Outline `json:"outline"`
	NewPlan *engine.Plan   `json:"plan,omitempty"` // unless it is that of the session's last result
}

// longText is the size of IR from which to read or deflate it holds the next key up noticeably.
const longText = 64 << 10

// takeIR fills in the IR from the message's text, if it has one.
func (c call) takeIR(ir *string) {
	if c.text != "" {
		*ir = c.text
	}
}

// runPipeline does nothing without an input: such a request only cancels the one before it.
func runPipeline(c call, input *engine.Input) (*outcome, error) {
	if input == nil {
		return nil, nil
	}
	c.takeIR(&input.IR)
	if len(input.IR) >= longText {
		yield() // Keystrokes that queued up while the worker was busy get to cancel this run before it starts.
	}
	options := c.options()
	options.Previous = c.keptRun().Result
	ran, err := engine.Run(c, c.table, *input, options)
	if err != nil || ran.Result == nil {
		return &outcome{Outcome: ran}, err
	}
	sent := &sentRun{run: run{c.ID, ran.Result}, Outline: ran.Result.Outline()}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Err() != nil {
		return nil, c.Err() // a newer run may have finished first
	}
	if last := c.runs[c.Session].Result; last == nil || last.Plan != sent.Plan {
		sent.NewPlan = sent.Plan
	}
	c.runs[c.Session] = sent.run
	return &outcome{ran, sent}, nil
}

// keptRun is the session's last good run. It is zero if there has been none.
func (c call) keptRun() run {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.runs[c.Session]
}

// giveWay holds a question about a result back while a new run is under way, and ends it if that takes its place.
func (c call) giveWay() {
	c.waitForRuns()
	if c.keptRun().ID != c.about {
		c.cancel()
	}
}

// unawaited are the methods whose replies nobody sits waiting for. They wait for the runs of other sessions too.
var unawaited = []string{"explain", "rehearse", "encodeLink"}

func (c call) waitForRuns() {
	for done := c.runToWaitFor(); done != nil && c.Err() == nil; done = c.runToWaitFor() {
		select {
		case <-done:
		case <-c.Done():
		}
	}
}

func (c call) runToWaitFor() <-chan struct{} {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for session, done := range c.underWay {
		if session == c.Session || slices.Contains(unawaited, c.Method) {
			return done
		}
	}
	return nil
}

func explain(c call, r *engine.Result, p struct {
	Only string `json:"only,omitempty"` // the function, such as "@f", that the remarks are narrowed to
}) (engine.Overview, error) {
	options := c.options()
	options.Yield() // a key may have come just after the request
	return r.Overview(c, p.Only, options)
}

func rehearse(c call, r *engine.Result, _ struct{}) (bool, error) {
	return true, r.Rehearse(c, c.options())
}

func instructionsAllOn(c call, r *engine.Result, _ struct{}) (int, error) {
	return r.InstructionsAllOn(c, c.options())
}
