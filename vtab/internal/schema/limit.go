package schema

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// ErrorLimit is the value of max_errors. The zero ErrorLimit allows any number
// of bad rows.
type ErrorLimit struct {
	text    string
	amount  float64
	percent bool
}

// ParseErrorLimit reads a count, or a percentage such as 5%.
func ParseErrorLimit(text string) (ErrorLimit, error) {
	number, percent := strings.CutSuffix(text, "%")
	amount, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if err != nil || !(0 <= amount && amount < 1e18) || percent && amount > 100 || !percent && amount != math.Trunc(amount) {
		return ErrorLimit{}, errors.New("expected a count, or a percentage such as '5%'")
	}
	return ErrorLimit{text, amount, percent}, nil
}

// Count returns how many bad rows a scan may pass before it fails. A percentage
// sets no such limit: it is known only at the end.
func (l ErrorLimit) Count() int64 {
	if l.text == "" || l.percent {
		return math.MaxInt64
	}
	return int64(l.amount)
}

// Check returns an error if so many bad rows among so many are past the limit.
func (l ErrorLimit) Check(bad, rows int64) error {
	if bad > l.Count() || l.percent && float64(bad)*100 > l.amount*float64(rows) {
		return fmt.Errorf("%d of %d rows are bad, more than max_errors = %s", bad, rows, l.text)
	}
	return nil
}
