package main

import (
	"path/filepath"
	"testing"

	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

func TestGeneratedFilesHaveTheirShareOfBadRows(t *testing.T) {
	const rows = 60
	for _, s := range shapes() {
		for percent, wantBad := range map[float64]int64{0: 0, 100: rows} {
			path := filepath.Join(t.TempDir(), "generated.csv")
			if err := s.generate(path, rows, percent); err != nil {
				t.Fatal(err)
			}
			schema := s.list(", ", func(c column) string { return c.name + " " + c.flatType })
			options := session.Definition{"schema": {schema}, "delimiter": {","}, "header": {"yes"}}
			report, err := check.Run(t.Context(), session.Source{Files: []string{path}, Options: options}, check.Options{})
			if err != nil || report.Tally.Rows != rows || report.Tally.Bad != wantBad {
				t.Errorf("%s with %g%% bad: got %+v, %v", s.name, percent, report.Tally, err)
			}
		}
	}
}

func TestSummaryHasMedianTimeAndGreatestMemory(t *testing.T) {
	got := summary([]result{{elapsed: 9, peak: 1}, {elapsed: 1, peak: 7}, {elapsed: 2, peak: 3}})
	if got.elapsed != 2 || got.peak != 7 {
		t.Errorf("got %+v", got)
	}
}
