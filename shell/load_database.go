package shell

import (
	"fmt"

	"github.com/flatsift/flatsift/vtab/session"
)

// loadDatabase is the connection that a load writes through.
type loadDatabase struct {
	*session.Session
	// cancelled returns an error once the load is to stop. SQLite forgets an
	// interrupt that comes between two statements, so the load asks.
	cancelled func() error
}

// execAll runs statements until one fails.
func (db loadDatabase) execAll(statements ...string) error {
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

// eachAbout runs a query whose one parameter is the name of a table.
func (db loadDatabase) eachAbout(table, sql string, do func(row []session.Value)) error {
	return db.Each(sql, []session.Value{session.String(table)}, func(row []session.Value) error {
		do(row)
		return nil
	})
}

// scan runs a statement that reads one flatfile table, and returns what it read.
func (db loadDatabase) scan(sql string, each func([]session.Value) error, arguments ...session.Value) (session.Tally, error) {
	if err := db.cancelled(); err != nil {
		return session.Tally{}, err
	}
	db.TakeReads()
	err := db.Each(sql, arguments, each)
	reads := db.TakeReads()
	if len(reads) == 0 {
		return session.Tally{}, err
	}
	return reads[0].Tally, err
}

// transaction runs work, and commits it or undoes it. Foreign keys are enforced
// at the commit, unless work turns them off; afterwards they are as they were.
func (db loadDatabase) transaction(path string, work func() error) error {
	var enforced bool
	err := db.Each("PRAGMA foreign_keys", nil, func(row []session.Value) error {
		enforced = row[0].Int() != 0
		return nil
	})
	if err != nil {
		return err
	}
	defer func() {
		if db.InTransaction() {
			_ = db.Exec("ROLLBACK") // if this fails, the journal undoes it at the next open
		}
		db.EnforceForeignKeys(enforced)
	}()
	db.EnforceForeignKeys(true)
	// The page size takes effect only in a database that is still empty.
	if err := db.execAll("PRAGMA page_size = 16384", "BEGIN IMMEDIATE", "PRAGMA defer_foreign_keys = ON"); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if err := work(); err != nil {
		return err
	}
	return db.execAll("COMMIT")
}

// statementCache prepares each statement once.
type statementCache struct {
	db       loadDatabase
	prepared map[string]*session.Stmt
}

func newStatementCache(db loadDatabase) *statementCache {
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
