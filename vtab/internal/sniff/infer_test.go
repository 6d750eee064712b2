package sniff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/source"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

func declare(t *testing.T, arguments ...string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse(append(arguments, "data = ''"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// inferColumn infers a file whose second column, v, has the values that bars separate.
func inferColumn(t *testing.T, column string, options ...string) *Inference {
	t.Helper()
	text := "k\tv\n"
	for v := range strings.SplitSeq(column, "|") {
		text += "x\t" + v + "\n"
	}
	inference, err := Infer(source.Text(text), declare(t, append(options, "header = yes", "dialect = csv", `delimiter = '\t'`)...))
	if err != nil {
		t.Fatal(err)
	}
	return inference
}

// often repeats values until one more is under 2% of them.
func often(values string) string { return strings.Repeat(values+"|", 60) }

func TestTypes(t *testing.T) {
	const whole = "INTEGER OR REAL"
	for column, want := range map[string]string{
		"1|20|300":                   whole,
		"1|2.5":                      "REAL",
		"NA|NA|NA|7":                 whole + " NULL IF ('NA')",
		`1.5|.|\N|Null|?|---`:        `REAL NULL IF ('.', '\N', 'Null', '?', '---')`,
		"2024-01-31|-|None":          "DATE NULL IF ('-', 'None')",
		"TRUE|false|NA":              "BOOLEAN NULL IF ('NA')",
		"NA|DE|FR":                   "TEXT",
		"NA|-":                       "TEXT",
		"#DIV/0!|#VALUE!|#NAME?|5.5": "REAL",
		"45%|7.5%|0":                 "REAL UNIT '%'",
		"7,5 %|12 %":                 "REAL UNIT '%'",
		"45%|0.45|0.3":               "TEXT",
		"2,666|498":                  whole,
		"2,666|1,250":                "TEXT",
		"2,666|498|12000":            "TEXT",
		"£6,755|£584":                "MONEY UNIT '£'",
		"(5.00)|6.50":                "MONEY",
		"$5|€5":                      "TEXT",
		"EUR10|EUR20":                "TEXT",
		"$007|$008":                  "TEXT",
		"12E12|4471":                 "TEXT",
		"12E12|4.5":                  "REAL",
		"1e+05|4471":                 "REAL",
		"999999999999998592|3.5":     whole,
		"999999999999998592|3.5e-12": whole,
		"99999999999999999999|3":     "TEXT",
		"+4915112345678|5":           "TEXT",
		"Y|N":                        "TEXT",
		"Yes|No":                     "TEXT",
		"T|F":                        "TEXT",
		"1|2|Refused|3":              "TEXT",

		often("90001") + "90061-1234":      "TEXT",
		often("536365") + "C00123":         "TEXT",
		often("1|25") + "12A":              "TEXT",
		often("10:30") + "25:10":           "TEXT",
		often("1|25") + "many":             whole,
		often("1|25") + "Source: ONS 2019": whole,
		often("1.5") + "1.2.3":             "REAL",
		often("$5") + "€5":                 "MONEY UNIT '$'",
		often("2024-01-31") + "2024-02-30": "DATE",
	} {
		inference := inferColumn(t, column)
		c := inference.Schema.Columns[1]
		c.NullIf = inference.Missing[1]
		if got := strings.TrimPrefix(c.Definition(), `"v" `); got != want {
			t.Errorf("%s: got %s, want %s", column[max(len(column)-40, 0):], got, want)
		}
	}
}

func TestATypedColumnTakesMissingWordsThatTheSampleLacks(t *testing.T) {
	columns := inferColumn(t, "1|2").Schema.Columns
	if columns[0].NullIf != nil || !slices.Equal(columns[1].NullIf, value.MissingWords) {
		t.Errorf("got %q and %q", columns[0].NullIf, columns[1].NullIf)
	}
}

func TestNotesNameTheCauseAndARemedyThatWorks(t *testing.T) {
	for _, c := range []struct {
		column, example, remedies string
		cause                     Cause
		numbers                   bool
	}{
		{"1|2|NA|Refused|3", "Refused", "[types to: v INTEGER NULL IF ('NA', 'Refused')]", ManyMisfits, true},
		{"0|12|<=5", "<=5", "[types = 'v INTEGER']", OtherPattern, true},
		{"05|12|Refused", "Refused", "[types to: v INTEGER NULL IF ('Refused')]", ManyMisfits, true},
		{"01234|99999", "01234", "[types = 'v INTEGER']", Identifiers, true},
		{"1,500|2,500", "2,500", "[decimal = '.' decimal = ',']", DecimalMark, true},
		{"01/02/2024|03/04/2024", "03/04/2024", "[date_order = dmy date_order = mdy]", DateOrder, false},
		{"1/21/19|2/3/19", "2/3/19", "[types to: v DATE FORMAT '%m/%d/%y']", ShortYears, false},
		{"13/01/2024|14/01/2024|01/15/2024", "01/15/2024", "[]", DateOrder, false},
	} {
		notes := inferColumn(t, c.column).Notes
		if len(notes) != 1 {
			t.Errorf("%s: got notes %v", c.column, notes)
			continue
		}
		n := notes[0]
		if n.Column != "v" || n.Cause != c.cause || n.Example != c.example || n.Numbers != c.numbers || fmt.Sprint(n.Remedies) != c.remedies {
			t.Errorf("%s: got %#v", c.column, n)
		}
		for _, remedy := range n.Remedies {
			after := inferColumn(t, c.column, schema.Argument(remedy.Option, []string{remedy.Value}))
			if after.Schema.Columns[1].Class == value.Text || len(after.Notes) > 0 {
				t.Errorf("%s: %v does not help", c.column, remedy)
			}
		}
	}
}

func TestOneDeclaredColumnIsNotSplitAtWhatItsValuesHold(t *testing.T) {
	for column, text := range map[string]string{
		"a TIME":     "a\n10:00:00\n11:30:00\n",
		"a DATETIME": "a\n2024-01-31 10:00\n2024-01-31 11:30\n",
		"a TEXT":     "a\nZoë Lee\nBo Chan\n",
	} {
		file, err := Read(source.Text(text), declare(t, column))
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Layout.Dialects[0].Delimiter; got != "," {
			t.Errorf("%s: the delimiter is %q", column, got)
		}
	}
}

func TestSiblingsAreOpenedOnlyWhenNeededAndThenOnce(t *testing.T) {
	s := declare(t, "k TEXT", "v REAL", "d DATE")
	opened := 0
	siblings := &Siblings{Names: []string{"a", "b", "c"}, Open: func(string, func() bool) (*source.Stream, *schema.Schema, error) {
		opened++
		return source.Text("k\tv\td\nx\t1,5\t\n"), s, nil
	}}
	for _, c := range []struct {
		row    string
		opened int
	}{{"7\t2024-01-31", 0}, {"1.5\t31/01/2024", 0}, {"1.250\t", 3}, {"2.500\t01/02/2024", 3}} {
		if _, err := siblings.Read(source.Text("k\tv\td\nx\t"+c.row+"\n"), s, nil); err != nil {
			t.Fatal(err)
		}
		if opened != c.opened {
			t.Errorf("%q: %d files were opened, want %d", c.row, opened, c.opened)
		}
	}
}
