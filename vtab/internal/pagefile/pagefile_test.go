package pagefile

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/internal/cell"
	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
)

var large = flag.Bool("large", false, "also write a database of over 1 GiB")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twins is two databases with the tables t and u: one of our pages, and one that SQLite fills.
type twins struct {
	ours, theirs string
	writer       *Writer
	tables       map[string]*Table
	conn         *modernc.Conn
	affinities   []string
}

func newTwins(t *testing.T, pageSize int, affinities []string) *twins {
	t.Helper()
	w := &twins{ours: filepath.Join(t.TempDir(), "ours.db"), theirs: filepath.Join(t.TempDir(), "theirs.db"), tables: map[string]*Table{}, affinities: affinities}
	var columns []string
	for i, affinity := range affinities {
		columns = append(columns, fmt.Sprint("c", i, " ", affinity))
	}
	var err error
	w.conn, err = modernc.Open(w.theirs)
	must(t, err)
	t.Cleanup(w.conn.Close)
	list := "(" + strings.Join(columns, ", ") + ")"
	for _, sql := range []string{fmt.Sprint("PRAGMA page_size = ", pageSize), "PRAGMA synchronous = off", "CREATE TABLE t" + list, "CREATE TABLE u" + list, "BEGIN"} {
		must(t, w.conn.Exec(sql))
	}
	empty, err := os.ReadFile(w.theirs)
	must(t, err)
	file, err := os.Create(w.ours)
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	w.writer, err = NewWriter(file, empty)
	must(t, err)
	for _, name := range []string{"t", "u"} {
		root, err := w.conn.QueryInt("SELECT rootpage FROM sqlite_schema WHERE name = ?", cell.OfString(name))
		must(t, err)
		w.tables[name], err = w.writer.Table(root)
		must(t, err)
	}
	return w
}

// add gives a table of both databases so many rows, whose values a function makes.
func (w *twins) add(t *testing.T, table string, rows int, value func(affinity string) cell.Value) {
	t.Helper()
	insert, err := w.conn.Prepare("INSERT INTO " + table + " VALUES (?" + strings.Repeat(", ?", len(w.affinities)-1) + ")")
	must(t, err)
	defer insert.Close()
	b := &cell.Block{}
	b.Reset(len(w.affinities))
	for row := range rows {
		var values []cell.Value
		for i, affinity := range w.affinities {
			values = append(values, value(affinity))
			b.Append(i, values[i])
		}
		b.Rows = append(b.Rows, uint32(row))
		must(t, insert.Each(values, nil))
	}
	var columns []Column
	for i, affinity := range w.affinities {
		columns = append(columns, NewColumn(affinity, false))
		columns[i].Values = &b.Columns[i]
	}
	records, err := new(Encoder).Append(nil, b, columns, b.Rows)
	must(t, err)
	must(t, w.tables[table].Append(records))
}

// ask runs statements in the stock sqlite3 if there is one, and else in ours.
func ask(t *testing.T, database string, statements ...string) string {
	t.Helper()
	if stock, err := exec.LookPath("sqlite3"); err == nil {
		command := exec.CommandContext(t.Context(), stock, "-bail", "-init", os.DevNull, database)
		command.Stdin = strings.NewReader(strings.Join(statements, ";\n") + ";\n")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %.500s", err, output)
		}
		return strings.Join(strings.Fields(string(output)), " ")
	}
	conn, err := modernc.Open(database)
	must(t, err)
	defer conn.Close()
	var all []string
	for _, sql := range statements {
		answers, err := conn.QueryStrings(sql)
		must(t, err)
		all = append(all, answers...)
	}
	return strings.Join(all, " ")
}

// compare holds our database to SQLite's, and again after the same changes to both.
func (w *twins) compare(t *testing.T) {
	t.Helper()
	must(t, errors.Join(w.writer.Finish(), w.conn.Exec("COMMIT")))
	check := []string{"PRAGMA main.integrity_check"}
	for _, table := range []string{"t", "u"} {
		// Looking up each rowid tests the interior pages too.
		var differences []string
		for i := range w.affinities {
			differences = append(differences, fmt.Sprintf("WHEN a.c%[1]d IS NOT b.c%[1]d OR typeof(a.c%[1]d) != typeof(b.c%[1]d) THEN 1", i))
		}
		check = append(check, fmt.Sprintf(`SELECT iif(count(*) = (SELECT count(*) FROM main.%[1]s) AND count(*) = (SELECT count(*) FROM theirs.%[1]s), 'same', 'different')
			FROM theirs.%[1]s b CROSS JOIN main.%[1]s a ON a.rowid = b.rowid WHERE CASE %[2]s END IS NULL`, table, strings.Join(differences, " ")))
	}
	script := append([]string{"PRAGMA synchronous = off", "ATTACH '" + w.theirs + "' AS theirs", "PRAGMA theirs.synchronous = off"}, check...)
	for _, change := range []string{"INSERT INTO $.t SELECT * FROM $.t WHERE rowid % 7 = 1", "DELETE FROM $.t WHERE rowid % 3 = 0 OR rowid < 50", "VACUUM $"} {
		script = append(script, strings.ReplaceAll(change, "$", "main"), strings.ReplaceAll(change, "$", "theirs"))
		script = append(script, check...)
	}
	if got, want := ask(t, w.ours, script...), strings.TrimSpace(strings.Repeat("ok same same ", 4)); got != want {
		t.Errorf("%.500s", got)
	}
}

