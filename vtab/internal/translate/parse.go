package translate

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// The functions of this file follow the grammar, from the loosest operator to the tightest.

func (t *translator) expression() operand {
	left := t.conjunction()
	for count := 1; t.Accept("OR") || t.dialect == MySQL && t.Accept("| |"); count++ {
		t.limitChain(count)
		right := t.onlyIf(left.at(sumLevel)+" IS NOT 1", t.conjunction)
		left = t.join(left, "OR", right, orLevel)
	}
	return left
}

func (t *translator) conjunction() operand {
	left := t.negation()
	for count := 1; t.Accept("AND") || t.dialect == MySQL && t.Accept("& &"); count++ {
		t.limitChain(count)
		right := t.onlyIf(left.at(sumLevel)+" IS NOT 0", t.negation)
		left = t.join(left, "AND", right, andLevel)
	}
	return left
}

func (t *translator) join(left operand, word string, right operand, l level) operand {
	sql := t.condition(left).at(l) + " " + word + " " + t.condition(right).at(l)
	return operand{sql: t.limited(sql), kind: boolean, level: l}
}

func (t *translator) negation() operand {
	if t.Accept("NOT") {
		return not(t.condition(t.nested(t.negation)))
	}
	return t.comparison()
}

// nested parses a part that can hold itself, and limits how deep that goes.
func (t *translator) nested(parse func() operand) operand {
	if t.depth >= maxDepth {
		return t.refuse("it is nested too deeply")
	}
	t.depth++
	o := parse()
	t.depth--
	o.sql = t.limited(o.sql)
	return o
}

// limitChain refuses more operators in a row than SQLite takes. Each copies the SQL
// so far, so a long chain would take quadratic time only to fail later.
func (t *translator) limitChain(operators int) {
	if operators > maxChain {
		t.refuse("it has over %d operators in a row", maxChain)
	}
}

// comparisons holds each comparison's tokens, and SQLite's spelling of it.
var comparisons = [][2]string{
	{"< = >", "IS"}, {"IS NOT DISTINCT FROM", "IS"}, {"IS DISTINCT FROM", "IS NOT"},
	{"< =", "<="}, {"> =", ">="}, {"< >", "<>"}, {"! =", "<>"}, {"! <", ">="}, {"! >", "<="}, {"=", "="}, {"<", "<"}, {">", ">"},
}

func (t *translator) comparison() operand {
	left := t.sum()
	for {
		result, found := t.test(left)
		if !found {
			return left
		}
		left = result
		left.sql = t.limited(left.sql)
	}
}

// test parses a comparison, IS, IN, BETWEEN or LIKE whose left side is given.
func (t *translator) test(left operand) (result operand, found bool) {
	for _, c := range comparisons {
		if t.Accept(c[0]) {
			return t.rightOfComparison(left, c[1]), true
		}
	}
	switch {
	case t.Accept("IS NULL", "ISNULL", "IS UNKNOWN"):
		return predicate("%s IS NULL", left.at(sumLevel)), true
	case t.Accept("IS NOT NULL", "NOTNULL", "IS NOT UNKNOWN"):
		return predicate("%s IS NOT NULL", left.at(sumLevel)), true
	case t.At("IS TRUE", "IS FALSE", "IS NOT TRUE", "IS NOT FALSE"):
		return t.truthTest(left), true
	}
	negated := t.At("NOT IN", "NOT BETWEEN", "NOT LIKE", "NOT ILIKE", "NOT REGEXP", "NOT RLIKE", "! ~")
	if negated {
		t.Next()
	}
	switch {
	case t.Accept("IN ("):
		result = t.in(left, t.list(")"))
	case t.Accept("BETWEEN"):
		low := t.sum()
		t.expect("AND")
		result = t.join(t.compare(left, ">=", low), "AND", t.compare(left, "<=", t.sum()), andLevel)
	case t.Accept("ILIKE", "~ ~ *"):
		result = t.like(left, true)
	case t.Accept("LIKE", "~ ~"):
		result = t.like(left, left.ignoresCase)
	case t.Accept("~ *"):
		result = t.regexp(left, t.sum(), true)
	case t.Accept("~", "REGEXP", "RLIKE"):
		result = t.regexp(left, t.sum(), left.ignoresCase)
	default:
		return operand{}, false
	}
	if negated {
		result = not(result)
	}
	return result, true
}

func (t *translator) truthTest(left operand) operand {
	operator, truth := "IS", 0
	t.expect("IS")
	if t.Accept("NOT") {
		operator = "IS NOT"
	}
	if t.Next().Is("TRUE") {
		truth = 1
	}
	if left.kind != boolean {
		left = predicate("%s <> 0", t.condition(left).at(sumLevel))
	}
	return predicate("%s %s %d", left.at(sumLevel), operator, truth)
}

func (t *translator) rightOfComparison(left operand, operator string) operand {
	switch {
	case operator == "=" && t.Accept("ANY (", "SOME ("):
		return t.in(left, t.arrayItems())
	case operator == "<>" && t.Accept("ALL ("):
		return not(t.in(left, t.arrayItems()))
	}
	return t.compare(left, operator, t.sum())
}

