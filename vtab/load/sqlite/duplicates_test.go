package sqlite

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/session"
)

// A trigger that does nothing makes the load go row by row, and update every column.
func TestConflictsAreMetAsTheyAreRowByRow(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	lines := []string{"id,code,n"}
	for row := range 6000 {
		n := fmt.Sprint(row)
		if r.IntN(20) == 0 {
			n = "bad"
		}
		lines = append(lines, fmt.Sprintf("%d,%c%d,%s", r.IntN(12_000), "aAb"[r.IntN(3)], r.IntN(50), n))
	}
	source := load.Source{Files: []string{filepath.Join(t.TempDir(), "in.csv")}, Options: session.Definition{}}
	if err := os.WriteFile(source.Files[0], []byte(strings.Join(lines, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, create := range []string{
		"CREATE TABLE t(id INTEGER PRIMARY KEY, code TEXT, n INTEGER)",
		"CREATE TABLE t(id INTEGER, code TEXT COLLATE NOCASE UNIQUE ON CONFLICT REPLACE, n INTEGER)",
		"CREATE TABLE t(id INTEGER, code TEXT, n INTEGER, PRIMARY KEY (code, id)) WITHOUT ROWID",
		"CREATE TABLE t(id INTEGER, code TEXT, n INTEGER); CREATE UNIQUE INDEX i ON t(code) WHERE id > 6000",
		"CREATE TABLE t(id INTEGER, code TEXT, n INTEGER); CREATE UNIQUE INDEX i ON t(lower(code))",
	} {
		for _, onConflict := range []load.OnConflict{load.RejectConflicts, load.UpdateConflicts} {
			var outcomes []string
			for _, trigger := range []string{"", "CREATE TRIGGER nothing_done AFTER INSERT ON t BEGIN SELECT 1; END"} {
				target := Target{Path: filepath.Join(t.TempDir(), "test.db"), Table: "t"}
				rejects := filepath.Join(t.TempDir(), "rejects.csv")
				askStock(t, target.Path, create, trigger)
				result, err := load.Run(t.Context(), source, target, load.Options{OnConflict: onConflict, RejectsFile: rejects})
				if err != nil || result.Refused+result.Updated == 0 {
					t.Fatalf("%s: %+v, %v", create, result, err)
				}
				copied, err := os.ReadFile(rejects)
				stored := askStock(t, target.Path, "SELECT * FROM t", "SELECT "+load.RejectFields+" FROM t_rejects")
				outcomes = append(outcomes, fmt.Sprint(result.Loaded, result.Updated, result.Refused, result.Rejected, err, string(copied), stored))
			}
			if outcomes[0] != outcomes[1] {
				t.Errorf("%s, way %d:\n%.300s\nand row by row\n%.300s", create, onConflict, outcomes[0], outcomes[1])
			}
		}
	}
}
