package render

import (
	"io"

	"github.com/flatsift/flatsift/vtab/outfile/delimited"
	"github.com/flatsift/flatsift/vtab/outfile/parquet"
	"github.com/flatsift/flatsift/vtab/session"
)

// This file adapts the formats that a load can write too.

// separated is csv, tsv and raw.
type separated struct{ *delimited.Encoder }

func newDelimited(columns []string, o Options) separated {
	options := delimited.Options{Separator: '\t', Null: o.null(""), NoHeader: o.NoHeader, Raw: o.Format == Raw}
	if o.Format == CSV {
		options.Separator = ','
	}
	return separated{delimited.NewEncoder(columns, options)}
}

func (s separated) begin(out []byte) []byte { return s.AppendHeader(out) }

func (s separated) rows(out []byte, b *session.Block) []byte { return s.AppendRows(out, b) }

func (s separated) end(out []byte) []byte { return out }

func newParquet(to io.Writer, names []string, o Options) Writer {
	columns := make([]parquet.Column, len(names))
	for i, name := range names {
		columns[i].Name = name
	}
	for i, origin := range o.Origins {
		columns[i].Declared = origin
	}
	return parquet.NewWriter(to, columns)
}
