package sqlite_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/sqlite"
	"github.com/flatsift/flatsift/vtab/session"
)

// node is a row of a table that refers to itself and to a table of shops.
type node struct {
	serial, id int
	parent     int // 0 is NULL
	shop       int // only shop 1 exists
	note       string
}

// loadCase is a table with the row oldID in it, and files of rows to load into it.
type loadCase struct {
	files                       [][]node
	selfKey, triggers, deferred bool
	replace, hasChild           bool
	keyClause, tableClause      string
}

const oldID = 1

func randomLoadCase(r *rand.Rand) loadCase {
	chance := func(percent int) bool { return r.IntN(100) < percent }
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	c := loadCase{
		selfKey: chance(75), triggers: chance(50), deferred: chance(50), replace: chance(50), hasChild: chance(50),
		keyClause:   pick("", "", "ON CONFLICT REPLACE", "ON CONFLICT IGNORE", "ON CONFLICT ROLLBACK"),
		tableClause: pick("", "WITHOUT ROWID", "STRICT"),
	}
	ids, serial := 2+r.IntN(8), 0
	for range 1 + r.IntN(2) {
		var rows []node
		for range 1 + r.IntN(10) {
			serial++
			row := node{serial: serial, id: 1 + r.IntN(ids), parent: r.IntN(ids + 2), shop: 1, note: "1"}
			if chance(10) {
				row.shop = 2
			}
			if chance(20) {
				row.note = pick("0", "oops", "2", "3", "4")
			}
			rows = append(rows, row)
		}
		c.files = append(c.files, rows)
	}
	return c
}

func (c *loadCase) setup() string {
	timing, selfKey := "", ""
	if c.deferred {
		timing = "DEFERRABLE INITIALLY DEFERRED"
	}
	if c.selfKey {
		selfKey = "REFERENCES t " + timing
	}
	script := fmt.Sprintf(`CREATE TABLE shops(id INTEGER PRIMARY KEY); INSERT INTO shops VALUES (1);
		CREATE TABLE t(serial INT, id INTEGER PRIMARY KEY %s, parent INT %s, shop INT REFERENCES shops %s,
			note TEXT CHECK (json_extract(note, '$') > 0)) %s;
		INSERT INTO t VALUES (0, %d, NULL, 1, '1');
		CREATE TABLE audit(serial, shop REFERENCES shops %[3]s); CREATE TABLE seen(shop UNIQUE);`,
		c.keyClause, selfKey, timing, c.tableClause, oldID)
	if c.hasChild {
		script += fmt.Sprintf("CREATE TABLE child(id REFERENCES t ON DELETE CASCADE %s); INSERT INTO child VALUES (%d);", timing, oldID)
	}
	if c.triggers { // they refuse the notes 2, 3 and 4, each in its own way
		script += `CREATE TRIGGER early BEFORE INSERT ON t BEGIN
				INSERT OR IGNORE INTO seen VALUES (new.shop);
				INSERT INTO audit VALUES (new.serial, iif(new.note = '2', 9, 1));
				SELECT RAISE(IGNORE) WHERE new.note = '3';
			END;
			CREATE TRIGGER late AFTER INSERT ON t WHEN new.note = '4' BEGIN SELECT RAISE(FAIL, 'no'); END;`
	}
	return script
}

// model returns the serials of the rows to load, and whether the load is to succeed.
func (c *loadCase) model() (loaded []string, succeeds bool) {
	rows := slices.DeleteFunc(slices.Concat(c.files...), func(row node) bool {
		return row.shop != 1 || row.note == "0" || row.note == "oops" || c.triggers && row.note != "1"
	})
	for before := -1; c.selfKey && before != len(rows); {
		before = len(rows)
		exists := map[int]bool{0: true, oldID: !c.replace}
		for _, row := range rows {
			exists[row.id] = true
		}
		rows = slices.DeleteFunc(rows, func(row node) bool { return !exists[row.parent] })
	}
	taken := map[int]bool{oldID: !c.replace}
	for _, row := range rows {
		if !taken[row.id] {
			taken[row.id] = true
			loaded = append(loaded, fmt.Sprint(row.serial))
		}
	}
	if c.replace && (len(loaded) == 0 || c.hasChild && !taken[oldID]) {
		return nil, false
	}
	return loaded, true
}

func (c *loadCase) writeFiles(t *testing.T, folder string) (names []string) {
	t.Helper()
	for i, rows := range c.files {
		text := "serial,id,parent,shop,note\n"
		for _, row := range rows {
			text += fmt.Sprintf("%d,%d,%s,%d,%s\n", row.serial, row.id, strings.TrimPrefix(fmt.Sprint(row.parent), "0"), row.shop, row.note)
		}
		names = append(names, filepath.Join(folder, fmt.Sprint(i, ".csv")))
		if err := os.WriteFile(names[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// compareWithModel loads the files, and returns how the database differs from the model.
func (c *loadCase) compareWithModel(ctx context.Context, files []string) error {
	s, err := session.OpenDatabase("", nil)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := runScript(s, c.setup()); err != nil {
		return err
	}
	options := load.Options{Mode: load.Append}
	if c.replace {
		options.Mode = load.Replace
	}
	loaded, succeeds := c.model()
	result, err := load.Run(ctx, load.Source{Files: files}, sqlite.Target{Session: s, Table: "t"}, options)
	if result.Loaded != int64(len(loaded)) {
		return errors.Join(fmt.Errorf("the result counts %d loaded rows, want %d", result.Loaded, len(loaded)), err)
	}
	if succeeded := err == nil; succeeded != succeeds {
		return errors.Join(fmt.Errorf("success is %v, want %v", succeeded, succeeds), err)
	}
	want := map[string][]string{
		"SELECT serial FROM t WHERE serial > 0 ORDER BY serial": loaded,
		"SELECT \"table\" FROM pragma_foreign_key_check":        nil,
		"SELECT name FROM temp.sqlite_schema":                   nil,
		"SELECT foreign_keys FROM pragma_foreign_keys":          {"0"},
	}
	if c.triggers {
		want["SELECT serial FROM audit ORDER BY serial"] = loaded
	}
	if c.hasChild {
		want["SELECT id FROM child"] = []string{fmt.Sprint(oldID)}
	}
	if succeeds {
		rejected := []string{fmt.Sprint(len(slices.Concat(c.files...)) - len(loaded))}
		want["SELECT count(*) FROM t_rejects"] = rejected
		want["SELECT sum(rejected) FROM flatsift_loads"] = rejected
	} else {
		want["SELECT serial FROM t"] = []string{"0"}
	}
	for query, rows := range want {
		got, err := s.QueryStrings("WITH result(value) AS (" + query + ") SELECT CAST(value AS TEXT) FROM result")
		if err != nil || !slices.Equal(got, rows) {
			return errors.Join(fmt.Errorf("%s gives %v, want %v", query, got, rows), err)
		}
	}
	return nil
}

func runScript(s *session.Session, script string) error {
	for {
		statement, err := s.Prepare(script)
		if statement == nil {
			return err
		}
		err = statement.Each(nil, nil)
		statement.Close()
		if err != nil {
			return err
		}
		script = script[statement.Length:]
	}
}

func TestLoadAgreesWithModel(t *testing.T) {
	folder := t.TempDir()
	for seed := range uint64(200) {
		c := randomLoadCase(rand.New(rand.NewPCG(seed, 0)))
		if err := c.compareWithModel(t.Context(), c.writeFiles(t, folder)); err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, c)
		}
	}
}
