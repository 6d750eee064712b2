// Package vtab provides flatfile, a SQLite virtual table that shows a delimited
// or fixed-width file under a declared schema, good rows and bad alike:
//
//	CREATE VIRTUAL TABLE orders USING flatfile(
//	  filename = 'orders.txt', delimiter = '|',
//	  id INTEGER NOT NULL, name VARCHAR(40), placed DATE FORMAT '%d/%m/%Y'
//	);
//	INSERT INTO clean SELECT * FROM orders WHERE _error IS NULL;
//	SELECT _line, _error, _raw FROM orders WHERE _error IS NOT NULL;
//
// Call [Register] or [RegisterFS], and then open a database with the driver
// "sqlite" of modernc.org/sqlite, which this package imports.
package vtab

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	_ "modernc.org/sqlite" // the driver

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

var register = sync.OnceValue(func() error { return registerAs(table.ModuleName, nil) })

// Register gives each connection that is opened later the module "flatfile",
// which can read any file that the process can. Calling it again does nothing.
func Register() error { return register() }

// RegisterFS gives each connection that is opened later a module of the given
// name, which is flatfile but can read only what is in files. Use [os.Root.FS]
// to confine it to a folder: [os.DirFS] follows symbolic links out of it.
func RegisterFS(name string, files fs.FS) error {
	if files == nil {
		return errors.New("vtab: RegisterFS needs a file system")
	}
	return registerAs(name, files)
}

// modules holds the files of each registered module, or nil for the operating system's.
var modules = struct {
	sync.Mutex
	files map[string]fs.FS
}{files: map[string]fs.FS{}}

func registerAs(name string, files fs.FS) error {
	modules.Lock()
	defer modules.Unlock()
	if _, taken := modules.files[strings.ToLower(name)]; taken {
		return fmt.Errorf("vtab: cannot register %q: a module of that name is registered", name)
	}
	if err := modernc.InstallEverywhere(newExtension); err != nil {
		return fmt.Errorf("vtab: cannot register %q: %w", name, err)
	}
	modules.files[strings.ToLower(name)] = files
	return nil
}

// newExtension returns the registered modules for one new connection.
func newExtension() host.Extension {
	modules.Lock()
	defer modules.Unlock()
	sources := map[string]*source.Files{}
	for name, files := range modules.files {
		sources[name] = &source.Files{FS: files}
	}
	return new(table.Connection).Extension(sources)
}
