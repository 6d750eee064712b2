package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts and docs")

// TestMain puts the command on the PATH of all the tests.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"flatsift": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "../../testdata/script", UpdateScripts: *update,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "write": write},
	})
}

// exits runs a program, and expects the exit code that comes before it.
func exits(ts *testscript.TestScript, _ bool, arguments []string) {
	code := 0
	if failure, ok := errors.AsType[*exec.ExitError](ts.Exec(arguments[1], arguments[2:]...)); ok {
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != arguments[0] {
		ts.Fatalf("the exit code is %d, not %s", code, arguments[0])
	}
}

// write makes a file of text in which Go's escapes stand for bytes.
func write(ts *testscript.TestScript, _ bool, arguments []string) {
	content, err := strconv.Unquote(`"` + strings.ReplaceAll(arguments[1], `"`, `\"`) + `"`)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(arguments[0]), []byte(content), 0o600))
}
