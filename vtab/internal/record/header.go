package record

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Names returns the fields of a line as a header's names. A stray quote is text.
func Names(d *split.Dialect, line []byte) []string {
	var record split.Record
	var arena []byte
	line = bytes.TrimPrefix(line, byteOrderMark)
	d.Split(&record, line, 0, len(line), split.Reach{Limit: len(line), Keep: maxNames, Loose: true})
	names := make([]string, len(record.Fields))
	for i, f := range record.Fields {
		text, _ := d.Text(line[f.Start:f.End], &arena)
		names[i] = string(bytes.TrimSpace(text))
	}
	return names
}

const maxNames = 1 << 20

var byteOrderMark = []byte("\ufeff")

// Simplified returns a name without its case, spaces and punctuation.
func Simplified(name string) string {
	simple := strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.M) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFC.String(name))
	return cmp.Or(simple, name)
}

// headerName returns the name under which a column is looked for in a header.
func headerName(c *schema.Column) string { return cmp.Or(c.FieldName, c.Name) }

// HeaderMatcher matches the names in a header to declared columns, ignoring case,
// spaces and punctuation. Detection uses it to find the header, and NewLayout to
// find each column's field, so the two cannot disagree.
type HeaderMatcher struct {
	names []string // by column, simplified
}

// NewHeaderMatcher returns a matcher for the given columns.
func NewHeaderMatcher(columns []schema.Column) HeaderMatcher {
	names := make([]string, len(columns))
	for i := range columns {
		names[i] = Simplified(headerName(&columns[i]))
	}
	return HeaderMatcher{names}
}

// fields returns, by column, the fields of the header that match it. Columns of
// the same name share one slice.
func (m HeaderMatcher) fields(header []string) [][]int {
	byName := map[string][]int{}
	for field, name := range header {
		simple := Simplified(name)
		byName[simple] = append(byName[simple], field)
	}
	matches := make([][]int, len(m.names))
	for column, name := range m.names {
		matches[column] = byName[name]
	}
	return matches
}

// Count returns how many of the columns have a match in the header.
func (m HeaderMatcher) Count(header []string) int {
	count := 0
	for _, fields := range m.fields(header) {
		if len(fields) > 0 {
			count++
		}
	}
	return count
}

// sourcesInOrder returns the field of each column in a file with no header: the one
// that FIELD gives, or else the one after the previous column's, starting at first.
func sourcesInOrder(columns []schema.Column, first int) ([]int, error) {
	sources := make([]int, len(columns))
	field := first - 1
	for i, c := range columns {
		if c.Computed() {
			sources[i] = Absent
			continue
		}
		if c.FieldName != "" {
			return sources, fmt.Errorf("column %q takes the field named %q, but no header was found", c.Name, c.FieldName)
		}
		field = cmp.Or(c.Field, field+2) - 1
		sources[i] = field
	}
	return sources, nil
}

// sourcesByName returns the field of each column, by the names in the header.
func sourcesByName(columns []schema.Column, header []string) ([]int, error) {
	wanted := map[string]bool{}
	for i := range columns {
		if !columns[i].Computed() {
			wanted[headerName(&columns[i])] = true
		}
	}
	loose := NewHeaderMatcher(columns).fields(header)
	sources := make([]int, len(columns))
	var missing []string
	for i := range columns {
		c := &columns[i]
		matches := slices.DeleteFunc(slices.Clone(loose[i]), func(field int) bool { return header[field] != headerName(c) })
		if len(matches) == 0 {
			// No name matches exactly. A field whose name is exactly that of another column
			// belongs to that column, unless FIELD asks for it.
			matches = slices.DeleteFunc(slices.Clone(loose[i]), func(field int) bool {
				return wanted[header[field]] && c.FieldName == ""
			})
		}
		switch {
		case c.Computed():
			sources[i] = Absent
		case c.Field > 0:
			sources[i] = c.Field - 1
		case len(matches) == 1:
			sources[i] = matches[0]
		case len(matches) > 1:
			return nil, fmt.Errorf("column %q matches fields %d and %d of the header; choose one with FIELD %[2]d", c.Name, matches[0]+1, matches[1]+1)
		case c.Optional:
			sources[i] = Absent
		default:
			missing = append(missing, headerName(c))
		}
	}
	if len(missing) > 0 {
		return nil, missingColumns(missing, header)
	}
	return sources, nil
}

func missingColumns(missing, header []string) error {
	advice := "give the column FIELD 'name' or OPTIONAL, or take the fields in order with header = no, skip = 1"
	if slices.ContainsFunc(header, func(name string) bool { return strings.ContainsRune(name, unicode.ReplacementChar) }) {
		advice = "the header is not valid text, so set encoding, as in encoding = 'windows-1252'"
	}
	return fmt.Errorf("the header has no %s; it has %s: %s", quoteAll(missing), quoteAll(header), advice)
}

func quoteAll(names []string) string {
	const most = 40
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, string(appendExcerpt(nil, []byte(name))))
	}
	if len(names) > most {
		quoted = append(quoted, "and "+strconv.Itoa(len(names)-most)+" more")
	}
	return strings.Join(quoted, ", ")
}

// repeatsHeader reports whether a record has the header's names.
func (r *Reader) repeatsHeader(row *Row) bool {
	fields := row.Record.Fields
	if len(r.Header) == 0 || len(fields) < len(r.Header) {
		return false
	}
	for i := range r.Header {
		if !r.RepeatsName(row.Dialect, i, r.Data[fields[i].Start:fields[i].End], &r.arena) {
			return false
		}
	}
	return true
}

// RepeatsName reports whether a field holds the name that the header has in its place.
func (r *Reader) RepeatsName(d *split.Dialect, field int, raw []byte, arena *[]byte) bool {
	if field == 0 {
		raw = bytes.TrimPrefix(raw, byteOrderMark) // of a second file, joined on
	}
	text, _ := d.Text(raw, arena)
	return string(bytes.TrimSpace(text)) == r.Header[field]
}
