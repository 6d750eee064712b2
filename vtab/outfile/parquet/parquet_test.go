package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	library "github.com/parquet-go/parquet-go"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// give writes the values of one column, and closes the file.
func give(w *Writer, values []cell.Value) error {
	defer w.Discard()
	b := &cell.Block{}
	for some := range slices.Chunk(values, 1024) {
		b.Reset(1)
		b.Columns[0].Grow(len(some))
		for row, v := range some {
			b.Set(0, uint32(row), v)
			b.Rows = append(b.Rows, uint32(row))
		}
		if err := w.Write(b); err != nil {
			return err
		}
	}
	return w.Close()
}

func open(t *testing.T, content []byte) *library.File {
	t.Helper()
	file, err := library.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// read returns the type and the values of a file's one column, as the library reads them.
func read(t *testing.T, content []byte) (string, []string) {
	t.Helper()
	file := open(t, content)
	rows := make([]library.Row, file.NumRows())
	reader := library.NewReader(file)
	var values []string
	for len(values) < len(rows) {
		n, err := reader.ReadRows(rows)
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		for _, row := range rows[:n] {
			values = append(values, show(row[0]))
		}
	}
	return file.Schema().Fields()[0].Type().String(), values
}

func show(v library.Value) string {
	switch {
	case v.IsNull():
		return "NULL"
	case v.Kind() == library.FixedLenByteArray:
		return fmt.Sprintf("%x", v.ByteArray())
	default:
		return v.String()
	}
}

func texts(all ...string) []cell.Value {
	var values []cell.Value
	for _, text := range all {
		values = append(values, cell.OfString(text))
	}
	return values
}

func declared(class value.Class, size, scale int) []Column {
	return []Column{{Name: "x", Declared: &schema.Column{Type: value.Type{Class: class, Size: size, Scale: scale}}}}
}

var undeclared = []Column{{Name: "x"}}

func TestTypes(t *testing.T) {
	for _, c := range []struct {
		columns []Column
		values  []cell.Value
		want    string // the type and the values, or words of the error
	}{
		{undeclared, nil, "STRING []"},
		{undeclared, []cell.Value{{}, cell.OfInt(-1)}, "INT64 [NULL -1]"},
		{undeclared, []cell.Value{cell.OfInt(1), cell.OfReal(3.5)}, "DOUBLE [1 3.5]"},
		{undeclared, []cell.Value{cell.OfInt(1<<53 + 1), cell.OfReal(3.5)}, `9007199254740993 in row 1 of "x" does not fit its REAL`},
		{undeclared, []cell.Value{cell.OfInt(1), cell.OfString("a")}, `CAST("x" AS TEXT)`},
		{undeclared, texts("a", "\xff"), `CAST("x" AS BLOB)`},
		{undeclared, []cell.Value{cell.OfString("a"), cell.OfBytes(cell.Blob, []byte("b"))}, "BYTE_ARRAY [a b]"},
		{declared(value.Boolean, 0, 0), []cell.Value{cell.OfInt(1), {}, cell.OfInt(0)}, "BOOLEAN [true NULL false]"},
		{declared(value.Boolean, 0, 0), []cell.Value{cell.OfInt(2)}, "does not fit its BOOLEAN"},
		{declared(value.Decimal, 5, 2), []cell.Value{cell.OfReal(-1.1), cell.OfInt(999)}, "DECIMAL(5,2) [-110 99900]"},
		{declared(value.Decimal, 5, 2), texts("1.255"), "does not fit its DECIMAL(5,2)"},
		{declared(value.Decimal, 5, 2), texts("007"), "does not fit its DECIMAL(5,2)"},
		{declared(value.Decimal, 18, 4), texts("99999999999999.9999"), "DECIMAL(18,4) [999999999999999999]"},
		{declared(value.Decimal, 20, 0), texts("-1", "-18446744073709551616"), "DECIMAL(20,0) [ffffffffffffffffff ff0000000000000000]"},
		{declared(value.Money, 0, 0), texts("0.00001"), "DECIMAL(38,5) [00000000000000000000000000000001]"},
		{declared(value.Decimal, 0, 0), texts(strings.Repeat("9", 50)), "DECIMAL(54,4)"},
		{declared(value.Date, 0, 0), texts("1969-12-31", "2024-02-29"), "DATE [-1 19782]"},
		{declared(value.Date, 0, 0), texts("2023-02-29"), "does not fit its DATE"},
		{declared(value.Time, 0, 0), texts("00:00:01.5"), "TIME(isAdjustedToUTC=false,unit=MICROS) [1500000]"},
		{declared(value.DateTime, 0, 0), texts("1969-12-31 23:59:59.5+00:00"), "TIMESTAMP(isAdjustedToUTC=true,unit=MICROS) [-500000]"},
		{declared(value.DateTime, 0, 0), texts("1970-01-01 00:00:01", "1970-01-01 00:00:00.0000001"), "unit=NANOS) [1000000000 100]"},
		{declared(value.DateTime, 0, 0), texts("9999-12-31 23:59:59.9999999"), "does not fit its TIMESTAMP in nanoseconds"},
		{declared(value.DateTime, 0, 0), texts("1970-01-01 00:00:00.0000000001"), "does not fit"},
		{declared(value.DateTime, 0, 0), texts("1970-01-01 00:00:00", "1970-01-01 00:00:00+00:00"), "without offsets"},
	} {
		var out bytes.Buffer
		err := give(NewWriter(&out, c.columns), c.values)
		got := fmt.Sprint(err)
		if err == nil {
			kind, values := read(t, out.Bytes())
			got = fmt.Sprint(kind, " ", values)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestLateValues(t *testing.T) {
	var out bytes.Buffer
	afterNulls := append(make([]cell.Value, rowGroupRows+batchRows), cell.OfReal(3.5))
	if err := give(NewWriter(&out, undeclared), afterNulls); err != nil {
		t.Fatal(err)
	}
	if kind, values := read(t, out.Bytes()); kind != "DOUBLE" || values[0] != "NULL" || values[len(values)-1] != "3.5" {
		t.Errorf("a real after NULLs gives %s, ending in %s", kind, values[len(values)-1])
	}

	afterIntegers := append(slices.Repeat([]cell.Value{cell.OfInt(7)}, batchRows), cell.OfReal(3.5))
	w := NewWriter(io.Discard, undeclared)
	w.Repeatable = true
	err := give(w, afterIntegers)
	if _, ok := errors.AsType[*WidenedError](err); !ok || !strings.Contains(err.Error(), `CAST("x" AS REAL)`) {
		t.Fatalf("a real after integers gives %v", err)
	}
	out.Reset()
	if err := give(w.Again(&out), afterIntegers); err != nil {
		t.Fatal(err)
	}
	if kind, values := read(t, out.Bytes()); kind != "DOUBLE" || values[0] != "7" || values[batchRows] != "3.5" {
		t.Errorf("the second try gives %s, from %s to %s", kind, values[0], values[batchRows])
	}
}

// The values are few at first and then many, so that a chunk outgrows its dictionary.
func TestPagesAndBounds(t *testing.T) {
	for _, asText := range []bool{false, true} {
		random := rand.New(rand.NewPCG(1, 2))
		values, want := []cell.Value{cell.OfInt(-1), cell.OfInt(999999)}, []string{"-1", "999999"}
		for row := range 3 * batchRows {
			n := random.Int64N(int64(max(10, row-batchRows)))
			values, want = append(values, cell.OfInt(n), cell.Value{}), append(want, fmt.Sprint(n), "NULL")
		}
		for i, v := range values {
			if asText && v.Kind != cell.Null {
				values[i] = cell.OfString(want[i])
			}
		}
		var out bytes.Buffer
		if err := give(NewWriter(&out, undeclared), values); err != nil {
			t.Fatal(err)
		}
		if _, got := read(t, out.Bytes()); !slices.Equal(got, want) {
			t.Errorf("the values differ, as text: %v", asText)
		}
		chunk, _ := open(t, out.Bytes()).RowGroups()[0].ColumnChunks()[0].(*library.FileColumnChunk)
		least, most, _ := chunk.Bounds()
		if least.String() != "-1" || most.String() != "999999" || chunk.NullCount() != 3*batchRows {
			t.Errorf("the footer has %v to %v, and %d NULLs", least, most, chunk.NullCount())
		}
	}
}

func TestDatesAgreeWithTheStandardLibrary(t *testing.T) {
	for day := time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() <= 9999; day = day.AddDate(0, 0, 17) {
		if days, ok := readDate([]byte(day.Format(time.DateOnly))); !ok || days*secondsPerDay != day.Unix() {
			t.Fatalf("%v gives %d, %v", day, days, ok)
		}
	}
}

func TestNamesAreDistinct(t *testing.T) {
	taken := map[string]bool{}
	got := []string{distinctName("a", taken), distinctName("A", taken), distinctName("", taken)}
	if !slices.Equal(got, []string{"a", "A_2", "_2"}) {
		t.Errorf("the names are %q", got)
	}
}
