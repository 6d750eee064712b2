package file

import (
	"context"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/session"
)

// stage is a table of a temporary database, through which rows with unique keys
// pass on their way to the file. So a conflict does just what it does in a database.
type stage struct {
	load.Destination
	table string
}

const primaryKey, unique = "PRIMARY KEY ", "UNIQUE "

// uniqueKeys returns the primary and unique keys, all as UNIQUE: an integer primary
// key would sort the rows. A file has no other tables for a foreign key to refer to.
func uniqueKeys(s *schema.Schema) []string {
	var keys []string
	for _, key := range s.Keys {
		if columns, ok := strings.CutPrefix(key, primaryKey); ok {
			keys = append(keys, unique+columns)
		} else if strings.HasPrefix(key, unique) {
			keys = append(keys, key)
		}
	}
	return keys
}

func isInPrimaryKey(column string, s *schema.Schema) bool {
	quoted := strings.ToLower(session.Name(column))
	return slices.ContainsFunc(s.Keys, func(key string) bool {
		return strings.HasPrefix(key, primaryKey) && strings.Contains(strings.ToLower(key), quoted)
	})
}

// openStage creates the table. Its name shows in the message for a duplicate.
func openStage(ctx context.Context, s *session.Session, name string, p load.Preparation) (*stage, error) {
	if name == "" || strings.EqualFold(name, load.LogTable) || strings.HasPrefix(strings.ToLower(name), "sqlite_") {
		name = "file"
	}
	table, err := sqlite.Target{Path: "the temporary database", Table: name, Session: s}.Open(ctx)
	if err != nil {
		return nil, err
	}
	st := &stage{Destination: table, table: name}
	if _, err := st.Begin(); err != nil {
		return st, err
	}
	columns := slices.Clone(p.Schema.Columns)
	for i, c := range columns { // decimals come as text, which a REAL column would round
		columns[i].ExactText = c.Class == value.Decimal || c.Class == value.Money
	}
	// The flatfile table enforces the checks.
	p.Schema = &schema.Schema{Columns: columns, Keys: uniqueKeys(p.Schema)}
	p.Empty = false
	_, err = st.Prepare(p)
	return st, err
}

// eachBlock gives the rows in the order in which their keys first came.
func (st *stage) eachBlock(do func(*session.Block) error) error {
	statement, err := st.Session().Compile("SELECT * FROM main." + session.Name(st.table) + " NOT INDEXED")
	if err != nil {
		return err
	}
	defer statement.Close()
	return statement.EachBlock(nil, do)
}
