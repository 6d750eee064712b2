package rewrite

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/plan"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// The most that a lookup may hold. A larger one is joined by SQLite.
const (
	mostLookupRows  = 1 << 18
	mostLookupBytes = 16 << 20
)

// join resolves a FROM clause in which a flatfile table is joined to a small table,
// by an equality with a column that is unique there. Each column of that lookup is
// then an expression of the table's own row.
func (s *scope) join() error {
	items := s.core.From
	kind := items[1].Join.Type
	left := kind&ast.JoinLeft != 0
	if kind&(ast.JoinRight|ast.JoinNatural) != 0 || len(items[1].Using) > 1 {
		return notUnderstood("this kind of join")
	}
	main := 0
	first, second := s.flatfile(items[0]), s.flatfile(items[1])
	if !left && second != nil && (first == nil || second.Size() > first.Size()) {
		main = 1
	}
	s.table = s.flatfile(items[main])
	if s.table == nil {
		return notUnderstood("no flatfile table")
	}
	lookup, err := s.describeLookup(items[1-main])
	if err != nil {
		return err
	}
	s.relations = make([]*relation, 2)
	s.relations[main], s.relations[1-main] = relationOf(items[main], s.table), lookup
	pair, err := s.takeEquality(left)
	if err != nil {
		return err
	}
	if err := s.checkOuterLoop(main); err != nil {
		return err
	}
	return s.loadLookup(items[1-main], lookup, pair, left)
}

// describeLookup returns the columns of a table that the SELECT may mention.
func (s *scope) describeLookup(item *ast.TableRef) (*relation, error) {
	database, isTable := s.databaseOf(item)
	if !isTable {
		return nil, notUnderstood("a join to what is no table")
	}
	mentioned := s.mentionedNames()
	name, t := item.Name.Name.Name, s.flatfile(item)
	if t != nil && (t.Size() == 0 || t.Size() > mostLookupBytes) {
		return nil, notUnderstood("a join of large files")
	}
	r := &relation{name: nameOf(item)}
	arguments := []cell.Value{cell.OfString(name), cell.OfString(database)}
	err := s.Conn.Each("SELECT name, type, hidden = 1 FROM pragma_table_xinfo(?, ?)", arguments, func(row []cell.Value) error {
		c := &column{Declared: schema.Declared{Name: row[0].String(), Affinity: schema.AffinityOf(row[1].String())}, place: -1}
		if !mentioned[lower(c.Name)] {
			return nil
		}
		// ANY has no affinity in a STRICT table, and the hidden columns of a virtual table may be its arguments.
		if strings.EqualFold(row[1].String(), "ANY") || row[2].Int() != 0 && (t == nil || lower(c.Name) == "_input") {
			return notUnderstood(c.Name)
		}
		c.Collation, _ = s.Conn.Collation(database, name, c.Name)
		r.columns = append(r.columns, c)
		return nil
	})
	return r, err
}

// takeEquality returns the two columns that the join is by, the left operand first.
func (s *scope) takeEquality(left bool) (pair [2]*column, err error) {
	item := s.core.From[1]
	if len(item.Using) == 1 {
		return [2]*column{s.relations[0].find(item.Using[0].Name), s.relations[1].find(item.Using[0].Name)}, nil
	}
	candidates := conjuncts(item.On)
	if !left {
		candidates, s.conditions = append(candidates, s.conditions...), nil
	}
	for i, x := range candidates {
		equality, ok := unparen(x).(*ast.BinaryExpr)
		if !ok || equality.Op != ast.OpEq {
			continue
		}
		pair = [2]*column{s.columnOf(equality.X), s.columnOf(equality.Y)}
		if pair[0] != nil && pair[1] != nil && (pair[0].place < 0) != (pair[1].place < 0) && (!left || len(candidates) == 1) {
			s.conditions = append(s.conditions, slices.Delete(candidates, i, i+1)...)
			return pair, nil
		}
	}
	return pair, notUnderstood("a join that is not by one equality")
}

// checkOuterLoop fails unless SQLite too would go through the table's rows in file
// order, on which the last bits of a sum depend.
func (s *scope) checkOuterLoop(main int) error {
	outermost := -1
	err := s.Conn.Each("EXPLAIN QUERY PLAN "+s.statement.sql, nil, func(row []cell.Value) error {
		_, loop, _ := strings.Cut(lower(row[3].String())+" ", " ")
		if outermost < 0 {
			outermost = slices.IndexFunc(s.relations, func(r *relation) bool { return strings.HasPrefix(loop, lower(r.name)+" ") })
		}
		return nil
	})
	if err == nil && outermost != main {
		return notUnderstood("a join in another order")
	}
	return err
}

// loadLookup reads the small table, and makes its columns expressions.
func (s *scope) loadLookup(item *ast.TableRef, r *relation, pair [2]*column, left bool) error {
	own, key := pair[0], pair[1]
	if own.place < 0 {
		own, key = key, own
	}
	domain, known := plan.CollationDomain(pair[0].Collation)
	if !known || own.place < schema.Hidden || (own.Affinity == "TEXT") != (key.Affinity == "TEXT") || key.Affinity == "BLOB" {
		return notUnderstood("a join that converts its keys")
	}
	rows, err := s.readLookup(item, r)
	if err != nil {
		return err
	}
	lookup, unique := exec.NewLookup(rows, plan.Key{Column: slices.Index(r.columns, key), Domain: domain})
	if !unique {
		return notUnderstood("a join to a key that recurs")
	}
	for i, c := range r.columns {
		c.Expr = lookup.Column(i, own.Expr)
	}
	if !left {
		s.joined = &exec.Not{X: &exec.IsNull{X: key.Expr}}
	}
	return s.use(own)
}

func (s *scope) readLookup(item *ast.TableRef, r *relation) (*cell.Block, error) {
	var names []string
	for _, c := range r.columns {
		names = append(names, schema.Name(c.Name))
	}
	rows := &cell.Block{}
	rows.Reset(len(names))
	err := s.Conn.Each("SELECT "+strings.Join(names, ", ")+" FROM "+s.statement.text(item.Name), nil, func(row []cell.Value) error {
		if len(rows.Rows) == mostLookupRows || len(rows.Arena) > mostLookupBytes {
			return notUnderstood("a join to a large table")
		}
		rows.Rows = append(rows.Rows, uint32(len(rows.Rows)))
		for i, v := range row {
			rows.Append(i, v)
			r.columns[i].class |= classOf(v)
		}
		return nil
	})
	return rows, err
}
