//go:build !linux

package bench

import "os/exec"

func isolate(*exec.Cmd) {}
