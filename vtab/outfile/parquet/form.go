package parquet

import (
	"fmt"
	"math"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// class is the family of a column's type in the file.
type class uint8

const (
	unknown class = iota // no declaration, and no value so far
	boolean
	integer
	double
	decimal
	date
	timeOfDay
	timestamp
	text
	blob
)

// zone says whether the times of a column had offsets.
type zone uint8

const (
	noTimeYet zone = iota
	local
	utc
)

const (
	// usualPrecision is that of a decimal that declares none. It is the most that
	// Spark, DuckDB and most warehouses take.
	usualPrecision = 38
	int64Digits    = 18 // any number of this many digits fits in 64 bits
	int32Digits    = 9
)

// form is the type of a column in the file. It starts from the declaration, and
// widens as the values ask for it.
type form struct {
	class            class
	precision, scale int  // of a decimal
	fixed            bool // the precision and the scale were declared
	nanoseconds      bool // and not microseconds
	zone             zone
	declaredZone     bool // it decides only while there is no value
}

func formOf(declared *schema.Column) form {
	if declared == nil {
		return form{}
	}
	switch declared.Class {
	case value.Integer:
		return form{class: integer}
	case value.Real:
		return form{class: double}
	case value.Decimal, value.Money:
		if declared.Size > 0 {
			return form{class: decimal, precision: max(declared.Size, declared.Scale), scale: declared.Scale, fixed: true}
		}
		// Most amounts fit these places, so that the type stays the same from file to file.
		const usualScale = 4
		return form{class: decimal, precision: usualPrecision, scale: usualScale}
	case value.Boolean:
		return form{class: boolean}
	case value.Date:
		return form{class: date}
	case value.Time:
		return form{class: timeOfDay, declaredZone: declared.WithTimeZone}
	case value.DateTime:
		return form{class: timestamp, declaredZone: declared.WithTimeZone}
	default:
		return form{class: text}
	}
}

func (f form) isUTC() bool { return f.zone == utc || f.zone == noTimeYet && f.declaredZone }

// String names the type in messages.
func (f form) String() string {
	name := [...]string{"NULL", "BOOLEAN", "INTEGER", "REAL", "DECIMAL", "DATE", "TIME", "TIMESTAMP", "TEXT", "BLOB"}[f.class]
	switch {
	case f.class == decimal:
		return fmt.Sprintf("%s(%d,%d)", name, f.precision, f.scale)
	case f.class != timeOfDay && f.class != timestamp:
		return name
	case f.nanoseconds:
		name += " in nanoseconds"
	default:
		name += " in microseconds"
	}
	switch f.zone {
	case utc:
		return name + ", with offsets"
	case local:
		return name + ", without offsets"
	default:
		return name
	}
}

// physical returns the type in which the values are stored.
func (f form) physical() format.Type {
	switch {
	case f.class == boolean:
		return format.Boolean
	case f.class == double:
		return format.Double
	case f.class == date, f.class == decimal && f.precision <= int32Digits:
		return format.Int32
	case f.class == decimal && f.precision > int64Digits:
		return format.FixedLenByteArray
	case f.class == text, f.class == blob, f.class == unknown:
		return format.ByteArray
	default:
		return format.Int64
	}
}

// decimalBytes returns how many bytes hold a decimal's digits and its sign.
func (f form) decimalBytes() int {
	bits := float64(f.precision)*math.Log2(10) + 1
	return int(math.Ceil(bits / 8))
}

// element describes the column in the file's schema. Converted types are the older
// way to say the same, for readers that know no other.
func (f form) element(name string) format.SchemaElement {
	e := format.SchemaElement{Name: name, Type: thrift.New(f.physical()), RepetitionType: thrift.New(format.Optional)}
	unit := format.TimeUnit{Value: new(format.MicroSeconds)}
	if f.nanoseconds {
		unit.Value = new(format.NanoSeconds)
	}
	switch f.class {
	case text, unknown:
		e.LogicalType.Value = new(format.StringType)
		e.ConvertedType = thrift.New(deprecated.UTF8)
	case date:
		e.LogicalType.Value = new(format.DateType)
		e.ConvertedType = thrift.New(deprecated.Date)
	case timeOfDay:
		e.LogicalType.Value = &format.TimeType{IsAdjustedToUTC: f.isUTC(), Unit: unit}
		if !f.nanoseconds {
			e.ConvertedType = thrift.New(deprecated.TimeMicros)
		}
	case timestamp:
		e.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: f.isUTC(), Unit: unit}
		if !f.nanoseconds {
			e.ConvertedType = thrift.New(deprecated.TimestampMicros)
		}
	case decimal:
		e.LogicalType.Value = &format.DecimalType{Precision: int32(f.precision), Scale: int32(f.scale)}
		e.ConvertedType = thrift.New(deprecated.Decimal)
		e.Precision, e.Scale = thrift.New(int32(f.precision)), thrift.New(int32(f.scale))
		if f.physical() == format.FixedLenByteArray {
			e.TypeLength = thrift.New(int32(f.decimalBytes()))
		}
	case boolean, integer, double, blob:
	}
	return e
}
