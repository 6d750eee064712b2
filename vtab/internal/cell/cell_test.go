package cell

import (
	"encoding/json"
	"math"
	"testing"
)

func TestBlockGivesBackWhatWasSet(t *testing.T) {
	source := []byte("abc,def")
	for _, c := range []struct {
		name   string
		value  Value
		copied int // bytes, to the Arena
	}{
		{"NULL", Value{}, 0},
		{"integer", OfInt(math.MinInt64), 0},
		{"real", OfReal(-1.5), 0},
		{"text in the source", OfText(source[4:]), 0},
		{"other text", OfString("xyz"), 3},
		{"empty text", OfString(""), 0},
		{"blob", OfBytes(Blob, []byte{0, 1}), 2},
	} {
		b := Block{Source: source}
		b.Reset(1)
		b.Columns[0].Grow(2)
		b.Set(0, 1, c.value)
		got := b.Get(0, 1)
		if got.Kind != c.value.Kind || got.Bits != c.value.Bits || got.String() != c.value.String() {
			t.Errorf("%s: got %#v, want %#v", c.name, got, c.value)
		}
		if len(b.Arena) != c.copied {
			t.Errorf("%s: copied %d bytes, want %d", c.name, len(b.Arena), c.copied)
		}
	}
}

func TestReusedRowsStartAsNull(t *testing.T) {
	var b Block
	b.Reset(1)
	b.Columns[0].Grow(1)
	b.Set(0, 0, OfInt(7))
	b.Reset(1)
	b.Columns[0].Grow(1)
	if got := b.Get(0, 0); got.Kind != Null {
		t.Errorf("got %#v, want NULL", got)
	}
}

func TestCloneBorrowsNothing(t *testing.T) {
	text := []byte("abc")
	clone := OfText(text).Clone()
	text[0] = 'x'
	if got := clone.String(); got != "abc" {
		t.Errorf("got %q, want abc", got)
	}
}

func TestAppendJSON(t *testing.T) {
	for text, want := range map[string]string{
		"":               `""`,
		"Zoë €":          `"Zoë €"`,
		`a"b\`:           `"a\"b\\"`,
		"\t\r\n":         `"\t\r\n"`,
		"\x1b\x7f\u009b": `"\u001b\u007f\u009b"`,
		"a\xffb":         `"a\ufffdb"`,
	} {
		if got := AppendJSON(nil, []byte(text)); string(got) != want || !json.Valid(got) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
