package sniff

import (
	"bytes"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

// values holds the sampled values of one column. None is empty.
type values [][]byte

// isMissing reports whether a text says that there is no value: it is one of the
// usual words in any letter case, or a placeholder such as ? or ---.
func isMissing(text []byte) bool {
	const longestPlaceholder = 4
	if isDigit(text[0]) {
		return false
	}
	if len(text) <= longestPlaceholder && len(bytes.Trim(text, "-.?:\u2013\u2014\u2026")) == 0 {
		return true
	}
	return slices.ContainsFunc(value.MissingWords, func(word string) bool {
		return len(word) == len(text) && strings.EqualFold(word, string(text))
	})
}

// spreadsheetError matches what a failed formula leaves, such as #DIV/0!, #NAME?
// and Err:502, and the hashes of a cell that was too narrow.
var spreadsheetError = regexp.MustCompile(`^(#[\p{Lu}¡¿/0]+[!?]|###+|Err:\d{3})$`)

func isSpreadsheetError(text []byte) bool {
	return (text[0] == '#' || text[0] == 'E') && spreadsheetError.Match(text)
}

// withoutPlaceholders returns the values that say something of the column's type,
// and the words for a missing value that were among them.
func (column values) withoutPlaceholders() (present values, missing []string) {
	const mostWords = 16
	present = make(values, 0, len(column))
	for _, v := range column {
		switch {
		case isMissing(v):
			if len(missing) < mostWords && !slices.Contains(missing, string(v)) {
				missing = append(missing, string(v))
			}
		case !isSpreadsheetError(v):
			present = append(present, v)
		}
	}
	return present, missing
}

// word matches enough letters to make a remark of a text that has digits too.
var word = regexp.MustCompile(`\pL{4}`)

// isCode reports whether a text that is no number is digits in another pattern,
// such as 90061-1234, C00123 or <=5.
func isCode(text []byte) bool {
	return bytes.ContainsAny(text, "0123456789") && !word.Match(text)
}

func isTruth(text []byte) bool {
	return bytes.EqualFold(text, []byte("true")) || bytes.EqualFold(text, []byte("false"))
}

// digitsOf returns a number without the unit or the brackets around it.
func digitsOf(text []byte) []byte {
	return bytes.TrimFunc(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' && r != ',' })
}

// holdAny reports whether some value has one of the characters.
func (column values) holdAny(characters string) bool {
	return slices.ContainsFunc(column, func(v []byte) bool { return bytes.ContainsAny(v, characters) })
}

// haveOneLength reports whether the values are as long as each other, as codes
// are, and too long for that to be chance.
func (column values) haveOneLength() bool {
	const shortestCode = 4
	return !slices.ContainsFunc(column, func(v []byte) bool { return len(v) != len(column[0]) || len(v) < shortestCode })
}

// areAddresses reports whether the values are IP addresses, some of which look
// like numbers in groups of thousands.
func (column values) areAddresses() bool {
	return !slices.ContainsFunc(column, func(v []byte) bool {
		_, err := netip.ParseAddr(string(v))
		return err != nil
	})
}

// arePercentages reports whether most values other than 0 have a percent sign.
// A few among bare numbers could be on another scale, as 45% is beside 0.45.
func (column values) arePercentages() bool {
	signed, bare := 0, 0
	for _, v := range column {
		if v[0] == '%' || v[len(v)-1] == '%' {
			signed++
		} else if bytes.ContainsAny(v, "123456789") {
			bare++
		}
	}
	return signed > bare
}

// currency returns the currency that the most values show, or "".
func (column values) currency() string {
	var seen currencies
	for _, v := range column {
		seen.add(v)
	}
	return seen.commonest
}

// currencies counts the currencies of a column's amounts.
type currencies struct {
	counts    map[string]int
	commonest string // a tie goes to the first
}

func (c *currencies) add(text []byte) {
	const longestAmount = 40
	if len(text) > longestAmount || isDigit(text[0]) && isDigit(text[len(text)-1]) {
		return
	}
	sign := value.Currency(text)
	if len(sign) == 0 {
		return
	}
	var arena []byte
	amounts := value.Parser{Type: value.Type{Class: value.Money, AnyUnit: true}, Mark: value.EitherMark}
	if _, fault := amounts.Parse(text, &arena); fault == value.Malformed {
		return
	}
	if c.counts == nil {
		c.counts = map[string]int{}
	}
	c.counts[string(sign)]++
	if c.counts[string(sign)] > c.counts[c.commonest] {
		c.commonest = string(sign)
	}
}

// isSymbol tells $ from a currency in letters, with which codes such as EUR10 begin.
func isSymbol(currency string) bool {
	_, symbol := value.CurrencySign([]byte(currency + "1"))
	return symbol
}

// vote adds what the column shows of the mark and the order, if it is mostly values.
func (column values) vote(count *votes) {
	const probes = 32
	hits, tries := 0, 0
	for i := 0; i < len(column); i += len(column)/probes + 1 {
		tries++
		if isValue(text{bytes: column[i]}) {
			hits++
		}
	}
	if 4*hits <= 3*tries {
		return
	}
	var groups grouping
	for _, v := range column {
		count.addNumber(v)
		count.addDate(v)
		groups.add(v)
	}
	count.addGrouping(groups)
}
