package rewrite

import (
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/table"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// scope holds what the names in one SELECT can stand for.
type scope struct {
	*Run
	core  selectCore
	table *table.Table
	// relations are the items of FROM. One is the table, and any other is a lookup that it is joined to.
	relations  []*relation
	conditions []ast.Expr // of WHERE and ON
	joined     exec.Expr  // the condition that a row has its partner, under an inner join
	read       []int      // the table's columns that are used
	explains   bool       // one of the _error columns is mentioned
}

// relation is an item of FROM.
type relation struct {
	name    string
	columns []*column
}

// column is a column of a relation.
type column struct {
	schema.Declared
	operand
	place     int // in the table, or -1 if it is a lookup's
	timestamp bool
}

// newScope resolves the FROM clause of a SELECT.
func (run *Run) newScope(core selectCore, allowJoin bool) (*scope, error) {
	s := &scope{Run: run, core: core, conditions: conjuncts(core.Where)}
	if len(core.From) == 2 && allowJoin {
		return s, s.join()
	}
	if len(core.From) > 1 {
		return nil, notUnderstood("a join")
	}
	s.table = run.flatfile(core.From[0])
	if s.table == nil {
		return nil, notUnderstood("no flatfile table")
	}
	s.relations = []*relation{relationOf(core.From[0], s.table)}
	return s, nil
}

// databaseOf returns the database of the table that an item of FROM names. It
// reports false if the item is anything else, such as a view or a CTE.
func (run *Run) databaseOf(item *ast.TableRef) (database string, ok bool) {
	if item.Name == nil || item.HasArgs || item.IndexedBy != nil {
		return "", false
	}
	name := item.Name.Name.Name
	if item.Name.Schema != nil {
		return item.Name.Schema.Name, run.Conn.HasTable(item.Name.Schema.Name, name)
	}
	if run.statement.ctes[lower(name)] || !run.Conn.HasTable("", name) {
		return "", false
	}
	if run.Conn.HasTable("temp", name) {
		return "temp", true
	}
	return "main", run.Conn.HasTable("main", name)
}

// flatfile returns the flatfile table that an item of FROM names, or nil.
func (run *Run) flatfile(item *ast.TableRef) *table.Table {
	database, ok := run.databaseOf(item)
	if !ok {
		return nil
	}
	for _, t := range run.Tables.Tables() {
		if lower(t.Name().Database) == lower(database) && lower(t.Name().Name) == lower(item.Name.Name.Name) {
			return t
		}
	}
	return nil
}

func nameOf(item *ast.TableRef) string {
	if item.Alias != nil {
		return item.Alias.Name
	}
	return item.Name.Name.Name
}

func relationOf(item *ast.TableRef, t *table.Table) *relation {
	r := &relation{name: nameOf(item)}
	for place := range t.Width() {
		c := &column{Declared: t.Schema().Declared(place), place: place}
		c.Expr, c.class = exec.Column(place), numbers
		if c.Affinity == "TEXT" {
			c.class = texts
		}
		if place >= schema.Hidden {
			declared := &t.Schema().Columns[place-schema.Hidden]
			c.timestamp = declared.Class == value.DateTime
			c.stored = declared.Class.IsTemporal()
			c.exact = declared.Class == value.Date || c.class == numbers && !declared.Fractions
		}
		r.columns = append(r.columns, c)
	}
	return r
}

// find returns the column of a name, or nil.
func (r *relation) find(name string) *column {
	name = lower(name)
	for _, c := range r.columns {
		if len(c.Name) == len(name) && lower(c.Name) == name {
			return c
		}
	}
	return nil
}

// columnOf returns the column that an expression names, or nil.
func (s *scope) columnOf(x ast.Expr) *column {
	var qualifier, name string
	switch x := unparen(x).(type) {
	case *ast.Ident:
		name = x.Name
	case *ast.QualifiedRef:
		if len(x.Parts) != 2 {
			return nil
		}
		qualifier, name = x.Parts[0].Name, x.Parts[1].Name
	default:
		return nil
	}
	// SQLite has refused any name that two relations have, unless USING merges them.
	for _, r := range s.relations {
		if c := r.find(name); c != nil && (qualifier == "" || lower(qualifier) == lower(r.name)) {
			return c
		}
	}
	return nil
}

// aliased returns the result that has a name as its alias, or nil.
func (s *scope) aliased(x ast.Expr) ast.Expr {
	name, ok := unparen(x).(*ast.Ident)
	if !ok {
		return nil
	}
	for _, result := range s.core.Columns {
		if result.Alias != nil && lower(result.Alias.Name) == lower(name.Name) {
			return result.Expr
		}
	}
	return nil
}

// isTruthWord reports whether an expression is TRUE or FALSE, given that nothing has that name.
func isTruthWord(x ast.Expr) bool {
	name, ok := unparen(x).(*ast.Ident)
	return ok && name.Quote == ast.QuoteNone && (lower(name.Name) == "true" || lower(name.Name) == "false")
}

// resolve looks through parentheses and aliases. An alias counts only if no column
// has its name, and never within the results themselves.
func (s *scope) resolve(x ast.Expr) ast.Expr {
	x = unparen(x)
	inResults := x.Pos() < s.core.From[0].Pos()
	if aliased := s.aliased(x); aliased != nil && !inResults && s.columnOf(x) == nil {
		return unparen(aliased)
	}
	return x
}

// resolveTerm returns what a term of GROUP BY or ORDER BY stands for, which may be
// given by its number. In ORDER BY an alias comes before a column.
func (s *scope) resolveTerm(x ast.Expr, aliasFirst bool) (ast.Expr, error) {
	if number, ok := integerLiteral(x); ok {
		isStar := func(result *ast.ResultColumn) bool {
			_, star := result.Expr.(*ast.Star)
			return star
		}
		if number < 1 || number > len(s.core.Columns) || slices.ContainsFunc(s.core.Columns[:number], isStar) {
			return nil, notUnderstood("the number of a result within *")
		}
		return unparen(s.core.Columns[number-1].Expr), nil
	}
	if aliased := s.aliased(x); aliased != nil && aliasFirst {
		return unparen(aliased), nil
	}
	return s.resolve(x), nil
}

// expand returns the columns that * stands for.
func (s *scope) expand() ([]*column, error) {
	if len(s.relations) > 1 {
		return nil, notUnderstood("* in a join")
	}
	return s.relations[0].columns[schema.Hidden:], nil
}

// use notes that a column is read.
func (s *scope) use(c *column) error {
	if c.place == schema.Input {
		return notUnderstood("_input")
	}
	if c.place >= 0 && !slices.Contains(s.read, c.place) {
		s.read = append(s.read, c.place)
	}
	s.explains = s.explains || schema.IsError(c.place)
	return nil
}

// plan tells the table which of its columns the statement reads.
func (s *scope) plan() *plan.Plan { return &plan.Plan{Columns: s.read, Explains: s.explains} }

// mentionedNames returns all the names in the SELECT, in lower case.
func (s *scope) mentionedNames() map[string]bool {
	mentioned := map[string]bool{}
	ast.Walk(s.core.SelectQuery, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok {
			mentioned[lower(name.Name)] = true
		}
		return true
	})
	return mentioned
}
