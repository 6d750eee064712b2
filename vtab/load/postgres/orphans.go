package postgres

import (
	"fmt"
	"slices"
	"strings"
)

// values returns the staged values of columns, or "" if one is generated.
func (h *hierarchy) values(columns []string) string {
	var values []string
	for _, name := range columns {
		c := h.table.column(name)
		if c == nil {
			return ""
		}
		values = append(values, newEncoder(c, nil, 0).value())
	}
	return "(" + strings.Join(values, ", ") + ")"
}

// hasKey returns a condition that the table has a row whose columns have the given values.
func (h *hierarchy) hasKey(columns []string, values string) string {
	qualified := make([]string, len(columns))
	for i, name := range columns {
		qualified[i] = "t." + quoteName(name)
	}
	return "EXISTS (SELECT FROM " + h.table.sql() + " t WHERE (" + strings.Join(qualified, ", ") + ") = " + values + " OFFSET 0)"
}

// findOrphans returns the rows that were inserted, but whose parents were not.
func (h *hierarchy) findOrphans() ([]refusal, error) {
	var refused []refusal
	for _, f := range h.files {
		refused = append(refused, f.outcome.refusals...)
	}
	var orphans []refusal
	for _, key := range h.keys {
		child := h.values(key.columns)
		if child == "" {
			continue // the server still checks it, for the load as a whole
		}
		query := "WITH inserted AS MATERIALIZED (SELECT * FROM " + stage + " WHERE n <> ALL (" + rowNumbers(refused, orphans) + ")) " +
			"SELECT n FROM inserted s WHERE " + child + " IS NOT NULL AND NOT " + h.hasKey(key.parent, child)
		rows, err := h.db.list(query)
		if err != nil {
			return nil, err
		}
		orphans = append(orphans, h.asOrphans(key, rows)...)
	}
	return orphans, nil
}

// removeOrphans takes orphans out of the stage, with the rows that descend from them.
func (h *hierarchy) removeOrphans(orphans []refusal) error {
	for _, key := range h.keys {
		if h.values(key.columns) == "" || h.values(key.parent) == "" {
			continue
		}
		descendants, err := h.findDescendants(key, orphans)
		if err != nil {
			return err
		}
		orphans = append(orphans, descendants...)
	}
	h.orphans = append(h.orphans, orphans...)
	return h.db.exec("DELETE FROM " + stage + " WHERE n = ANY (" + rowNumbers(orphans) + ")")
}

// findDescendants saves inserting all the rows again for each generation. It passes
// over an orphan whose key the table or another row may still provide.
func (h *hierarchy) findDescendants(key constraint, orphans []refusal) ([]refusal, error) {
	// The keys are compared as text, since a refused row may not fit its types.
	asText := func(columns []string) string {
		var staged []string
		for _, name := range columns {
			staged = append(staged, h.table.column(name).staged())
		}
		row := "ROW(" + strings.Join(staged, ", ") + ")"
		return "CASE WHEN " + row + " IS NOT NULL THEN " + row + "::text END"
	}
	const links = "pg_temp.flatsift_links"
	err := h.db.exec(
		"CREATE TABLE "+links+" AS SELECT n, "+asText(key.parent)+" AS own, "+asText(key.columns)+" AS parent FROM "+stage,
		"CREATE INDEX ON "+links+" (parent)",
		"CREATE INDEX ON "+links+" (own, parent)",
		"CREATE INDEX ON "+links+" (n)",
	)
	if err != nil {
		return nil, err
	}
	roots := rowNumbers(orphans)
	rows, err := h.db.list(`
		WITH RECURSIVE lost AS (
			SELECT * FROM ` + links + ` WHERE n = ANY (` + roots + `)
			UNION
			SELECT child.* FROM lost, LATERAL (SELECT * FROM ` + links + ` c WHERE c.parent = lost.own OFFSET 0) child
			WHERE (SELECT min(parent) = max(parent) FROM ` + links + ` twin WHERE twin.own = lost.own)
				AND NOT (SELECT ` + h.hasKey(key.parent, h.values(key.parent)) + ` FROM ` + stage + ` s WHERE s.n = lost.n)
		)
		SELECT n FROM lost WHERE n <> ALL (` + roots + `)`)
	if err != nil {
		return nil, err
	}
	return h.asOrphans(key, rows), h.db.exec("DROP TABLE " + links)
}

func (h *hierarchy) asOrphans(key constraint, rows []string) []refusal {
	orphan := refusal{
		column: h.columnOf(key.name),
		reason: fmt.Sprintf("the row violates foreign key constraint %s: its parent is not in the table", quoteName(key.name)),
	}
	orphans := make([]refusal, len(rows))
	for i, row := range rows {
		orphan.row = integer(row)
		orphans[i] = orphan
	}
	return orphans
}

// rowNumbers returns the rows of refusals as an SQL array.
func rowNumbers(lists ...[]refusal) string {
	var numbers []string
	for _, r := range slices.Concat(lists...) {
		numbers = append(numbers, fmt.Sprint(r.row))
	}
	return "'{" + strings.Join(numbers, ",") + "}'::bigint[]"
}
