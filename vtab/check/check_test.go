package check

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/session"
)

func sourceOf(schema, data string, options ...string) session.Source {
	d := session.Definition{"schema": {schema}, "data": {data}, "header": {"no"}, "delimiter": {"|"}}
	for pair := range slices.Chunk(options, 2) {
		d = d.Set(pair[0], pair[1])
	}
	return session.Source{Options: d}
}

func TestRemedies(t *testing.T) {
	const pair = "a INTEGER, b TEXT"
	latin := session.Source{Files: []string{filepath.Join(t.TempDir(), "latin.csv")}, Options: sourceOf(pair, "").Options.Set("data")}
	if err := os.WriteFile(latin.Files[0], []byte("1|caf\xe9\n2|x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		source session.Source
		want   string
	}{
		{sourceOf(pair, "1|x\n2|y|z\n3|x\n"), "repair=delimiters"},
		{sourceOf(pair, "1|x\n2;y\n3|x\n"), "delimiter=| ;"},
		{sourceOf(pair, "1|\"x\ny\"\n3|x\n", "multiline", "no"), "multiline=yes"},
		{sourceOf(pair, "1|\"x\n2|y\n3|y\n4|z\"\n5|x\n"), "multiline=yes"},
		{latin, "encoding=windows-1252"},
		{sourceOf("a REAL, b TEXT", "1,5|x\n2|x\n", "decimal", "."), "decimal=,"},
		{sourceOf("a REAL, b TEXT", "1.5|x\n2|x\n", "decimal", ","), "decimal=."},
		{sourceOf("a DATE, b TEXT", "01/02/2024|x\n03/04/2024|x\n"), "date_order=dmy"},
		{sourceOf(pair, "007|x\n2|x\n", "leading_zeros", "reject"), "leading_zeros=accept"},
		{sourceOf(pair, "1|x\nN/A|y\n3|x\n"), "null=N/A"},
		{sourceOf(pair, "1|x\n1.5|y\n3|x\n"), "types=a REAL"},
		{sourceOf(pair, "1|x\n2|y\n3|z\ntotal|3\n"), "skip_footer=1"},
	} {
		report, err := Run(t.Context(), test.source, Options{})
		var got []string
		for _, remedy := range report.Remedies {
			got = append(got, remedy.Option+"="+strings.Join(remedy.Values, " "))
		}
		if err != nil || !slices.Contains(got, test.want) {
			t.Errorf("%q: got %q, %v; want %s", test.source.Options.Get("data"), got, err, test.want)
		}
	}
}

// A value that reads like one of our messages suggests nothing.
func TestValuesAreNotHints(t *testing.T) {
	source := sourceOf("a INTEGER, b TEXT", "multiline = x|x\n1|\"x\n2|y\n3|y|z\"\n4|x\n")
	report, err := Run(t.Context(), source, Options{})
	if err != nil || report.Tally.Bad == 0 || slices.ContainsFunc(report.Remedies, func(m Remedy) bool { return m.Option == "multiline" }) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestProblemsAreGroupedLargestFirst(t *testing.T) {
	report, err := Run(t.Context(), sourceOf("a TEXT, b INTEGER", "x|1|2\n"+strings.Repeat("x|bad\n", 5)+"x|1\n"), Options{})
	if err != nil || len(report.Problems) != 2 {
		t.Fatalf("got %+v, %v", report, err)
	}
	p := report.Problems[0]
	e := p.Examples[0]
	if p.Column != "b" || p.Count != 5 || len(p.Examples) != examplesKept || e.Line != 2 || e.Raw[e.FaultStart:e.FaultEnd] != "bad" {
		t.Errorf("got %+v", p)
	}
}

func TestRunLeavesNoTableInASession(t *testing.T) {
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	source := sourceOf("a INTEGER, b TEXT", "1|x\n2|y|z\n")
	// The context ends while the table exists.
	_, err = run(ctx, s, func(c *checker) error {
		return c.withTable(source.Definition(), func(table string, about *session.Description) error {
			cancel()
			return c.check(table, source.Definition(), about)
		})
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled check returned %v", err)
	}
	if _, err := Run(t.Context(), source, Options{Session: s}); err != nil {
		t.Fatal(err)
	}
	if tables, err := s.QueryInt("SELECT count(*) FROM temp.sqlite_schema"); tables != 0 || err != nil {
		t.Errorf("%d tables are left, %v", tables, err)
	}
}
