package schema

import (
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// typeNames lists the names of each family in SQLite, SQL Server, PostgreSQL,
// MySQL and Oracle. Binary and structured types are kept as the text that they are.
var typeNames = [...]string{
	value.Text: "TEXT VARCHAR CHAR NVARCHAR NCHAR CHARACTER VARCHAR2 NVARCHAR2 BPCHAR STRING CLOB NTEXT CITEXT " +
		"TINYTEXT MEDIUMTEXT LONGTEXT SYSNAME UNIQUEIDENTIFIER UUID XML JSON JSONB ENUM SET INET CIDR MACADDR " +
		"INTERVAL HIERARCHYID GEOGRAPHY GEOMETRY POINT SQL_VARIANT ROWVERSION TSVECTOR HSTORE " +
		"INT4RANGE INT8RANGE NUMRANGE TSRANGE TSTZRANGE DATERANGE INT4MULTIRANGE INT8MULTIRANGE NUMMULTIRANGE " +
		"TSMULTIRANGE TSTZMULTIRANGE DATEMULTIRANGE TSQUERY JSONPATH MACADDR8 INET4 INET6 LTREE VECTOR PG_LSN REGCLASS NAME " +
		"LINE LSEG BOX PATH POLYGON CIRCLE LINESTRING MULTIPOINT MULTILINESTRING MULTIPOLYGON GEOMETRYCOLLECTION GEOMCOLLECTION " +
		"NCLOB LONG RAW BFILE ROWID UROWID XMLTYPE " +
		"BINARY VARBINARY VARBIT BYTEA IMAGE BLOB TINYBLOB MEDIUMBLOB LONGBLOB",
	value.Integer: "INTEGER INT BIGINT SMALLINT TINYINT MEDIUMINT INT1 INT2 INT3 INT4 INT8 " +
		"SERIAL BIGSERIAL SMALLSERIAL SERIAL2 SERIAL4 SERIAL8 YEAR OID",
	value.Real:     "REAL FLOAT DOUBLE FLOAT4 FLOAT8 BINARY_FLOAT BINARY_DOUBLE",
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
	p, err := sqltext.NewParser(text)
	if err != nil || p.Done() {
		return false
	}
	_, err = new(Column).parseType(p)
	return err == nil && p.Done()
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
