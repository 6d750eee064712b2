package check

import (
	"cmp"
	"errors"
	"slices"

	"github.com/flatsift/flatsift/vtab/session"
)

// findRemedies reads the files again with each likely change, and returns those that help.
func (c *checker) findRemedies(table string, given session.Definition, about *session.Description, seen *evidence) ([]Remedy, error) {
	// Options other than types are tried on the columns as they were inferred,
	// so that none gains rows by making a column TEXT.
	inferred := about.Definition()
	changes := candidates(&c.report, seen, inferred)
	refits := seen.misfits.Refits()
	words, err := c.safeNulls(table, about, refits)
	if err != nil {
		return nil, err
	}
	if len(words) > 0 {
		changes = append(changes, extend(inferred, "null", words...))
	}
	t := trials{checker: c}
	if err := t.try(inferred, changes...); err != nil {
		return nil, err
	}
	if err := t.try(given, typeChanges(refits, given["types"])...); err != nil {
		return nil, err
	}
	if t.repairs > 1 {
		if err := t.try(inferred, set("repair", "all")); err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(t.found, func(a, b Remedy) int {
		return cmp.Or(cmp.Compare(b.Recovers, a.Recovers), cmp.Compare(a.BadLeft, b.BadLeft))
	})
	return t.found, nil
}

// trials holds what came of the changes that were tried.
type trials struct {
	checker *checker
	tried   []change
	found   []Remedy
	repairs int // how many of those found set the repair option
}

// try reads the files with each change to d by itself, and keeps those that
// help. It fails only if it is interrupted.
func (t *trials) try(d session.Definition, changes ...change) error {
	for _, c := range changes {
		if slices.ContainsFunc(t.tried, c.equal) {
			continue
		}
		t.tried = append(t.tried, c)
		after, err := t.checker.count(d.Set("max_errors").Set(c.option, c.values...))
		if errors.Is(err, session.ErrInterrupted) {
			return err
		}
		// A change under which the files cannot be read is no remedy.
		if err == nil {
			t.keepIfBetter(c, after)
		}
	}
	return nil
}

func (c change) equal(other change) bool {
	return c.option == other.option && slices.Equal(c.values, other.values)
}

func (t *trials) keepIfBetter(c change, after session.Tally) {
	before := t.checker.report
	gain := after.Rows - after.Bad - before.Good()
	// Only multiline may lower the number of good rows: it joins lines that were rows.
	if after.Bad >= before.Tally.Bad || gain < 0 && c.option != "multiline" {
		return
	}
	t.found = append(t.found, Remedy{Option: c.option, Values: slices.Clone(c.values), Recovers: max(gain, 0), BadLeft: after.Bad})
	if c.option == "repair" {
		t.repairs++
	}
}

// count reads all the rows of a definition, and returns their tally.
func (c *checker) count(d session.Definition) (tally session.Tally, err error) {
	err = c.withTable(d, func(table string, _ *session.Description) (err error) {
		// No row meets this condition, so none has to be handed to SQLite.
		sql := "SELECT 1 FROM " + session.Name(table) + " WHERE _error IS NULL AND _error_kind IS NOT NULL"
		tally, err = c.scan(sql, nil, func([]session.Value) error { return nil })
		return err
	})
	return tally, err
}
