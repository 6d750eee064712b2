package render

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/session"
)

// rendered returns a query's result under the options.
func rendered(t *testing.T, sql string, o Options) string {
	t.Helper()
	s, err := session.Open(":memory:", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	statement, err := s.Prepare(sql)
	if err != nil {
		t.Fatal(err)
	}
	defer statement.Close()
	var block session.Block
	var out strings.Builder
	w := NewWriter(&out, statement.Columns(), o)
	_, err = statement.Fill(&block, 10)
	if err := errors.Join(err, w.Write(&block), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	for format, want := range map[Format]string{
		CSV:      "n,s,z\n1.5,\"a,*\",\n",
		TSV:      "n\ts\tz\n1.5\ta,*\t\n",
		Raw:      "1.5\ta,*\t\n",
		JSON:     `[{"n":1.5,"s":"a,*","z":null}]` + "\n",
		JSONL:    `{"n":1.5,"s":"a,*","z":null}` + "\n",
		Markdown: "| n | s | z |\n| --- | --- | --- |\n| 1.5 | a,\\* |  |\n",
		Line:     "n = 1.5\ns = a,*\nz = NULL\n",
		Table:    "┌─────┬─────┬──────┐\n│ n   │ s   │ z    │\n├─────┼─────┼──────┤\n│ 1.5 │ a,* │ NULL │\n└─────┴─────┴──────┘\n",
	} {
		if got := rendered(t, "SELECT 1.5 AS n, 'a,*' AS s, NULL AS z", Options{Format: format}); got != want {
			t.Errorf("%s: got %q, want %q", format, got, want)
		}
	}
}

func TestCSVValuesReadBack(t *testing.T) {
	for expression, want := range map[string]string{
		"2.0": "2.0", "-0.25": "-0.25", "0.1 + 0.2": "0.30000000000000004", "1e15": "1e+15", "-1e999": "-9.0e+999",
		"''": `""`, "' a'": `" a"`, `'a"b'`: `"a""b"`, "'a;b'": `"a;b"`, `'\.'`: `"\."`,
	} {
		if got := rendered(t, "SELECT "+expression, Options{Format: CSV, NoHeader: true}); got != want+"\n" {
			t.Errorf("%s: got %q, want %q", expression, got, want)
		}
	}
}

func TestText(t *testing.T) {
	text, marks := Excerpt(strings.Repeat("a", 30)+"XY", 30, 32, 10)
	for _, test := range []struct{ got, want string }{
		{Visible("é\x1b\n\xff\u202e"), `é\x1b\n\xff\u202e`},
		{Wrap("one two three", 8, "  "), "one two\n  three"},
		{Wrap("one two three", 0, "  "), "one two three"},
		{text, "…aaaaaaXY"},
		{marks, "       ^^"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestFit(t *testing.T) {
	for total, want := range map[int][]int{80: {4, 30}, 30: {4, 19}} {
		if got := fit([]int{4, 30}, []int{4, 12}, total); !slices.Equal(got, want) {
			t.Errorf("in %d columns: got %v, want %v", total, got, want)
		}
	}
}

func TestAWideTableShowsBothEnds(t *testing.T) {
	const sql = "SELECT 1 AS first, 2 AS second, 3 AS third, 4 AS fourth, 5 AS last"
	for width, want := range map[int]string{
		42: "│ first │ second │ third │ fourth │ last │",
		41: "│ first │ second │ … │ fourth │ last │",
		30: "│ first │ second │ … │ last │",
		20: "│ first │ … │ last │",
		11: "│ fi… │ … │",
	} {
		got := rendered(t, sql, Options{Format: Table, Width: width})
		if strings.Split(got, "\n")[1] != want || strings.Contains(got, ".mode") != (width < 42) {
			t.Errorf("in %d columns: got\n%s", width, got)
		}
	}
}

func TestEachFormatKeepsToTheRowsOfABlock(t *testing.T) {
	var block session.Block
	block.Reset(1)
	block.Source = []byte("source")
	block.Columns[0].Grow(3)
	block.Set(0, 0, session.String("arena"))
	block.Set(0, 1, session.String("dropped"))
	block.Columns[0].Put(2, session.Text, uint64(len(block.Source)))
	block.Rows = []uint32{2, 0}
	for _, format := range Formats {
		var out strings.Builder
		options := Options{Format: Format(format)}
		w := NewWriter(&out, []string{"v"}, options)
		copy(block.Source, "source")
		copy(block.Arena, "arena")
		err := w.Write(&block)
		clear(block.Source) // the block has expired
		clear(block.Arena[:len("arena")])
		if err := errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		if want := rendered(t, "SELECT 'source' AS v UNION ALL SELECT 'arena'", options); out.String() != want {
			t.Errorf("%s: got %q, want %q", format, out.String(), want)
		}
	}
}
