package session

import "github.com/flatsift/flatsift/vtab/internal/schema"

// DeclaredColumn is a column of a Schema, with its type in full.
type DeclaredColumn = schema.Column

// Origins returns, for each column of the result, the flatfile column that it is,
// or nil. In a compound statement, the other parts may give values of other types.
func (st *Statement) Origins() []*DeclaredColumn {
	origins := make([]*DeclaredColumn, len(st.Columns()))
	for i := range origins {
		tableName, name := st.written.Origin(i)
		for _, t := range st.session.tables.Tables() {
			if t.Name() != tableName {
				continue
			}
			if place := t.Schema().Index(name); place >= 0 {
				origins[i] = &t.Schema().Columns[place]
			}
		}
	}
	return origins
}
