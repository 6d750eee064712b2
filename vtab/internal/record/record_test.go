package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// layoutOf returns the layout of a comma-separated file. The arguments are those
// of the table, with a semicolon between each two.
func layoutOf(t *testing.T, arguments string, header []string) (*Layout, error) {
	t.Helper()
	s, err := schema.Parse(append(strings.Split(arguments, "; "), "data = ''"))
	if err != nil {
		t.Fatal(err)
	}
	csv := &split.Dialect{Delimiter: ",", Quote: '"', Trim: true}
	return NewLayout(s, FileFormat{Dialects: []*split.Dialect{csv}, Header: header})
}

func readerOf(t *testing.T, arguments string, header []string, text string) *Reader {
	t.Helper()
	layout, err := layoutOf(t, arguments, header)
	if err != nil {
		t.Fatal(err)
	}
	return &Reader{Layout: layout, Text: Text{Data: []byte(text), Final: true}}
}

// summary gives a good row as its values, and a bad one as the kind of its first problem.
func summary(row *Row) string {
	switch {
	case row.Skip != NotSkipped:
		return "skipped"
	case !row.Good():
		return row.Problems[0].Kind.String()
	}
	var values []string
	for _, v := range row.Values {
		switch v.Kind {
		case cell.Null:
			values = append(values, "NULL")
		case cell.Integer:
			values = append(values, fmt.Sprint(v.Int()))
		default:
			values = append(values, v.String())
		}
	}
	return strings.Join(values, "|")
}

func TestNext(t *testing.T) {
	const three = "id INT NOT NULL; name VARCHAR(8); n INT"
	for _, c := range []struct {
		name, table, text string
		want              []string
	}{
		{"values", three, "1, a ,2\n3,\"b,c\",\n", []string{"1|a|2", "3|b,c|NULL"}},
		{"field counts", three, "1,a\n1,a,2,3\n", []string{"too_few_fields", "too_many_fields"}},
		{"bad values", three, "x,a,2\n,a,2\n1,abcdefghi,2\n1,\xff,2\n", []string{"bad_value", "missing_value", "too_long", "bad_encoding"}},
		{"blank and comment", three + "; comment = '#'", ",,\n# x\n", []string{"skipped", "skipped"}},
		{"default and optional", "id INT; n INT DEFAULT 7 OPTIONAL", "1\n2,\n", []string{"1|7", "2|7"}},
		{"quoted word for NULL", three + "; null = 'NA'", "1,NA,NA\n1,\"NA\",2\n", []string{"1|NULL|NULL", "1|NA|2"}},
		{"overflow", "id INT; name TEXT OVERFLOW; n INT", "1,a,b,2\n1,\"a\",b,2\n", []string{"1|a,b|2", "too_many_fields"}},
		{"line break in quotes", three, "1,\"a\nb\",2\n", []string{"1|a\nb|2"}},
		{"multiline = no", three + "; multiline = no", "1,\"a\nb\",2\n", []string{"bad_quote", "too_few_fields"}},
		{"quote that never closes", three, "1,\"a,2\n3,b,4\n", []string{"bad_quote", "3|b|4"}},
		{"two stray quotes", three, "1,\"a,2\n3,b,4\n5,c\",6\n", []string{"bad_quote", "3|b|4", "5|c\"|6"}},
		{"repair lines", three + "; repair = lines", "1,a\nb,2\n", []string{"1|a\nb|2"}},
		{"repair delimiters", three + "; repair = delimiters", "1,a,b,2\n1,a,,5\n", []string{"1|a,b|2", "ambiguous"}},
		{"repair quotes", three + "; repair = quotes", "1,\"a\"b\",2\n", []string{"1|a\"b|2"}},
		{"repair records", "id INT NOT NULL; code CHAR(1) NOT NULL; repair = records", "1,a2,b\n", []string{"1|a", "2|b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			reader := readerOf(t, c.table, nil, c.text)
			var got []string
			for at := 0; at < len(c.text); {
				rows, err := reader.Next(at)
				if err != nil {
					t.Fatal(err)
				}
				for _, row := range rows {
					got = append(got, summary(row))
					at = row.Next
				}
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestNextAsksForMoreTextInsideQuotes(t *testing.T) {
	reader := readerOf(t, "id INT; name TEXT", nil, "1,\"a\n")
	reader.Final = false
	if _, err := reader.Next(0); !errors.Is(err, ErrShort) {
		t.Errorf("got %v, want ErrShort", err)
	}
}

func TestIsClearlyData(t *testing.T) {
	for line, want := range map[string]bool{"a,1": true, "Total,": false, "a,x": false, "name,n": false} {
		reader := readerOf(t, "name TEXT; n INT", []string{"name", "n"}, line)
		if got := reader.IsClearlyData(reader.ParseRecord(0, len(line))); got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestColumnsFindTheirFields(t *testing.T) {
	for _, c := range []struct {
		table   string
		header  []string
		fields  []int
		failure string
	}{
		{"a; b FIELD 4; c", nil, []int{0, 3, 4}, ""},
		{"order_no; total", []string{"Total", "x", "Order No."}, []int{2, 0}, ""},
		{"ab", []string{"A B", "ab"}, []int{1}, ""},
		{"ab; a_b", []string{"a_b", "AB"}, []int{1, 0}, ""},
		{"a; b OPTIONAL", []string{"a"}, []int{0, Absent}, ""},
		{"a; b", []string{"a"}, nil, `the header has no "b"`},
		{"ab", []string{"A B", "AB"}, nil, "matches fields 1 and 2"},
		{"a FIELD 'x'", nil, nil, "no header was found"},
	} {
		layout, err := layoutOf(t, c.table, c.header)
		switch {
		case err != nil:
			if c.failure == "" || !strings.Contains(err.Error(), c.failure) {
				t.Errorf("%s under %q: %v", c.table, c.header, err)
			}
		case !slices.Equal(layout.Source, c.fields):
			t.Errorf("%s under %q: got %v, want %v %s", c.table, c.header, layout.Source, c.fields, c.failure)
		}
	}
}

func TestHeaderMatcherCountsEachColumnOnce(t *testing.T) {
	matcher := NewHeaderMatcher([]schema.Column{{Name: "order_no"}, {Name: "n", FieldName: "Qty"}})
	for header, want := range map[string]int{"Order No,QTY": 2, "orderno,ORDER-NO": 1, "n,x": 0} {
		if got := matcher.Count(strings.Split(header, ",")); got != want {
			t.Errorf("%q: got %d, want %d", header, got, want)
		}
	}
}
