package plan

import (
	"errors"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host"
	"github.com/flatsift/flatsift/vtab/internal/schema"
)

const (
	number = schema.Hidden + iota
	name
	paid
)

func choose(t *testing.T, info *host.IndexInfo) error {
	t.Helper()
	s, err := schema.Parse([]string{"data = ''", "n INTEGER", "name TEXT COLLATE NOCASE", "paid BOOLEAN"})
	if err != nil {
		t.Fatal(err)
	}
	return Choose(info, Table{Schema: s, Rows: 1000, UTF8: true})
}

func TestWhatAPlanTakesOver(t *testing.T) {
	one, hinted := new(cell.OfInt(1)), &host.Hints{}
	byName := []host.OrderTerm{{Column: name}}
	where := func(c host.Constraint) []host.Constraint {
		c.Usable = true
		return []host.Constraint{c}
	}
	for _, c := range []struct {
		query   string
		info    host.IndexInfo
		has     string
		without bool
	}{
		{query: "_error IS NULL", info: host.IndexInfo{Constraints: where(host.Constraint{Column: schema.Error, Op: host.IsNull})}, has: `"Keep":1`},
		{query: "n < 1", info: host.IndexInfo{Constraints: where(host.Constraint{Column: number, Op: host.Less, Literal: one})}, has: "Terms"},
		{query: "an unknown collation", info: host.IndexInfo{Constraints: where(host.Constraint{Column: name, Op: host.Equal, Collation: "icu"})}, has: "Terms", without: true},
		{query: "name IN a list", info: host.IndexInfo{Hints: hinted, Constraints: where(host.Constraint{Column: name, Op: host.Equal, In: true})}, has: "List"},
		{query: "name IN what may be a subquery", info: host.IndexInfo{Constraints: where(host.Constraint{Column: name, Op: host.Equal, In: true})}, has: "List", without: true},
		{query: "ORDER BY", info: host.IndexInfo{OrderBy: byName}, has: "TopFirst"},
		{query: "ORDER BY after an opaque WHERE", info: host.IndexInfo{OrderBy: byName, Hints: &host.Hints{HiddenTerms: true}}, has: "OrderBy", without: true},
		{query: "GROUP BY", info: host.IndexInfo{OrderBy: byName, Purpose: host.ForGroups}, has: "TopFirst", without: true},
		{query: "DISTINCT", info: host.IndexInfo{OrderBy: byName, Purpose: host.ForDistinct}, has: "Distinct"},
	} {
		if err := choose(t, &c.info); err != nil || strings.Contains(c.info.Plan, c.has) == c.without {
			t.Errorf("%s: %s, %v", c.query, c.info.Plan, err)
		}
	}
}

func TestAnInputThatIsNotYetKnownRefusesThePlan(t *testing.T) {
	info := &host.IndexInfo{Constraints: []host.Constraint{{Column: schema.Input, Op: host.Equal}}}
	if err := choose(t, info); !errors.Is(err, host.ErrUnusable) {
		t.Error(err)
	}
}

func TestABooleanIsNotComparedWithAWord(t *testing.T) {
	for text, refused := range map[string]bool{"true": true, "N": true, "1": false, "maybe": false} {
		info := &host.IndexInfo{Constraints: []host.Constraint{{Column: paid, Op: host.Equal, Usable: true, Literal: new(cell.OfString(text))}}}
		if err := choose(t, info); (err != nil) != refused {
			t.Errorf("paid = %q: %v", text, err)
		}
	}
}
