package load

import (
	"context"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// Target names where a load goes, such as a table of a SQLite database.
//
// Programs only pass a Target to [Run]. What it takes to implement one, which is
// this method, [Destination] and the types that it uses, may change in any release.
type Target interface {
	// Open connects to the target for one load, and changes nothing in it yet.
	Open(ctx context.Context) (Destination, error)
}

// Destination is a Target during one load. [Run] calls its methods in the order
// in which they stand here, and goes straight to Close after an error.
//
// A target that keeps no log does nothing in Log, and finds nothing in LastLoad
// and FindLoad.
type Destination interface {
	// Session returns the connection on which the files are to be read. A target
	// that is not SQLite can open one in memory.
	Session() *session.Session
	// Begin starts the transaction, and describes the table, which need not exist.
	// It first waits for any other load of the table to end, and keeps the next one
	// waiting until Close, so that two loads of one file leave one copy.
	Begin() (Table, error)
	// LastLoad returns the log's latest entry for the table, or nil. It is called
	// only for a table that exists.
	LastLoad() (*LogEntry, error)
	// FindLoad returns the log's latest entry for the table that has this Hash and
	// Loaded + Updated > 0, or nil. It looks no further back than the table's latest
	// entry that is Fresh, which itself counts. It is called only for a table that
	// had rows, and also while Write runs.
	FindLoad(hash string) (*LogEntry, error)
	// Prepare creates or empties the table, and describes it as it then is.
	Prepare(Preparation) (Table, error)
	// Write calls writeFiles, which calls WriteFile and Log for each file. It may
	// undo all that they did and call it again; the counts then start from zero.
	Write(writeFiles func() error) error
	// WriteFile stores the rows of one file. See [File] for the ways to read them.
	WriteFile(*File) error
	// Log records that a file was loaded.
	Log(LogEntry) error
	// Verify fails if the load as a whole breaks a rule of the target's own.
	Verify() error
	// Commit makes the load permanent.
	Commit() error
	// Close undoes the load unless it was committed, and releases the target.
	Close()
}

// StartOver is the error with which a Destination that has changed nothing hands
// the load to another Target. It stays open until that one is done.
type StartOver struct{ Target Target }

func (*StartOver) Error() string { return "the load has to start over" }

// Preparation says how to make a table ready for a load.
type Preparation struct {
	Schema   *session.Schema // the columns and constraints of a table that is created
	Empty    bool            // delete its rows and its rejects
	Recreate bool            // drop it and create it again, keeping its indexes and triggers
	LoadedAt string          // the time to store with each reject

	OnConflict OnConflict

	// Protected lists the files that a target which is a file must never replace.
	Protected []string
}

// Table describes the table that a load fills.
type Table struct {
	Name string
	// RejectsName is the table that holds its rejects. If it is "", there is none,
	// and a reject fails a load that has no Options.RejectsFile.
	RejectsName string
	// HasUniqueKey says that rows can conflict. Without it, a load fails unless its
	// OnConflict is RejectConflicts. Only the description from Prepare needs it.
	HasUniqueKey bool
	Exists       bool
	HasRows      bool
	Columns      []TableColumn // those that take values, and so no generated ones
}

// TableColumn is a column of a Table.
type TableColumn struct {
	Name    string
	Type    string // as the table declares it
	ReadAs  string // the type of a flatfile table that reads values for it
	Default string // an SQL expression, or ""
	NotNull bool
	Key     bool // it is part of the primary key
	// Affinity is how the column converts what it stores, by SQLite's names. It is
	// "" if the target converts nothing.
	Affinity string
	// ExactDecimals asks for the values of a DECIMAL or MONEY as their digits, in
	// text, and not as the nearest REAL.
	ExactDecimals bool
}

// column returns the column with a name in any letter case, or nil.
func (t *Table) column(name string) *TableColumn {
	i := slices.IndexFunc(t.Columns, func(c TableColumn) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil
	}
	return &t.Columns[i]
}
