package plan

import (
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/moment"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// Domain says how values compare.
type Domain uint8

// The domains. Those from Binary on are collations of text.
const (
	Numbers Domain = iota
	// Numerals is text that is compared with a number. Depending on where the
	// number is from, SQLite converts one side or the other, so "7", "07" and
	// "7.0" are all candidates for 7.
	Numerals
	Binary
	NoCase
	RTrim
	Moments
)

// IsText reports whether the domain is a collation of text.
func (d Domain) IsText() bool { return d >= Binary }

// CollationDomain returns the domain of a collation, if it is one that is known here.
func CollationDomain(collation string) (domain Domain, known bool) {
	switch strings.ToLower(collation) {
	case "", "binary":
		return Binary, true
	case "nocase":
		return NoCase, true
	case "rtrim":
		return RTrim, true
	case moment.Collation:
		return Moments, true
	}
	return 0, false
}

// domainOf says how a column's values compare under a collation.
func domainOf(s *schema.Schema, column int, collation string) (domain Domain, known bool) {
	switch {
	case column == schema.Input:
		return 0, false
	case column == host.RowID || s.Declared(column).Affinity != "TEXT":
		return Numbers, true
	}
	return CollationDomain(collation)
}

// KeyOf returns a column as a key under its own collation, if that is one that is known here.
func KeyOf(s *schema.Schema, column int) (key Key, known bool) {
	collation := ""
	if column != host.RowID {
		collation = s.Declared(column).Collation
	}
	domain, known := domainOf(s, column, collation)
	return Key{Column: column, Domain: domain}, known
}
