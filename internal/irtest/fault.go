package irtest

import (
	"errors"
	"testing"

	"github.com/optplay/optplay/diag"
)

// CheckPlaced fails the test unless err is a fault that has a message and can be shown in the text.
func CheckPlaced(t *testing.T, err error, text string) {
	t.Helper()
	fault, ok := errors.AsType[*diag.Error](err)
	if !ok {
		t.Fatalf("%q has no position", err)
	}
	if fault.Message == "" || fault.Start < 0 || fault.End < fault.Start || fault.End > len(text) {
		t.Fatalf("%q is at %d-%d of %d bytes", fault.Message, fault.Start, fault.End, len(text))
	}
	fault.Render("fuzz", text)
}
