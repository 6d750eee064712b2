package translate

import (
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Dialect is the database that a piece of SQL was written for.
type Dialect uint8

// The dialects.
const (
	SQLite Dialect = iota
	PostgreSQL
	SQLServer
	MySQL
	Oracle
)

// String returns the name of the database.
func (d Dialect) String() string {
	return [...]string{"SQLite", "PostgreSQL", "SQL Server", "MySQL", "Oracle"}[d]
}

// Detect tells the dialect of column definitions by syntax that SQLite lacks.
// Type names do not count: a flatfile table takes those of every database.
func Detect(p sqltext.Parser) Dialect {
	for ; !p.Done(); p.Next() {
		t, next := p.Peek(), p.Ahead(1)
		switch {
		case p.At(": :", "ARRAY [", "~ ~"), t.Is("ILIKE") && next.Kind == sqltext.Text:
			return PostgreSQL
		case isBracketed(&p, t) && isBracketed(&p, next) && t.Text != "": // [id] [int]
			return SQLServer
		case p.At("NOT FOR REPLICATION"):
			return SQLServer
		case isCharsetPrefix(&p), p.At("AUTO_INCREMENT"):
			return MySQL
		case p.At("NOT NULL ENABLE", ") ENABLE"):
			return Oracle
		}
	}
	return SQLite
}

func isBracketed(p *sqltext.Parser, t sqltext.Token) bool {
	return t.Kind == sqltext.QuotedName && p.Source[t.From] == '['
}

// isCharsetPrefix reports whether MySQL's _utf8mb4'text' comes next.
func isCharsetPrefix(p *sqltext.Parser) bool {
	t, next := p.Peek(), p.Ahead(1)
	return t.Kind == sqltext.Word && t.Text[0] == '_' && next.Kind == sqltext.Text && next.From == t.To
}

// signs lists what gives away each dialect in a CREATE TABLE and its script.
var signs = []struct {
	dialect  Dialect
	phrases  []string // anywhere
	types    []string // as the type of a column
	prefixes []string // before a dot
}{
	{SQLite, []string{"AUTOINCREMENT", "WITHOUT ROWID", ") STRICT"}, nil, nil},
	{SQLServer, []string{") GO", "; GO", "GO ALTER", "KEY CLUSTERED", "KEY NONCLUSTERED", "( max )", "WITH NOCHECK",
		"NOCHECK CONSTRAINT", "getdate ("},
		[]string{"DATETIME2", "DATETIMEOFFSET", "SMALLDATETIME", "SMALLMONEY", "UNIQUEIDENTIFIER", "INT IDENTITY", "BIGINT IDENTITY"},
		[]string{"dbo"}},
	{MySQL, []string{") ENGINE", "DEFAULT CHARSET", "UNIQUE KEY"}, []string{"ENUM", "LONGTEXT", "MEDIUMTEXT", "TINYTEXT"}, nil},
	{Oracle, []string{"SEGMENT CREATION", "PCTFREE"}, []string{"VARCHAR2", "NVARCHAR2", "NUMBER ("}, nil},
	{PostgreSQL, []string{"ALTER TABLE ONLY", "OWNER TO", "TIME ZONE", "AS IDENTITY", "CHARACTER VARYING"},
		[]string{"SERIAL", "BIGSERIAL", "SMALLSERIAL", "TIMESTAMPTZ", "JSONB", "BYTEA", "INT4", "FLOAT8", "BPCHAR", "CITEXT"},
		[]string{"public", "pg_catalog"}},
}

// DetectScript tells the dialect of a script, given the column list of the
// table that it creates.
func DetectScript(script, columns sqltext.Parser) Dialect {
	if dialect := Detect(columns); dialect != SQLite {
		return dialect
	}
	items := columns.Items()
	for _, item := range items {
		item.Next() // the column's name
	}
	for _, sign := range signs {
		hasType := func(item *sqltext.Parser) bool { return item.At(sign.types...) }
		if slices.ContainsFunc(items, hasType) {
			return sign.dialect
		}
		for p := script; !p.Done(); p.Next() {
			if p.At(sign.phrases...) || p.Ahead(1).Is(".") && slices.Contains(sign.prefixes, p.Peek().Text) {
				return sign.dialect
			}
		}
	}
	return Detect(script)
}

// isForSQLite reports whether an expression has something that only SQLite has.
func isForSQLite(p sqltext.Parser) bool {
	for ; !p.Done(); p.Next() {
		if p.At("GLOB", "= =", "COLLATE NOCASE", "COLLATE BINARY", "typeof (", "strftime (", "julianday (", "unixepoch (", "datetime (") {
			return true
		}
		if p.At("date (") && p.Ahead(2).Kind == sqltext.Text && p.Ahead(2).Text == "now" {
			return true
		}
	}
	return false
}

// guess tells the dialect of an expression in a table that shows none, by what
// would be an error or a mistake in SQLite.
func guess(p sqltext.Parser, columns Columns) Dialect {
	for ahead := p; !ahead.Done(); ahead.Next() {
		t := ahead.Peek()
		isNational := t.Kind == sqltext.Text && p.Source[t.From] != '\'' // N'text'
		switch {
		case isNational, ahead.At("len (", "getdate (", "datediff ( day", "dateadd ("):
			return SQLServer
		case ahead.At("char_length (", "character_length (", "btrim (", "now (", "extract (", "= ANY (", "> ALL ("):
			return PostgreSQL
		case ahead.At("~ *", "! ~", "regexp_like ("), t.Is("~") && ahead.Ahead(1).Kind == sqltext.Text:
			return PostgreSQL
		case t.Is("RLIKE") && ahead.Ahead(1).Kind == sqltext.Text:
			return MySQL
		}
	}
	switch {
	case hasBracketPattern(p):
		return SQLServer
	case hasDateArithmetic(p, columns):
		return PostgreSQL
	}
	return SQLite
}

// hasDateArithmetic reports whether an expression subtracts dates, or adds to
// the present. SQLite would compute with the year alone, which nobody means.
func hasDateArithmetic(p sqltext.Parser, columns Columns) bool {
	isDate := func(t sqltext.Token) bool {
		column, found := columns(t.Text)
		return found && t.Kind != sqltext.Text && column.Type.Class.IsTemporal() || t.Is("CURRENT_DATE")
	}
	for ; !p.Done(); p.Next() {
		if p.At("CURRENT_DATE +", "CURRENT_DATE -") || p.Ahead(1).Is("-") && isDate(p.Peek()) && isDate(p.Ahead(2)) {
			return true
		}
		if p.At("+ INTERVAL", "- INTERVAL") && p.Ahead(2).Kind == sqltext.Text {
			return true
		}
	}
	return false
}

// hasBracketPattern reports whether an expression is like [code] LIKE '[A-Z]%'.
func hasBracketPattern(p sqltext.Parser) bool {
	for !p.Done() {
		if isBracketed(&p, p.Next()) && p.Accept("LIKE", "NOT LIKE") && strings.Contains(p.Peek().Text, "[") {
			return true
		}
	}
	return false
}
