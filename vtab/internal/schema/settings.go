package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/flatsift/flatsift/vtab/internal/split"
	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Settings holds the values given for options, by option name. Escapes in
// separators have been resolved.
type Settings map[string][]string

// Has reports whether the option was given.
func (s Settings) Has(name string) bool { return len(s[name]) > 0 }

// parse reads an argument of the form name = value.
func (s Settings) parse(p *sqltext.Parser) error {
	name := strings.ToLower(p.Next().Text)
	p.Next()
	i := slices.IndexFunc(Table, func(o Option) bool { return o.Name == name })
	if i < 0 {
		return fmt.Errorf("unknown option %q; did you mean %s?", name, intendedOption(name))
	}
	if s.Has(name) {
		return fmt.Errorf("option %s is given twice", name)
	}
	items := []*sqltext.Parser{p}
	if p.At("(") {
		items = p.Group().Items()
		if !p.Done() {
			return fmt.Errorf("%s: unexpected %q", name, p.Rest())
		}
	}
	if len(items) > 1 && !Table[i].List {
		return fmt.Errorf("option %s takes one value, not a list", name)
	}
	for _, item := range items {
		text := item.Rest()
		first := item.Next()
		if item.Done() && first.Kind != sqltext.End {
			text = first.Text
		} else if text == "" || strings.ContainsAny(text, " '\"") {
			return fmt.Errorf("option %s needs a string, a number or a word, not %q", name, text)
		}
		if Table[i].separator {
			text = unescape(text)
		}
		s[name] = append(s[name], text)
	}
	return nil
}

// foreignOptions holds what pandas and DuckDB call some options. The nearest
// spelling would mislead: for sep it is skip.
var foreignOptions = map[string]string{
	"sep": "delimiter", "delim": "delimiter", "separator": "delimiter", "path": "filename", "file": "filename",
	"na_values": "null", "nullstr": "null", "dtype": "types", "names": "schema", "quotechar": "quote",
	"escapechar": "escape", "lineterminator": "newline", "dayfirst": "date_order", "decimal_separator": "decimal",
}

// intendedOption returns the option that an unknown name most likely stands for.
func intendedOption(name string) string {
	if own, ok := foreignOptions[name]; ok {
		return own
	}
	names := make([]string, len(Table))
	for i, o := range Table {
		names[i] = o.Name
	}
	return nearest(name, names)
}

// SQL returns the settings as table arguments, in the order of Table.
func (s Settings) SQL() []string {
	var arguments []string
	for _, option := range Table {
		if values := s.SQLValues(option); len(values) > 0 {
			arguments = append(arguments, Argument(option.Name, values))
		}
	}
	return arguments
}

// SQLValues returns the option's values as a user would write them.
func (s Settings) SQLValues(option Option) []string {
	var values []string
	for _, text := range s[option.Name] {
		values = append(values, option.sqlValue(text))
	}
	return values
}

func (o Option) sqlValue(text string) string {
	if o.separator {
		return escape(text)
	}
	return text
}

var bareValue = regexp.MustCompile(`^([0-9]+|yes|no|auto|any|accept|reject|skip|keep|dmy|mdy|ragged|bytes|characters|csv|postgres|mysql)$`)

// Argument returns the table argument that gives an option its values.
func Argument(name string, values []string) string {
	literals := make([]string, len(values))
	for i, text := range values {
		literals[i] = text
		if !bareValue.MatchString(text) {
			literals[i] = String(text)
		}
	}
	if len(literals) == 1 {
		return name + " = " + literals[0]
	}
	return name + " = (" + strings.Join(literals, ", ") + ")"
}

var escapes = regexp.MustCompile(`\\([trn\\]|x[0-9A-Fa-f]{2})`)

// unescape resolves \t, \r, \n, \xHH and \\. Any other backslash is itself.
func unescape(text string) string {
	return escapes.ReplaceAllStringFunc(text, func(sequence string) string {
		resolved, _ := strconv.Unquote(`"` + sequence + `"`) // Go has the same five
		return resolved
	})
}

func escape(text string) string {
	if text == `\` || text == split.Spaces {
		return text
	}
	var b strings.Builder
	valid := utf8.ValidString(text)
	for _, c := range []byte(text) {
		switch i := strings.IndexByte("\t\r\n\\", c); {
		case i >= 0:
			b.WriteString([...]string{`\t`, `\r`, `\n`, `\\`}[i])
		case c < ' ' || c == 0x7f || c >= utf8.RuneSelf && !valid:
			fmt.Fprintf(&b, `\x%02X`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}

// nearest returns the first of the names that is spelled most like word.
func nearest(word string, names []string) string {
	word = strings.ToLower(word[:min(len(word), 64)])
	distance := func(name string) int { return levenshtein.ComputeDistance(word, strings.ToLower(name)) }
	return slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
}
