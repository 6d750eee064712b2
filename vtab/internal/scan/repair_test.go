package scan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
)

// repairTables holds the types of some tables' columns. A code is text that a
// length makes hard to mistake.
var repairTables = [][]string{
	{"id", "text", "id"},
	{"id", "text", "day", "text", "price"},
	{"day", "text", "text", "id"},
	{"code", "id", "text"},
	{"text", "price", "day"},
	{"text", "id", "text"},
}

var repairTypes = map[string]string{"id": "INTEGER NOT NULL", "text": "TEXT", "day": "DATE NOT NULL", "price": "DECIMAL(8,2)", "code": "CHAR(3) NOT NULL"}

func cleanRecord(r *rand.Rand, kinds []string) []string {
	word := func() string { return pick(r, "bolt", "nut", "hex", "zinc", "M8", "long", "10", "pin") }
	fields := make([]string, len(kinds))
	for i, kind := range kinds {
		fields[i] = map[string]string{
			"id": fmt.Sprint(1 + r.IntN(5000)), "text": word() + " " + word() + " " + word(), "code": fmt.Sprint("K", 10+r.IntN(90)),
			"day": fmt.Sprintf("2024-%02d-%02d", 1+r.IntN(12), 1+r.IntN(28)), "price": fmt.Sprintf("%d.%02d", r.IntN(900), r.IntN(100)),
		}[kind]
	}
	return fields
}

// damage returns the records as a careful writer would write them, and as one
// with the given fault does. It changes the third of five.
func damage(r *rand.Rand, kinds []string, fault string) (careful, careless string) {
	for i := range 5 {
		fields := cleanRecord(r, kinds)
		quoted, end := slices.Clone(fields), "\n"
		field := r.IntN(len(kinds))
		for kinds[field] != "text" {
			field = r.IntN(len(kinds))
		}
		switch text := &fields[field]; {
		case i != 2:
		case fault == "records":
			end = ""
		case fault == "lines":
			*text = strings.Replace(*text, " ", "\n", 1+r.IntN(2))
		case fault == "delimiters":
			*text = strings.Replace(*text, " ", pick(r, ",", ", "), 1+r.IntN(2))
		case fault == "quotes":
			*text = pick(r, strings.Replace(*text, " ", ` "`, 1)+`"`, strings.Replace(*text, " ", `" `, 1), `"`+*text)
		}
		quoted[field] = `"` + strings.ReplaceAll(fields[field], `"`, `""`) + `"`
		if fault == "quotes" && i == 2 && fields[field][0] != '"' {
			fields[field] = `"` + fields[field] + `"`
		}
		careful, careless = careful+strings.Join(quoted, ",")+"\n", careless+strings.Join(fields, ",")+end
	}
	return careful, careless
}

// TestRepairRestoresARowOrLeavesItBad logs how often each happens.
func TestRepairRestoresARowOrLeavesItBad(t *testing.T) {
	const files = 600
	values := func(r row) string { return strings.Join(r.values[schema.Hidden:], "|") }
	for n, fault := range slices.Repeat([]string{"lines", "delimiters", "quotes", "records"}, 2) {
		repair := []string{fault, "all"}[n/4]
		r := rand.New(rand.NewPCG(1, 1))
		restored, wrong := 0, 0
		for i := range files {
			kinds, arguments := repairTables[i%len(repairTables)], []string{"delimiter = ','", "header = no", "repair = " + repair}
			for i, kind := range kinds {
				arguments = append(arguments, fmt.Sprintf("c%d %s", i, repairTypes[kind]))
			}
			s := declare(t, arguments...)
			careful, careless := damage(r, kinds, fault)
			trusting, _ := s.With(schema.Settings{"multiline": {"yes"}})
			want, got := reference(careful, trusting).rows, read(careless, s, Request{Keep: All, Columns: everyColumn(s)}).rows
			if slices.EqualFunc(got, want, func(a, b row) bool { return !a.bad() && values(a) == values(b) }) {
				restored++
			} else if !slices.ContainsFunc(got, row.bad) || slices.ContainsFunc(got, func(r row) bool { return r.values[schema.Repair] != "NULL" }) {
				wrong++
				t.Errorf("%v: wrong repair of %q", kinds, careless)
			}
		}
		t.Logf("%s, repair = %s: %d restored, %d left bad, %d wrong", fault, repair, restored, files-restored-wrong, wrong)
		if restored < files/10 && repair == fault {
			t.Errorf("%s restores only %d of %d", fault, restored, files)
		}
	}
}
