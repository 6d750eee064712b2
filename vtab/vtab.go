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
// Importing this package registers the database/sql driver "flatsift", which has
// the table and more SQL functions, and filters, groups and sorts on all cores:
//
//	db, err := sql.Open("flatsift", "shop.db")
//
// For the table alone, call [Register] or [RegisterFS], and then open a database
// with the driver "sqlite" of modernc.org/sqlite, which this package imports.
package vtab

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	_ "modernc.org/sqlite" // the driver

	"github.com/flatsift/flatsift/vtab/internal/table"
	"github.com/flatsift/flatsift/vtab/session"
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

func registerAs(name string, files fs.FS) error {
	if err := session.RegisterModule(name, files); err != nil {
		return fmt.Errorf("vtab: cannot register %q: %w", name, err)
	}
	return nil
}
