//go:build unix

package main

import (
	"bufio"
	"database/sql"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite" // the stock driver, to look at what a load left
)

// workplace is a folder with a database that has one row, and a big file to load into it.
type workplace struct {
	*testing.T
	folder, source string
}

const asItWas = "1 0 1 ok"

func newWorkplace(t *testing.T) workplace {
	t.Helper()
	w := workplace{t, t.TempDir(), writeRows(t, 300_000)}
	if output, err := w.shell("flatsift load --data 'id,name,qty\n-1,old,1' --db x.db --into big").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return w
}

func (w workplace) shell(line string) *exec.Cmd {
	c := exec.CommandContext(w.Context(), "sh", "-c", line)
	c.Dir, c.Env = w.folder, append(os.Environ(), "TMPDIR="+w.folder, "SOURCE="+w.source)
	return c
}

func (w workplace) open() *sql.DB {
	db, err := sql.Open("sqlite", filepath.Join(w.folder, "x.db"))
	if err != nil {
		w.Fatal(err)
	}
	return db
}

// state returns the database's counts of rows, rejects and loads, and whether it is sound.
func (w workplace) state() (state string) {
	db := w.open()
	defer db.Close()
	err := db.QueryRowContext(w.Context(), `SELECT concat_ws(' ', (SELECT count(*) FROM big), (SELECT count(*) FROM big_rejects),
		(SELECT count(*) FROM flatsift_loads), (SELECT * FROM pragma_quick_check))`).Scan(&state)
	if err != nil {
		w.Fatal(err)
	}
	return state
}

func (w workplace) expectOnly(names ...string) {
	w.Helper()
	entries, _ := os.ReadDir(w.folder)
	for _, entry := range entries {
		// A journal that a kill left empty is SQLite's, and goes with its next write.
		if !slices.Contains(names, entry.Name()) && entry.Name() != "x.db-journal" {
			w.Errorf("%s was left behind", entry.Name())
		}
	}
}

func (w workplace) expectFailure(line, message string) {
	w.Helper()
	c := w.shell(line)
	if output, _ := c.CombinedOutput(); c.ProcessState.ExitCode() != exitFailed || !strings.Contains(string(output), message) {
		w.Errorf("%s:\nexit code %d, %.300s\nwant %q", line, c.ProcessState.ExitCode(), output, message)
	}
}

// startLoad returns once a load is part way, having written to the database.
func (w workplace) startLoad() (*exec.Cmd, *strings.Builder) {
	size := func() int64 {
		info, err := os.Stat(filepath.Join(w.folder, "x.db"))
		if err != nil {
			w.Fatal(err)
		}
		return info.Size()
	}
	before, c, stderr := size(), w.shell("exec flatsift load $SOURCE --db x.db --replace --rejects bad.csv"), &strings.Builder{}
	c.Stderr = stderr
	if c.Start() != nil {
		w.Fatal("the load did not start")
	}
	for deadline := time.Now().Add(time.Minute); size() == before && time.Now().Before(deadline); {
		time.Sleep(100 * time.Microsecond)
	}
	return c, stderr
}

func TestAKilledLoadLeavesTheDatabaseAsItWas(t *testing.T) {
	w, r, undone := newWorkplace(t), rand.New(rand.NewPCG(1, 1)), 0
	for round := range 6 {
		c, _ := w.startLoad()
		time.Sleep(time.Duration(r.IntN(1+10*round)) * time.Millisecond)
		_ = c.Process.Signal([]os.Signal{os.Kill, os.Kill, os.Interrupt}[round%3]) // it may have ended
		_ = c.Wait()
		if state := w.state(); state == "299400 600 2 ok" { // the signal came after the commit
			break
		} else if state != asItWas {
			t.Fatalf("the database is %q", state)
		}
		w.expectOnly("x.db")
		undone++
	}
	if undone == 0 {
		t.Error("no load was stopped in time")
	}
}

func TestAKilledLoadLeavesNothingOfANewTarget(t *testing.T) {
	rows := readPage(t, writeRows(t, 300_000))
	for _, target := range []string{"--db new.db", "-o new.csv", "-o new.parquet"} {
		w := workplace{T: t, folder: t.TempDir()}
		c := w.shell("exec flatsift load - --rejects bad.csv " + target)
		stdin, err := c.StdinPipe()
		if err := errors.Join(err, c.Start()); err != nil {
			t.Fatal(err)
		}
		// The pipe stays open, so the load has read most of this and cannot have ended.
		if _, err := io.WriteString(stdin, rows); err != nil {
			t.Fatal(err)
		}
		if err := c.Process.Kill(); err != nil || c.Wait() == nil {
			t.Fatalf("%s: %v, %v", target, c.ProcessState, err)
		}
		left, _ := filepath.Glob(filepath.Join(w.folder, "[^.]*")) // some systems need a hidden temporary name
		if len(left) > 0 {
			t.Errorf("%s left %q", target, left)
		}
	}
}

