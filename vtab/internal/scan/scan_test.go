package scan

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

func pick[T comparable](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// kinds holds column types, with values that fit and some that do not.
var kinds = [][]string{
	{"INTEGER", "1", "7", "-25", "123456789012", "007", " 3 ", `"4"`, "-999", "x", "1.5", ""},
	{"TEXT", "a", "bolt", "two words", "é", `"q"`, `"a,b"`, `"say ""hi"""`, "\"two\nlines\"", "\"1,a\r\n2,b\r\n3,c\r\n4\"", `""`, " pad ", "NA", ""},
	{"VARCHAR(3) NOT NULL", "abc", "äöü", `"a""b"`, "abcd", "NA", ""},
	{"REAL", "1.5", "-0.25", "100", "1e3", `"1,250"`, "0.12345678901234567", "NaN", ""},
	{"DECIMAL(5,2) DEFAULT 0", "9.99", "10", "-1.50", "1.234", ""},
	{"DATE", "2024-01-31", "2024-02-29", "31/01/2024", "2023-02-29", ""},
	{"DATETIME", "2024-01-31 10:00:00", "2024-01-31T10:00:00.500Z", "noon"},
	{"BOOLEAN", "true", "N", "0", "maybe"},
	{"INTEGER OR REAL NULL IF ('NA', '-999')", "1", "3.5", "NA", `"NA"`, "-999", ` "-999" `, "2.0", "+4915112345678", "1e+05"},
	{"TEXT NULL IF ('NA', 'a b')", "DE", "NA", `"NA"`, " NA", "a b", `" NA"`},
	{"REAL UNIT '%' NULL IF ('0%')", "45%", "7.5 %", `"4%"`, `" 4 %"`, "-%3", "0%", "9", "%", `%"4"`, "$4"},
	{"MONEY UNIT '$'", "$5.00", "$-1", "-$1", `"$1,250.00"`, "7", "€5", "($2)"},
	{"TINYINT UNSIGNED", "0", "255", "256", "-1", " 300", `"-0"`},
	{"UUID", "123e4567-e89b-12d3-a456-426614174000", `"123e4567-e89b-12d3-a456-426614174000"`, "abc"},
	{"JSON", "1", `"{""a"":1}"`, `""""`, "{"},
	{"TIMESTAMP", "2024-01-31 10:00:00+00:00", "2024-01-31 10:00:00.50+00:00", "2024-01-31T00:10:00+02:00", "2024-01-31 10:00:00", "20240131"},
	{"DECIMAL(3,1) PICTURE 'S99V9'", "123", "12J", "00}", "1E", "-12", "1.2", "1234", "12 ", ""},
	{"INTEGER PICTURE '999'", "123", "00A", "12J", "7"},
	{"TEXT", `\N`, `a\tb`, `\\N`, "", "a\\\nb", "a\\\tb", `\303\251`, `\xff`, `a\\`, "a\rb"},
	{"VARCHAR(3) DEFAULT 'x'", `="007"`, `="a,b"`, `=""`, `\N`, `\t\t\t`, `="a""b"`, `="a"&1`, `=A1`, `="open`, ""},
	{"INTEGER", `="7"`, `\N`, `\061`, "5", ""},
	{"DATE NULL IF ('99991231')", "20240131", "99991231", "2024-01-31", "20240231"},
}

// dirtyTable returns a random declaration, and a damaged file for it.
func dirtyTable(r *rand.Rand) (arguments []string, text string) {
	delimiter, newline := pick(r, ",", ",", ",", ",", "\t", "|", " ", "+|", "||", `\s+`), pick(r, "", "", "", "", "", "\r\n", "&|\n", "~")
	settings := schema.Settings{"delimiter": {delimiter}, "header": {pick(r, "yes", "no")}, "skip": {"0"}}
	if newline != "" {
		settings["newline"] = []string{newline}
	}
	for _, option := range [][]string{
		{"delimiter", delimiter, ";", pick(r, ":", "x")}, {"quote", ""}, {"escape", `\`}, {"multiline", pick(r, "yes", "no")}, {"trim", "no"}, {"comment", "#"},
		{"blank_rows", "keep"}, {"null", "NA", "-999"}, {"leading_zeros", "reject"}, {"skip_footer", "1"}, {"max_record", "70"}, {"max_errors", "9"},
		{"repair", "all"}, {"repair", pick(r, "lines", "delimiters", "quotes", "records")},
		{"record", pick(r, "1", "a", "7,"), "-"}, {"other_records", pick(r, "12", "b", "0"), `"q`}, {"decoration", "skip"},
	} {
		if r.IntN(7) == 0 {
			settings[option[0]] = option[1:]
		}
	}
	spaced := delimiter == `\s+`
	fixed, ending := chooseShape(r, settings, spaced)
	if spaced {
		delimiter = pick(r, " ", "   ", " \t")
	}
	var columns [][]string
	var names []string
	for i, count := 0, 1+r.IntN(5); i < count; i++ {
		kind := kinds[pick(r, 0, 1, 1, r.IntN(len(kinds)), r.IntN(len(kinds)))]
		clause := chooseClause(r, kind[0], i, count, fixed, spaced)
		columns, names = append(columns, kind[1:]), append(names, fmt.Sprint("c", i))
		arguments = append(arguments, names[i]+" "+kind[0]+clause)
	}
	var b strings.Builder
	if fixed && r.IntN(2) == 0 {
		return append(arguments, settings.SQL()...), alignedLines(r, columns, newline, settings.Has("record_length")) + ending
	}
	ends, dirt, trailing := pick(r, 1, 2, 3), pick(r, 2, 10, 1000), pick(r, "", "", "", delimiter)
	for line := range r.IntN(pick(r, 8, 60, 200)) {
		fields := names
		if line > 0 && r.IntN(40) > 0 {
			fields = nil
			for _, values := range columns {
				fields = append(fields, values[min(r.IntN(len(values)), r.IntN(len(values)))])
			}
		}
		record := strings.Join(fields, delimiter) + trailing + cmp.Or(newline, []string{"\n", "\r\n", "\r"}[r.IntN(ends)])
		for line > 0 && r.IntN(dirt) == 0 {
			at := r.IntN(len(record) + 1)
			record = record[:at] + pick(r, `"`, `"`, delimiter, delimiter, ";", "\n", "\r", "\n#", " ", `\`, "\xff", "\x00", "") + record[min(at+r.IntN(2), len(record)):]
		}
		b.WriteString(record)
	}
	return append(arguments, settings.SQL()...), b.String() + ending
}

// chooseClause returns a clause for column i of count, or none.
func chooseClause(r *rand.Rand, kind string, i, count int, fixed, spaced bool) string {
	clause := ""
	switch n := r.IntN(6); {
	case fixed && strings.Contains(kind, "PICTURE"):
		clause = fmt.Sprintf(" POSITION(%d:%d)", 1+4*i, 3+4*i)
	case fixed:
		clause = fmt.Sprintf(" POSITION(%d:%d)", 1+4*i, 3+4*i+r.IntN(4))
	case n == 3 && r.IntN(9) == 0 && !spaced:
		clause = " TERMINATED BY ';'"
	case n == 0 && i == count-1:
		clause = " OPTIONAL"
	case n == 1 && i == 1 && kind == "TEXT":
		clause = " OVERFLOW"
	case n == 2 && i == 0 && kind == "INTEGER":
		clause = " CHECK (c0 != 7)"
	}
	return clause
}

// chooseShape may make the table one of fixed width or a dump, and returns what its file is to end with.
func chooseShape(r *rand.Rand, settings schema.Settings, spaced bool) (fixed bool, ending string) {
	fixed = r.IntN(8) == 0
	switch {
	case fixed:
		delete(settings, "delimiter")
		settings["width"] = []string{pick(r, "any", "auto", "ragged", "25")}
		settings["positions"] = []string{pick(r, "bytes", "characters")}
		if !settings.Has("newline") && r.IntN(4) == 0 {
			settings["record_length"] = []string{"25"}
		}
	case r.IntN(5) == 0 && !spaced:
		delete(settings, "quote")
		settings["dialect"] = []string{pick(r, "postgres", "mysql")}
	}
	if spaced && !fixed {
		settings["delimiter"] = []string{`\s+`}
	}
	ending = pick(r, "", "", "", "", "\x1a", "+--+\n\n(3 rows)\n", "\\.\n", "TRL")
	if ending == "TRL" {
		settings["footer"] = []string{ending}
	}
	return fixed, ending
}

// alignedLines returns lines of 25 characters, or now and then of fewer, with a value at every fourth.
func alignedLines(r *rand.Rand, columns [][]string, newline string, runOn bool) string {
	var b strings.Builder
	for range r.IntN(60) {
		line := ""
		for _, values := range columns {
			line += fmt.Sprintf(pick(r, "%3.3s ", "%-3.3s "), pick(r, values...))
		}
		line = strings.NewReplacer("\n", " ", "\r", " ").Replace(line)
		fmt.Fprintf(&b, "%-*.*s", pick(r, 25, 25, 25, 0), pick(r, 25, 25, 25, r.IntN(25)), line)
		if !runOn {
			b.WriteString(cmp.Or(newline, "\n"))
		}
	}
	return b.String()
}

// checkAgainstReference holds a scan to the third promise: a row has one verdict,
// whatever is read of it and however the file is cut.
func checkAgainstReference(t *testing.T, r *rand.Rand, text string, s *schema.Schema) {
	t.Helper()
	want := reference(text, s)
	if want.err == nil {
		checkLines(t, text, s, want)
	} else if strings.Contains(want.err.Error(), "internal error") {
		t.Fatal(want.err)
	}
	for _, size := range []int{1 + r.IntN(8), 8 + r.IntN(100), 100 + r.IntN(2000), 0} {
		request := Request{Keep: pick(r, All, All, Good, Bad), Columns: everyColumn(s), ChunkSize: size}
		if r.IntN(2) == 0 {
			request.Columns = slices.DeleteFunc(request.Columns, func(int) bool { return r.IntN(3) > 0 })
		}
		request.DescribeBad = request.Keep == Good && r.IntN(2) == 0
		got := read(text, s, request)
		if (got.err == nil) != (want.err == nil) && s.MaxRecord > 1000 || got.err != nil && want.err == nil || got.err == nil && got.tally != want.tally {
			t.Fatalf("%+v:\ngot  %+v, %v\nwant %+v, %v", request, got.tally, got.err, want.tally, want.err)
		}
		if got.err == nil && want.err != nil {
			t.Fatalf("%+v: no error, want %v", request, want.err)
		}
		kept := slices.DeleteFunc(slices.Clone(want.rows), func(r row) bool { return request.Keep == Good && r.bad() || request.Keep == Bad && !r.bad() })
		if got.err == nil && len(got.rows) != len(kept) {
			t.Fatalf("%+v: %d rows, want %d", request, len(got.rows), len(kept))
		}
		compareRows(t, request, request.Columns, got.rows, kept)
		if request.DescribeBad && got.err == nil {
			bad := slices.DeleteFunc(slices.Clone(want.rows), func(r row) bool { return !r.bad() })
			if len(got.bad) != len(bad) {
				t.Fatalf("%+v: %d bad rows, want %d", request, len(got.bad), len(bad))
			}
			compareRows(t, request, RejectColumns[:], got.bad, bad)
		}
	}
}

// compareRows compares some columns of as many rows as both lists have.
func compareRows(t *testing.T, request Request, columns []int, got, want []row) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		for _, column := range columns {
			if got[i].id != want[i].id || got[i].values[column] != want[i].values[column] {
				t.Fatalf("%+v, column %d:\ngot  %d %q\nwant %d %q", request, column, got[i].id, got[i].values, want[i].id, want[i].values)
			}
		}
	}
}

var tables = flag.Uint64("tables", 1500, "how many generated tables the property test reads")

func TestScanAgreesWithThePlainReader(t *testing.T) {
	for seed := range *tables {
		r := rand.New(rand.NewPCG(seed, 0))
		arguments, text := dirtyTable(r)
		ok := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("%q\n%q", arguments, text)
				}
			})
			checkAgainstReference(t, r, text, declare(t, arguments...))
		})
		if !ok {
			return
		}
	}
}

func fuzzScan(f *testing.F, changes schema.Settings) {
	f.Helper()
	for seed := range uint64(40) {
		_, text := dirtyTable(rand.New(rand.NewPCG(seed, 0)))
		f.Add(seed, text[:min(len(text), 400)])
	}
	f.Fuzz(func(t *testing.T, seed uint64, text string) {
		r := rand.New(rand.NewPCG(seed, 0))
		arguments, _ := dirtyTable(r)
		s, err := declare(t, arguments...).With(changes)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("%q", arguments)
		checkAgainstReference(t, r, text, s)
	})
}

func FuzzRecords(f *testing.F) { fuzzScan(f, schema.Settings{"repair": nil}) }

func FuzzRepair(f *testing.F) { fuzzScan(f, schema.Settings{"repair": {"all"}}) }

// TestABadLineCostsOneRow is the second promise.
func TestABadLineCostsOneRow(t *testing.T) {
	s := declare(t, "delimiter = ','", "header = no", "id INTEGER", "name TEXT", "qty INTEGER")
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var lines []string
		for i := range 12 {
			lines = append(lines, fmt.Sprintf("%d,%s,%d", i, pick(r, "bolt", `"nut, hex"`, `"pin"`, `"3"" nail"`), i))
		}
		want, hit := reference(strings.Join(lines, "\n"), s), r.IntN(len(lines))
		for range 1 + r.IntN(3) {
			at := r.IntN(len(lines[hit]))
			lines[hit] = lines[hit][:at] + pick(r, `"`, `,`, `,"`, `",`, "\xff", "x") + lines[hit][at+r.IntN(2):]
		}
		got := read(strings.Join(lines, "\n"), s, Request{Keep: All, Columns: everyColumn(s)})
		if !slices.EqualFunc(got.rows, want.rows, func(a, b row) bool { return a.id == int64(hit+1) || slices.Equal(a.values, b.values) }) {
			t.Fatalf("line %d damages its neighbours in %q", hit+1, lines)
		}
	}
}

func cleanFile(rows int) (text string, arguments []string) {
	var b strings.Builder
	for i := range rows {
		fmt.Fprintf(&b, "%d,\"name, %d\",%d.%02d,2024-01-%02d,2024-01-31T10:%02d:00Z,true,Zürich\r\n", i, i%977, i%500, i%100, 1+i%28, i%60)
	}
	return b.String(), []string{"delimiter = ','", "header = no", "id INTEGER", "name TEXT", "price REAL", "day DATE", "at DATETIME", "paid BOOLEAN", "city VARCHAR(9)"}
}

func drain(tb testing.TB, s *Scanner) {
	tb.Helper()
	defer s.Close()
	for b, err := s.Next(); b != nil || err != nil; b, err = s.Next() {
		if err != nil || b.Tally.Bad > 0 {
			tb.Fatal("the file is not clean: ", err)
		}
	}
}

func TestGoodRowsAllocateNothing(t *testing.T) {
	allocations := func(rows int) float64 {
		text, arguments := cleanFile(rows)
		s := declare(t, arguments...)
		return testing.AllocsPerRun(1, func() { drain(t, scannerOf(text, s, Request{Keep: All, Columns: everyColumn(s), ChunkSize: 32 << 10})) })
	}
	if few, many := allocations(20_000), allocations(120_000); many-few > 500 {
		t.Errorf("100,000 more rows cost %.0f more allocations", many-few)
	}
}

func TestValuesThatBeginLikeTheirNameStayOnTheFastPath(t *testing.T) {
	s := declare(t, "id INTEGER", "customer TEXT")
	scanner := scannerOf("id,customer\n1,customer 1\n2,\"customer_2\"\nid, customer\n", s, Request{Keep: All})
	defer scanner.Close()
	b, err := scanner.Next()
	if err != nil {
		t.Fatal(err)
	}
	if p := b.places; len(p) != 3 || p[0].state != 0 || p[1].state != 0 || p[2].state != isWritten|isBad {
		t.Errorf("only the repeated header needs the plain reader, but the rows are %+v", p)
	}
}

func TestRepeatedHeaderWithOtherSpaces(t *testing.T) {
	for _, header := range []string{"id,name\t", "id,name\u00a0", "id,\u00a0name", "id\t,\"\tname\""} {
		s := declare(t, "delimiter = ','", "id TEXT", "name TEXT")
		text := header + "\n1,a\n" + header + "\n"
		if got := read(text, s, Request{Keep: All}); got.tally.Bad != 1 || reference(text, s).tally.Bad != 1 {
			t.Errorf("%q: %+v, %v", header, got.tally, got.err)
		}
	}
}

func TestSpans(t *testing.T) {
	s := declare(t, "delimiter = ','", "header = no", "skip = 0", "a TEXT", "b TEXT", "n INTEGER")
	for text, want := range map[string]string{
		"x,\"Hello\nthanks, all\",7\n":       "NULL",
		"x,\"stray,1\ny,inch\",7\n":          "'bad_quote NULL",
		"x,\"one\ntwo\",6,extra\n":           "'too_many_fields",
		"x,\"one\ntwo\"\n":                   "'too_few_fields",
		"x,\"one\ny,good,2\ntwo\",6,extra\n": "'bad_quote NULL 'bad_value",
	} {
		for _, got := range []outcome{reference(text, s), read(text, s, Request{Keep: All, Columns: everyColumn(s)})} {
			var kinds []string
			for _, r := range got.rows {
				kinds = append(kinds, r.values[schema.ErrorKind])
			}
			if strings.Join(kinds, " ") != want {
				t.Errorf("%q: got %q, %v; want %s", text, kinds, got.err, want)
			}
		}
	}
}

// BenchmarkScan reports its time and allocations for each row.
func BenchmarkScan(b *testing.B) {
	for name, columns := range map[string][]int{"check": nil, "build": {9, 10, 11, 12, 13, 14, 15}} {
		b.Run(name, func(b *testing.B) {
			text, arguments := cleanFile(b.N)
			s := declare(b, arguments...)
			b.SetBytes(int64(len(text) / b.N))
			b.ReportAllocs()
			b.ResetTimer()
			drain(b, scannerOf(text, s, Request{Keep: All, Columns: columns}))
		})
	}
}
