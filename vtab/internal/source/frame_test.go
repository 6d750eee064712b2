package source

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestOnlyPaddingAtTheEndIsDropped(t *testing.T) {
	long := strings.Repeat("\x00", 10_000)
	for text, want := range map[string]string{
		"": "", "\x1a": "", "a\n\x1a": "a\n", "a\x00b\x1a\n": "a\x00b\x1a\n", "a" + long + "b" + long: "a" + long + "b",
	} {
		for _, reader := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
			got, err := io.ReadAll(&unpaddedReader{reader: reader})
			if string(got) != want || err != nil {
				t.Errorf("%.20q: got %.20q, %v", text, got, err)
			}
		}
		if random, err := unpadded(Text(text).Random); err != nil || random.Size() != int64(len(want)) {
			t.Errorf("%.20q: the size is wrong, or %v", text, err)
		}
	}
}

func TestRecordsBecomeLines(t *testing.T) {
	for _, c := range []struct {
		text, want string
		characters bool
	}{
		{text: "abcdefg", want: "abc/def/g/"},
		{text: "abcdef\r\n", want: "abc/def/"},
		{text: "abcd\x00\x00" + strings.Repeat("\x00", 100), want: "abc/d\x00\x00/"},
		{text: "abc\nde\nfghi\n\x1a", want: "abc/de/fghi/"},
		{text: "ab\ncd\n", want: "ab\n/cd\n/"},
		{text: "éaéb", want: "éa/éb/"},
		{text: "éaébcd", want: "éaé/bcd/", characters: true},
	} {
		s := Text(c.text)
		if err := s.Frame(Framing{RecordLength: 3, Characters: c.characters}); err != nil {
			t.Fatal(err)
		}
		text, err := io.ReadAll(s)
		if got := strings.ReplaceAll(string(text), RecordEnd, "/"); got != c.want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}
