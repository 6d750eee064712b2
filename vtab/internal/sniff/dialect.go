package sniff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/judge"
	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// candidate is a delimiter that detection tries, with how likely it is beforehand.
type candidate struct {
	delimiter string
	prior     float64
}

const (
	commonPrior = 1.0
	rarePrior   = 0.8
	textPrior   = 0.5 // these stand in ordinary text, so they need values between them
	// singleScore is what a delimiter must beat, or the file has one column.
	singleScore = 0.25
)

var candidates = []candidate{
	{",", commonPrior}, {";", commonPrior}, {"\t", commonPrior + 0.05}, {"|", commonPrior},
	{"+|", commonPrior}, {"|~|", commonPrior}, {"~|~", commonPrior}, {"||", commonPrior},
	{"\x01", commonPrior}, {"\x1f", commonPrior}, {"~", rarePrior}, {"^", rarePrior}, {"¦", rarePrior}, {"§", rarePrior},
	{":", textPrior}, {"#", textPrior}, {" ", textPrior},
}

// chooseDialect returns the view under the dialect that suits the sample best.
func (p *sample) chooseDialect() *view {
	if p.Fixed() {
		d := &split.Dialect{Newline: p.Newline, Trim: p.Trim}
		for _, c := range p.Columns {
			d.Ranges = append(d.Ranges, split.Range{From: c.From - 1, To: c.To})
		}
		return p.view(d)
	}
	var best *view
	bestScore := -1.0
	possible := p.candidates()
	for _, c := range possible {
		v := p.chooseQuoting(c.delimiter)
		if len(possible) == 1 {
			return v
		}
		if score := v.score(c) + v.agreement(); score > bestScore {
			best, bestScore = v, score
		}
	}
	return best
}

// candidates returns the delimiters that the file could have, the default first.
func (p *sample) candidates() []candidate {
	var possible []candidate
	for _, delimiter := range p.Delimiters {
		possible = append(possible, candidate{delimiter, commonPrior})
	}
	if len(possible) > 0 {
		return possible
	}
	if p.named != "" {
		return []candidate{{p.named, commonPrior}}
	}
	firstEnd, _ := p.lines.LineEnd(p.head, 0)
	names := p.wantedNames()
	for i, c := range candidates {
		// The semicolon is always tried: it is what lets one column have decimal commas.
		if i > 1 && !p.holds(c.delimiter) || c.delimiter == p.Newline || strings.ContainsAny(c.delimiter, p.Quote+p.Escape) {
			continue
		}
		// A first line that names every column settles it, unless the bar is part of a longer delimiter.
		if i < 3 && len(p.Columns) > 1 && names.count(judge.Names(p.dialect(c.delimiter), p.head[:firstEnd])) == len(p.Columns) {
			return []candidate{c}
		}
		possible = append(possible, c)
	}
	return possible
}

// holds reports whether the head has the delimiter. A long one must account for
// most of the bars, or those are the delimiter.
func (p *sample) holds(delimiter string) bool {
	top := p.head[:min(len(p.head), headSize)]
	count, bars := bytes.Count(top, []byte(delimiter)), strings.Count(delimiter, "|")
	return count > 0 && (bars == 0 || 5*count*bars >= 3*bytes.Count(top, []byte("|")))
}

// dialect returns the declared dialect, with the given delimiter.
func (p *sample) dialect(delimiter string) *split.Dialect {
	d := &split.Dialect{Delimiter: delimiter, Newline: p.Newline, Trim: p.Trim}
	if p.Quote != "" {
		d.Quote = p.Quote[0]
	}
	if p.Escape != "" {
		d.Escape = p.Escape[0]
	}
	field := -1
	for _, c := range p.Columns {
		if field = cmp.Or(c.Field, field+2) - 1; c.Terminator != p.Newline && strings.Trim(c.Terminator, "\r\n") != "" {
			d.Terminators = append(d.Terminators, make([]string, max(field+1-len(d.Terminators), 0))...)
			d.Terminators[field] = c.Terminator
		}
	}
	return d
}

// dialects returns the view's dialect, or one for each declared delimiter.
func (v *view) dialects() []*split.Dialect {
	if len(v.Delimiters) < 2 {
		return []*split.Dialect{v.dialect}
	}
	var all []*split.Dialect
	for _, delimiter := range v.Delimiters {
		d := *v.dialect
		d.Delimiter = delimiter
		all = append(all, &d)
	}
	return all
}

// chooseQuoting leaves the declared or usual quoting only for one that the
// sample shows: apostrophes and backslashes are common in text.
func (p *sample) chooseQuoting(delimiter string) *view {
	best := p.view(p.dialect(delimiter))
	tries := func(option, sign string) bool {
		return !p.Settings.Has(option) && !strings.Contains(delimiter+p.Newline+p.Quote+p.Escape, sign) && bytes.Contains(p.head, []byte(sign))
	}
	if tries("quote", "'") {
		d := *best.dialect
		d.Quote = '\''
		single := p.view(&d)
		if p.tryEscape(single, tries); single.quotesBetterThan(best) {
			best = single
		}
	}
	p.tryEscape(best, tries)
	return best
}

