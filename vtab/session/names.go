package session

import (
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// This file names what callers outside vtab need of its internal packages.

type (
	// Value is one SQL value.
	Value = cell.Value
	// Block is a run of rows.
	Block = cell.Block
	// Stmt is a statement that SQLite runs as it was written.
	Stmt = modernc.Stmt
	// Error is an error of SQLite's.
	Error = host.Error

	// Option describes an option of the table.
	Option = schema.Option
	// Schema is the columns and constraints of a table.
	Schema = schema.Schema
	// Definition holds the values of a table's options by name.
	Definition = table.Definition
	// Description is all that is known of a table.
	Description = table.Description
	// Column is a column of a Description.
	Column = table.Column
	// Note tells of something that inference could not settle.
	Note = table.Note
	// Misfits gathers the values that columns refuse.
	Misfits = table.Misfits
	// Refit is another definition for a column.
	Refit = table.Refit

	// Tally accounts for the lines and rows of a table.
	Tally = record.Tally
	// Read is what statements read of one table.
	Read = table.Read
	// Progress says how far a scan has come.
	Progress = table.Progress
)

// The storage classes of a Value.
const (
	Null    = cell.Null
	Integer = cell.Integer
	Real    = cell.Real
	Text    = cell.Text
	Blob    = cell.Blob
)

// Version is SQLite's.
const Version = modernc.Version

// The errors that are told apart by errors.Is; see package host.
var (
	ErrInterrupted = host.ErrInterrupted
	ErrConstraint  = host.ErrConstraint
	ErrMismatch    = host.ErrMismatch
	ErrGeneric     = host.ErrGeneric
	ErrTooBig      = host.ErrTooBig
)

// Int returns n as a Value.
func Int(n int64) Value { return cell.OfInt(n) }

// String returns s as a Value.
func String(s string) Value { return cell.OfString(s) }

// AppendJSON appends text as a JSON string.
func AppendJSON(out, text []byte) []byte { return cell.AppendJSON(out, text) }

// Keywords returns SQLite's keywords.
func Keywords() []string { return modernc.Keywords() }

// Name returns a name as a quoted SQL identifier.
func Name(name string) string { return schema.Name(name) }

// Options lists the table's options.
func Options() []Option { return slices.Clone(schema.Table) }

// HiddenColumns lists the names of the hidden columns.
func HiddenColumns() []string { return slices.Clone(schema.HiddenNames[:]) }

// IsType reports whether a column can be declared with the type.
func IsType(name string) bool { return schema.IsType(name) }

// Sentences returns the notes that a user would want to be told, in words.
func Sentences(notes []Note) []string { return table.Sentences(notes) }

// Stem returns a file's name without its folder, archive suffix and extension.
func Stem(file string) string { return source.Stem(file) }

// IsArchive reports whether a file's name says that it is compressed.
func IsArchive(file string) bool { return source.IsArchive(file) }
