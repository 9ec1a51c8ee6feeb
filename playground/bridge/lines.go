package bridge

// The page's requests about lines of source.

import (
	"github.com/optplay/optplay/playground/engine"
	"github.com/optplay/optplay/playground/lines"
)

type linesReply struct {
	Lines string `json:"lines"`
}

// lineTable gives the value of Input.Lines for some IR.
func lineTable(_ call, p struct {
	IR      string
	Located string // the same program, compiled with -gline-tables-only too
}) (linesReply, error) {
	table, err := lines.Table(p.IR, p.Located)
	return linesReply{table}, err
}

type linkedInput struct {
	Sources []int             `json:"sources"` // the line of source for each line of the input
	Notes   []engine.LineNote `json:"notes"`
}

func inputLines(c call, r *engine.Result, _ struct{}) (linkedInput, error) {
	sources, err := r.SourceLines(c, engine.Spot{}, c.options())
	if err != nil {
		return linkedInput{}, err
	}
	return linkedInput{sources, r.LineNotes()}, nil
}

// viewLines gives the line of source for each line of what "show" gives.
func viewLines(c call, r *engine.Result, p viewQuery) ([]int, error) {
	return r.SourceLines(c, engine.Spot{Step: p.Step, Mode: p.Mode, Only: p.Only}, c.options())
}

func lineHistory(c call, r *engine.Result, p struct{ Line int }) (engine.LineHistory, error) {
	if err := r.Explain(c, c.options()); err != nil {
		return engine.LineHistory{}, err
	}
	return r.LineHistory(p.Line), nil
}
