package vtab_test

import (
	"fmt"
	"strings"
	"testing"
)

// shown returns a table's names and rows, with their kinds of error.
func shown(t *testing.T, text, arguments string) string {
	t.Helper()
	db := open(t, create("t", write(t, "t.txt", text), "multiline = auto"+arguments))
	names, err := query(t, db, "SELECT group_concat(name, '|') FROM pragma_table_info('t')")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := query(t, db, "SELECT *, _error_kind FROM t")
	if err != nil {
		t.Fatal(err)
	}
	return names + ": " + rows
}

type detectionCase struct{ name, text, arguments, want string }

func expectDetected(t *testing.T, cases []detectionCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if got := shown(t, c.text, c.arguments); got != c.want {
				t.Errorf("%q:\ngot  %q\nwant %q", c.text, got, c.want)
			}
		})
	}
}

func TestWhatIsAHeader(t *testing.T) {
	expectDetected(t, []detectionCase{
		{"years", "land,2019,2020\nPeru,1500,2100\nChad,3000,1999\n", "", "land|2019|2020: Peru|1500|2100| Chad|3000|1999|"},
		{"rows of years", "Al,2019,2020\nBo,2001,2011\n", "", "column1|column2|column3: Al|2019|2020| Bo|2001|2011|"},
		{"codes", "P1,Pot 1\nP2,Pot 2\nP10,Pot 10\n", "", "column1|column2: P1|Pot 1| P2|Pot 2| P10|Pot 10|"},
		{"addresses", "Al,al@example.com\nBo,bo@example.org\n", "", "column1|column2: Al|al@example.com| Bo|bo@example.org|"},
		{"comments", "# From: us, 2020\n# ppm\nyear,mean\n1959,3.5\n", "", "year|mean: 1959|3.5|"},
		{"comments and no header", "# a note\n1,2\n3,4\n", "", "column1|column2: 1|2| 3|4|"},
		{"comments and declared columns", "# a note\n1,2\n", ", a INT, b INT", "a|b: 1|2|"},
		{"many comments", strings.Repeat("# a; b; c\n", 300) + "a,b\n1,2\n", "", "a|b: 1|2|"},
		{"commented names", "# the data\n# year  mean\n1959  3.5\n1960  4.5\n", "", "year|mean: 1959|3.5| 1960|4.5|"},
		{"comments with no space", "#(C) us all\n#NET = A 10 NEW\n 1.5  2  3\n 4.5  5  6\n", "", "column1|column2|column3: 1.5|2|3| 4.5|5|6|"},
		{"a row with #", "#f00,1\nred,2\n", "", "column1|column2: #f00|1| red|2|"},
		{"units", "day;temp\n;[C]\n2021-03-14;21.5\n", "", "day|temp: 2021-03-14|21.5|"},
		{"units and declared columns", "h,w\ncm,kg\n180,75\n", ", h INT, w INT", "h|w: 180|75|"},
		{"units that are a good row", "h,w\ncm,kg\n180,75\n", ", h TEXT, w TEXT", "h|w: cm|kg| 180|75|"},
		{"one header line", "h,w\ncm,kg\n180,75\n", ", header_rows = 1, h INT, w INT", "h|w: ||bad_value 180|75|"},
		{"a bad first row", "n,a,b\nAl,ill,ill\nBo,1,2\n", ", n, a INT, b INT", "n|a|b: Al|||bad_value Bo|1|2|"},
		{"the fuller line", "k,north,,\nk,x,y,z\n1,2,3,4\n5,6,7,8\n", "", "k|x|y|z: 1|2|3|4| 5|6|7|8|"},
		{"joined", "Survey\nup,,down,\nX,Y,X,Y\n1,2,3,4\n", ", header_rows = 2", "up X|up Y|down X|down Y: 1|2|3|4|"},
		{"joined and declared", "up,\nX,Y\n1,2\n", ", header_rows = 2, up_y INT", "up_y: 2|"},
		{"row names", "\"kg\"\t\"legs\"\n\"cat\"\t4.5\t4\n\"hen\"\t2.5\t2\n", "", "column1|kg|legs: cat|4.5|4| hen|2.5|2|"},
		{"longer", "a,b,c\n1,2\n4,5\n", "", "a|b|c: 1|2|| 4|5||"},
		{"shorter", "a,b\n1,2,3\n4,5,6\n", "", "column1|column2|column3: 1|2|3| 4|5|6|"},
		{"shorter, with the option", "a,b\n1,2,3\n4,5,6\n", ", columns = 3", "a|b|column3: 1|2|3| 4|5|6|"},
	})
}

