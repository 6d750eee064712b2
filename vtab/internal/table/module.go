package table

import (
	"errors"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// module is a flatfile module of one connection.
type module struct {
	connection *Connection
	files      *source.Files
}

func (m *module) Close() { m.files.Close() }

func (m *module) Connect(db host.Database, name host.TableName, arguments []string, creating bool) (host.Table, string, error) {
	s, err := schema.Parse(arguments)
	if err != nil {
		return nil, "", err
	}
	bytesPerLetter, err := db.QueryInt("SELECT length(CAST('a' AS BLOB))")
	if err != nil {
		return nil, "", err
	}
	t := &Table{module: m, db: db, name: name, schema: s, given: s, utf8: bytesPerLetter == 1}
	err = t.prepare(creating)
	// A table that is already stored must open whatever has become of its file,
	// or it could not be dropped. Its error waits for a query.
	if err != nil && (creating || errors.Is(err, source.ErrStopped)) {
		t.Close()
		return nil, "", forSQLite(err)
	}
	if len(t.schema.Columns) == 0 {
		t.unknown = err
		t.schema = &schema.Schema{Columns: []schema.Column{{Name: "column1"}}}
	}
	m.connection.tables = append(m.connection.tables, t)
	return t, t.schema.Declaration(), nil
}

// forSQLite gives an interruption the result code that SQLite has for it.
func forSQLite(err error) error {
	if errors.Is(err, source.ErrStopped) {
		return host.ErrInterrupted
	}
	return err
}
