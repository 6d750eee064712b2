// Package delimited writes rows as CSV or TSV that reads back as the same values.
//
// It serves the flatsift command and the targets of a load. Its exported names
// may change in any release.
package delimited

import (
	"bytes"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// Options says how rows are written.
type Options struct {
	Separator byte
	Null      string // what stands for NULL
	NoHeader  bool
	Raw       bool // no header and no quotes
}

// Encoder appends the lines of one file.
type Encoder struct {
	header    []string
	separator byte
	null      string
	quoting   bool
	special   [256]byte // 1 for each byte that makes a field need quotes
}

const delimiters = ",;\t|"

// endOfCopy ends the data of PostgreSQL's COPY, if it is alone on a line and unquoted.
const endOfCopy = `\.`

// NewEncoder returns an encoder of rows with the given columns.
func NewEncoder(columns []string, o Options) *Encoder {
	d := &Encoder{separator: o.Separator, null: o.Null, quoting: !o.Raw}
	if d.quoting && !o.NoHeader {
		d.header = columns
	}
	for _, c := range []byte{d.separator, '"', '\r', '\n'} {
		d.special[c] = 1
	}
	// A file of one column has no delimiter, so a reader would guess one from any value that holds one unquoted.
	for i := 0; len(columns) == 1 && i < len(delimiters); i++ {
		d.special[delimiters[i]] = 1
	}
	return d
}

// AppendHeader appends the line of names, if there is to be one.
func (d *Encoder) AppendHeader(out []byte) []byte {
	for _, name := range d.header {
		if d.separator == '\t' && strings.ContainsAny(name, delimiters) { // a reader might take it for the delimiter
			out = appendQuoted(out, []byte(name))
		} else {
			out = d.appendField(out, []byte(name))
		}
		out = append(out, d.separator)
	}
	if len(d.header) > 0 {
		out[len(out)-1] = '\n'
	}
	return out
}

// AppendRows appends a line for each row of a block.
func (d *Encoder) AppendRows(out []byte, b *session.Block) []byte {
	for _, row := range b.Rows {
		for i := range b.Columns {
			switch kind, bits := b.Columns[i].Kinds[row], b.Columns[i].Bits[row]; {
			case kind == session.Null:
				out = append(out, d.null...)
			case kind < session.Text:
				out = AppendNumber(out, session.Value{Kind: kind, Bits: bits})
			case d.quoting:
				out = d.appendField(out, b.Bytes(bits))
			default:
				out = append(out, b.Bytes(bits)...)
			}
			out = append(out, d.separator)
		}
		out[len(out)-1] = '\n'
	}
	return out
}

// appendField quotes all text that would not read back as itself.
func (d *Encoder) appendField(out, text []byte) []byte {
	var special byte
	for _, c := range text {
		special |= d.special[c]
	}
	if special == 0 && len(text) > 0 && text[0] > ' ' && text[0] != '\'' && text[len(text)-1] > ' ' && string(text) != d.null && string(text) != endOfCopy {
		return append(out, text...)
	}
	return appendQuoted(out, text)
}

func appendQuoted(out, text []byte) []byte {
	out = append(out, '"')
	for {
		i := bytes.IndexByte(text, '"')
		if i < 0 {
			return append(append(out, text...), '"')
		}
		out, text = append(append(out, text[:i+1]...), '"'), text[i+1:]
	}
}
