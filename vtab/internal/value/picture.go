package value

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// Picture is COBOL's description of a number that is written as bare digits: the
// decimal point is implied, and a sign may be punched over the last digit.
type Picture struct {
	Text   string // as it was declared, such as S9(5)V99
	Signed bool
	Digits int
	Scale  int // how many of the digits follow the implied point
}

const mostPictureDigits = 38

var (
	pictureSyntax = regexp.MustCompile(`^(S?)((?:9(?:\(\d{1,3}\))?)*)(?:V((?:9(?:\(\d{1,3}\))?)*))?$`)
	pictureNine   = regexp.MustCompile(`9(?:\((\d+)\))?`)
)

// NewPicture reads a picture such as S9(5)V99.
func NewPicture(text string) (*Picture, error) {
	if parts := pictureSyntax.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(text))); parts != nil {
		p := &Picture{Text: text, Signed: parts[1] != "", Scale: countNines(parts[3])}
		p.Digits = countNines(parts[2]) + p.Scale
		if 0 < p.Digits && p.Digits <= mostPictureDigits {
			return p, nil
		}
	}
	return nil, errors.New("PICTURE takes S, V and 1 to 38 nines, as in 'S9(5)V99'")
}

func countNines(text string) int {
	count := 0
	for _, nine := range pictureNine.FindAllStringSubmatch(text, -1) {
		repeats, err := strconv.Atoi(nine[1])
		if err != nil { // it stands once
			repeats = 1
		}
		count += repeats
	}
	return count
}

// lastDigit is the meaning of a number's last character.
type lastDigit struct {
	digit           byte
	valid, negative bool
}

// lastDigits holds plain digits, EBCDIC's punched ones, and the negative ones of
// compilers that work in ASCII.
var lastDigits = func() (table [256]lastDigit) {
	for spelling, negative := range map[string]bool{"0123456789": false, "{ABCDEFGHI": false, "}JKLMNOPQR": true, "pqrstuvwxy": true} {
		for digit, c := range []byte(spelling) {
			table[c] = lastDigit{digit: byte(digit), valid: true, negative: negative}
		}
	}
	return table
}()

// parsePicture spells the number out, and reads that as any other.
func (p *Parser) parsePicture(text []byte, arena *[]byte) (cell.Value, Fault) {
	picture := p.Picture
	digits, sign := cutSeparateSign(text)
	if len(digits) == 0 || len(digits) > picture.Digits {
		return cell.Value{}, Malformed
	}
	first, final := digits[:len(digits)-1], digits[len(digits)-1]
	last := lastDigits[final]
	negative := last.negative || sign == '-'
	if countDigits(first) < len(first) || !last.valid || sign != 0 && !isDigit(final) || negative && !picture.Signed {
		return cell.Value{}, Malformed
	}
	start := len(*arena)
	out := *arena
	if negative {
		out = append(out, '-')
	}
	for range max(picture.Scale+1-len(digits), 0) {
		out = append(out, '0')
	}
	out = append(out, first...)
	out = append(out, '0'+last.digit)
	if picture.Scale > 0 {
		point := len(out) - picture.Scale
		out = append(out[:point+1], out[point:]...)
		out[point] = '.'
	}
	*arena = out
	plain := Parser{Type: p.Type, Mark: Point}
	return plain.parseNumber(out[start:], arena)
}

// cutSeparateSign takes a + or a - from either end of text. The sign is 0 if there is none.
func cutSeparateSign(text []byte) (digits []byte, sign byte) {
	if first := text[0]; first == '+' || first == '-' {
		return text[1:], first
	}
	if last := text[len(text)-1]; last == '+' || last == '-' {
		return text[:len(text)-1], last
	}
	return text, 0
}

// holdsPicture reports whether the type takes every number of its picture, exactly.
func (p *Parser) holdsPicture() bool {
	picture := p.Picture
	fitsSize := p.Size == 0 || picture.Scale <= p.Scale && picture.Digits-picture.Scale <= p.Size-p.Scale
	return picture.Digits <= safeDigits && fitsSize && p.Range == nil && !p.Unsigned && (picture.Scale == 0 || p.givesReals())
}

// parsePictureFields is the fast path of parsePicture.
func (p *Parser) parsePictureFields(c *Column) {
	if !p.holdsPicture() {
		c.Deferred = append(c.Deferred[:0], c.Refs...)
		return
	}
	f, out := c.begin()
	picture, reals := p.Picture, p.givesReals()
	for _, r := range c.Refs {
		start, end := f.bounds(r)
		if end-start != picture.Digits {
			c.deferField(r)
			continue
		}
		number, at := int64(0), start
		for ; at < end-1 && isDigit(f.at(at)); at++ {
			number = 10*number + int64(f.at(at)-'0')
		}
		last := lastDigits[f.at(end-1)]
		number = 10*number + int64(last.digit)
		if last.negative {
			number = -number
		}
		switch {
		case at < end-1 || !last.valid || last.negative && !picture.Signed:
			c.deferField(r)
		case !out.wanted():
		case reals:
			out.put(r, cell.Real, math.Float64bits(float64(number)/powersOfTen[picture.Scale]))
		default:
			out.put(r, cell.Integer, uint64(number))
		}
	}
}
