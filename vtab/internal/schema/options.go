package schema

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// Choice is the value of an option that can be left to detection.
type Choice uint8

// The choices.
const (
	Auto Choice = iota
	Yes
	No
)

// Repairs is a set of repairs.
type Repairs uint8

// The repairs.
const (
	RepairLines Repairs = 1 << iota
	RepairDelimiters
	RepairQuotes
	RepairRecords
)

const (
	defaultMaxMemory = 256 << 20
	greatestMemory   = 2<<30 - 1 // keeps offsets in 32 bits
	defaultMaxRecord = 16 << 20
	greatestRecord   = 256 << 20 // keeps offsets in 32 bits, and _raw within SQLite's limit
	greatestCount    = 1 << 30
	greatestFields   = 1 << 20
	greatestHeader   = 20
)

// Options holds the value of each option. Where the default is to detect,
// Settings.Has tells whether the option was given.
type Options struct {
	Files []string
	Data  string

	Delimiters    []string
	Quote, Escape string
	Newline       string
	Multiline     Choice
	Trim          bool
	Encoding      string
	Dump          split.Dump

	Header                Choice
	Skip, SkipFooter      int
	Comment               string
	KeepBlank             bool
	FieldCount            int
	Width                 int
	HeaderRows            int    // 0 if it is to be detected
	Footer                string // what the last record begins with
	Decorated             bool   // rules and a closing count at the end are footer
	BytePositions         bool
	RecordLength          int
	Records, OtherRecords []string // what the lines of rows, and skipped lines, begin with

	Nulls       []string
	Mark        value.Mark
	Order       value.Order
	RejectZeros bool
	Infer       bool
	Types       string

	Repairs   Repairs
	MaxErrors ErrorLimit
	MaxRecord int
	MaxMemory int
}

// Option describes one option.
type Option struct {
	Name  string
	Value string // what to write as its value, for help
	Help  string
	List  bool // it takes several values

	separator bool // its value has backslash escapes
	set       func(o *Options, text string) error
}

