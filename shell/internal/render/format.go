package render

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/outfile/workbook"
)

// Format is the name of an output format.
type Format string

// The formats.
const (
	Table    Format = "table"
	CSV      Format = "csv"
	TSV      Format = "tsv"
	JSON     Format = "json"
	JSONL    Format = "jsonl"
	Markdown Format = "markdown"
	Line     Format = "line"
	Raw      Format = "raw"
	Parquet  Format = "parquet"
	Workbook Format = "xlsx"
)

// Formats lists the names of the formats.
var Formats = []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "line", "raw", "parquet", "xlsx"}

// IsBinary reports whether the format is no text, and so holds one result and nothing else.
func (f Format) IsBinary() bool { return f == Parquet || f == Workbook }

// extensions holds the endings of file names that pick a format.
var extensions = map[string]Format{
	".csv": CSV, ".tsv": TSV, ".tab": TSV,
	".json": JSON, ".jsonl": JSONL, ".ndjson": JSONL,
	".md": Markdown, ".markdown": Markdown,
	".parquet": Parquet, ".xlsx": Workbook,
}

// NewWriter returns a writer of a result with the given columns.
func NewWriter(to io.Writer, columns []string, o Options) Writer {
	switch o.Format {
	case Table:
		return newTextWriter(to, newTable(columns, o))
	case JSON, JSONL:
		return newTextWriter(to, newObjects(columns, o.Format == JSON))
	case Markdown:
		return newTextWriter(to, &markdown{columns: columns, null: o.null("")})
	case Line:
		return newTextWriter(to, newLines(columns, o.null("NULL")))
	case Parquet:
		return newParquet(to, columns, o)
	case Workbook:
		return workbook.NewWriter(to, columns, workbook.Options{NoHeader: o.NoHeader})
	default: // CSV, TSV and Raw
		return newTextWriter(to, newDelimited(columns, o))
	}
}

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	if lower := strings.ToLower(name); slices.Contains(Formats, lower) {
		return Format(lower), nil
	}
	return "", fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(Formats, ", "))
}

// FormatOfFile returns the format that a file's extension picks, or "" if it picks none.
func FormatOfFile(name string) Format { return extensions[strings.ToLower(filepath.Ext(name))] }
