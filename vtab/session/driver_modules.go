package session

import (
	"errors"
	"io/fs"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/table"
)

// registered holds the files of each registered module, or nil for the operating system's.
var registered = struct {
	sync.Mutex
	files map[string]fs.FS
}{files: map[string]fs.FS{}}

// RegisterModule gives each later connection of either driver a flatfile module
// that reads the given files, or the operating system's if they are nil.
func RegisterModule(name string, files fs.FS) error {
	registered.Lock()
	defer registered.Unlock()
	if _, taken := registered.files[strings.ToLower(name)]; taken {
		return errors.New("a module of that name is registered")
	}
	newExtension := func() host.Extension { return new(table.Connection).Extension(registeredModules()) }
	if err := modernc.InstallEverywhere(newExtension); err != nil {
		return err
	}
	registered.files[strings.ToLower(name)] = files
	return nil
}

// registeredModules returns the registered modules for one new connection.
func registeredModules() map[string]*source.Files {
	registered.Lock()
	defer registered.Unlock()
	modules := map[string]*source.Files{}
	for name, files := range registered.files {
		modules[name] = &source.Files{FS: files}
	}
	return modules
}

// chooseModules returns the modules for a new connection of the driver. Unless it
// may read any file, it loses the module that Register has given every connection.
func chooseModules(conn *modernc.Conn, readsAnyFile bool) map[string]*source.Files {
	modules := registeredModules()
	files, isRegistered := modules[table.ModuleName]
	switch {
	case isRegistered && files.FS != nil: // RegisterFS has taken the usual name
	case readsAnyFile:
		modules[table.ModuleName] = &source.Files{}
	default:
		delete(modules, table.ModuleName)
		conn.DropModule(table.ModuleName)
	}
	return modules
}
