package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sentizoo/sentizoo/internal/config"
)

// Slurm submits cells as job arrays. The program and the folder must be at the same paths on every node.
type Slurm struct {
	Options []string // for sbatch, such as --gpus=1
	AtOnce  int      // the most tasks of an array that run at a time; 0 leaves that to Slurm
}

const (
	arraySize = 1000 // Slurm's default limit is 1001
	pollEvery = 3 * time.Second
	patience  = 20 // polls in a row that may fail
)

// Execute submits them and waits. If it is interrupted, it cancels them.
func (s Slurm) Execute(ctx context.Context, program string, f Folder, keys []string, ended func(string, error)) error {
	var arrays []string
	waiting := map[string]string{} // keys, by their task's id
	defer func() {
		if len(waiting) > 0 {
			_, _ = slurm(context.WithoutCancel(ctx), "", "scancel", arrays...) // at worst, they finish their work
		}
	}()
	for part := range slices.Chunk(keys, arraySize) {
		id, err := s.submit(ctx, program, f, part)
		if err != nil {
			return err
		}
		arrays = append(arrays, id)
		for i, key := range part {
			waiting[id+"_"+strconv.Itoa(i)] = key
		}
	}
	for failures := 0; len(waiting) > 0; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollEvery):
		}
		listed, err := slurm(ctx, "", "squeue", "--me", "--noheader", "--array", "--format=%i")
		if err != nil {
			if failures++; failures == patience {
				return err
			}
			continue
		}
		failures = 0
		queued := strings.Fields(listed)
		for _, task := range config.Names(waiting) {
			if !slices.Contains(queued, task) {
				ended(waiting[task], fmt.Errorf("the Slurm task %s was killed or failed", task))
				delete(waiting, task)
			}
		}
	}
	return nil
}

// submit returns the id of an array.
func (s Slurm) submit(ctx context.Context, program string, f Folder, keys []string) (string, error) {
	dir, err := filepath.Abs(string(f))
	if err != nil {
		return "", err
	}
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	script := fmt.Sprintf("#!/bin/sh\nset -- %s\nshift \"$SLURM_ARRAY_TASK_ID\"\nexec %s bench cell %s \"$1\" >>%[3]s/logs/\"$1\".log 2>&1\n",
		strings.Join(keys, " "), quote(program), quote(dir))
	array := fmt.Sprint("--array=0-", len(keys)-1)
	if s.AtOnce > 0 {
		array += fmt.Sprint("%", s.AtOnce)
	}
	output := "--output=" + filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "logs", "slurm-%A_%a.log")
	printed, err := slurm(ctx, script, "sbatch", append([]string{"--parsable", "--job-name=sentizoo", array, output}, s.Options...)...)
	id, _, _ := strings.Cut(strings.TrimSpace(printed), ";") // a cluster's name may follow
	return id, err
}

func slurm(ctx context.Context, input, command string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, command, args...)
	cmd.Stdin = strings.NewReader(input)
	printed, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %s", command, bytes.TrimSpace(exit.Stderr))
	}
	return string(printed), err
}
