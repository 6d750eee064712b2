package cell

import "unicode/utf8"

// AppendJSON appends text as a JSON string, with U+FFFD for each byte that is
// not UTF-8. Unlike encoding/json, it allocates nothing.
func AppendJSON(out, text []byte) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	plain := 0
	for at := 0; at < len(text); {
		c := text[at]
		if c >= ' ' && c < 0x7f && c != '"' && c != '\\' {
			at++
			continue
		}
		r, size := utf8.DecodeRune(text[at:])
		if size > 1 && r > 0x9f {
			at += size
			continue
		}
		out = append(out, text[plain:at]...)
		switch r {
		case '"', '\\':
			out = append(out, '\\', c)
		case '\n':
			out = append(out, `\n`...)
		case '\r':
			out = append(out, `\r`...)
		case '\t':
			out = append(out, `\t`...)
		default:
			out = append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		at += size
		plain = at
	}
	return append(append(out, text[plain:]...), '"')
}
