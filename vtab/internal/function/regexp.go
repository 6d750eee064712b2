package function

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// newMatch makes regexp(pattern, text), which is how SQLite calls "text REGEXP pattern".
func newMatch() host.Scalar {
	patterns := newCache(regexp.Compile)
	return func(arguments []cell.Value) (cell.Value, error) {
		pattern, err := patterns.get(arguments[0].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		if pattern.Match(arguments[1].Bytes()) {
			return cell.OfInt(1), nil
		}
		return cell.OfInt(0), nil
	}
}

// newExtract makes regexp_extract(text, pattern[, group]). It gives empty text if nothing matches.
func newExtract() host.Scalar {
	patterns := newCache(regexp.Compile)
	return func(arguments []cell.Value) (cell.Value, error) {
		text := arguments[0].Bytes()
		pattern, err := patterns.get(arguments[1].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		if len(arguments) == 2 {
			return cell.OfText(pattern.Find(text)), nil
		}
		group, err := toInteger(arguments[2])
		if err != nil {
			return cell.Value{}, err
		}
		if err := checkGroup(pattern, group); err != nil {
			return cell.Value{}, err
		}
		return cell.OfText(textOfGroup(text, pattern.FindSubmatchIndex(text), int(group))), nil
	}
}

func checkGroup(pattern *regexp.Regexp, group int64) error {
	if group < 0 || group > int64(pattern.NumSubexp()) {
		return fmt.Errorf("the pattern has no group %d", group)
	}
	return nil
}

// textOfGroup returns what a group matched, or nothing if it took no part.
func textOfGroup(text []byte, match []int, group int) []byte {
	if match == nil || match[2*group] < 0 {
		return nil
	}
	return text[match[2*group]:match[2*group+1]]
}

// newReplace makes regexp_replace(text, pattern, replacement), which replaces all matches.
func newReplace() host.Scalar {
	patterns, replacements := newCache(regexp.Compile), newCache(parseReplacement)
	var out []byte
	return func(arguments []cell.Value) (cell.Value, error) {
		text := arguments[0].Bytes()
		pattern, err := patterns.get(arguments[1].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		pieces, err := replacements.get(arguments[2].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		for _, piece := range pieces {
			if err := checkGroup(pattern, int64(piece.group)); err != nil {
				return cell.Value{}, err
			}
		}
		matches := pattern.FindAllSubmatchIndex(text, -1)
		if !fitsAfterReplacing(text, matches, pieces) {
			return cell.Value{}, errTooBig
		}
		out = out[:0]
		copied := 0
		for _, match := range matches {
			out = append(out, text[copied:match[0]]...)
			for _, piece := range pieces {
				out = append(out, piece.textFor(text, match)...)
			}
			copied = match[1]
		}
		out = append(out, text[copied:]...)
		return cell.OfText(out), nil
	}
}

// fitsAfterReplacing reports whether the result is within SQLite's limit, without building it.
func fitsAfterReplacing(text []byte, matches [][]int, pieces []piece) bool {
	length := int64(len(text))
	for _, match := range matches {
		length -= int64(match[1] - match[0])
	}
	for _, match := range matches {
		for _, piece := range pieces {
			length += int64(len(piece.textFor(text, match)))
		}
		if length > maxLength {
			return false
		}
	}
	return true
}

// piece is a part of a replacement: a literal text or, if that is nil, a group.
type piece struct {
	literal []byte
	group   int
}

func (p piece) textFor(text []byte, match []int) []byte {
	if p.literal != nil {
		return p.literal
	}
	return textOfGroup(text, match, p.group)
}

// parseReplacement reads \1 to \9 as groups, \0 and \& as the whole match, and \\ as a backslash.
func parseReplacement(replacement string) ([]piece, error) {
	var pieces []piece
	for replacement != "" {
		literal, rest, hasEscape := strings.Cut(replacement, `\`)
		if literal != "" {
			pieces = append(pieces, piece{literal: []byte(literal)})
		}
		switch {
		case !hasEscape:
			return pieces, nil
		case strings.HasPrefix(rest, `\`):
			pieces = append(pieces, piece{literal: []byte(`\`)})
		case strings.HasPrefix(rest, "&"):
			pieces = append(pieces, piece{group: 0})
		case rest != "" && '0' <= rest[0] && rest[0] <= '9':
			pieces = append(pieces, piece{group: int(rest[0] - '0')})
		default:
			return nil, errors.New(`a backslash in the replacement must start \0 to \9, or \\`)
		}
		replacement = rest[1:]
	}
	return pieces, nil
}
