package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/record"
	"github.com/flatsift/flatsift/vtab/session"
)

// findDuplicates returns the good rows that a load would reject since an earlier
// row has their value of a declared key, or since their primary key is empty, as a
// problem for each key's column.
func (c *checker) findDuplicates(table string, about *session.Description) ([]Problem, error) {
	var keys, columns []string
	repeats := false
	for _, key := range about.Schema.Keys {
		if strings.HasPrefix(key, "FOREIGN KEY") {
			continue
		}
		names := keyColumns(key)
		keys, columns = append(keys, key), append(columns, names...)
		found, err := c.hasRepeats(table, names)
		if err != nil {
			return nil, err
		}
		repeats = repeats || found
	}
	empty, err := c.hasNulls(table, requiredColumns(about))
	if err != nil || !repeats && !empty {
		return nil, err
	}
	slices.Sort(columns)
	return c.listDuplicates(table, about, keys, slices.Compact(columns))
}

// requiredColumns returns the columns of the primary key that the files have and
// that are not declared NOT NULL. A load reads them as if they were.
func requiredColumns(about *session.Description) (names []string) {
	for _, key := range about.Schema.Keys {
		if !strings.HasPrefix(key, "PRIMARY KEY") {
			continue
		}
		for _, name := range keyColumns(key) {
			place := about.Schema.Index(name)
			if place >= 0 && !about.Schema.Columns[place].NotNull && !about.Columns[place].Absent {
				names = append(names, name)
			}
		}
	}
	return names
}

// hasNulls reports whether a good row has NULL in one of the columns.
func (c *checker) hasNulls(table string, columns []string) (bool, error) {
	if len(columns) == 0 {
		return false, nil
	}
	anyIsNull := strings.Join(quoted(columns), " IS NULL OR ") + " IS NULL"
	found, err := c.session.QueryInt("SELECT 1 FROM " + session.Name(table) + " WHERE _error IS NULL AND (" + anyIsNull + ") LIMIT 1")
	return found > 0, err
}

// keyColumns returns the names in a constraint such as UNIQUE ("a", "b").
func keyColumns(key string) (names []string) {
	for token := range session.Tokens(key) {
		if token.Kind == session.TokenQuotedName {
			names = append(names, token.Text)
		}
	}
	return names
}

func quoted(names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = session.Name(name)
	}
	return list
}

// hasRepeats reports whether two good rows agree in the columns. It is much quicker than listing them.
func (c *checker) hasRepeats(table string, columns []string) (found bool, err error) {
	names := quoted(columns)
	sql := "SELECT 1 FROM " + session.Name(table) + " WHERE _error IS NULL AND " + strings.Join(names, " IS NOT NULL AND ") +
		" IS NOT NULL GROUP BY " + strings.Join(names, ", ") + " HAVING count(*) > 1 LIMIT 1"
	err = c.session.Query(sql, nil, func([]session.Value) error {
		found = true
		return nil
	})
	return found, err
}

// listDuplicates inserts the keys of the good rows, in order, into a table that enforces them.
func (c *checker) listDuplicates(table string, about *session.Description, keys, columns []string) ([]Problem, error) {
	definitions, required := quoted(columns), requiredColumns(about)
	for i, name := range columns {
		if slices.Contains(required, name) {
			definitions[i] += " NOT NULL"
		}
		if place := about.Schema.Index(name); place >= 0 && about.Schema.Columns[place].Collation != "" {
			definitions[i] += about.Schema.Columns[place].Collate()
		}
	}
	scratch, err := session.OpenScratch("CREATE TABLE source(" + strings.Join(slices.Concat(definitions, keys), ", ") + ")")
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	insert, err := scratch.Prepare("INSERT INTO source VALUES (?" + strings.Repeat(", ?", len(columns)-1) + ")")
	if err != nil {
		return nil, err
	}
	defer insert.Close()

	var problems []Problem
	sql := "SELECT _file, _line, _raw, " + strings.Join(quoted(columns), ", ") + " FROM " + session.Name(table) + " WHERE _error IS NULL"
	_, err = c.scan(sql, nil, func(row []session.Value) error {
		refusal := insert.Each(row[3:], nil)
		if !errors.Is(refusal, session.ErrConstraint) {
			return refusal
		}
		message := strings.ReplaceAll(refusal.Error(), " source.", " ")
		_, column, _ := strings.Cut(message, ": ")
		if about.Schema.Index(column) < 0 { // a key of several columns
			column = ""
		}
		kind := "constraint"
		if strings.HasPrefix(message, "NOT NULL") {
			kind, message = record.MissingValue.String(), column+": no value, but the column is in the primary key"
		}
		place := slices.IndexFunc(problems, func(p Problem) bool { return p.Kind == kind && p.Column == column })
		if place < 0 {
			place = len(problems)
			problems = append(problems, Problem{Kind: kind, Column: column})
		}
		p := &problems[place]
		p.Count++
		if len(p.Examples) < examplesKept {
			raw := row[2].Bytes()
			raw = raw[:min(len(raw), longestExample)]
			p.Examples = append(p.Examples, Example{File: row[0].String(), Line: row[1].Int(), Error: message, Raw: string(raw), FaultEnd: len(raw)})
		}
		return nil
	})
	return problems, err
}

// addDuplicates counts them among the bad rows, which no remedy recovers.
func (r *Report) addDuplicates(duplicates []Problem) {
	for _, p := range duplicates {
		r.Tally.Bad += p.Count
		for i := range r.Remedies {
			r.Remedies[i].BadLeft += p.Count
		}
	}
	r.Problems = append(r.Problems, duplicates...)
	slices.SortStableFunc(r.Problems, largestFirst)
}
