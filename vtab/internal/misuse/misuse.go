// Package misuse finds the statements that SQLite would answer wrongly without a
// word, because they take a flatfile column for another type than it has: text
// or a date that is used as a number, and a value that is compared with a constant
// that is not written as SQLite holds it.
//
// It follows a column through aliases, joins, subqueries, CTEs and views. A name
// that it cannot trace to a flatfile table is let through.
package misuse

import (
	"slices"

	"github.com/sqlc-dev/meyer/ast"
	"github.com/sqlc-dev/meyer/parser"

	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/table"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// checker is one walk of a statement.
type checker struct {
	conn   *modernc.Conn
	tables *table.Connection
	stored map[storedName]*relation // the tables and views that were looked up
	found  error                    // the first misuse
}

// Check returns an error for the first misuse in one statement. SQLite must have
// compiled the statement, and so opened its tables.
func Check(conn *modernc.Conn, tables *table.Connection, sql string) error {
	if !slices.ContainsFunc(tables.Tables(), canBeMisused) {
		return nil
	}
	c := &checker{conn: conn, tables: tables, stored: map[storedName]*relation{}}
	if statement, err := parser.ParseStatement(sql); err == nil {
		c.statement(statement, &scope{checker: c, sql: sql})
	}
	return c.found
}

func canBeMisused(t *table.Table) bool {
	isTyped := func(c schema.Column) bool { return c.Class != value.Text }
	looksTyped := func(n table.Note) bool { return n.Numbers || n.Dates }
	return slices.ContainsFunc(t.Schema().Columns, isTyped) || slices.ContainsFunc(t.Notes(), looksTyped)
}

// statement checks the statements that read rows. A view is checked when it is used.
func (c *checker) statement(statement ast.Stmt, s *scope) {
	switch statement := statement.(type) {
	case *ast.SelectStmt:
		s.selectStatement(statement)
	case *ast.CreateTableStmt:
		if statement.Select != nil {
			s.selectStatement(statement.Select)
		}
	case *ast.InsertStmt:
		if statement.Select != nil {
			s.with(statement.With).selectStatement(statement.Select)
		}
	case *ast.UpdateStmt:
		target := &ast.TableRef{Name: statement.Table, Alias: statement.Alias}
		query := &ast.SelectQuery{From: append([]*ast.TableRef{target}, statement.From...), Where: statement.Where}
		for _, pair := range statement.Set {
			query.Columns = append(query.Columns, &ast.ResultColumn{Expr: pair.Value})
		}
		s.with(statement.With).query(query)
	case *ast.DeleteStmt:
		target := &ast.TableRef{Name: statement.Table, Alias: statement.Alias}
		s.with(statement.With).query(&ast.SelectQuery{From: []*ast.TableRef{target}, Where: statement.Where})
	}
}

func (c *checker) report(err error) {
	if c.found == nil {
		c.found = err
	}
}
