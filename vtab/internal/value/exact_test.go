package value

import "testing"

func TestExactTextKeepsEveryDigit(t *testing.T) {
	p := Parser{Type: Type{Class: Decimal, Size: 30, Scale: 4, ExactText: true}, Mark: Point}
	for text, want := range map[string]string{
		"12345678901234.5678": "12345678901234.5678", "-1,234.50": "-1234.5", "0.0010": "0.001", "-0.00": "0", "12e3": "12000",
		"007": "7", ".25": "0.25", "1.23456": "", "1e26": "",
	} {
		var arena []byte
		if got, fault := p.Parse([]byte(text), &arena); got.String() != want || (fault == OK) != (want != "") {
			t.Errorf("%s is %q, with fault %d", text, got, fault)
		}
	}
}