func TestALoadThatStartsOverReadsItsPipeAgain(t *testing.T) {
	w := workplace{t, t.TempDir(), writeRows(t, 300_000)}
	output, _ := w.shell("cat $SOURCE | flatsift load big=- --db x.db --schema 'id INT PRIMARY KEY, name, qty INT'").CombinedOutput()
	if state := w.state(); state != "299400 600 1 ok" {
		t.Errorf("the database is %q after: %s", state, output)
	}
}

func TestRejectsCannotTakeTheNameOfANewDatabase(t *testing.T) {
	w := workplace{t, t.TempDir(), writeRows(t, 1000)}
	for _, name := range []string{"x.db", "./x.db-journal"} {
		w.expectFailure("flatsift load $SOURCE --db x.db --rejects "+name, "belongs to a database")
	}
	w.expectOnly()
}

func TestALoadFailsIfItsSourceChanges(t *testing.T) {
	w := newWorkplace(t)
	c, stderr := w.startLoad()
	if err := os.Chtimes(w.source, time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	_ = c.Wait()
	if !strings.Contains(stderr.String(), "changed while it was being read") || w.state() != asItWas {
		t.Errorf("the database is %q after: %s", w.state(), stderr)
	}
	w.expectOnly("x.db")
}

// A limit on the size of files fails a write part way, as a full disk does.
func TestAFullDiskLosesNothing(t *testing.T) {
	const full = "trap '' XFSZ; ulimit -f 1000; "
	w := newWorkplace(t)
	if err := os.WriteFile(filepath.Join(w.folder, "kept.csv"), []byte("kept"), 0o600); err != nil {
		t.Fatal(err)
	}
	w.expectFailure(full+"flatsift load $SOURCE --db x.db --replace", "nothing was loaded")
	w.expectFailure(full+"flatsift load $SOURCE --db new.db", "nothing was loaded")
	w.expectFailure(full+"flatsift load $SOURCE --db new.db --schema 'id INT PRIMARY KEY, name, qty'", "nothing was loaded")
	w.expectFailure(full+"flatsift load $SOURCE -o kept.csv --replace --rejects bad.csv", "nothing was loaded")
	w.expectFailure("trap '' XFSZ; ulimit -f 100; flatsift load $SOURCE -o new.parquet --rejects bad.csv", "nothing was loaded")
	w.expectFailure(full+"flatsift $SOURCE -o kept.csv -c 'SELECT * FROM big'", "kept.csv: file too large")
	w.expectFailure(full+"cat $SOURCE | flatsift - -c 'SELECT count(*) FROM stdin'", "temporary file")
	w.expectFailure(full+"flatsift load $SOURCE --db :memory: --schema 'id INT CHECK (id < 5)' --rejects kept.csv --force", "nothing was loaded: kept.csv")
	if kept := readPage(t, filepath.Join(w.folder, "kept.csv")); kept != "kept" || w.state() != asItWas {
		t.Errorf("the file is %.20q, and the database %q", kept, w.state())
	}
	w.expectOnly("x.db", "kept.csv")
}

func TestALockedDatabaseIsNamed(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	db := w.open()
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), "BEGIN IMMEDIATE"); err != nil {
		t.Fatal(err)
	}
	w.expectFailure("flatsift load $SOURCE --db x.db --append", "x.db: database is locked")
}

func TestOutputEndsQuietlyUnderHead(t *testing.T) {
	w := newWorkplace(t)
	if output, err := w.shell("flatsift $SOURCE -c 'SELECT id FROM big' | head -2").CombinedOutput(); string(output) != "id\n0\n" || err != nil {
		t.Errorf("%q, %v", output, err)
	}
}

func TestPipes(t *testing.T) {
	w := newWorkplace(t)
	const twice = " -c 'SELECT count(*) FROM t' -c 'SELECT max(id) FROM t' --format raw 2>/dev/null"
	for _, line := range []string{"mkfifo t; cat $SOURCE > t & flatsift t" + twice + "; rm t", "gzip -1 < $SOURCE | flatsift t=-" + twice,
		"{ read header; flatsift t=- --schema 'id INT, name, qty'" + twice + "; } < $SOURCE"} {
		if output, err := w.shell(line).Output(); string(output) != "300000\n299999\n" || err != nil {
			t.Errorf("%s: %q, %v", line, output, err)
		}
	}
	if output, err := w.shell("yes 1,2 | flatsift - -c 'SELECT * FROM stdin LIMIT 1' --format raw").Output(); string(output) != "1\t2\n" || err != nil {
		t.Errorf("an endless pipe: %q, %v", output, err)
	}
	w.expectOnly("x.db")
}

func TestAWaitForAPipeCanBeInterrupted(t *testing.T) {
	c := newWorkplace(t).shell(`exec flatsift -c "SELECT 'started'" -c "SELECT * FROM '-'" --format raw`)
	_, err1 := c.StdinPipe()
	stdout, err2 := c.StdoutPipe()
	if err := errors.Join(err1, err2, c.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	time.Sleep(50 * time.Millisecond)
	if err := c.Process.Signal(os.Interrupt); err != nil || c.Wait() == nil || c.ProcessState.ExitCode() != exitFailed {
		t.Errorf("%v, %v", c.ProcessState, err)
	}
}
