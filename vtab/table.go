package vtab

import (
	"errors"
	"slices"
	"sync"

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/scan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// module is the flatfile module of one connection.
type module struct {
	files   *source.Files
	session *Session // nil under database/sql
}

func (m *module) Close() { m.files.Close() }

func (m *module) Connect(host bridge.Host, name bridge.TableName, arguments []string, creating bool) (bridge.Table, string, error) {
	s, err := schema.Parse(arguments)
	if err != nil {
		return nil, "", err
	}
	t := &table{module: m, host: host, name: name, schema: s, given: s}
	// A table that is already stored must open whatever has become of its file,
	// or it could not be dropped. Its error waits for a query.
	if err := t.prepare(creating); err != nil && (creating || errors.Is(err, source.ErrStopped)) {
		t.Close()
		return nil, "", forSQLite(err)
	} else if len(t.schema.Columns) == 0 {
		t.unknown = err
		t.schema = &schema.Schema{Columns: []schema.Column{{Name: "column1"}}}
	}
	m.session.add(t)
	return t, t.schema.Declaration(), nil
}

func forSQLite(err error) error {
	if errors.Is(err, source.ErrStopped) {
		return bridge.ErrInterrupted
	}
	return err
}

// table is a flatfile table of one connection.
type table struct {
	*module
	host     bridge.Host
	name     bridge.TableName
	schema   *schema.Schema  // with columns
	given    *schema.Schema  // as it was declared
	unknown  error           // why the columns could not be inferred
	sample   *inferredFrom   // nil if the columns were declared
	names    []string        // of the files, as last expanded
	size     int64           // of those files
	siblings *sniff.Siblings // what those files show of their values; nil if there is one
	checks   checkers

	mu      sync.Mutex                // workers open files
	layouts map[string]*record.Layout // of each file, as last read
	common  *record.Layout            // of all of them, if they are known to agree
	notes   []Note                    // on what inference left out
}

// prepare infers the columns if there are none, and tries a new table on its first file.
func (t *table) prepare(creating bool) error {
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
	_, err := t.look(t.firstFile())
	return err
}

func (t *table) expand() error {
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

func (t *table) stream(name string, stop func() bool) (*source.Stream, error) {
	if t.schema.Settings.Has("data") {
		return source.Text(t.schema.Data), nil
	}
	return t.files.Open(name, t.schema.Encoding, stop)
}

// open opens one of the files at its first record.
func (t *table) open(name string, siblings *sniff.Siblings, stop func() bool) (*sniff.File, error) {
	stream, s, err := t.streamWithSchema(name, stop)
	if err != nil {
		return nil, err
	}
	file, err := siblings.Read(stream, s, stop)
	if err != nil {
		stream.Close()
		return nil, err
	}
	t.remember(name, file.Layout)
	t.noteUnused(name, file.Layout)
	return file, nil
}

// firstFile returns the file that stands for the table: the one that its columns
// came from, or else the first that is not empty.
func (t *table) firstFile() string {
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
func (t *table) look(name string) (*sniff.File, error) {
	file, err := t.open(name, t.siblings, t.host.Interrupted)
	if err == nil {
		file.Close()
	}
	return file, err
}

// scan starts a pass over the files.
func (t *table) scan(request scan.Request) (*scan.Scanner, error) {
	if t.unknown != nil {
		return nil, t.unknown
	}
	if err := t.expand(); err != nil {
		return nil, err
	}
	return t.scanner(request, t.names), nil
}

func (t *table) scanner(request scan.Request, names []string) *scan.Scanner {
	request.Interrupted = t.host.Interrupted
	if len(t.schema.Checks) > 0 {
		request.NewChecker = func() record.Checker { return t.checks.get(t.schema) }
	}
	siblings := t.siblings
	return scan.New(request, names, func(name string, stop func() bool) (*sniff.File, error) {
		return t.open(name, siblings, stop)
	})
}

func (t *table) BestIndex(info *bridge.IndexInfo) error {
	const bytesPerField, rowsInAPipe = 8, 1 << 30
	rows := t.size / int64(bytesPerField*len(t.schema.Columns))
	if t.size == 0 {
		rows = rowsInAPipe
	}
	return plan.Choose(info, t.schema, rows)
}

func (t *table) Open() bridge.Cursor { return &cursor{table: t} }

func (t *table) Close() {
	t.checks.close()
	t.session.remove(t)
}
