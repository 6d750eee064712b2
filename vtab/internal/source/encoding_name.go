package source

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
)

// encodingNamed looks a name up in IANA's list, and then in the web's, which has
// more names but takes ASCII and ISO 8859-1 for windows-1252.
func encodingNamed(name string) (Encoding, error) {
	standard := standardName(name)
	codec, err := ianaindex.IANA.Encoding(standard)
	if codec == nil {
		codec, err = htmlindex.Get(standard)
	}
	webName, _ := htmlindex.Name(codec) // "" if it has none
	for _, m := range marked {
		if m.Name != "" && (m.Name == standard || m.Name == webName) {
			return Encoding{Name: m.Name, codec: m.codec}, nil
		}
	}
	switch {
	case err != nil || codec == encoding.Replacement:
		return Encoding{}, fmt.Errorf("unknown encoding %q; names look like windows-1252, iso-8859-2, shift_jis or utf-16le", name)
	case codec == unicode.UTF8:
		return Encoding{}, nil
	}
	return Encoding{Name: name, codec: codec}, nil
}

// encodingAliases holds the names that Python, Windows and databases use,
// without their punctuation. UTF-16 and UTF-32 have the byte order of Windows.
var encodingAliases = map[string]string{
	"ascii": "us-ascii", "usascii": "us-ascii", "latin9": "iso-8859-15", "macroman": "macintosh", "cp858": "ibm00858",
	"cp932": "shift_jis", "shiftjis": "shift_jis", "eucjp": "euc-jp", "cp936": "gbk", "cp949": "euc-kr", "euckr": "euc-kr",
	"cp950": "big5", "koi8r": "koi8-r", "koi8u": "koi8-u",
	"utf8": "utf-8", "utf8sig": "utf-8", "utf8bom": "utf-8", "utf8mb4": "utf-8", "cp65001": "utf-8",
	"utf16": "utf-16le", "utf16le": "utf-16le", "utf16be": "utf-16be",
	"utf32": "utf-32le", "utf32le": "utf-32le", "utf32be": "utf-32be",
}

var (
	encodingPrefixes = map[string]string{"iso8859": "iso-8859-", "latin": "latin", "win": "windows-", "windows": "windows-", "cp": "cp", "ibm": "ibm"}
	numberedEncoding = regexp.MustCompile(`^(iso8859|latin|win|windows|cp|ibm)([0-9]+)$`)
	namePunctuation  = strings.NewReplacer("-", "", "_", "", " ", "")
)

// standardName returns the name under which the IANA or web list has an encoding.
func standardName(name string) string {
	bare := namePunctuation.Replace(strings.ToLower(name))
	if parts := numberedEncoding.FindStringSubmatch(bare); parts != nil {
		name = encodingPrefixes[parts[1]] + parts[2]
	}
	return cmp.Or(encodingAliases[bare], name)
}
