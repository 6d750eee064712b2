// Package cell holds SQL values, singly and in blocks of rows. It is the form
// in which rows pass from the scan to SQLite, and from SQLite to the output.
package cell

import "math"

// Kind is a value's SQLite storage class.
type Kind uint8

// The storage classes, in the order in which SQLite sorts them.
const (
	Null Kind = iota
	Integer
	Real
	Text
	Blob
)

// Value is one SQL value. The zero Value is NULL.
type Value struct {
	Kind  Kind
	Bits  uint64 // an Integer or a Real
	Bytes []byte // a Text or a Blob, borrowed from whatever gave the Value
}

// OfInt returns n as a Value.
func OfInt(n int64) Value { return Value{Kind: Integer, Bits: uint64(n)} }

// OfReal returns f as a Value.
func OfReal(f float64) Value { return Value{Kind: Real, Bits: math.Float64bits(f)} }

// OfText returns a Value that borrows text.
func OfText(text []byte) Value { return Value{Kind: Text, Bytes: text} }

// OfString returns a Value that holds a copy of s.
func OfString(s string) Value { return OfText([]byte(s)) }

// Int returns the value of an Integer.
func (v Value) Int() int64 { return int64(v.Bits) }

// Real returns the value of a Real.
func (v Value) Real() float64 { return math.Float64frombits(v.Bits) }

// String returns a copy of a Text or a Blob, and "" for any other value.
func (v Value) String() string { return string(v.Bytes) }

// IsNumber reports whether v is an Integer or a Real.
func (v Value) IsNumber() bool { return v.Kind == Integer || v.Kind == Real }
