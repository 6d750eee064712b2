//go:build cgo && systemsqlite

package vtab_test

import (
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/capi/systemdriver"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// With this build tag, the tests run on the system's SQLite through the binding
// of the loadable extension. helpers_test.go looks for the driver by its name.
func init() {
	systemdriver.Register("system", func() host.Extension {
		modules := map[string]*source.Files{table.ModuleName: {}}
		for name, files := range registered {
			modules[name] = &source.Files{FS: files}
		}
		return new(table.Connection).Extension(modules)
	})
}
