package render

import (
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/outfile/delimited"
	"github.com/flatsift/flatsift/vtab/session"
)

// objects is json and jsonl.
type objects struct {
	keys  [][]byte // each with what goes before its value
	array bool
	count int
}

func newObjects(columns []string, array bool) *objects {
	o := &objects{array: array}
	taken := map[string]bool{}
	for i, column := range columns {
		// Readers keep only one of two equal keys.
		name := column
		for n := 2; taken[name] || name != column && slices.Contains(columns, name); n++ {
			name = fmt.Sprint(column, "_", n)
		}
		taken[name] = true
		key := []byte{','}
		if i == 0 {
			key[0] = '{'
		}
		key = session.AppendJSON(key, []byte(name))
		o.keys = append(o.keys, append(key, ':'))
	}
	return o
}

func (o *objects) begin(out []byte) []byte {
	if o.array {
		return append(out, '[')
	}
	return out
}

func (o *objects) rows(out []byte, b *session.Block) []byte {
	for _, row := range b.Rows {
		o.count++
		if o.array && o.count > 1 {
			out = append(out, ",\n"...)
		}
		for i, key := range o.keys {
			out = append(out, key...)
			switch v := b.Get(i, row); v.Kind {
			case session.Null:
				out = append(out, "null"...)
			case session.Text:
				out = session.AppendJSON(out, v.Bytes())
			case session.Blob:
				out = append(hex.AppendEncode(append(out, '"'), v.Bytes()), '"')
			default:
				out = delimited.AppendNumber(out, v)
			}
		}
		out = append(out, '}')
		if !o.array {
			out = append(out, '\n')
		}
	}
	return out
}

func (o *objects) end(out []byte) []byte {
	if o.array {
		return append(out, "]\n"...)
	}
	return out
}
