package shell

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/flatsift/flatsift/vtab/session"
)

// unknownName matches SQLite's errors for a name. It puts one that was in double quotes in them again.
var unknownName = regexp.MustCompile(`(?s)^no such (column|table|function): (?:"(.*)" - should this be a string.*|(?:.*\.)?(.+))$`)

// syntaxError matches SQLite's errors for a token that it did not expect.
var syntaxError = regexp.MustCompile(`^(?:near "(.*)": syntax error|unrecognized token: "(.*)")$`)

// suggest adds "did you mean" to an error about a name in sql, if a name that exists is close
// to it. To one about the SQL of another database, it adds SQLite's way.
func (s *Shell) suggest(sql string, failure error) error {
	if match := syntaxError.FindStringSubmatch(failure.Error()); match != nil {
		if hint := syntaxHint(sql, match[1]+match[2]); hint != "" {
			return fmt.Errorf("%w; %s", failure, hint)
		}
	}
	match := unknownName.FindStringSubmatch(failure.Error())
	if match == nil {
		return failure
	}
	var names []string
	switch match[1] {
	case "column":
		names = s.columnsNear(sql)
	case "table":
		names, _ = s.tableNames("%") // the error at hand is the one to report
	default:
		if hint, ok := functionHints[strings.ToLower(match[3])]; ok {
			return fmt.Errorf("%w; %s", failure, hint)
		}
		names = s.functionNames()
	}
	name, found := closest(match[2]+match[3], names)
	if !found {
		return failure
	}
	if match[1] != "function" {
		name = session.PlainName(name)
	}
	if strings.HasSuffix(failure.Error(), "?") {
		return fmt.Errorf("%w Or did you mean %s?", failure, name)
	}
	return fmt.Errorf("%w; did you mean %s?", failure, name)
}

// columnsNear returns the columns of the tables that the first statement of sql mentions, and its aliases.
func (s *Shell) columnsNear(sql string) (names []string) {
	tables, _ := s.tableNames("%") // the error at hand is the one to report
	afterAs := false
	for token := range session.Tokens(sql) {
		if token.Is(";") {
			break
		}
		if token.Kind == session.TokenSpace || token.Kind == session.TokenComment {
			continue
		}
		if i := slices.IndexFunc(tables, func(table string) bool { return strings.EqualFold(table, token.Text) }); i >= 0 {
			names = append(names, s.columnNames(tables[i])...)
			if _, err := s.session.Table(tables[i]); err == nil {
				names = append(names, session.HiddenColumns()...)
			}
			tables = slices.Delete(tables, i, i+1)
		} else if afterAs && token.Kind != session.TokenSymbol {
			names = append(names, token.Text)
		}
		afterAs = token.Kind == session.TokenWord && strings.EqualFold(token.Text, "AS")
	}
	return names
}

// closest returns the name that a word is most likely a slip for. Spaces,
// punctuation and letter case count for nothing, so order_id finds "Order ID".
func closest(word string, names []string) (best string, found bool) {
	const longest = 200 // the distance takes quadratic time
	typed := lettersOf(word)
	// A name that exists, but not where it is used, is no slip.
	if len(typed) == 0 || len(typed) > longest || slices.Contains(names, word) {
		return "", false
	}
	least := (len(typed)+1)/3 + 1
	for _, name := range names {
		letters := lettersOf(name)
		distance := levenshtein.ComputeDistance(string(typed), string(letters))
		if distance == 2 && slices.Equal(slices.Sorted(slices.Values(typed)), slices.Sorted(slices.Values(letters))) {
			distance = 1 // two letters were swapped
		}
		if distance < least {
			best, least, found = name, distance, true
		}
	}
	return best, found
}

// lettersOf returns the letters and digits of a name, in lower case.
func lettersOf(name string) []rune {
	return slices.DeleteFunc([]rune(strings.ToLower(name)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
