package bench

import (
	"os/exec"
	"syscall"
)

// isolate has a cell stopped once only: by its run, or by that run's death, and not by the terminal too.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
