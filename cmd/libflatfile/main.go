//go:build cgo

// Libflatfile is the flatfile table as a loadable extension for SQLite 3.38 and later:
//
//	go build -buildmode=c-shared -o flatfile.so ./cmd/libflatfile
//	sqlite3 -cmd '.load ./flatfile'
package main

import (
	"fmt"
	"os"

	"github.com/flatsift/flatsift/vtab/loadable"
)

func init() { loadable.Enable() }

// main runs only if this was built as a program by mistake.
func main() {
	fmt.Fprintln(os.Stderr, "libflatfile is a library for SQLite; build it with -buildmode=c-shared")
	os.Exit(2)
}
