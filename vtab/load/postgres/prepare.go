package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flatsift/flatsift/vtab/internal/schema"
	"github.com/flatsift/flatsift/vtab/internal/value"
	"github.com/flatsift/flatsift/vtab/load"
)

// Prepare also makes the table of rejects and the log.
func (d *destination) Prepare(p load.Preparation) (load.Table, error) {
	d.loadedAt = p.LoadedAt
	if err := d.prepareLog(); err != nil {
		return load.Table{}, err
	}
	if err := d.prepareRejects(p.Empty); err != nil {
		return load.Table{}, err
	}
	if d.table.exists && (p.Empty || p.Recreate) {
		if err := d.empty(); err != nil {
			return load.Table{}, err
		}
	}
	if d.table.exists && !p.Recreate {
		return d.describeTable(d.table.tableName)
	}
	d.madeByLoad = true
	if err := d.define(p.Schema); err != nil {
		return load.Table{}, err
	}
	description, err := d.describeTable(d.table.tableName)
	if err != nil {
		return load.Table{}, err
	}
	for _, c := range p.Schema.Columns {
		d.table.column(c.Name).zoneOpen = hasOpenZone(c)
	}
	return description, nil
}

// hasOpenZone reports whether a column's declaration leaves it to the values whether they have a zone.
func hasOpenZone(c schema.Column) bool {
	return (c.Class == value.Time || c.Class == value.DateTime) && !c.WithTimeZone
}

// childrenQuery gives statements that drop and restore the foreign keys by which other tables refer to one.
const childrenQuery = `
	SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
		format('ALTER TABLE %1$s ADD CONSTRAINT %2$I %3$s; COMMENT ON CONSTRAINT %2$I ON %1$s IS %4$L',
			conrelid::regclass, conname, pg_get_constraintdef(oid), obj_description(oid, 'pg_constraint'))
	FROM pg_constraint WHERE confrelid = $1 AND conrelid <> confrelid AND conparentid = 0`

// empty deletes the table's rows. The foreign keys that refer to it are set aside
// until Verify, since their ON DELETE actions would change the rows of other tables.
func (d *destination) empty() error {
	children, err := d.db.query(childrenQuery, d.table.oid)
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := d.db.exec(child[0]); err != nil {
			return fmt.Errorf("--replace must set aside the foreign keys that refer to %s: %w", d.description.Name, err)
		}
		d.restoreChildren = append(d.restoreChildren, child[1])
	}
	allowed, err := d.db.list("SELECT has_table_privilege($1::oid, 'TRUNCATE')", d.table.oid)
	if err != nil {
		return err
	}
	// TRUNCATE is quicker and leaves no dead rows, but passes by triggers and policies.
	if allowed[0] == "t" && !d.table.hasTriggers && !d.table.rowSecurity {
		return d.db.exec("TRUNCATE " + d.table.sql())
	}
	return d.db.exec("DELETE FROM " + d.table.sql())
}

// ownConstraint is the comment that tells the constraints which a load made from those that a user added.
const ownConstraint = "from the schema of a flatsift load"

// define gives the table the columns and constraints of a schema. One that exists
// is empty, and is altered, so that it keeps its grants, views, indexes and triggers.
func (d *destination) define(s *schema.Schema) error {
	alter := "ALTER TABLE " + d.table.sql() + " "
	statements := []string{"CREATE TABLE " + d.table.sql() + " ()"}
	if d.table.exists {
		const query = `SELECT $1 || 'DROP CONSTRAINT ' || quote_ident(conname) FROM pg_constraint
			WHERE conrelid = $2 AND obj_description(oid, 'pg_constraint') = $3 ORDER BY contype <> 'f'`
		var err error
		statements, err = d.db.list(query, alter, d.table.oid, ownConstraint)
		if err != nil {
			return err
		}
	}
	for _, old := range d.table.columns {
		if !slices.ContainsFunc(s.Columns, func(c schema.Column) bool { return c.Name == old.name }) {
			statements = append(statements, alter+"DROP COLUMN "+quoteName(old.name))
		}
	}
	var changes []string
	for _, c := range s.Columns {
		if err := checkLength(c.Name); err != nil {
			return err
		}
		changes = append(changes, columnChanges(c, d.table.column(c.Name))...)
	}
	if err := d.db.exec(append(statements, alter+strings.Join(changes, ", "))...); err != nil {
		return err
	}
	return d.addConstraints(s)
}

// columnChanges returns the clauses of ALTER TABLE that make a column out of the old one, which may be nil.
func columnChanges(c schema.Column, old *column) []string {
	declared, name := typeOf(c), quoteName(c.Name)
	if old == nil {
		clause := "ADD COLUMN " + name + " " + declared
		if c.NotNull {
			clause += " NOT NULL"
		}
		if c.Default != nil {
			clause += " DEFAULT " + defaultOf(c)
		}
		return []string{clause}
	}
	alter := "ALTER COLUMN " + name + " "
	changes := []string{alter + "DROP DEFAULT"}
	// A view keeps a column's type from changing, so it stays one that its values chose.
	wasChosen := (hasOpenZone(c) || c.Fractions) && old.declared == otherType[declared]
	if old.declared != declared && !wasChosen {
		changes = append(changes, alter+"TYPE "+declared+" USING NULL")
	}
	if c.NotNull {
		changes = append(changes, alter+"SET NOT NULL")
	} else if old.notNull {
		changes = append(changes, alter+"DROP NOT NULL")
	}
	if c.Default != nil {
		changes = append(changes, alter+"SET DEFAULT "+defaultOf(c))
	}
	return changes
}

func defaultOf(c schema.Column) string {
	if c.Default.Value.IsNumber() {
		return quoteText(c.Default.SQL) // as text, 1 also suits a boolean
	}
	return quoteText(c.Default.Value.String())
}

// otherType gives the type to which a value may change a column that a load made.
var otherType = map[string]string{
	typeBigint:    typeNumeric,
	typeTime:      typeTimeTZ,
	typeTimeTZ:    typeTime,
	typeTimestamp: typeTimestampTZ, typeTimestampTZ: typeTimestamp,
}

// typeOf returns the type that holds a column's values, as the server spells it.
func typeOf(c schema.Column) string {
	switch c.Class {
	case value.Integer:
		return integerType(c)
	case value.Real:
		return typeDouble
	case value.Decimal, value.Money:
		const mostDigits = 1000
		if c.Size == 0 || c.Size > mostDigits {
			return typeNumeric
		}
		return fmt.Sprintf("numeric(%d,%d)", c.Size, c.Scale)
	case value.Boolean:
		return typeBoolean
	case value.Date:
		return typeDate
	case value.Time, value.DateTime:
		declared := typeTimestamp
		if c.Class == value.Time {
			declared = typeTime
		}
		if c.WithTimeZone {
			return otherType[declared]
		}
		return declared
	default:
		return textType(c)
	}
}

// integerType gives bigint for INTEGER, since a flatfile table's takes 64 bits.
func integerType(c schema.Column) string {
	switch {
	case c.Range == nil:
		return typeBigint
	case c.Fractions:
		return typeNumeric
	case c.Range.Max < 1<<15:
		return typeSmallint
	}
	return typeInteger
}

func textType(c schema.Column) string {
	const longestVarchar = 10 << 20
	switch {
	case c.Syntax == value.UUID:
		return typeUUID
	case c.Syntax == value.JSON:
		return typeJSONB
	case c.Size > 0 && c.Size <= longestVarchar: // also for CHAR, which the server would pad
		return fmt.Sprintf("%s(%d)", typeVarchar, c.Size)
	}
	return typeText
}
