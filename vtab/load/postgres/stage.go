package postgres

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/flatsift/flatsift/vtab/load"
)

// stage is a temporary table that takes any row which the encoders wrote. Its
// column n numbers the rows, and the rest stand for the columns of the table.
const stage = "pg_temp.flatsift_stage"

// errRowIgnored stands for an error that the server does not raise when a trigger drops a row.
var errRowIgnored = &pgconn.PgError{Code: "P0001", Message: "a trigger of the table ignored the row"}

// staged returns the column's name in the stage.
func (c *column) staged() string { return fmt.Sprint("c", c.place) }

// stageChunk adds a chunk's rows to the stage.
func (w *fileWriter) stageChunk(c *chunk) error {
	if !w.hasStage {
		definitions := []string{"n bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY"}
		for _, column := range w.table.columns {
			definitions = append(definitions, column.staged()+" "+newEncoder(column, nil, 0).sentAs)
		}
		if err := w.db.exec("CREATE TABLE " + stage + " (" + strings.Join(definitions, ", ") + ") ON COMMIT DROP"); err != nil {
			return err
		}
		w.hasStage = true
	}
	var columns []string
	for _, e := range w.encoders {
		columns = append(columns, e.staged())
	}
	if _, err := w.db.copyIn(stage, columns, bytes.NewReader(c.data)); err != nil {
		return err
	}
	if w.hasFunction {
		return nil
	}
	w.hasFunction = true
	return w.createFunction()
}

// insertFunction inserts the staged rows from first_row to last_row. It gives a
// row for each refusal, and then one with the counts.
//
// It takes the rows in runs, each a subtransaction. A run that fails is undone, and
// the next is one row. A run is a quarter as long as the streak of rows that went
// in before it, so the work that is undone stays below that which is kept.
const insertFunction = `
#variable_conflict use_column
DECLARE
	run_start bigint := first_row;
	run_end bigint;
	run_rows bigint;
	run_new bigint;
	run_stored bigint;
	total_updated bigint := 0;
	total_ignored bigint := 0;
	failed_type text;
BEGIN
	WHILE run_start <= last_row LOOP
		run_end := least(run_start + streak / 4, last_row);
		BEGIN
			{insert}
			streak := streak + run_end - run_start + 1;
			run_start := run_end + 1;
		EXCEPTION WHEN OTHERS OR assert_failure THEN
			IF left(SQLSTATE, 2) = ANY ({other faults}) THEN
				RAISE;
			END IF;
			streak := 0;
			CONTINUE WHEN run_end > run_start;
			GET STACKED DIAGNOSTICS failed_state = RETURNED_SQLSTATE, failed_message = MESSAGE_TEXT,
				failed_detail = PG_EXCEPTION_DETAIL, failed_column = COLUMN_NAME,
				failed_constraint = CONSTRAINT_NAME, failed_type = PG_DATATYPE_NAME;
			IF failed_type <> '' OR left(failed_state, 2) = '22' THEN
				{find column}
			END IF;
			failed_row := run_start;
			RETURN NEXT;
			run_start := run_start + 1;
		END;
	END LOOP;
	rows_updated := total_updated;
	rows_ignored := total_ignored;
	RETURN NEXT;
END`

// run is the rows of the stage that one statement of insertFunction takes.
const run = stage + " s WHERE s.n BETWEEN run_start AND run_end"

func (w *fileWriter) functionName() string {
	return fmt.Sprint("pg_temp.flatsift_insert_", w.file.Index)
}

func (w *fileWriter) createFunction() error {
	insert, err := w.insertRun()
	if err != nil {
		return err
	}
	body := strings.NewReplacer(
		"{insert}", insert,
		"{other faults}", "'{"+strings.Join(otherFaults, ",")+"}'",
		"{find column}", w.findColumn(),
	).Replace(insertFunction)
	return w.db.exec("CREATE OR REPLACE FUNCTION " + w.functionName() + `(first_row bigint, last_row bigint, streak bigint)
		RETURNS TABLE (failed_row bigint, failed_state text, failed_message text, failed_detail text,
			failed_column text, failed_constraint text, rows_updated bigint, rows_ignored bigint)
		LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS ` + quoteText(body))
}

// value returns the value in the staged row s as the column's base type. The cast
// leaves out the modifier, to which it would cut the value.
func (e *encoder) value() string {
	staged := "s." + e.staged()
	switch {
	case e.base == typeJSONB:
		return "substr(" + staged + ", 2)::jsonb" // after jsonbVersion
	case e.sentAs == e.base:
		return staged
	}
	return staged + "::" + e.base
}

