package scan

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// shown returns each row as its values, or as its kind of error if it is bad.
func shown(o outcome) string {
	var rows []string
	for _, r := range o.rows {
		if r.bad() {
			rows = append(rows, r.values[schema.ErrorKind][1:])
		} else {
			rows = append(rows, strings.Join(r.values[schema.Hidden:], " "))
		}
	}
	if o.err != nil {
		rows = append(rows, o.err.Error())
	}
	return strings.Join(rows, " / ")
}

func TestShapes(t *testing.T) {
	const (
		fixed = "id INT POSITION(1:2); name TEXT POSITION(3:5); n INT POSITION(6:8)"
		pair  = "id INT; t TEXT"
		cut   = "data: line 2: the footer is missing"
	)
	for _, c := range []struct{ name, arguments, text, want string }{
		{"spaces", `delimiter = '\s+'; ` + pair, " 1 \t a\n2 \"b c\" \n3 d e", "1 'a / 2 'b c / too_many_fields"},
		{"formulas", "delimiter = ','; " + pair, "=\"1\",=\"0,7\"\n2,=\"a\"&1\n3,=\"\"", `1 '0,7 / 2 '="a"&1 / 3 '`},
		{"padding", "delimiter = ','; " + pair, "1,a\x1a\n2,b\x1a\x00\x00", "1 'a\x1a / 2 'b"},
		{"postgres", "dialect = postgres; " + pair, "1\t\\101\\x42\\xg\\q \n2\t\n3\t\\N\n4\t\\xff\n\\.\n", "1 'ABxgq  / 2 ' / 3 NULL / bad_encoding"},
		{"one column of a dump", "dialect = postgres; t TEXT DEFAULT 'x'", "a\n\n\\N\n", "'a / ' / NULL"},
		{"mysql", "dialect = mysql; " + pair, "1\ta\\\nb\\\tc\r\n2\t\\\\\n3\t\\0\\Z\n", "1 'a\nb\tc\r / 2 '\\ / 3 '\x00\x1a"},
		{"bytes", "positions = bytes; width = 8; " + fixed, "01é 123\n02abé12\n03éab123\n", "1 'é 123 / bad_encoding / too_many_fields"},
		{"ragged", "width = ragged; " + fixed, "01a\n02abc123\n03abc12\n", "1 'a NULL / 2 'abc 123 / too_few_fields"},
		{"no line ends", "record_length = 8; " + fixed, "01abc12302a\nc45603ab", "1 'abc 123 / 2 'a\nc 456 / too_few_fields"},
		{"line ends after all", "record_length = 8; " + fixed, "01abc123\r\n2abc456\r\n03abc789\r\n", "1 'abc 123 / too_few_fields / 3 'abc 789"},
		{"one line of records", fixed, "01abc12302abc456\n", "data: line 1: the file is one line of 16 characters"},
		{"pictures", "n DECIMAL(4,2) POSITION(1:4) PICTURE 'S99V99'", "123D\n123M\n000}\n  12\n12  \n1.23", "12.34r / -12.34r / 0r / 0.12r / bad_value / bad_value"},
		{"record types", "delimiter = ','; record = '1'; other_records = '12'; " + pair, "1,a\n12,b\n2,c\n", "1 'a / unknown_record"},
		{"a broken record of a type", "delimiter = ','; record = 'D'; repair = lines; k TEXT; t TEXT; n INT", "D,a\nb,1\nX,2\n", "'D 'a\nb 1 / unknown_record"},
		{"a trailer that fits", "delimiter = ','; footer = '99'; " + pair, "1,a\n99,b\n\n", "1 'a"},
		{"quoted types", "delimiter = ','; record = '1'; other_records = 'H'; footer = 'T'; " + pair, "\"H\",x\n\"1\",a\n\"T\",1\n", "1 'a"},
		{"no trailer", "delimiter = ','; footer = '99'; " + pair, "1,a\nx\n", "1 'a / " + cut},
		{"a cut row", "delimiter = ','; skip_footer = 1; " + pair, "1,a\n2", "1 'a / " + cut},
		{"a cut line", "skip_footer = 1; width = 8; " + fixed, "01abc123\n02ab", "1 'abc 123 / " + cut},
		{"a footer without a line end", "delimiter = ','; skip_footer = 1; t TEXT; id INT", "a,1\nEnd of report", "'a 1"},
		{"decoration", "delimiter = ','; decoration = skip; " + pair, "1,a\n--,--\n\n(1 row)\n", "1 'a"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := declare(t, strings.Split("header = no; "+c.arguments, "; ")...)
			for _, o := range []outcome{reference(c.text, s), read(c.text, s, Request{Keep: All, Columns: everyColumn(s)})} {
				if got := shown(o); got != c.want && (o.err == nil || !strings.HasPrefix(got, c.want) || !strings.Contains(c.want, "data:")) {
					t.Errorf("got %q, want %q", got, c.want)
				}
			}
		})
	}
}

