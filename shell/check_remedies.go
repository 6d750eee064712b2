package shell

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab"
	"github.com/flatsift/flatsift/vtab/bridge"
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
	flags  string // that make it
}

func setting(option string, values ...string) change {
	return change{option, values, flagFor(option, values...)}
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

var nullWords = []string{"NULL", "null", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "-", "?", `\N`}

func (c *clues) add(p *problem, message []byte, rowid int64) {
	const enough = 1000 // rows of one problem to look at
	if c.trailing++; rowid != c.last+1 {
		c.trailing = 1
	}
	if c.last = rowid; p.Count > enough {
		return
	}
	if c.named == nil {
		c.named = map[string]bool{}
	}
	for _, hint := range hints {
		c.named[hint.words] = c.named[hint.words] || bytes.Contains(message, []byte(hint.words))
	}
	for _, word := range nullWords {
		c.named[word] = c.named[word] || p.Kind == "bad_value" && bytes.Contains(message, []byte(": "+strconv.Quote(word)+" is not"))
	}
}

// changes lists what might help, given the options as they are.
func (r *report) changes(d vtab.Definition) (changes []change) {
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
	if words := slices.DeleteFunc(slices.Clone(nullWords), func(word string) bool { return !r.clues.named[word] }); len(words) > 0 {
		adding("null", words...)
	}
	// Bad rows at the end are a footer only if there are hardly any others.
	if r.clues.last == r.Rows && r.clues.trailing == r.Bad && r.Bad <= longestFooter && r.Good > r.Bad && d.Get("skip_footer") == "" {
		adding("skip_footer", strconv.FormatInt(r.Bad, 10))
	}
	return changes
}

var declareHint = regexp.MustCompile(`\(declare (\w+)`)

// retypings lists the other types that messages suggest for inferred columns.
func (r *report) retypings(about *vtab.Description) (changes []change) {
	for _, p := range r.Problems {
		hint := declareHint.FindStringSubmatch(p.Examples[0].Error)
		i := slices.IndexFunc(about.Columns, func(c vtab.Column) bool { return p.Column != nil && c.Name == *p.Column })
		if about.Inferred && hint != nil && i >= 0 {
			name, definitions := vtab.Name(*p.Column)+" ", slices.Clone(about.Definitions)
			definitions[i] = strings.Replace(definitions[i], name+about.Columns[i].Type, name+hint[1], 1)
			changes = append(changes, change{"schema", []string{strings.Join(definitions, ", ")}, flagFor("types", plainName(*p.Column)+" "+hint[1])})
		}
	}
	return changes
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
func (s *Shell) remedies(r *report, about *vtab.Description) ([]remedy, error) {
	d := about.Definition().Set("max_errors")
	found, repairs := []remedy{}, 0
	try := func(c change) error {
		var after vtab.Tally
		if r.Bad == 0 || slices.ContainsFunc(found, func(other remedy) bool { return other.Flags == c.flags }) {
			return nil
		}
		err := s.withTable(d.Set(c.option, c.values...), func(table string, _ *vtab.Description) (err error) {
			// The impossible term keeps the rows from SQLite: only the tally is wanted.
			after, err = s.pass("SELECT 1 FROM "+vtab.Name(table)+" WHERE _error IS NULL AND _error_kind IS NOT NULL", nil)
			return err
		})
		if gain := after.Rows - after.Bad - r.Good; err == nil && after.Bad < r.Bad && (gain >= 0 || c.option == "multiline") {
			if found = append(found, remedy{c.flags, max(gain, 0), after.Bad}); c.option == "repair" {
				repairs++
			}
		}
		if errors.Is(err, bridge.ErrInterrupted) {
			return err
		}
		return nil // a change under which the file cannot be read is no remedy
	}
	for _, c := range append(r.changes(d), r.retypings(about)...) {
		if err := try(c); err != nil {
			return nil, err
		}
	}
	var err error
	if repairs > 1 {
		err = try(setting("repair", "all"))
	}
	slices.SortStableFunc(found, func(a, b remedy) int {
		return cmp.Or(cmp.Compare(b.Recovers, a.Recovers), cmp.Compare(a.BadLeft, b.BadLeft))
	})
	return found, err
}