// insertRun returns the statements that store one run, and count its rows.
func (w *fileWriter) insertRun() (string, error) {
	var values, statements []string
	for _, e := range w.encoders {
		values = append(values, e.value())
		// Only the server can tell if a type such as numeric(5,2)[] would round a value.
		if !e.direct && e.modifier >= 0 {
			statements = append(statements, fmt.Sprintf(
				"IF EXISTS (SELECT FROM %s AND %s <> %[2]s::%s) THEN RAISE USING MESSAGE = %s, COLUMN = %s; END IF;",
				run, e.value(), e.declared, quoteText("the value would be rounded or cut in "+e.declared), quoteText(e.name)))
		}
	}
	into := "INSERT INTO " + w.table.sql() + " (" + nameList(w.file.Columns) + ") OVERRIDING SYSTEM VALUE SELECT "
	rows := strings.Join(values, ", ") + " FROM " + run
	const countRows, countStored = "SELECT count(*) INTO run_rows FROM " + run + ";", "GET DIAGNOSTICS run_stored = ROW_COUNT;"
	requireAll := "IF run_stored < run_rows THEN RAISE " + quoteText(errRowIgnored.Message) + "; END IF;"

	switch w.file.OnConflict {
	case load.IgnoreConflicts:
		statements = append(statements, countRows, into+rows+" ORDER BY s.n ON CONFLICT DO NOTHING;", countStored,
			"total_ignored := total_ignored + run_rows - run_stored;")
	case load.UpdateConflicts:
		u, err := w.newUpsert()
		if err != nil {
			return "", err
		}
		if len(u.keys) > 1 {
			statements = append([]string{"run_end := run_start;", countRows}, statements...)
			statements = append(statements, u.byAnyKey(into+rows+";"+countStored+requireAll))
			break
		}
		statements = append(statements, countRows, u.countNew())
		if u.mayMerge() {
			statements = append(statements, into+"DISTINCT ON ("+u.key()+") "+rows+" ORDER BY "+u.key()+", s.n DESC "+u.clause()+";")
		} else { // a key that comes twice fails the run
			statements = append(statements, into+rows+" ORDER BY s.n "+u.clause()+";", countStored, requireAll)
		}
		statements = append(statements, "total_updated := total_updated + run_rows - run_new;")
	default:
		insert := into + rows + " ORDER BY s.n;"
		if w.table.hasTriggers {
			statements = append(statements, countRows, insert, countStored, requireAll)
		} else {
			statements = append(statements, insert)
		}
	}
	return strings.Join(statements, "\n"), nil
}

// serverJudges reports whether the column's type may refuse a value that the encoder wrote.
func (e *encoder) serverJudges() bool {
	return e.isDomain || e.isEnum || !e.direct || e.base == typeJSON || e.base == typeJSONB
}

// findColumn returns statements that find the column whose type refuses the row, as the error does not name it.
func (w *fileWriter) findColumn() string {
	var statements []string
	for _, e := range w.encoders {
		if e.serverJudges() {
			statements = append(statements, fmt.Sprintf(
				"BEGIN PERFORM %s::%s FROM %s AND failed_column = ''; EXCEPTION WHEN OTHERS THEN failed_column := %s; END;",
				e.value(), e.declared, run, quoteText(e.name)))
		}
	}
	return strings.Join(statements, "\n")
}

// insertStaged inserts a range of the staged rows. Unless it expects a refusal, it tries all at once.
func (w *fileWriter) insertStaged(first, last int64, expectsRefusal bool) (outcome, error) {
	streak := 4 * last
	if expectsRefusal {
		streak = 0
	}
	rows, err := w.db.query("SELECT * FROM "+w.functionName()+"($1, $2, $3)", fmt.Sprint(first), fmt.Sprint(last), fmt.Sprint(streak))
	if err != nil {
		return outcome{}, err
	}
	counts := rows[len(rows)-1]
	result := outcome{updated: integer(counts[6]), ignored: integer(counts[7])}
	for _, row := range rows[:len(rows)-1] {
		reason, detail := row[2], row[3]
		if detail != "" && !strings.HasPrefix(detail, "Failing row contains") { // _raw has that
			reason += ": " + detail
		}
		column := cmp.Or(row[4], w.columnOf(row[5]))
		if w.table.column(column) == nil { // it is of a table that a trigger writes
			column = ""
		}
		result.refusals = append(result.refusals, refusal{row: integer(row[0]), sqlState: row[1], column: column, reason: reason})
	}
	return result, nil
}
