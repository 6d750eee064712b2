package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// groups builds the Grouping for a SELECT that has GROUP BY, aggregates or DISTINCT.
type groups struct {
	outer
	exec.Grouping
	compiler *compiler

	keys       []string // the signature of each key
	aggregates []string // and of each aggregate
}

// rewriteGroups computes the groups of a SELECT. Under distinct, its results are the keys.
func (run *Run) rewriteGroups(core selectCore, distinct bool) error {
	if distinct && core.Limit != nil && len(core.OrderBy) == 0 {
		return notUnderstood("a LIMIT that ends the scan early")
	}
	s, err := run.newScope(core, true)
	if err != nil {
		return err
	}
	g := &groups{outer: outer{scope: s}, compiler: &compiler{scope: s}}
	g.computed = g.aggregateOf
	if distinct {
		err = g.takeDistinctKeys()
	} else {
		err = g.takeKeys()
	}
	if err != nil {
		return err
	}
	if err := g.takeOuterParts(); err != nil {
		return err
	}
	if g.Query, err = s.query(false); err != nil {
		return err
	}
	result, err := g.compute()
	if err != nil {
		return err
	}
	return g.finish(len(g.Aggregates), len(result.Rows), func() exec.Reader { return &oneBlock{block: *result} })
}

func (g *groups) compute() (*cell.Block, error) {
	grouper := exec.NewGrouper(&g.Grouping, g.table.Limits().Budget)
	defer grouper.Close()
	if err := g.table.Feed(grouper.Request(), g.plan(), grouper.Add); err != nil {
		return nil, err
	}
	return grouper.Result()
}

// signature returns a text that two expressions share only if they are the same.
func (s *scope) signature(x ast.Expr) string {
	x = s.resolve(x)
	if c := s.columnOf(x); c != nil {
		return fmt.Sprintf("%p", c)
	}
	operands, _ := operandsOf(x)
	var edits []edit
	if call, ok := x.(*ast.FuncCall); ok {
		edits = append(edits, replace(call.Name, lower(call.Name.Name)))
	}
	for _, operand := range operands {
		edits = append(edits, replace(operand, "("+s.signature(operand)+")"))
	}
	return s.statement.text(x, edits...)
}

func (g *groups) addKey(x ast.Expr) error {
	key, err := g.compiler.compared(x)
	g.Keys, g.keys = append(g.Keys, exec.GroupKey{Operand: key}), append(g.keys, g.signature(x))
	return err
}

func (g *groups) takeKeys() error {
	for i, term := range g.core.GroupBy {
		x, err := g.resolveTerm(term, false)
		if err != nil {
			return err
		}
		if g.isConstant(x) {
			return notUnderstood("a key that may stand for a result")
		}
		if err := g.addKey(x); err != nil {
			return err
		}
		// SQLite gives the groups the directions of ORDER BY if that has as many
		// terms, whatever they are. It shows in the order of ties.
		if len(g.core.OrderBy) == len(g.core.GroupBy) {
			g.Keys[i].Descending = g.core.OrderBy[i].Order == ast.SortDesc
		}
	}
	return nil
}

func (g *groups) takeDistinctKeys() error {
	for _, result := range g.core.Columns {
		if _, isStar := result.Expr.(*ast.Star); !isStar {
			if err := g.addKey(result.Expr); err != nil {
				return err
			}
			continue
		}
		columns, err := g.expand()
		if err != nil {
			return err
		}
		for _, c := range columns {
			key, err := comparedOperand(c.operand, c.Collation)
			if err != nil {
				return err
			}
			g.Keys, g.keys = append(g.Keys, exec.GroupKey{Operand: key}), append(g.keys, fmt.Sprintf("%p", c))
		}
	}
	g.Unsorted = !g.isOrderedByKeys()
	for i := 0; !g.Unsorted && i < len(g.Keys); i++ {
		g.Keys[i].Descending = g.core.OrderBy[i].Order == ast.SortDesc
	}
	g.edits = append(g.edits, edit{g.core.Pos(), g.core.Columns[0].Pos(), "SELECT"})
	return nil
}

// isOrderedByKeys reports whether ORDER BY asks for the order that sorted groups have.
func (g *groups) isOrderedByKeys() bool {
	return len(g.keys) > 0 && slices.EqualFunc(g.core.OrderBy, g.keys, func(term *ast.OrderingTerm, key string) bool {
		x, err := g.resolveTerm(term.Expr, true)
		return err == nil && term.Nulls == ast.NullsDefault && !g.hasCollate(term.Expr) && g.signature(x) == key
	})
}

