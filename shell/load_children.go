package shell

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab"
	"github.com/flatsift/flatsift/vtab/bridge"
)

// childGuard fails a load that takes a parent away from rows that had one. It
// stands in for SQLite's enforcement while that is off, as it is for --replace:
// SQLite would cascade the DELETE to rows whose parent is about to come back.
type childGuard struct {
	db     loadDatabase
	keys   []foreignKey
	broken []map[string]bool // for each key, the values that had no parent before the load
}

// guardChildren notes the state of the keys whose parent may lose rows: a table
// that is to be emptied, or that the target's triggers write.
func guardChildren(db loadDatabase, t *target, keys []foreignKey, replace bool) (*childGuard, error) {
	statements := []string{"INSERT INTO " + t.quoted() + " DEFAULT VALUES"}
	var atRisk []string
	if replace {
		statements = append(statements, "DELETE FROM "+t.quoted())
		atRisk = append(atRisk, t.name)
	}
	for _, sql := range statements {
		p, err := db.explain(sql)
		if err != nil {
			return nil, err
		}
		if p.hasTriggers {
			atRisk = append(atRisk, p.written...)
		}
	}
	g := &childGuard{db: db}
	for _, key := range keys {
		if !containsName(atRisk, key.parent) {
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
		literalList(qualified("child", key.columns)), vtab.Name(key.child), key.violatedBy("child"))
	return g.db.Each(query, nil, func(row []bridge.Value) error { return do(row[0].String()) })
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
				plainName(key.child), plainName(key.parent), strings.Join(key.parentColumns, ", "), value)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
