package function

import (
	"bytes"
	"errors"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

func newSplitPart() host.Scalar { return splitPart }

// splitPart is split_part(text, separator, n). Parts count from 1, or back from -1.
func splitPart(arguments []cell.Value) (cell.Value, error) {
	text, separator := arguments[0].Bytes(), arguments[1].Bytes()
	n, err := toInteger(arguments[2])
	switch {
	case err != nil:
		return cell.Value{}, err
	case n == 0:
		return cell.Value{}, errors.New("parts count from 1, or back from -1, so there is no part 0")
	case len(separator) == 0 && (n == 1 || n == -1):
		return arguments[0], nil
	case len(separator) == 0:
		return cell.OfText(nil), nil
	case n < 0:
		n += int64(bytes.Count(text, separator)) + 2
	}
	for part := range bytes.SplitSeq(text, separator) {
		if n == 1 {
			return cell.OfText(part), nil
		}
		n--
	}
	return cell.OfText(nil), nil
}

func newLeftPad() host.Scalar  { return (&padder{onLeft: true}).pad }
func newRightPad() host.Scalar { return (&padder{}).pad }

// padder is lpad or rpad(text, length[, fill]). A longer text is cut to the length.
type padder struct {
	onLeft bool
	out    []byte
}

func (p *padder) pad(arguments []cell.Value) (cell.Value, error) {
	length, err := toInteger(arguments[1])
	if err != nil {
		return cell.Value{}, err
	}
	text, fill := firstCharacters(arguments[0].Bytes(), length), []byte(" ")
	if len(arguments) == 3 {
		fill = arguments[2].Bytes()
	}
	missing := max(length, 0) - int64(utf8.RuneCount(text))
	if missing == 0 || len(fill) == 0 {
		return cell.OfText(text), nil
	}
	if missing > maxLength {
		return cell.Value{}, errTooBig
	}
	fillLength := int64(utf8.RuneCount(fill))
	repeats, remainder := missing/fillLength, firstCharacters(fill, missing%fillLength)
	if repeats*int64(len(fill))+int64(len(remainder)+len(text)) > maxLength {
		return cell.Value{}, errTooBig
	}
	p.out = p.out[:0]
	if !p.onLeft {
		p.out = append(p.out, text...)
	}
	for range repeats {
		p.out = append(p.out, fill...)
	}
	p.out = append(p.out, remainder...)
	if p.onLeft {
		p.out = append(p.out, text...)
	}
	return cell.OfText(p.out), nil
}

// firstCharacters returns at most count characters of a text.
func firstCharacters(text []byte, count int64) []byte {
	end := 0
	for ; count > 0 && end < len(text); count-- {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	return text[:end]
}

func newUpper() host.Scalar { return newCaseChange(unicode.ToUpper) }
func newLower() host.Scalar { return newCaseChange(unicode.ToLower) }

func newCaseChange(change func(rune) rune) host.Scalar {
	return func(arguments []cell.Value) (cell.Value, error) {
		return cell.OfText(bytes.Map(change, arguments[0].Bytes())), nil
	}
}

// maxEditedLength limits the texts of levenshtein, whose time is the product of their lengths.
const maxEditedLength = 10_000

func newLevenshtein() host.Scalar {
	return func(arguments []cell.Value) (cell.Value, error) {
		for _, text := range arguments {
			if utf8.RuneCount(text.Bytes()) > maxEditedLength {
				return cell.Value{}, fmt.Errorf("a text has over %d characters", maxEditedLength)
			}
		}
		return cell.OfInt(int64(levenshtein.ComputeDistance(arguments[0].String(), arguments[1].String()))), nil
	}
}
