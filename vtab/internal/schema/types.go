package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

// typeNames lists the names of each family in SQLite, SQL Server, PostgreSQL
// and MySQL. Binary and structured types are kept as the text that they are.
var typeNames = [...]string{
	value.Text: "TEXT VARCHAR CHAR NVARCHAR NCHAR CHARACTER VARCHAR2 NVARCHAR2 BPCHAR STRING CLOB NTEXT CITEXT " +
		"TINYTEXT MEDIUMTEXT LONGTEXT SYSNAME UNIQUEIDENTIFIER UUID XML JSON JSONB ENUM SET INET CIDR MACADDR " +
		"INTERVAL HIERARCHYID GEOGRAPHY GEOMETRY POINT SQL_VARIANT ROWVERSION TSVECTOR HSTORE " +
		"BINARY VARBINARY VARBIT BYTEA IMAGE BLOB TINYBLOB MEDIUMBLOB LONGBLOB",
	value.Integer: "INTEGER INT BIGINT SMALLINT TINYINT MEDIUMINT INT1 INT2 INT3 INT4 INT8 " +
		"SERIAL BIGSERIAL SMALLSERIAL SERIAL2 SERIAL4 SERIAL8 YEAR",
	value.Real:     "REAL FLOAT DOUBLE FLOAT4 FLOAT8",
	value.Decimal:  "DECIMAL NUMERIC DEC NUMBER",
	value.Money:    "MONEY SMALLMONEY",
	value.Boolean:  "BOOLEAN BOOL BIT",
	value.Date:     "DATE",
	value.Time:     "TIME TIMETZ",
	value.DateTime: "DATETIME TIMESTAMP DATETIME2 SMALLDATETIME DATETIMEOFFSET TIMESTAMPTZ",
}

// integerBits holds the widths of the integer types that are held to a range.
var integerBits = map[string]int{
	"TINYINT": 8, "INT1": 8,
	"SMALLINT": 16, "INT2": 16, "SMALLSERIAL": 16, "SERIAL2": 16,
	"MEDIUMINT": 24, "INT3": 24,
}

// syntaxes holds the text types whose values must have a certain form.
var syntaxes = map[string]value.Syntax{
	"UUID": value.UUID, "UNIQUEIDENTIFIER": value.UUID,
	"JSON": value.JSON, "JSONB": value.JSON,
}

// zonedTypes lists the types whose names imply WITH TIME ZONE.
var zonedTypes = []string{"TIMESTAMPTZ", "TIMETZ", "DATETIMEOFFSET"}

func classOf(name string) (value.Class, bool) {
	name = " " + strings.ToUpper(name) + " "
	i := slices.IndexFunc(typeNames[:], func(names string) bool { return strings.Contains(" "+names+" ", name) })
	return value.Class(max(i, 0)), i >= 0 && strings.Count(name, " ") == 2
}

// IsType reports whether text is a type that a column can be declared with.
func IsType(text string) bool {
	p, err := newParser(text)
	if err != nil || p.done() {
		return false
	}
	_, err = new(Column).parseType(p)
	return err == nil && p.done()
}

// parseType reads a type, and returns the members of an ENUM.
func (c *Column) parseType(p *parser) (members []string, err error) {
	p.accept("NATIONAL")
	first, qualified := p.peek(), p.ahead(1).is(".")
	name := strings.ToUpper(p.name())
	class, known := classOf(name)
	// A type of the user's own, or SQL Server's [timestamp], which is a row version.
	if qualified && !known || name == "TIMESTAMP" && p.source[first.from] == '[' {
		name, class, known = "TEXT", value.Text, true
	}
	if !known {
		return nil, fmt.Errorf("unknown type %q; did you mean %s?", name, nearest(name, strings.Fields(strings.Join(typeNames[:], " "))))
	}
	c.Type, c.TypeName = value.Type{Class: class, Syntax: syntaxes[name]}, name
	c.WithTimeZone = slices.Contains(zonedTypes, name)
	if p.accept("PRECISION", "VARYING") && name == "BIT" {
		c.Class, c.TypeName = value.Text, "TEXT"
	}
	var sizes []int
	for _, item := range p.group().items() {
		t := item.next()
		switch size, err := strconv.Atoi(t.text); {
		case name == "ENUM" && t.kind == str:
			members = append(members, t.text)
		case err == nil && t.kind == number:
			sizes = append(sizes, size)
		case t.kind == symbol || t.kind == number:
			return nil, fmt.Errorf("type %s has a size that is not a whole number", name)
		}
	}
	if err := c.parseModifiers(p); err != nil {
		return nil, err
	}
	for t := p.peek(); t.kind == quotedName && p.source[t.from] == '[' || t.is("ARRAY"); t = p.peek() {
		p.next() // a PostgreSQL array
		c.Type, c.TypeName, c.WithTimeZone, sizes = value.Type{}, "TEXT", false, nil
	}
	if err := c.setSize(sizes); err != nil {
		return nil, err
	}
	c.setRange()
	return members, nil
}

// parseModifiers reads the words that may follow a type's name and size.
func (c *Column) parseModifiers(p *parser) error {
	for {
		switch {
		case p.accept("WITH TIME ZONE", "WITH LOCAL TIME ZONE"):
			c.WithTimeZone = c.Class == value.Time || c.Class == value.DateTime
		case p.accept("UNSIGNED"):
			c.Unsigned = c.Class.IsNumber()
		case p.accept("OR REAL"):
			if c.Class != value.Integer {
				return errors.New("OR REAL is for an INTEGER")
			}
			c.Fractions = true
		case p.accept("WITHOUT TIME ZONE", "SIGNED"):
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
		if c.Size = sizes[0]; len(sizes) > 1 {
			c.Scale = sizes[1]
		}
		if c.Size < 1 || c.Scale > c.Size {
			return fmt.Errorf("%s(%d,%d) has no room for its digits", c.TypeName, c.Size, c.Scale)
		}
		c.TypeName = fmt.Sprintf("%s(%d,%d)", c.TypeName, c.Size, c.Scale)
	case strings.Contains(c.TypeName, "CHAR") || c.TypeName == "TEXT" && c.Class == value.Text:
		if c.Size = sizes[0]; c.Size < 1 {
			return fmt.Errorf("%s(0) has no room for text", c.TypeName)
		}
		c.TypeName = fmt.Sprintf("%s(%d)", c.TypeName, c.Size)
	case c.TypeName == "BIT" && sizes[0] > 1:
		c.Class, c.TypeName = value.Text, "TEXT"
	}
	return nil
}

// collationOf returns SQLite's nearest collation to one of another database.
// An unknown name is left for SQLite to find or refuse.
func collationOf(name string) string {
	upper := strings.ToUpper(name)
	switch {
	case upper == "NOCASE" || strings.Contains(upper+"_", "_CI_"):
		return "NOCASE"
	case upper == "RTRIM":
		return upper
	case slices.Contains([]string{"BINARY", "C", "POSIX", "DEFAULT"}, upper) || strings.ContainsAny(upper, "_-."):
		return ""
	}
	return name
}