// takeOuterParts finds the aggregates and the bare columns, in the order in which SQLite does.
func (g *groups) takeOuterParts() (err error) {
	if err := g.rewriteResults(); err != nil {
		return err
	}
	if order := g.core.OrderBy; g.isOrderedByKeys() {
		g.edits = append(g.edits, edit{g.endOfClauses(), order[len(order)-1].End(), ""})
	} else if err := g.rewriteOrder(); err != nil {
		return err
	}
	if g.core.Having != nil {
		if err := g.rewrite(g.core.Having); err != nil {
			return err
		}
	}
	for _, c := range g.carried {
		g.Carried = append(g.Carried, c.Expr)
	}
	g.takeHaving()
	g.Chooser, err = g.chooser()
	return err
}

// aggregateOf returns the number of an aggregate call, or -1 for a scalar one.
func (g *groups) aggregateOf(call *ast.FuncCall) (int, error) {
	if call.Over != nil {
		return 0, notUnderstood("a window")
	}
	if !g.isAggregate(call) {
		return -1, nil
	}
	signature := g.signature(call)
	if known := slices.Index(g.aggregates, signature); known >= 0 {
		return known, nil
	}
	a, err := g.newAggregate(call)
	if err != nil || len(call.OrderBy) > 0 || g.hasCollate(call) {
		return 0, cmp.Or(err, notUnderstood("ORDER BY or COLLATE in an aggregate"))
	}
	a.Distinct = call.Distinct
	for _, x := range call.Args {
		argument, err := g.argument(x, call.Distinct)
		if err != nil {
			return 0, err
		}
		a.Arguments = append(a.Arguments, argument)
	}
	if call.Filter != nil {
		a.Filter, err = g.compiler.condition(call.Filter)
	}
	g.Aggregates, g.aggregates = append(g.Aggregates, a), append(g.aggregates, signature)
	return len(g.Aggregates) - 1, err
}

func (g *groups) argument(x ast.Expr, distinct bool) (exec.Operand, error) {
	// Lines have their numbers by the time that aggregates take them.
	if c := g.columnOf(x); c != nil && c.place == schema.Line && !distinct {
		return exec.Operand{Expr: c.Expr}, g.use(c)
	}
	return g.compiler.compared(x)
}

// chooser returns the aggregate whose row gives the bare columns, or nil for a group's
// first row. It is the last min or max; see https://sqlite.org/lang_select.html#bareagg.
func (g *groups) chooser() (last *exec.Aggregate, err error) {
	isBare := func(c *column) bool {
		return !slices.ContainsFunc(g.Keys, func(key exec.GroupKey) bool { return key.Expr == c.Expr && key.Exact })
	}
	if !slices.ContainsFunc(g.carried, isBare) {
		return nil, nil
	}
	seen := map[string]bool{}
	for i := range g.Aggregates {
		a := &g.Aggregates[i]
		if a.Function != exec.Min && a.Function != exec.Max {
			continue
		}
		// Two calls that differ so little may be one to SQLite, and then the last is another.
		loosely := lower(strings.Join(strings.FieldsFunc(g.aggregates[i], isPunctuation), ""))
		if a.Filter != nil || a.Distinct || seen[loosely] {
			return nil, notUnderstood("the row of a bare column")
		}
		seen[loosely], last = true, a
	}
	return last, nil
}

func isPunctuation(r rune) bool { return unicode.IsSpace(r) || r == '(' || r == ')' }

// takeHaving drops the groups that plainly fail HAVING before they are sorted. SQLite tests the rest.
func (g *groups) takeHaving() {
	c := &compiler{scope: g.scope, native: true}
	c.substitute = func(x ast.Expr) (operand, bool) {
		if column := g.columnOf(x); column != nil {
			place := slices.Index(g.carried, column)
			return operand{Expr: exec.Column(place), class: column.class}, place >= 0
		}
		number := slices.Index(g.aggregates, g.signature(x))
		if number < 0 {
			return operand{}, false
		}
		result := operand{Expr: exec.Column(len(g.carried) + number), class: anything}
		if g.Aggregates[number].Function <= exec.Average {
			result.class = numbers
		}
		return result, true
	}
	for _, x := range conjuncts(g.core.Having) {
		if condition, err := c.condition(x); err == nil {
			g.Having = append(g.Having, condition)
		}
	}
}
