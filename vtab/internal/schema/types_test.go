package schema

import (
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/value"
)

func mustParse(t *testing.T, arguments ...string) *Schema {
	t.Helper()
	s, err := Parse(append(arguments, "data = ''"))
	if err != nil {
		t.Fatalf("%q: %v", arguments, err)
	}
	return s
}

func TestTypesAndClausesReadBack(t *testing.T) {
	for written, want := range map[string]string{
		`integer or real null if ('NA', '-', 'NA')`: `INTEGER OR REAL NULL IF ('NA', '-')`,
		`NULL IF 'it''s' NOT NULL`:                  `TEXT NULL IF ('it''s') NOT NULL`,
		`real unit '%'`:                             `REAL UNIT '%'`,
		`money unit any`:                            `MONEY UNIT ANY`,
		`decimal(5,2) unsigned`:                     `DECIMAL(5,2) UNSIGNED`,
		`time(3) with time zone`:                    `TIME WITH TIME ZONE`,
		`timestamptz`:                               `TIMESTAMPTZ`,
		`uuid[]`:                                    `TEXT`,
	} {
		want = `"a" ` + want
		for _, definition := range []string{"a " + written, want} {
			if got := mustParse(t, definition).Columns[0].Definition(); got != want {
				t.Errorf("%s: got %s, want %s", definition, got, want)
			}
		}
	}
}

func TestRanges(t *testing.T) {
	for name, want := range map[string]value.Range{
		"TINYINT":             {Min: -128, Max: 255},
		"tinyint(3) unsigned": {Min: 0, Max: 255},
		"INT2":                {Min: -32768, Max: 32767},
		"SMALLINT UNSIGNED":   {Min: 0, Max: 65535},
		"MEDIUMINT":           {Min: -8388608, Max: 8388607},
	} {
		if got := mustParse(t, "a "+name).Columns[0].Range; got == nil || *got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
	if c := mustParse(t, "a INT UNSIGNED").Columns[0]; c.Range != nil || !c.Unsigned {
		t.Errorf("INT UNSIGNED: got %+v", c.Type)
	}
}

func TestTypesBesideDeclaredColumns(t *testing.T) {
	s := mustParse(t, "pop SMALLINT NOT NULL DEFAULT 7 CHECK (pop > 0)", "zip INT DEFAULT '01234' FIELD 'Zip'", "rate REAL",
		"types = "+String("pop INT NULL IF ('NA'), zip TEXT, rate UNIT '%'"))
	want := `"pop" INT NULL IF ('NA') NOT NULL DEFAULT 7 CHECK (pop > 0), "zip" TEXT DEFAULT '01234' FIELD 'Zip', "rate" REAL UNIT '%'`
	if got := strings.Join(s.Definitions(), ", "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if s.Columns[0].Range != nil || s.Settings.Has("types") {
		t.Errorf("the former range or the option is left: %+v", s)
	}
}
