package sniff

import (
	"bytes"
	"slices"

	"github.com/flatsift/flatsift/vtab/internal/split"
)

// dumpSigns is what the backslashes of a tab-separated text show.
type dumpSigns struct {
	null            bool // a whole field is \N
	postgres, mysql bool // it has an escape that only this database writes
	stray           bool // it has a backslash that neither would write, as in C:\data
}

func (s *dumpSigns) add(text []byte) {
	const bounds = "\t\r\n"
	isBound := func(at int) bool { return at < 0 || at >= len(text) || bytes.IndexByte([]byte(bounds), text[at]) >= 0 }
	for at := 0; ; at += 2 {
		found := bytes.IndexByte(text[at:], '\\')
		if found < 0 || at+found+1 == len(text) {
			return
		}
		at += found
		switch text[at+1] {
		case '\\':
		case 'N':
			whole := isBound(at-1) && isBound(at+2)
			s.null = s.null || whole
			s.stray = s.stray || !whole
		case 'b', 'f', 'n', 'r', 't', 'v', '.':
			s.postgres = true
		case '\t', '\n', '0':
			s.mysql = true
		default:
			s.stray = true
		}
	}
}

// asDump returns the preview of a tab-separated file with \N fields as a database's
// dump, and any other preview as it is.
func (v *preview) asDump() *preview {
	if slices.ContainsFunc([]string{"dialect", "quote", "escape"}, v.Settings.Has) || len(v.Delimiters) > 1 {
		return v
	}
	// Escaped tabs and line ends can make another delimiter look better.
	hasNull := bytes.Contains(v.head, []byte("\t\\N")) || bytes.Contains(v.head, []byte("\\N\t"))
	if v.dialect.Delimiter != "\t" && (len(v.Delimiters) > 0 || !hasNull) {
		return v
	}
	var signs dumpSigns
	signs.add(v.head)
	for _, piece := range v.pieces() {
		signs.add(piece)
	}
	if !signs.null || signs.stray || 2*v.countQuoting() > len(v.records) && v.dialect.Quote == '"' {
		return v
	}
	// With no sign of either, MySQL's rules are the safer for lines that were not sampled:
	// they read PostgreSQL's usual escapes too.
	format := split.Postgres
	if signs.mysql || !signs.postgres && !v.complete && !bytes.Contains(v.head, []byte("\r\n")) {
		format = split.MySQL
	}
	// Only MySQL leaves a carriage return within a line.
	if !signs.postgres && bytes.Contains(v.head, []byte("\n")) && bytes.Count(v.head, []byte("\r")) > bytes.Count(v.head, []byte("\r\n")) {
		format = split.MySQL
	}
	dump := v.newPreview(v.Dialect("\t").AsDump(format))
	if dump.fields == 1 && v.dialect.Delimiter != "\t" { // the tabs are only in a few values
		return v
	}
	return dump
}
