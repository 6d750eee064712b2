package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
	"github.com/flatsift/flatsift/vtab/internal/value"
)

// A column's values must be all numbers or all text, and SQLite gives an expression
// no type. So the type of a computed column that declares none is worked out from
// its operators and functions. SQLite itself finds any error in the syntax.

// result is what an expression gives.
type result uint8

// Each kind of number can hold those before it.
const (
	unknownResult result = iota
	nullResult
	booleanResult
	numberResult // whole numbers, and perhaps fractions
	realResult
	dateResult
	timeResult
	dateTimeResult
	textResult
)

var resultTypes = map[result]value.Type{
	nullResult:     {Class: value.Text},
	booleanResult:  {Class: value.Boolean},
	numberResult:   {Class: value.Integer, Fractions: true},
	realResult:     {Class: value.Real},
	dateResult:     {Class: value.Date},
	timeResult:     {Class: value.Time},
	dateTimeResult: {Class: value.DateTime},
	textResult:     {Class: value.Text},
}

// functionsByResult lists the functions whose result does not depend on their arguments' types.
var functionsByResult = [...]string{
	booleanResult: "like glob regexp json_valid",
	numberResult:  "length octet_length instr unicode sign unixepoch ceil ceiling floor trunc json_array_length levenshtein",
	realResult: "round julianday sqrt pow power exp ln log log2 log10 mod pi degrees radians " +
		"sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh",
	dateResult:     "date",
	timeResult:     "time",
	dateTimeResult: "datetime",
	textResult: "upper lower trim ltrim rtrim substr substring replace printf format concat concat_ws char hex quote " +
		"typeof soundex unistr strftime timediff json json_array json_object json_quote json_type " +
		"regexp_extract regexp_replace split_part lpad rpad text_upper text_lower strptime date_trunc",
}

// inferType gives a computed column the type of its expression.
func (s *Schema) inferType(c *Column) error {
	found, known := resultTypes[s.resultOf(&sqltext.Parser{Source: c.Expression, Tokens: sqltext.Tokens(c.Expression)})]
	c.Type = found
	c.TypeName = found.Class.String()
	if !known {
		return fmt.Errorf("it could give numbers or text, so declare its type, as in REAL AS (%s)", c.Expression)
	}
	return nil
}

// resultOf consumes an expression. The operator that binds least decides its result.
func (s *Schema) resultOf(p *sqltext.Parser) result {
	if p.At("NOT") {
		return booleanResult
	}
	found := s.resultOfOperand(p)
	isArithmetic, hasReal := false, found == realResult
	for !p.Done() {
		switch {
		case p.Accept("COLLATE"):
		case p.Accept("- > >"):
			found = unknownResult
		case p.Accept("| |", "- >"):
			found = textResult
		case p.Accept("+", "-", "*", "/", "%", "&", "|", "< <", "> >"):
			isArithmetic = true
		default: // all other operators compare, or join conditions
			return booleanResult
		}
		if s.resultOfOperand(p) == realResult {
			hasReal = true
		}
	}
	switch {
	case isArithmetic && hasReal:
		return realResult
	case isArithmetic:
		return numberResult
	}
	return found
}

func (s *Schema) resultOfOperand(p *sqltext.Parser) result {
	switch {
	case p.Accept("+"):
		return s.resultOfOperand(p)
	case p.Accept("-", "~"):
		return asNumber(s.resultOfOperand(p))
	case p.At("("):
		return s.resultOf(p.Group())
	case p.Accept("CASE"):
		return s.commonResult(caseBranches(p))
	case p.Accept("NULL"):
		return nullResult
	}
	t := p.Next()
	switch {
	case t.Kind == sqltext.Text:
		return textResult
	case t.Kind == sqltext.Number && strings.Contains(t.Text, "."):
		return realResult
	case t.Kind == sqltext.Number:
		return numberResult
	case p.At("("):
		return s.resultOfCall(strings.ToLower(t.Text), p.Group())
	}
	return s.resultOfName(t)
}

func asNumber(r result) result {
	if r == realResult {
		return r
	}
	return numberResult
}

func (s *Schema) resultOfName(t sqltext.Token) result {
	column := s.Index(t.Text)
	switch {
	case column >= 0:
		return resultOfType(s.Columns[column].Type)
	case strings.EqualFold(t.Text, HiddenNames[Line]):
		return numberResult
	case strings.EqualFold(t.Text, HiddenNames[File]):
		return textResult
	case t.Is("TRUE") || t.Is("FALSE"):
		return booleanResult
	}
	return unknownResult
}

func resultOfType(t value.Type) result {
	switch {
	case t.Class == value.Boolean:
		return booleanResult
	case t.Class == value.Date:
		return dateResult
	case t.Class == value.Time:
		return timeResult
	case t.Class == value.DateTime:
		return dateTimeResult
	case t.Class == value.Text:
		return textResult
	case t.Affinity() == "INTEGER":
		return numberResult
	}
	return realResult
}

func (s *Schema) resultOfCall(name string, inside *sqltext.Parser) result {
	if name == "cast" {
		inside.SkipTo("AS")
		inside.Next()
		byAffinity := map[string]result{"INTEGER": numberResult, "NUMERIC": numberResult, "REAL": realResult, "TEXT": textResult}
		return byAffinity[AffinityOf(inside.Rest())]
	}
	arguments := inside.Items()
	switch {
	case len(arguments) == 0:
	case name == "abs":
		return asNumber(s.resultOf(arguments[0]))
	case name == "nullif":
		return s.resultOf(arguments[0])
	case name == "coalesce" || name == "ifnull" || name == "min" || name == "max":
		return s.commonResult(arguments)
	case name == "iif" || name == "if": // a condition stands before each value but the last
		values := arguments[len(arguments)-1:]
		for i := 1; i < len(arguments)-1; i += 2 {
			values = append(slices.Clip(values), arguments[i])
		}
		return s.commonResult(values)
	}
	found := slices.IndexFunc(functionsByResult[:], func(names string) bool { return slices.Contains(strings.Fields(names), name) })
	return result(max(found, 0))
}

// commonResult returns the result that holds those of all the expressions.
func (s *Schema) commonResult(expressions []*sqltext.Parser) result {
	common := nullResult
	for _, expression := range expressions {
		found := s.resultOf(expression)
		switch {
		case found == unknownResult:
			return unknownResult
		case found == nullResult || found == common:
		case common == nullResult:
			common = found
		case max(found, common) <= realResult:
			common = max(found, common)
		case min(found, common) > realResult:
			common = textResult
		default:
			return unknownResult
		}
	}
	return common
}

// caseBranches consumes the rest of a CASE, and returns what follows each THEN and its ELSE.
func caseBranches(p *sqltext.Parser) (branches []*sqltext.Parser) {
	for !p.Done() && !p.Accept("END") {
		isBranch := p.Accept("THEN", "ELSE")
		p.Accept("WHEN")
		part := *p
		for !p.Done() && !p.At("WHEN", "THEN", "ELSE", "END") {
			if p.Accept("CASE") {
				caseBranches(p)
			} else {
				p.Skip()
			}
		}
		part.Tokens = part.Tokens[:len(part.Tokens)-len(p.Tokens)]
		if isBranch {
			branches = append(branches, &part)
		}
	}
	return branches
}