// The files are what PostgreSQL's COPY and MariaDB's INTO OUTFILE write for each ASCII
// code c, as: c, chr(c), 'a' || chr(c) || 'b\' || chr(c), NULL and an empty text.
func TestDumpsKeepEveryCharacter(t *testing.T) {
	for dialect, first := range map[string]int{"postgres": 1, "mysql": 0} {
		text, err := os.ReadFile("testdata/ascii-" + dialect + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		var want []string
		for code := first; code < 128; code++ {
			want = append(want, fmt.Sprintf(`%d '%[1]c 'a%[1]cb\%[1]c NULL '`, code))
		}
		s := declare(t, "dialect = "+dialect, "header = no", "code INT", "alone TEXT", "within TEXT", "missing TEXT", "empty TEXT")
		if got := shown(read(string(text), s, Request{Keep: All, Columns: everyColumn(s)})); got != strings.Join(want, " / ") {
			t.Errorf("%s: got %q", dialect, got)
		}
	}
}

// BenchmarkShapes counts the same good rows in each form of file.
func BenchmarkShapes(b *testing.B) {
	const rows, aligned = 200_000, "%7d%-9s%9.2f2024-01-31%-18s%4d"
	delimited := []string{"id INT", "item TEXT", "price REAL", "day DATE", "note TEXT", "qty INT"}
	var fixed []string
	for i, position := range []string{"1:7", "8:16", "17:25", "26:35", "36:53", "54:57"} {
		fixed = append(fixed, delimited[i]+" POSITION("+position+")")
	}
	for _, form := range []struct {
		name, option, line string
		columns            []string
	}{
		{"csv", "delimiter = ','", "%d,%s,%.2f,2024-01-31,%s,%d\n", delimited},
		{"formulas", "delimiter = ','", "%d,%s,%.2f,2024-01-31,=\"%s\",%d\n", delimited},
		{"spaced", `delimiter = '\s+'`, "%7d %-9s %9.2f 2024-01-31 %-18s %4d\n", delimited},
		{"postgres", "dialect = postgres", "%d\t%s\t%.2f\t2024-01-31\t%s\\n\t%d\n", delimited},
		{"mysql", "dialect = mysql", "%d\t%s\t%.2f\t2024-01-31\t%s\\\n\t%d\n", delimited},
		{"record types", "record = '10'", "10%d,%s,%.2f,2024-01-31,%s,%d\n", delimited},
		{"fixed", "width = 57", aligned + "\n", fixed},
		{"no line ends", "record_length = 57", aligned, fixed},
	} {
		b.Run(form.name, func(b *testing.B) {
			var text strings.Builder
			for i := range rows {
				fmt.Fprintf(&text, form.line, i*37, "bolt and"[:1+i%4], float64(i)/4, "zinc-plated"[:1+i%11], i%1000)
			}
			s := declare(b, slices.Concat(form.columns, []string{"header = no", form.option})...)
			for b.Loop() {
				if o := read(text.String(), s, Request{Keep: Bad}); o.err != nil || o.tally.Rows != rows || o.tally.Bad > 0 {
					b.Fatalf("%+v, %v", o.tally, o.err)
				}
			}
		})
	}
}