// Table lists every option. The parser, the command's flags and its help, and
// the statement that sniff prints all come from it.
var Table = []Option{
	{Name: "filename", Value: "PATH", List: true, Help: "a file or glob to read",
		set: func(o *Options, s string) error { o.Files = append(o.Files, s); return nonEmpty(s) }},
	{Name: "data", Value: "TEXT", Help: "the text to read, in place of a file",
		set: func(o *Options, s string) error { o.Data = s; return nil }},
	{Name: "schema", Value: "COLUMNS", Help: "a column list or a whole CREATE TABLE (default: inferred)",
		set: func(_ *Options, s string) error { return nonEmpty(strings.TrimSpace(s)) }},
	{Name: "delimiter", Value: "TEXT", List: true, separator: true, Help: `what separates fields; '\s+' is any run of spaces; several are alternatives (default: detected)`,
		set: func(o *Options, s string) error { o.Delimiters = append(o.Delimiters, s); return nonEmpty(s) }},
	{Name: "quote", Value: "CHAR", separator: true, Help: `the quote; '' turns quoting off (default ")`,
		set: func(o *Options, s string) error { o.Quote = s; return oneByte(s) }},
	{Name: "escape", Value: "CHAR", separator: true, Help: "what escapes a quote, besides doubling it (default: detected)",
		set: func(o *Options, s string) error { o.Escape = s; return oneByte(s) }},
	{Name: "newline", Value: "TEXT", separator: true, Help: "the only thing that ends a record (default: CRLF, LF and CR)",
		set: func(o *Options, s string) error { o.Newline = s; return nonEmpty(s) }},
	{Name: "dialect", Value: "csv|postgres|mysql", Help: "read a database's text format (default: detected)",
		set: func(o *Options, s string) error {
			i, err := oneOf(s, split.NoDump.String(), split.Postgres.String(), split.MySQL.String())
			o.Dump = split.Dump(i)
			return err
		}},
	{Name: "multiline", Value: "auto|yes|no", Help: "whether a quoted field may span lines",
		set: func(o *Options, s string) (err error) { o.Multiline, err = choice(s); return err }},
	{Name: "encoding", Value: "NAME", Help: "such as windows-1252 (default: UTF-8, or the byte-order mark's)",
		set: func(o *Options, s string) error { o.Encoding = s; return nonEmpty(s) }},
	{Name: "header", Value: "auto|yes|no", Help: "whether a line names the fields",
		set: func(o *Options, s string) (err error) { o.Header, err = choice(s); return err }},
	{Name: "header_rows", Value: "N", Help: "lines of names, which are joined (default: detected)",
		set: func(o *Options, s string) (err error) { o.HeaderRows, err = count(s, 1, greatestHeader); return err }},
	{Name: "skip", Value: "N", Help: "lines to pass over before the header (default: titles are detected)",
		set: func(o *Options, s string) (err error) { o.Skip, err = count(s, 0, greatestCount); return err }},
	{Name: "skip_footer", Value: "N", Help: "records to pass over at the end",
		set: func(o *Options, s string) (err error) { o.SkipFooter, err = count(s, 0, greatestCount); return err }},
	{Name: "footer", Value: "TEXT", separator: true, Help: "the last record must begin with this, and is passed over",
		set: func(o *Options, s string) error { o.Footer = s; return nonEmpty(s) }},
	{Name: "decoration", Value: "skip|keep", Help: "what to do with a closing rule or count, such as (3 rows) (default: detected)",
		set: func(o *Options, s string) error { return either(&o.Decorated, s, "keep", "skip") }},
	{Name: "record", Value: "TEXT", List: true, separator: true, Help: "only lines that begin with this are good rows",
		set: func(o *Options, s string) error { o.Records = append(o.Records, s); return nonEmpty(s) }},
	{Name: "other_records", Value: "TEXT", List: true, separator: true, Help: "skip records of the types that begin with these",
		set: func(o *Options, s string) error { o.OtherRecords = append(o.OtherRecords, s); return nonEmpty(s) }},
	{Name: "comment", Value: "TEXT", separator: true, Help: "skip lines that begin with this",
		set: func(o *Options, s string) error { o.Comment = s; return nil }},
	{Name: "blank_rows", Value: "skip|keep", Help: "what to do with lines of only spaces and delimiters",
		set: func(o *Options, s string) error { return either(&o.KeepBlank, s, "skip", "keep") }},
	{Name: "columns", Value: "N", Help: "fields in each record (default: as the header or the columns)",
		set: func(o *Options, s string) (err error) { o.FieldCount, err = count(s, 1, greatestFields); return err }},
	{Name: "width", Value: "N|auto|ragged|any", Help: "characters in each fixed-width line",
		set: setWidth},
	{Name: "positions", Value: "bytes|characters", Help: "what POSITION and width count (default: detected)",
		set: func(o *Options, s string) error { return either(&o.BytePositions, s, "characters", "bytes") }},
	{Name: "record_length", Value: "N", Help: "bytes in each record of a file without line ends",
		set: func(o *Options, s string) (err error) {
			o.RecordLength, err = count(s, 1, defaultMaxRecord)
			return err
		}},
	{Name: "null", Value: "TEXT", List: true, Help: "a word that means NULL when unquoted",
		set: func(o *Options, s string) error { o.Nulls = append(o.Nulls, s); return nil }},
	{Name: "trim", Value: "yes|no", Help: "drop spaces around a field, outside its quotes",
		set: func(o *Options, s string) (err error) { o.Trim, err = yesNo(s); return err }},
	{Name: "decimal", Value: ".|,", Help: "the decimal mark (default: detected)",
		set: func(o *Options, s string) error {
			i, err := oneOf(s, ".", ",")
			o.Mark = value.Point + value.Mark(i)
			return err
		}},
	{Name: "date_order", Value: "dmy|mdy", Help: "how to read 01/02/2024 without a FORMAT (default: detected)",
		set: func(o *Options, s string) error {
			i, err := oneOf(s, "dmy", "mdy")
			o.Order = value.DayFirst + value.Order(i)
			return err
		}},
	{Name: "infer", Value: "yes|no", Help: "with no schema: no makes every column TEXT",
		set: func(o *Options, s string) (err error) { o.Infer, err = yesNo(s); return err }},
	{Name: "types", Value: "COLUMNS", Help: "set the types of just these, as in 'zip TEXT, day DATE'",
		set: func(o *Options, s string) error { o.Types = s; return nil }},
	{Name: "leading_zeros", Value: "accept|reject", Help: "whether 007 is a number (default: only in declared columns)",
		set: func(o *Options, s string) error { return either(&o.RejectZeros, s, "accept", "reject") }},
	{Name: "repair", Value: "NAME", List: true, Help: "mend rows that have one good reading: lines, delimiters, quotes, records or all",
		set: addRepairs},
	{Name: "max_errors", Value: "N|N%", Help: "fail on more bad rows than this",
		set: func(o *Options, s string) (err error) { o.MaxErrors, err = ParseErrorLimit(s); return err }},
	{Name: "max_record", Value: "SIZE", Help: "fail on a longer record (default 16MiB)",
		set: setMaxRecord},
	{Name: "max_memory", Value: "SIZE", Help: "what a sort, a grouping or a join keeps in memory (default 256MiB)",
		set: setMaxMemory},
}

