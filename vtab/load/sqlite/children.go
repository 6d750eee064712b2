package sqlite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// childGuard fails a load that takes a parent away from rows that had one. It
// stands in for SQLite's enforcement while that is off, as it is for --replace:
// SQLite would cascade the DELETE to rows whose parent is about to come back.
type childGuard struct {
	db     database
	keys   []foreignKey
	broken []map[string]bool // for each key, the values that had no parent before the load
}

// guardChildren notes the state of the keys that the load could break other than by
// inserting a row: by emptying the target, by updating it, or through its triggers.
func guardChildren(db database, t *table, keys []foreignKey, p load.Preparation) (*childGuard, error) {
	insert, err := db.explain(t.anyInsert(p.OnConflict))
	if err != nil {
		return nil, err
	}
	var parents, children []string
	// A row that is found by one key can change another.
	changesKeys := p.OnConflict == load.UpdateConflicts && t.uniqueKeys > 1
	if insert.subprograms > 0 || changesKeys {
		parents = insert.written
	}
	if p.Empty {
		emptying, err := db.explain("DELETE FROM " + t.quoted())
		if err != nil {
			return nil, err
		}
		parents = slices.Concat(parents, emptying.written, []string{t.name})
		children = emptying.written
	}
	g := &childGuard{db: db}
	for _, key := range keys {
		writtenByEmptying := key.child != t.name && containsName(children, key.child)
		if !containsName(parents, key.parent) && !writtenByEmptying {
			continue
		}
		broken := map[string]bool{}
		err := g.eachViolation(key, func(value string) error {
			broken[value] = true
			return nil
		})
		if err != nil {
			return nil, err
		}
		g.keys = append(g.keys, key)
		g.broken = append(g.broken, broken)
	}
	return g, nil
}

func (g *childGuard) eachViolation(key foreignKey, do func(value string) error) error {
	query := fmt.Sprintf("SELECT %s FROM main.%s AS child WHERE %s",
		literalList(qualified("child", key.columns)), session.Name(key.child), key.violatedBy("child"))
	statement, err := g.db.Prepare(query)
	if err != nil {
		return fmt.Errorf("the foreign key of %s does not match the columns of %s: %w", session.PlainName(key.child), session.PlainName(key.parent), err)
	}
	defer statement.Close()
	return statement.Each(nil, func(row []session.Value) error { return do(row[0].String()) })
}

// check fails if a row has lost its parent. The guard may be nil.
func (g *childGuard) check() error {
	if g == nil {
		return nil
	}
	for i, key := range g.keys {
		err := g.eachViolation(key, func(value string) error {
			if g.broken[i][value] {
				return nil
			}
			return fmt.Errorf("rows of %s refer to the row of %s with %s = %s, which would be gone; load that row too, or change them first",
				session.PlainName(key.child), session.PlainName(key.parent), strings.Join(key.parentColumns, ", "), value)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
