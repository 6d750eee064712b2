package shell

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/flatsift/flatsift/vtab/load"
)

// LoadFlags says where and how load stores rows.
type LoadFlags struct {
	Into            string
	Append, Replace bool
	// Database, a path or a PostgreSQL URL, or Output, a file, takes the place of the shell's database.
	Database, Output string

	given load.Options // but for the Mode
}

// IsServer reports whether the name of a database is a PostgreSQL URL.
func IsServer(database string) bool {
	return strings.HasPrefix(database, "postgres://") || strings.HasPrefix(database, "postgresql://")
}

// Define adds the flags that load and .import share.
func (l *LoadFlags) Define(flags *pflag.FlagSet) {
	o := &l.given
	flags.StringVar(&l.Into, "into", "", "the `TABLE` to load (default: the file's stem)")
	flags.BoolVar(&l.Append, "append", false, "add to a table that has rows")
	flags.BoolVar(&l.Replace, "replace", false, "replace the table's rows and its rejects")
	flags.StringVar(&o.RejectsFile, "rejects", "", "also write the rejected lines to a `FILE`, to fix and append; .xlsx gives a report")
	flags.BoolVar(&o.Overwrite, "force", false, "let --rejects replace a file that exists")
	flags.Func("on-conflict", "`WHAT` a row does whose key is taken: reject (default), update or ignore",
		choice(&o.OnConflict, "reject", "update", "ignore"))
	flags.Func("if-loaded", "`WHAT` to do with content that was loaded before: fail (default), skip or append",
		choice(&o.IfLoaded, "fail", "skip", "append"))
	DefineAssert(flags, &o.Assertions)
	flags.Func("min-rows", "fail with fewer than `N` good rows (default: 1 under --replace, else 0)", func(text string) error {
		rows, err := strconv.ParseInt(text, 10, 64)
		if err != nil || rows < 0 {
			return errors.New("it must be a number of rows")
		}
		o.MinRows = &rows
		return nil
	})
	flags.BoolVar(&o.StrictHeader, "strict-header", false, "fail unless the header names exactly the columns")
}

// DefineAssert adds the flag --assert of load and check.
func DefineAssert(flags *pflag.FlagSet, assertions *[]string) {
	flags.StringArrayVar(assertions, "assert", nil, "fail unless this `SQL` query over the table source is true; can be repeated")
}

// choice returns a function that sets a value by its name. The names are in the order of the values.
func choice[T ~int](value *T, names ...string) func(string) error {
	return func(text string) error {
		place := slices.Index(names, strings.ToLower(text))
		if place < 0 {
			return fmt.Errorf("it must be one of %s", strings.Join(names, ", "))
		}
		*value = T(place)
		return nil
	}
}

// options returns the flags as those of package load.
func (l *LoadFlags) options() (load.Options, error) {
	options := l.given
	switch {
	case l.Append && l.Replace:
		return options, errors.New("give either --append or --replace, not both")
	case l.Append:
		options.Mode = load.Append
	case l.Replace:
		options.Mode = load.Replace
	}
	return options, nil
}
