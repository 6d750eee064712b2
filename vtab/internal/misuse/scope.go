package misuse

import (
	"slices"

	"github.com/sqlc-dev/meyer/ast"
)

// scope holds what the names in one SELECT, or under one WITH, can stand for.
type scope struct {
	*checker
	outer    *scope
	sql      string // the text that is being walked
	database string // where a table is looked for, or "" for everywhere
	ctes     []*commonTable

	relations []*relation
	rightJoin bool     // a merged column may take its value from either side
	aliases   []column // of the results; empty while those are being walked
}

// commonTable is a CTE. It is walked when it is first used, since SQLite ignores one that is not.
type commonTable struct {
	*ast.CTE
	scope  *scope // in which it is defined
	result *relation
}

func (s *scope) inner() *scope {
	return &scope{checker: s.checker, outer: s, sql: s.sql, database: s.database, ctes: s.ctes}
}

// with returns a scope that also has the tables of a WITH clause, which may be nil.
func (s *scope) with(clause *ast.With) *scope {
	if clause == nil {
		return s
	}
	// Columns from outside a CTE depend on where it is used, so they are not traced.
	definitions := s.inner()
	definitions.outer = nil
	var added []*commonTable
	for _, cte := range clause.CTEs {
		added = append(added, &commonTable{CTE: cte, scope: definitions})
	}
	definitions.ctes = slices.Concat(added, s.ctes)
	inner := s.inner()
	inner.ctes = definitions.ctes
	return inner
}

func (t *commonTable) relation() *relation {
	if t.result == nil {
		var names []string
		for _, name := range t.Columns {
			names = append(names, name.Name)
		}
		t.result = &relation{partial: true} // as a recursive one sees itself
		t.result = t.scope.selectStatement(t.Select).renamed(names)
	}
	return t.result
}

// selectStatement checks a SELECT, and returns its result.
func (s *scope) selectStatement(statement *ast.SelectStmt) (result *relation) {
	s = s.with(statement.With)
	for _, core := range statement.Cores {
		part := &relation{partial: true}
		if query, ok := core.(*ast.SelectQuery); ok {
			part = s.query(query)
		} else {
			s.children(core)
		}
		if result == nil {
			result = part
		} else {
			result.unite(part)
		}
	}
	return result
}

// query checks one part of a SELECT, and returns its result.
func (s *scope) query(query *ast.SelectQuery) *relation {
	s = s.inner()
	conditions := s.addItems(query.From)
	result := &relation{}
	var aliases []column
	for _, listed := range query.Columns {
		if star, ok := listed.Expr.(*ast.Star); ok {
			s.expand(star, result)
			continue
		}
		c := column{operand: s.expression(listed.Expr), name: nameOf(listed.Expr)}
		if listed.Alias != nil {
			c.name = listed.Alias.Name
			aliases = append(aliases, c)
		}
		result.columns = append(result.columns, c)
	}
	s.aliases = aliases
	for _, x := range conditions {
		s.expression(x)
	}
	rest := *query
	rest.Columns, rest.From = nil, nil
	s.children(&rest)
	return result
}

// nameOf returns the name that a result without an alias has, if it is a column.
func nameOf(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.QualifiedRef:
		return x.Parts[len(x.Parts)-1].Name
	case *ast.ParenExpr:
		return nameOf(x.X)
	case *ast.CollateExpr:
		return nameOf(x.X)
	}
	return ""
}

// addItems adds the relations of a FROM clause, and returns the expressions in it.
func (s *scope) addItems(items []*ast.TableRef) (expressions []ast.Expr) {
	for _, item := range items {
		expressions = append(expressions, item.Args...)
		if item.On != nil {
			expressions = append(expressions, item.On)
		}
		left := len(s.relations)
		if item.List != nil {
			expressions = append(expressions, s.addItems(item.List)...)
		} else {
			s.relations = append(s.relations, s.relationOf(item))
		}
		for _, r := range s.relations[left:] {
			if item.Alias != nil {
				r.name = item.Alias.Name
			}
			merge(item, s.relations[:left], r)
		}
		if item.Join != nil && item.Join.Type&ast.JoinRight != 0 {
			s.rightJoin = true
		}
	}
	return expressions
}

// relationOf returns a copy of what an item of FROM names, which the caller may change.
func (s *scope) relationOf(item *ast.TableRef) *relation {
	if item.Select != nil {
		return s.outer.selectStatement(item.Select) // it cannot see the items beside it
	}
	name := storedName{s.database, item.Name.Name.Name}
	cte := slices.IndexFunc(s.ctes, func(t *commonTable) bool { return sameName(t.Name.Name, name.name) })
	var r *relation
	switch {
	case item.Name.Schema != nil:
		r = s.storedRelation(storedName{item.Name.Schema.Name, name.name})
	case cte >= 0:
		r = s.ctes[cte].relation()
	default:
		r = s.storedRelation(name)
	}
	return &relation{name: name.name, columns: slices.Clone(r.columns), partial: r.partial}
}

// merge marks the columns of the right side of a join that USING or NATURAL joins by.
func merge(item *ast.TableRef, left []*relation, right *relation) {
	natural := item.Join != nil && item.Join.Type&ast.JoinNatural != 0
	for i := range right.columns {
		c := &right.columns[i]
		listed := slices.ContainsFunc(item.Using, func(name *ast.Ident) bool { return sameName(name.Name, c.name) })
		shared := natural && slices.ContainsFunc(left, func(r *relation) bool { return r.partial || r.find(c.name) != nil })
		c.merged = c.merged || listed || shared
	}
}

// expand adds the columns that * or t.* stands for to a result.
func (s *scope) expand(star *ast.Star, result *relation) {
	qualifier := ""
	if star.Table != nil {
		qualifier = star.Table.Name
	}
	for _, r := range s.relations {
		if qualifier != "" && !sameName(r.name, qualifier) {
			continue
		}
		result.partial = result.partial || r.partial
		for _, c := range r.columns {
			if c.hidden || c.merged && qualifier == "" {
				continue
			}
			if qualifier == "" && s.hasEitherSide(c.name) {
				c.operand = operand{}
			}
			result.columns = append(result.columns, column{operand: c.operand, name: c.name})
		}
	}
}

// hasEitherSide reports whether a bare name is a merged column that the right side of its join can fill.
func (s *scope) hasEitherSide(name string) bool {
	return s.rightJoin && slices.ContainsFunc(s.relations, func(r *relation) bool {
		c := r.find(name)
		return r.partial || c != nil && c.merged
	})
}

// resolve finds a name as SQLite does: among the columns, then among the aliases,
// and then in the enclosing SELECT. The qualifier may be "".
func (s *scope) resolve(qualifier, name string) operand {
	if s == nil || qualifier == "" && s.hasEitherSide(name) {
		return operand{}
	}
	partial := false
	for _, r := range s.relations {
		if qualifier != "" && !sameName(r.name, qualifier) {
			continue
		}
		if c := r.find(name); c != nil && (qualifier != "" || !c.merged) {
			return c.operand
		}
		partial = partial || r.partial
	}
	if partial {
		return operand{}
	}
	aliases := relation{columns: s.aliases}
	if c := aliases.find(name); c != nil && qualifier == "" {
		return c.operand
	}
	return s.outer.resolve(qualifier, name)
}
