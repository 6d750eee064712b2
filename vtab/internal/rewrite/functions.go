package rewrite

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-dev/meyer/ast"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/exec"
)

// signature is a function's name in lower case, and its number of arguments or -1 for any.
type signature struct {
	name      string
	arguments int
}

type functionKind uint8

const (
	unpredictable functionKind = iota // or unknown
	deterministic
	aggregate
)

// kindOf asks SQLite what a function is. See https://sqlite.org/pragma.html#pragma_function_list.
func (r *Rewriter) kindOf(name string, arguments int) functionKind {
	const deterministicFlag = 0x800
	if r.builtins == nil {
		builtins := map[signature]functionKind{}
		err := r.Conn.Each("PRAGMA function_list", nil, func(row []cell.Value) error {
			name, scalar, count, flags := row[0].String(), row[2].String() == "s", row[4].Int(), row[5].Int()
			key := signature{name, int(max(count, -1))}
			switch {
			case !scalar:
				builtins[key] = aggregate
			case flags&deterministicFlag != 0:
				builtins[key] = deterministic
			default:
				builtins[key] = unpredictable
			}
			return nil
		})
		if err != nil {
			return unpredictable
		}
		r.builtins = builtins
	}
	if kind, exact := r.builtins[signature{lower(name), arguments}]; exact {
		return kind
	}
	return r.builtins[signature{lower(name), -1}]
}

func (r *Rewriter) isAggregate(call *ast.FuncCall) bool {
	return call.Over == nil && r.kindOf(call.Name.Name, len(call.Args)) == aggregate
}

// isPure reports whether a call is of a scalar function whose arguments decide its value.
func (r *Rewriter) isPure(call *ast.FuncCall) bool {
	switch lower(call.Name.Name) {
	case "likely", "unlikely", "likelihood", "sqlite_offset":
		return false // SQLite looks through these at their argument
	}
	return call.Over == nil && r.kindOf(call.Name.Name, len(call.Args)) == deterministic
}

var aggregateFunctions = map[string]exec.Function{
	"count": exec.Count, "sum": exec.Sum, "total": exec.Total, "avg": exec.Average, "min": exec.Min, "max": exec.Max,
}

// newAggregate returns the function of a call, without its arguments.
func (r *Rewriter) newAggregate(call *ast.FuncCall) (exec.Aggregate, error) {
	name := lower(call.Name.Name)
	if function, builtin := aggregateFunctions[name]; builtin {
		return exec.Aggregate{Function: function}, nil
	}
	for _, f := range r.Functions {
		if f.Name == name && f.Arguments == len(call.Args) && f.NewAggregate != nil {
			return exec.Aggregate{Function: exec.Custom, New: f.NewAggregate}, nil
		}
	}
	return exec.Aggregate{}, notUnderstood(name)
}

// isDateFunction reports whether a function is one that reads the clock if it is
// given 'now'. See https://sqlite.org/lang_datefunc.html.
func isDateFunction(call *ast.FuncCall) bool {
	return slices.Contains([]string{"date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff"}, lower(call.Name.Name))
}

// wholeDays matches the modifiers that move a date by whole days, whatever its time is.
var wholeDays = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(start of (day|month|year)|weekday \d|[+-]?\d+ (day|month|year)s?)$`)
})

// How many of the first characters of a timestamp say its date, its hour and its minute.
const dateLength, hourLength, minuteLength = 10, 13, 16

// prefixUsed says which argument of a call, if any, matters only in its first so
// many characters, and whether that holds only for a timestamp.
func prefixUsed(call *ast.FuncCall) (argument, length int, ofTimestamp bool) {
	arguments := call.Args
	switch name := lower(call.Name.Name); {
	case (name == "substr" || name == "substring") && len(arguments) == 3:
		start, _ := integerLiteral(arguments[1])
		count, _ := integerLiteral(arguments[2])
		if 0 < min(start, count) && max(start, count) < 1<<20 {
			return 0, start + count - 1, false
		}
	case name == "date" && len(arguments) > 0 && moveByWholeDays(arguments[1:]):
		return 0, dateLength, true
	case name == "strftime" && len(arguments) > 1 && moveByWholeDays(arguments[2:]):
		if format, ok := stringLiteral(arguments[0]); ok {
			return 1, lengthForFormat(format), true
		}
	case name == "date_trunc" && len(arguments) == 2:
		unit, _ := stringLiteral(arguments[0])
		lengths := map[string]int{"year": dateLength, "quarter": dateLength, "month": dateLength, "week": dateLength, "day": dateLength, "hour": hourLength}
		return 1, lengths[lower(unit)], true
	}
	return 0, 0, false
}

func moveByWholeDays(modifiers []ast.Expr) bool {
	return !slices.ContainsFunc(modifiers, func(x ast.Expr) bool {
		modifier, _ := stringLiteral(x)
		return !wholeDays().MatchString(modifier)
	})
}

// lengthForFormat returns how much of a timestamp a format of strftime shows, or 0 for all.
func lengthForFormat(format string) int {
	length := dateLength
	for {
		_, rest, found := strings.Cut(format, "%")
		switch {
		case !found:
			return length
		case rest == "":
			return 0
		case strings.ContainsAny(rest[:1], "HIklpP"):
			length = max(length, hourLength)
		case strings.ContainsAny(rest[:1], "MR"):
			length = minuteLength
		case !strings.ContainsAny(rest[:1], "deFGgjmUuVwWY%"):
			return 0
		}
		format = rest[1:]
	}
}
