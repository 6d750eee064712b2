package postgres

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/flatsift/flatsift/vtab/internal/value"
	"github.com/flatsift/flatsift/vtab/session"
)

// encoder writes the values of one column in COPY's binary format, which
// https://www.postgresql.org/docs/current/sql-copy.html describes. The server
// would round or cut some values to fit, so the encoder refuses those.
type encoder struct {
	*column
	// encode appends a value that is not NULL. Its error completes a sentence
	// that starts with the value.
	encode func(e *encoder, out []byte, v session.Value) ([]byte, error)
	// sentAs is a type that takes whatever encode writes, and direct says that COPY can
	// also put that straight into the column.
	sentAs string
	direct bool

	zone       *time.Location // of times that have no offset, or nil
	moneyScale int            // the digits that the server's money has after the point
	mayWiden   bool           // the column becomes numeric at the first value that is no bigint
	parser     value.Parser   // for a value that was not read as the column's type
	arena      []byte
	scratch    []byte
}

func newEncoder(c *column, zone *time.Location, moneyScale int) *encoder {
	e := &encoder{column: c, sentAs: c.base, direct: true, zone: zone, moneyScale: moneyScale}
	e.parser = value.Parser{Mark: value.Point, RejectZeros: true}
	switch c.base {
	case typeSmallint, typeInteger, typeBigint:
		e.encode, e.parser.Class = (*encoder).appendInteger, value.Integer
	case typeReal, typeDouble:
		e.encode, e.parser.Class = (*encoder).appendFloat, value.Real
	case typeNumeric, typeMoney:
		e.encode, e.parser.Class = (*encoder).appendNumeric, value.Decimal
		e.parser.ExactText = true
		e.sentAs, e.direct = typeNumeric, c.base == typeNumeric
	case typeBoolean:
		e.encode, e.parser.Class = (*encoder).appendBoolean, value.Boolean
	case typeDate:
		e.encode, e.parser.Class = (*encoder).appendDate, value.Date
	case typeTime, typeTimeTZ:
		e.encode, e.parser.Class = (*encoder).appendTime, value.Time
	case typeTimestamp, typeTimestampTZ:
		e.encode, e.parser.Class = (*encoder).appendTimestamp, value.DateTime
	case typeUUID:
		e.encode = (*encoder).appendUUID
	case typeJSONB:
		e.encode, e.sentAs = (*encoder).appendJSONB, typeText
	case typeText, typeVarchar, typeChar, typeJSON:
		e.encode, e.sentAs = (*encoder).appendText, typeText
	default: // the server reads it from text
		e.encode, e.sentAs, e.direct = (*encoder).appendText, typeText, c.isEnum
	}
	return e
}

// appendField appends a value after its length.
func (e *encoder) appendField(out []byte, v session.Value) ([]byte, error) {
	const lengthBytes = 4
	out = append(out, 0xff, 0xff, 0xff, 0xff) // the length of NULL
	if v.Kind == session.Null {
		return out, nil
	}
	start := len(out)
	out, err := e.encode(e, out, v)
	if err == nil {
		binary.BigEndian.PutUint32(out[start-lengthBytes:], uint32(len(out)-start))
	}
	return out, err
}

// text returns a value as text, which expires with the next call.
func (e *encoder) text(v session.Value) []byte {
	switch v.Kind {
	case session.Integer:
		e.scratch = strconv.AppendInt(e.scratch[:0], v.Int(), 10)
	case session.Real:
		e.scratch = strconv.AppendFloat(e.scratch[:0], v.Real(), 'f', -1, 64)
	default:
		return v.Bytes()
	}
	return e.scratch
}

// convert reads a value as the column's type. The result expires with the next call.
func (e *encoder) convert(v session.Value) (session.Value, error) {
	text := e.text(v)
	if len(text) == 0 {
		return v, e.misfit()
	}
	e.arena = e.arena[:0]
	converted, fault := e.parser.Parse(text, &e.arena)
	if fault != value.OK {
		return v, e.misfit()
	}
	return converted, nil
}

func (e *encoder) misfit() error { return fmt.Errorf("does not fit %s", e.declared) }

func (e *encoder) rounded() error { return fmt.Errorf("would be rounded in %s", e.declared) }

// explain returns the message for a value that appendField refused.
func (e *encoder) explain(v session.Value, problem error) string {
	return fmt.Sprintf("%s: %.60q %v", e.name, e.text(v), problem)
}

func (e *encoder) appendBoolean(out []byte, v session.Value) ([]byte, error) {
	if v.Kind == session.Integer && v.Bits <= 1 {
		return append(out, byte(v.Bits)), nil
	}
	v, err := e.convert(v)
	return append(out, byte(v.Bits)), err
}

func (e *encoder) appendUUID(out []byte, v session.Value) ([]byte, error) {
	id, err := uuid.ParseBytes(bytes.Trim(e.text(v), "{}"))
	if err != nil {
		return out, e.misfit()
	}
	return append(out, id[:]...), nil
}

func (e *encoder) appendText(out []byte, v session.Value) ([]byte, error) {
	text := e.text(v)
	if bytes.IndexByte(text, 0) >= 0 {
		return out, errors.New("has a NUL character, which PostgreSQL cannot store")
	}
	if v.Kind == session.Blob && !utf8.Valid(text) {
		return out, e.misfit()
	}
	// The server would cut these in silence: a varchar or char only if the rest is spaces.
	var tooLong bool
	switch e.base {
	case typeVarchar, typeChar:
		limit := e.modifier - modifierHeader
		tooLong = e.modifier >= 0 && len(text) > limit && utf8.RuneCount(text) > limit
	case "name":
		tooLong = len(text) > longestName
	case `"char"`:
		tooLong = len(text) > 1
	}
	if tooLong {
		return out, fmt.Errorf("is too long for %s", e.declared)
	}
	return append(out, text...), nil
}

// jsonbVersion is the byte before the text of a jsonb value.
const jsonbVersion = 1

func (e *encoder) appendJSONB(out []byte, v session.Value) ([]byte, error) {
	if repeatsKey(e.text(v)) {
		return out, errors.New("has a key twice, and jsonb would keep only the last")
	}
	return e.appendText(append(out, jsonbVersion), v)
}

// repeatsKey reports whether an object of a JSON text has two keys that are written the same.
func repeatsKey(text []byte) bool {
	type key struct {
		object int // where it starts
		name   string
	}
	seen := map[key]bool{}
	var objects []int
	var lastString []byte
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '"':
			start := i
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			lastString = text[start:min(i, len(text))]
		case text[i] == '{':
			objects = append(objects, i)
		case len(objects) == 0:
		case text[i] == '}':
			objects = objects[:len(objects)-1]
		case text[i] == ':':
			k := key{objects[len(objects)-1], string(lastString)}
			if seen[k] {
				return true
			}
			seen[k] = true
		}
	}
	return false
}
