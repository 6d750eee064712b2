package schema

import (
	"slices"
	"testing"
)

func TestNullIfMissingStandsForTheUsualWords(t *testing.T) {
	const definition = `"n" INTEGER NULL IF MISSING NULL IF ('?')`
	s, err := ParseColumns(definition)
	if err != nil {
		t.Fatal(err)
	}
	c := &s.Columns[0]
	if !slices.Contains(c.NullIf, "NA") || c.Definition() != definition {
		t.Errorf("got %q, printed as %s", c.NullIf, c.Definition())
	}
}
