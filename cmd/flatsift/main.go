// Command flatsift queries, checks and loads flat files that are almost right.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/flatsift/flatsift/shell"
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
		shell.Complain(fmt.Errorf("%w\nSee flatsift --help.", err)) //nolint:revive,staticcheck // the last line is a sentence
		os.Exit(exitUsage)
	case c.help:
		fmt.Print(c.usage())
		return
	case c.version:
		fmt.Println(version())
		return
	}
	if err := shell.Run(c.Config, c.run); errors.Is(err, shell.ErrBadRows) {
		os.Exit(exitBadRows)
	} else if err != nil {
		shell.Complain(err)
		os.Exit(exitFailed)
	}
}
