package misuse

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"
	"github.com/sqlc-dev/meyer/parser"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/table"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// operand is what is known of an expression's values. Its zero value knows nothing.
type operand struct {
	note    *table.Note    // set for a column of mostly numbers that stayed TEXT
	boolean *schema.Column // set for a BOOLEAN column of a flatfile table
	number  bool           // its values are numbers
	literal *ast.Literal   // set for a constant

	class     value.Class // of a flatfile column
	moment    value.Class // set for ISO dates or times, from a column or a function
	dates     *table.Note // set for a column of mostly dates or times that stayed TEXT
	formatted bool        // it is the text that strftime gives
}

// text returns the operand's value, if it is a string constant.
func (o operand) text() (string, bool) {
	if o.literal == nil || o.literal.Kind != ast.LitString {
		return "", false
	}
	return o.literal.Value, true
}

// column is a column of a relation.
type column struct {
	operand
	name   string
	hidden bool // * leaves it out
	merged bool // USING or NATURAL has merged it with a column to its left
}

// relation is a table, a view, or the result of a SELECT.
type relation struct {
	name    string
	columns []column
	partial bool // it may have other columns than these
}

func (r *relation) find(name string) *column {
	for i := range r.columns {
		if sameName(r.columns[i].name, name) {
			return &r.columns[i]
		}
	}
	return nil
}

// sameName compares as SQLite does, which folds the case of ASCII letters only.
func sameName(a, b string) bool { return len(a) == len(b) && fold(a) == fold(b) }

func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// renamed returns the relation under the list of names that a CTE or a view gives, if it gives one.
func (r *relation) renamed(names []string) *relation {
	if len(names) == 0 {
		return r
	}
	renamed := &relation{columns: make([]column, len(names))}
	for i, name := range names {
		renamed.columns[i].name = name
		if !r.partial && len(r.columns) == len(names) {
			renamed.columns[i].operand = r.columns[i].operand
		}
	}
	return renamed
}

// unite adds what another part of a compound SELECT puts into the columns.
func (r *relation) unite(other *relation) {
	aligned := !r.partial && !other.partial && len(r.columns) == len(other.columns)
	for i := range r.columns {
		first, next := r.columns[i].operand, operand{}
		if aligned {
			next = other.columns[i].operand
		}
		united := operand{note: cmp.Or(first.note, next.note), number: first.number && next.number}
		united.dates = cmp.Or(first.dates, next.dates)
		if first.moment == next.moment {
			united.moment = first.moment
		}
		if next.boolean != nil { // otherwise the column could hold the word
			united.boolean = first.boolean
		}
		r.columns[i].operand = united
	}
}

// storedName names a table or a view. The database is "" if the statement leaves it open.
type storedName struct{ database, name string }

// storedRelation returns a table, a view or a table-valued function.
func (c *checker) storedRelation(name storedName) *relation {
	if known, ok := c.stored[name]; ok {
		return known
	}
	c.stored[name] = &relation{partial: true} // for a view that refers to itself
	r := c.lookUp(name)
	c.stored[name] = r
	return r
}

func (c *checker) lookUp(name storedName) *relation {
	databases := []string{name.database}
	if name.database == "" {
		// A query that fails only leaves names untraced.
		databases, _ = c.conn.QueryStrings("SELECT name FROM pragma_database_list ORDER BY name <> 'temp', seq")
	}
	for _, database := range databases {
		for _, t := range c.tables.Tables() {
			if sameName(t.Name().Database, database) && sameName(t.Name().Name, name.name) {
				return flatfileRelation(t)
			}
		}
		sql := "SELECT sql FROM " + schema.Name(database) + ".sqlite_schema WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE"
		definitions, _ := c.conn.QueryStrings(sql, cell.OfString(name.name))
		if len(definitions) == 0 {
			continue
		}
		if view := c.viewRelation(database, definitions[0]); view != nil {
			return view
		}
		return c.ordinaryRelation(database, name.name)
	}
	return c.ordinaryRelation("main", name.name)
}

func flatfileRelation(t *table.Table) *relation {
	s := t.Schema()
	r := &relation{columns: make([]column, t.Width())}
	for place := range r.columns {
		declared := s.Declared(place)
		c := &r.columns[place]
		c.name = declared.Name
		c.hidden = place < schema.Hidden
		c.number = isNumeric(declared.Affinity)
		if c.hidden {
			continue
		}
		c.class = s.Columns[place-schema.Hidden].Class
		if c.class == value.Boolean {
			c.boolean = &s.Columns[place-schema.Hidden]
		}
		if c.class.IsTemporal() {
			c.moment = c.class
			c.number = false
		}
	}
	for _, note := range t.Notes() {
		switch c := r.find(note.Column); {
		case c == nil || c.number:
		case note.Numbers:
			c.note = &note
		case note.Dates:
			c.dates = &note
		}
	}
	return r
}

func isNumeric(affinity string) bool { return affinity != "TEXT" && affinity != "BLOB" }

// viewRelation returns nil if the definition is not that of a view.
func (c *checker) viewRelation(database, definition string) *relation {
	statement, _ := parser.ParseStatement(definition)
	view, ok := statement.(*ast.CreateViewStmt)
	if !ok {
		return nil
	}
	s := &scope{checker: c, sql: definition}
	if !sameName(database, "temp") { // only a temporary view sees other databases
		s.database = database
	}
	var names []string
	for _, listed := range view.Columns {
		names = append(names, listed.Name.Name)
	}
	return s.selectStatement(view.Select).renamed(names)
}

func (c *checker) ordinaryRelation(database, name string) *relation {
	r := &relation{}
	arguments := []cell.Value{cell.OfString(name), cell.OfString(database)}
	err := c.conn.Each("SELECT name, type, hidden = 1 FROM pragma_table_xinfo(?, ?)", arguments, func(row []cell.Value) error {
		// NUMERIC is left out, since DATE has that affinity too.
		number := slices.Contains([]string{"INTEGER", "REAL"}, schema.AffinityOf(row[1].String()))
		r.columns = append(r.columns, column{operand: operand{number: number}, name: row[0].String(), hidden: row[2].Int() == 1})
		return nil
	})
	r.partial = err != nil || len(r.columns) == 0
	return r
}
