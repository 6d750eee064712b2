package function

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// newStrptime makes strptime(text, format). It gives what a column with that FORMAT would, or NULL.
func newStrptime() host.Scalar {
	parsers := newCache(parserOfFormat)
	var out []byte
	return func(arguments []cell.Value) (cell.Value, error) {
		parser, err := parsers.get(arguments[1].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		return parseMoment(parser, arguments[0], &out), nil
	}
}

// parseMoment returns a moment in ISO form, in place of what out held, or NULL.
func parseMoment(parser *value.Parser, v cell.Value, out *[]byte) cell.Value {
	text := bytes.TrimSpace(v.Bytes())
	if len(text) == 0 {
		return cell.Value{}
	}
	*out = (*out)[:0]
	moment, fault := parser.Parse(text, out)
	if fault != value.OK {
		return cell.Value{}
	}
	return moment
}

// clockConversions are those that make a format more than a date.
var clockConversions = []string{"%H", "%-H", "%k", "%I", "%-I", "%l", "%T", "%R", "%r", "%s"}

// parserOfFormat returns a parser of dates, times or both, as the layout has them.
func parserOfFormat(layout string) (*value.Parser, error) {
	conversions := strings.ReplaceAll(layout, "%%", "")
	class := value.Date
	if _, err := value.NewFormat(layout, value.Time); err == nil {
		class = value.Time
	} else if slices.ContainsFunc(clockConversions, func(c string) bool { return strings.Contains(conversions, c) }) {
		class = value.DateTime
	}
	format, err := value.NewFormat(layout, class)
	return &value.Parser{Type: value.Type{Class: class, Format: format}}, err
}

// truncation cuts a timestamp of the form 2024-03-15 10:20:30, in place.
type truncation func(timestamp []byte) []byte

// newDateTrunc makes date_trunc(unit, moment). It gives a date for a day or more,
// and otherwise a timestamp in UTC. What is no moment gives NULL, as in SQLite's date.
func newDateTrunc() host.Scalar {
	units := newCache(truncationTo)
	parser := &value.Parser{Type: value.Type{Class: value.DateTime}}
	var out []byte
	return func(arguments []cell.Value) (cell.Value, error) {
		truncate, err := units.get(arguments[0].Bytes())
		if err != nil {
			return cell.Value{}, err
		}
		timestamp := parseMoment(parser, arguments[1], &out)
		if isNull(timestamp) {
			return timestamp, nil
		}
		return cell.OfText(truncate(timestamp.Bytes())), nil
	}
}

func truncationTo(unit string) (truncation, error) {
	switch strings.ToLower(unit) {
	case "year":
		return keeping("2024", "-01-01"), nil
	case "quarter":
		return startOfQuarter, nil
	case "month":
		return keeping("2024-03", "-01"), nil
	case "week":
		return startOfWeek, nil
	case "day":
		return keeping("2024-03-15", ""), nil
	case "hour":
		return keeping("2024-03-15 10", ":00:00"), nil
	case "minute":
		return keeping("2024-03-15 10:20", ":00"), nil
	case "second":
		return keeping("2024-03-15 10:20:30", ""), nil
	}
	return nil, fmt.Errorf("the unit %.40q is not year, quarter, month, week, day, hour, minute or second", unit)
}

// keeping returns a truncation that keeps as much as the example has, and adds an ending.
func keeping(example, ending string) truncation {
	return func(timestamp []byte) []byte { return append(timestamp[:len(example)], ending...) }
}

// dateOf returns the date of a valid timestamp.
func dateOf(timestamp []byte) time.Time {
	date, _ := time.Parse(time.DateOnly, string(timestamp[:len(time.DateOnly)]))
	return date
}

func startOfQuarter(timestamp []byte) []byte {
	date := dateOf(timestamp)
	months := int(date.Month()-time.January) % 3
	return date.AddDate(0, -months, 1-date.Day()).AppendFormat(timestamp[:0], time.DateOnly)
}

// startOfWeek gives the Monday, as ISO 8601 has it.
func startOfWeek(timestamp []byte) []byte {
	date := dateOf(timestamp)
	days := int(date.Weekday()-time.Monday+7) % 7
	return date.AddDate(0, 0, -days).AppendFormat(timestamp[:0], time.DateOnly)
}
