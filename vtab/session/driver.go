package session

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/host/modernc"
)

// This file opens the connections of the database/sql driver, and has their transactions.

func init() { sql.Register("flatsift", sqlDriver{}) }

type sqlDriver struct{}

// dataSource is what the name that was given to sql.Open says.
type dataSource struct {
	path         string   // or a file: URI
	pragmas      []string // to run on each connection
	locking      string   // what follows BEGIN
	readsAnyFile bool
}

func parseDataSource(name string) (dataSource, error) {
	path, query, _ := strings.Cut(name, "?")
	options, err := url.ParseQuery(query)
	if err != nil {
		return dataSource{}, err
	}
	d := dataSource{path: path, pragmas: []string{"busy_timeout = 5000"}, readsAnyFile: true}
	isURI := strings.HasPrefix(path, "file:")
	if isURI {
		d.path = name // SQLite reads its own options, and passes over ours
	}
	for option, values := range options {
		last := strings.ToLower(values[len(values)-1])
		switch {
		case option == "_pragma":
			d.pragmas = append(d.pragmas, values...)
		case option == "_txlock" && slices.Contains([]string{"deferred", "immediate", "exclusive"}, last):
			d.locking = last
		case option == "_flatfile" && (last == "on" || last == "off"):
			d.readsAnyFile = last == "on"
		case strings.HasPrefix(option, "_") || option == "flatfile" || !isURI:
			return dataSource{}, fmt.Errorf("unknown option %s=%s; there are _pragma, _txlock and _flatfile, and SQLite's own after file:PATH", option, last)
		}
	}
	return d, nil
}

func (sqlDriver) Open(name string) (driver.Conn, error) {
	d, err := parseDataSource(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	conn, err := modernc.OpenURI(d.path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.path, err)
	}
	s, err := newSession(conn, chooseModules(conn, d.readsAnyFile))
	if err != nil {
		return nil, err
	}
	for _, pragma := range d.pragmas {
		if err := s.Exec("PRAGMA " + pragma); err != nil {
			s.Close()
			return nil, fmt.Errorf("PRAGMA %s: %w", pragma, err)
		}
	}
	return &driverConn{session: s, locking: d.locking}, nil
}

// driverConn is a driver.Conn. Package sql calls it, its statements and its rows one at a time.
type driverConn struct {
	session *Session
	locking string
	inTx    bool // the program holds a sql.Tx
}

func (c *driverConn) Close() error {
	c.session.Close()
	return nil
}

// IsValid and ResetSession keep package sql from closing the connection, with its
// temporary tables, when the context of a transaction ends.
func (c *driverConn) IsValid() bool                      { return true }
func (c *driverConn) ResetSession(context.Context) error { return nil }

func (c *driverConn) Begin() (driver.Tx, error) {
	return c.BeginTx(context.Background(), driver.TxOptions{})
}

// BeginTx takes any level of isolation, since SQLite's is the strictest.
func (c *driverConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	begin := "BEGIN " + c.locking
	if options.ReadOnly {
		begin = "BEGIN"
	}
	if err := c.session.Exec(begin); err != nil {
		return nil, err
	}
	c.inTx = true
	tx := &driverTx{conn: c}
	if options.ReadOnly {
		if err := tx.forbidWrites(); err != nil {
			return nil, errors.Join(err, tx.Rollback())
		}
	}
	return tx, nil
}

var errTransactionEnded = errors.New("the transaction has ended: SQLite undoes it when a write is interrupted, and after some errors")

// checkTransaction keeps the rest of a transaction that SQLite has undone from being committed piecemeal.
func (c *driverConn) checkTransaction() error {
	if c.inTx && !c.session.InTransaction() {
		return errTransactionEnded
	}
	return nil
}

type driverTx struct {
	conn          *driverConn
	forbadeWrites bool // it turned query_only on
}

func (tx *driverTx) forbidWrites() error {
	already, err := tx.conn.session.QueryInt("PRAGMA query_only")
	if err != nil || already == 1 {
		return err
	}
	tx.forbadeWrites = true
	return tx.conn.session.Exec("PRAGMA query_only = ON")
}

// Commit undoes a transaction that it cannot commit, since package sql takes it to be over.
func (tx *driverTx) Commit() error {
	err := tx.conn.checkTransaction()
	if err == nil {
		err = tx.conn.session.Exec("COMMIT")
	}
	return errors.Join(err, tx.Rollback())
}

func (tx *driverTx) Rollback() error {
	s := tx.conn.session
	tx.conn.inTx = false
	var err error
	if s.InTransaction() {
		err = s.Exec("ROLLBACK")
	}
	if tx.forbadeWrites {
		err = errors.Join(err, s.Exec("PRAGMA query_only = OFF"))
	}
	return err
}
