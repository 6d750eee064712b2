package postgres

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// errBadURL quotes nothing, since no one can tell which part of a malformed URL is the password.
var errBadURL = errors.New("the PostgreSQL URL or a PG* variable is not valid, or names a file that cannot be read; " +
	"the form is postgres://USER@HOST:PORT/DATABASE?sslmode=MODE, with %40 for @ and %2F for / in a password")

// parseURL completes a URL from the PG* variables and .pgpass.
func parseURL(url string) (*pgconn.Config, error) {
	config, err := pgconn.ParseConfig(url)
	if err != nil {
		return nil, errBadURL
	}
	// A bare @ or / in a password moves the rest of it into the host or the
	// database, which the message of a failed connection would show.
	_, rest, _ := strings.Cut(url, "://")
	_, path, _ := strings.Cut(rest, "/")
	database, _, _ := strings.Cut(path, "?")
	if strings.Contains(config.Host, "@") || strings.Contains(database, "@") {
		return nil, errBadURL
	}
	config.RuntimeParams["client_encoding"] = "UTF8"
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "flatsift"
	}
	return config, nil
}

// connection is a connection to the server, whose statements end with ctx.
type connection struct {
	ctx context.Context
	pg  *pgconn.PgConn
}

// exec runs statements that have no parameters.
func (c *connection) exec(statements ...string) error {
	if len(statements) == 0 {
		return nil
	}
	return c.pg.Exec(c.ctx, strings.Join(statements, ";\n")).Close()
}

// query returns the rows of a statement as text, with "" for NULL.
func (c *connection) query(sql string, arguments ...string) ([][]string, error) {
	parameters := make([][]byte, len(arguments))
	for i, argument := range arguments {
		parameters[i] = []byte(argument)
	}
	result := c.pg.ExecParams(c.ctx, sql, parameters, nil, nil, nil)
	var rows [][]string
	for result.NextRow() {
		row := make([]string, len(result.Values()))
		for i, value := range result.Values() {
			row[i] = string(value)
		}
		rows = append(rows, row)
	}
	_, err := result.Close()
	return rows, err
}

// list returns the first column of a statement's rows.
func (c *connection) list(sql string, arguments ...string) ([]string, error) {
	rows, err := c.query(sql, arguments...)
	values := make([]string, len(rows))
	for i, row := range rows {
		values[i] = row[0]
	}
	return values, err
}

// try runs do in a savepoint. If the server raises an error that tolerated
// accepts, it undoes what do did and returns false.
func (c *connection) try(tolerated func(sqlState string) bool, do func() error) (bool, error) {
	if err := c.exec("SAVEPOINT attempt"); err != nil {
		return false, err
	}
	err := do()
	if err == nil {
		return true, c.exec("RELEASE attempt")
	}
	if raised, ok := errors.AsType[*pgconn.PgError](err); ok && tolerated(raised.Code) {
		return false, c.exec("ROLLBACK TO attempt", "RELEASE attempt")
	}
	return false, err
}

// copyIn stores rows that are in COPY's binary format, and returns how many the table took.
func (c *connection) copyIn(table string, columns []string, rows io.Reader) (int64, error) {
	const header, trailer = "PGCOPY\n\xff\r\n\x00" + "\x00\x00\x00\x00\x00\x00\x00\x00", "\xff\xff"
	data := io.MultiReader(strings.NewReader(header), rows, strings.NewReader(trailer))
	tag, err := c.pg.CopyFrom(c.ctx, data, "COPY "+table+" ("+nameList(columns)+") FROM STDIN (FORMAT binary)")
	return tag.RowsAffected(), err
}

// otherFaults lists the classes of SQLSTATE that are no fault of a row, such as a lost
// connection, a deadlock, a missing privilege or a full disk. A trigger may raise any other.
var otherFaults = []string{"08", "0A", "25", "28", "3D", "3F", "40", "42", "53", "55", "57", "58", "F0", "XX"}

// isRefusal reports whether an error says that the server does not take a row.
func isRefusal(sqlState string) bool { return !slices.Contains(otherFaults, sqlState[:2]) }

// integer reads a number that the server wrote.
func integer(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64) // NULL is 0
	return n
}
