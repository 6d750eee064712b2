package table

import (
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
	"github.com/flatsift/flatsift/vtab/internal/source"
)

// inferredFrom is the file that gave a table its columns.
type inferredFrom struct {
	name     string
	version  [2]int64
	schema   *schema.Schema   // with all that was detected of it
	missing  map[int][]string // by inferred column: the words for a missing value in the sample
	complete bool             // the sample was the whole file
}

// infer takes the columns from the first file that has rows or, if none has,
// from the first that has a header.
func (t *Table) infer() error {
	siblings := t.siblingsOf(t.names)
	var chosen *sniff.Inference
	var from inferredFrom
	for _, name := range t.names {
		inference, version, err := t.inferFrom(name, siblings)
		if err != nil {
			return err
		}
		if chosen == nil || inference.HasRows || chosen.Schema.Header == schema.No && inference.Schema.Header == schema.Yes {
			chosen, from = inference, inferredFrom{name: name, version: version}
		}
		if inference.HasRows {
			break
		}
	}
	if err := t.fillBlanks(chosen, t.names[slices.Index(t.names, from.name)+1:], siblings); err != nil {
		return err
	}
	spelled, err := chosen.Schema.With(chosen.Settings)
	if err != nil {
		return err
	}
	from.schema, from.missing, from.complete = spelled, chosen.Missing, chosen.Complete
	t.schema, t.sample, t.notes = chosen.Schema, &from, chosen.Notes
	return nil
}

// fillBlanks looks in the next few files for the columns that the first left empty.
func (t *Table) fillBlanks(first *sniff.Inference, rest []string, siblings *sniff.Siblings) error {
	const mostFiles = 8
	for _, name := range rest[:min(len(rest), mostFiles)] {
		if !first.HasBlanks() {
			break
		}
		other, _, err := t.inferFrom(name, siblings)
		if errors.Is(err, source.ErrStopped) {
			return err
		}
		if err == nil { // the scan reports a file that cannot be read
			first.FillBlanks(other)
		}
	}
	return nil
}

func (t *Table) inferFrom(name string, siblings *sniff.Siblings) (inference *sniff.Inference, version [2]int64, err error) {
	stream, err := t.stream(name, t.db.Interrupted)
	if err != nil {
		return nil, version, err
	}
	defer stream.Close()
	inference, err = siblings.Infer(stream, t.schema, t.db.Interrupted)
	return inference, stream.Version, err
}

// siblingsOf returns the files as siblings, or nil if there is only one.
func (t *Table) siblingsOf(names []string) *sniff.Siblings {
	if len(names) < 2 {
		return nil
	}
	return &sniff.Siblings{Names: names, Open: t.streamWithSchema}
}

// streamWithSchema opens a file, and returns the schema to read it with.
func (t *Table) streamWithSchema(name string, stop func() bool) (*source.Stream, *schema.Schema, error) {
	stream, err := t.stream(name, stop)
	if err != nil {
		return nil, nil, err
	}
	if t.sample != nil && t.sample.name == name && t.sample.version == stream.Version {
		return stream, t.sample.schema, nil
	}
	return stream, t.schema, nil
}

// sampledSchema returns the table's schema with NULL IF cut down, in each
// inferred column, to the words that the sample had.
func (t *Table) sampledSchema() *schema.Schema {
	if t.sample == nil {
		return t.schema
	}
	s := *t.schema
	s.Columns = slices.Clone(s.Columns)
	for column, words := range t.sample.missing {
		s.Columns[column].NullIf = words
	}
	return &s
}