// arrayItems parses the argument of ANY or ALL.
func (t *translator) arrayItems() []operand {
	o := t.nested(t.expression)
	t.expect(")")
	return t.convert(o, array).items
}

// list parses expressions between commas, and the symbol that closes them.
func (t *translator) list(closer string) []operand {
	var items []operand
	for !t.Done() && !t.At(closer) {
		items = append(items, t.nested(t.expression))
		if !t.Accept(",") {
			break
		}
	}
	t.expect(closer)
	return items
}

func (t *translator) sum() operand {
	left := t.product()
	for count := 0; ; count++ {
		t.limitChain(count)
		switch {
		case t.At("- >"): // a JSON operator
			return t.refuseNext()
		case t.At("+", "-"):
			operator := t.Next().Text
			left = t.add(left, operator, t.product())
		case t.dialect != MySQL && t.Accept("| |"):
			left = t.concatenate(left, t.product())
		default:
			return left
		}
		left.sql = t.limited(left.sql)
	}
}

func (t *translator) product() operand {
	left := t.signed()
	for count := 1; t.At("*", "/", "%", "DIV", "MOD"); count++ {
		operator := strings.ToUpper(t.Next().Text)
		t.limitChain(count)
		left = t.multiply(left, operator, t.signed())
		left.sql = t.limited(left.sql)
	}
	return left
}

func (t *translator) signed() operand {
	switch {
	case t.Accept("+"):
		return t.number(t.nested(t.signed))
	case t.Accept("-"):
		o := t.number(t.nested(t.signed))
		o.sql = "-" + o.at(atomLevel)
		o.level = productLevel
		return o
	}
	o := t.primary()
	for t.Accept(": :") {
		o = t.cast(o, ParseType(t.Parser))
		o.sql = t.limited(o.sql)
	}
	return o
}

func (t *translator) primary() operand {
	if isCharsetPrefix(t.Parser) {
		t.Next()
	}
	next := t.Peek()
	switch {
	case t.Accept("("):
		o := t.nested(t.expression)
		t.expect(")")
		return o
	case next.Kind == sqltext.Number:
		return t.numberLiteral(t.Next().Text)
	case next.Kind == sqltext.Text:
		return t.stringLiteral(t.Next().Text)
	case t.Accept("NULL"):
		return atom(null, "NULL")
	case t.Accept("TRUE"):
		return atom(boolean, "1")
	case t.Accept("FALSE"):
		return atom(boolean, "0")
	case t.Accept("ARRAY ["):
		return operand{kind: array, items: t.list("]")}
	case t.Accept("CASE"):
		return t.nested(t.caseExpression)
	case t.At("INTERVAL") && (t.Ahead(1).Kind == sqltext.Text || t.Ahead(1).Kind == sqltext.Number):
		return t.intervalLiteral()
	case t.At("DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ") && t.Ahead(1).Kind == sqltext.Text:
		target := ParseType(t.Parser)
		return t.cast(t.primary(), target)
	case next.Kind != sqltext.Word && next.Kind != sqltext.QuotedName:
		return t.refuseNext()
	case t.Ahead(1).Is("(") || t.Ahead(1).Is("."):
		return t.nested(t.call)
	}
	if present, ok := clocks[strings.ToLower(next.Text)]; ok && next.Kind == sqltext.Word {
		if _, isColumn := t.columns(next.Text); !isColumn {
			t.Next()
			return present
		}
	}
	return t.column(t.Next().Text)
}

// mysqlEscapes resolves the escapes that MySQL writes in a string. \% and \_
// stay as they are, for LIKE. Before any other character, a backslash means nothing.
var mysqlEscapes = strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\b`, "\b", `\Z`, "\x1a",
	`\%`, `\%`, `\_`, `\_`, `\`, "")

func (t *translator) stringLiteral(s string) operand {
	if t.dialect == MySQL {
		s = mysqlEscapes.Replace(s)
	}
	if t.dialect == Oracle && s == "" {
		return atom(null, "NULL")
	}
	o := textConstant(s)
	o.quoted = true
	return o
}

// caseExpression parses what follows CASE.
func (t *translator) caseExpression() operand {
	var subject operand
	hasSubject := !t.At("WHEN")
	if hasSubject {
		subject = t.expression()
	}
	var conditions []string
	var results []operand
	reached := "1" // SQL for: no earlier branch was taken
	for t.Accept("WHEN") {
		condition := t.onlyIf(reached, t.expression)
		if hasSubject {
			condition = t.compare(subject, "=", condition)
		}
		sql := t.condition(condition).at(sumLevel)
		t.expect("THEN")
		conditions = append(conditions, condition.sql)
		results = append(results, t.onlyIf(reached+" AND "+sql, t.expression))
		reached = t.limited(reached + " AND " + sql + " IS NOT 1")
	}
	otherwise := atom(null, "NULL")
	if t.Accept("ELSE") {
		otherwise = t.onlyIf(reached, t.expression)
	}
	t.expect("END")
	results, choice := t.unify(append(results, otherwise))
	var b strings.Builder
	for i, condition := range conditions {
		fmt.Fprintf(&b, " WHEN %s THEN %s", condition, t.plain(results[i]).sql)
	}
	choice.sql = "CASE" + b.String() + " ELSE " + t.plain(results[len(conditions)]).sql + " END"
	return choice
}
