package inspect

// The passes that are there to show the managers at work.

import "github.com/optplay/optplay/passes"

// DoNothing is a pass at any level.
func DoNothing[Unit any](Unit, *passes.Context) {}

// Crash is a pass at any level, which shows how a crash is reported.
func Crash[Unit any](Unit, *passes.Context) { panic("this pass crashes on purpose") }
