package shell

import "testing"

func TestLeadingBlank(t *testing.T) {
	for sql, want := range map[string]string{
		" ;\n-- a\n/* b */ SELECT 1": "SELECT 1",
		"/* open":                    "",
		"';'":                        "';'",
		" \x00":                      "\x00",
	} {
		if got := sql[leadingBlank(sql):]; got != want {
			t.Errorf("%q: got %q, want %q", sql, got, want)
		}
	}
}

func TestLastWord(t *testing.T) {
	for sql, want := range map[string]string{
		"": "", "SELECT ": "", "SELECT t.": "", "SELECT t.naï": "naï", `SELECT "a b`: `"a b`, "FROM 'a/b": "'a/b", "SELECT [ab": "ab",
	} {
		if got := lastWord(sql); got != want {
			t.Errorf("%q: got %q, want %q", sql, got, want)
		}
	}
}

func TestHighlight(t *testing.T) {
	for line, want := range map[string]string{
		`select "from", 1, 'a`: "\x1b[1;34mselect\x1b[0m \"from\", \x1b[35m1\x1b[0m, \x1b[32m'a\x1b[0m",
		"a -- b":               "a \x1b[2m-- b\x1b[0m",
		".mode table":          "\x1b[36m.mode\x1b[0m table",
	} {
		if got := highlight([]rune(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
