// Package file is the target that loads a CSV, TSV or Parquet file. The file
// appears only when the load is complete. It keeps no rejects and no log, so a bad
// row fails a load that has no [load.Options.RejectsFile].
package file

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/outfile"
	"github.com/flatsift/flatsift/vtab/session"
)

// Format is how a file is written.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	TSV     Format = "tsv"
	Parquet Format = "parquet"
)

// Target is a file. One that exists is replaced only under [load.Replace], and never
// if it is a source or a database.
type Target struct {
	Path   string
	Format Format // if it is "", the extension of Path picks it
}

// format returns the format that was given, or else that of the extension. Any other name is CSV.
func (t Target) format() (Format, error) {
	switch t.Format {
	case CSV, TSV, Parquet:
		return t.Format, nil
	case "":
	default:
		return "", fmt.Errorf("a load writes csv, tsv or parquet, and not %s", t.Format)
	}
	switch extension := strings.ToLower(filepath.Ext(t.Path)); extension {
	case ".tsv", ".tab":
		return TSV, nil
	case ".parquet":
		return Parquet, nil
	case ".db", ".sqlite", ".sqlite3":
		return "", fmt.Errorf("%s is named as a database; load it with --db", t.Path)
	case ".xlsx", ".json", ".jsonl", ".ndjson", ".md", ".markdown":
		return "", fmt.Errorf("a load writes CSV, TSV or Parquet; for %s, run a query with -o", extension)
	default:
		return CSV, nil
	}
}

// Open implements [load.Target].
func (t Target) Open(ctx context.Context) (load.Destination, error) {
	if t.Path == "" {
		return nil, errors.New("the file to load has no path")
	}
	format, err := t.format()
	if err != nil {
		return nil, err
	}
	// A database without a name is temporary, and goes to disk once it outgrows its cache.
	s, err := session.Open("", os.Stdin)
	if err != nil {
		return nil, err
	}
	return &destination{ctx: ctx, path: t.Path, format: format, session: s}, nil
}

// destination is a Target during one load.
type destination struct {
	ctx     context.Context
	path    string
	format  Format
	session *session.Session

	columns   []schema.Column
	replace   bool
	protected []string
	stage     *stage // nil unless there are unique keys

	out    *outfile.File
	writer rowWriter
}

func (d *destination) Session() *session.Session { return d.session }

// Begin describes a table that does not exist, since a file is always written anew.
func (d *destination) Begin() (load.Table, error) { return load.Table{Name: d.path}, nil }

func (d *destination) LastLoad() (*load.LogEntry, error) { return nil, nil }

func (d *destination) FindLoad(string) (*load.LogEntry, error) { return nil, nil }

func (d *destination) Prepare(p load.Preparation) (load.Table, error) {
	d.columns, d.replace, d.protected = p.Schema.Columns, p.Empty, p.Protected
	if err := d.create(); err != nil {
		return load.Table{}, err
	}
	if d.format == Parquet && d.out.IsTerminal() {
		return load.Table{}, errors.New("parquet is not for a terminal; name a file")
	}
	table := load.Table{Name: d.path, Exists: true}
	for _, c := range d.columns {
		table.Columns = append(table.Columns, load.TableColumn{
			Name: c.Name, Type: c.TypeName, NotNull: c.NotNull, Key: isInPrimaryKey(c.Name, p.Schema), ExactDecimals: true,
		})
	}
	table.HasUniqueKey = len(uniqueKeys(p.Schema)) > 0
	if !table.HasUniqueKey {
		return table, nil
	}
	var err error
	d.stage, err = openStage(d.ctx, d.session, session.Stem(d.path), p)
	return table, err
}

// create starts the file, in place of any that was begun.
func (d *destination) create() error {
	d.discard()
	var err error
	d.out, err = outfile.Create(d.path, d.mayWrite)
	return err
}

// mayWrite is asked when the file is begun, and again before it takes its place.
func (d *destination) mayWrite(name string) error {
	if err := (outfile.Guard{Session: d.session, Inputs: d.protected}).Check(name); err != nil {
		return err
	}
	if slices.ContainsFunc(d.protected, func(other string) bool { return outfile.SamePlace(name, other) }) {
		return fmt.Errorf("%s is named twice; choose another name", name)
	}
	if outfile.WouldReplace(name) && !d.replace {
		return fmt.Errorf("%s exists, and a load does not add to a file; give --replace or another name", name)
	}
	return nil
}

func (d *destination) Write(writeFiles func() error) error {
	if d.stage == nil {
		return d.writeRows(writeFiles)
	}
	if err := d.stage.Write(writeFiles); err != nil {
		return err
	}
	return d.writeRows(func() error { return d.stage.eachBlock(d.writer.Write) })
}

func (d *destination) WriteFile(file *load.File) error {
	if d.stage != nil {
		return d.stage.WriteFile(file)
	}
	fillAbsentColumns(file, d.columns)
	var good session.Block
	var rows []uint32
	return file.Batches(func(batch *session.Block) error {
		if len(batch.Rows) == 0 { // it may then have no columns either
			return nil
		}
		rows = rows[:0]
		problems := batch.Columns[load.ErrorField].Kinds
		for _, row := range batch.Rows {
			if problems[row] == session.Null {
				rows = append(rows, row)
			}
		}
		good = *batch
		good.Rows, good.Columns = rows, batch.Columns[load.FirstValue:]
		return d.writer.Write(&good)
	})
}

// fillAbsentColumns has a file fill all of the columns. A database would give its own
// default to an OPTIONAL one that the file lacks; here the flatfile table gives it.
func fillAbsentColumns(file *load.File, columns []schema.Column) {
	if len(file.Columns) == len(columns) {
		return
	}
	names, values := make([]string, len(columns)), make([]string, len(columns))
	for i, c := range columns {
		names[i], values[i] = c.Name, session.Name(c.Name)
		if place := slices.Index(file.Columns, c.Name); place >= 0 {
			values[i] = file.Values[place]
		}
	}
	file.Columns, file.Values, file.Types = names, values, columns
}

func (d *destination) Log(load.LogEntry) error { return nil }

func (d *destination) Verify() error { return nil }

func (d *destination) Commit() error { return d.out.Commit() }

func (d *destination) Close() {
	d.discard()
	if d.stage != nil {
		d.stage.Close()
	}
	d.session.Close()
}

// discard drops the file, unless it has taken its place.
func (d *destination) discard() {
	if d.writer != nil {
		d.writer.Discard()
	}
	if d.out != nil {
		d.out.Discard()
	}
}
