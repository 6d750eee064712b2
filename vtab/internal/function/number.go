package function

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/flatsift/flatsift/vtab/internal/cell"
)

// toNumber returns a value that is not NULL as an Integer or a Real. Text must
// spell a number and nothing else, where SQLite's sum would read "1,659" as 1.
func toNumber(v cell.Value) (cell.Value, error) {
	if v.IsNumber() {
		return v, nil
	}
	if v.Kind == cell.Blob {
		return cell.Value{}, errors.New("a blob is not a number")
	}
	text := bytes.TrimSpace(v.Bytes())
	if len(bytes.Trim(text, "0123456789+-.eE")) == 0 { // strconv also takes NaN, 0x1p3 and the like
		if n, err := strconv.ParseInt(string(text), 10, 64); err == nil {
			return cell.OfInt(n), nil
		}
		if f, err := strconv.ParseFloat(string(text), 64); err == nil {
			return cell.OfReal(f), nil
		}
	}
	return cell.Value{}, fmt.Errorf("%.40q is not a number", v.Bytes())
}

// floatOf returns an Integer or a Real as a float.
func floatOf(v cell.Value) float64 {
	if v.Kind == cell.Integer {
		return float64(v.Int())
	}
	return v.Real()
}

// toFloat is toNumber for those that want a float.
func toFloat(v cell.Value) (float64, error) {
	if v.IsNumber() {
		return floatOf(v), nil
	}
	number, err := toNumber(v)
	return floatOf(number), err
}

// toInteger is toNumber for those that want a whole number.
func toInteger(v cell.Value) (int64, error) {
	number, err := toNumber(v)
	if err != nil {
		return 0, err
	}
	number = integerIfWhole(number)
	if number.Kind != cell.Integer {
		return 0, fmt.Errorf("%v is not an integer", number.Real())
	}
	return number.Int(), nil
}

// integerIfWhole returns the Integer that a Real equals, if there is one, or else v.
func integerIfWhole(v cell.Value) cell.Value {
	f := v.Real()
	if v.Kind == cell.Real && f == math.Trunc(f) && -(1<<63) <= f && f < 1<<63 {
		return cell.OfInt(int64(f))
	}
	return v
}
