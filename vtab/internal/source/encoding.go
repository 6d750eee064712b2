package source

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// Encoding is the character encoding of a source.
type Encoding struct {
	Name  string // "" for UTF-8, which is not decoded
	codec encoding.Encoding
	mark  string // the byte-order mark that the source begins with
}

var marked = []Encoding{
	{"", nil, "\xef\xbb\xbf"},
	{"utf-32le", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "\xff\xfe\x00\x00"},
	{"utf-32be", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), "\x00\x00\xfe\xff"},
	{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "\xff\xfe"},
	{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "\xfe\xff"},
}

// encodingOf returns the encoding that a byte-order mark gives, or else the named one.
func encodingOf(head []byte, name string) (Encoding, error) {
	var e Encoding
	if name != "" {
		var err error
		e, err = encodingNamed(name)
		if err != nil {
			return e, err
		}
	}
	for _, m := range marked {
		if bytes.HasPrefix(head, []byte(m.mark)) {
			return m, nil
		}
	}
	if bytes.HasSuffix(head, make([]byte, 4)) && head[0] != 0 { // more NULs than a character has are padding
		head = bytes.TrimRight(head, padding)
	}
	// ASCII in UTF-16 is valid UTF-8, so no row would be bad: it must be refused.
	if name == "" && len(head) >= 4 && 5*bytes.Count(head, []byte{0}) >= 2*len(head) {
		return e, errors.New("is full of NUL bytes; if it is UTF-16, set encoding = 'utf-16le' or 'utf-16be'")
	}
	return e, nil
}

// decode turns the source's bytes into UTF-8. What cannot be read becomes invalid
// UTF-8 in an encoding whose Name begins with utf-, and U+FFFD in any other.
func (e Encoding) decode(r io.Reader) io.Reader {
	if e.codec == nil {
		return r
	}
	if strings.HasPrefix(e.Name, "utf-") {
		return transform.NewReader(r, wideDecoder{e.codec.NewDecoder(), e.encode(replacement)})
	}
	return e.codec.NewDecoder().Reader(r)
}

func (e Encoding) encode(text string) []byte {
	if e.codec == nil {
		return []byte(text)
	}
	encoded, _ := encoding.ReplaceUnsupported(e.codec.NewEncoder()).Bytes([]byte(text))
	return encoded
}
