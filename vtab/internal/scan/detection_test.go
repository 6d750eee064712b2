package scan

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/sniff"
)

// FuzzDetection holds that whatever is inferred can be printed as arguments that
// read the text in the same way, and that no line is lost to detection.
// withDetected returns the schema with what a text shows. In a dump, for one, a CR ends no line.
func withDetected(t *testing.T, text string, s *schema.Schema) *schema.Schema {
	t.Helper()
	file, err := sniff.Read(framedText(text, s), s)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	detected, err := file.Layout.Schema.With(file.Settings())
	if err != nil {
		t.Fatal(err)
	}
	return detected
}

func FuzzDetection(f *testing.F) {
	for seed := range uint64(60) {
		_, text := dirtyTable(rand.New(rand.NewPCG(seed, 0)))
		f.Add(text[:min(len(text), 500)])
	}
	f.Add("sep=;\nTitle;;\n\na;A;;_raw\n1,5;31.01.2024;'x';\\\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		columns := declare(t, "a INTEGER", "b TEXT OPTIONAL")
		if declared := reference(text, columns); declared.err == nil {
			checkLines(t, text, withDetected(t, text, columns), declared)
		} else if strings.Contains(declared.err.Error(), "internal error") {
			t.Fatal(declared.err)
		}
		inference, err := sniff.Infer(framedText(text, declare(t)), declare(t))
		if err != nil {
			if !strings.Contains(err.Error(), "past the limit") {
				t.Fatal(err)
			}
			return
		}
		explicit, err := inference.Schema.With(inference.Settings)
		if err != nil {
			t.Fatal(err)
		}
		arguments := slices.Concat(explicit.Settings.SQL(), explicit.Definitions())
		printed, err := schema.Parse(arguments)
		if err != nil {
			t.Fatalf("%q: %v", arguments, err)
		}
		want, got := reference(text, explicit), read(text, printed, Request{Keep: All, Columns: everyColumn(printed), ChunkSize: 64})
		if want.err != nil || got.err != nil || !slices.EqualFunc(got.rows, want.rows, func(a, b row) bool { return slices.Equal(a.values, b.values) }) {
			t.Fatalf("%q:\ngot  %v, %v\nwant %v, %v", arguments, got.rows, got.err, want.rows, want.err)
		}
		checkLines(t, text, printed, got)
	})
}
