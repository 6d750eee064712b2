package report

import (
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/check"
	"github.com/flatsift/flatsift/vtab/session"
)

func TestWording(t *testing.T) {
	for _, test := range []struct{ got, want string }{
		{Files(nil), "data"},
		{Files([]string{"a\x1b.csv"}), `a\x1b.csv`},
		{Files([]string{"a", "b"}), "2 files"},
		{Lines(session.Tally{Rows: 1, RowLines: 1}), "1 line = 1 row"},
		{Lines(session.Tally{Rows: 2, RowLines: 1000, Header: 1, Footer: 2}), "1,003 lines = 1,000 holding 2 rows + 1 header + 2 footer"},
		{Rows(session.Tally{Rows: 10, Bad: 2, Repaired: 1}), "10 rows = 8 good (1 repaired) + 2 bad"},
		{session.PlainName("orders"), "orders"},
		{session.PlainName("Order"), `"Order"`},
		{session.Flag("date_order", "dmy"), "--date-order dmy"},
		{session.Flag("null", "", "it's"), `--null '' --null 'it'\''s'`},
		{remedyFlags(check.Remedy{Option: "types", Values: []string{"a REAL UNIT '%'"}}), `--types "a REAL UNIT '%'"`},
		{remedyFlags(check.Remedy{Option: "types", Values: []string{"a MONEY UNIT '$'"}}), `--types 'a MONEY UNIT '\''$'\'''`},
	} {
		if test.got != test.want {
			t.Errorf("got %s, want %s", test.got, test.want)
		}
	}
}

var oneBadRow = check.Report{
	Files: []string{"a.csv"}, Detected: session.Definition{"delimiter": {","}}, HeaderLine: 1,
	Tally: session.Tally{Rows: 2, Bad: 1, RowLines: 2, Header: 1},
	Problems: []check.Problem{{Kind: "bad_value", Column: "n", Count: 1, Examples: []check.Example{
		{File: "a.csv", Line: 3, Error: "no number", Raw: "x,NA", FaultStart: 2, FaultEnd: 4},
	}}},
	Remedies: []check.Remedy{{Option: "null", Values: []string{"NA"}, Recovers: 1}},
}

func TestCheckText(t *testing.T) {
	const want = `a.csv: delimiter ',', header on line 1
3 lines = 2 rows + 1 header
2 rows = 1 good + 1 bad

bad_value in n  1  ████████████████████
  line 3: no number
    x,NA
      ^^

--null NA  recovers 1 row, leaving 0 bad
`
	if got := CheckText(oneBadRow, 80, false); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestCheckJSON(t *testing.T) {
	for want, r := range map[string]check.Report{
		`"problems":[],"remedies":[]}`:                                 {},
		`{"kind":"bad_value","column":"n","count":1,"first_line":3,`:   oneBadRow,
		`"remedies":[{"flags":"--null NA","recovers":1,"bad_left":0}]`: oneBadRow,
	} {
		if got, err := JSON(CheckDocument(r), false); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %s, %v; want it to hold %s", got, err, want)
		}
	}
}
