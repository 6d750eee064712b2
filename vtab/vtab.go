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
//
// [Session] and what goes with it serve the flatsift command, and may change in
// any release.
package vtab

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	_ "modernc.org/sqlite" // the driver

	"github.com/flatsift/flatsift/vtab/bridge"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

const moduleName = "flatfile"

var register = sync.OnceValue(func() error { return registerAs(moduleName, nil) })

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

func registerAs(name string, files fs.FS) error {
	err := bridge.Register(strings.ToLower(name), func() bridge.Module { return &module{files: &source.Files{FS: files}} })
	if err != nil {
		return fmt.Errorf("vtab: cannot register %q: %w", name, err)
	}
	return nil
}
