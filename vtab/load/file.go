package load

import (
	"context"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/table"
	"github.com/flatsift/flatsift/vtab/session"
)

// File is one file of a load, open as a flatfile table. A [Destination] takes its
// rows in one of three ways, and File counts them in each:
//
//   - as SQL, by giving Exec a statement that selects Values from SourceTable;
//   - as typed rows, good and bad together, from Batches or Rows;
//   - in its own format, which the workers of the scan make, from Pack.
//
// A good row counts as loaded, unless the destination tells of it with Refuse,
// CountUpdated or CountIgnored before WriteFile returns. The counts are as if the
// rows had been stored one at a time, in order: of three rows with one new key,
// the first is loaded, and the others are updated, ignored or refused.
type File struct {
	Index       int      // its place among the load's files, from 0
	SourceTable string   // the flatfile table, as SQL
	Columns     []string // the columns of the target that it fills
	Values      []string // for each of them, an SQL expression over SourceTable
	// Types holds, for each of them, the column of SourceTable that gives its values,
	// with its class, precision, scale, range and time zone.
	Types      []schema.Column
	OnConflict OnConflict

	name    string
	ctx     context.Context
	session *session.Session
	source  *table.Table // SourceTable
	tally   session.Tally
	counts
	firstBad string         // the first reject's line and error
	rejected *rejectedLines // nil unless a rejects file is written
	list     *rejectList    // nil unless that file has a RejectsFormat
}

// counts is the good rows that were not simply added to the table.
type counts struct {
	updated, ignored, refused int64
}

func (c *counts) addCounts(other counts) {
	c.updated += other.updated
	c.ignored += other.ignored
	c.refused += other.refused
}

// Reject is a row that was not loaded, as the table of rejects describes it.
type Reject struct {
	File   string // "" for the option data
	Line   int64
	Kind   string // as in _error_kind, or ConstraintKind
	Column string // "" if the problem is not with one column
	Error  string
	Raw    string
}

// ConstraintKind is the _error_kind of a good row that the target refused.
const ConstraintKind = "constraint"

// RejectFields lists the hidden columns that describe a bad row, as SQL.
const RejectFields = "_file, _line, _error_kind, _error_column, _error, _raw"

// The columns of a batch or a row: those of RejectFields, and then the File's Values.
const (
	FileField = iota
	LineField
	ErrorKindField
	ErrorColumnField
	ErrorField // NULL in a good row
	RawField
	FirstValue
)

// Exec runs a statement that selects the good rows of SourceTable, and returns what
// it read. Meanwhile it calls badRow with the RejectFields of each of the others.
func (f *File) Exec(sql string, badRow func(fields []session.Value) error) (session.Tally, error) {
	f.source.Divert(badRow)
	defer f.source.Divert(nil)
	err := f.scan(func() error { return f.session.Exec(sql) })
	return f.tally, err
}

// CurrentRow returns the RejectFields of the good row that the statement of Exec has
// last read. It first gives badRow all the bad rows that come before.
func (f *File) CurrentRow() ([]session.Value, error) { return f.source.CurrentRow() }

// Batches reads the file once, and calls write with each batch of its rows, in
// order. A batch has the columns from FileField on, and expires with the call.
// The calls come one at a time, but perhaps from another goroutine.
func (f *File) Batches(write func(batch *session.Block) error) error {
	return f.scan(func() error {
		statement, err := f.session.Compile(f.allRows())
		if err != nil {
			return err
		}
		defer statement.Close()
		return statement.EachBlock(nil, func(batch *session.Block) error {
			f.noteBadRows(batch)
			return write(batch)
		})
	})
}

// Rows is like Batches for a destination that stores one row at a time, and
// saves copying the rows.
func (f *File) Rows(write func(row []session.Value) error) error {
	return f.scan(func() error {
		return f.session.Each(f.allRows(), nil, func(row []session.Value) error {
			if row[ErrorField].Kind != session.Null {
				f.NoteBadRow(row)
			}
			return write(row)
		})
	})
}

func (f *File) allRows() string {
	return "SELECT " + RejectFields + ", " + strings.Join(f.Values, ", ") + " FROM " + f.SourceTable
}

// scan runs one pass over the file, and keeps its tally.
func (f *File) scan(pass func() error) (err error) {
	f.tally, err = f.session.Scan(f.ctx, pass)
	return err
}

func (f *File) noteBadRows(batch *session.Block) {
	var fields [FirstValue]session.Value
	for _, row := range batch.Rows {
		if batch.Get(ErrorField, row).Kind == session.Null {
			continue
		}
		for field := range fields {
			fields[field] = batch.Get(field, row)
		}
		f.NoteBadRow(fields[:])
	}
}

// NeedsBadRows reports whether a destination that took the file with Exec is to
// give the bad rows to NoteBadRow, in order.
func (f *File) NeedsBadRows() bool {
	return f.rejected != nil || f.hasOnlyBadRows()
}

// NoteBadRow tells of a bad row by its RejectFields. Batches, Rows and Pack call it themselves.
func (f *File) NoteBadRow(row []session.Value) {
	line := row[LineField].Int()
	if f.firstBad == "" {
		f.firstBad = fmt.Sprintf("line %d: %s", line, row[ErrorField].Bytes())
	}
	f.rejected.addRow(line, row[RawField].Bytes())
	if f.list != nil {
		f.list.add(f.Index, rejectOf(row))
	}
}

// Refuse counts a good row that the destination does not take, by its _line and
// _raw, in any order. Column is the one at fault, or "", and reason is its _error.
// The destination itself stores the row among its rejects, if it keeps any.
func (f *File) Refuse(line int64, raw []byte, column, reason string) {
	f.refused++
	if f.firstBad == "" {
		f.firstBad = fmt.Sprintf("line %d: %s", line, reason)
	}
	f.rejected.addRow(line, raw)
	if f.list != nil {
		f.list.add(f.Index, Reject{File: f.name, Line: line, Kind: ConstraintKind, Column: column, Error: reason, Raw: string(raw)})
	}
}

// CountUpdated counts good rows that changed a row of the table, under UpdateConflicts.
func (f *File) CountUpdated(rows int64) { f.updated += rows }

// CountIgnored counts good rows that were left out, under IgnoreConflicts.
func (f *File) CountIgnored(rows int64) { f.ignored += rows }

func (f *File) hasOnlyBadRows() bool { return f.tally.Bad > 0 && f.tally.Bad == f.tally.Rows }
