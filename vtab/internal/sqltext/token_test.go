package sqltext

import (
	"strings"
	"testing"
)

func TestScanKeepsEveryByte(t *testing.T) {
	for source, want := range map[string]string{
		"a -- b\n/* c */'d": "a| |-- b|\n|/* c */|'d",
		"\ufeff1 /*/ open":  "\ufeff|1| |/*/ open",
		"ARRAY [a]":         "ARRAY| |[a]",
	} {
		var pieces []string
		for token := range Scan(source) {
			pieces = append(pieces, source[token.From:token.To])
		}
		if got := strings.Join(pieces, "|"); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestTokens(t *testing.T) {
	for source, want := range map[string]string{
		"a<=1.5e-3 -- note\n/* note */ N'it''s'": "a|<|=|1.5e-3|it's",
		"[a]]b] `c` \"d\"":                       "a]b|c|d",
		"ARRAY['x]', 2]::text[]":                 "ARRAY|[|x]|,|2|]|:|:|text|",
		"AS $_$ it's ( $_$; $$ a$$":              "AS| it's ( |;|$$|a$$",
		"SELECT ('unfinished":                    "SELECT|(|unfinished",
		"a /* unfinished":                        "a",
	} {
		var texts []string
		for _, token := range Tokens(source) {
			texts = append(texts, token.Text)
		}
		if got := strings.Join(texts, "|"); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}
