package passes

import (
	"fmt"
	"slices"

	"github.com/optplay/optplay/ir"
)

// Remark is a pass's account of something that it did, or could not do.
type Remark struct {
	Missed  bool
	Subject ir.Value // the instruction, block or global that it is about
	Format  string   // as for fmt.Sprintf, with %v for each value
	Args    []any
}

// Text renders the remark. The namer spells each ir.Value and *ir.Type among the arguments. Call it
// from OnRemark, since the values may be gone afterwards.
func (r Remark) Text(name func(ir.Value) string, typeName func(*ir.Type) string) string {
	args := slices.Clone(r.Args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case ir.Value:
			args[i] = name(arg)
		case *ir.Type:
			args[i] = typeName(arg)
		}
	}
	return fmt.Sprintf(r.Format, args...)
}

// Listening reports whether anyone hears remarks, for a pass that needs work to find out what to say.
// A nil Context hears none.
func (cx *Context) Listening() bool { return cx != nil && cx.OnRemark != nil }

// Did reports a change. Call it before erasing the values that it mentions.
func (cx *Context) Did(subject ir.Value, format string, args ...any) {
	if cx.Listening() {
		cx.OnRemark(Remark{Subject: subject, Format: format, Args: slices.Clone(args)})
	}
}

// Missed reports a change that the reader may have expected, and why it was not made.
func (cx *Context) Missed(subject ir.Value, format string, args ...any) {
	if cx.Listening() {
		cx.OnRemark(Remark{Missed: true, Subject: subject, Format: format, Args: slices.Clone(args)})
	}
}
