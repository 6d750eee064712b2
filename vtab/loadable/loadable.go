//go:build cgo

// Package loadable makes a program that is built with -buildmode=c-shared a
// loadable extension of SQLite. It exists for cmd/libflatfile, which cannot
// import the internal packages of vtab. Go programs use package vtab.
package loadable

import (
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/capi"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// Enable gives the module "flatfile" to each connection that loads the library.
// It must be called from an init function.
func Enable() {
	capi.NewExtension = func() host.Extension {
		return new(table.Connection).Extension(map[string]*source.Files{table.ModuleName: {}})
	}
}
