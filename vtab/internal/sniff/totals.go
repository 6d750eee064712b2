package sniff

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// A last line of totals would double every sum. A label does not prove one, as Total
// is also a company, so its numbers must bear that out.

var totalLabel = regexp.MustCompile(`^(?i)((grand|overall) )?(totals?|totale?s?|totaal|sum|summe|summa|suma|somme|gesamt(summe)?|razem|итого|合計|合计|总计)( ?[:(].*| general| général)?$`)

// detectFooter finds what ends the file and is not a row: decoration, and a line of totals.
func (v *preview) detectFooter(header int) error {
	v.decorated = v.isDecorated(header)
	if err := v.skipTotals(header); err != nil {
		return err
	}
	return v.err
}

// skipTotals makes a last line of totals the file's footer, with any footnotes below it.
func (v *preview) skipTotals(header int) error {
	if v.Settings.Has("skip_footer") || v.SkipFooter > 0 || len(v.Records) > 0 || v.dialect.Dump != split.NoDump {
		return nil
	}
	last, footnotes := v.lastAboveFootnotes(header)
	if last == nil || last.filled() == 0 {
		return nil
	}
	label := last.cells[slices.IndexFunc(last.cells, func(c text) bool { return len(c.bytes) > 0 })].bytes
	var start []byte
	switch at := bytes.Index(last.text, label); {
	case at >= 0 && totalLabel.Match(label):
		start = last.text[:at+len(label)]
	case at > 0 && footnotes == 0 && len(last.cells[0].bytes) == 0:
		start = last.text[:1]
		label = nil
	default:
		return nil
	}
	line := totalsLine{sampledRecord: last, labelled: label != nil, hasFootnotes: footnotes > 0}
	if !v.addsUp(line, header, value.Point) && !v.addsUp(line, header, value.Comma) {
		return nil
	}
	footer := schema.Settings{"footer": {string(start)}}
	if line.hasFootnotes {
		footer["skip_footer"] = []string{strconv.Itoa(footnotes + 1)}
	}
	withFooter, err := v.With(footer)
	if err != nil {
		return err
	}
	v.Schema = withFooter
	// The header stays, and the rows of the sample now end above the totals.
	if v.whole {
		v.head = v.withoutFooter(v.head)
		*v = *v.newPreview(v.dialect)
	} else {
		v.rest[len(v.rest)-1] = v.withoutFooter(v.tail())
	}
	return nil
}

// totalsLine is a record that may hold totals.
type totalsLine struct {
	*sampledRecord
	labelled     bool // it begins with a word such as Total
	hasFootnotes bool
}

// lastAboveFootnotes returns the file's last record that is no footnote, and how many follow it.
func (v *preview) lastAboveFootnotes(header int) (last *sampledRecord, footnotes int) {
	const mostFootnotes = 10
	for ; footnotes <= mostFootnotes; footnotes++ {
		last = v.recordFromEnd(header, footnotes+1)
		if last == nil || !v.isFootnote(last) {
			return last, footnotes
		}
	}
	return nil, 0
}

var statisticLabel = regexp.MustCompile(`^(?i)[\s,;|"]*(average|avg|mean|median|count|min(imum)?|max(imum)?|std ?dev)[ :"]*([\t,;|]| +[-\d])`)

// IsStatistic reports whether a line begins as one does that people put under a line of totals.
func IsStatistic(line []byte) bool { return statisticLabel.Match(line) }

// isFootnote reports whether a record could be a remark under the table, such as its
// source, or a statistic.
func (v *preview) isFootnote(r *sampledRecord) bool {
	return IsStatistic(r.text) || (r.filled() == 1 || r.length != v.fields) && !slices.ContainsFunc(r.cells, isValue)
}

// recordFromEnd returns a record by its place from the file's end, counted from 1,
// or nil if the sample does not reach it.
func (v *preview) recordFromEnd(header, place int) *sampledRecord {
	tail := v.tail()
	if v.decorated {
		tail = tail[:v.dialect.DecorationStart(tail)]
	}
	start := v.dialect.FooterStart(tail, place, v.Comment)
	if v.whole && start <= v.rowsStart(header) || place > 1 && start == 0 {
		return nil
	}
	for r := range v.split(v.dialect, tail[start:], previewFields) {
		if !r.broken {
			return r
		}
		if place > 1 { // the next record is one that was looked at
			break
		}
	}
	return nil
}

// addsUp reports whether the last record has the sums of the rows above it. With a label
// one sum is enough, and it may be rounded. If some numbers were not sampled or cannot be
// read, it must be more than the sum of the rest. With no label, every cell must be an
// exact sum.
func (v *preview) addsUp(last totalsLine, header int, mark value.Mark) bool {
	sample := v.sumColumns(last, header, mark)
	const exact, rounded, fewestRows = 1e-9, 0.002, 3
	tolerance := exact
	if last.labelled {
		tolerance = rounded
	}
	equal, exceeding := 0, 0
	for field, cell := range last.cells {
		total, _ := amountOf(cell, mark)
		above := sample.sums[field] - total
		if total != 0 && math.Abs(total-above) <= tolerance*math.Abs(total) {
			equal++
		} else if (sample.partial[field] || !v.complete) && above > 0 && total > above {
			exceeding++
		}
	}
	if last.labelled {
		return equal > 0 || exceeding > 0 && sample.rows > fewestRows
	}
	return v.complete && sample.rows > fewestRows && sample.unnamed == 1 && equal == last.filled()
}

// columnSums is what the sampled rows add up to, with the line of totals among them.
type columnSums struct {
	sums    []float64
	partial []bool // some of the column could not be read
	rows    int
	unnamed int // rows whose first cell is blank
}

// sumColumns adds up the columns in which the line of totals has a value.
func (v *preview) sumColumns(last totalsLine, header int, mark value.Mark) columnSums {
	sums := make([]float64, len(last.cells))
	partial := make([]bool, len(last.cells))
	rows, unnamed := 0, 0
	belowTotals := false
	for r := range v.body(header, len(last.cells)) {
		if last.hasFootnotes && belowTotals && v.isFootnote(r) {
			continue
		}
		belowTotals = bytes.Equal(r.text, last.text)
		rows++
		if len(r.cells[0].bytes) == 0 {
			unnamed++
		}
		for field := range sums {
			if len(last.cells[field].bytes) == 0 {
				continue
			}
			if field >= len(r.cells) || len(r.cells) > max(len(last.cells), v.fields) {
				partial[field] = true
			} else if cell := r.cells[field]; len(cell.bytes) > 0 && !v.isNullWord(cell) {
				amount, ok := amountOf(cell, mark)
				sums[field] += amount
				partial[field] = partial[field] || !ok
			}
		}
	}
	return columnSums{sums: sums, partial: partial, rows: rows, unnamed: unnamed}
}

// amountOf returns the number in a cell, if it has one.
func amountOf(c text, mark value.Mark) (amount float64, ok bool) {
	if len(c.bytes) == 0 {
		return 0, false
	}
	var arena []byte
	for _, t := range []value.Type{{Class: value.Real}, {Class: value.Money, AnyUnit: true}} {
		parser := value.Parser{Type: t, Mark: mark}
		if v, fault := parser.Parse(c.bytes, &arena); fault == value.OK {
			return v.Real(), true
		}
	}
	return 0, false
}
