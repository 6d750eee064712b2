package sqltext

import (
	"fmt"
	"strings"
)

// Parser walks the tokens of a piece of SQL whose parentheses balance. A copy
// of a Parser looks ahead without moving the original.
type Parser struct {
	Source string
	Tokens []Token // those that are left
}

// NewParser returns an error if a quote or a parenthesis is not closed.
func NewParser(source string) (*Parser, error) {
	p := &Parser{Source: source, Tokens: Tokens(source)}
	depth := 0
	for _, t := range p.Tokens {
		if t.Unclosed {
			return nil, fmt.Errorf("a quote is not closed in %.40q", source[t.From:])
		}
		depth += nesting(t, "(", ")")
		if depth < 0 {
			break
		}
	}
	if depth != 0 {
		return nil, fmt.Errorf("parentheses do not balance in %.60q", source)
	}
	return p, nil
}

// nesting returns 1 for the opener, -1 for the closer, and otherwise 0.
func nesting(t Token, opener, closer string) int {
	switch {
	case t.Is(opener):
		return 1
	case t.Is(closer):
		return -1
	}
	return 0
}

// Done reports whether no token is left.
func (p *Parser) Done() bool { return len(p.Tokens) == 0 }

// Ahead returns the token that comes n tokens after the next one.
func (p *Parser) Ahead(n int) Token {
	if n < len(p.Tokens) {
		return p.Tokens[n]
	}
	return Token{}
}

// Peek returns the next token, and leaves it.
func (p *Parser) Peek() Token { return p.Ahead(0) }

// Next consumes a token.
func (p *Parser) Next() Token {
	t := p.Peek()
	p.Tokens = p.Tokens[min(1, len(p.Tokens)):]
	return t
}

// Accept consumes the first of the phrases that comes next, if any does. A
// phrase is keywords and symbols with a space between them.
func (p *Parser) Accept(phrases ...string) bool {
	for _, phrase := range phrases {
		n, matches := 0, true
		for keyword := range strings.SplitSeq(phrase, " ") {
			matches = matches && p.Ahead(n).Is(keyword)
			n++
		}
		if matches {
			p.Tokens = p.Tokens[n:]
			return true
		}
	}
	return false
}

// At reports whether one of the phrases comes next, and leaves it.
func (p *Parser) At(phrases ...string) bool {
	ahead := *p
	return ahead.Accept(phrases...)
}

// Group consumes a part in parentheses, and returns a parser of its inside,
// which is empty if no such part comes next.
func (p *Parser) Group() *Parser { return p.enclosed("(", ")") }

func (p *Parser) enclosed(opener, closer string) *Parser {
	inside := &Parser{Source: p.Source}
	if !p.Accept(opener) {
		return inside
	}
	depth := 1
	for i, t := range p.Tokens {
		depth += nesting(t, opener, closer)
		if depth == 0 {
			inside.Tokens, p.Tokens = p.Tokens[:i], p.Tokens[i+1:]
			break
		}
	}
	return inside
}

// Unwrapped returns a parser of the inside if all that is left stands in one
// pair of parentheses, and otherwise p itself.
func (p *Parser) Unwrapped() *Parser {
	whole := *p
	inside := whole.Group()
	if whole.Done() {
		return inside
	}
	return p
}

// Skip consumes a token, or a part in parentheses or in an array's brackets.
func (p *Parser) Skip() {
	switch {
	case p.At("("):
		p.Group()
	case p.At("["):
		p.enclosed("[", "]")
	default:
		p.Next()
	}
}

// SkipTo consumes all that comes before one of the phrases, or the end.
func (p *Parser) SkipTo(phrases ...string) {
	for !p.Done() && !p.At(phrases...) {
		p.Skip()
	}
}

// Items consumes the rest, and returns a parser for each part between commas.
func (p *Parser) Items() []*Parser {
	var items []*Parser
	for {
		all := p.Tokens
		p.SkipTo(",")
		items = append(items, &Parser{p.Source, all[:len(all)-len(p.Tokens)]})
		if !p.Accept(",") {
			return items
		}
	}
}

// Name consumes a name, and returns its last part: orders, of dbo.orders.
func (p *Parser) Name() string {
	name := ""
	for !p.At("(", ")") {
		name = p.Next().Text
		if !p.Accept(".") {
			break
		}
	}
	return name
}

// Rest returns the source of the tokens that are left.
func (p *Parser) Rest() string {
	if p.Done() {
		return ""
	}
	return p.Source[p.Tokens[0].From:p.Tokens[len(p.Tokens)-1].To]
}
