package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// userType stands for a type of the user's own, such as a PostgreSQL enum.
const userType = "USER-DEFINED"

// parseType reads a type, and returns the members of an ENUM.
func (c *Column) parseType(p *sqltext.Parser) ([]string, error) {
	if err := c.parseTypeName(p); err != nil {
		return nil, err
	}
	sizes, members, err := parseTypeArguments(p.Group(), c.TypeName)
	if err != nil {
		return nil, err
	}
	if err := c.parseModifiers(p); err != nil {
		return nil, err
	}
	for p.At("ARRAY", "[") || isBracketed(p) {
		p.Skip() // a PostgreSQL array
		c.Type = value.Type{}
		c.TypeName = "TEXT"
		c.declaredType = "ARRAY"
		c.WithTimeZone = false
		sizes = nil
	}
	if err := c.setSize(sizes); err != nil {
		return nil, err
	}
	c.setRange()
	return members, nil
}

// isBracketed reports whether the next token is like [this].
func isBracketed(p *sqltext.Parser) bool {
	return p.Peek().Kind == sqltext.QuotedName && p.Source[p.Peek().From] == '['
}

func (c *Column) parseTypeName(p *sqltext.Parser) error {
	p.Accept("NATIONAL")
	bracketed, qualified := isBracketed(p), p.Ahead(1).Is(".")
	name := strings.ToUpper(p.Name())
	class, known := classOf(name)
	c.declaredType = ""
	switch {
	case qualified && !known:
		name = "TEXT"
		class = value.Text
		c.declaredType = userType
	case bracketed && name == "TIMESTAMP": // in SQL Server, a row version
		name = "TEXT"
		class = value.Text
		c.declaredType = "ROWVERSION"
	case !known:
		allNames := strings.Fields(strings.Join(typeNames[:], " "))
		return fmt.Errorf("unknown type %q; did you mean %s?", name, nearest(name, allNames))
	case name == "LONG":
		p.Accept("RAW", "VARCHAR", "VARBINARY")
	case name == "INTERVAL":
		for p.Accept("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND", "TO") {
			p.Group()
		}
	case p.Accept("VARYING"):
		c.declaredType = "VARCHAR"
		if name == "BIT" {
			name, class = "TEXT", value.Text
		}
	default:
		p.Accept("PRECISION")
	}
	c.Type = value.Type{Class: class, Syntax: syntaxes[name]}
	c.TypeName = name
	c.WithTimeZone = slices.Contains(zonedTypes, name)
	return nil
}

// parseTypeArguments reads what stands in parentheses after a type's name.
func parseTypeArguments(p *sqltext.Parser, name string) (sizes []int, members []string, err error) {
	const oracleDigits = 38
	items := p.Items()
	for _, item := range items {
		// A negative scale, as in NUMBER(5,-2), counts digits before the point.
		negativeScale := len(sizes) == 1 && item.Accept("-")
		t := item.Next()
		size, err := strconv.Atoi(t.Text)
		isSize := err == nil && t.Kind == sqltext.Number
		switch {
		case name == "ENUM" && t.Kind == sqltext.Text:
			members = append(members, t.Text)
		case name == "NUMBER" && t.Is("*"):
			if len(items) > 1 { // NUMBER(*) alone has no limit
				sizes = append(sizes, oracleDigits)
			}
		case isSize && negativeScale:
			sizes[0] += size
		case isSize:
			sizes = append(sizes, size)
		case t.Kind == sqltext.Symbol || t.Kind == sqltext.Number:
			return nil, nil, fmt.Errorf("type %s has a size that is not a whole number", name)
		}
	}
	return sizes, members, nil
}

// parseModifiers reads the words that may follow a type's name and size.
func (c *Column) parseModifiers(p *sqltext.Parser) error {
	for {
		switch {
		case p.Accept("WITH TIME ZONE", "WITH LOCAL TIME ZONE"):
			c.WithTimeZone = c.Class == value.Time || c.Class == value.DateTime
		case p.Accept("UNSIGNED"):
			c.Unsigned = c.Class.IsNumber()
		case p.Accept("OR REAL"):
			if c.Class != value.Integer {
				return errors.New("OR REAL is for an INTEGER")
			}
			c.Fractions = true
		case p.Accept("WITHOUT TIME ZONE", "SIGNED"):
		default:
			return nil
		}
	}
}

// setRange gives a small integer type its range, and an unsigned type its full name.
func (c *Column) setRange() {
	if bits, ok := integerBits[c.TypeName]; ok {
		c.Range = &value.Range{Min: -1 << (bits - 1), Max: 1<<(bits-1) - 1}
		// TINYINT is signed in MySQL and unsigned in SQL Server, so it takes both.
		if c.Unsigned || bits == 8 {
			c.Range.Max = 1<<bits - 1
		}
		if c.Unsigned {
			c.Range.Min = 0
		}
	}
	if c.Unsigned {
		c.TypeName += " UNSIGNED"
	}
}

func (c *Column) setSize(sizes []int) error {
	switch {
	case len(sizes) == 0:
	case c.Class == value.Decimal || c.Class == value.Money:
		c.Size = sizes[0]
		if len(sizes) > 1 {
			c.Scale = sizes[1]
		}
		if c.Size < 1 || c.Scale > c.Size {
			return fmt.Errorf("%s(%d,%d) has no room for its digits", c.TypeName, c.Size, c.Scale)
		}
		c.TypeName = fmt.Sprintf("%s(%d,%d)", c.TypeName, c.Size, c.Scale)
	case strings.Contains(c.TypeName, "CHAR") || c.TypeName == "TEXT" && c.Class == value.Text:
		c.Size = sizes[0]
		if c.Size < 1 {
			return fmt.Errorf("%s(0) has no room for text", c.TypeName)
		}
		c.TypeName = fmt.Sprintf("%s(%d)", c.TypeName, c.Size)
	case c.TypeName == "BIT" && sizes[0] > 1:
		c.Class = value.Text
		c.TypeName = "TEXT"
	}
	return nil
}
