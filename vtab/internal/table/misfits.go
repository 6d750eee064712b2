package table

import (
	"bytes"
	"maps"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Refit is another declaration of a column, which takes some texts that it now rejects.
type Refit = sniff.Refit

// Misfits gathers the texts that a table's columns reject, and the hints that
// come with its problems. The table must still exist.
type Misfits struct {
	about *Description
	texts map[int][][]byte // by column; each is distinct
	hints map[record.Hint]bool
}

// Misfits returns an empty collection for the table.
func (d *Description) Misfits() *Misfits {
	return &Misfits{about: d, texts: map[int][][]byte{}, hints: map[record.Hint]bool{}}
}

// Has reports whether a problem of one of the rows has the hint.
func (m *Misfits) Has(hint record.Hint) bool { return m.hints[hint] }

// Add takes the problems of a bad row, given its _file, _raw and _error.
func (m *Misfits) Add(file string, raw, message []byte) {
	const mostTexts, longestText = 200, 100
	reader, row := m.about.reparse(file, raw)
	if row == nil {
		return
	}
	reader.RestoreCause(row, message)
	var arena []byte
	for _, p := range row.Problems {
		m.hints[reader.Hint(row, p)] = true
		if p.Kind != record.BadValue || reader.Schema.Columns[p.Column].Computed() {
			continue
		}
		text, _ := row.Dialect.Text(raw[p.At.Start:p.At.End], &arena)
		text = split.TrimSpaces(text)
		kept := m.texts[p.Column]
		known := slices.ContainsFunc(kept, func(other []byte) bool { return bytes.Equal(other, text) })
		if !known && len(kept) < mostTexts && 0 < len(text) && len(text) <= longestText {
			m.texts[p.Column] = append(kept, bytes.Clone(text))
		}
	}
}

// Refits returns, column by column, the declarations that take some of the texts.
func (m *Misfits) Refits() (refits []Refit) {
	t := m.about.table
	columns := t.sampledSchema().Columns
	for _, column := range slices.Sorted(maps.Keys(m.texts)) {
		inferred := false
		if t.sample != nil {
			_, inferred = t.sample.missing[column]
		}
		refits = append(refits, sniff.Refits(columns[column], &m.about.layout.FileFormat, m.texts[column], inferred)...)
	}
	return refits
}

// Fault returns which bytes of a bad row's _raw its first problem is about.
// The table must still exist.
func (d *Description) Fault(file string, raw []byte) (start, end int) {
	_, row := d.reparse(file, raw)
	switch {
	case row == nil:
		return 0, 0
	case len(row.Problems) > 0:
		return row.Problems[0].At.Start, row.Problems[0].At.End
	}
	return 0, len(raw)
}

// textOfRow returns a row's _raw for reading again. As in _input, it is on line 1.
func textOfRow(file string, raw []byte) record.Text {
	return record.Text{Data: raw, Final: true, Origin: record.Origin{File: file, Line: 1}}
}

// reparse parses a row's _raw again, and returns it with the reader that can word
// its problems. Both are nil if its file cannot be read.
func (d *Description) reparse(file string, raw []byte) (*record.Reader, *record.Row) {
	layout, err := d.table.layoutOf(file)
	if err != nil {
		return nil, nil
	}
	reader := &record.Reader{Layout: layout, Text: textOfRow(file, raw)}
	if layout.Schema.HasExpressions() {
		reader.Checker = d.table.checks.get(layout.Schema)
	}
	row := reader.ParseRecord(0, len(raw))
	if reader.Checker != nil {
		reader.Checker.Close()
		reader.Checker = nil
	}
	return reader, row
}
