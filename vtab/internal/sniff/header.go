package sniff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// noHeader is the place of the header among the records of a file that has none.
const noHeader = -1

// headerRange returns how many of the first records can be the header.
func (v *preview) headerRange() int {
	switch {
	case v.Header == schema.No:
		return 0
	case v.Settings.Has("skip"):
		return min(len(v.records), 1)
	}
	return min(len(v.records), v.remarks+maxTitles+1)
}

// declaredHeader returns the record that names the declared columns best.
func (v *preview) declaredHeader() int {
	matcher := record.NewHeaderMatcher(v.Columns)
	header, most := noHeader, 0
	for i := 0; i < v.headerRange() && most < len(v.Columns); i++ {
		r := &v.records[i]
		named := matcher.Count(v.names(i))
		if v.Fixed() { // names need not keep to their columns
			named = max(named, matcher.Count(strings.Fields(string(v.head[r.start:r.end]))))
		}
		// A line that names few of the columns may do so by chance, so it must also look like a header.
		if named > most && (2*named > len(v.Columns) || v.couldBeHeader(i)) {
			header, most = i, named
		}
	}
	if header == noHeader && v.Header == schema.Yes {
		return v.guessHeader()
	}
	if header > 0 && v.Header == schema.Auto && v.rowAbove(header) != noHeader && v.inDeclaredOrder(header) {
		return noHeader // data precedes the names, so they are a bad row and not a header
	}
	return header
}

func (v *preview) couldBeHeader(i int) bool {
	return !slices.ContainsFunc(v.records[i].cells, isValue) && v.guessHeader() == i
}

// layoutUnder returns the layout with the given record as the header, or nil.
func (v *preview) layoutUnder(header int) *record.Layout {
	fileFormat := record.FileFormat{Dialects: v.dialects(), Mark: cmp.Or(v.Mark, value.EitherMark), Order: cmp.Or(v.Order, value.DayFirst)}
	v.describe(&fileFormat, header)
	layout, _ := record.NewLayout(v.Schema, fileFormat)
	return layout
}

// rowAbove returns a record above the header that is plainly data, if there is one.
func (v *preview) rowAbove(header int) int {
	layout := v.layoutUnder(header)
	if layout == nil || v.hasOnlyCountsAbove(header) {
		return noHeader
	}
	reader := v.reader(layout)
	if i := slices.IndexFunc(v.records[:header], func(r sampledRecord) bool { return layout.IsClearlyData(reader.ParseRecord(r.start, r.end)) }); i >= 0 {
		return i
	}
	// In a table of text, one full line can be a title. Two that run into the header are rows.
	isRow := func(i int) bool {
		r := &v.records[i]
		return reader.ParseRecord(r.start, r.end).Good() && r.filled() == r.length && !isLabel(r.cells[0]) && !v.records[i+1].afterGap
	}
	if !layout.Typed && header > 1 && isRow(header-1) && isRow(header-2) {
		return header - 2
	}
	return v.rowsAbove(header)
}

func (v *preview) inDeclaredOrder(header int) bool {
	byName, inOrder := v.layoutUnder(header), v.layoutUnder(noHeader)
	return inOrder != nil && slices.Equal(byName.Source, inOrder.Source)
}

// refuseDataAboveHeader fails where rows would be taken for titles, or else read
// in an order that the file contradicts.
func (v *preview) refuseDataAboveHeader(header int) error {
	if header <= 0 {
		return nil
	}
	row := v.rowAbove(header)
	if row == noHeader {
		return nil
	}
	line := func(i int) int64 {
		return v.file.Preamble.Lines() + int64(v.dialect.Lines(v.head[:v.records[i].start])) + 1
	}
	return fmt.Errorf("line %d looks like a row, but the header is on line %d; set skip = %d to pass over what is above it, or header = no",
		line(row), line(header), line(header)-1)
}

// describe gives a FileFormat its header, and says whether records end in a delimiter.
func (v *preview) describe(fileFormat *record.FileFormat, header int) {
	if header != noHeader {
		fileFormat.Header = v.names(header)
		fileFormat.HeaderRows = v.HeaderRows
	}
	switch {
	case v.Fixed():
	case header != noHeader && v.FieldCount > 0:
		fileFormat.Header = append(fileFormat.Header, make([]string, max(v.FieldCount-len(fileFormat.Header), 0))...)[:v.FieldCount]
	case header != noHeader:
		body := v.records[v.namesEnd(header):]
		fileFormat.Header, fileFormat.Trailing = fitHeader(fileFormat.Header, body)
		if !fileFormat.Trailing && hasRowNames(&v.records[header], body) {
			fileFormat.Header = slices.Insert(fileFormat.Header, 0, "")
		}
	case v.columnsAreInBox():
		fileFormat.Boxed = true
	case v.FieldCount == 0 && v.dialect.Terminators == nil && len(v.Columns) > 0 && !v.Columns[len(v.Columns)-1].Optional:
		fileFormat.Trailing = endInDelimiter(v.records[v.remarks:], len(v.Columns))
	}
}
