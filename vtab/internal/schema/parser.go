package schema

import (
	"fmt"
	"strings"
)

type tokenKind uint8

const (
	end tokenKind = iota
	word
	number
	str
	quotedName
	symbol
)

// token is a piece of SQL. The text of a string or a quoted name is unquoted.
type token struct {
	kind     tokenKind
	text     string
	from, to int
}

// is reports whether t is the given keyword or symbol.
func (t token) is(text string) bool {
	return (t.kind == word || t.kind == symbol) && strings.EqualFold(t.text, text)
}

func (t token) isName() bool { return t.kind == word || t.kind == quotedName || t.kind == str }

// parser walks the tokens of a piece of SQL whose parentheses balance.
type parser struct {
	source string
	tokens []token
}

func newParser(source string) (*parser, error) {
	p := &parser{source: source}
	depth := 0
	for at := skipBlank(source, 0); at < len(source) && depth >= 0; at = skipBlank(source, at) {
		t, ok := scanToken(source, at)
		if !ok {
			return nil, fmt.Errorf("a quote is not closed in %.40q", source[at:])
		}
		if t.is("(") {
			depth++
		} else if t.is(")") {
			depth--
		}
		p.tokens, at = append(p.tokens, t), t.to
	}
	if depth != 0 {
		return nil, fmt.Errorf("parentheses do not balance in %.60q", source)
	}
	return p, nil
}

// skipBlank passes over spaces, comments and a byte-order mark.
func skipBlank(source string, at int) int {
	for at < len(source) {
		rest := source[at:]
		switch {
		case rest[0] <= ' ':
			rest = rest[1:]
		case strings.HasPrefix(rest, "\ufeff"):
			rest = rest[len("\ufeff"):]
		case strings.HasPrefix(rest, "--"):
			_, rest, _ = strings.Cut(rest, "\n")
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest[2:], "*/")
		default:
			return at
		}
		at = len(source) - len(rest)
	}
	return at
}

func scanToken(source string, from int) (t token, ok bool) {
	c, to := source[from], from+1
	kind := symbol
	switch {
	case (c == 'N' || c == 'n') && strings.HasPrefix(source[to:], "'"): // SQL Server's N'text'
		t, ok = scanToken(source, to)
		t.from = from
		return t, ok
	case c == '\'':
		return scanQuoted(source, from, "'", str)
	case c == '"' || c == '`':
		return scanQuoted(source, from, source[from:to], quotedName)
	case c == '[':
		return scanQuoted(source, from, "]", quotedName)
	case isDigit(c) || c == '.' && to < len(source) && isDigit(source[to]):
		kind = number
	case isWordByte(c):
		kind = word
	}
	for kind != symbol && to < len(source) {
		c := source[to]
		if inNumber := c == '.' || (c == '-' || c == '+') && source[to-1]|0x20 == 'e'; !isWordByte(c) && (kind != number || !inNumber) {
			break
		}
		to++
	}
	return token{kind, source[from:to], from, to}, true
}

func scanQuoted(source string, from int, closer string, kind tokenKind) (token, bool) {
	for at := from + 1; ; at++ {
		i := strings.Index(source[at:], closer)
		if i < 0 {
			return token{}, false
		}
		if at += i + 1; !strings.HasPrefix(source[at:], closer) {
			return token{kind, strings.ReplaceAll(source[from+1:at-1], closer+closer, closer), from, at}, true
		}
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= 0x80
}

func (p *parser) done() bool { return len(p.tokens) == 0 }

func (p *parser) ahead(n int) token {
	if n < len(p.tokens) {
		return p.tokens[n]
	}
	return token{}
}

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) next() token {
	t := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

// accept consumes the first of the phrases that comes next, if any does.
func (p *parser) accept(phrases ...string) bool {
	for _, phrase := range phrases {
		n, matches := 0, true
		for keyword := range strings.SplitSeq(phrase, " ") {
			matches = matches && p.ahead(n).is(keyword)
			n++
		}
		if matches {
			p.tokens = p.tokens[n:]
			return true
		}
	}
	return false
}

// group consumes a part in parentheses, and returns a parser of its inside,
// which is empty if no such part comes next.
func (p *parser) group() *parser {
	inside := &parser{source: p.source}
	if !p.peek().is("(") {
		return inside
	}
	all := p.tokens
	for depth := 0; ; {
		switch t := p.next(); {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		}
		if depth == 0 {
			inside.tokens = all[1 : len(all)-len(p.tokens)-1]
			return inside
		}
	}
}

// skip consumes a token, or a part in parentheses.
func (p *parser) skip() {
	if p.peek().is("(") {
		p.group()
	} else {
		p.next()
	}
}

// items consumes the rest, and returns a parser for each part between commas.
func (p *parser) items() []*parser {
	var items []*parser
	for more := true; more; more = p.accept(",") {
		all := p.tokens
		for !p.done() && !p.peek().is(",") {
			p.skip()
		}
		items = append(items, &parser{p.source, all[:len(all)-len(p.tokens)]})
	}
	return items
}

// name consumes a name, and returns its last part: orders, of dbo.orders.
func (p *parser) name() string {
	var t token
	for more := true; more && !p.peek().is("(") && !p.peek().is(")"); more = p.accept(".") {
		t = p.next()
	}
	return t.text
}

// rest returns the source of the tokens that are left.
func (p *parser) rest() string {
	if p.done() {
		return ""
	}
	return p.source[p.tokens[0].from:p.tokens[len(p.tokens)-1].to]
}

// unwrapped returns a parser of the inside if all that is left stands in one
// pair of parentheses, and otherwise p itself.
func (p *parser) unwrapped() *parser {
	whole := *p
	inside := whole.group()
	if whole.done() {
		return inside
	}
	return p
}
