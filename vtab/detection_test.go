package vtab_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	members       = "id,name,joined,amount\n1,Zoë Lee,2021-03-14,1234.50\n2,Bo Chan,2020-11-02,87.25\n"
	memberColumns = ", id INTEGER, name TEXT, joined DATE, amount REAL"
	memberRows    = "1|Zoë Lee|2021-03-14|1234.5| 2|Bo Chan|2020-11-02|87.25|"
)

func TestAFileAsPeopleSaveItGivesTheSameRows(t *testing.T) {
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(members) }
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(with(",", "\t"))
	header, rows, _ := strings.Cut(members, "\n")
	db := open(t)
	for name, text := range map[string]string{
		"semicolons":            with(",", ";"),
		"bars and CR":           with(",", "|", "\n", "\r"),
		"long delimiter":        with(",", "||"),
		"spaces after commas":   with(",", ", "),
		"sep line":              "\ufeffsep=:\r\n" + with(",", ":"),
		"all quoted":            `"` + strings.TrimSuffix(with(",", `","`, "\n", "\"\n\""), `"`),
		"single quotes":         with("Zoë Lee", "'Zoë Lee'", "Bo Chan", "'Bo Chan'"),
		"UTF-16":                utf16,
		"titles and empty rows": "Members,,,\n,,,\n" + members + ",,,\n\n",
		"export lines":          "From:,2020,\nTo:,2021,\nBy:,ops,\nFor:,all,\n\n" + members,
		"delimiter after all":   with("\n", ",\n"),
		"delimiter after rows":  header + "\n" + strings.ReplaceAll(rows, "\n", ",\n"),
		"delimiter after names": header + ",\n" + rows,
		"other letter case":     with(header, "ID, Name ,JOINED,Amount"),
		"German":                "amount;joined;name;id\n1.234,50;14.03.2021;Zoë Lee;1\n87,25;02.11.2020;Bo Chan;2",
		"American":              with("2021-03-14", "3/14/2021", "2020-11-02", "11/2/2020", "1234.50", `"1,234.50"`),
		"named months":          with("2021-03-14", "14 Mar 2021", "2020-11-02", "2-Nov-2020"),
	} {
		for _, columns := range []string{"", memberColumns} {
			t.Run(name+columns, func(t *testing.T) {
				exec(t, db, "DROP TABLE IF EXISTS t", create("t", write(t, "t.csv", text), "trim = yes"+columns))
				expect(t, db, "SELECT id, name, joined, amount, _error FROM t", memberRows)
			})
		}
	}
}

func TestInferredColumns(t *testing.T) {
	db := open(t)
	for text, want := range map[string]string{
		"a,b,c\n0,1.0,\n1,2,":                                "a:INTEGER b:REAL c:TEXT",
		"zip,card,phone\n01234,1e+3,+4930123456\n5,2,7":      "zip:TEXT card:REAL phone:TEXT",
		"big,long\n9223372036854775808,1.123456789012345678": "big:TEXT long:TEXT",
		"price,mixed,sex\n$5,$5,F\n$6.50,€5,F":               "price:REAL mixed:TEXT sex:TEXT",
		"a,A,,_line,a_2\n1,2,3,4,5":                          "a:INTEGER A_3:INTEGER column3:INTEGER _line_2:INTEGER a_2:INTEGER",
		"1,x\n2,y":                                           "column1:INTEGER column2:TEXT",
		"K1,x\nK2,y\nK3,z":                                   "column1:TEXT column2:TEXT",
		"land,2019,2020\nPeru,5.5,7\nChad,1,3":               "land:TEXT 2019:REAL 2020:INTEGER",
		"amount\n1,5\n2,25":                                  "amount:REAL",
		"at\n12:30\n13:45":                                   "at:TEXT",
		"full name\nZoë Lee\nBo Chan":                        "full name:TEXT",
		"a,b\n1;2;3,4;5;6\nx;y;z,u;v;w":                      "a:TEXT b:TEXT",
		"n\tnote\tday\n1\tone, two\nthree\nfour\t5\n2\tfive, six\t6\n3\tx, y\t7": "n:INTEGER note:TEXT day:INTEGER",
		"": "column1:TEXT",
	} {
		exec(t, db, "DROP TABLE IF EXISTS t", create("t", write(t, "t.csv", text), "trim = yes"))
		expect(t, db, "SELECT name || ':' || type FROM pragma_table_info('t') -- "+fmt.Sprintf("%q", text), want)
	}
}

