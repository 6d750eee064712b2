package value

import (
	"bytes"
	"unicode"
)

// cutCurrency takes the currency, the sign and accounting parentheses off an
// amount: -$5, $-5, ($5.00), 5- and -10,22 € all leave bare digits. The given
// unit counts as a currency, beside those that are known.
func cutCurrency(text []byte, unit string) (digits, currency []byte, negative, ok bool) {
	start := bytes.IndexFunc(text, isDigitRune)
	if start < 0 {
		return nil, nil, false, false
	}
	end := bytes.LastIndexFunc(text, isDigitRune) + 1
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && (start == 1 || !isLetter(text[start-2])) {
		start--
	}
	before, after := bytes.TrimSpace(text[:start]), bytes.TrimSpace(text[end:])
	signs := 0
	for _, side := range [...]*[]byte{&before, &after} {
		for _, sign := range [...]string{"(", ")", "-", "\u2212", "+"} {
			rest := bytes.TrimSuffix(bytes.TrimPrefix(*side, []byte(sign)), []byte(sign))
			if len(rest) == len(*side) {
				continue
			}
			if len(rest)+len(sign) != len(*side) || sign == "(" && side == &after || sign == ")" && side == &before {
				return nil, nil, false, false
			}
			*side = bytes.TrimSpace(rest)
			if sign != ")" {
				signs++
				negative = sign != "+"
			}
		}
	}
	currency = before
	if len(before) == 0 {
		currency = after
	}
	ok = signs <= 1 && (len(before) == 0 || len(after) == 0) && (len(currency) == 0 || string(currency) == unit || isCurrency(currency)) &&
		bytes.Count(text, []byte("(")) == bytes.Count(text, []byte(")"))
	return text[start:end], currency, negative, ok
}

func isDigitRune(r rune) bool { return '0' <= r && r <= '9' }

func isCurrency(text []byte) bool {
	switch string(text) {
	case "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "HKD", "SGD", "INR", "KRW",
		"SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON", "TRY", "RUB", "BRL", "MXN", "ZAR",
		"kr", "kr.", "zł", "Kč", "Ft", "Fr.", "Rs", "Rs.":
		return true
	}
	return isCurrencySign(text)
}

// isCurrencySign accepts a currency symbol after at most two capitals, as in R$.
func isCurrencySign(text []byte) bool {
	symbol := bytes.TrimLeftFunc(text, unicode.IsUpper)
	size := 0
	for _, r := range string(symbol) {
		size++
		if !unicode.Is(unicode.Sc, r) {
			return false
		}
	}
	return size == 1 && len(text)-len(symbol) <= 2
}
