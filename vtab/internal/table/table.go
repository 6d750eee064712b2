package table

import (
	"slices"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// Table is a flatfile table of one connection.
type Table struct {
	*module
	db       host.Database
	name     host.TableName
	schema   *schema.Schema  // with columns
	given    *schema.Schema  // as it was declared
	unknown  error           // why the columns could not be inferred
	sample   *inferredFrom   // nil if the columns were declared
	names    []string        // of the files, as last expanded
	size     int64           // of those files
	siblings *sniff.Siblings // what those files show of their values; nil if there is one
	checks   checkers
	tried    *sniff.File // its first file, as it was when the table was created; nil for a stored table

	diversion *diversion // nil unless Divert has set one

	utf8      bool    // its database keeps text as UTF-8
	unstarted *cursor // the cursor that was just opened, until anything else is done to one

	mu      sync.Mutex                // workers open files
	layouts map[string]*record.Layout // of each file, as last read
	common  *record.Layout            // of all of them, if they are known to agree
	notes   []Note                    // on what inference left out
}

// Schema returns the table's columns and options, as declared or inferred.
func (t *Table) Schema() *schema.Schema { return t.schema }

// Name returns the table's name, and that of its database.
func (t *Table) Name() host.TableName { return t.name }

// Size returns the bytes that its files took when they were last listed, or 0 for a pipe.
func (t *Table) Size() int64 { return t.size }

// Width returns how many columns the table has, hidden ones included.
func (t *Table) Width() int { return schema.Hidden + len(t.schema.Columns) }

// Limits returns the bounds on an operator over the table.
func (t *Table) Limits() exec.Limits {
	return exec.Limits{Budget: t.schema.MaxMemory, Stop: t.db.Interrupted}
}

// prepare infers the columns if there are none, and tries a new table on its first file.
func (t *Table) prepare(creating bool) error {
	if err := t.expand(); err != nil {
		return err
	}
	if len(t.schema.Columns) == 0 {
		if err := t.infer(); err != nil {
			return err
		}
	}
	if !creating {
		return nil
	}
	if err := validateChecks(t.schema); err != nil {
		return err
	}
	file, err := t.look(t.firstFile())
	if err != nil {
		return err
	}
	t.tried = file.WithoutText()
	return nil
}

func (t *Table) expand() error {
	if t.schema.Settings.Has("data") {
		t.names, t.size = []string{""}, int64(len(t.schema.Data))
		return nil
	}
	names, err := t.files.Expand(t.schema.Files)
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Equal(names, t.names) {
		t.layouts, t.common = nil, nil
	}
	t.names, t.size = names, t.files.Size(names)
	t.siblings = t.siblingsOf(names) // afresh, as the files may have changed
	return nil
}

func (t *Table) stream(name string, stop func() bool) (*source.Stream, error) {
	if t.schema.Settings.Has("data") {
		stream := source.Text(t.schema.Data)
		return stream, stream.Frame(t.schema.Framing())
	}
	stream, err := t.files.Open(name, t.schema.Encoding, stop)
	if err != nil {
		return nil, err
	}
	if err := stream.Frame(t.schema.Framing()); err != nil {
		stream.Close()
		return nil, err
	}
	return stream, nil
}

// open opens one of the files at its first record.
func (t *Table) open(name string, siblings *sniff.Siblings, stop func() bool) (*sniff.File, error) {
	stream, s, err := t.streamWithSchema(name, stop)
	if err != nil {
		return nil, err
	}
	file, err := siblings.Read(stream, s, stop)
	if err != nil {
		stream.Close()
		return nil, record.AdviseOnLength(err, s)
	}
	t.remember(name, file.Layout)
	t.noteUnused(name, file.Layout)
	return file, nil
}

// firstFile returns the file that stands for the table: the one that its columns
// came from, or else the first that is not empty.
func (t *Table) firstFile() string {
	if t.sample != nil && slices.Contains(t.names, t.sample.name) {
		return t.sample.name
	}
	if len(t.names) > 1 {
		if i := slices.IndexFunc(t.names, func(name string) bool { return t.files.Size([]string{name}) > 0 }); i >= 0 {
			return t.names[i]
		}
	}
	return t.names[0]
}

// look returns what is known of a file once it is opened, and closes it again.
func (t *Table) look(name string) (*sniff.File, error) {
	file, err := t.open(name, t.siblings, t.db.Interrupted)
	if err == nil {
		file.Close()
	}
	return file, err
}

// BestIndex is part of host.Table.
func (t *Table) BestIndex(info *host.IndexInfo) error {
	const bytesPerField, rowsInAPipe = 8, 1 << 30
	rows := t.size / int64(bytesPerField*len(t.schema.Columns))
	if t.size == 0 {
		rows = rowsInAPipe
	}
	return plan.Choose(info, plan.Table{Schema: t.schema, Rows: rows, UTF8: t.utf8})
}

// Open is part of host.Table.
func (t *Table) Open() host.Cursor {
	t.unstarted = &cursor{table: t, states: map[string]*planState{}}
	return t.unstarted
}

// Close is part of host.Table.
func (t *Table) Close() {
	t.checks.close()
	t.connection.remove(t)
}
