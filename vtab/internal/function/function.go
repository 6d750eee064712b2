// Package function holds the SQL functions that a session has besides SQLite's
// own. Where databases differ, they follow PostgreSQL, or DuckDB for a name that
// only it has.
package function

import (
	"fmt"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
)

// All returns the functions. The slice must not be changed.
func All() []host.Function { return all }

// Regexp returns the function behind the operator REGEXP.
func Regexp() host.Function { return scalar("regexp", "tt", newMatch) }

var all = []host.Function{
	aggregate("median", 1, newMedian),
	aggregate("percentile", 2, newPercentile),
	aggregate("percentile_cont", 2, newContinuousPercentile),
	aggregate("percentile_disc", 2, newDiscretePercentile),
	aggregate("stddev", 1, newSpread(ofSample, asDeviation)),
	aggregate("stddev_pop", 1, newSpread(ofPopulation, asDeviation)),
	aggregate("variance", 1, newSpread(ofSample, asVariance)),
	aggregate("var_pop", 1, newSpread(ofPopulation, asVariance)),
	aggregate("corr", 2, newCorrelation),
	aggregate("mode", 1, newMode),
	aggregate("decimal_sum", 1, newDecimalSum),

	Regexp(),
	scalar("regexp_extract", "tt", newExtract),
	scalar("regexp_extract", "ttn", newExtract),
	scalar("regexp_replace", "ttt", newReplace),
	scalar("split_part", "ttn", newSplitPart),
	scalar("lpad", "tn", newLeftPad),
	scalar("lpad", "tnt", newLeftPad),
	scalar("rpad", "tn", newRightPad),
	scalar("rpad", "tnt", newRightPad),
	scalar("text_upper", "t", newUpper),
	scalar("text_lower", "t", newLower),
	scalar("levenshtein", "tt", newLevenshtein),

	scalar("strptime", "tt", newStrptime),
	scalar("date_trunc", "tt", newDateTrunc),
}

// aggregate describes an aggregate function. It is told its name for its errors.
func aggregate(name string, arguments int, newState func(name string) host.Aggregate) host.Function {
	return host.Function{Name: name, Arguments: arguments, NewAggregate: func() host.Aggregate { return newState(name) }}
}

// scalar describes a function that gives NULL if any argument is NULL, and whose
// errors start with its name. Parameters has a letter for each argument: t for
// text, or n for a number.
func scalar(name, parameters string, newCompute func() host.Scalar) host.Function {
	f := host.Function{Name: name, Arguments: len(parameters)}
	for i, letter := range parameters {
		if letter == 't' {
			f.Texts = append(f.Texts, i)
		}
	}
	f.NewScalar = func() host.Scalar {
		compute := newCompute()
		return func(arguments []cell.Value) (cell.Value, error) {
			if slices.ContainsFunc(arguments, isNull) {
				return cell.Value{}, nil
			}
			result, err := compute(arguments)
			return result, named(name, err)
		}
	}
	return f
}

func isNull(v cell.Value) bool { return v.Kind == cell.Null }

// named puts a function's name before its error, if it has one.
func named(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// maxLength is SQLite's limit on the bytes of a text. See https://sqlite.org/limits.html#max_length.
const maxLength = 1_000_000_000

var errTooBig error = &host.Error{Message: "string or blob too big", Offset: -1, Code: host.TooBig}

// cache keeps what was compiled from the latest patterns or formats.
type cache[T any] struct {
	compile  func(source string) (T, error)
	compiled map[string]T
}

func newCache[T any](compile func(string) (T, error)) *cache[T] {
	return &cache[T]{compile: compile, compiled: map[string]T{}}
}

func (c *cache[T]) get(source []byte) (T, error) {
	const capacity = 256
	if result, ok := c.compiled[string(source)]; ok {
		return result, nil
	}
	result, err := c.compile(string(source))
	if err != nil {
		return result, err
	}
	// One entry goes, at random, so a cycle of slightly more patterns still mostly hits.
	for other := range c.compiled {
		if len(c.compiled) < capacity {
			break
		}
		delete(c.compiled, other)
	}
	c.compiled[string(source)] = result
	return result, nil
}
