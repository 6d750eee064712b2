package sniff

import (
	"bytes"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/split"
)

// candidate is a delimiter that detection tries, with how likely it is beforehand.
type candidate struct {
	delimiter string
	prior     float64
}

const (
	strongPrior = 1.05 // these hardly occur but as delimiters
	commonPrior = 1.0
	rarePrior   = 0.8
	textPrior   = 0.5 // these stand in ordinary text, so they need values between them
)

var candidates = []candidate{
	{",", commonPrior}, {";", commonPrior}, {"\t", strongPrior}, {"|", commonPrior},
	{"+|", strongPrior}, {"|~|", strongPrior}, {"~|~", strongPrior}, {"||", commonPrior},
	{"\x01", strongPrior}, {"\x1f", strongPrior}, {"~", rarePrior}, {"^", rarePrior}, {"¦", rarePrior}, {"§", rarePrior},
	{":", textPrior}, {"#", textPrior}, {" ", textPrior}, {split.Spaces, textPrior},
}

// chooseDialect returns the preview under the dialect that suits the sample best.
func (p *sample) chooseDialect() *preview {
	p.alignToRule()
	if p.Fixed() {
		return p.newPreview(p.Dialect(""))
	}
	return p.chooseDelimiter().asSingleColumn().asDump()
}

// chooseDelimiter returns the preview under the delimiter that scores best.
func (p *sample) chooseDelimiter() *preview {
	var best *preview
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
	matcher := record.NewHeaderMatcher(p.Columns)
	for i, c := range candidates {
		// The semicolon is always tried: it is what lets one column have decimal commas.
		if i > 1 && !p.holds(c.delimiter) || c.delimiter == p.Newline || strings.ContainsAny(c.delimiter, p.Quote+p.Escape) {
			continue
		}
		// A first line that names every column settles it, unless the bar is part of a longer delimiter.
		if i < 3 && len(p.Columns) > 1 && matcher.Count(record.Names(p.Dialect(c.delimiter), p.head[:firstEnd])) == len(p.Columns) {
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
	if delimiter == split.Spaces { // single spaces are a delimiter of their own
		return bytes.Contains(top, []byte("  ")) || bytes.Contains(top, []byte("\n ")) || bytes.Contains(top, []byte(" \t"))
	}
	count, bars := bytes.Count(top, []byte(delimiter)), strings.Count(delimiter, "|")
	return count > 0 && (bars == 0 || 5*count*bars >= 3*bytes.Count(top, []byte("|")))
}

// dialects returns the preview's dialect, or one for each declared delimiter.
func (v *preview) dialects() []*split.Dialect {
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
func (p *sample) chooseQuoting(delimiter string) *preview {
	best := p.newPreview(p.Dialect(delimiter))
	if p.Dump != split.NoDump {
		return best
	}
	if best.quotesNothing() && !p.Settings.Has("quote") {
		d := *best.dialect
		d.Quote = 0
		return p.newPreview(&d)
	}
	tries := func(option, sign string) bool {
		return !p.Settings.Has(option) && !strings.Contains(delimiter+p.Newline+p.Quote+p.Escape, sign) && bytes.Contains(p.head, []byte(sign))
	}
	if tries("quote", "'") {
		d := *best.dialect
		d.Quote = '\''
		single := p.newPreview(&d)
		p.tryEscape(single, tries)
		if single.quotesBetterThan(best) {
			best = single
		}
	}
	p.tryEscape(best, tries)
	return best
}

// tryEscape gives a preview backslash escapes, if they make more records regular.
func (p *sample) tryEscape(v *preview, tries func(option, sign string) bool) {
	if !tries("escape", `\`) || v.dialect.Escape != 0 {
		return
	}
	d := *v.dialect
	d.Escape = '\\'
	escaped := p.newPreview(&d)
	gain := escaped.countWithLength(escaped.fields) - v.countWithLength(v.fields)
	if gain == 0 && p.showsEscapes(&d) {
		gain = 1
	}
	if gain > strayBackslashes(p.head, &d) && escaped.fields > 1 {
		*v = *escaped
	}
}

// strayBackslashes counts those that no writer of escapes would have put there, as in C:\data.
func strayBackslashes(data []byte, d *split.Dialect) (n int) {
	for {
		_, rest, found := bytes.Cut(data, []byte{'\\'})
		if !found || len(rest) == 0 {
			return n
		}
		data = rest[1:]
		if strings.IndexByte(`\"'nrt0N`+d.Delimiter, rest[0]) < 0 {
			n++
		}
	}
}

// showsEscapes reports whether, below the preview, the head has records that only
// escapes make well formed, and none that they break.
func (p *sample) showsEscapes(escaped *split.Dialect) bool {
	plain := *escaped
	plain.Escape = 0
	if !bytes.Contains(p.head, []byte{escaped.Escape, escaped.Quote}) {
		return false
	}
	broken := func(d *split.Dialect) (n int) {
		for r := range p.split(d, p.head, previewFields) {
			if r.broken {
				n++
			}
		}
		return n
	}
	return broken(escaped) < broken(&plain)
}

// countQuoting counts the well-formed records that have a quoted field.
func (v *preview) countQuoting() (records int) {
	for _, r := range v.records {
		if !r.broken && slices.ContainsFunc(r.cells, func(c text) bool { return c.quoted }) {
			records++
		}
	}
	return records
}

func (v *preview) quotesBetterThan(other *preview) bool {
	gain := v.countWithLength(v.fields) - other.countWithLength(other.fields)
	return v.countQuoting() > other.countQuoting() && (gain > 0 || 2*v.countQuoting() >= len(v.records)-1 && 2*v.countWithLength(v.fields) > len(v.records))
}
