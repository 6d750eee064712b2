package sniff

import (
	"bytes"
)

// isRule reports whether a line is drawn with dashes, as those of sqlcmd, psql and
// mysql are. Single dashes are not enough: -,- is a row with no values.
func isRule(line []byte, delimiter string) bool {
	if len(bytes.TrimLeft(line, "-=+|: \t"+delimiter)) > 0 {
		return false
	}
	return bytes.Contains(line, []byte("--")) || bytes.Contains(line, []byte("==="))
}
