package cli

// Positions in the texts that the user gave, for errors and remarks.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/optplay/optplay/diag"
	"github.com/optplay/optplay/ir"
	"github.com/optplay/optplay/passes"
	"github.com/optplay/optplay/playground/repair"
)

// placedError is a fault together with the text that it is in.
type placedError struct {
	fault        *diag.Error
	file, source string
}

func (e *placedError) Error() string { return e.fault.Message }

// within ties an error to a text, if it has a position.
func within(file, source string, err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok {
		return &placedError{fault, file, source}
	}
	return err
}

// source is the input file.
type source struct {
	name, text string
	read       *repair.Result
	lineStarts []int // made on first use, since there may be a remark for every line
}

// placeRemark prefers the position in the source that the input was compiled from, as opt does.
func (s *source) placeRemark(r passes.Remark) string {
	if position := r.Position(); position != "" {
		return position
	}
	return s.place(r.Subject)
}

// place gives "file:line:col" for a value that was in the input, and only the file for one that a pass made.
func (s *source) place(v ir.Value) string {
	written, ok := v.(interface{ Pos() int })
	if !ok || written.Pos() == 0 {
		return s.name
	}
	if s.lineStarts == nil {
		offset := 0
		for line := range strings.Lines(s.text) {
			s.lineStarts = append(s.lineStarts, offset)
			offset += len(line)
		}
	}
	offset := s.read.Origin(written.Pos())
	line, _ := slices.BinarySearch(s.lineStarts, offset+1)
	return fmt.Sprintf("%s:%d:%d", s.name, line, offset-s.lineStarts[line-1]+1)
}
