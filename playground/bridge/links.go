package bridge

// The page's requests to write and read links. A refusal is an answer, and no failure of the engine.

import (
	"github.com/optplay/optplay/playground"
	"github.com/optplay/optplay/playground/link"
)

type encoded struct {
	Fragment string `json:"fragment,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
}

func encodeLink(e link.Experiment) encoded {
	e.Engine = playground.Version
	fragment, err := link.Encode(e)
	if err != nil {
		return encoded{Refusal: err.Error()}
	}
	return encoded{Fragment: fragment}
}

type decoded struct {
	Experiment *link.Experiment `json:"experiment,omitempty"`
	Refusal    string           `json:"refusal,omitempty"`
	Engine     string           `json:"engine"`
}

func decodeLink(address string) decoded {
	e, err := link.Decode(address)
	if err != nil {
		return decoded{Refusal: err.Error(), Engine: playground.Version}
	}
	return decoded{Experiment: &e, Engine: playground.Version}
}
