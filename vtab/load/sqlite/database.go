package sqlite

import (
	"context"

	"github.com/flatsift/flatsift/vtab/session"
)

// database is the connection that a load writes through.
type database struct {
	*session.Session
	ctx context.Context
}

// cancelled returns an error once the load is to stop.
func (db database) cancelled() error { return context.Cause(db.ctx) }

// execAll runs statements until one fails.
func (db database) execAll(statements ...string) error {
	for _, sql := range statements {
		if err := db.cancelled(); err != nil {
			return err
		}
		if err := db.Exec(sql); err != nil {
			return err
		}
	}
	return nil
}

// queryByTable runs a query whose one parameter is the name of a table.
func (db database) queryByTable(table, sql string, do func(row []session.Value)) error {
	return db.Each(sql, []session.Value{session.String(table)}, func(row []session.Value) error {
		do(row)
		return nil
	})
}

// statementCache prepares each statement once.
type statementCache struct {
	db       database
	prepared map[string]*session.Stmt
}

func newStatementCache(db database) *statementCache {
	return &statementCache{db: db, prepared: map[string]*session.Stmt{}}
}

func (c *statementCache) prepare(sql string) (*session.Stmt, error) {
	if statement, ok := c.prepared[sql]; ok {
		return statement, nil
	}
	statement, err := c.db.Prepare(sql)
	if err != nil {
		return nil, err
	}
	c.prepared[sql] = statement
	return statement, nil
}

// each runs a statement, and calls do with each row, which expires with the call.
func (c *statementCache) each(sql string, arguments []session.Value, do func(row []session.Value)) error {
	statement, err := c.prepare(sql)
	if err != nil {
		return err
	}
	return statement.Each(arguments, func(row []session.Value) error {
		do(row)
		return nil
	})
}

func (c *statementCache) exec(sql string, arguments ...session.Value) error {
	return c.each(sql, arguments, func([]session.Value) {})
}

func (c *statementCache) close() {
	for _, statement := range c.prepared {
		statement.Close()
	}
	clear(c.prepared)
}
