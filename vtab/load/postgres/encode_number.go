package postgres

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/flatsift/flatsift/vtab/session"
)

// errOtherType says that a value needs its column to change to the type that otherType gives.
var errOtherType = errors.New("needs another type")

func (e *encoder) appendInteger(out []byte, v session.Value) ([]byte, error) {
	if v.Kind != session.Integer {
		converted, err := e.convert(v)
		if err != nil && e.mayWiden {
			return out, errOtherType
		}
		if err != nil {
			return out, err
		}
		v = converted
	}
	n := v.Int()
	switch {
	case e.base == typeBigint:
		return binary.BigEndian.AppendUint64(out, uint64(n)), nil
	case e.base == typeInteger && n == int64(int32(n)):
		return binary.BigEndian.AppendUint32(out, uint32(n)), nil
	case n == int64(int16(n)):
		return binary.BigEndian.AppendUint16(out, uint16(n)), nil
	}
	return out, e.outOfRange()
}

func (e *encoder) outOfRange() error { return fmt.Errorf("is out of range for %s", e.declared) }

func (e *encoder) appendFloat(out []byte, v session.Value) ([]byte, error) {
	if v.Kind != session.Real {
		converted, err := e.convert(v)
		if err != nil {
			return out, err
		}
		v = converted
	}
	if e.base == typeDouble {
		return binary.BigEndian.AppendUint64(out, v.Bits), nil
	}
	// A real keeps a number if it prints as that number again, as 0.1 does.
	narrow := float32(v.Real())
	e.scratch = strconv.AppendFloat(e.scratch[:0], float64(narrow), 'e', -1, 32)
	printed, err := strconv.ParseFloat(string(e.scratch), 64)
	if err != nil || printed != v.Real() && float64(narrow) != v.Real() {
		return out, e.rounded()
	}
	return binary.BigEndian.AppendUint32(out, math.Float32bits(narrow)), nil
}

func (e *encoder) appendNumeric(out []byte, v session.Value) ([]byte, error) {
	const mostWholeDigits, mostFractionDigits = 131072, 16383 // of a numeric without a precision
	v, err := e.convert(v)
	if err != nil {
		return out, err
	}
	digits, negative := bytes.CutPrefix(v.Bytes(), []byte("-"))
	whole, fraction, _ := bytes.Cut(digits, []byte("."))
	whole = bytes.TrimLeft(whole, "0")

	precision, scale := mostWholeDigits+mostFractionDigits, mostFractionDigits
	if e.base == typeMoney {
		scale = e.moneyScale
	} else if e.modifier >= 0 {
		precision, scale = e.digits()
	}
	// These are the places of the first and the last digit that is not 0. The scale may be negative.
	highest, lowest := len(whole), len(fraction)
	if len(whole) == 0 {
		highest = len(bytes.TrimLeft(fraction, "0")) - len(fraction)
	}
	if len(fraction) == 0 {
		lowest = len(bytes.TrimRight(whole, "0")) - len(whole)
	}
	switch {
	case len(whole)+len(fraction) == 0: // zero fits any column
	case lowest > scale:
		return out, e.rounded()
	case highest > precision-scale:
		return out, e.outOfRange()
	}
	return appendDecimal(out, negative, whole, fraction), nil
}

// appendDecimal writes a numeric: a header, and then the digits in groups of four
// on either side of the point.
func appendDecimal(out []byte, negative bool, whole, fraction []byte) []byte {
	const groupSize, minus = 4, 0x4000
	wholeGroups := (len(whole) + groupSize - 1) / groupSize
	fractionGroups := (len(fraction) + groupSize - 1) / groupSize
	var sign uint16
	if negative {
		sign = minus
	}
	out = binary.BigEndian.AppendUint16(out, uint16(wholeGroups+fractionGroups))
	out = binary.BigEndian.AppendUint16(out, uint16(wholeGroups-1)) // the power of the first group
	out = binary.BigEndian.AppendUint16(out, sign)
	out = binary.BigEndian.AppendUint16(out, uint16(len(fraction)))
	for len(whole) > 0 {
		size := (len(whole)-1)%groupSize + 1
		out = binary.BigEndian.AppendUint16(out, uint16(number(whole[:size])))
		whole = whole[size:]
	}
	for len(fraction) > 0 {
		size := min(len(fraction), groupSize)
		out = binary.BigEndian.AppendUint16(out, uint16(padded(fraction[:size], groupSize)))
		fraction = fraction[size:]
	}
	return out
}

// number returns the value of a few digits.
func number(digits []byte) int {
	n := 0
	for _, digit := range digits {
		n = 10*n + int(digit-'0')
	}
	return n
}

// padded returns the value of digits with zeros after them, up to a length.
func padded(digits []byte, length int) int {
	n := number(digits)
	for range length - len(digits) {
		n *= 10
	}
	return n
}
