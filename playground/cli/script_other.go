//go:build !unix

package cli

import "os/exec"

// killWithChildren leaves the default, which kills only the script: there are no process groups here.
func killWithChildren(*exec.Cmd) {}
