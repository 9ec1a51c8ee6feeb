//go:build unix

package cli

import (
	"os/exec"
	"syscall"
)

// killWithChildren gives a script a process group of its own: what hangs is mostly a program that it started.
func killWithChildren(script *exec.Cmd) {
	script.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	script.Cancel = func() error { return syscall.Kill(-script.Process.Pid, syscall.SIGKILL) }
}
