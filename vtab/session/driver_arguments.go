package session

import (
	"database/sql/driver"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/moment"
)

// binder hands a call's arguments to the parameters of a script. Each ? takes the
// next argument, through all the statements. ?2 and $2 take the second, and :name,
// @name and $name that of sql.Named or, if the call has no names, the next.
type binder struct {
	arguments []driver.NamedValue
	taken     int // how far into the arguments the parameters have reached
}

// valuesFor returns the values for a statement's parameters.
func (b *binder) valuesFor(parameters []string, isLast bool) ([]Value, error) {
	values := make([]Value, len(parameters))
	// SQLite lists a ?3 after a nameless first and second parameter, even if there are none.
	hasNumbers := slices.ContainsFunc(parameters, func(name string) bool { return name != "" && name[0] == '?' })
	for i, name := range parameters {
		if name == "" && hasNumbers {
			name = "?" + strconv.Itoa(i+1)
		}
		argument, err := b.argumentFor(name)
		if err != nil {
			return nil, err
		}
		values[i], err = toValue(argument)
		if err != nil {
			return nil, err
		}
	}
	if isLast && b.taken < len(b.arguments) && !slices.ContainsFunc(b.arguments[b.taken:], hasName) {
		return nil, fmt.Errorf("too many arguments: got %d, and the SQL uses %d", len(b.arguments), b.taken)
	}
	return values, nil
}

func hasName(argument driver.NamedValue) bool { return argument.Name != "" }

func (b *binder) argumentFor(parameter string) (driver.Value, error) {
	if parameter == "" {
		for b.taken < len(b.arguments) && hasName(b.arguments[b.taken]) {
			b.taken++
		}
		return b.at(b.taken + 1)
	}
	name := parameter[1:]
	for _, argument := range b.arguments {
		if argument.Name == name {
			return argument.Value, nil
		}
	}
	if number, err := strconv.Atoi(name); err == nil {
		return b.at(number)
	}
	if slices.ContainsFunc(b.arguments, hasName) {
		return nil, fmt.Errorf("no argument is named for the parameter %s", parameter)
	}
	return b.at(b.taken + 1)
}

// at returns an argument by its number, from 1.
func (b *binder) at(number int) (driver.Value, error) {
	if number < 1 || number > len(b.arguments) {
		return nil, fmt.Errorf("too few arguments: got %d, and the SQL uses number %d", len(b.arguments), number)
	}
	b.taken = max(b.taken, number)
	return b.arguments[number-1].Value, nil
}

// timeLayout is the form of a timestamp in a table.
const timeLayout = "2006-01-02 15:04:05.999999999"

func toValue(argument driver.Value) (Value, error) {
	switch v := argument.(type) {
	case nil:
		return Value{}, nil
	case int64:
		return Int(v), nil
	case float64:
		if math.IsNaN(v) {
			return Value{}, nil // as SQLite has it
		}
		return cell.OfReal(v), nil
	case bool:
		if v {
			return Int(1), nil
		}
		return Int(0), nil
	case string:
		return String(v), nil
	case []byte:
		if v == nil {
			return Value{}, nil
		}
		return cell.OfBytes(Blob, v).Clone(), nil // workers may read it after the call has returned
	case time.Time:
		// Midnight becomes a bare date, which equals a date even in a table that lacks the collation.
		return cell.OfText(moment.Canonical(v.UTC().AppendFormat(nil, timeLayout), nil)), nil
	}
	return Value{}, fmt.Errorf("an argument cannot be a %T", argument)
}
