package sniff

import (
	"bytes"
	"math"
	"regexp"
	"slices"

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

// skipTotals makes a last line of totals the file's footer.
func (v *preview) skipTotals(header int) error {
	if v.Settings.Has("skip_footer") || v.SkipFooter > 0 || len(v.Records) > 0 || v.dialect.Dump != split.NoDump {
		return nil
	}
	last := v.lastRecord(header)
	if last == nil || last.filled() == 0 {
		return nil
	}
	label := last.cells[slices.IndexFunc(last.cells, func(c text) bool { return len(c.bytes) > 0 })].bytes
	var start []byte
	switch at := bytes.Index(last.text, label); {
	case at >= 0 && totalLabel.Match(label):
		start = last.text[:at+len(label)]
	case at > 0 && len(last.cells[0].bytes) == 0:
		start = last.text[:1]
		label = nil
	default:
		return nil
	}
	if !v.addsUp(last, header, label != nil, value.Point) && !v.addsUp(last, header, label != nil, value.Comma) {
		return nil
	}
	withFooter, err := v.With(schema.Settings{"footer": {string(start)}})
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

// lastRecord returns the file's last line as a record, or nil if the sample does not reach it.
func (v *preview) lastRecord(header int) *sampledRecord {
	tail := v.tail()
	if v.decorated {
		tail = tail[:v.dialect.DecorationStart(tail)]
	}
	start := v.dialect.FooterStart(tail, 1, v.Comment)
	if v.whole && start <= v.rowsStart(header) {
		return nil
	}
	for r := range v.split(v.dialect, tail[start:], previewFields) {
		if !r.broken {
			return r
		}
	}
	return nil
}

// addsUp reports whether the last record has the sums of the rows above it. With a label
// one sum is enough, and it may be rounded. If some numbers were not sampled or cannot be
// read, it must be more than the sum of the rest. With no label, every cell must be an
// exact sum.
func (v *preview) addsUp(last *sampledRecord, header int, labelled bool, mark value.Mark) bool {
	sums := make([]float64, len(last.cells)) // with the last record
	partial := make([]bool, len(last.cells))
	rows, unnamed := 0, 0
	for r := range v.body(header, len(last.cells)) {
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
	const exact, rounded, fewestRows = 1e-9, 0.002, 3
	tolerance := exact
	if labelled {
		tolerance = rounded
	}
	equal, exceeding := 0, 0
	for field, cell := range last.cells {
		total, _ := amountOf(cell, mark)
		above := sums[field] - total
		if total != 0 && math.Abs(total-above) <= tolerance*math.Abs(total) {
			equal++
		} else if (partial[field] || !v.complete) && above > 0 && total > above {
			exceeding++
		}
	}
	if labelled {
		return equal > 0 || exceeding > 0 && rows > fewestRows
	}
	return v.complete && rows > fewestRows && unnamed == 1 && equal == last.filled()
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