// randomValues returns a maker of values at the edges of each serial type, and of texts up to a length.
func randomValues(r *rand.Rand, longest int) func(string) cell.Value {
	return func(affinity string) cell.Value {
		switch {
		case r.IntN(9) == 0:
			return cell.Value{}
		case affinity == "TEXT":
			return cell.OfString(strings.Repeat(string(rune('a'+r.IntN(26))), r.IntN(1+r.IntN(longest))))
		case affinity == "BLOB":
			return cell.OfBytes(cell.Blob, make([]byte, r.IntN(70)))
		case affinity == "REAL" || r.IntN(5) == 0:
			return cell.OfReal([]float64{math.Copysign(0, -1), 2, -2.5, 1e300, 1 << 63, -(1 << 63), 1 << 62, math.SmallestNonzeroFloat64, r.NormFloat64()}[r.IntN(9)])
		}
		return cell.OfInt((int64(1)<<r.IntN(64) - int64(r.IntN(3))) * int64(1-2*r.IntN(2)))
	}
}

func TestGeneratedTablesEqualThoseThatSQLiteFills(t *testing.T) {
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 1))
		pageSize := 512 << r.IntN(8)
		affinities := make([]string, []int{1, 3, 8, 126, 127, 128, 1991}[seed%7])
		for i := range affinities {
			affinities[i] = []string{"INTEGER", "REAL", "TEXT", "TEXT", "BLOB"}[r.IntN(5)]
		}
		t.Run(fmt.Sprint(len(affinities), " columns in pages of ", pageSize), func(t *testing.T) {
			w := newTwins(t, pageSize, affinities)
			for range r.IntN(8) { // with none, there are no rows
				longest := []int{2, 80, 1 + 3*pageSize/len(affinities)}[r.IntN(3)]
				w.add(t, []string{"t", "t", "u"}[r.IntN(3)], r.IntN(2+min(600/len(affinities), 1<<20/pageSize)), randomValues(r, longest))
			}
			w.compare(t)
		})
	}
}

func TestEachSizeOfRecordAroundAPage(t *testing.T) {
	w, length := newTwins(t, 512, []string{"TEXT"}), 0
	w.add(t, "t", 2100, func(string) cell.Value {
		length++
		return cell.OfString(strings.Repeat("x", length))
	})
	w.compare(t)
}

func TestEachDepthOfTreeAndTheCountsAtWhichItGrows(t *testing.T) {
	const children = 33 // that an interior page of 512 bytes is given
	for _, leaves := range []int{0, 1, 2, children, children + 1, 2*children + 1, children * children, children*children + 1, children*children*children + 1} {
		w := newTwins(t, 512, []string{"TEXT"})
		w.add(t, "t", leaves, func(string) cell.Value { return cell.OfString(strings.Repeat("x", 300)) })
		w.compare(t)
	}
}

func TestADatabasePastTheLockPage(t *testing.T) {
	if !*large {
		t.Skip("it writes several GiB; give -large")
	}
	// The page at 1 GiB falls within a chain of overflow pages, and then among leaves.
	for _, length := range []int{3 << 20, 60_000} {
		t.Run(fmt.Sprint(length), func(t *testing.T) {
			w, text := newTwins(t, 1<<16, []string{"TEXT"}), cell.OfString(strings.Repeat("x", length))
			for w.writer.pages < lockByteOffset>>16+100 {
				w.add(t, "u", 4, func(string) cell.Value { return text })
			}
			w.compare(t)
		})
	}
}

func TestAValueThatSQLiteWouldConvertOrRefuseIsNotWritten(t *testing.T) {
	for affinity, value := range map[string]cell.Value{"TEXT": cell.OfInt(7), "REAL": cell.OfInt(7), "INTEGER": cell.OfString("7"), "BLOB": {}} {
		b := &cell.Block{}
		b.Reset(1)
		b.Append(0, value)
		column := NewColumn(affinity, true)
		column.Values = &b.Columns[0]
		if _, err := new(Encoder).Append(nil, b, []Column{column}, []uint32{0}); !errors.Is(err, ErrNeedsSQLite) {
			t.Errorf("%s: got %v", affinity, err)
		}
	}
}

type fullDisk struct{}

var errFull = errors.New("the disk is full")

func (fullDisk) WriteAt([]byte, int64) (int, error) { return 0, errFull }

func TestAFailedWriteIsReported(t *testing.T) {
	w := newTwins(t, 4096, []string{"INTEGER"})
	w.writer.file = fullDisk{}
	w.add(t, "t", 5000, func(string) cell.Value { return cell.OfInt(7) })
	if err := w.writer.Finish(); !errors.Is(err, errFull) {
		t.Error(err)
	}
}
