package bridge

// The page's requests to write and read links. A refusal is an answer, and no failure of the engine.

import (
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/link"
)

type encoded struct {
	Fragment string `json:"fragment,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
}

func encodeLink(c call, p struct{ Experiment link.Experiment }) (encoded, error) {
	c.takeIR(&p.Experiment.IR)
	if len(p.Experiment.IR) >= longText {
		yield()
		c.waitForRuns()
	}
	if c.Err() != nil {
		return encoded{}, c.Err()
	}
	p.Experiment.Engine = engine.Version
	fragment, err := link.Encode(p.Experiment)
	if err != nil {
		return encoded{Refusal: err.Error()}, nil
	}
	return encoded{Fragment: fragment}, nil
}

type decoded struct {
	Experiment *link.Experiment `json:"experiment,omitempty"`
	Refusal    string           `json:"refusal,omitempty"`
	Engine     string           `json:"engine"`
}

// decodeLink takes a whole URL, or its fragment from the "#" on.
func decodeLink(_ call, p struct{ URL string }) (decoded, error) {
	e, err := link.Decode(p.URL)
	if err != nil {
		return decoded{Refusal: err.Error(), Engine: engine.Version}, nil
	}
	return decoded{Experiment: &e, Engine: engine.Version}, nil
}
