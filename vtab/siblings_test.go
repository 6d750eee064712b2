package vtab_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestFilesOfOneTableReadTheSameTextAlike(t *testing.T) {
	db := open(t)
	for _, c := range []struct {
		column string   // as declared
		files  []string // the values of v in each, between bars
		want   string   // its values or kinds of error, sorted as text
	}{
		{"v REAL", []string{"1,5|1.250", "2.250"}, "1.5 1250.0 2250.0"},
		{"v REAL", []string{"1.5", "2,250"}, "1.5 2250.0"},
		{"v REAL", []string{"1,5", "2.5"}, "1.5 2.5"},
		{"v REAL", []string{"1.250", "2.250"}, "1.25 2.25"},
		{"v INTEGER", []string{"2,666|498", "3,000"}, "2666.0 3000.0 498.0"},
		{"v DATE", []string{"01/02/2024", "", "03/14/2024"}, "2024-01-02 2024-03-14"},
		{"v REAL", []string{"", "9.5|10.5"}, "10.5 9.5"},
		{"v INTEGER", []string{"1", "NA|2"}, "1.0 2.0"},
	} {
		for _, column := range []string{"", ", k TEXT, " + c.column + " NULL IF ('NA')"} {
			for range 2 {
				slices.Reverse(c.files)
				exec(t, db, "DROP TABLE IF EXISTS t", tableOver(t, c.files, column))
				expect(t, db, fmt.Sprintf("SELECT coalesce(_error_kind, iif(typeof(v) = 'text', v, v * 1.0)) || '' AS x FROM t WHERE x NOTNULL ORDER BY 1 -- %q %s", c.files, column), c.want)
			}
		}
	}
}

func TestAFileAmongSiblingsThatDisagreeIsReported(t *testing.T) {
	db := open(t)
	for column, files := range map[string][]string{
		"v REAL":  {"1,5", "2.5", "1.250"},
		"v DATE":  {"13/01/2024", "01/13/2024", "01/02/2024"},
		"v MONEY": {"$5", "€6"},
	} {
		for range 2 {
			slices.Reverse(files)
			exec(t, db, "DROP TABLE IF EXISTS t", tableOver(t, files, ", k TEXT, "+column))
			expect(t, db, "SELECT count(_error) FROM t -- "+column, "1")
		}
	}
}

func TestAnEmptyFileOrColumnDecidesNothing(t *testing.T) {
	db := open(t)
	for _, first := range []string{"", "\n\n", "k,v\n", "k,v\nx,\n", "k,v\nx,NA\n"} {
		files := fmt.Sprintf("'%s', '%s'", write(t, "a.csv", first), write(t, "b.csv", "k,v\nx,9\ny,10\n"))
		exec(t, db, "DROP TABLE IF EXISTS t", "CREATE VIRTUAL TABLE t USING flatfile(filename = ("+files+"))")
		expect(t, db, fmt.Sprintf("SELECT max(v), count(_error) FROM t -- %q", first), "10|0")
	}
}

// tableOver returns the statement for a table t over a file for each list of values.
func tableOver(t *testing.T, files []string, columns string) string {
	t.Helper()
	var names []string
	for i, values := range files {
		text := "k\tv\n"
		if values != "" {
			text += "x\t" + strings.ReplaceAll(values, "|", "\nx\t") + "\n"
		}
		names = append(names, "'"+write(t, fmt.Sprint(i, ".tsv"), text)+"'")
	}
	return "CREATE VIRTUAL TABLE t USING flatfile(filename = (" + strings.Join(names, ", ") + ")" + columns + ")"
}

func TestLargeAndSmallFilesWithNoDecimalsAreAlike(t *testing.T) {
	db := open(t, tableOver(t, []string{"1", strings.Repeat("2|", 100_000) + "3"}, ""))
	expect(t, db, "SELECT v FROM t('x' || char(9) || '7')", "7")
}
