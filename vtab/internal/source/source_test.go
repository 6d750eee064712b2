package source

import (
	"bytes"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
)

func readAll(content, encoding string) (string, error) {
	files := Files{FS: fstest.MapFS{"f": {Data: []byte(content)}}}
	stream, err := files.Open("f", encoding, nil)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	text, err := io.ReadAll(stream)
	return string(text), err
}

func TestEncodingNames(t *testing.T) {
	for _, c := range []struct{ names, content, want string }{
		{"ascii us-ascii US_ASCII", "a\x80", "a\ufffd"},
		{"iso8859-1 iso-8859-1 ISO_8859_1 iso88591 latin1 latin-1 Latin_1", "\xe9\x80", "é\u0080"},
		{"cp1252 cp-1252 WIN1252 windows-1252", "\x80", "€"},
		{"cp932 sjis Shift-JIS shift_jis windows-31j", "\x82\xa0", "あ"},
		{"cp850 ibm850", "\x82", "é"},
		{"utf8 UTF-8 utf-8-sig", "é", "é"},
		{"utf-16 utf_16_le UTF-16LE ucs-2", "a\x00\xfd\xff\x00\xd8\xfd\xffb\x00\x00\xdc", "a\ufffd" + damage + "\ufffdb" + damage},
		{"utf-16be", "\x01\xff\xfd\x01\xff\xfd", "\u01ff\ufd01\ufffd"},
		{"utf-32", "\xfd\xff\x00\x00\x00\xd8\x00\x00", "\ufffd" + damage},
		{"utf-16", strings.Repeat("a\x00\xfd\xff\x3d\xd8\x00\xde\xac\x20", 3000), strings.Repeat("a\ufffd\U0001f600€", 3000)},
	} {
		for name := range strings.FieldsSeq(c.names) {
			if got, err := readAll(c.content, name); got != c.want || err != nil {
				t.Errorf("%s: got %.40q, %v; want %.40q", name, got, err, c.want)
			}
		}
	}
}

func TestGzipPaddedWithZeros(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = io.WriteString(w, "a\n") // a Buffer does not fail
	_ = w.Close()
	member, zeros := packed.String(), strings.Repeat("\x00", 512)
	if got, err := readAll(member+member+zeros+member+zeros, ""); got != "a\na\na\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, damaged := range []string{member + zeros + "text", member + member[:1], member + member[:10], member[:len(member)-1]} {
		if _, err := readAll(damaged, ""); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("%q: got %v", damaged, err)
		}
	}
}

func TestZipOfAnUnknownMethodIsNotDamaged(t *testing.T) {
	const deflate64 = 9
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "a.csv", Method: deflate64}) // a Buffer does not fail
	_ = w.Close()
	if _, err := readAll(packed.String(), ""); err == nil || !strings.Contains(err.Error(), "unpack it first") {
		t.Errorf("got %v", err)
	}
}

func TestGlobs(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", fstest.MapFS{"g/a/1.csv": {}, "g/3.txt": {}, "far/2.csv": {}, "rep [2024]/x.csv": {}, "rep 2/y.csv": {}}); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"g/b": "../far", "g/a/loop": "."} {
		if err := os.Symlink(target, link); err != nil {
			t.Skip(err)
		}
	}
	for pattern, want := range map[string][]string{
		"g/*/*.csv":        {"g/a/1.csv", "g/b/2.csv"},
		"g/*/**/*.csv":     {"g/a/1.csv", "g/b/2.csv"},
		"g/**/*.csv":       {"g/a/1.csv"},
		"rep [2024]/*.csv": {"rep [2024]/x.csv"},
		"rep [12]/*.csv":   {"rep 2/y.csv"},
	} {
		for _, files := range []*Files{{}, {FS: os.DirFS(".")}} {
			if got, err := files.Expand([]string{pattern}); !slices.Equal(got, want) {
				t.Errorf("%s: got %q, %v", pattern, got, err)
			}
		}
	}
}
