package translate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/sqltext"
)

// Type is the target of a cast.
type Type struct {
	name    string // in upper case
	sizes   []int
	zoned   bool // WITH TIME ZONE
	isArray bool
	isOwn   bool // the user's own, such as public.mood
}

// ParseType consumes the type of a cast.
func ParseType(p *sqltext.Parser) Type {
	qualified := p.Ahead(1).Is(".") && !p.At("pg_catalog")
	target := Type{name: strings.ToUpper(p.Name())}
	_, known := castKinds[target.name]
	target.isOwn = qualified && !known
	if p.Accept("VARYING") {
		target.name = "VARCHAR"
	}
	p.Accept("PRECISION")
	for _, item := range p.Group().Items() {
		if size, err := strconv.Atoi(item.Next().Text); err == nil {
			target.sizes = append(target.sizes, size)
		}
	}
	target.zoned = p.Accept("WITH TIME ZONE") || target.name == "TIMESTAMPTZ" || target.name == "DATETIMEOFFSET"
	p.Accept("WITHOUT TIME ZONE")
	if brackets := p.Peek(); isBracketed(p, brackets) && brackets.Text == "" {
		p.Next()
		target.isArray = true
	}
	return target
}

var castKinds = map[string]kind{
	"BOOLEAN": boolean, "BOOL": boolean,
	"INTEGER": integer, "INT": integer, "BIGINT": integer, "SMALLINT": integer, "TINYINT": integer,
	"INT2": integer, "INT4": integer, "INT8": integer, "SIGNED": integer,
	"NUMERIC": decimal, "DECIMAL": decimal, "NUMBER": decimal, "MONEY": decimal,
	"DOUBLE": float, "FLOAT": float, "FLOAT8": float, "REAL": float, "FLOAT4": float,
	"TEXT": text, "VARCHAR": text, "NVARCHAR": text, "VARCHAR2": text, "BPCHAR": text, "CITEXT": text, "UUID": label,
	"DATE": date, "TIME": timeOfDay, "INTERVAL": interval,
	"TIMESTAMP": timestamp, "TIMESTAMPTZ": timestamp, "DATETIME": timestamp, "DATETIME2": timestamp, "DATETIMEOFFSET": timestamp,
}

func (t *translator) cast(o operand, target Type) operand {
	to, known := castKinds[target.name]
	switch {
	case target.isArray:
		target.isArray = false
		items := slices.Clone(t.convert(o, array).items)
		for i, item := range items {
			items[i] = t.cast(item, target)
		}
		return operand{kind: array, items: items}
	case target.isOwn && o.quoted:
		return t.convert(o, label)
	case !known:
		return t.refuse("a cast to %s has no translation", target.name)
	case o.kind == null:
		return o
	case to == text:
		return t.castToText(o, target)
	case to.isNumber():
		return t.castToNumber(o, to, target)
	case len(target.sizes) > 0:
		return t.refuse("a cast that rounds a time has no translation")
	case o.quoted && to == timestamp && !target.zoned: // this drops an offset, and does not apply it
		return t.convert(t.stringLiteral(offsetSuffix.ReplaceAllString(o.value, "$1")), to)
	case o.kind == timestamp && to == date:
		return atom(date, "substr(%s, 1, 10)", o.sql)
	case o.kind == timestamp && to == timeOfDay:
		return atom(timeOfDay, "substr(%s, 12)", o.sql)
	}
	return t.convert(o, to)
}

func (t *translator) castToText(o operand, target Type) operand {
	switch {
	case o.kind == integer:
		o = atom(text, "CAST(%s AS TEXT)", o.sql)
	case o.kind == label && o.ignoresCase && t.dialect == PostgreSQL: // a UUID
		o = atom(text, "lower(%s)", o.sql)
	case o.kind != text && o.kind != label:
		return t.refuse("databases differ in how they write %s as text", o.kind)
	}
	o.kind = text
	o.quoted = false
	o.width = 0
	if t.dialect == PostgreSQL {
		o.ignoresCase = target.name == "CITEXT"
		o.ignoresPadding = target.name == "BPCHAR"
	}
	if len(target.sizes) > 0 {
		return t.derivedText(o, "substr(%s, 1, %d)", o.sql, target.sizes[0])
	}
	return o
}

func (t *translator) castToNumber(o operand, to kind, target Type) operand {
	if o.quoted {
		if target.name == "MONEY" {
			o.value = strings.NewReplacer("$", "", ",", "").Replace(o.value)
		}
		o = t.convert(o, to)
	}
	o = t.number(o)
	switch {
	case to == boolean && o.kind != boolean:
		return predicate("%s <> 0", o.at(sumLevel))
	case to == integer && o.kind > integer:
		if t.dialect != SQLServer { // which drops the fraction
			o = t.round(o, 0)
		}
		return atom(integer, "CAST(%s AS INTEGER)", o.rounded().sql)
	case to == decimal && len(target.sizes) > 1:
		o = t.round(o, target.sizes[1])
	case to == decimal && (len(target.sizes) == 1 || target.name != "MONEY" && (t.dialect == SQLServer || t.dialect == MySQL)):
		o = t.round(o, 0)
	case to == decimal && o.kind == float:
		o.scale, o.magnitude = anyScale, o.size()
	case to == float:
		o = o.rounded()
	}
	o.kind = to
	return o
}

// readLiteral reads a quoted literal as a value of the given type.
func (t *translator) readLiteral(s string, to kind) operand {
	trimmed := strings.TrimSpace(s)
	switch to {
	case text, label:
		o := textConstant(s)
		o.kind = to
		return o
	case boolean:
		if i := slices.Index([]string{"0", "1", "f", "t", "false", "true", "n", "y", "no", "yes"}, strings.ToLower(trimmed)); i >= 0 {
			return atom(boolean, "%d", i%2)
		}
	case integer, decimal, float:
		o := t.numberLiteral(trimmed)
		o.kind = max(o.kind, to)
		return o
	case date, timestamp, timeOfDay:
		return t.momentLiteral(trimmed, to)
	case interval:
		return t.parseInterval(trimmed)
	case array:
		return t.arrayLiteral(trimmed)
	case null, opaque:
	}
	return t.refuse("%s cannot be read as %s", sqltext.String(s), to)
}

// simpleArray matches an array such as {a,b} whose items need no quotes.
var simpleArray = regexp.MustCompile(`^\{([^{}"\\]+)\}$`)

func (t *translator) arrayLiteral(s string) operand {
	match := simpleArray.FindStringSubmatch(s)
	if match == nil {
		return t.refuse("write the array %s as ARRAY[...]", sqltext.String(s))
	}
	o := operand{kind: array}
	for written := range strings.SplitSeq(match[1], ",") {
		item := t.stringLiteral(strings.TrimSpace(written))
		if strings.EqualFold(item.value, "NULL") {
			item = atom(null, "NULL")
		}
		o.items = append(o.items, item)
	}
	return o
}
