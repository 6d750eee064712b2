package workbook_test

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/outfile/workbook"
)

// write returns a workbook with a row for each value.
func write(t *testing.T, values ...cell.Value) []byte {
	t.Helper()
	var out bytes.Buffer
	w := workbook.NewWriter(&out, []string{"=name", "b", "c"}, workbook.Options{})
	for _, v := range values {
		if err := w.WriteRow([]cell.Value{v, {}, {}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestTextSurvives(t *testing.T) {
	texts := []string{
		"=1+1", "007", " a ", "a\r\nb\tc", "\x00\x01\x1b\x7f\uffff", "_x000D_", "_x005F_x0041_", "_x0041_x0042_", "_x0041\x01",
		"<b>&amp;", "😀", strings.Repeat("é", excelize.TotalCellChars), strings.Repeat("<", excelize.TotalCellChars),
	}
	var values []cell.Value
	for _, text := range texts {
		values = append(values, cell.OfString(text))
	}
	book, err := excelize.OpenReader(bytes.NewReader(write(t, values...)))
	if err != nil {
		t.Fatal(err)
	}
	columns, err := book.GetCols("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	if want := append([]string{"=name"}, texts...); !slices.Equal(columns[0], want) {
		t.Errorf("the cells are %.30q, want %.30q", columns[0], want)
	}
}

func TestSheet(t *testing.T) {
	content := write(t, cell.OfString("=1+1"), cell.OfInt(999999999999999), cell.OfInt(-1234567890123456), cell.OfReal(0.1))
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	xml, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"<t>=1+1</t>", "<v>999999999999999</v>", "<t>-1234567890123456</t>", "<v>0.1</v>", `state="frozen"`,
		`<cols><col min="1" max="1" width="19" customWidth="1"/><col min="2"`,
	} {
		if !bytes.Contains(xml, []byte(want)) {
			t.Errorf("%s is not in %s", want, xml)
		}
	}
	if bytes.Contains(xml, []byte("<f>")) {
		t.Error("there is a formula")
	}
}

func TestLimits(t *testing.T) {
	for _, c := range []struct {
		columns, rows int
		value         cell.Value
		want          string
	}{
		{1, excelize.TotalRows, cell.OfInt(1), "1048576 rows"},
		{excelize.MaxColumns + 1, 1, cell.OfInt(1), "16384 columns"},
		{1, 1, cell.OfString(strings.Repeat("😀", excelize.TotalCellChars/2+1)), "32767 characters"},
		{1, 1, cell.OfString(strings.Repeat("\x01", 5000)), "32767 characters"},
		{1, 1, cell.OfBytes(cell.Blob, []byte("a")), "hex()"},
		{1, 1, cell.OfString("\xff"), "hex()"},
	} {
		w := workbook.NewWriter(io.Discard, make([]string, c.columns), workbook.Options{})
		row := slices.Repeat([]cell.Value{c.value}, c.columns)
		var err error
		for i := 0; i < c.rows && err == nil; i++ {
			err = w.WriteRow(row)
		}
		w.Discard()
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want one with %q", err, c.want)
		}
	}
}
