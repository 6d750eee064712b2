// Command flatsift queries, checks and loads flat files that are almost right.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/flatsift/flatsift/shell"
	"github.com/flatsift/flatsift/vtab/load"
)

// The exit codes.
const (
	exitFailed  = 1
	exitUsage   = 2
	exitBadRows = 3
)

func main() {
	c, err := parse(os.Args[1:])
	switch {
	case err != nil:
		shell.Complain(fmt.Errorf("%w\nSee flatsift --help.", err))          //nolint:revive,staticcheck // the last line is a sentence
		_ = shell.PrintLoadJSON(loadFormat(os.Args[1:]), load.Result{}, err) // it fails either way
		os.Exit(exitUsage)
	case c.help:
		fmt.Print(c.usage())
		return
	case c.version:
		fmt.Println(version())
		return
	}
	if err := c.execute(); errors.Is(err, shell.ErrBadRows) {
		os.Exit(exitBadRows)
	} else if err != nil {
		shell.Complain(err)
		os.Exit(exitFailed)
	}
}