func TestOutputOfDatabaseClients(t *testing.T) {
	const (
		want    = `id|name: 1|Ann Lee| 22|"Bo"|`
		aligned = "id name   \n-- -------\n 1 Ann Lee\n22 \"Bo\"   \n\n(2 rows affected)\n"
		rule    = "+----+---------+\n"
	)
	expectDetected(t, []detectionCase{
		{"psql", " id |  name\n----+---------\n  1 | Ann Lee\n 22 | \"Bo\"\n(2 rows)\n\n", "", want},
		{"mysql", rule + "| id | name    |\n" + rule + "|  1 | Ann Lee |\n| 22 | \"Bo\"    |\n" + rule, "", want},
		{"sqlcmd", aligned, "", want},
		{"sqlcmd and declared columns", aligned, ", name, id INT", `name|id: Ann Lee|1| "Bo"|22|`},
		{"sqlcmd with a separator", "id,n\r\n--,-\r\n1,a\r\n\r\n(1 rows affected)\r\n", "", "id|n: 1|a|"},
		{"a footer that is declared", "id,n\n1,a\n(1 row)\n", ", skip_footer = 1", "id|n: 1|a|"},
		{"dashes for missing values", "a,b\n1,2\n--,--\n", "", "a|b: 1|2| ||"},
		{"aligned by spaces", "  n   mean\n959  315.5\n  6   16.5\n", "", "n|mean: 959|315.5| 6|16.5|"},
	})
	wrapped := " id | t | n\n----+---+---\n  1 | a+| 2\n    | b |\n(1 row)\n"
	expectError(t, open(t), create("t", write(t, "t.txt", wrapped), "id INT, t, n INT"), "line 3", "psql --csv")
}

func TestDumpsAreDetected(t *testing.T) {
	const names = "column1|column2: "
	expectDetected(t, []detectionCase{
		{"postgres", "1\ta\\tb\\\\\n2\t\\N\n3\t\"x\n", "", names + "1|a\tb\\| 2|| 3|\"x|"},
		{"mysql", "1\ta\\\nb\n2\t\\N\n", "", names + "1|a\nb| 2||"},
		{"only text", "Al\tRome\nBo\t\\N\n", "", names + "Al|Rome| Bo||"},
		{"a tab in one value", "1,a\n2,b\n3,c\t\\N\n", "", names + "1|a| 2|b| 3|c\t\\N|"},
		{"a title with an escaped line end", "a\\\nb\nk\tn\nx\t1\ny\t\\N\n", "", "k|n: x|1| y||"},
		{"paths", "1\tC:\\data\\new\n2\t\\N\n", "", names + `1|C:\data\new| 2|\N|`},
	})
}

func TestTheWidthOfMostLines(t *testing.T) {
	const columns = ", header = no, name TEXT POSITION(1:5), n INT POSITION(6:8), note TEXT POSITION(9:11)"
	const names, two = "name|n|note: ", "Ann  123abc\nBo   456def\n"
	expectDetected(t, []detectionCase{
		{"bytes", two + "José789ghi\n", columns, names + "Ann|123|abc| Bo|456|def| José|789|ghi|"},
		{"characters", two + "José 789ghi\n", columns, names + "Ann|123|abc| Bo|456|def| José|789|ghi|"},
		{"shifted right", two + "Cy    789ghi\n", columns, names + "Ann|123|abc| Bo|456|def| |||too_many_fields"},
		{"shifted left", two + "Cy  7890hi\n", columns, names + "Ann|123|abc| Bo|456|def| |||too_few_fields"},
		{"cut", two + "Cy", columns, names + "Ann|123|abc| Bo|456|def| |||too_few_fields"},
		{"trimmed", "Ann  123a\nBo   456\nCy   78\n", columns, names + "Ann|123|a| Bo|456|| |||too_few_fields"},
	})
}

func TestOtherRecordsDoNotSwayDetection(t *testing.T) {
	text := "H|x,y,z|w\nH|a,b,c|d\nH|e,f,g|h\nD|1|5.5\nD|2|4.5\nT|all|none\n"
	expectDetected(t, []detectionCase{
		{"types", text, ", record = 'D', other_records = ('H', 'T')", "column1|column2|column3: D|1|5.5| D|2|4.5|"},
	})
}

func TestALineOfTotalsIsNotARow(t *testing.T) {
	const rows, want = "k,n\na,1\nb,2\nc,4\n", "k|n: a|1| b|2| c|4|"
	expectDetected(t, []detectionCase{
		{"labelled", rows + "Total,7\n", "", want},
		{"declared columns", rows + "Grand total:,7\n", ", k, n INT", want},
		{"unlabelled", rows + ",7\n", "", want},
		{"decimal commas", "k;n\na;1,5\nb;2,25\nSumme;3,75\n", "", "k|n: a|1.5| b|2.25|"},
		{"beside a bad value", rows + "d,2x\nTotal,9\n", ", k, n INT", want + " d||bad_value"},
		{"above footnotes", rows + "Total,7\n\nSource: a survey\n* estimated,\n", "", want},
		{"above a footnote, with declared columns", rows + "Total,7\nSource: a survey", ", k, n INT", want},
		{"above an average", rows + "Max,3\nTotal,10\nAverage,2.5\nSource: a survey\n", "", want + " Max|3|"},
		{"a company above a row", rows + "Total,7\nMax Power,3\n", "", want + " Total|7| Max Power|3|"},
		{"a company above a footnote", rows + "Total,9\nSource: a survey\n", "", want + " Total|9| ||too_few_fields"},
		{"a company", rows + "Total,9\n", "", want + " Total|9|"},
		{"a sum by chance", rows + "d,7\n", "", want + " d|7|"},
		{"kept", rows + "Total,7\n", ", skip_footer = 0", want + " Total|7|"},
	})
	const count = 100_000 // rows, which are more than the sample holds
	long := "k,n\n" + strings.Repeat("item,2\n", count) + fmt.Sprintf("Total,%d\n", 2*count)
	db := open(t, create("t", write(t, "t.csv", long), "k, n INT"))
	expect(t, db, "SELECT sum(n) FROM t", fmt.Sprint(2*count))
}
