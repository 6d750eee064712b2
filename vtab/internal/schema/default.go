package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/translate"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Literal is the DEFAULT of a column.
type Literal struct {
	SQL   string
	Value cell.Value

	written string // as it was given, to be read again if the column gets another type
}

// parseDefault reads a DEFAULT. One that is not a literal, such as now(), is the
// target database's to compute, and is passed over.
func (c *Column) parseDefault(p *sqltext.Parser) error {
	text, isLiteral := parseOperand(p)
	for p.Accept("+", "-", "*", "/", "| |", "AT TIME ZONE") {
		parseOperand(p)
		isLiteral = false
	}
	if !isLiteral {
		return nil
	}
	return c.setDefault(text)
}

// parseOperand consumes a literal, a name, a call or a part in parentheses. It
// returns the text of a literal.
func parseOperand(p *sqltext.Parser) (text string, isLiteral bool) {
	defer skipCasts(p)
	if p.At("(") { // SQL Server writes ((0))
		inside := p.Group()
		text, isLiteral = parseOperand(inside)
		return text, isLiteral && inside.Done()
	}
	sign := ""
	if p.At("-", "+") {
		sign = p.Next().Text
	}
	if p.Ahead(1).Kind == sqltext.Text {
		// A word before a string says what it holds: b'0', _utf8mb4'a', DATE '2024-01-31'.
		if p.At("b", "DATE", "TIME", "TIMESTAMP") || p.Peek().Kind == sqltext.Word && p.Peek().Text[0] == '_' {
			p.Next()
		} else if p.Accept("INTERVAL", "x") {
			p.Next()
			p.Accept("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND")
			return "", false
		}
	}
	t := p.Peek()
	if t.Kind == sqltext.Text || t.Kind == sqltext.Number || p.At("true", "false") {
		return sign + p.Next().Text, true
	}
	p.Accept("NEXT VALUE FOR")
	p.Name()
	if p.At("(", "[") {
		p.Skip()
	}
	return "", false
}

func (c *Column) setDefault(text string) error {
	if c.Class != value.Text && (text == "" || strings.HasPrefix(text, "0000-00-00")) {
		return nil // how MySQL says that there is no value
	}
	var arena []byte
	parser := value.Parser{Type: c.Type, Mark: value.Point}
	// These limits are for the file's values. A stored table whose default is
	// outside them must still open.
	parser.Range = nil
	parser.Unsigned = false
	parser.Syntax = value.AnyText
	parser.AnyUnit = c.AnyUnit || c.Class == value.Money
	v, fault := parser.Parse([]byte(text), &arena)
	if fault != value.OK {
		parser.Format = nil
		v, fault = parser.Parse([]byte(text), &arena)
	}
	if fault != value.OK {
		return fmt.Errorf("DEFAULT %s does not fit %s", String(text), c.TypeName)
	}
	c.Default = &Literal{Value: v, written: text}
	switch v.Kind {
	case cell.Integer:
		c.Default.SQL = strconv.FormatInt(v.Int(), 10)
	case cell.Real:
		c.Default.SQL = strconv.FormatFloat(v.Real(), 'g', -1, 64)
	default:
		c.Default.SQL = String(v.String())
	}
	return nil
}

// skipCasts passes over PostgreSQL's ::type.
func skipCasts(p *sqltext.Parser) {
	for p.Accept(": :") {
		translate.ParseType(p)
	}
}
