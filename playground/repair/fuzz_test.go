package repair

import (
	"testing"

	"github.com/optplay/optplay/internal/irtest"
	"github.com/optplay/optplay/ir/parse"
	"github.com/optplay/optplay/ir/verify"
	"github.com/optplay/optplay/pipeline"
)

// FuzzPaste checks that any text, taken as IR or as a pipeline, is either read or refused at a place in it.
func FuzzPaste(f *testing.F) {
	cases := readCases(f).Files
	for i := 0; i < len(cases); i += 2 {
		f.Add(string(cases[i].Data))
	}
	f.Add(`opt -S -passes="sroa, gvn" a.ll | FileCheck %s`)
	f.Add("; RUN: opt -mem2reg -O2 \\\n; RUN:   -enable-coroutines < %s")
	table := pipeline.Builtin()
	f.Fuzz(func(t *testing.T, text string) {
		FindPipeline(table, text)
		passes := Pipeline(table, text)
		if _, err := passes.Table(table).Parse(passes.Text); err != nil {
			irtest.CheckPlaced(t, passes.Place(text, err), text)
		}

		r, err := Module("a.ll", text, parse.Options{})
		if err != nil {
			irtest.CheckPlaced(t, err, text)
			return
		}
		if _, err := parse.Module("a.ll", r.Text, parse.Options{}); err != nil {
			t.Fatalf("%v in the repaired text:\n%s", err, r.Text)
		}
		if _, err := verify.Input(r.Module); err != nil {
			irtest.CheckPlaced(t, r.Place(err), text)
		}
	})
}
