package value

import (
	"bytes"
	"cmp"
)

// cutUnit takes the column's unit or a currency off a number, if it carries one.
// A minus sign that does not touch the digits is taken off too.
func (p *Parser) cutUnit(text []byte) (number []byte, negative bool, fault Fault) {
	isAmount := p.Class == Money || p.AnyUnit
	if isAmount {
		if digits, currency, negative, ok := cutCurrency(text, p.Unit); ok {
			if !p.takesCurrency(currency) {
				return nil, false, OtherCurrency
			}
			return digits, negative, OK
		}
	}
	if number, found := trimUnit(text, p.Unit); found {
		return number, false, OK
	}
	// The sign may stand before a unit that leads, as in -£5.
	unsigned, negative := cutSign(text)
	if p.Unit != "" && hasPrefix(unsigned, p.Unit) {
		number = bytes.TrimSpace(unsigned[len(p.Unit):])
		if rest, _ := cutSign(number); len(rest) == len(number) {
			return number, negative, OK
		}
	}
	return text, false, OK
}

// trimUnit drops a unit from one end of text, with any spaces that set it off.
func trimUnit(text []byte, unit string) (number []byte, found bool) {
	rest := len(text) - len(unit)
	switch {
	case unit == "" || rest <= 0:
		return text, false
	case string(text[rest:]) == unit:
		return bytes.TrimSpace(text[:rest]), true
	case hasPrefix(text, unit):
		return bytes.TrimSpace(text[len(unit):]), true
	}
	return text, false
}

func (p *Parser) takesCurrency(currency []byte) bool {
	switch {
	case len(currency) == 0 || p.AnyUnit || string(currency) == p.Unit:
		return true
	case p.Unit == "":
		return !p.NoCurrency
	}
	return SameCurrency(string(currency), p.Unit)
}

// currencySynonyms holds the spellings that can mean only one currency. A bare
// $ or ¥ is not among them, since several currencies share each.
var currencySynonyms = map[string]string{
	"€": "EUR", "£": "GBP", "US$": "USD", "R$": "BRL", "₹": "INR", "zł": "PLN", "Kč": "CZK", "Ft": "HUF",
	"kr.": "kr", "Rs.": "Rs",
}

// SameCurrency reports whether two signs or codes name one currency, as € and EUR do.
func SameCurrency(a, b string) bool {
	return cmp.Or(currencySynonyms[a], a) == cmp.Or(currencySynonyms[b], b)
}

// Currency returns the sign or code that an amount carries. It is empty if there
// is none, or if text is no amount.
func Currency(text []byte) []byte {
	if _, currency, _, ok := cutCurrency(text, ""); ok {
		return currency
	}
	return nil
}
