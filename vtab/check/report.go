package check

import "github.com/flatsift/flatsift/vtab/session"

// Report is what a check found.
type Report struct {
	// Files are the files that were read, with globs expanded.
	Files []string
	// Detected holds the options under which the first file was read, given or detected.
	Detected session.Definition
	// HeaderLine is the line of the first file's header, or 0 if it has none.
	HeaderLine int64
	// Tally accounts for every line and every row. Duplicate keys and empty primary keys are bad.
	Tally session.Tally
	// Problems groups the bad rows, the largest group first.
	Problems []Problem
	// Remedies are the options that leave fewer bad rows, the best first.
	Remedies []Remedy
	// Notes tell of what inference could not settle.
	Notes []string
	// Failure says that there are more bad rows than max_errors allows, or that an
	// assertion does not hold. The report is complete all the same.
	Failure error
}

// Good returns the number of rows that have no problem.
func (r Report) Good() int64 { return r.Tally.Rows - r.Tally.Bad }

// Problem is the bad rows whose first problem has the same kind and column.
type Problem struct {
	Kind     string // as in _error_kind, such as "bad_value"
	Column   string // "" if the problem is with the whole record
	Count    int64
	Examples []Example // the first one to three of the rows
}

// Example is one bad row.
type Example struct {
	File  string
	Line  int64
	Error string // as in _error
	Raw   string // the row as it stands in the file; of a long one, 2 KiB around the fault

	// FaultStart and FaultEnd are the offsets in Raw of the bytes at fault. They
	// are equal where something is missing.
	FaultStart, FaultEnd int
}

// Remedy is other values for one option, and what came of reading the files with them.
type Remedy struct {
	Option   string   // the option's name, such as "repair"
	Values   []string // all of its values, in place of those that it had
	Recovers int64    // how many more rows are good
	BadLeft  int64    // how many rows are still bad
}
