package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// Local runs cells on this machine, some at a time. They share the cores evenly, and take the GPUs in turn.
type Local struct {
	Jobs int
	GPUs []string // as CUDA_VISIBLE_DEVICES names them
}

// Execute runs them.
func (l Local) Execute(ctx context.Context, program string, f Folder, keys []string, ended func(string, error)) error {
	queue := make(chan string, len(keys))
	for _, key := range keys {
		queue <- key
	}
	close(queue)
	var group sync.WaitGroup
	cores := max(1, runtime.GOMAXPROCS(0)/l.Jobs)
	for slot := range min(l.Jobs, len(keys)) {
		env := append(os.Environ(), fmt.Sprint("GOMAXPROCS=", cores), fmt.Sprint("PJRT_NPROC=", cores))
		if len(l.GPUs) > 0 {
			env = append(env, "CUDA_VISIBLE_DEVICES="+l.GPUs[slot%len(l.GPUs)])
		}
		group.Go(func() {
			for key := range queue {
				if ctx.Err() == nil {
					ended(key, runCell(ctx, program, f, key, env))
				}
			}
		})
	}
	group.Wait()
	return nil
}

func runCell(ctx context.Context, program string, f Folder, key string, env []string) error {
	log, err := os.OpenFile(f.path("logs", key+".log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, "bench", "cell", string(f), key)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = env, log, log, time.Minute
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it keeps a checkpoint
	isolate(cmd)
	return cmd.Run()
}
