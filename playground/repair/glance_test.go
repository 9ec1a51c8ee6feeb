package repair

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir/parse"
)

var longTail = strings.Repeat("; a comment that makes the text long\n", 2*longText/37)

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAnEarlyFaultIsFoundWithoutReadingOn(t *testing.T) {
	for want, text := range map[string]string{
		"found 'rett'":           "define void @f() {\n  rett void\n}\n" + longTail,
		"nested more than 200":   "@g = global " + strings.Repeat("{", 2*longText),
		"more than 200 levels d": "```\n@g = global " + strings.Repeat("{", 2*longText),
	} {
		var err error
		allocated := allocatedBy(func() { _, err = Module("", text, parse.Options{}) })
		if err == nil || !strings.Contains(err.Error(), want) || allocated > uint64(len(text)) {
			t.Errorf("got %v after allocating %d bytes, want %s", err, allocated, want)
		}
	}
}

func TestALongTextIsStillRepaired(t *testing.T) {
	for _, start := range []string{"Here is a report.\n```\ndefine void @f() {\n", "```\n%s = type { %late }\ndefine void @f() {\n"} {
		text := start + "  br label %far\n" + longTail + "far:\n  ret void\n}\n%late = type {}\n```\n"
		if _, err := Module("", text, parse.Options{}); err != nil {
			t.Errorf("%q: %v", start, err)
		}
	}
}

func TestAdviceOnALongText(t *testing.T) {
	for start, want := range map[string]string{
		"```\ndefine void @f() {\n  ret void\n}\n": "repair it",
		"define void @f() {\n  rett void\n}\n":     "",
	} {
		_, err := parse.Module("", start+longTail, parse.Options{})
		fault, _ := errors.AsType[*diag.Error](err)
		if got := Advise("", start+longTail, parse.Options{}, fault, "repair it").Suggestion; got != want {
			t.Errorf("%q: got %q", start, got)
		}
	}
}
