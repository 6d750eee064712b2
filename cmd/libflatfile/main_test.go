//go:build cgo && linux

package main

import (
	"os/exec"
	"path/filepath"
	"testing"
)

// python returns a Python whose sqlite3 module can load extensions, or skips the test.
func python(t *testing.T) string {
	t.Helper()
	const probe = "import ctypes, sqlite3; sqlite3.Connection.load_extension; assert sqlite3.sqlite_version_info >= (3, 38)"
	for _, name := range []string{"/usr/bin/python3", "python3"} {
		if exec.CommandContext(t.Context(), name, "-c", probe).Run() == nil {
			return name
		}
	}
	t.Skip("needs a Python that can load extensions into SQLite 3.38 or later")
	return ""
}

func run(t *testing.T, name string, arguments ...string) {
	t.Helper()
	if output, err := exec.CommandContext(t.Context(), name, arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", name, err, output)
	}
}

func TestTheLibraryNeverHarmsItsHost(t *testing.T) {
	interpreter := python(t)
	library := filepath.Join(t.TempDir(), "flatfile.so")
	run(t, "go", "build", "-buildmode=c-shared", "-o", library, ".")
	run(t, interpreter, "testdata/hosts.py", library, "-v")
}
