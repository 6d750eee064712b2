package profile_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/profile"
	"github.com/flatsift/flatsift/vtab/session"
)

func writeFile(t *testing.T, rows int, line func(row int) string) string {
	t.Helper()
	var text strings.Builder
	for row := range rows {
		text.WriteString(line(row) + "\n")
	}
	name := filepath.Join(t.TempDir(), "f.csv")
	if err := os.WriteFile(name, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func show(values ...session.Value) (text string) {
	for _, v := range values {
		if v.IsNumber() {
			text += fmt.Sprintf("%d:%x ", v.Kind, v.Bits)
		} else {
			text += fmt.Sprintf("%d:%q ", v.Kind, v.String())
		}
	}
	return text
}

func TestAProfileAgreesWithSQL(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(values ...string) string { return values[random.IntN(len(values))] }
	file := writeFile(t, 20_000, func(int) string {
		return fmt.Sprintf("%s,%d.%d,%s,%s,\"w\n%d\"", pick("1", "-7", "", "x", "30"), random.IntN(50), random.IntN(99),
			pick("ab", "AB", "B", ""), pick("2024-01-01 10:00:00+02:00", "2024-01-01 08:00:00Z", "2024-01-01 09:00:00Z"), random.IntN(3000))
	})
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	columns := "a INTEGER, b REAL, c TEXT COLLATE NOCASE, d DATETIME, e TEXT"
	if err := s.Create("t", session.Definition{"filename": {file}, "header": {"no"}, "schema": {columns}}); err != nil {
		t.Fatal(err)
	}
	report, err := profile.Table(t.Context(), s, "t")
	if err != nil || len(report.Columns) != 5 || report.Tally.Bad == 0 || report.Columns[0].Bad != report.Tally.Bad {
		t.Fatalf("got %+v, %v", report, err)
	}
	for _, c := range report.Columns {
		sql := strings.ReplaceAll(`WITH g AS (SELECT * FROM t WHERE _error IS NULL)
			SELECT count(*) - count(X), count(DISTINCT X), min(X), max(X), avg(iif(typeof(X) = 'text', NULL, X)),
			(SELECT min(X) FROM g WHERE X NOTNULL GROUP BY X ORDER BY count(*) DESC, X) FROM g`, "X", c.Name)
		err := s.Each(sql, nil, func(row []session.Value) error {
			if got, want := show(session.Int(c.Nulls), session.Int(c.Distinct), c.Min, c.Max, c.Mean, c.Top), show(row...); got != want || c.Estimated {
				t.Errorf("%s: got %s, want %s", c.Name, got, want)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestManyValuesAreEstimated(t *testing.T) {
	const rows = 60_000
	file := writeFile(t, rows, func(row int) string {
		if row > rows/2 && row%5 == 0 {
			return fmt.Sprint(row, ",late and frequent")
		}
		return fmt.Sprint(row, ",name ", row)
	})
	options := session.Definition{"header": {"no"}, "max_memory": {"1048576"}}
	report, err := profile.Run(t.Context(), session.Source{Files: []string{file}, Options: options}, profile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	id, name := report.Columns[0], report.Columns[1]
	if !id.Estimated || id.Distinct > rows || math.Abs(float64(id.Distinct)/rows-1) > 0.03 || id.Top.Kind != session.Null || id.Max.Int() != rows-1 {
		t.Errorf("got %+v", id)
	}
	if !name.Estimated || name.Top.String() != "late and frequent" {
		t.Errorf("got %+v", name)
	}
}

func TestAProfileEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := profile.Run(ctx, session.Source{Options: session.Definition{"data": {"a\n1\n"}}}, profile.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
