package diag

import (
	"strings"
	"testing"
)

func TestRenderPointsAtTheFault(t *testing.T) {
	source := "first\r\n\t%é = ad i32\r\nlast"
	start := strings.Index(source, "ad")
	err := &Error{Start: start, End: start + 2, Message: "unknown instruction", Note: "see add"}
	want := "a.ll:2:8: error: unknown instruction\n  \t%é = ad i32\n  \t     ^~\n  note: see add\n"
	if got := err.Render("a.ll", source); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderAtTheEndWithASuggestion(t *testing.T) {
	err := &Error{Start: 2, End: 9, Message: "unclosed", Suggestion: "f()"}
	want := "error: unclosed\n  f(\n    ^\n  try: f()\n"
	if got := err.Render("", "f("); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRenderCutsLongLinesAndControlCharacters(t *testing.T) {
	source := strings.Repeat("a", 5000) + "\x1b!" + strings.Repeat("b", 5000)
	got := (&Error{Start: 5001, End: 5002, Message: "bad"}).Render("", source)
	if len(got) > 600 || strings.Contains(got, "\x1b") || !strings.Contains(got, "!b") {
		t.Errorf("got %q", got)
	}
}
