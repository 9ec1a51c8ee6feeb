package engine

// Go counts bytes and JavaScript counts UTF-16 code units. Offsets are converted at this border.

import (
	"errors"
	"unicode/utf16"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/playground/repair"
)

// Fault is an error in a text, placed for an editor. Offsets count UTF-16 code units.
type Fault struct {
	From       int    `json:"from"`
	To         int    `json:"to"`
	Line       int    `json:"line"`
	Message    string `json:"message"`
	Note       string `json:"note,omitempty"`
	Suggestion string `json:"suggestion,omitempty"` // text to try in place of the whole

	Language string `json:"language,omitempty" jsonschema:"enum=c,enum=c++"` // set if the text is source, to be compiled
}

// faultIn places an error in its source. It gives nil for no error.
func faultIn(source string, err error) *Fault {
	if err == nil {
		return nil
	}
	placed, ok := errors.AsType[*diag.Error](err)
	if !ok {
		placed = &diag.Error{Message: err.Error()}
	}
	line, _ := diag.Position(source, placed.Start)
	return &Fault{
		From:       toUTF16(source, placed.Start),
		To:         toUTF16(source, max(placed.Start, placed.End)),
		Line:       line,
		Message:    placed.Message,
		Note:       placed.Note,
		Suggestion: placed.Suggestion,
		Language:   repair.SourceLanguage(placed),
	}
}

// toUTF16 converts an offset in bytes. One that is outside the text gives the nearer end.
func toUTF16(text string, offset int) int {
	units := 0
	for i, r := range text {
		if i >= offset {
			break
		}
		units += utf16.RuneLen(r)
	}
	return units
}

// fromUTF16 is the inverse of toUTF16.
func fromUTF16(text string, units int) int {
	for i, r := range text {
		if units <= 0 {
			return i
		}
		units -= utf16.RuneLen(r)
	}
	return len(text)
}
