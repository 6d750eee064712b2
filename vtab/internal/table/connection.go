// Package table is the flatfile module: its tables and their cursors. It knows
// SQLite only through package host, so every binding runs the same code.
package table

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/moment"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// ModuleName is the usual name of the module.
const ModuleName = "flatfile"

// Connection is what the flatfile tables of one connection to SQLite share. Its
// zero value has no tables yet.
type Connection struct {
	tables []*Table
	reads  []Read

	mu       sync.Mutex // guards progress
	progress Progress
}

// Extension returns what a host is to install: a flatfile module for each name,
// which reads those files, and all that goes with them.
func (c *Connection) Extension(modules map[string]*source.Files) host.Extension {
	extension := host.Extension{Collations: []host.Collation{{Name: moment.Collation, Compare: moment.Compare}}}
	for name, files := range modules {
		extension.Modules = append(extension.Modules, host.NamedModule{Name: name, Module: &module{connection: c, files: files}})
	}
	extension.Modules = append(extension.Modules, host.NamedModule{Name: SkippedName, Module: skippedModule{c}, Eponymous: true})
	return extension
}

// Find returns the open table that has a name, or nil. Of several, it is the temporary one.
func (c *Connection) Find(name string) (found *Table) {
	for _, t := range c.tables {
		if strings.EqualFold(t.name.Name, name) && (found == nil || t.name.Database == "temp") {
			found = t
		}
	}
	return found
}

// Tables returns the open tables. The slice must not be changed.
func (c *Connection) Tables() []*Table { return c.tables }

// Open returns the table that has a name, and has SQLite open it if it is a stored one.
func (c *Connection) Open(db host.Database, name string) (*Table, error) {
	if _, err := db.QueryInt("SELECT 1 FROM " + schema.Name(name) + " WHERE 0"); err != nil {
		return nil, err
	}
	t := c.Find(name)
	if t == nil {
		return nil, fmt.Errorf("%s is not a flatfile table", name)
	}
	return t, nil
}

func (c *Connection) remove(t *Table) {
	c.tables = slices.DeleteFunc(c.tables, func(other *Table) bool { return other == t })
}