func TestDetectionLosesAndChangesNothing(t *testing.T) {
	db := open(t)
	for _, c := range [][3]string{ // the text, the columns, and its rows with their kinds of error
		{"id,p\n1,1.125\n2,2.250\n3,\"1,5\"", ", id INT, p REAL", "1||bad_value 2||bad_value 3|1.5|"},
		{"p,ip\n1.125,192.168.100.200\n2.250,10.100.200.123", "", "1.125|192.168.100.200| 2.25|10.100.200.123|"},
		{"id,n\n1,a\n2,b\nid,n,c\n3,c,x\n4,d,y\n5,e,z", "", "1|a| 2|b|" + strings.Repeat(" ||too_many_fields", 4)},
		{"1,a,x\n2,b,y\nid,n\n3,c", ", id INT, n TEXT", "||too_many_fields ||too_many_fields |n|bad_value 3|c|"},
		{"apple\nbanana\nword\ncherry", ", word TEXT", "apple| banana| word| cherry|"},
		{"Al,Rome,\nBo,Oslo,6\nCy,Bern,8", "", "Al|Rome|| Bo|Oslo|6| Cy|Bern|8|"},
		{"id,n,q\n1,A, J,\n2,B, K,\n3,C, L,\n4,D, M,\n5,Al,", ", id INT, n, q", strings.Repeat("|||too_many_fields ", 4) + "5|Al||"},
		{"7\n1,222\n2,499\n3,43", "", "||too_few_fields 1|222| 2|499| 3|43|"},
		{"id,path\n1,C:\\data\\,x\n2,\\\\srv\\share", "", `||too_many_fields 2|\\srv\share|`},
		{"\"195,Paris\n430,Oslo\n391,Bern", "", "||bad_quote 430|Oslo| 391|Bern|"},
		{"x,K0,1,Oslo\nK1,2,Rome\nK2,3,Bern\nK3,4,Riga,\nK4,5,Lima", "", "|||too_many_fields K1|2|Rome| K2|3|Bern| |||too_many_fields K4|5|Lima|"},
		{"id,n\n1,a,\n2,b,x\n3,c,\n4,d,\n5,e\n6,f,\n7,g,", "", "1|a| ||too_many_fields 3|c| 4|d| 5|e| 6|f| 7|g|"},
		{"id,n\n" + strings.Repeat("1,a,\n", 11) + "2b,", "", strings.Repeat("1|a| ", 11) + "||too_few_fields"},
		{"id,name\n1,a", ", a FIELD 'name', b FIELD 'Name'", "a|a|"},
		{"a\n\x80", ", encoding = 'us-ascii', a", "|bad_encoding"},
		{"1,a,,5\n2,\"b\",,6", ", repair = delimiters, id INT, s, n INT", "|||ambiguous 2|b|6|"},
		{"Q,2024-01-01,2024-02-01\nA,1,2\nB,3,4", "", "A|1|2| B|3|4|"},
		{"Account,12345\nCurrency,EUR\n\nDate,Amount\n2024-01-01,5\n2024-01-02,6", "", "2024-01-01|5| 2024-01-02|6|"},
	} {
		exec(t, db, "DROP TABLE IF EXISTS t", create("t", write(t, "t.csv", c[0]), "trim = yes"+c[1]))
		expect(t, db, fmt.Sprintf("SELECT *, _error_kind FROM t -- %q", c[0]), c[2])
	}
}

func TestTabsAreFoundAmongLinesOfProse(t *testing.T) {
	record := "1\tAnn\t2024-01-31\tWell, it fits.\nLight, too.\nGood, on the whole.\nSo, yes.\t5\n"
	db := open(t, create("t", write(t, "t.txt", record+record), "repair = lines, id INT, name, day DATE, note, stars INT"))
	expect(t, db, "SELECT _line, stars FROM t", "1|5 5|5")
}

func TestTheSampleIsSpreadOverTheFile(t *testing.T) {
	var b strings.Builder
	b.WriteString("zip,day\n")
	for i := range 100_000 {
		fmt.Fprintf(&b, "11234,%02d/01/2024\n", 1+i/4000)
	}
	text := strings.Replace(b.String(), "11234,03/01/2024", "01234,03/01/2024", 1) // between two stretches of the sample
	db := open(t, create("t", write(t, "t.csv", text), "trim = yes"), create("u", write(t, "u.csv", text), "types = 'zip INTEGER'"))
	expect(t, db, "SELECT day FROM t LIMIT 1 OFFSET 4000", "2024-01-02")
	expect(t, db, "SELECT zip, _raw, _error LIKE '%leading zero%' FROM t WHERE _error IS NOT NULL", "|01234,03/01/2024|1")
	expect(t, db, "SELECT min(zip), count(_error) FROM u", "1234|0")
}

func TestValuesPastTheSample(t *testing.T) {
	rows := strings.Repeat("1,$1\n", 20_000)
	odd := "NA,-\n3.5,$2\n1e+05,3\n+4915112345678,$1\n1,€1\n"
	db := open(t, create("t", write(t, "t.csv", "n,price\n"+rows+odd+strings.Repeat(rows, 19)), "trim = yes"))
	expect(t, db, "SELECT n, price, _error_column FROM t WHERE _line BETWEEN 20002 AND 20006", "|| 3.5|2| 100000|3| |1|n 1||price")
}

func TestOneDeclaredColumnIsNotSplitAtOrdinaryText(t *testing.T) {
	db := open(t)
	for _, middle := range []string{"Bob Lee", "re:Bob", "Bob#2"} {
		exec(t, db, "DROP TABLE IF EXISTS t", create("t", write(t, "t.csv", "Ann\n"+middle+"\nCy\n"), "name TEXT"))
		expect(t, db, "SELECT name, _error FROM t", "Ann| "+middle+"| Cy|")
	}
}
