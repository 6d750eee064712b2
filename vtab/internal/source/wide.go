package source

import (
	"bytes"

	"golang.org/x/text/transform"
)

const (
	replacement = "\ufffd"
	// damage is a surrogate in UTF-8's form: as long as replacement, but not valid.
	damage = "\xed\xa0\x80"
)

// wideDecoder decodes UTF-16 or UTF-32. The library writes U+FFFD for a unit that
// it cannot read, but these encodings can also hold that character. To tell the
// two apart, it turns the former into invalid UTF-8.
type wideDecoder struct {
	transform.Transformer
	encoded []byte // U+FFFD in the source's encoding: one code unit
}

func (w wideDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for {
		end := read + w.unitsBeforeReplacement(src[read:])
		found := end < len(src)
		n, m, err := w.Transformer.Transform(dst[written:], src[read:end], atEOF || found)
		if text := dst[written : written+n]; bytes.Contains(text, []byte(replacement)) {
			copy(text, bytes.ReplaceAll(text, []byte(replacement), []byte(damage)))
		}
		written, read = written+n, read+m
		if err != nil || !found {
			return written, read, err
		}
		if len(dst)-written < len(replacement) {
			return written, read, transform.ErrShortDst
		}
		written += copy(dst[written:], replacement)
		read += len(w.encoded)
	}
}

// unitsBeforeReplacement returns the offset of the first U+FFFD in src, or its length.
func (w wideDecoder) unitsBeforeReplacement(src []byte) int {
	for at := 0; ; at++ {
		i := bytes.Index(src[at:], w.encoded)
		if i < 0 {
			return len(src)
		}
		at += i
		if at%len(w.encoded) == 0 {
			return at
		}
	}
}
