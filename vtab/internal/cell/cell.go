// Package cell holds SQL values, singly and in blocks of rows. It is the form
// in which rows pass from the scan to SQLite, and from SQLite to the output.
package cell

import (
	"bytes"
	"math"
	"unsafe"
)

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

// Value is one SQL value. The zero Value is NULL. It holds no slice, so that it
// is small enough for the compiler to keep in registers.
type Value struct {
	Kind Kind
	Bits uint64 // an Integer or a Real, or the length of a Text or a Blob
	data *byte
}

// OfInt returns n as a Value.
func OfInt(n int64) Value { return Value{Kind: Integer, Bits: uint64(n)} }

// OfReal returns f as a Value.
func OfReal(f float64) Value { return Value{Kind: Real, Bits: math.Float64bits(f)} }

// OfText returns a Value that borrows text.
func OfText(text []byte) Value { return OfBytes(Text, text) }

// OfBytes returns a Text or a Blob that borrows data.
func OfBytes(kind Kind, data []byte) Value {
	return Value{kind, uint64(len(data)), unsafe.SliceData(data)}
}

// Bytes returns the content of a Text or a Blob, and nil for any other value. It
// is borrowed from whatever gave the Value.
func (v Value) Bytes() []byte {
	if v.data == nil {
		return nil
	}
	return unsafe.Slice(v.data, v.Bits)
}

// Clone returns a value that borrows nothing.
func (v Value) Clone() Value {
	if v.Kind < Text {
		return v
	}
	return OfBytes(v.Kind, bytes.Clone(v.Bytes()))
}

// OfString returns a Value that holds a copy of s.
func OfString(s string) Value { return OfText([]byte(s)) }

// Int returns the value of an Integer.
func (v Value) Int() int64 { return int64(v.Bits) }

// Real returns the value of a Real.
func (v Value) Real() float64 { return math.Float64frombits(v.Bits) }

// String returns a copy of a Text or a Blob, and "" for any other value.
func (v Value) String() string { return string(v.Bytes()) }

// IsNumber reports whether v is an Integer or a Real.
func (v Value) IsNumber() bool { return v.Kind == Integer || v.Kind == Real }
