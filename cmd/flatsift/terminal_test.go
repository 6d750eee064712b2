//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is the command on a pseudo-terminal of 80 columns.
type terminal struct {
	*testing.T
	command *exec.Cmd
	file    *os.File

	mu     sync.Mutex
	output []byte
	seen   int // of output, without its escape sequences
}

// escapeSequence also matches one of which only the start has been read so far.
var escapeSequence = regexp.MustCompile(`\x1b\[[0-9;? ]*[A-Za-z]|\x1b(\[[0-9;? ]*)?$`)

// ready is expected before each new statement is typed. The prompt would not do,
// since it is drawn again after every key, and keys that come early can be lost.
// The editor turns bracketed paste on once, when it has the terminal.
const (
	ready            = "<ready>"
	bracketedPasteOn = "\x1b[?2004h"
)

func startTerminal(t *testing.T, home string, environment []string, arguments ...string) *terminal {
	t.Helper()
	c := exec.CommandContext(t.Context(), "flatsift", arguments...)
	c.Dir, c.Env = "../..", append(append(os.Environ(), "HOME="+home, "TERM=xterm", "NO_COLOR=", "INPUTRC="+os.DevNull), environment...)
	file, err := pty.StartWithSize(c, &pty.Winsize{Rows: 50, Cols: 80})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	term := &terminal{T: t, command: c, file: file}
	go func() {
		for buffer := make([]byte, 4096); ; {
			n, err := file.Read(buffer)
			term.mu.Lock()
			term.output = append(term.output, buffer[:n]...)
			term.mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	return term
}

func (t *terminal) all() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.output)
}

// expect waits for each text to appear, after the one before.
func (t *terminal) expect(texts ...string) {
	t.Helper()
	for _, text := range texts {
		for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(5 * time.Millisecond) {
			screen := escapeSequence.ReplaceAllString(strings.ReplaceAll(t.all(), bracketedPasteOn, ready), "")
			screen = screen[min(t.seen, len(screen)):]
			if i := strings.Index(screen, text); i >= 0 {
				t.seen += i + len(text)
				break
			}
			if time.Now().After(deadline) {
				t.Fatalf("%q did not appear in:\n%s", text, screen)
			}
		}
	}
}

// send types some keys, and expects what follows.
func (t *terminal) send(keys string, texts ...string) {
	t.Helper()
	if _, err := t.file.WriteString(keys); err != nil {
		t.Fatal(err)
	}
	t.expect(texts...)
}

func (t *terminal) leave() {
	t.Helper()
	t.send("\x04")
	if err := t.command.Wait(); err != nil {
		t.Error(err)
	}
}

func TestShellOnATerminal(t *testing.T) {
	home := t.TempDir()
	term := startTerminal(t, home, nil, "testdata/orders.txt")
	term.expect("delimiter '|'", "placed DATE", "WHERE _error IS NOT NULL;", ready)
	// At the bottom of a screen, the editor needs a free row below each of the input's.
	term.send("SELECT count(*)\r", "\v\vflatsift>")
	term.send("FROM orders;\r", "│        7 │", "read 2 bad rows in orders", ready)
	term.send("SELECT max(plac\t", "placed")
	term.send(") fro\t", "from")
	term.send(" 'testdata/orders.t\t", "testdata/orders.txt")
	term.send("' WHERE _error_k\t", "_error_kind")
	term.send(" IS NULL;\r", "│ 2024-03-21 ", ready)
	term.send("SELECT 'café' || '東京' AS s, hex('é') AS h;\r", "│ café東京 │ C3A9 │", ready)
	term.send("SELECT 1, nope;\r", "no such column: nope", "\n            ^", ready)
	term.send("\x1b[200~SELECT 40 +\r2;\x1b[201~", "2;")
	term.send("\r", " 42 │", ready)
	term.send("SELECT 'never run';", "never run")
	term.send("\x03", ready)
	term.send(".mode raw\r", ready)
	term.send("SELECT char(27) || '[2J';\r", `\x1b[2J`, ready)
	term.leave()
	if info, err := os.Stat(filepath.Join(home, ".flatsift_history")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is %v, %v", info, err)
	}

	term = startTerminal(t, home, []string{"NO_COLOR=1"})
	term.expect(ready)
	term.send("\x1b[A", "char(27)")
	term.send("\r", "1 row", ready)
	term.leave()
	if painted := regexp.MustCompile(`\x1b\[(1;)?3[0-7]m`).FindString(term.all()); painted != "" {
		t.Errorf("NO_COLOR is set, but the output has %q", painted)
	}
}

func writeRows(t *testing.T, rows int) string {
	t.Helper()
	var b strings.Builder
	b.WriteString("id,name,qty\n")
	for i := range rows {
		fmt.Fprintf(&b, "%d,name number %d,%s\n", i, i, []string{"many", "2"}[min((i+1)%500, 1)])
	}
	path := filepath.Join(t.TempDir(), "big.csv")
	if err := os.WriteFile(path, []byte(b.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestCtrlCCancelsALongScan(t *testing.T) {
	term := startTerminal(t, t.TempDir(), nil, writeRows(t, 200_000))
	term.expect(ready)
	term.send("SELECT max(length(randomblob(10000000 + id))) FROM big;\r", " rows, ", " bad, ", " left")
	term.send("\x03", "interrupted", ready)
	term.send("SELECT id, printf('%.200c', 'x') AS long FROM big;\r", "xxx… │", "200,000 rows (40 shown", ready)
	term.leave()
}

func TestEditingAndCompleting(t *testing.T) {
	data := "Order ID,OrderDate,Größe,Größer,long_name_one,long_name_two,long_name_three,last\n1,2024-01-02,a,b,c,d,e,the end\n"
	term := startTerminal(t, t.TempDir(), nil, "--data", data)
	term.expect(ready)
	term.send("SELECT * FROM data;\r", "│ Order ID │", "│ … │", "│ the end │", "see all with .mode line", ready)
	term.send("SELECT group_c\t", "group_concat(")
	term.send("ORDERD\t", "OrderDate")
	term.send(") || grö\t", "Größer")
	term.send("r\t", "|| Größer")
	term.send(" || \"order \t", `"Order ID"`)
	term.send(" AS v FROM data;\r", "│ 2024-01-02b1 │", ready)
	term.send("SELECT OrderDaet FROM data;\r", "did you mean OrderDate?", ready)

	const up = "\x1b[A"
	term.send("SELECT 4      *\r", "\v\vflatsift>")
	term.send("100000000;\r", " 400000000 │", ready)
	term.send(up, "100000000;")
	term.send(up+"+2", "+2")
	term.send("\r", " 200000004 │", ready)
	term.leave()
}
