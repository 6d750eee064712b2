package value

import (
	"bytes"
	"fmt"
	"math/big"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

func show(v cell.Value) string {
	switch v.Kind {
	case cell.Integer:
		return fmt.Sprint(v.Int())
	case cell.Real:
		return strconv.FormatFloat(v.Real(), 'g', -1, 64) + "r"
	default:
		return v.String()
	}
}

func of(class Class) Parser { return Parser{Type: Type{Class: class}, Mark: Point} }

const someUUID = "123e4567-E89B-12d3-a456-426614174000"

func typed(t Type) Parser { return Parser{Type: t, Mark: Point} }

func formatted(class Class, layout string) Parser {
	format, err := NewFormat(layout, class)
	if err != nil {
		panic(err)
	}
	return Parser{Type: Type{Class: class, Format: format}}
}

type (
	good map[string]string
	bad  map[string]Fault
)

var cases = []struct {
	parser Parser
	good   good
	bad    bad
}{
	{of(Integer),
		good{"+7": "7", "007": "7", "12.00": "12", "-9223372036854775808": "-9223372036854775808", "1,234,567": "1234567", "12,34,567": "1234567",
			"1 234": "1234", "1'234": "1234", "−5": "-5", "-0": "0"},
		bad{"9223372036854775808": OutOfRange, "1.5": Malformed, "0x10": Malformed, "1_0": Malformed, "1.23457E+11": Malformed, "-": Malformed,
			"1,23": ContraryMark, "1,2345,678": Malformed, "1,234 567": Malformed, "١٢": Malformed}},
	{Parser{Type: Type{Class: Integer}, RejectZeros: true}, good{"0": "0", "10": "10", "1.000": "1"}, bad{"007": LeadingZero, "-01": LeadingZero, "1,000": UnsettledMark}},
	{of(Real),
		good{"1e3": "1000r", "-.5": "-0.5r", "5.": "5r", "-0.0": "0r", "0.30000000000000004": "0.30000000000000004r", "1,234.5": "1234.5r"},
		bad{"NaN": Malformed, "Inf": Malformed, "0x1p-2": Malformed, "1e999": OutOfRange, "1e-999": OutOfRange, ".": Malformed, "1e": Malformed,
			"9007199254740993": Inexact, "87,25": ContraryMark}},
	{Parser{Type: Type{Class: Real}, Mark: Comma}, good{"1.234,5": "1234.5r", "1.250": "1250r", "0,5": "0.5r"}, bad{"87.25": ContraryMark}},
	{Parser{Type: Type{Class: Real}, Mark: EitherMark}, good{"87,25": "87.25r", "87.25": "87.25r", "0.125": "0.125r"}, bad{"1.250": UnsettledMark, "1,250": UnsettledMark}},
	{Parser{Type: Type{Class: Decimal, Size: 5, Scale: 2}}, good{"999.99": "999.99r", "1.500": "1.5r", "12.00": "12r", "0001": "1r"}, bad{"1000": OutOfRange, "1.234": OutOfRange}},
	{of(Decimal), good{"1e2": "100r"}, bad{"12345678901234567890.12": Inexact}},
	{of(Money),
		good{"$5": "5r", "-$76.50": "-76.5r", "$-1": "-1r", "($85.25)": "-85.25r", "5-": "-5r", "- $21.59": "-21.59r", "1,234.50 EUR": "1234.5r", "R$ 3": "3r", "$.5": "0.5r", "Rs.5": "5r"},
		bad{"$": Malformed, "$5€": Malformed, "(5": Malformed, "(-5)": Malformed, "--5": Malformed, "5 CR": Malformed, "ABC5": Malformed, ")5(": Malformed}},
	{of(Boolean), good{"TRUE": "1", "n": "0", "yEs": "1", "0": "0"}, bad{"2": Malformed, "maybe": Malformed, "truely": Malformed}},
	{Parser{Type: Type{Class: Text, Size: 3}}, good{"äöü": "äöü"}, bad{"abcd": TooLong}},
	{of(Date),
		good{"2024-02-29": "2024-02-29", "2024/1/5": "2024-01-05", "31.01.2024": "2024-01-31", "1/31/2024": "2024-01-31", "5/5/2024": "2024-05-05",
			"31 Jan 2024": "2024-01-31", "3-SEP-2024": "2024-09-03", "January 31, 2024": "2024-01-31", "2024-01-31 00:00:00.000": "2024-01-31"},
		bad{"2023-02-29": Malformed, "1900-02-29": Malformed, "0000-01-01": Malformed, "2024-13-01": Malformed, "01/02/2024": UnsettledOrder,
			"25.08.23": ShortYear, "2024-01-31 10:00": Inexact, "2024-01/31": Malformed}},
	{Parser{Type: Type{Class: Date}, Order: DayFirst}, good{"01/02/2024": "2024-02-01"}, bad{"1/31/2024": ContraryOrder, "31/02/2024": Malformed}},
	{Parser{Type: Type{Class: Date}, Order: MonthFirst}, good{"01/02/2024": "2024-01-02"}, bad{"31/01/2024": ContraryOrder}},
	{of(DateTime),
		good{"2024-01-31T23:30:00-02:00": "2024-02-01 01:30:00+00:00", "2024-01-31 10:00:00.120": "2024-01-31 10:00:00.12", "2024-01-31": "2024-01-31 00:00:00",
			"1/31/2024 12:05 AM": "2024-01-31 00:05:00", "2024-01-31T10:00:00Z": "2024-01-31 10:00:00+00:00", "2024-01-31 10:00:00+05": "2024-01-31 05:00:00+00:00"},
		bad{"2024-01-31 24:00:00": Malformed, "2024-01-31 10:00:60": Malformed, "2024-01-31 10:00:00 EST": Malformed, "2024-01-31 10:00:00.": Malformed}},
	{of(Time), good{"1:05 pm": "13:05:00", "13:05:00.50": "13:05:00.5"}, bad{"13:05 PM": Malformed, "1305": Malformed}},
	{formatted(Date, "%d/%m/%Y"), good{"2/11/2009": "2009-11-02"}, bad{"31/02/2009": Malformed, "2009-11-02": Malformed}},
	{formatted(Date, "%Y%m%d"), good{"20241101": "2024-11-01"}, bad{"2024111": Malformed}},
	{formatted(Date, "%d-%b-%y"), good{"09-Nov-68": "2068-11-09", "9-nov-69": "1969-11-09"}, nil},
	{formatted(Date, "%Y-%j"), good{"2024-366": "2024-12-31"}, bad{"2023-366": Malformed}},
	{formatted(DateTime, "%a %e %B %Y %r %z"), good{"Wed 31 January 2024 01:02:03 PM +0100": "2024-01-31 12:02:03+00:00"},
		bad{"Tue 31 January 2024 01:02:03 PM +0100": Malformed}},
	{formatted(DateTime, "%s"), good{"86400": "1970-01-02 00:00:00+00:00"}, bad{"1e3": Malformed}},
	{formatted(DateTime, "%s %z"), good{"1700000000 +0100": "2023-11-14 22:13:20+00:00"}, nil},
	{formatted(Time, "%H:%M:%f"), good{"10:20:30": "10:20:30", "10:20:30.250": "10:20:30.25"}, bad{"10:20:300": Malformed}},
	{formatted(Time, "%H:%M:%S:%f"), good{"10:20:30:250": "10:20:30.25"}, bad{"10:20:30.5:250": Malformed}},
	{Parser{Type: Type{Class: Date}, CompactDates: true}, good{"20240131": "2024-01-31", "2024-01-31": "2024-01-31"}, bad{"20240231": Malformed, "31012024": Malformed}},
	{of(Date), nil, bad{"20240131": Malformed}},
	{typed(Type{Class: Decimal, Size: 20}), good{"12.0": "12", "9007199254740993": "9007199254740993", "1e19": "1e+19r"}, bad{"1.5": OutOfRange}},
	{typed(Type{Class: Integer, Fractions: true}),
		good{"3.5": "3.5r", "3.0": "3", "9007199254740993": "9007199254740993", "1e+05": "100000", "1e-05": "1e-05r"},
		bad{"12E3": Malformed, "1.23457E+11": Malformed, "9007199254740993.5": Inexact, "9223372036854775808": OutOfRange}},
	{Parser{Type: Type{Class: Integer, Fractions: true}, Mark: EitherMark, RejectZeros: true},
		good{"+5": "5", "4915112345678": "4915112345678"}, bad{"+4915112345678": PhoneNumber, "+49 151 123 456": PhoneNumber, "01.5": LeadingZero, "1.250": UnsettledMark}},
	{typed(Type{Class: Integer, Range: &Range{-128, 255}}), good{"-128": "-128", "255": "255"}, bad{"-129": OutOfRange, "256": OutOfRange}},
	{typed(Type{Class: Integer, Range: &Range{-128, 255}, Fractions: true, Unit: "%"}), good{"2.5%": "2.5r"}, bad{"255.5%": OutOfRange}},
	{typed(Type{Class: Real, Unsigned: true}), good{"-0": "0r"}, bad{"-0.5": OutOfRange}},
	{typed(Type{Class: Real, Unit: "%"}),
		good{"45%": "45r", "45": "45r", "-7.5 %": "-7.5r", "%45": "45r", "-%4": "-4r", "%-4": "-4r", "4\u00a0%": "4r"},
		bad{"%": Malformed, "%4%": Malformed, "-%-4": Malformed, "$4": Malformed}},
	{typed(Type{Class: Integer, Unit: "m2"}), good{"45 m2": "45"}, bad{"45 m": Malformed}},
	{typed(Type{Class: Money, Unit: "$"}), good{"$5": "5r", "($5)": "-5r", "5": "5r"}, bad{"¥500": OtherCurrency, "5 R$": OtherCurrency, "$5$": Malformed}},
	{typed(Type{Class: Money, Unit: "€"}), good{"5 EUR": "5r"}, bad{"5 USD": OtherCurrency}},
	{typed(Type{Class: Money, Unit: "AED"}), good{"(5 AED)": "-5r"}, nil},
	{typed(Type{Class: Decimal, AnyUnit: true}), good{"$5": "5r", "¥500": "500r"}, bad{"5%": Malformed}},
	{Parser{Type: Type{Class: Money}, NoCurrency: true}, good{"(5)": "-5r"}, bad{"$5": OtherCurrency}},
	{typed(Type{Syntax: UUID}), good{someUUID: someUUID, "{" + someUUID + "}": "{" + someUUID + "}"}, bad{"abc": Malformed, someUUID[1:] + "0": Malformed, "g" + someUUID[1:]: Malformed}},
	{typed(Type{Syntax: JSON}), good{`{"a":[1]}`: `{"a":[1]}`, "1": "1"}, bad{"{a:1}": Malformed}},
}

func TestParse(t *testing.T) {
	for _, c := range cases {
		for text, want := range c.good {
			if v, fault := c.parser.Parse([]byte(text), new([]byte)); fault != OK || show(v) != want {
				t.Errorf("%v %q: got %s, fault %d; want %s", c.parser.Class, text, show(v), fault, want)
			}
		}
		for text, want := range c.bad {
			if v, fault := c.parser.Parse([]byte(text), new([]byte)); fault != want {
				t.Errorf("%v %q: got %s, fault %d; want fault %d", c.parser.Class, text, show(v), fault, want)
			}
		}
	}
}

func TestFittingFormats(t *testing.T) {
	for _, c := range []struct {
		class       Class
		texts, want string
	}{
		{Date, "1/21/19", "%m/%d/%y"},
		{Date, "2/3/19", "%d/%m/%y|%m/%d/%y|%y/%m/%d"},
		{Date, "2/3/19|1/21/19", "%m/%d/%y"},
		{DateTime, "31.12.99 1:05 PM", "%d.%m.%y %I:%M %p"},
		{Time, "1305", "%H%M"},
		{Date, "45/45/19", ""},
	} {
		if got := strings.Join(FittingFormats(c.class, bytes.Split([]byte(c.texts), []byte("|"))...), "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.texts, got, c.want)
		}
	}
}

func TestFormatsThatCannotWork(t *testing.T) {
	for _, layout := range []string{"dd/mm/yyyy", "%d/%m", "%Y-%m-%d %Q", "%Y-%m-%d %I:%M", "%Y-%m-%",
		"%F %H:%m:%S", "%F %y", "%F %j", "%s %H", "%F %M", "%F %H:%S", "%F %H:%M.%f"} {
		if _, err := NewFormat(layout, DateTime); err == nil {
			t.Errorf("%q was accepted", layout)
		}
	}
}

var (
	plainNumber = regexp.MustCompile(`^-?[0-9]{1,40}(\.[0-9]{1,40})?$`)
	isoSpelling = regexp.MustCompile(`^[0-9]{4}-[0-9]{2}-[0-9]{2}$`)
)

// checkValue holds ParseColumn to Parse, and Parse to the standard library.
func checkValue(t *testing.T, p Parser, text string) {
	t.Helper()
	data, end := []byte(text+"\n"+strings.Repeat("1", Slack)), uint32(len(text))
	text = strings.Trim(text, " ")
	if text == "" {
		return
	}
	want, fault := p.Parse([]byte(text), new([]byte))
	block := &cell.Block{Columns: make([]cell.Vector, 1), Source: data}
	block.Columns[0].Grow(1)
	for _, out := range []*cell.Vector{nil, &block.Columns[0]} {
		c := Column{Data: data, Separators: []uint32{^uint32(0), end}, Refs: []Ref{{}}, Trim: true, Block: block, Out: out}
		p.ParseColumn(&c)
		if len(c.Deferred) == 0 && (fault != OK || out != nil && show(block.Get(0, 0)) != show(want)) {
			t.Fatalf("%+v %q: ParseColumn gives %s, Parse %s with fault %d", p, text, show(block.Get(0, 0)), show(want), fault)
		}
		if len(c.Deferred) > 1 || len(c.Deferred) == 1 && block.Get(0, 0).Kind != cell.Null {
			t.Fatalf("%+v %q: ParseColumn leaves it twice, or with a value", p, text)
		}
	}
	if p.Class.IsNumber() && p.Mark != Comma && fault == OK && plainNumber.MatchString(text) {
		written, _ := new(big.Rat).SetString(text)
		read, _ := new(big.Rat).SetString(strings.TrimSuffix(show(want), "r"))
		rounds := p.Class == Real || p.Fractions && want.Kind == cell.Real
		if nearest, _ := written.Float64(); rounds && want.Real() != nearest || !rounds && written.Cmp(read) != 0 {
			t.Fatalf("%+v %q: changed to %s", p, text, show(want))
		}
	}
	if p.Class == Date && p.Format == nil && isoSpelling.MatchString(text) && text >= "0001" {
		if _, err := time.Parse(time.DateOnly, text); (err == nil) != (fault == OK) {
			t.Fatalf("%q: fault %d, but package time says %v", text, fault, err)
		}
	}
}

func TestParseColumnAgreesWithParse(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	digits := func(most int) string {
		var b strings.Builder
		for range r.IntN(most + 1) {
			b.WriteByte("0001234567899"[r.IntN(13)])
		}
		return b.String()
	}
	for range 20_000 {
		day := fmt.Sprintf("%04d-%02d-%02d", r.IntN(2100), r.IntN(14), r.IntN(33))
		clock := fmt.Sprintf("%02d:%02d:%02d", r.IntN(26), r.IntN(62), r.IntN(62)) + []string{"", "." + digits(9)}[r.IntN(2)] +
			[]string{"", "", "Z", "+00", "+00:00", "-0330", fmt.Sprintf("+%02d:%02d", r.IntN(26), r.IntN(62))}[r.IntN(7)]
		text := []byte([]string{
			digits(20), "-" + digits(9), digits(9) + "." + digits(4), "-" + digits(17) + "." + digits(20), digits(4) + "," + digits(4),
			day, day + " " + clock, day + "T" + clock, clock, strings.ReplaceAll(day, "-", ""), day[8:] + "/" + day[5:7] + "/" + day[:4],
			[]string{"true", "False", "NO", "y", "0", "yes"}[r.IntN(6)],
			"92233720368547758" + digits(2), "-92233720368547758" + digits(2), "  " + digits(9) + " ", "0001-01-01 " + clock, "9999-12-31T" + clock,
			digits(2) + "." + digits(20) + "e-" + digits(3), digits(17) + "E+" + digits(2),
			digits(3) + "%", "-" + digits(3) + "." + digits(2) + " %", "$" + digits(4) + "." + digits(2), "$-" + digits(3), digits(3) + "€", "-" + digits(3), someUUID,
		}[r.IntN(26)])
		if len(text) > 0 && r.IntN(3) == 0 {
			text[r.IntN(len(text))] = "\x00/:.-+ e9a\xb0\xff"[r.IntN(12)]
		}
		for _, c := range cases {
			checkValue(t, c.parser, string(text))
		}
	}
}

func TestParseColumnTakesCommonValues(t *testing.T) {
	for typ, texts := range map[Type][]string{
		{Class: Real, Unit: "%"}:                                {"45%", "-7.5 %", "3"},
		{Class: Money, Unit: "$"}:                               {"$5.00", " $12 "},
		{Class: Integer, Fractions: true}:                       {"1", "3.5"},
		{Class: Integer, Range: &Range{0, 255}, Unsigned: true}: {"0", "255"},
		{Syntax: UUID}:                                          {someUUID},
		{Class: Integer}:                                        {"1234567890123456789", "   42", "-7 "},
		{Class: Real}:                                           {"1.234560e-05", "1e+16", " 2.5"},
		{Class: DateTime}:                                       {"2024-01-31T10:00:00+02:00", "2024-01-31 10:00:00.25-05", "2024-01-31 10:00:00", "2024-01-31 10:00:00Z", "2024-01-31 11:00:00Z"},
		{Class: Text}:                                           {" padded "},
	} {
		p, block := Parser{Type: typ}, &cell.Block{Columns: make([]cell.Vector, 1)}
		block.Source = []byte(strings.Join(texts, "\n") + strings.Repeat("\n", Slack))
		block.Columns[0].Grow(len(texts))
		c := Column{Data: block.Source, Separators: []uint32{^uint32(0)}, Trim: true, Block: block, Out: &block.Columns[0]}
		for i, text := range texts {
			c.Refs, c.Separators = append(c.Refs, Ref{uint32(i), uint32(i)}), append(c.Separators, c.Separators[i]+1+uint32(len(text)))
		}
		p.ParseColumn(&c)
		for i, text := range texts {
			if want, _ := p.Parse([]byte(strings.TrimSpace(text)), new([]byte)); show(block.Get(0, uint32(i))) != show(want) {
				t.Errorf("%q: ParseColumn gives %s, Parse %s", text, show(block.Get(0, uint32(i))), show(want))
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, c := range cases {
		for text := range c.good {
			f.Add(uint8(i), text, "")
		}
	}
	f.Add(uint8(0), "2024.01.31", "%Y.%m.%d")
	f.Fuzz(func(t *testing.T, which uint8, text, layout string) {
		p := cases[int(which)%len(cases)].parser
		if format, err := NewFormat(layout, Date); err == nil {
			p = Parser{Type: Type{Class: Date, Format: format}}
		}
		checkValue(t, p, text)
	})
}
