package postgres

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/flatsift/flatsift/vtab/load"
	"github.com/flatsift/flatsift/vtab/load/internal/loadtest"
)

func TestTarget(t *testing.T) {
	loadtest.Run(t, loadtest.Subject{
		IsDatabase: true,
		HasKeys:    true,
		New: func(t *testing.T) loadtest.Table {
			t.Helper()
			f := newFixture(t)
			return loadtest.Table{
				Target:  f.target,
				Rows:    func() []string { return f.rowsIfAny("*", "t") },
				Rejects: func() []string { return f.rowsIfAny("_line, _error_kind", "t_rejects") },
			}
		},
	})
}

func TestServerInAnotherTimeZone(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id smallint PRIMARY KEY, at timestamptz, amount numeric(18,4), code text CHECK (code ~ '^[A-Z]{2}\d$'))`)
	f.setParameter("options", "-ctimezone=America/St_Johns") // as if it were the server's own
	f.load(f.source("", lines("id,at,amount,code",
		"1,2024-03-15T10:00:00+02:00,99999999999999.9999,AB1",
		"40000,2024-03-15T10:00:00Z,1,AB1",
		"2,2024-03-15T10:00:00Z,-12345678901234.5678,CD2",
		"3,2024-03-15T10:00:00Z,1,ab1",
		"2,2024-03-15T10:00:00Z,1,EF3",
		"4,2024-03-15T10:00:00Z,0.00001,EF3",
		"5,2024-03-15 10:00:00,1,EF3",
	)), fresh, 2, 0, 0, 5)
	f.want("SELECT * FROM t", "1|2024-03-15 08:00:00+00|99999999999999.9999|AB1", "2|2024-03-15 10:00:00+00|-12345678901234.5678|CD2")
	f.wantRejects("3|bad_value|id", "5|constraint|code", "6|constraint|id", "7|bad_value|amount", "8|constraint|at")
	f.want("SELECT target, rows, loaded, rejected, abs(extract(epoch FROM now() - loaded_at)) < 600 FROM flatsift_loads", "t|7|2|5|t")
	f.want("SELECT DISTINCT _loaded_at = loaded_at FROM t_rejects, flatsift_loads", "t")
}

func TestTableNames(t *testing.T) {
	f := newFixture(t, `CREATE TABLE "Orders" ("Order No" int, "a""b" text)`)
	const content = "order_no,\"a\"\"b\"\n1,x\n"
	for _, name := range []string{"Orders", `"Orders"`, f.schema + ".Orders", strings.ToUpper(f.schema) + `."Orders"`} {
		f.target.Table = name
		f.load(f.source("", content), replacing, 1, 0, 0, 0)
	}
	for _, name := range []string{"Stock", `"Mixed"`, "my-file 2", "x'; --"} {
		f.target.Table = name
		f.load(f.source("", content), fresh, 1, 0, 0, 0)
	}
	f.want("SELECT DISTINCT target COLLATE \"C\" FROM flatsift_loads ORDER BY 1", "Mixed", "Orders", "my-file 2", "stock", "x'; --")

	f.exec("CREATE VIEW v AS SELECT 1", "CREATE TABLE u_rejects (a int)")
	for name, words := range map[string]string{
		"nowhere.t": "no schema", "v": "not an ordinary table", "u": "in the way",
		"flatsift_loads": "log of loads", strings.Repeat("n", 60): "63 bytes",
	} {
		f.target.Table = name
		f.fail(f.source("", content), fresh, words)
	}
}

func TestPasswordIsNeverShown(t *testing.T) {
	f := newFixture(t)
	for _, password := range []string{"se3cret", "a@se3cret", "1/se3cret", "x/se3cret", "se3cret%zz", "a?se3cret", "a#se3cret", "a se3cret"} {
		// Whatever is made of the rest, the parameters hold the connection to the test server.
		f.target.URL = "postgres://nobody:" + password + "@" + f.url.Host + "/postgres?host=" + f.url.Hostname() + "&port=" + f.url.Port()
		_, err := load.Run(t.Context(), f.source("", "a\n1\n"), f.target, fresh)
		if err == nil || strings.Contains(err.Error(), "se3cret") {
			t.Errorf("with the password %s, the error is %v", password, err)
		}
	}
}

func TestVariablesAndPasswordFile(t *testing.T) {
	f := newFixture(t)
	password, _ := f.url.User.Password()
	file := filepath.Join(t.TempDir(), "pgpass")
	if err := os.WriteFile(file, []byte("*:*:*:*:"+password+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PGPASSFILE", file)
	t.Setenv("PGUSER", f.url.User.Username())
	t.Setenv("PGDATABASE", strings.TrimPrefix(f.url.Path, "/"))
	f.target = Target{URL: "postgres://" + f.url.Host, Table: f.schema + ".t"}
	f.load(f.source("", "a\n1\n"), fresh, 1, 0, 0, 0)
}

// stalls makes a load of t wait at the row whose id is 2.
const stalls = `CREATE TABLE t (id int);
	CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(60); RETURN NEW; END';
	CREATE TRIGGER stall BEFORE INSERT ON t FOR EACH ROW WHEN (NEW.id = 2) EXECUTE FUNCTION stall()`

func TestInterruptionLoadsNothing(t *testing.T) {
	for _, how := range []string{"context", "pg_terminate_backend", "pg_cancel_backend"} {
		t.Run(how, func(t *testing.T) {
			f := newFixture(t, stalls)
			f.setParameter("application_name", f.schema)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			source, ended := f.source("", "id\n1\n", "id\n2\n"), make(chan error)
			go func() {
				_, err := load.Run(ctx, source, f.target, fresh)
				ended <- err
			}()
			stalled := " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name = '" + f.schema + "'"
			for len(f.rows("SELECT 1"+stalled)) == 0 {
				select {
				case err := <-ended:
					t.Fatalf("the load ended early: %v", err)
				case <-time.After(5 * time.Millisecond):
				}
			}
			if how == "context" {
				cancel()
			} else {
				f.rows("SELECT " + how + "(pid)" + stalled)
			}
			if err := <-ended; err == nil || how == "context" && !errors.Is(err, context.Canceled) {
				t.Errorf("the error is %v", err)
			}
			f.want("SELECT count(*), to_regclass('t_rejects'), to_regclass('flatsift_loads') FROM t", "0||")
		})
	}
}

func TestFirstLoadsOfTwoTablesShareTheLog(t *testing.T) {
	f := newFixture(t)
	source := f.source("", "a\n1\n")
	var group sync.WaitGroup
	for _, name := range []string{"t", "u", "v", "w"} {
		group.Go(func() {
			if _, err := load.Run(t.Context(), source, Target{URL: f.target.URL, Table: name}, fresh); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	f.want("SELECT count(*) FROM flatsift_loads", "4")
}

func TestReplaceKeepsWhatDependsOnTheTable(t *testing.T) {
	f := newFixture(t)
	f.load(f.source("id INT PRIMARY KEY, old TEXT, n INT CHECK (n > 0)", "id,old,n\n1,a,1\n2,b,2\n"), fresh, 2, 0, 0, 0)
	f.exec("CREATE TABLE child (id int REFERENCES t ON DELETE CASCADE); INSERT INTO child VALUES (1)",
		"CREATE VIEW v AS SELECT id FROM t; CREATE INDEX mine ON t (n); ALTER TABLE t ADD CHECK (id < 9)")
	const schema = "id INT PRIMARY KEY, n REAL, added DATE"
	f.fail(f.source(schema, "id,n,added\n2,1,\n"), replacing, "without their parent")
	f.load(f.source(schema, "id,n,added\n1,-1.5,2024-01-31\n9,1,\n"), replacing, 1, 0, 0, 1)
	f.want("SELECT * FROM t JOIN child USING (id) JOIN v USING (id), to_regclass('mine')", "1|-1.5|2024-01-31|mine")
	f.want("SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = 'child'::regclass", "FOREIGN KEY (id) REFERENCES t(id) ON DELETE CASCADE")
}

func TestUserWhoMayOnlyInsert(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id int PRIMARY KEY)")
	f.load(f.source("", "id\n1\n"), fresh, 1, 0, 0, 0)
	role := f.schema
	f.exec("CREATE ROLE "+role, "GRANT USAGE ON SCHEMA "+f.schema+" TO "+role, "GRANT SELECT, INSERT ON t, t_rejects, flatsift_loads TO "+role)
	t.Cleanup(func() { f.exec("DROP OWNED BY "+role, "DROP ROLE "+role) })
	f.setParameter("role", role)
	f.load(f.source("", "id\n1\n2\n"), appending, 1, 0, 0, 1)
	f.fail(f.source("", "id\n3\n"), replacing, "permission denied")

	f.exec("ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON t USING (true)")
	f.load(f.source("", "id\n4\n"), appending, 1, 0, 0, 0)
}
