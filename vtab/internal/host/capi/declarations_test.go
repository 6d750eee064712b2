//go:build cgo

package capi

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// compile builds a C program, and returns its path and the compiler's messages.
func compile(t *testing.T, source string) (program string, messages []byte, err error) {
	t.Helper()
	program = filepath.Join(t.TempDir(), "program")
	compiler := exec.CommandContext(t.Context(), "cc", "-I.", "-o", program, "-xc", "-")
	compiler.Stdin = strings.NewReader("#include <stddef.h>\n#include <stdio.h>\n" + source)
	messages, err = compiler.CombinedOutput()
	return program, messages, err
}

func outputOf(t *testing.T, source string) string {
	t.Helper()
	program, messages, err := compile(t, source)
	if err != nil {
		t.Fatalf("%v\n%s", err, messages)
	}
	output, err := exec.CommandContext(t.Context(), program).Output()
	if err != nil {
		t.Fatal(err)
	}
	return string(output)
}

// layoutPrinter returns a main function that prints each constant of sqlite.h,
// and the place and size of each field.
func layoutPrinter(t *testing.T) string {
	t.Helper()
	header, err := os.ReadFile("sqlite.h")
	if err != nil {
		t.Fatal(err)
	}
	var facts []string
	for _, constant := range regexp.MustCompile(`#define (SQLITE_\w+)`).FindAllStringSubmatch(string(header), -1) {
		facts = append(facts, constant[1])
	}
	fieldName := regexp.MustCompile(`(\w+)(?:;|\)\()`)
	for _, found := range regexp.MustCompile(`(struct \w+) \{([^}]*)\}`).FindAllStringSubmatch(string(header), -1) {
		name := found[1]
		if name != "struct sqlite3_module" { // later versions of it are longer
			facts = append(facts, "sizeof("+name+")")
		}
		for _, field := range fieldName.FindAllStringSubmatch(found[2], -1) {
			facts = append(facts, fmt.Sprintf("offsetof(%s, %s)", name, field[1]), fmt.Sprintf("sizeof(((%s *)0)->%s)", name, field[1]))
		}
	}
	var body strings.Builder
	for _, fact := range facts {
		fmt.Fprintf(&body, "printf(\"%[1]s = %%lld\\n\", (long long)%[1]s);\n", fact)
	}
	return "int main(void) {\n" + body.String() + "}\n"
}

// routineChecks compiles only if each of routines.h has its slot and its type.
const routineChecks = `
#define POINTER(slot, result, name, ...) \
  _Static_assert(offsetof(sqlite3_api_routines, name) == slot * sizeof(void *), "slot of " #name); \
  _Static_assert(_Generic(((sqlite3_api_routines *)0)->name, result (*)(__VA_ARGS__): 1, default: 0), "type of " #name);
#define ROUTINE(slot, result, name, arguments, ...) POINTER(slot, result, name, __VA_ARGS__)
#include "routines.h"
`

func TestDeclarationsMatchSQLite(t *testing.T) {
	const official = "#define SQLITE_CORE\n#include <sqlite3ext.h>\n"
	if _, _, err := compile(t, official+"int main(void) { return sizeof &sqlite3_vtab_in_next; }"); err != nil {
		t.Skip("needs the headers of SQLite 3.38 or later")
	}
	printer := layoutPrinter(t)
	want := outputOf(t, official+routineChecks+printer)
	got := outputOf(t, "#include \"sqlite.h\"\n"+printer)
	if got != want || !strings.Contains(got, "colUsed") {
		t.Errorf("sqlite.h has\n%s\nbut SQLite has\n%s", got, want)
	}
}
