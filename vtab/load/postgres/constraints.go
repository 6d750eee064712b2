package postgres

import (
	"encoding/json"
	"errors"
	"slices"
)

// The kinds of constraint, by the catalog's letters.
const (
	primaryKey        = "p"
	uniqueKey         = "u"
	foreignKey        = "f"
	constraintTrigger = "t"
)

const foreignKeyViolation = "23503"

// constraint is a constraint or a unique index of a table, or of one of its partitions.
type constraint struct {
	tableName   // its own schema and name
	kind        string
	columns     []string // that it reads
	parent      []string // the columns that it refers to, if they are of the same table
	deferrable  bool
	ofPartition bool
	plain       bool // a key has no expression and no condition
}

func (c constraint) isKey() bool { return c.kind == primaryKey || c.kind == uniqueKey }

const constraintsQuery = `
	WITH family AS (SELECT $1::oid AS member UNION SELECT relid FROM pg_partition_tree($1::oid)),
	rules AS (
		SELECT conrelid AS owner, connamespace AS namespace, conname AS name, contype::text AS kind, conkey AS columns,
			CASE WHEN confrelid = conrelid THEN confkey END AS parent, condeferrable AS can_defer, true AS plain, oid
		FROM pg_constraint WHERE conrelid IN (SELECT member FROM family) AND contype <> 'n'
		UNION ALL
		SELECT indrelid, relnamespace, relname, 'u', (indkey::int2[])[0:indnkeyatts - 1],
			NULL, false, indexprs IS NULL AND indpred IS NULL AND indisvalid, indexrelid
		FROM pg_index JOIN pg_class c ON c.oid = indexrelid
		WHERE indrelid IN (SELECT member FROM family) AND indisunique
			AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND contype IN ('p', 'u'))
	)
	SELECT nspname, name, kind, can_defer, owner <> $1::oid, plain,
		to_json(ARRAY(SELECT attname FROM unnest(columns) WITH ORDINALITY k(number, place)
			JOIN pg_attribute ON attrelid = owner AND attnum = number ORDER BY place)),
		to_json(ARRAY(SELECT attname FROM unnest(parent) WITH ORDINALITY k(number, place)
			JOIN pg_attribute ON attrelid = owner AND attnum = number ORDER BY place))
	FROM rules JOIN pg_namespace n ON n.oid = namespace
	ORDER BY kind <> 'p', rules.oid`

// readConstraints lists a table's constraints, with its primary key first.
func (c *connection) readConstraints(t *table) ([]constraint, error) {
	rows, err := c.query(constraintsQuery, t.oid)
	constraints := make([]constraint, len(rows))
	for i, row := range rows {
		found := constraint{
			tableName: tableName{row[0], row[1]}, kind: row[2],
			deferrable: row[3] == "t", ofPartition: row[4] == "t", plain: row[5] == "t",
		}
		err = errors.Join(err, json.Unmarshal([]byte(row[6]), &found.columns), json.Unmarshal([]byte(row[7]), &found.parent))
		constraints[i] = found
	}
	return constraints, err
}

// columnOf returns the one column that a constraint reads, or "".
func (d *destination) columnOf(name string) string {
	i := slices.IndexFunc(d.constraints, func(c constraint) bool { return c.name == name })
	if i < 0 || len(d.constraints[i].columns) != 1 {
		return ""
	}
	return d.constraints[i].columns[0]
}

// keysWithin returns the keys that an upsert can use and that have only the given columns.
func (d *destination) keysWithin(columns []string) (keys [][]string) {
	for _, c := range d.constraints {
		if c.isKey() && c.plain && !c.ofPartition && !c.deferrable && containsAll(columns, c.columns) {
			keys = append(keys, c.columns)
		}
	}
	return keys
}

func containsAll(names, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) })
}
