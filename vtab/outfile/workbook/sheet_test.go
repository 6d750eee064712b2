package workbook

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestTheLastColumnsOfAWideSheetShareAWidth(t *testing.T) {
	names := slices.Repeat([]string{"a"}, 1991)
	names[1990] = strings.Repeat("a", 20)
	var out bytes.Buffer
	if err := NewWriter(&out, names, Options{}).Close(); err != nil {
		t.Fatal(err)
	}
	book, err := excelize.OpenReader(&out)
	if err != nil {
		t.Fatal(err)
	}
	for column, want := range map[string]float64{"A": 8, "GR": 8, "GS": 22} {
		if got, err := book.GetColWidth(firstSheet, column); err != nil || got != want {
			t.Errorf("column %s is %v wide (%v), want %v", column, got, err, want)
		}
	}
}