// fill sets o to the defaults, and then to the settings.
func (o *Options) fill(settings Settings) error {
	*o = Options{Quote: `"`, Trim: true, Infer: true, MaxRecord: defaultMaxRecord, MaxMemory: defaultMaxMemory}
	for _, option := range Table {
		for _, text := range settings[option.Name] {
			if err := option.set(o, text); err != nil {
				return fmt.Errorf("%s = %s: %w", option.Name, String(option.sqlValue(text)), err)
			}
		}
	}
	if err := o.imply(settings); err != nil {
		return err
	}
	if o.Escape == o.Quote {
		o.Escape = ""
	}
	for _, delimiter := range o.Delimiters {
		endsLine := o.Newline == "" && strings.ContainsAny(delimiter, "\r\n") || o.Newline != "" && strings.Contains(delimiter, o.Newline)
		if endsLine || delimiter != split.Spaces && strings.ContainsAny(delimiter, o.Quote+o.Escape) {
			return fmt.Errorf("delimiter %q holds the quote, the escape or a line end", delimiter)
		}
	}
	if strings.ContainsAny(o.Newline, o.Quote+o.Escape) {
		return fmt.Errorf("newline %q holds the quote or the escape", o.Newline)
	}
	return nil
}

func nonEmpty(s string) error {
	if s == "" {
		return errors.New("it cannot be empty")
	}
	return nil
}

func oneByte(s string) error {
	if len(s) > 1 || s != "" && (s[0] <= ' ' || s[0] > '~') {
		return errors.New("expected one visible ASCII character, or ''")
	}
	return nil
}

func oneOf(s string, words ...string) (int, error) {
	for i, word := range words {
		if strings.EqualFold(s, word) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("expected '%s'", strings.Join(words, "' or '"))
}

func either(second *bool, s string, words ...string) error {
	i, err := oneOf(s, words...)
	*second = i == 1
	return err
}

func yesNo(s string) (bool, error) {
	i, err := oneOf(s, "yes", "no", "true", "false", "on", "off", "1", "0")
	if err != nil {
		return false, errors.New("expected yes or no")
	}
	return i%2 == 0, nil
}

func choice(s string) (Choice, error) {
	switch yes, err := yesNo(s); {
	case strings.EqualFold(s, "auto"):
		return Auto, nil
	case err != nil:
		return Auto, errors.New("expected auto, yes or no")
	case yes:
		return Yes, nil
	}
	return No, nil
}

func count(s string, least, most int) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil || n < least || n > most {
		return 0, fmt.Errorf("expected a whole number from %d to %d", least, most)
	}
	return n, nil
}

// The Widths of fixed-width files whose lines differ in length.
const (
	AnyWidth    = -1 // a line may end anywhere
	RaggedWidth = -2 // a line may end anywhere but inside a number or a date
)

func setWidth(o *Options, s string) (err error) {
	switch strings.ToLower(s) {
	case "auto":
	case "ragged":
		o.Width = RaggedWidth
	case "any":
		o.Width = AnyWidth
	default:
		o.Width, err = count(s, 1, greatestRecord)
	}
	return err
}

func addRepairs(o *Options, names string) error {
	for name := range strings.SplitSeq(names, ",") {
		i, err := oneOf(strings.TrimSpace(name), "lines", "delimiters", "quotes", "records", "all", "none")
		if err != nil {
			return err
		}
		o.Repairs |= [...]Repairs{RepairLines, RepairDelimiters, RepairQuotes, RepairRecords, 2*RepairRecords - 1, 0}[i]
	}
	return nil
}

func setMaxRecord(o *Options, s string) error {
	size, err := humanize.ParseBytes(s)
	if err != nil || size < 1 || size > greatestRecord {
		return errors.New("expected a size such as 1000 or '32MiB', up to 256 MiB")
	}
	o.MaxRecord = int(size)
	return nil
}

func setMaxMemory(o *Options, s string) error {
	size, err := humanize.ParseBytes(s)
	if err != nil || size < 1 || size > greatestMemory {
		return errors.New("expected a size such as '64MiB', under 2 GiB")
	}
	o.MaxMemory = int(size)
	return nil
}
