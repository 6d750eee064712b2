package workbook

import (
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

const firstSheet = "Sheet1"

// maxFittedColumns is how many columns get a width of their own. The others share
// one, since the library's time grows with the cube of the number of widths.
const maxFittedColumns = 200

// styles holds the numbers that a workbook gave to the styles of cells.
type styles struct{ header, text, whole int }

func newStyles(book *excelize.File) (s styles, err error) {
	const wholeFormat, textFormat = 1, 49 // Excel's "0" and "@"
	s.header, err = book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})
	if err != nil {
		return s, err
	}
	s.text, err = book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return s, err
	}
	s.whole, err = book.NewStyle(&excelize.Style{NumFmt: wholeFormat})
	return s, err
}

// fill copies the rows from the spool into the book's sheet.
func (w *Writer) fill(book *excelize.File) error {
	styles, err := newStyles(book)
	if err != nil {
		return err
	}
	sheet, err := w.newSheet(book)
	if err != nil {
		return err
	}
	if err := w.spool.rewind(); err != nil {
		return err
	}
	cells := make([]any, len(w.columns))
	for row := 1; row <= w.rows; row++ {
		for column := range cells {
			v, err := w.spool.next()
			if err != nil {
				return err
			}
			cells[column] = styles.cellOf(v, row == 1 && !w.options.NoHeader)
		}
		if err := sheet.SetRow("A"+strconv.Itoa(row), cells); err != nil {
			return err
		}
	}
	return sheet.Flush()
}

// newSheet names the sheet, sets its widths and freezes its header.
func (w *Writer) newSheet(book *excelize.File) (*excelize.StreamWriter, error) {
	if err := book.SetSheetName(firstSheet, w.options.Sheet); err != nil {
		return nil, err
	}
	fitted := min(len(w.longest), maxFittedColumns)
	if others := w.longest[fitted:]; len(others) > 0 {
		shared := &excelize.SheetPropsOptions{DefaultColWidth: new(widthFor(slices.Max(others)))}
		if err := book.SetSheetProps(w.options.Sheet, shared); err != nil {
			return nil, err
		}
	}
	sheet, err := book.NewStreamWriter(w.options.Sheet)
	if err != nil {
		return nil, err
	}
	// The library lists each width before those that it has, and Excel wants them in order.
	for column := fitted; column >= 1; column-- {
		if err := sheet.SetColWidth(column, column, widthFor(w.longest[column-1])); err != nil {
			return nil, err
		}
	}
	if w.options.NoHeader {
		return sheet, nil
	}
	return sheet, sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"})
}

// widthFor returns the width of a column whose longest value has so many characters.
func widthFor(characters int) float64 {
	const narrowest, widest, margin = 8, 70, 2
	return float64(min(max(characters+margin, narrowest), widest))
}

// cellOf returns a value as the library takes it, which is nil for an empty cell.
func (s styles) cellOf(v cell.Value, inHeader bool) any {
	const (
		tooLong           = 1e15 // Excel keeps 15 digits of a number
		longestTextFormat = 255  // Excel may show a longer text in that format as ###
	)
	switch {
	case inHeader:
		return excelize.Cell{StyleID: s.header, Value: escape(v.Bytes())}
	case v.Kind == cell.Null:
		return nil
	case v.Kind == cell.Real:
		return v.Real()
	case v.Kind == cell.Integer && -tooLong < v.Int() && v.Int() < tooLong:
		return excelize.Cell{StyleID: s.whole, Value: v.Int()}
	case v.Kind == cell.Integer:
		return excelize.Cell{StyleID: s.text, Value: strconv.FormatInt(v.Int(), 10)}
	case len(v.Bytes()) > longestTextFormat:
		return escape(v.Bytes())
	default: // in this format, it stays text when someone edits it
		return excelize.Cell{StyleID: s.text, Value: escape(v.Bytes())}
	}
}
