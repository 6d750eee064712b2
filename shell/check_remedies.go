package shell

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/session"
)

// remedy is a change of options, and what came of reading the file with it.
type remedy struct {
	Flags    string `json:"flags"`
	Recovers int64  `json:"recovers"` // more good rows
	BadLeft  int64  `json:"bad_left"`
}

// change is new values for an option.
type change struct {
	option string
	values []string
}

func setting(option string, values ...string) change { return change{option, values} }

// flags returns the change as it is typed. Types with strings in them are easier
// to read in double quotes, if a shell leaves all that they hold alone.
func (c change) flags() string {
	if c.option == "types" && strings.Contains(c.values[0], "'") && !strings.ContainsAny(c.values[0], "\"$`\\!") {
		return `--types "` + c.values[0] + `"`
	}
	return flagFor(c.option, c.values...)
}

// clues gathers from the bad rows which options are worth a pass over the file.
type clues struct {
	named    map[string]bool // the hints that were seen in messages
	last     int64           // the rowid of the last bad row,
	trailing int64           // and how many bad ones end there
}

// hints holds words of an _error, and the changes that they suggest.
var hints = []struct {
	words   string
	changes []change
}{
	{"multiline = ", []change{setting("multiline", "yes")}},
	{"set encoding", []change{setting("encoding", "windows-1252")}},
	{"set decimal", []change{setting("decimal", "."), setting("decimal", ",")}},
	{"with a decimal comma", []change{setting("decimal", ".")}},
	{"with a decimal point", []change{setting("decimal", ",")}},
	{"date_order", []change{setting("date_order", "dmy"), setting("date_order", "mdy")}},
	{"leading_zeros", []change{setting("leading_zeros", "accept")}},
}

// count takes the rowid of the next bad row.
func (c *clues) count(rowid int64) {
	if rowid != c.last+1 {
		c.trailing = 0
	}
	c.trailing++
	c.last = rowid
}

// read takes the _error of a bad row.
func (c *clues) read(message []byte) {
	if c.named == nil {
		c.named = map[string]bool{}
	}
	for _, hint := range hints {
		c.named[hint.words] = c.named[hint.words] || bytes.Contains(message, []byte(hint.words))
	}
}

// changes lists what might help, given the options as they are.
func (r *report) changes(d session.Definition) (changes []change) {
	const longestFooter = 5
	adding := func(option string, values ...string) {
		changes = append(changes, setting(option, slices.Concat(d[option], values)...))
	}
	for _, repair := range [...][2]string{
		{"too_many_fields", "delimiters"}, {"too_many_fields", "records"}, {"too_few_fields", "lines"}, {"bad_quote", "quotes"},
	} {
		if r.has(repair[0]) && !slices.Contains(d["repair"], repair[1]) && !slices.Contains(d["repair"], "all") {
			adding("repair", repair[1])
		}
	}
	for _, other := range []string{",", ";", `\t`, "|"} {
		if len(d["delimiter"]) > 0 && !slices.Contains(d["delimiter"], other) && r.shortExampleHolds(strings.Replace(other, `\t`, "\t", 1)) {
			adding("delimiter", other)
		}
	}
	if r.has("bad_quote") {
		changes = append(changes, setting("quote", ""))
	}
	for _, hint := range hints {
		if r.clues.named[hint.words] {
			changes = append(changes, hint.changes...)
		}
	}
	// Bad rows at the end are a footer only if there are hardly any others.
	if r.clues.last == r.Rows && r.clues.trailing == r.Bad && r.Bad <= longestFooter && r.Good > r.Bad && d.Get("skip_footer") == "" {
		adding("skip_footer", strconv.FormatInt(r.Bad, 10))
	}
	return changes
}

// retypings turns refits into values of the types option, after those given.
// Columns that need the same are changed together, since a row may be bad in all of them.
func retypings(refits []session.Refit, given []string) (changes []change) {
	const most = 8 // each costs a pass over the files
	var kinds []string
	items := map[string][]string{}
	for _, refit := range refits {
		if items[refit.Change] == nil {
			kinds = append(kinds, refit.Change)
		}
		items[refit.Change] = append(items[refit.Change], refit.Types)
	}
	for _, kind := range kinds[:min(len(kinds), most)] {
		changes = append(changes, setting("types", strings.Join(slices.Concat(given, items[kind]), ", ")))
	}
	return changes
}

