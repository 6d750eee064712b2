package sniff

import (
	"bytes"
	"iter"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

const (
	previewRecords = 150 // from the top of the file, to choose a dialect and a header by
	previewFields  = 16_000
	maxTitles      = 100
	mostRemarks    = 1000
)

// preview is the first records of a file, split under one candidate dialect.
type preview struct {
	*sample
	dialect *split.Dialect
	records []sampledRecord
	remarks int // how many of them are # lines above the table
	start   int // the first record that can belong to the table
	fields  int // how many fields most records have, from there on
}

// sampledRecord is a record of the sample. Blank and comment lines are left out.
type sampledRecord struct {
	start, end, next int
	text             []byte // the record as it stands in the file
	cells            []text
	length           int      // in fields, or in characters if the width is fixed
	broken           bool     // its quotes are not well formed, and are read as text
	afterGap         bool     // an empty line precedes it
	marked           bool     // a # that stands before its names is left out of cells
	rule             lineSpan // the line of dashes right below it, if there is one
}

// lineSpan is where a line lies in the head, and where the next one starts.
type lineSpan struct{ start, end, next int }

func (r *sampledRecord) isUnderlined() bool { return r.rule.next > 0 }

// text is a field without its quotes and padding.
type text struct {
	bytes  []byte
	quoted bool
}

// filled counts the record's cells that are not empty.
func (r *sampledRecord) filled() int {
	n := 0
	for _, c := range r.cells {
		if len(c.bytes) > 0 {
			n++
		}
	}
	return n
}

// split yields the records of data. The cells of one expire with the next.
func (p *sample) split(d *split.Dialect, data []byte, mostFields int) iter.Seq[*sampledRecord] {
	return func(yield func(*sampledRecord) bool) {
		var found split.Record
		var arena []byte
		var r sampledRecord
		for r.next < len(data) {
			r.start = r.next
			r.end, r.next = d.LineEnd(data, r.start)
			line := data[r.start:r.end]
			if len(line) == 0 || d.Blank(line) || p.Comment != "" && bytes.HasPrefix(line, []byte(p.Comment)) {
				r.afterGap = true
				continue
			}
			if p.RecordTypeOf(line) == schema.OtherRecord || d.EndsDump(line) {
				continue
			}
			reach := split.Reach{Limit: len(data), Fields: mostFields, Keep: mostFields}
			if p.Multiline == schema.No {
				reach.Limit = r.end
			}
			d.Split(&found, data, r.start, r.end, reach)
			r.broken = found.Status != split.Sound
			if r.broken {
				d.Split(&found, data, r.start, r.end, split.Reach{Limit: r.end, Keep: mostFields, Loose: true})
			} else if found.End > r.end {
				r.end, r.next = d.LineEnd(data, found.End)
			}
			r.text = data[r.start:r.end]
			r.length = found.Count
			r.cells = r.cells[:0]
			for _, f := range found.Fields {
				content, quoted := d.Text(data[f.Start:f.End], &arena)
				r.cells = append(r.cells, text{split.TrimSpaces(content), quoted})
			}
			if !yield(&r) {
				return
			}
			r.afterGap = r.filled() == 0
		}
	}
}

// newPreview splits the start of the sample under a dialect.
func (p *sample) newPreview(d *split.Dialect) *preview {
	v := &preview{sample: p, dialect: d}
	hasRows := false
	cells, leading := 0, 0 // the leading # lines do not use up the preview
	for r := range p.split(d, p.head, previewFields) {
		if isDecoration(d, r.text) {
			if n := len(v.records); n > 0 && v.records[n-1].next == r.start && split.IsRule(r.text) {
				v.records[n-1].rule = lineSpan{r.start, r.end, r.next}
			}
			continue
		}
		// A line of an unknown type can only be the header or a title, above the rows.
		known := p.RecordTypeOf(r.text) == schema.RowRecord
		if !known && (hasRows || p.Header == schema.No) {
			continue
		}
		hasRows = hasRows || known
		kept := *r
		kept.cells = slices.Clone(r.cells)
		v.records = append(v.records, kept)
		if leading == len(v.records)-1 && leading < mostRemarks && v.isRemark(leading) {
			leading++
			continue
		}
		cells += len(r.cells)
		if count := len(v.records) - leading; count == previewRecords || cells > previewFields && count > 8 {
			break
		}
	}
	v.findRemarks()
	v.fields = commonLength(v.records[v.remarks:], 1)
	// Export lines can outnumber the rows of a short table. The table then shows
	// itself as a wider block after an empty line, with names on top.
	widest := 0
	for i := v.remarks; i < min(len(v.records), v.remarks+maxTitles); i++ {
		r := &v.records[i]
		if i > v.remarks && r.afterGap && r.length > widest && !slices.ContainsFunc(r.cells, isValue) && commonLength(v.records[i:], 1) == r.length {
			v.start = i
			v.fields = r.length
		}
		widest = max(widest, r.length)
	}
	return v
}

// commonLength returns the length that most records have, among those of at
// least the given length. A tie goes to the first, unless that has one field.
func commonLength(records []sampledRecord, least int) int {
	counts := map[int]int{}
	for _, r := range records {
		if !r.broken && r.length >= least {
			counts[r.length]++
		}
	}
	best := least
	for _, r := range slices.Backward(records) {
		if n := counts[r.length]; n > counts[best] || n == counts[best] && n > 0 && r.length > 1 {
			best = r.length
		}
	}
	return best
}

// countWithLength counts the well-formed records of the table that have so many fields.
func (v *preview) countWithLength(fields int) int {
	n := 0
	for _, r := range v.records[v.start:] {
		if !r.broken && r.length == fields {
			n++
		}
	}
	return n
}

// body yields the sample's well-formed rows after the header, up to a number of
// fields.
func (v *preview) body(header, mostFields int) iter.Seq[*sampledRecord] {
	return func(yield func(*sampledRecord) bool) {
		each := func(data []byte) bool {
			for r := range v.split(v.dialect, data, mostFields+record.MaxSurplus) {
				if r.broken || isDecoration(v.dialect, r.text) && v.decorated || v.RecordTypeOf(r.text) != schema.RowRecord {
					continue
				}
				if (header == noHeader || !r.repeats(&v.records[header])) && !yield(r) {
					return false
				}
			}
			return true
		}
		if !each(v.head[v.rowsStart(header):]) {
			return
		}
		for _, piece := range v.pieces() {
			if !each(piece) {
				return
			}
		}
	}
}

func (r *sampledRecord) repeats(header *sampledRecord) bool {
	return slices.EqualFunc(r.cells, header.cells, func(a, b text) bool {
		return bytes.Equal(bytes.TrimPrefix(a.bytes, []byte("\ufeff")), b.bytes)
	})
}
