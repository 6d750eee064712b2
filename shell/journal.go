package shell

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// journalSignatures holds how the files begin that SQLite keeps beside a database,
// by the suffix of their name. Any of them may also begin with zeros.
//
// See https://sqlite.org/fileformat2.html and https://sqlite.org/walformat.html.
var journalSignatures = map[string][]string{
	"-journal": {"\xd9\xd5\x05\xf9"},
	"-wal":     {"\x37\x7f\x06\x82", "\x37\x7f\x06\x83"},
	"-shm":     {"\x18\xe2\x2d\x00", "\x00\x2d\xe2\x18"},
}

// refuseForeignJournal fails if some other file, such as a source, has the name of
// a database's journal. Opening the database would delete or overwrite it.
func refuseForeignJournal(database string) error {
	if resolved, err := filepath.EvalSymlinks(database); err == nil {
		database = resolved
	}
	for suffix, signatures := range journalSignatures {
		head := firstBytes(database+suffix, len(signatures[0]))
		isSQLites := slices.ContainsFunc(signatures, func(s string) bool { return bytes.HasPrefix([]byte(s), head) })
		if !isSQLites && len(bytes.Trim(head, "\x00")) > 0 {
			return fmt.Errorf("%s has the name of this database's journal, so SQLite would delete it; rename it", database+suffix)
		}
	}
	return nil
}

// firstBytes returns up to count bytes of a regular file, and none if it cannot be read.
func firstBytes(name string, count int) []byte {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	head := make([]byte, count)
	n, _ := file.ReadAt(head, 0)
	return head[:n]
}
