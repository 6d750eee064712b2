package loadtest

import (
	"fmt"
	"strings"

	"github.com/flatsift/flatsift/vtab/load"
)

var tests = []test{
	{name: "every row is accounted for", run: accounting},
	{name: "many batches", run: manyBatches},
	{name: "a failure in the last file loads nothing", run: allOrNothing},
	{name: "modes", run: modes, needsDatabase: true},
	{name: "of two duplicates the first stays", run: rejectConflicts, needsKeys: true},
	{name: "updates", run: updates, needsDatabase: true, needsKeys: true},
	{name: "ignores", run: ignores, needsKeys: true},
	{name: "guards", run: guards},
	{name: "a failure still gives the rejects", run: rejectsOfFailure},
	{name: "the same content twice", run: sameContentTwice},
	{name: "a second delivery", run: secondDelivery, needsDatabase: true},
	{name: "two loads race", run: race, needsDatabase: true},
	{name: "cancelling", run: cancelling},
}

// The schemas of most tests.
const (
	plain = "id INTEGER, name TEXT"
	keyed = "id INTEGER PRIMARY KEY, name TEXT"
)

func accounting(f *fixture) {
	rejects := f.path()
	source := f.source(plain, "id,name\n1,a\nx,b\n3,\n", "id,name\n4,\"d, e\"\n5,f\ny,g\n")
	f.load(source, load.Options{RejectsFile: rejects}, 4, 0, 0, 2)
	f.wantRows("1|a", "3|", "4|d, e", "5|f")
	f.wantRejects("3|bad_value", "4|bad_value")
	f.wantFile(rejects, "id,name\nx,b\ny,g\n")
}

// numbered returns a file of so many rows, and those rows as they are stored.
func numbered(count int) (content string, rows []string) {
	for i := range count {
		rows = append(rows, fmt.Sprintf("%d|name %d", i, i))
	}
	return "id|name\n" + strings.Join(rows, "\n") + "\n", rows
}

func manyBatches(f *fixture) {
	const count = 20_000
	content, rows := numbered(count)
	f.load(f.source(plain, content+"x|last\n"), load.Options{}, count, 0, 0, 1)
	f.wantRows(rows...)
}

func allOrNothing(f *fixture) {
	f.fail(f.source(plain, "id,name\n1,a\n", "id,name\nx,b\n"), load.Options{}, "no good one")
}

func modes(f *fixture) {
	f.load(f.source(plain, "id,name\n1,a\nx,b\n"), load.Options{}, 1, 0, 0, 1)
	second := f.source(plain, "id,name\n2,b\n")
	f.fail(second, load.Options{}, "--append")
	f.load(second, load.Options{Mode: load.Append}, 1, 0, 0, 0)
	f.wantRows("1|a", "2|b")
	f.wantRejects("3|bad_value")
	f.fail(f.source(plain, "id,name\n3,c\n", "id,name\nx,d\n"), load.Options{Mode: load.Replace}, "no good one")
	f.wantRejects("3|bad_value")
	f.load(f.source(plain, "id,name\n3,c\n"), load.Options{Mode: load.Replace}, 1, 0, 0, 0)
	f.wantRows("3|c")
	f.wantRejects()
}

func rejectConflicts(f *fixture) {
	rejects := f.path()
	f.load(f.source(keyed, "id,name\n1,a\n1,b\n2,c\n", "id,name\n2,d\n3,e\n"), load.Options{RejectsFile: rejects}, 3, 0, 0, 2)
	f.wantRows("1|a", "2|c", "3|e")
	f.wantRejects("3|constraint", "2|constraint")
	f.wantFile(rejects, "id,name\n1,b\n2,d\n")
}
