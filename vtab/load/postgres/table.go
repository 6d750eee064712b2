package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/load"
)

// table is what the catalog says of a table.
type table struct {
	tableName
	exists      bool
	oid         string
	rowSecurity bool      // it has policies for this user, so COPY cannot fill it
	hasTriggers bool      // that a user made
	columns     []*column // that take values
}

// column is a column of a table.
type column struct {
	place      int // among the table's columns
	name       string
	declared   string // its type, as SQL
	defaultSQL string
	notNull    bool
	key        bool // it is part of the primary key
	identity   bool // it is GENERATED ALWAYS AS IDENTITY, so it cannot be updated

	// These describe the type that is under any domains.
	base     string // as SQL, without its modifier
	modifier int    // its length or precision as the server encodes them, or -1
	isEnum   bool
	isDomain bool

	zoneOpen bool // this load made it, and its first value decides whether it has a time zone
}

// columnsQuery follows each domain down to its base type.
const columnsQuery = `
	WITH RECURSIVE layers AS (
		SELECT attnum, atttypid AS type, atttypmod AS modifier, attnotnull AS required, pg_get_expr(adbin, adrelid) AS fallback
		FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
		WHERE attrelid = $1 AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		UNION ALL
		SELECT attnum, typbasetype, typtypmod, required OR typnotnull, coalesce(fallback, pg_get_expr(typdefaultbin, 0))
		FROM layers JOIN pg_type t ON t.oid = type WHERE typtype = 'd'
	)
	SELECT attname, format_type(atttypid, atttypmod), fallback, required,
		EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p' AND a.attnum = ANY (conkey)),
		attidentity = 'a', format_type(type, -1), modifier, typtype = 'e', type <> atttypid
	FROM layers JOIN pg_type t ON t.oid = type AND typtype <> 'd'
	JOIN pg_attribute a ON attrelid = $1 AND a.attnum = layers.attnum
	ORDER BY a.attnum`

// readTable looks up a table, which need not exist.
func (c *connection) readTable(name tableName) (*table, error) {
	const query = `
		SELECT c.oid, relkind IN ('r', 'p'), row_security_active(c.oid),
			EXISTS (SELECT FROM pg_trigger WHERE NOT tgisinternal
				AND (tgrelid = c.oid OR tgrelid IN (SELECT relid FROM pg_partition_tree(c.oid))))
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname = $1 AND relname = $2`
	t := &table{tableName: name}
	rows, err := c.query(query, name.schema, name.name)
	if err != nil || len(rows) == 0 {
		return t, err
	}
	if rows[0][1] != "t" {
		return nil, fmt.Errorf("%s is not an ordinary table; name another with --into", name.sql())
	}
	t.exists, t.oid = true, rows[0][0]
	t.rowSecurity, t.hasTriggers = rows[0][2] == "t", rows[0][3] == "t"
	rows, err = c.query(columnsQuery, t.oid)
	for i, row := range rows {
		t.columns = append(t.columns, &column{
			place: i, name: row[0], declared: row[1], defaultSQL: row[2], notNull: row[3] == "t", key: row[4] == "t",
			identity: row[5] == "t", base: row[6], modifier: int(integer(row[7])), isEnum: row[8] == "t", isDomain: row[9] == "t",
		})
	}
	return t, err
}

// column returns the column with a name, or nil.
func (t *table) column(name string) *column {
	i := slices.IndexFunc(t.columns, func(c *column) bool { return c.name == name })
	if i < 0 {
		return nil
	}
	return t.columns[i]
}

// The base types that have rules of their own, as the server spells them.
const (
	typeSmallint    = "smallint"
	typeInteger     = "integer"
	typeBigint      = "bigint"
	typeReal        = "real"
	typeDouble      = "double precision"
	typeNumeric     = "numeric"
	typeMoney       = "money"
	typeBoolean     = "boolean"
	typeDate        = "date"
	typeTime        = "time without time zone"
	typeTimeTZ      = "time with time zone"
	typeTimestamp   = "timestamp without time zone"
	typeTimestampTZ = "timestamp with time zone"
	typeUUID        = "uuid"
	typeJSON        = "json"
	typeJSONB       = "jsonb"
	typeText        = "text"
	typeVarchar     = "character varying"
	typeChar        = "bpchar"
)

// modifierHeader is added to the modifier of a character or numeric type.
const modifierHeader = 4

// digits returns the precision and the scale of a numeric column that has a modifier.
func (c *column) digits() (precision, scale int) {
	packed := c.modifier - modifierHeader
	const signBit = 1 << 10 // of the scale's 11 bits
	return packed >> 16, (packed&(2*signBit-1) ^ signBit) - signBit
}

// readAs returns the type of a flatfile table that reads values for the column.
func (c *column) readAs() string {
	switch c.base {
	case typeSmallint, typeInteger, typeBigint, typeReal, typeDouble, typeBoolean, typeDate, typeUUID, typeJSON, typeJSONB:
		return strings.ToUpper(c.base)
	case typeTime, typeTimeTZ:
		return "TIME"
	case typeTimestamp, typeTimestampTZ:
		return "TIMESTAMP"
	case typeMoney:
		return "MONEY EXACT"
	case typeNumeric:
		precision, scale := c.digits()
		if c.modifier < 0 || scale < 0 || scale > precision {
			return "NUMERIC EXACT"
		}
		return fmt.Sprintf("NUMERIC(%d,%d) EXACT", precision, scale)
	case typeVarchar, typeChar:
		if c.modifier >= 0 {
			return fmt.Sprintf("VARCHAR(%d)", c.modifier-modifierHeader)
		}
	}
	return "TEXT"
}

func (c *column) describe() load.TableColumn {
	described := load.TableColumn{Name: c.name, Type: c.declared, ReadAs: c.readAs(), NotNull: c.notNull, Key: c.key}
	described.ExactDecimals = true
	// A default that a flatfile table cannot read, such as 'infinity', is left to the server.
	if _, err := schema.ParseColumns("c " + described.ReadAs + " DEFAULT (" + c.defaultSQL + ")"); err == nil {
		described.Default = c.defaultSQL
	}
	return described
}
