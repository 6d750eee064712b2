package scan

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

func declare(tb testing.TB, arguments ...string) *schema.Schema {
	tb.Helper()
	s, err := schema.Parse(append(arguments, "data = ''"))
	if err != nil {
		tb.Fatal(arguments, err)
	}
	return s
}

func framedText(text string, s *schema.Schema) *source.Stream {
	stream := source.Text(text)
	_ = stream.Frame(s.Framing()) // reading a string cannot fail
	return stream
}

func scannerOf(text string, s *schema.Schema, request Request) *Scanner {
	if len(s.Checks) > 0 {
		request.NewChecker = func() record.Checker { return notSeven{} }
	}
	return New(request, []string{""}, func(string, func() bool) (*sniff.File, error) {
		return sniff.Read(framedText(text, s), s)
	})
}

// notSeven stands in for SQLite, as CHECK (first column != 7).
type notSeven struct{}

func (notSeven) Compute(int, []cell.Value, record.Origin) (cell.Value, error) {
	return cell.Value{}, nil
}

func (notSeven) Passes(_ int, values []cell.Value) bool {
	return values[0].Kind != cell.Integer || values[0].Int() != 7
}

func (notSeven) Close() {}

// row holds a value for each column of the table; those not built are "".
type row struct {
	id     int64
	values []string
}

func (r row) bad() bool { return r.values[schema.Error] != "NULL" }

type outcome struct {
	rows  []row
	bad   []row // that were described
	tally record.Tally
	err   error
}

func everyColumn(s *schema.Schema) (columns []int) {
	for column := schema.Raw; column < schema.Hidden+len(s.Columns); column++ {
		columns = append(columns, column)
	}
	return columns
}

func read(text string, s *schema.Schema, request Request) (o outcome) {
	scanner := scannerOf(text, s, request)
	defer scanner.Close()
	for {
		var b *Batch
		b, o.err = scanner.Next()
		if b == nil {
			o.tally = scanner.Tally
			return o
		}
		for _, index := range b.Rows {
			r := row{b.ID(index), make([]string, len(b.Columns))}
			for _, column := range request.Columns {
				r.values[column] = show(b.Get(column, index))
			}
			o.rows = append(o.rows, r)
		}
		for i := 0; request.DescribeBad && i < len(b.Bad); i++ {
			r := row{b.ID(b.Bad[i]), make([]string, len(b.Columns))}
			for _, column := range RejectColumns {
				r.values[column] = show(b.Get(column, b.Bad[i]))
			}
			o.bad = append(o.bad, r)
		}
	}
}

func show(v cell.Value) string {
	switch v.Kind {
	case cell.Null:
		return "NULL"
	case cell.Integer:
		return fmt.Sprint(v.Int())
	case cell.Real:
		return fmt.Sprint(v.Real(), "r")
	default:
		return "'" + v.String()
	}
}

// reference reads the text in one piece, with the plain reader alone.
func reference(text string, s *schema.Schema) outcome {
	return read(text, s, Request{Keep: All, Columns: everyColumn(s), PlainOnly: true, ChunkSize: firstChunkShare * (len(text) + 1)})
}

// physicalLines splits text as an editor would number it, without the code under test.
func physicalLines(text, newline string) []string {
	switch {
	case newline == "":
		text, newline = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n"
	case strings.HasSuffix(newline, "\n"):
		newline = "\n"
	}
	lines := strings.Split(text, newline)
	if lines[len(lines)-1] == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// checkLines holds an outcome to the first promise: no line is lost.
func checkLines(t *testing.T, original string, s *schema.Schema, o outcome) {
	t.Helper()
	text := strings.TrimRight(strings.TrimPrefix(original, "\ufeff"), "\x00\x1a")
	if s.RecordLength > 0 { // package source has the tests of how records become lines
		framed, err := io.ReadAll(framedText(original, s))
		if err != nil {
			t.Fatal(err)
		}
		text = string(framed)
	}
	lines := physicalLines(text, s.Newline)
	if o.tally.Lines() != int64(len(lines)) || o.tally.Rows != int64(len(o.rows)) {
		t.Fatalf("%d lines and %d rows, but the tally is %+v", len(lines), len(o.rows), o.tally)
	}
	covered, next := int64(0), 1
	for i, r := range o.rows {
		var line int
		if _, err := fmt.Sscan(r.values[schema.Line], &line); err != nil || r.id != int64(i+1) {
			t.Fatalf("row %d has rowid %d and line %s", i+1, r.id, r.values[schema.Line])
		}
		if line < next && strings.HasPrefix(r.values[schema.Repair], "'records") {
			continue
		}
		own := physicalLines(r.values[schema.Raw][1:]+cmp.Or(s.Newline, "\n"), s.Newline)
		for j, want := range own[:min(len(own), len(lines)-line+1)] {
			// The last line need not have the end that was added to it.
			if got := lines[line-1+j]; line < next || got != want && (line+j < len(lines) || !strings.HasPrefix(want, got)) {
				t.Fatalf("row %d has line %d as %q, but it is %q", i+1, line+j, want, got)
			}
		}
		covered, next = covered+int64(len(own)), line+len(own)
	}
	if covered != o.tally.RowLines && s.Newline == "" {
		t.Fatalf("the rows cover %d lines, but the tally is %+v", covered, o.tally)
	}
}
