package rewrite

import (
	"fmt"
	"slices"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// question is an expression as a query over a table of its inputs.
type question struct {
	*compiler
	columns   []*column
	inputs    []exec.Input
	arguments []cell.Value // the statement's, and then the readings of the clock
}

// ask compiles an expression that SQLite evaluates, within a format such as "NOT (%s)".
func (c *compiler) ask(x ast.Expr, format string, result class) (operand, error) {
	q := &question{compiler: c, arguments: slices.Clone(c.arguments)}
	text, err := q.translate(x, exec.Input{})
	if err != nil {
		return operand{}, err
	}
	declared := make([]schema.Declared, len(q.columns))
	for i, column := range q.columns {
		declared[i] = column.Declared
	}
	sql := "SELECT " + fmt.Sprintf(format, text) + " FROM inputs"
	newOracle := func() (exec.Oracle, error) { return newOracle(c.Connect, declared, sql, q.arguments) }
	return operand{Expr: &exec.Ask{Inputs: q.inputs, NewOracle: newOracle}, class: result}, nil
}

// translate returns an expression's text with the names of the inputs in place of
// the columns. If it is a column, use says how much of it matters.
func (q *question) translate(x ast.Expr, use exec.Input) (string, error) {
	x = q.resolve(x)
	if column := q.columnOf(x); column != nil {
		return q.input(column, use)
	}
	operands, ok := operandsOf(x)
	uses := make([]exec.Input, len(operands))
	switch x := x.(type) {
	case *ast.Ident, *ast.QualifiedRef:
		ok = isTruthWord(x) // or else it is of an outer query, or the rowid
	case *ast.Literal:
		if x.Kind >= ast.LitCurrentDate {
			return q.readClock(x)
		}
	case *ast.LikeExpr:
		ok = lower(x.Op.Name) != "match"
	case *ast.FuncCall:
		if isDateFunction(x) && q.isConstant(x) {
			return q.readClock(x)
		}
		ok = q.isPure(x) && (!isDateFunction(x) || !slices.ContainsFunc(x.Args, isNow))
		if argument, length, ofTimestamp := prefixUsed(x); length > 0 {
			uses[argument] = exec.Input{Prefix: length, Timestamp: ofTimestamp}
		}
	}
	if !ok {
		return "", notUnderstood(q.statement.text(x))
	}
	var edits []edit
	for i, operand := range operands {
		text, err := q.translate(operand, uses[i])
		if err != nil {
			return "", err
		}
		edits = append(edits, replace(operand, "("+text+")"))
	}
	return q.statement.text(x, edits...), nil
}

func isNow(x ast.Expr) bool {
	text, _ := stringLiteral(x)
	return lower(text) == "now"
}

// readClock puts a parameter in place of a constant that may be the time, which all rows must agree on.
func (q *question) readClock(x ast.Expr) (string, error) {
	now, err := q.evaluate(x)
	q.arguments = append(q.arguments, now)
	return fmt.Sprint("?", len(q.arguments)), err
}

// input makes a column one of the inputs, and returns its name there.
func (q *question) input(c *column, use exec.Input) (string, error) {
	compiled, err := q.column(c)
	if err != nil {
		return "", err
	}
	if use.Timestamp && !c.timestamp {
		use = exec.Input{}
	}
	use.Expr = compiled.Expr
	i := slices.Index(q.columns, c)
	if i < 0 {
		i = len(q.columns)
		q.columns, q.inputs = append(q.columns, c), append(q.inputs, use)
	}
	// Of several uses, the one that needs the most decides.
	if earlier := &q.inputs[i]; min(earlier.Prefix, use.Prefix) == 0 || earlier.Timestamp != use.Timestamp {
		earlier.Prefix = 0
	} else {
		earlier.Prefix = max(earlier.Prefix, use.Prefix)
	}
	return resultName(i), nil
}

// oracle has SQLite evaluate an expression, on a connection of its own so that each
// worker can have one. It runs one query for each block of inputs.
type oracle struct {
	conn   *modernc.Conn
	query  *modernc.Stmt
	inputs *cell.Block
}

func newOracle(connect func() (*modernc.Conn, error), columns []schema.Declared, sql string, arguments []cell.Value) (exec.Oracle, error) {
	conn, err := connect()
	if err != nil {
		return nil, err
	}
	o := &oracle{conn: conn}
	inputs := &resultTable{columns: columns, open: func() exec.Reader { return &oneBlock{block: *o.inputs} }}
	if err = inputs.install(conn, "inputs"); err == nil {
		o.query, err = prepare(conn, sql, arguments)
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return o, nil
}

func (o *oracle) Answer(inputs *cell.Block, give func(cell.Value)) error {
	o.inputs = inputs
	return o.query.Each(nil, func(row []cell.Value) error {
		give(row[0])
		return nil
	})
}

func (o *oracle) Close() {
	o.query.Close()
	o.conn.Close()
}
