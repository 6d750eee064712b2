package split

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestClassifyMatchesItsPortableTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		a := alphabet{byte(r.Uint32()), byte(r.Uint32()), byte(r.Uint32())}
		data := make([]byte, 3*blockSize)
		for i := range data {
			data[i] = []byte{a.delimiter, a.quote, a.escape, '\n', '\r', 0, 0x80, a.quote + 1, byte(r.Uint32())}[r.IntN(9)]
		}
		got, portable, want := make([]masks, 3), make([]masks, 3), make([]masks, 3)
		classify(got, data, a)
		classifyPortable(portable, data, a)
		for i, c := range data {
			m := &want[i/blockSize]
			for j, mask := range []*uint64{&m.delimiter, &m.quote, &m.lf, &m.cr, &m.escape} {
				if c == []byte{a.delimiter, a.quote, '\n', '\r', a.escape}[j] {
					*mask |= 1 << (i % blockSize)
				}
			}
		}
		if !slices.Equal(got, want) || !slices.Equal(portable, want) {
			t.Fatalf("%q under %v:\nclassify %x\nportable %x\nwant     %x", data, a, got, portable, want)
		}
	}
}

func TestFlattenMatchesItsPortableTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		masks := []uint64{r.Uint64() & r.Uint64(), 0, r.Uint64(), ^uint64(0) >> r.IntN(2)}
		want := make([]uint32, len(masks)*blockSize)
		want = want[:flattenPortable(want, masks, 7)]
		if got := appendOffsets(nil, masks, 7, r.IntN(90)); !slices.Equal(got, want) || want[len(want)-1] < 7+4*blockSize-2 {
			t.Fatalf("%x:\ngot  %v\nwant %v", masks, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	csv := Dialect{Delimiter: ",", Quote: '"', Trim: true}
	for _, c := range []struct {
		name    string
		dialect Dialect
		text    string
		status  Status
		fields  []string
	}{
		{"plain", csv, "a, b ,,c", Sound, []string{"a", "b", "", "c"}},
		{"quoted", csv, `"a,b", " c " ,"say ""hi"""`, Sound, []string{"a,b", " c ", `say "hi"`}},
		{"quote within a field", csv, `12" pipe,x"`, Sound, []string{`12" pipe`, `x"`}},
		{"span", csv, "\"a\r\nb\",c\nnext", Sound, []string{"a\r\nb", "c"}},
		{"text after a closer", csv, `a,"b"c,d`, BadQuote, []string{"a"}},
		{"never closed", csv, "a,\"b\nc", Open, []string{"a"}},
		{"no trim", Dialect{Delimiter: ",", Quote: '"'}, ` a , "b"`, Sound, []string{" a ", ` "b"`}},
		{"escapes", Dialect{Delimiter: ",", Quote: '"', Escape: '\\'}, `"a\"b\\",c\,d,C:\temp`, Sound, []string{`a"b\`, "c,d", `C:\temp`}},
		{"space as delimiter", Dialect{Delimiter: " ", Quote: '"', Trim: true}, `a  "b c"`, Sound, []string{"a", "", "b c"}},
		{"long delimiter", Dialect{Delimiter: "+|", Newline: "&|"}, "a|b+|c+&|d", Sound, []string{"a|b", "c+"}},
		{"terminators", Dialect{Delimiter: ",", Terminators: []string{";"}}, "a,b;c;d,e", Sound, []string{"a,b", "c;d", "e"}},
		{"fixed width", Dialect{Trim: true, Ranges: []Range{{3, 5}, {0, 3}, {5, 9}}}, "Zoë 7", Sound, []string{"7", "Zoë", ""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			data := []byte(c.text)
			end, _ := c.dialect.LineEnd(data, 0)
			var record Record
			c.dialect.Split(&record, data, 0, end, Reach{Limit: len(data), Fields: 9, Keep: 9})
			var fields []string
			for _, f := range record.Fields {
				text, _ := c.dialect.Text(data[f.Start:f.End], new([]byte))
				fields = append(fields, string(text))
			}
			if record.Status != c.status || !slices.Equal(fields, c.fields) {
				t.Errorf("got %v %q, want %v %q", record.Status, fields, c.status, c.fields)
			}
		})
	}
}

func TestSplitStopsAtItsLimit(t *testing.T) {
	d, data := Dialect{Delimiter: ",", Quote: '"'}, []byte("\"a\nb\",long field,\"c\"")
	var record Record
	d.Split(&record, data, 0, 2, Reach{Limit: 8, Fields: 9})
	if record.Status != Open {
		t.Errorf("got %+v", record)
	}
}

func TestFooterStart(t *testing.T) {
	d := Dialect{Delimiter: ",", Quote: '"'}
	for _, c := range []struct {
		body, footer string
		records      int
	}{
		{"1,a\n", "TOTAL", 1},
		{"1,a\n", "TOTAL\n# end\n", 1},
		{"1,a\r\n\r\n", "TOTAL\r\n,\r\n\r\nEND\r\n\r\n", 2},
		{"1,a\n", "\"two\nlines\",x\n", 1},
		{"1,a\r", "12\" short\r", 1},
		{"", "only\n", 3},
	} {
		if got := d.FooterStart([]byte(c.body+c.footer), c.records, "#"); got != len(c.body) {
			t.Errorf("%q then %q: the footer starts at %d", c.body, c.footer, got)
		}
	}
}
