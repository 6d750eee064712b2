//go:build cgo && systemsqlite

package vtab

import "github.com/flatsift/flatsift/vtab/internal/host/capi/systemdriver"

// With this build tag, the tests run on the system's SQLite through the binding
// of the loadable extension. helpers_test.go looks for the driver by its name.
func init() { systemdriver.Register("system", newExtension) }
