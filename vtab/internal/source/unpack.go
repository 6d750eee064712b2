package source

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow caps the memory that a zstd file can ask for, as zstd itself does.
const maxWindow = 128 << 20

// archive is a kind of compressed file.
type archive struct {
	name, suffix string
	signatures   []string
	open         func(s *Stream, packed *bufio.Reader, stored io.Reader) (io.Reader, error)
}

var archives = []archive{
	{"gzip", ".gz", []string{"\x1f\x8b"}, openGzip},
	{"zstd", ".zst", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, func(s *Stream, packed *bufio.Reader, _ io.Reader) (io.Reader, error) {
		d, err := zstd.NewReader(packed, zstd.WithDecoderMaxWindow(maxWindow), zstd.WithDecoderConcurrency(1))
		if err == nil {
			s.closers = append(s.closers, d.IOReadCloser().Close)
		}
		return d, err
	}},
	{"bzip2", ".bz2", bzip2Signatures(), func(_ *Stream, packed *bufio.Reader, _ io.Reader) (io.Reader, error) {
		return bzip2.NewReader(packed), nil
	}},
	{"zip", ".zip", []string{"PK\x03\x04", "PK\x05\x06"}, (*Stream).unzip},
}

func bzip2Signatures() (signatures []string) {
	for _, level := range "123456789" {
		signatures = append(signatures, "BZh"+string(level)+"1AY&SY", "BZh"+string(level)+"\x17rE8P")
	}
	return signatures
}

// Stem returns a file's name without its folder, its archive suffix and its extension.
func Stem(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	if IsArchive(name) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if stem := strings.TrimSuffix(name, path.Ext(name)); stem != "" {
		return stem
	}
	return name
}

// IsArchive reports whether a file's name says that it is compressed.
func IsArchive(name string) bool {
	return slices.ContainsFunc(archives, func(a archive) bool { return a.names(name) })
}

func (a archive) names(file string) bool { return strings.EqualFold(path.Ext(file), a.suffix) }

// unpack returns the content of an archive, or packed itself if it is none.
func (s *Stream) unpack(packed *bufio.Reader, stored io.Reader) (*bufio.Reader, error) {
	head, err := peek(packed)
	if err != nil {
		return nil, err
	}
	for _, a := range archives {
		if slices.ContainsFunc(a.signatures, func(signature string) bool { return strings.HasPrefix(string(head), signature) }) {
			content, err := a.open(s, packed, stored)
			if err != nil {
				return nil, a.blame(err)
			}
			return bufio.NewReader(unpacked{content, a}), nil
		}
	}
	if i := slices.IndexFunc(archives, func(a archive) bool { return a.names(s.Name) }); i >= 0 {
		return nil, fmt.Errorf("is named as a %s file, but is not one", archives[i].name)
	}
	return packed, nil
}

// refusal is the error for an undamaged file that holds no flat text.
type refusal string

func (r refusal) Error() string { return string(r) }

func (a archive) blame(err error) error {
	if _, refused := errors.AsType[refusal](err); refused || errors.Is(err, ErrStopped) {
		return err
	}
	// Not wrapped: a reader must not take an unexpected EOF here for a short file.
	return fmt.Errorf("the %s data is damaged or cut short: %s", a.name, err.Error())
}

type unpacked struct {
	content io.Reader
	archive archive
}

func (u unpacked) Read(p []byte) (int, error) {
	n, err := u.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = u.archive.blame(err)
	}
	return n, err
}

var clutter = regexp.MustCompile(`/$|^__MACOSX/|(^|/)\.DS_Store$`)

func (s *Stream) unzip(_ *bufio.Reader, stored io.Reader) (io.Reader, error) {
	whole, err := s.whole(stored)
	if err != nil {
		return nil, err
	}
	list, err := zip.NewReader(countedAt{whole, s}, whole.Size())
	if err != nil {
		return nil, err
	}
	files := slices.DeleteFunc(list.File, func(f *zip.File) bool { return clutter.MatchString(f.Name) })
	for _, f := range files {
		switch {
		case strings.HasPrefix(f.Name, "xl/workbook."):
			return nil, refusal("is an Excel workbook, not a flat file; save the sheet as CSV")
		case f.Name == "mimetype" || f.Name == "word/document.xml":
			return nil, refusal("is an office document, not a flat file; save it as CSV")
		case f.Flags&1 != 0:
			return nil, refusal("is an encrypted zip file; unpack it first")
		}
	}
	if len(files) != 1 {
		return nil, refusal(fmt.Sprintf("holds %d files, and only a zip of one is read; unpack it and use a glob", len(files)))
	}
	content, err := files[0].Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, refusal(fmt.Sprintf("is a zip file with compression method %d, and only deflate is read; unpack it first", files[0].Method))
	}
	if err == nil {
		s.closers = append(s.closers, content.Close)
	}
	return content, err
}

// whole returns random access to stored bytes, since a zip file is read from its end.
func (s *Stream) whole(stored io.Reader) (*io.SectionReader, error) {
	switch stored := stored.(type) {
	case *io.SectionReader:
		return stored, nil
	case *spoolReader:
		return stored.whole()
	}
	return nil, refusal("is a zip file, which needs a file system that can seek")
}

type countedAt struct {
	io.ReaderAt
	stream *Stream
}

func (c countedAt) ReadAt(p []byte, offset int64) (int, error) {
	c.stream.consumed.Store(offset)
	return c.ReaderAt.ReadAt(p, offset)
}

// refuseOtherFormats names the kinds of file that people mistake for flat ones.
func refuseOtherFormats(head []byte) error {
	for _, format := range []struct {
		offset          int
		signature, what string
	}{
		{0, "\xd0\xcf\x11\xe0", "an Excel workbook, not a flat file; save the sheet as CSV"},
		{0, "PK\x03\x04", "an archive or a workbook inside another; unpack it first"},
		{0, "SQLite format 3\x00", "a SQLite database, not a flat file; open it with --db or ATTACH"},
		{8, "DUCK\x40\x00", "a DuckDB database, not a flat file"},
		{4, "Standard Jet DB\x00", "an Access database, not a flat file"},
		{4, "Standard ACE DB\x00", "an Access database, not a flat file"},
		{0, "PAR1\x15", "a Parquet file, not a flat file"},
		{0, "%PDF-", "a PDF document, not a flat file"},
		{0, "\x1f\x8b", "compressed twice; unpack it first"},
		{0, "\xfd7zXZ\x00", "an xz archive; unpack it first"},
		{0, "7z\xbc\xaf", "a 7-Zip archive; unpack it first"},
		{257, "ustar\x00", "a tar archive; unpack it first"},
		{257, "ustar  \x00", "a tar archive; unpack it first"},
	} {
		if len(head) > format.offset && strings.HasPrefix(string(head[format.offset:]), format.signature) {
			return refusal("is " + format.what)
		}
	}
	return nil
}
