package engine

import (
	"slices"
	"strings"
	"testing"
)

func TestNarrateTellsTheSelectedPassOrTheFirstInsideIt(t *testing.T) {
	r := mustRun(t, countingLoop, "dce,print<liveness>,simplifycfg,sccp")
	told := func(name, unit, order string) Narration {
		t.Helper()
		index := slices.IndexFunc(r.Steps, func(s Step) bool { return s.Name == name && s.Unit == unit })
		n, err := r.Narrate(t.Context(), index, order, Options{})
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	if n := told("sccp", "@tick", ""); n.Pass != "sccp" || n.Frames[0].Function != "@tick" || n.Orders != nil {
		t.Errorf("sccp on @tick gives %+v", n)
	}
	if n := told("dce", "@count", ""); n.Frames != nil {
		t.Errorf("dce tells the steps of %s", n.Pass)
	}
	usual, chosen := told("module", "", "unknown"), told("print<liveness>", "@count", "top-down")
	if usual.Pass != "print<liveness>" || usual.Order != "postorder" || usual.Summary != "3 iterations" {
		t.Errorf("the whole run gives %s in %s, with %s", usual.Pass, usual.Order, usual.Summary)
	}
	if first := chosen.Frames[1].Sentence; chosen.Order != "top-down" || !strings.HasPrefix(first, "%entry ") {
		t.Errorf("%s starts with %q", chosen.Order, first)
	}
}

func TestACommandWithOurOwnPrinterDoesNotNameOpt(t *testing.T) {
	shared := mustRun(t, countingLoop, "print<liveness>").Share(t.Context(), Sharing{}, Options{})
	if !strings.HasPrefix(shared.Command, "optplay -S ") || !strings.HasPrefix(shared.Test, "; RUN: optplay ") || shared.Explorer != "" {
		t.Errorf("got %+v", shared)
	}
}
