package postgres

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Each value goes into a column of an existing table, both by COPY and through the stage.
func TestValues(t *testing.T) {
	const rejected = "rejected"
	tests := []struct{ declared, field, want string }{
		{"smallint", "-32768", "-32768"},
		{"smallint", "32768", rejected},
		{"integer", "2147483647", "2147483647"},
		{"integer", "2147483648", rejected},
		{"bigint", "-9223372036854775808", "-9223372036854775808"},
		{"real", "0.1", "0.1"},
		{"real", "16777217", rejected},
		{"real", "0.123456789", rejected},
		{"real", "1e39", rejected},
		{"double precision", "1e-300", "1e-300"},
		{"numeric", "-123456789012345678901234567890.000000000000000000001", "-123456789012345678901234567890.000000000000000000001"},
		{"numeric", "0", "0"},
		{"numeric", "0.00005", "0.00005"},
		{"numeric(5,2)", "999.99", "999.99"},
		{"numeric(5,2)", "1.005", rejected},
		{"numeric(2,-2)", "1200", "1200"},
		{"numeric(2,-2)", "1250", rejected},
		{"numeric(2,4)", "0.0012", "0.0012"},
		{"numeric(2,4)", "0.012", rejected},
		{"money", "1.5", "$1.50"},
		{"money", "1.505", rejected},
		{"boolean", "no", "f"},
		{"date", "0001-01-01", "0001-01-01"},
		{"date", "31 Dec 1999", "1999-12-31"},
		{"time", "23:59:59.999999", "23:59:59.999999"},
		{"time", "10:00:00.1234567", rejected},
		{"time", "10:00:00Z", rejected},
		{"timetz", "10:00:00+02:00", "08:00:00+00"},
		{"timetz", "10:00:00", rejected},
		{"timestamp", "1969-12-31 23:59:59.5", "1969-12-31 23:59:59.5"},
		{"timestamp", "2024-01-31", "2024-01-31 00:00:00"},
		{"timestamp", "2024-01-31T10:00:00Z", rejected},
		{"timestamp(0)", "2024-01-31 10:00:00.5", rejected},
		{"timestamptz(3)", "9999-12-31T10:00:00.123-01:00", "9999-12-31 11:00:00.123+00"},
		{"uuid", "{A0EEBC999C0B4EF8BB6D6BB9BD380A11}", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"},
		{"json", `"{""a"":1, ""a"":2}"`, `{"a":1, "a":2}`},
		{"jsonb", `"{""a"":{""a"":"":""}}"`, `{"a": {"a": ":"}}`},
		{"jsonb", `"{""a"":1, ""a"":2}"`, rejected},
		{"jsonb", `"[""\u0000""]"`, rejected},
		{"text", `\.`, `\.`},
		{"text", "\"a\n\\.\nb\"", "a\n\\.\nb"},
		{"text", "a\x00b", rejected},
		{"varchar(2)", "äö", "äö"},
		{"varchar(2)", `"ab "`, rejected},
		{"char(2)", "abc", rejected},
		{"name", strings.Repeat("n", 64), rejected},
		{"mood", "good", "good"},
		{"mood", "Good", rejected},
		{"price", "9.99", "9.99"},
		{"price", "-1", rejected},
		{"price", "1.001", rejected},
		{"inet", "10.0.0.1", "10.0.0.1"},
		{"inet", "10.0.0.256", rejected},
		{"int4range", `"[1,5)"`, "[1,5)"},
		{"numeric(3,1)[]", "{1.5}", "{1.5}"},
		{"numeric(3,1)[]", "{1.55}", rejected},
		{"varchar(2)[]", "{abc}", rejected},
		{"bit(3)", "101", "101"},
		{"bit(3)", "1", rejected},
		{"bytea", `\x00ff`, `\x00ff`},
	}
	f := newFixture(t, "CREATE TYPE mood AS ENUM ('good')", "CREATE DOMAIN amount AS numeric(5,2)", "CREATE DOMAIN price AS amount CHECK (VALUE > 0)", "SET lc_monetary = 'C'")
	f.setParameter("lc_monetary", "C")
	for _, test := range tests {
		for _, last := range []string{"2,", "1,"} { // a duplicate sends the rows through the stage
			t.Run(test.declared+" "+test.field, func(t *testing.T) {
				f := *f
				f.T = t
				f.exec("DROP TABLE IF EXISTS t, t_rejects, flatsift_loads", "CREATE TABLE t (id int PRIMARY KEY, v "+test.declared+")")
				want, loaded := []string{test.want}, int64(2)
				if last == "2," {
					loaded++
				}
				if test.want == rejected {
					want = nil
					loaded--
				}
				f.load(f.source("", lines("id,v", "1,", "3,"+test.field, last)), fresh, loaded, 0, 0, 3-loaded)
				f.want("SELECT v FROM t WHERE id = 3", want...)
				f.want("SELECT count(*) FROM t_rejects WHERE _error_column = 'v'", fmt.Sprint(1-len(want)))
			})
		}
	}
}

func TestDecimalsAreExact(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (n numeric, written text)")
	random := rand.New(rand.NewPCG(1, 2))
	digits := func() string {
		text := make([]byte, random.IntN(25))
		for i := range text {
			text[i] = "0001234567890"[random.IntN(13)]
		}
		return string(text)
	}
	const count = 2000
	content := []string{"n,written"}
	for range count {
		number := []string{"", "-"}[random.IntN(2)] + strings.TrimLeft(digits(), "0") + "0." + digits() + "0"
		content = append(content, number+","+number)
	}
	f.load(f.source("", lines(content...)), fresh, count, 0, 0, 0)
	f.want("SELECT * FROM t WHERE n <> written::numeric")
}

func TestDeclaredDecimalsAreExact(t *testing.T) {
	f := newFixture(t)
	const schema = "n DECIMAL(18,4) DEFAULT 1.5 CHECK (n > 9), m MONEY, s TEXT"
	f.load(f.source(schema, lines("n,m,s", "99999999999999.9999,$12345678901234567.89,a", "10,,b", "8,,c")), fresh, 2, 0, 0, 1)
	f.load(f.source("", lines("n,m,s", "12345678901234.5678,,d")), appending, 1, 0, 0, 0)
	f.want("SELECT n, m FROM t", "99999999999999.9999|12345678901234567.89", "10.0000|", "12345678901234.5678|")
	f.wantRejects("4|check_failed|n")
}

func TestValuesOfAnotherDeclaredType(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (i int, n numeric(4,1), d date, s text, b boolean)")
	f.load(f.source("i TEXT, n REAL, d TEXT, s REAL, b INT", lines("i,n,d,s,b",
		"7,1.5,2024-01-31,0.25,1", "007,,,,", ",1.25,,,", ",,soon,,", ",,,,2", `"",,,,0`)), fresh, 1, 0, 0, 5)
	f.want("SELECT * FROM t", "7|1.5|2024-01-31|0.25|t")
	f.wantRejects("3|constraint|i", "4|constraint|n", "5|constraint|d", "6|constraint|b", "7|constraint|i")
}

func TestNamedTimeZone(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (moment timestamptz, wall timestamp)")
	f.setParameter("timezone", "Europe/Oslo")
	f.load(f.source("", lines("moment,wall", "2024-07-01 12:00,2024-07-01 12:00Z", "2024-03-31 02:30,", "2024-10-27 02:30,")), fresh, 1, 0, 0, 2)
	f.want("SELECT * FROM t", "2024-07-01 10:00:00+00|2024-07-01 14:00:00")
}

func TestRejectKeepsItsBytes(t *testing.T) {
	f := newFixture(t)
	source := f.source("id INT, s TEXT", lines("id,s", "1,ä", "x,b", "2,a\x00", "3,\xff"))
	source.Options["encoding"] = []string{"utf-8"}
	f.load(source, fresh, 1, 0, 0, 3)
	f.want("SELECT _raw, _raw_bytes FROM t_rejects", "x,b|", "2,a\ufffd|\\x322c6100", "3,\ufffd|\\x332cff")
}

func TestCreatedTable(t *testing.T) {
	f := newFixture(t, `CREATE TABLE parent ("Code" varchar(3) PRIMARY KEY); INSERT INTO parent VALUES ('a')`)
	const schema = `Id SMALLINT, u SMALLINT UNSIGNED, big INT CHECK (big BETWEEN -1 AND 5), n DECIMAL(18,4) CHECK (n/2 > 0), r REAL,
		d DATE CHECK (d >= '2024-01-01'), tm TIME, ts DATETIME, tz TIMESTAMP WITH TIME ZONE, b BOOLEAN NOT NULL DEFAULT true CHECK (b = 1),
		id2 UUID UNIQUE, j JSON, s CHAR(3) REFERENCES Parent(code) CHECK (s IN ('a', 'b')) CHECK (s LIKE 'A%'), PRIMARY KEY (id)`
	f.load(f.source(schema, lines("id,u,big,n,r,d,tm,ts,tz,b,id2,j,s", "1,65535,2,1.5,2.5,2024-01-31,10:00,2024-01-31 10:00,2024-01-31 10:00Z,,,[1],a")), fresh, 1, 0, 0, 0)
	f.wantTypes("smallint", "integer", "bigint", "numeric(18,4)", "double precision", "date", typeTime, typeTimestamp, typeTimestampTZ,
		"boolean", "uuid", "jsonb", "character varying(3)")
	f.want("SELECT * FROM t", "1|65535|2|1.5000|2.5|2024-01-31|10:00:00|2024-01-31 10:00:00|2024-01-31 10:00:00+00|t||[1]|a")
	f.want("SELECT conname FROM pg_constraint WHERE conrelid = 't'::regclass AND contype <> 'n' ORDER BY 1",
		"t_big_check", "t_d_check", "t_id2_key", "t_pkey", "t_s_check", "t_s_fkey")
}

func TestValuesChooseTypes(t *testing.T) {
	f := newFixture(t)
	const schema = "whole INTEGER OR REAL, n INTEGER OR REAL, at DATETIME FORMAT '%d.%m.%Y %H:%M%z'"
	f.load(f.source(schema, lines("whole,n,at", "1,9007199254740993,", "2,3.5,01.02.2024 10:00+0100")), fresh, 2, 0, 0, 0)
	f.wantTypes("bigint", "numeric", typeTimestampTZ)
	f.want("SELECT * FROM t", "1|9007199254740993|", "2|3.5|2024-02-01 09:00:00+00")

	// The log still stands for the table, and so gives the FORMAT.
	f.load(f.source("", lines("whole,n,at", "0.5,1,03.02.2024 10:00+0100")), appending, 1, 0, 0, 0)
	f.wantTypes("numeric", "numeric", typeTimestampTZ)
	f.want("SELECT DISTINCT created FROM flatsift_loads", "t")
}

func TestViewKeepsAColumnWhole(t *testing.T) {
	f := newFixture(t)
	f.load(f.source("", "a,b\n1,x\n"), fresh, 1, 0, 0, 0)
	f.exec("CREATE VIEW v AS SELECT * FROM t")
	f.load(f.source("", "a,b\n2,x\n2.5,y\n"), appending, 1, 0, 0, 1)
	f.wantRejects("3|constraint|a")
}

func TestDefaultsAndGeneratedColumns(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int NOT NULL DEFAULT -1, gone int,
		twice int GENERATED ALWAYS AS (2 * n) STORED, s varchar(5) DEFAULT 'it''s', until date NOT NULL DEFAULT 'infinity', at timestamptz NOT NULL DEFAULT now())`,
		"ALTER TABLE t DROP gone")
	f.load(f.source("", "n,s\n5,\n,b\n"), fresh, 2, 0, 0, 0)
	f.load(f.source("", "id,n\n2,7\n9,8\n"), updating, 1, 1, 0, 0)
	f.want("SELECT id, n, twice, s, until FROM t ORDER BY id", "1|5|10|it's|infinity", "2|7|14|b|infinity", "9|8|16|it's|infinity")
}
