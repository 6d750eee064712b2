package scan

import (
	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Changing the readers
//
// There are two readers, which must give the same rows. The plain one is
// record.Reader: it holds every rule and writes every message. The fast one is in
// the fast*.go files and columns.go. It takes ordinary records, and hands the rest
// to the plain reader through readPlain, or later through reparse.
//
// To add or change a rule:
//
//  1. Write it in the plain reader: package record for records, split.Dialect.Split
//     for fields, value.Parser.Parse for values.
//  2. Make the fast reader hand over the records that the rule affects. That is
//     decided in takeOrdinary and canTake for indexed files, in readFixed,
//     readSpaced and readLine for other files, and in findMalformed for all.
//     For values, value.Parser.ParseColumn
//     must defer the field. Handing over too much only costs time.
//  3. Make dirtyTable, in the tests, generate the new case.
//     TestScanAgreesWithThePlainReader reads its tables with and without
//     Request.PlainOnly and compares the rows; FuzzRecords and FuzzRepair do the same
//     on fuzzed text. In package value, TestParseColumnAgreesWithParse compares the
//     two parsers of values.

// fastPath is the state of the fast reader. It first finds the records that need
// no rule but the count of their fields, and leaves all others to the plain
// reader. Then checkColumns parses their values, a column at a time.
type fastPath struct {
	// indexed is set if an Index can split the file. If not, each line is split by
	// itself, and each of its fields has two separators of its own.
	indexed       bool
	spaced        bool // readSpaced can split the file
	mayBeNoRow    bool // a line that is not blank may be skipped, or of an unknown type
	endsHoldLines bool // a record may have line feeds that _line counts
	repairsLines  bool
	dialect       *split.Dialect
	index         split.Index
	run           int // bytes to index next
	record        split.Record
	refs          []value.Ref // the records with all their fields, still to be checked
	skipped       [256]bool   // the bytes that a line which is no row can begin with
	pictured      []int       // the fields that have a PICTURE

	escapesBytes       bool        // an escape in the batch may spell text that is not UTF-8
	unescaped, escaped []value.Ref // room for refs, divided by a field of a dump
	column             value.Column
	scratch            []byte
	values             []cell.Value // of one row, for its expressions
}

func (f *fastPath) reset(layout *record.Layout) {
	d := layout.Dialects[0]
	f.refs = f.refs[:0]
	f.repairsLines = layout.Schema.Repairs&schema.RepairLines != 0
	f.indexed = len(layout.Dialects) == 1 && d.Indexable()
	f.spaced = d.Spaced() && d.Newline == "" && d.Escape == 0 && !f.repairsLines
	f.endsHoldLines = d.Numbering() != d
	f.mayBeNoRow = layout.Schema.Comment != "" || len(layout.Schema.Records)+len(layout.Schema.OtherRecords) > 0
	f.index.Separators = f.index.Separators[:0]
	if !f.indexed {
		f.dialect = d
		f.pictured = f.pictured[:0]
		for column, field := range layout.Source {
			if layout.Parsers[column].Picture != nil && field != record.Absent {
				f.pictured = append(f.pictured, field)
			}
		}
		return
	}
	f.index.ResetFor(d)
	if f.dialect != d {
		f.dialect = d
		f.run = longestRun
		f.skipped = [256]bool{}
		for _, c := range []byte(" \t\r\n" + d.Delimiter + layout.Schema.Comment[:min(len(layout.Schema.Comment), 1)]) {
			f.skipped[c] = true
		}
		f.markRecordTypes(layout.Schema)
	}
}

// markRecordTypes marks the bytes that a record of another type, or a dump's last line, can begin with.
func (f *fastPath) markRecordTypes(s *schema.Schema) {
	for c := range f.skipped {
		if s.RecordTypeOf([]byte{byte(c)}) != schema.RowRecord {
			f.skipped[c] = true
		}
	}
	if f.dialect.Dump == split.Postgres {
		f.skipped['\\'] = true
	}
	for _, prefix := range s.OtherRecords {
		f.skipped[prefix[0]] = true
		if s.Quote != "" {
			f.skipped[s.Quote[0]] = true
		}
	}
}

// separators returns the separators in which refs find the given field.
func (f *fastPath) separators(field int) []uint32 {
	if !f.indexed {
		field *= 2
	}
	return f.index.Separators[field:]
}

// take adds a record that ends before next and has so many lines.
func (w *worker) take(found place, separator uint32, next, lines int) {
	b := w.batch
	if found.state == 0 {
		w.fast.refs = append(w.fast.refs, value.Ref{Separator: separator, Row: uint32(len(b.places))})
	}
	b.places = append(b.places, found)
	b.end = next
	w.lines += lines
	b.Tally.RowLines += int64(lines)
}
