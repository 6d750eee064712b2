package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// result is one run of a whole process.
type result struct {
	elapsed time.Duration
	peak    int64 // bytes of memory
	output  string
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.text = append(t.text[max(len(t.text)-500, 0):], p...)
	return len(p), nil
}

func run(command []string) (result, error) {
	const foundBadRows = 3
	var stdout strings.Builder
	var stderr tail
	c := exec.Command(command[0], command[1:]...)
	c.Stdout, c.Stderr = &stdout, &stderr
	began := time.Now()
	if err := c.Run(); err != nil && c.ProcessState.ExitCode() != foundBadRows {
		return result{}, fmt.Errorf("%s: %w: %s", command[0], err, stderr.text)
	}
	return result{time.Since(began), peakMemory(c.ProcessState), stdout.String()}, nil
}

// measure runs the two contenders in turn, and returns each one's median time
// and greatest memory. It fails if their answers differ.
func (j job) measure(runs int) (ours, peer result, err error) {
	var results [2][]result
	for range runs {
		for i, c := range []contender{j.ours, j.peer} {
			r, err := j.runOnce(c)
			err = cmp.Or(err, j.removeScratch())
			if err != nil {
				return ours, peer, err
			}
			results[i] = append(results[i], r)
		}
	}
	ours, peer = summary(results[0]), summary(results[1])
	// The peer also prints the outcome of statements that come before the query.
	if !strings.HasSuffix("\n"+peer.output, "\n"+ours.output) || ours.output == "" {
		err = fmt.Errorf("the answers differ:\n%s\nand the peer's:\n%s", ours.output, peer.output)
	}
	return ours, peer, err
}

func (j job) runOnce(c contender) (result, error) {
	if j.setup != nil {
		if _, err := run(j.setup); err != nil {
			return result{}, err
		}
	}
	r, err := run(c.command)
	if err == nil && c.answer != nil {
		r.output, err = c.answer()
	}
	return r, err
}

func (j job) removeScratch() error {
	if j.scratch == "" {
		return nil
	}
	if err := os.Remove(j.scratch); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// summary returns the run of median time, with the greatest memory of any.
func summary(results []result) result {
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.elapsed, b.elapsed) })
	median := results[len(results)/2]
	for _, r := range results {
		median.peak = max(median.peak, r.peak)
	}
	return median
}