// tryEscape gives a view backslash escapes, if they make more records regular.
func (p *sample) tryEscape(v *view, tries func(option, sign string) bool) {
	if !tries("escape", `\`) || v.dialect.Escape != 0 {
		return
	}
	d := *v.dialect
	d.Escape = '\\'
	escaped := p.view(&d)
	gain := escaped.regular(escaped.fields) - v.regular(v.fields)
	if gain > 0 && escaped.fields > 1 || gain == 0 && p.showsEscapes(&d) {
		*v = *escaped
	}
}

// showsEscapes reports whether, below the view, the head has records that only
// escapes make sound, and none that they break.
func (p *sample) showsEscapes(escaped *split.Dialect) bool {
	plain := *escaped
	plain.Escape = 0
	if !bytes.Contains(p.head, []byte{escaped.Escape, escaped.Quote}) {
		return false
	}
	broken := func(d *split.Dialect) (n int) {
		for r := range p.split(d, p.head, viewFields) {
			if r.broken {
				n++
			}
		}
		return n
	}
	return broken(escaped) < broken(&plain)
}

func (v *view) quotesBetterThan(other *view) bool {
	quoting := func(v *view) (records int) {
		for _, r := range v.records {
			if !r.broken && slices.ContainsFunc(r.cells, func(c text) bool { return c.quoted }) {
				records++
			}
		}
		return records
	}
	gain := v.regular(v.fields) - other.regular(other.fields)
	return quoting(v) > quoting(other) && (gain > 0 || 2*quoting(v) >= len(v.records)-1 && 2*v.regular(v.fields) > len(v.records))
}

// score says how much the view looks like a table, from about 0 to about 1: how
// many records agree on their length, and how clean their cells are.
func (v *view) score(c candidate) float64 {
	table := v.records[v.start:]
	fields := commonLength(table, 2)
	regular := v.regular(fields)
	single := 0.0
	if c.delimiter == "," {
		single = singleScore
	} else if c.delimiter == ";" && v.isColumnOfDecimals() {
		single = 2 * commonPrior
	}
	if regular == 0 {
		return single
	}
	var cells, clean, values, empty float64
	for _, r := range table {
		for _, cell := range r.cells {
			if r.broken || r.length != fields {
				break
			}
			cells++
			switch {
			case len(cell.bytes) == 0:
				clean++
				empty++
			case cell.quoted || isValue(cell):
				clean++
				values++
			case isPlain(cell.bytes, v.dialect):
				clean += 0.9
			}
		}
	}
	share := float64(regular) / float64(len(table))
	if c.prior <= textPrior && (share < 0.8 || values == 0 || len(table) < 2 || table[0].length != fields && len(table) < 20 || v.isColumnOfValues()) {
		return 0
	}
	// Of a doubled delimiter, the single one leaves every other field empty.
	return max(single, c.prior*share*(0.2+0.8*clean/cells)*(1-0.2/float64(fields))*(1-0.3*empty/cells))
}

// isPlain reports whether an unquoted cell shows no sign of a wrong split.
func isPlain(cell []byte, d *split.Dialect) bool {
	for i, c := range cell {
		last := i == len(cell)-1
		switch c {
		case '\t', '|', 1, 0x1f:
			return false
		case ',', ';':
			if last || cell[i+1] != ' ' {
				return false
			}
		case '"':
			if i == 0 || last && bytes.Count(cell, []byte(`"`)) == 1 && !isDigit(cell[i-1]) {
				return false
			}
		case '+', '~':
			if last && d.Delimiter == "|" {
				return false
			}
		}
	}
	return true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isColumnOfValues reports whether each line but the first is one value, such as 12:30.
func (v *view) isColumnOfValues() bool {
	return len(v.records) > 1 && !slices.ContainsFunc(v.records[1:], func(r record) bool { return !isValue(text{bytes: v.head[r.start:r.end]}) })
}

// isColumnOfDecimals reports whether the file is one name above numbers with commas.
func (v *view) isColumnOfDecimals() bool {
	if !v.isColumnOfValues() || len(v.Columns) > 1 {
		return false
	}
	first := v.head[v.records[0].start:v.records[0].end]
	declared := len(v.Columns) == 1 && v.Columns[0].Class != value.Text && v.Columns[0].Field == 0 && isValue(text{bytes: first})
	return bytes.Contains(v.head, []byte(",")) && (declared || !bytes.Contains(first, []byte(",")))
}

// agreement says how well the declared columns fit the view. It outweighs the score.
func (v *view) agreement() float64 {
	if len(v.Columns) == 0 || v.fields == 1 {
		return 0
	}
	header, named := v.declaredHeader(), 0.0
	if header != noHeader {
		named = float64(v.wantedNames().count(v.names(header))) / float64(len(v.Columns))
	}
	form := judge.Form{Dialects: []*split.Dialect{v.dialect}, Mark: value.EitherMark}
	v.describe(&form, header)
	layout, err := judge.NewLayout(v.Schema, form)
	if err != nil {
		return 2 * named
	}
	reader := v.reader(layout)
	fitting := 0.0
	for _, r := range v.records[header+1:] {
		if row := reader.Judge(r.start, r.end); row.Good() {
			fitting++
		} else if row.Shaped() {
			fitting += 0.5
		}
	}
	return 2*named + 2*fitting/float64(len(v.records))
}

func (v *view) reader(layout *judge.Layout) *judge.Reader {
	return &judge.Reader{Layout: layout, Text: judge.Text{Data: v.head, Final: true, Clean: true}}
}