// safeNulls returns the words that refits make NULL, unless some text column
// holds one: the null option would erase it there.
func (s *Shell) safeNulls(table string, about *session.Description, refits []session.Refit) ([]string, error) {
	var words, marks, columns []string
	var arguments []session.Value
	for _, refit := range refits {
		for _, word := range refit.Words {
			if !slices.Contains(words, word) {
				words = append(words, word)
				arguments = append(arguments, session.String(word))
				marks = append(marks, "?"+strconv.Itoa(len(words)))
			}
		}
	}
	for _, c := range about.Columns {
		if c.Text {
			columns = append(columns, "WHEN "+session.Name(c.Name)+" IN ("+strings.Join(marks, ", ")+") THEN 1")
		}
	}
	if len(words) == 0 || len(columns) == 0 {
		return words, nil
	}
	held, err := s.number("SELECT 1 FROM "+session.Name(table)+" WHERE CASE "+strings.Join(columns, " ")+" END LIMIT 1", arguments...)
	if held != 0 {
		return nil, err
	}
	return words, err
}

func (r *report) has(kind string) bool {
	return slices.ContainsFunc(r.Problems, func(p *problem) bool { return p.Kind == kind })
}

func (r *report) shortExampleHolds(text string) bool {
	return slices.ContainsFunc(r.Problems, func(p *problem) bool {
		return (p.Kind == "too_few_fields" || p.Kind == "bad_quote") && slices.ContainsFunc(p.Examples, func(e example) bool { return strings.Contains(e.Raw, text) })
	})
}

// remedies reads the files again with each change, and returns those that help.
func (s *Shell) remedies(r *report, table string, given session.Definition, about *session.Description) ([]remedy, error) {
	if r.Bad == 0 {
		return []remedy{}, nil
	}
	// Other options are tried on the columns as they are, so that none gains by making a column TEXT.
	settled := about.Definition()
	changes := r.changes(settled)
	refits := r.misfits.Refits()
	words, err := s.safeNulls(table, about, refits)
	if err != nil {
		return nil, err
	}
	if len(words) > 0 {
		changes = append(changes, setting("null", slices.Concat(settled["null"], words)...))
	}
	t := trials{shell: s, report: r, found: []remedy{}}
	for _, c := range changes {
		t.try(settled, c)
	}
	for _, c := range retypings(refits, given["types"]) {
		t.try(given, c)
	}
	if t.repairs > 1 {
		t.try(settled, setting("repair", "all"))
	}
	slices.SortStableFunc(t.found, func(a, b remedy) int {
		return cmp.Or(cmp.Compare(b.Recovers, a.Recovers), cmp.Compare(a.BadLeft, b.BadLeft))
	})
	return t.found, t.interrupted
}

// trials holds what came of the changes that were tried.
type trials struct {
	shell       *Shell
	report      *report
	found       []remedy
	tried       []string // their flags
	repairs     int      // among those found
	interrupted error
}

// try reads the files with one change to a definition, and keeps it if it helps.
func (t *trials) try(d session.Definition, c change) {
	flags := c.flags()
	if t.interrupted != nil || slices.Contains(t.tried, flags) {
		return
	}
	t.tried = append(t.tried, flags)
	var after session.Tally
	err := t.shell.withTable(d.Set("max_errors").Set(c.option, c.values...), func(table string, _ *session.Description) (err error) {
		// The impossible term keeps the rows from SQLite: only the tally is wanted.
		after, err = t.shell.pass("SELECT 1 FROM "+session.Name(table)+" WHERE _error IS NULL AND _error_kind IS NOT NULL", nil)
		return err
	})
	if errors.Is(err, session.ErrInterrupted) {
		t.interrupted = err
	}
	gain := after.Rows - after.Bad - t.report.Good
	// A change under which the file cannot be read is no remedy.
	if err != nil || after.Bad >= t.report.Bad || gain < 0 && c.option != "multiline" {
		return
	}
	t.found = append(t.found, remedy{flags, max(gain, 0), after.Bad})
	if c.option == "repair" {
		t.repairs++
	}
}
