// Package xlsx writes the rejects of a load as a workbook, for the people who are
// to correct them and who need not know flatsift.
package xlsx

import (
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
	"sync"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/outfile/workbook"
	"github.com/flatsift/flatsift/vtab/session"
)

var columns = []string{"File", "Line", "Column", "Problem", "Text of the line", "Hint for whoever runs flatsift"}

// WriteRejects is a [load.RejectsFormat]. It writes a row for each reject.
func WriteRejects(to io.Writer, rejects iter.Seq[load.Reject]) error {
	w := workbook.NewWriter(to, columns, workbook.Options{Sheet: "Rejects"})
	defer w.Discard()
	for r := range rejects {
		problem, advice := record.SplitAdvice(r.Error)
		row := []session.Value{
			text(r.File), session.Int(r.Line), text(r.Column),
			text(inPlainWords(problem)), text(r.Raw), text(strings.Join(advice, "; ")),
		}
		if err := w.WriteRow(row); err != nil {
			return fmt.Errorf("the rejects do not fit a workbook: %w", err)
		}
	}
	return w.Close()
}

func text(s string) session.Value {
	if s == "" {
		return session.Value{}
	}
	return session.String(workbook.Excerpt(s))
}

// plainWords holds the terms of SQL in messages, and what others call them.
var plainWords = map[string]string{
	"is not an INTEGER OR REAL":            "is not a number",
	"is not an INTEGER":                    "is not a whole number",
	"is not an INT":                        "is not a whole number",
	"is not a BIGINT":                      "is not a whole number",
	"is not a SMALLINT":                    "is not a whole number",
	"is not a REAL":                        "is not a number",
	"is not a MONEY":                       "is not an amount of money",
	"is not a BOOLEAN":                     "is not yes or no",
	"is not a DATE":                        "is not a date",
	"is not a TIME":                        "is not a time",
	"is not a DATETIME":                    "is not a date and time",
	"is not a TIMESTAMP":                   "is not a date and time",
	"of FORMAT":                            "in the layout",
	"a double keeps":                       "can be stored exactly",
	"no value, but the column is NOT NULL": "a value is required, but there is none",
	"fails CHECK":                          "breaks the rule",
	"UNIQUE constraint failed":             "another row has the same key",
	"FOREIGN KEY constraint failed":        "it refers to a row that does not exist",
}

// terms matches a term of plainWords, or a value in quotes, which must stay as it is.
var terms = sync.OnceValue(func() *regexp.Regexp {
	patterns := []string{`"(?:[^"\\]|\\.)*"`}
	for term := range plainWords {
		patterns = append(patterns, `\b`+regexp.QuoteMeta(term)+`\b`)
	}
	terms := regexp.MustCompile(strings.Join(patterns, "|"))
	terms.Longest()
	return terms
})

func inPlainWords(problem string) string {
	return terms().ReplaceAllStringFunc(problem, func(term string) string {
		if plain, ok := plainWords[term]; ok {
			return plain
		}
		return term
	})
}
