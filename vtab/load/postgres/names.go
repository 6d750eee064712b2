package postgres

import (
	"errors"
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// longestName is the most bytes of a name. The server would cut a longer one.
const longestName = 63

func quoteName(name string) string { return sqltext.Name(name) }

// quoteText returns text as an SQL string, whatever standard_conforming_strings is.
func quoteText(text string) string {
	return "E" + sqltext.String(strings.ReplaceAll(text, `\`, `\\`))
}

func nameList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name)
	}
	return strings.Join(quoted, ", ")
}

func checkLength(name string) error {
	if len(name) > longestName {
		return fmt.Errorf("the name %s is longer than the %d bytes that PostgreSQL keeps", quoteName(name), longestName)
	}
	return nil
}

// tableName is the name of a table as the catalog has it.
type tableName struct {
	schema, name string
}

func (n tableName) sql() string { return quoteName(n.schema) + "." + quoteName(n.name) }

// parseTableName reads table or schema.table. It returns the name as PostgreSQL
// reads it, in lower case unless quoted, and as it is written. Any other text,
// such as the stem of a file's name, is the whole name of a table.
func parseTableName(text string) (folded, written tableName) {
	tokens := sqltext.Tokens(text)
	isName := func(t sqltext.Token) bool {
		return t.Kind == sqltext.Word || t.Kind == sqltext.QuotedName && text[t.From] == '"' && !t.Unclosed
	}
	fold := func(t sqltext.Token) string {
		if t.Kind == sqltext.Word {
			return strings.ToLower(t.Text)
		}
		return t.Text
	}
	whole := len(tokens) > 0 && tokens[0].From == 0 && tokens[len(tokens)-1].To == len(text)
	switch {
	case whole && len(tokens) == 1 && isName(tokens[0]):
		return tableName{name: fold(tokens[0])}, tableName{name: tokens[0].Text}
	case whole && len(tokens) == 3 && isName(tokens[0]) && tokens[1].Is(".") && isName(tokens[2]):
		return tableName{fold(tokens[0]), fold(tokens[2])}, tableName{tokens[0].Text, tokens[2].Text}
	}
	return tableName{name: text}, tableName{name: text}
}

// resolve finds the table that a user means, or else says where it would be created.
func (c *connection) resolve(text string) (tableName, error) {
	folded, written := parseTableName(text)
	const query = `
		SELECT n.nspname, c.relname
		FROM pg_namespace n LEFT JOIN pg_class c ON c.relnamespace = n.oid AND c.relname IN ($3, $4)
		WHERE n.nspname IN ($1, $2) OR $1 = '' AND n.nspname = ANY (current_schemas(false))
		ORDER BY c.relname IS NULL, array_position(current_schemas(false), n.nspname), n.nspname <> $1, c.relname <> $3`
	if err := checkLength(folded.name); err != nil {
		return tableName{}, err
	}
	rows, err := c.query(query, folded.schema, written.schema, folded.name, written.name)
	switch {
	case err != nil:
		return tableName{}, err
	case len(rows) == 0 && folded.schema == "":
		return tableName{}, errors.New("no schema on the search path exists; name one, as in --into SCHEMA.TABLE")
	case len(rows) == 0:
		return tableName{}, fmt.Errorf("the database has no schema %s", quoteName(folded.schema))
	case rows[0][1] == "":
		return tableName{rows[0][0], folded.name}, nil
	}
	return tableName{rows[0][0], rows[0][1]}, nil
}

// lock waits for any other load that holds the name, and holds it until the
// transaction ends. Unlike a table's own lock, it also serves one that does not exist yet.
func (c *connection) lock(name tableName) error {
	const query = "SELECT pg_advisory_xact_lock(hashtext('flatsift'), hashtext($1))"
	_, err := c.query(query, strings.ToLower(name.sql()))
	return err
}
