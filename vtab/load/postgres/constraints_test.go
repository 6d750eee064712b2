package postgres

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/flatsift/flatsift/vtab/load"
)

func TestServerJudgesItsConstraints(t *testing.T) {
	f := newFixture(t, `CREATE TABLE parent (id int PRIMARY KEY); INSERT INTO parent VALUES (1);
		CREATE TABLE audit (id int);
		CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED, p int REFERENCES parent DEFERRABLE INITIALLY DEFERRED,
			span int4range, EXCLUDE USING gist (span WITH &&), streak text);
		CREATE UNIQUE INDEX ON t (streak);
		CREATE FUNCTION judge() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			INSERT INTO audit VALUES (NEW.id);
			IF NEW.id = 13 THEN RAISE 'unlucky'; END IF;
			IF NEW.id = 14 THEN RETURN NULL; END IF;
			RETURN NEW;
		END $$;
		CREATE TRIGGER judge BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION judge()`)
	f.load(f.source("", lines("id;p;span;streak", "1;1;[1,5);a", "1;1;;", "2;9;;", "3;1;[4,6);", "13;1;;", "14;1;;", "4;1;;a", "2;1;[5,6);b")), fresh, 2, 0, 0, 6)
	f.wantRejects("3|constraint|id", "4|constraint|p", "5|constraint|span", "6|constraint|", "7|constraint|", "8|constraint|streak")
	f.want("SELECT _error FROM t_rejects WHERE _line IN (6, 7)", "unlucky", errRowIgnored.Message)
	f.want("SELECT * FROM audit", "1", "2")

	f.load(f.source("", "id;p\n14;1\n5;1\n"), appending, 1, 0, 0, 1) // COPY itself raises no error here
}

func TestDeferredTriggerJudgesTheWholeLoad(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (amount int);
		CREATE FUNCTION balance() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			IF sum(amount) <> 0 FROM t THEN RAISE 'out of balance'; END IF;
			RETURN NULL;
		END $$;
		CREATE CONSTRAINT TRIGGER balance AFTER INSERT ON t INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION balance()`)
	f.load(f.source("", "amount\n5\n", "amount\n-5\n"), fresh, 2, 0, 0, 0)
	f.fail(f.source("", "amount\n1\n"), appending, "out of balance")
}

func TestPartitions(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t (id int PRIMARY KEY, s text) PARTITION BY RANGE (id);
		CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10)`)
	f.load(f.source("", "id,s\n1,a\n1,b\n10,c\n"), fresh, 1, 0, 0, 2)
	f.wantRejects("3|constraint|id", "4|constraint|")
	f.load(f.source("", "id,s\n1,d\n2,e\n11,f\n"), updating, 1, 1, 0, 1)
	f.want("SELECT * FROM t ORDER BY id", "1|d", "2|e")
}

func TestTableThatRefersToItself(t *testing.T) {
	for _, deferral := range []string{"", "DEFERRABLE INITIALLY DEFERRED"} {
		f := newFixture(t, "CREATE TABLE t (id int PRIMARY KEY, boss int REFERENCES t "+deferral+", CHECK (id <> 13))")
		f.load(f.source("",
			lines("id,boss", "1,2", "3,4", "4,3", "5,99", "6,5", "7,6", "8,13", "1,", "x,", "9,10", "10,98"),
			lines("id,boss", "2,", "13,", "10,2"),
		), fresh, 6, 0, 0, 8)
		f.want("SELECT * FROM t ORDER BY id", "1|2", "2|", "3|4", "4|3", "9|10", "10|2")
		f.wantRejects("5|constraint|boss", "6|constraint|boss", "7|constraint|boss", "8|constraint|boss",
			"9|constraint|id", "10|bad_value|id", "12|constraint|boss", "3|constraint|id")
		f.want("SELECT loaded, rejected FROM flatsift_loads ORDER BY id", "4|7", "2|1")
		f.want("SELECT condeferrable::text FROM pg_constraint WHERE conrelid = 't'::regclass AND contype = 'f'", fmt.Sprint(deferral != ""))

		f.load(f.source("", lines("id,boss", "2,97", "20,2", "1,21", "21,")), updating, 2, 1, 0, 1)
		f.load(f.source("", lines("id,boss", "1,2", "2,1")), replacing, 2, 0, 0, 0)
	}
}

func TestOrphanWithoutAKeyIsNoParentOfRoots(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (code text UNIQUE, parent text REFERENCES t (code))")
	f.load(f.source("", lines("code,parent", "a,", ",missing")), fresh, 1, 0, 0, 1)
	f.want("SELECT * FROM t", "a|")
}

func TestLongChainOfOrphans(t *testing.T) {
	f := newFixture(t)
	const count = 5000
	content := []string{"id,boss,at", "0,,2024-01-31T10:00Z"}
	for id := 1; id <= count; id++ {
		content = append(content, fmt.Sprintf("%d,%d,", id, id+1))
	}
	f.load(f.source("id INT PRIMARY KEY, boss INT REFERENCES t, at DATETIME", lines(content...)), fresh, 1, 0, 0, count)
	f.want("SELECT * FROM t", "0||2024-01-31 10:00:00+00")
}

// The rows are long, so that they fill several chunks. The model takes one row at a time.
func TestConflictsAgainstAModel(t *testing.T) {
	const count = 6000
	padding := strings.Repeat("p", 3*chunkBytes/2/count)
	for _, check := range []string{"", "CHECK (n % 7 <> 0)"} {
		for _, options := range []load.Options{appending, updating, ignoring} {
			f := newFixture(t, "CREATE TABLE t (id int PRIMARY KEY, n int "+check+", padding text); INSERT INTO t VALUES (0, -1)")
			random := rand.New(rand.NewPCG(3, 4))
			model, content := map[int]int{0: -1}, []string{"id,n,padding"}
			var loaded, updated, ignored int64
			var rejected []string
			for n := range count {
				id := random.IntN(count / 2)
				content = append(content, fmt.Sprintf("%d,%d,%s", id, n, padding))
				_, taken := model[id]
				switch {
				case check != "" && n%7 == 0, taken && options.OnConflict == load.RejectConflicts:
					rejected = append(rejected, fmt.Sprint(n+2))
				case !taken:
					model[id] = n
					loaded++
				case options.OnConflict == load.UpdateConflicts:
					model[id] = n
					updated++
				default:
					ignored++
				}
			}
			f.load(f.source("", lines(content...)), options, loaded, updated, ignored, int64(len(rejected)))
			var want []string
			for _, id := range slices.Sorted(maps.Keys(model)) {
				want = append(want, fmt.Sprint(id, "|", model[id]))
			}
			f.want("SELECT id, n FROM t ORDER BY id", want...)
			f.want("SELECT _line FROM t_rejects ORDER BY _line", rejected...)
		}
	}
}

func TestUpdateNeedsItsKey(t *testing.T) {
	f := newFixture(t, "CREATE TABLE t (id serial PRIMARY KEY, code text UNIQUE, n int)")
	f.load(f.source("", "code,n\na,1\n,2\n,3\na,4\n"), updating, 3, 1, 0, 0)
	f.want("SELECT code, n FROM t ORDER BY n", "|2", "|3", "a|4")
	f.fail(f.source("", "n\n5\n"), updating, "needs a key")
}
