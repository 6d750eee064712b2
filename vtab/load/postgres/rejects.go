package postgres

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/load"
)

const rejectsSuffix = "_rejects"

// rejectsColumns are in the order in which storeRejects writes them.
var rejectsColumns = []struct{ name, declared string }{
	{"_file", typeText}, {"_line", typeBigint}, {"_error_kind", typeText}, {"_error_column", typeText},
	{"_error", typeText}, {"_raw", typeText}, {"_loaded_at", typeTimestampTZ}, {"_raw_bytes", "bytea"},
}

func rejectsName(of tableName) tableName { return tableName{of.schema, of.name + rejectsSuffix} }

// prepareRejects creates the table of rejects, or empties it if asked to.
func (d *destination) prepareRejects(empty bool) error {
	rejects, err := d.db.readTable(rejectsName(d.table.tableName))
	if err != nil {
		return err
	}
	var definitions []string
	for _, c := range rejectsColumns {
		found := rejects.column(c.name)
		if rejects.exists && (found == nil || found.base != c.declared) {
			return fmt.Errorf("the table %s is not a table of rejects, and is in the way; name another target with --into", rejects.sql())
		}
		definitions = append(definitions, c.name+" "+c.declared)
	}
	switch {
	case !rejects.exists:
		return d.db.exec("CREATE TABLE " + rejects.sql() + " (" + strings.Join(definitions, ", ") + ")")
	case empty:
		return d.db.exec("DELETE FROM " + rejects.sql())
	}
	return nil
}

// storeRejects adds rows to the table of rejects, in the order of their lines.
func (d *destination) storeRejects(rejects []load.Reject) error {
	if len(rejects) == 0 {
		return nil
	}
	loadedAt, err := time.Parse(time.DateTime, d.loadedAt)
	if err != nil {
		return err
	}
	slices.SortStableFunc(rejects, func(a, b load.Reject) int { return cmp.Compare(a.Line, b.Line) })
	var rows, text []byte
	addBytes := func(data []byte) {
		length := int32(len(data))
		if length == 0 {
			length = -1 // NULL
		}
		rows = append(binary.BigEndian.AppendUint32(rows, uint32(length)), data...)
	}
	addInteger := func(n int64) { addBytes(binary.BigEndian.AppendUint64(text[:0], uint64(n))) }
	addText := func(s string) {
		text = appendPrintable(text[:0], []byte(s))
		addBytes(text)
	}
	for _, r := range rejects {
		rows = binary.BigEndian.AppendUint16(rows, uint16(len(rejectsColumns)))
		addText(r.File)
		addInteger(r.Line)
		addText(r.Kind)
		addText(r.Column)
		addText(r.Error)
		addText(r.Raw)
		var exact []byte
		if string(text) != r.Raw {
			exact = []byte(r.Raw)
		}
		addInteger((loadedAt.Unix() - epoch) * microseconds)
		addBytes(exact)
	}
	var names []string
	for _, c := range rejectsColumns {
		names = append(names, c.name)
	}
	_, err = d.db.copyIn(rejectsName(d.table.tableName).sql(), names, bytes.NewReader(rows))
	return err
}

// appendPrintable appends text with U+FFFD for what the server's text cannot hold:
// NUL, and bytes that are not UTF-8.
func appendPrintable(out, text []byte) []byte {
	if bytes.IndexByte(text, 0) >= 0 || !utf8.Valid(text) {
		replacement := []byte(string(utf8.RuneError))
		text = bytes.ReplaceAll(bytes.ToValidUTF8(text, replacement), []byte{0}, replacement)
	}
	return append(out, text...)
}
