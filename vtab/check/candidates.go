package check

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/session"
)

// This file lists the changes of options that might help. remedies.go tries them.

// change is new values for an option.
type change struct {
	option string
	values []string
}

func set(option string, values ...string) change { return change{option, values} }

// extend returns the change that gives an option more values than it has in d.
func extend(d session.Definition, option string, values ...string) change {
	return change{option, slices.Concat(d[option], values)}
}

// repairsByKind holds the values of the repair option that can mend each kind of problem.
var repairsByKind = []struct {
	kind   record.Kind
	repair string
}{
	{record.TooManyFields, "delimiters"},
	{record.TooManyFields, "records"},
	{record.TooFewFields, "lines"},
	{record.BadQuote, "quotes"},
}

// changesByHint holds what to try for each of the record reader's hints.
var changesByHint = []struct {
	hint    record.Hint
	changes []change
}{
	{record.HintMultiline, []change{set("multiline", "yes")}},
	{record.HintEncoding, []change{set("encoding", "windows-1252")}},
	{record.HintDecimalMark, []change{set("decimal", "."), set("decimal", ",")}},
	{record.HintDecimalPoint, []change{set("decimal", ".")}},
	{record.HintDecimalComma, []change{set("decimal", ",")}},
	{record.HintDateOrder, []change{set("date_order", "dmy"), set("date_order", "mdy")}},
	{record.HintLeadingZeros, []change{set("leading_zeros", "accept")}},
}

// usualDelimiters holds each as the option has it, and as a file has it.
var usualDelimiters = []struct{ value, text string }{{",", ","}, {";", ";"}, {`\t`, "\t"}, {"|", "|"}}

// candidates lists the changes to d that might help, other than those of types and null.
func candidates(r *Report, seen *evidence, d session.Definition) (changes []change) {
	for _, entry := range repairsByKind {
		enabled := slices.Contains(d["repair"], entry.repair) || slices.Contains(d["repair"], "all")
		if r.has(entry.kind) && !enabled {
			changes = append(changes, extend(d, "repair", entry.repair))
		}
	}
	for _, other := range usualDelimiters {
		if len(d["delimiter"]) > 0 && !slices.Contains(d["delimiter"], other.value) && r.unsplitExampleHolds(other.text) {
			changes = append(changes, extend(d, "delimiter", other.value))
		}
	}
	if fields := r.fieldsOfLongRows(); fields != "" {
		changes = append(changes, set("columns", fields))
	}
	if r.has(record.BadQuote) {
		changes = append(changes, set("quote", ""))
	}
	for _, entry := range changesByHint {
		if seen.misfits.Has(entry.hint) {
			changes = append(changes, entry.changes...)
		}
	}
	if r.endsInFooter(seen) && d.Get("skip_footer") == "" {
		changes = append(changes, set("skip_footer", strconv.FormatInt(r.Tally.Bad, 10)))
	}
	return changes
}

func (r Report) has(kind record.Kind) bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Kind == kind.String() })
}

var fieldsFound = regexp.MustCompile(`, found (\d+)`)

// fieldsOfLongRows returns how many fields the first row has, if no row is good and
// most have too many. Beside good rows, a long one has more likely been shifted.
func (r Report) fieldsOfLongRows() string {
	if r.Good() > 0 || r.Problems[0].Kind != record.TooManyFields.String() {
		return ""
	}
	match := fieldsFound.FindStringSubmatch(r.Problems[0].Examples[0].Error)
	if match == nil {
		return ""
	}
	return match[1]
}

// unsplitExampleHolds reports whether text is in an example of a problem that
// the wrong delimiter causes.
func (r Report) unsplitExampleHolds(text string) bool {
	for _, p := range r.Problems {
		if p.Kind != record.TooFewFields.String() && p.Kind != record.BadQuote.String() {
			continue
		}
		if slices.ContainsFunc(p.Examples, func(e Example) bool { return strings.Contains(e.Raw, text) }) {
			return true
		}
	}
	return false
}

// endsInFooter reports whether the bad rows are few, and are the last rows.
func (r Report) endsInFooter(seen *evidence) bool {
	const longestFooter = 5
	bad := r.Tally.Bad
	return seen.lastBad == r.Tally.Rows && seen.consecutive == bad && bad <= longestFooter && bad < r.Good()
}

// typeChanges turns refits into values of the types option, after those given.
// Columns that need the same are changed together, since a row may be bad in all of them.
func typeChanges(refits []session.Refit, given []string) (changes []change) {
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
		changes = append(changes, set("types", strings.Join(slices.Concat(given, items[kind]), ", ")))
	}
	return changes
}

// safeNulls returns the words that refits make NULL, unless some text column
// holds one: the null option would erase it there.
func (c *checker) safeNulls(table string, about *session.Description, refits []session.Refit) ([]string, error) {
	var words, parameters, tests []string
	var arguments []session.Value
	for _, refit := range refits {
		for _, word := range refit.Words {
			if !slices.Contains(words, word) {
				words = append(words, word)
				arguments = append(arguments, session.String(word))
				parameters = append(parameters, "?"+strconv.Itoa(len(words)))
			}
		}
	}
	for _, column := range about.Columns {
		if column.Text {
			tests = append(tests, "WHEN "+session.Name(column.Name)+" IN ("+strings.Join(parameters, ", ")+") THEN 1")
		}
	}
	if len(words) == 0 || len(tests) == 0 {
		return words, nil
	}
	sql := "SELECT 1 FROM " + session.Name(table) + " WHERE CASE " + strings.Join(tests, " ") + " END LIMIT 1"
	held := false
	_, err := c.scan(sql, arguments, func([]session.Value) error {
		held = true
		return nil
	})
	if held {
		return nil, err
	}
	return words, err
}
