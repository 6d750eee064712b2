package report

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

// Document is what a command prints with --format json. Its keys are promised in docs.
type Document interface{ Check | Load | Sniff }

// JSON returns a document, indented or on one line.
func JSON[T Document](document T, indented bool) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if indented {
		encoder.SetIndent("", "  ")
	}
	err := encoder.Encode(document)
	return text.String(), err
}

// Check is the JSON of check.
type Check struct {
	Files    []string  `json:"files"`
	Lines    int64     `json:"lines"`
	Rows     int64     `json:"rows"`
	Good     int64     `json:"good"`
	Bad      int64     `json:"bad"`
	Repaired int64     `json:"repaired"`
	Skipped  skipped   `json:"skipped"`
	Problems []problem `json:"problems"`
	Remedies []remedy  `json:"remedies"`
	Notes    []string  `json:"notes,omitempty"`
}

type skipped struct {
	Header  int64 `json:"header"`
	Title   int64 `json:"title"`
	Blank   int64 `json:"blank"`
	Comment int64 `json:"comment"`
	Footer  int64 `json:"footer"`
	Other   int64 `json:"other,omitempty"`
}

type problem struct {
	Kind      string    `json:"kind"`
	Column    *string   `json:"column"`
	Count     int64     `json:"count"`
	FirstLine int64     `json:"first_line"`
	Examples  []example `json:"examples"`
}

type example struct {
	File  string `json:"file"`
	Line  int64  `json:"line"`
	Error string `json:"error"`
	Raw   string `json:"raw"`
}

type remedy struct {
	Flags    string `json:"flags"`
	Recovers int64  `json:"recovers"`
	BadLeft  int64  `json:"bad_left"`
}

// CheckDocument returns a report in the shape of its JSON.
func CheckDocument(r check.Report) Check {
	t := r.Tally
	document := Check{
		Files: r.Files, Lines: t.Lines(), Rows: t.Rows, Good: r.Good(), Bad: t.Bad, Repaired: t.Repaired,
		Skipped:  skipped{t.Header, t.Title, t.Blank, t.Comment, t.Footer, t.Other},
		Problems: []problem{}, Remedies: []remedy{}, Notes: r.Notes,
	}
	for _, p := range r.Problems {
		group := problem{Kind: p.Kind, Count: p.Count, FirstLine: p.Examples[0].Line}
		if p.Column != "" {
			group.Column = &p.Column
		}
		for _, e := range p.Examples {
			group.Examples = append(group.Examples, example{e.File, e.Line, e.Error, e.Raw})
		}
		document.Problems = append(document.Problems, group)
	}
	for _, m := range r.Remedies {
		document.Remedies = append(document.Remedies, remedy{remedyFlags(m), m.Recovers, m.BadLeft})
	}
	return document
}

// Sniff is the JSON of sniff.
type Sniff struct {
	Delimiter string   `json:"delimiter"`
	Quote     string   `json:"quote"`
	Escape    string   `json:"escape"`
	Header    bool     `json:"header"`
	Skip      int      `json:"skip"`
	Decimal   string   `json:"decimal,omitempty"`
	DateOrder string   `json:"date_order,omitempty"`
	Columns   []column `json:"columns"`
	Notes     []string `json:"notes,omitempty"`
}

type column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// SniffDocument returns what was detected of a table in the shape of its JSON.
func SniffDocument(about *session.Description) Sniff {
	d := about.Detected
	document := Sniff{
		Delimiter: about.Delimiter, Quote: d.Get("quote"), Escape: d.Get("escape"), Header: about.Header != nil,
		Decimal: d.Get("decimal"), DateOrder: d.Get("date_order"), Notes: about.Notes,
	}
	document.Skip, _ = strconv.Atoi(d.Get("skip")) // 0 if it is not set
	for _, c := range about.Columns {
		document.Columns = append(document.Columns, column{c.Name, c.Type})
	}
	return document
}
