package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Two kinds of a client's output lack the usual rule with joints under a header: a
// box with no header, and a single column.

// isBetweenBars reports whether a record begins and ends with a bar.
func (r *sampledRecord) isBetweenBars() bool {
	return r.length > 2 && r.text[0] == '|' && r.text[len(r.text)-1] == '|'
}

// isHeadlessBox reports whether the table is drawn as mysql -tN does: a rule, and
// then rows with no rule among them.
func (v *preview) isHeadlessBox() bool {
	if v.dialect.Delimiter != "|" || v.Header == schema.Yes || len(v.records) == 0 || !v.records[0].isBetweenBars() {
		return false
	}
	top := bytes.TrimSpace(v.head[:v.records[0].start])
	if !bytes.HasPrefix(top, []byte("+-")) || !split.IsRule(top) {
		return false
	}
	if len(v.records) == 1 { // a header over no rows has two rules below it
		return bytes.Count(v.head[v.records[0].next:], top) < 2
	}
	return !slices.ContainsFunc(v.records[:len(v.records)-1], func(r sampledRecord) bool { return r.isUnderlined() })
}

// columnsAreInBox reports whether the declared columns, taken in order, are the fields
// between each record's outer bars.
func (v *preview) columnsAreInBox() bool {
	hasPlace := func(c schema.Column) bool { return c.Field > 0 || c.Terminator != "" }
	return v.dialect.Delimiter == "|" && v.FieldCount == 0 && len(v.Columns) > 0 && len(v.Columns) == v.fields-2 &&
		v.records[v.remarks].isBetweenBars() && !slices.ContainsFunc(v.Columns, hasPlace)
}

// isSingleColumn reports whether the table is a client's output of one column: a name
// over a plain rule, and then lines that are indented, or else a closing count.
func (v *preview) isSingleColumn() bool {
	if len(v.Columns) > 1 || v.FieldCount > 1 || len(v.records) == 0 || !v.records[0].isUnderlined() {
		return false
	}
	name := bytes.TrimSpace(v.records[0].text)
	isDivided := bytes.ContainsAny(name, ",;|\t") || bytes.Contains(name, []byte(v.dialect.Delimiter)) || v.isSpaced() && bytes.Contains(name, []byte(" "))
	rule := v.ruleBelow(0)
	if isDivided || len(bytes.Trim(rule, "-")) > 0 {
		return false
	}
	indented := true
	for _, r := range v.records {
		if len(bytes.Runes(r.text)) > len(rule) {
			return false
		}
		indented = indented && r.text[0] == ' '
	}
	return indented || v.hasClosingCount()
}

// asSingleColumn returns the preview of a client's single column under a delimiter
// that its values lack, as psql writes a tab as spaces. It returns any other as it is.
func (v *preview) asSingleColumn() *preview {
	if len(v.Delimiters) > 0 || v.Dump != split.NoDump || !v.isSingleColumn() {
		return v
	}
	return v.chooseQuoting("\t")
}
