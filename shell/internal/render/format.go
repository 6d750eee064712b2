package render

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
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
)

// Formats lists the names of the formats.
var Formats = []string{"table", "csv", "tsv", "json", "jsonl", "markdown", "line", "raw"}

// extensions holds the endings of file names that pick a format.
var extensions = map[string]Format{
	".csv": CSV, ".tsv": TSV, ".tab": TSV,
	".json": JSON, ".jsonl": JSONL, ".ndjson": JSONL,
	".md": Markdown, ".markdown": Markdown,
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
