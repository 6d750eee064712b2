package shell

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/flatsift/flatsift/vtab/session"
)

// TableFlags holds the table's options as flags give them.
type TableFlags struct {
	options    session.Definition
	schemaFile string
}

// Define adds a flag for each option.
func (t *TableFlags) Define(flags *pflag.FlagSet) {
	t.options = session.Definition{}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ReplaceAll(strings.ToLower(name), "_", "-"))
	})
	for _, option := range session.Options() {
		help := option.Help
		if option.List {
			help += "; can be repeated"
		}
		flags.Var(optionFlag{option, t.options}, option.Name, help)
		if option.Name == "schema" {
			flags.StringVar(&t.schemaFile, "schema-file", "", "read --schema from a `FILE`")
		}
	}
}

type optionFlag struct {
	session.Option
	options session.Definition
}

func (f optionFlag) String() string { return "" }

func (f optionFlag) Type() string { return f.Value }

func (f optionFlag) Set(value string) error {
	if len(f.options[f.Name]) > 0 && !f.List {
		return errors.New("it is given twice")
	}
	f.options[f.Name] = append(f.options[f.Name], value)
	return nil
}

// definitionOf returns the options that the flags give.
func (s *Shell) definitionOf(t *TableFlags) (session.Definition, error) {
	if t.schemaFile == "" {
		return t.options.Set("schema", t.options["schema"]...), nil
	}
	if t.options.Get("schema") != "" {
		return nil, errors.New("give either --schema or --schema-file, not both")
	}
	s.reserved = append(s.reserved, t.schemaFile)
	text, err := os.ReadFile(t.schemaFile)
	if err == nil {
		// SQL Server's tools save scripts as UTF-16.
		text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	}
	return t.options.Set("schema", string(text)), err
}
