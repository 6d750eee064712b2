package sniff

import (
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// chooseTypes gives each column the type that its sampled values fit.
func (in *Inference) chooseTypes(v *preview, header int, fileFormat *record.FileFormat, columns []schema.Column) error {
	samples := in.gather(v, header, fileFormat, columns)
	if v.err != nil {
		return v.err
	}
	in.Complete = v.complete
	overridden, _ := schema.ParseColumns(v.Types) // override reports the error
	given := func(i int) int {
		return slices.IndexFunc(overridden.Columns, func(c schema.Column) bool { return !c.Computed() && sameName(c.Name, columns[i].Name) })
	}
	var count votes
	missing := make([][]string, len(columns))
	for i := range samples {
		samples[i], missing[i] = samples[i].withoutPlaceholders()
		n := given(i)
		if n < 0 && len(samples[i]) == 0 {
			in.blank = append(in.blank, i)
		}
		if n >= 0 && overridden.Columns[n].Class == value.Text || samples[i].areAddresses() {
			samples[i] = nil
		}
		samples[i].vote(&count)
	}
	if err := v.detectMarkAndOrder(fileFormat, &count); err != nil {
		return err
	}
	for i, sample := range samples {
		if given(i) >= 0 {
			continue
		}
		c, guessed := &columns[i], sample.guess(fileFormat)
		c.Type, c.TypeName = guessed.Type, guessed.Class.String()
		if c.Class != value.Text {
			in.Missing[i] = missing[i]
			c.NullIf = withUsualWords(missing[i])
		}
		if guessed.note != nil {
			guessed.note.name(c.Name, missing[i])
			in.Notes = append(in.Notes, *guessed.note)
		}
	}
	return nil
}

// withUsualWords returns the usual words for a missing value, and then those seen that are not among them.
func withUsualWords(seen []string) []string {
	words := slices.Clone(value.MissingWords)
	for _, word := range seen {
		if !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// gather returns the sampled values of each column that are not NULL.
func (in *Inference) gather(v *preview, header int, fileFormat *record.FileFormat, columns []schema.Column) []values {
	length, first := len(columns), 0
	if fileFormat.Boxed || v.isBoxed(header, fileFormat.Header) {
		length += 2
		first = 1
	}
	if fileFormat.Trailing {
		length++
	}
	samples := make([]values, len(columns))
	var last []byte     // the first cell of the last record
	var labels [][]byte // the first cells that are words such as Total
	for r := range v.body(header, length) {
		last = r.cells[0].bytes
		if len(labels) < 2 && totalLabel.Match(last) {
			labels = append(labels, last)
		}
		lacksOptional := r.length < len(columns) && columns[r.length].Optional
		if r.length != length && !lacksOptional && !v.Fixed() {
			continue
		}
		for field, c := range r.cells[first:min(len(r.cells), first+len(columns))] {
			if len(c.bytes) > 0 && (c.quoted || !slices.Contains(v.Nulls, string(c.bytes))) {
				samples[field] = append(samples[field], c.bytes)
			}
		}
	}
	if totalLabel.Match(last) {
		in.note(fmt.Sprintf("a line that begins with %q is read as a row (set footer to that word to skip it)", last))
	} else if len(labels) == 1 { // several are more likely a category, such as both sexes
		in.note(fmt.Sprintf("a line that begins with %q is read as a row (set other_records to that word to skip it)", labels[0]))
	}
	return samples
}

// HasBlanks reports whether some column is TEXT only for want of a value.
func (in *Inference) HasBlanks() bool { return len(in.blank) > 0 }

// FillBlanks gives such columns the types that another file of the table suggests.
func (in *Inference) FillBlanks(other *Inference) {
	in.blank = slices.DeleteFunc(in.blank, func(i int) bool {
		c := &in.Schema.Columns[i]
		n := slices.IndexFunc(other.Schema.Columns, func(o schema.Column) bool { return sameName(o.Name, c.Name) })
		if n < 0 || slices.Contains(other.blank, n) || other.Schema.Columns[n].Computed() {
			return false
		}
		shown := &other.Schema.Columns[n]
		c.Type = shown.Type
		c.TypeName = shown.TypeName
		c.NullIf = shown.NullIf
		if c.Class != value.Text {
			in.Missing[i] = other.Missing[n]
		}
		for _, note := range other.Notes {
			if note.Column == shown.Name {
				note.Column = c.Name
				in.Notes = append(in.Notes, note)
			}
		}
		return true
	})
	in.Schema.SettleComputed()
}
