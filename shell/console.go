package shell

import (
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/flatsift/flatsift/shell/internal/render"
)

// console is standard output or standard error.
type console struct {
	file     *os.File
	terminal bool
	color    bool
	activity *activity
}

func newConsole(file *os.File, a *activity) *console {
	terminal := isTerminal(file)
	return &console{file, terminal, terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", a}
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// Write takes the progress bar off a terminal first.
func (c *console) Write(p []byte) (int, error) {
	if c.terminal {
		c.activity.hideProgress()
	}
	return c.file.Write(p)
}

// width returns the columns of a terminal, or 0 if this is none.
func (c *console) width() int {
	if !c.terminal {
		return 0
	}
	if width, _, err := term.GetSize(int(c.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// say writes a message, which may hold users' text. There is nowhere to report
// that it could not.
func (c *console) say(style render.Style, message string) {
	visible := string(render.AppendVisible(nil, []byte(message), "\n"))
	_, _ = fmt.Fprintln(c, style.Paint(c.color && style != "", render.Wrap(visible, c.width(), "")))
}

func (c *console) complain(err error) { c.say(render.Red, "flatsift: "+err.Error()) }

// escapingWriter escapes control characters. It keeps the formats that do not escape
// their text from driving a terminal.
type escapingWriter struct{ *console }

func (w escapingWriter) Write(p []byte) (int, error) {
	_, err := w.console.Write(render.AppendVisible(nil, p, "\n\t"))
	return len(p), err
}
