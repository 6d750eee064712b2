package sniff

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// Rules and closing counts are decoration, which a database's client draws around a
// table. They have no say in its dialect or types.

// isDecoration reports whether a line is a rule or a closing count.
func isDecoration(d *split.Dialect, line []byte) bool {
	return d.Dump == split.NoDump && (split.IsRule(line) || split.IsClosingCount(line))
}

// isDecorated reports whether the decoration that ends the file is to be passed over.
// A last line of dashes could be a row with no values, so it takes a rule under the
// header, or a closing count, to tell.
func (v *preview) isDecorated(header int) bool {
	if v.Settings.Has("decoration") || v.SkipFooter > 0 || v.dialect.Dump != split.NoDump {
		return v.Decorated
	}
	if header != noHeader && v.records[v.firstRow(header)-1].isUnderlined() {
		return true
	}
	return v.isHeadlessBox() || v.hasClosingCount()
}

// hasClosingCount reports whether the file ends in a line such as (3 rows).
func (v *preview) hasClosingCount() bool {
	tail := v.tail()
	for at := v.dialect.DecorationStart(tail); at < len(tail); {
		end, next := v.dialect.LineEnd(tail, at)
		if split.IsClosingCount(tail[at:end]) {
			return true
		}
		at = next
	}
	return false
}

// underlined returns the first record with a rule below it, or noHeader.
func (v *preview) underlined() int {
	return slices.IndexFunc(v.records[:v.headerRange()], func(r sampledRecord) bool { return r.isUnderlined() })
}

// ruleBelow returns the rule below a record, which is empty if there is none.
func (v *preview) ruleBelow(i int) []byte {
	if i == noHeader {
		return nil
	}
	return v.head[v.records[i].rule.start:v.records[i].rule.end]
}

// isGrid reports whether the table is drawn as psql and mysql do.
func (v *preview) isGrid() bool {
	if v.dialect.Delimiter == "\t" {
		return v.isSingleColumn()
	}
	return v.dialect.Delimiter == "|" && bytes.Contains(v.ruleBelow(v.underlined()), []byte("-+"))
}

// quotesNothing reports whether the table is a client's output, in which quotes are text.
func (v *preview) quotesNothing() bool {
	isBroken := func(r sampledRecord) bool { return r.broken }
	return v.isGrid() || v.isHeadlessBox() || v.underlined() != noHeader && v.countQuoting() == 0 && slices.ContainsFunc(v.records, isBroken)
}

// refuseWrappedValues fails if psql has spread a value over several lines, each of which
// would pass for a row. It marks such a line with a + at the edge of the column.
func (v *preview) refuseWrappedValues() error {
	if len(v.Delimiters) > 0 || !v.isGrid() {
		return nil
	}
	header := v.underlined()
	rule := v.ruleBelow(header)
	for _, r := range v.records[header+1:] {
		atEdge := bytes.HasSuffix(r.text, []byte("+")) && utf8.RuneCount(r.text) == len(rule)
		if atEdge || bytes.Contains(r.text, []byte("+|")) && bytes.Contains(r.text, []byte("| ")) {
			return fmt.Errorf("line %d: psql has spread a value over several lines; export with psql --csv, or set delimiter = '|' to read each line as a row",
				v.file.skip+v.linesBefore(r.start)+1)
		}
	}
	return nil
}

// isBoxed reports whether the first and last fields are only the outside of a box.
func (v *preview) isBoxed(header int, names []string) bool {
	return v.dialect.Delimiter == "|" && len(v.ruleBelow(header)) > 0 && len(names) > 2 &&
		v.head[v.records[header].start] == '|' && names[len(names)-1] == ""
}

var (
	spacedRule = regexp.MustCompile(`(?m)(^|\r) *-+( +-+)+ *\r?$`)
	dashes     = regexp.MustCompile(`-+`)
)

// alignToRule gives the columns positions, if only spaces part them and the dashes
// under the header show where. Declared columns are found by their names.
func (p *sample) alignToRule() {
	if p.Fixed() || len(p.Delimiters) > 0 || p.FieldCount > 0 || !spacedRule.Match(p.head[:min(len(p.head), pieceSize)]) {
		return
	}
	v := p.newPreview(&split.Dialect{Delimiter: split.Spaces, Newline: p.Newline})
	header := v.underlined()
	ranges := v.rangesOfRule(header)
	if ranges == nil {
		return
	}
	line := &v.records[header]
	names := record.Names(&split.Dialect{Ranges: ranges, Trim: true}, p.head[line.start:line.end])
	aligned := *p.Schema
	aligned.Columns = slices.Clone(p.Columns)
	if len(p.Columns) == 0 {
		aligned.Columns = nameColumns(names, len(names))
	}
	byName, err := record.NewLayout(&aligned, record.FileFormat{Dialects: v.dialects(), Header: names})
	if err != nil || slices.Contains(byName.Source, record.Absent) {
		return
	}
	for i, field := range byName.Source {
		c := &aligned.Columns[i]
		c.From = ranges[field].From + 1
		c.To = ranges[field].To
		c.Field = 0
		c.FieldName = ""
	}
	if valid, err := aligned.With(schema.Settings{}); err == nil {
		p.Schema = valid
		p.file.aligned = true
	}
}

// rangesOfRule returns the columns that the rule below a record marks, or nil if the
// lines do not keep to them.
func (v *preview) rangesOfRule(header int) []split.Range {
	rule := v.ruleBelow(header)
	if !spacedRule.Match(rule) {
		return nil
	}
	runs := dashes.FindAllIndex(rule, -1)
	ranges := make([]split.Range, len(runs))
	for i, run := range runs[1:] {
		ranges[i].To = run[0] - 1
		ranges[i+1].From = run[0]
	}
	width := runs[len(runs)-1][1]
	ranges[len(runs)-1].To = width

	table := v.records[header:]
	keeping, padded, overlong, wordy := 0, 0, 0, 0
	for _, r := range table {
		line := []rune(string(v.head[r.start:r.end]))
		crosses := func(column split.Range) bool { return column.To < len(line) && line[column.To] != ' ' }
		if !slices.ContainsFunc(ranges, crosses) && strings.TrimSpace(string(line[min(width, len(line)):])) == "" {
			keeping++
		}
		if len(line) >= width {
			padded++
		}
		if len(line) > width {
			overlong++
		}
		if r.length != len(ranges) {
			wordy++
		}
	}
	crossing := len(table) - keeping
	if 2*padded <= len(table) {
		// Lines that are not padded, with a word for each column, are read more surely by their spaces.
		if crossing > 0 || wordy == 0 {
			return nil
		}
		return ranges
	}
	// Among padded lines, a few that cross the columns show as bad rows by their width.
	isOneOfSeveral := crossing == 1 && len(table) > 2 && overlong == 1
	if 10*crossing > len(table) && !isOneOfSeveral {
		return nil
	}
	return ranges
}
