package vtab_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/klauspost/compress/zstd"
)

// failingFS has files that cannot seek, give little at a time, and fail after some bytes.
type failingFS struct {
	files fs.FS
	after int
	fail  func() error
}

func (f failingFS) Open(name string) (fs.File, error) {
	file, err := f.files.Open(name)
	return &failingFile{file, f}, err
}

type failingFile struct {
	fs.File
	failingFS
}

func (f *failingFile) Read(p []byte) (int, error) {
	if f.after == 0 {
		return 0, f.fail()
	}
	n, err := f.File.Read(p[:min(len(p), f.after, 1021)])
	f.after -= n
	return n, err
}

func TestAFailureWhileReadingReachesTheCaller(t *testing.T) {
	files := fstest.MapFS{"t.csv": {Data: []byte(numbered(150_000))}}
	for want, fail := range map[string]func() error{
		"the disk is on fire": func() error { return errors.New("the disk is on fire") },
		"unexpected EOF":      func() error { return io.ErrUnexpectedEOF },
		"internal error: bug": func() error { panic("bug") },
	} {
		late, early := registerFS(t, failingFS{files, 3_000_000, fail}), registerFS(t, failingFS{files, 100, fail})
		db := open(t, "CREATE VIRTUAL TABLE t USING "+late+"(filename = 't.csv', "+numberedColumns+")")
		expect(t, db, "SELECT id FROM t LIMIT 1", "1")
		expectError(t, db, "SELECT count(*) FROM t", "t.csv: line ", want)
		expectError(t, db, "SELECT name FROM t GROUP BY name", want)
		expectError(t, db, "CREATE VIRTUAL TABLE u USING "+early+"(filename = 't.csv')", want)
	}
}

func TestAFileThatChangesDuringAScan(t *testing.T) {
	text := numbered(400_000)
	for name, change := range map[string]func(path string) error{
		"truncated": func(path string) error { return os.Truncate(path, int64(len(text)/2)) },
		"growing":   func(path string) error { return os.Truncate(path, int64(len(text)+10)) },
		"replaced":  func(path string) error { return os.Rename(write(t, "new.csv", text), path) },
		"removed":   os.Remove,
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, "t.csv", text)
			rows, err := open(t, create("t", path, numberedColumns)).QueryContext(t.Context(), "SELECT id FROM t WHERE id % 1000 = 1")
			if err != nil {
				t.Fatal(err)
			}
			defer rows.Close()
			if err := change(path); err != nil {
				t.Fatal(err)
			}
			for rows.Next() {
				continue
			}
			if err := rows.Err(); err == nil || !strings.Contains(err.Error(), "changed while it was being read") {
				t.Error(err)
			}
		})
	}
}

func pack(t *testing.T, suffix, text string) []byte {
	t.Helper()
	var out bytes.Buffer
	var w io.Writer
	var closer io.Closer
	var err error
	switch suffix {
	case ".gz":
		z := gzip.NewWriter(&out)
		w, closer = z, z
	case ".zst":
		var z *zstd.Encoder
		z, err = zstd.NewWriter(&out)
		w, closer = z, z
	default:
		z := zip.NewWriter(&out)
		w, err = z.Create("t.csv")
		closer = z
	}
	if err == nil {
		_, err = io.WriteString(w, text)
	}
	if err := errors.Join(err, closer.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestADamagedArchiveIsNeverAShortResult(t *testing.T) {
	db := open(t)
	count := func(name string, content []byte) (string, error) {
		_, err := db.ExecContext(t.Context(), "DROP TABLE IF EXISTS t;"+create("t", write(t, name, string(content)), numberedColumns))
		if err != nil {
			return "", err
		}
		return query(t, db, "SELECT count(*) FROM t")
	}
	for _, suffix := range []string{".gz", ".zst", ".zip"} {
		name, whole := "t"+suffix, pack(t, suffix, numbered(80_000))
		if got, err := count(name, whole); got != "80000" || err != nil {
			t.Errorf("%s: %s, %v", name, got, err)
		}
		flipped := bytes.Clone(whole)
		flipped[len(whole)*9/10] ^= 0x10
		for _, damaged := range [][]byte{nil, whole[:1], whole[:4], whole[:10], whole[:len(whole)/2], whole[:len(whole)-4], whole[:len(whole)-1], flipped} {
			if got, err := count(name, damaged); err == nil || !strings.Contains(err.Error(), name) {
				t.Errorf("%s with %d of %d bytes: %s, %v", name, len(damaged), len(whole), got, err)
			}
		}
	}
}

func TestSpillingNeedsATemporaryFolder(t *testing.T) {
	db, folder := open(t, create("t", write(t, "t.csv", numbered(5000)), "max_memory = 1, "+numberedColumns)), t.TempDir()
	const groups = "SELECT count(*) FROM (SELECT 1 FROM t GROUP BY name)"
	t.Setenv("TMPDIR", folder)
	expect(t, db, groups, "50")
	if err := os.Remove(folder); err != nil {
		t.Fatal("a file was left behind: ", err)
	}
	expectError(t, db, groups, "TMPDIR")
}
