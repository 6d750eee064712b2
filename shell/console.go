package shell

import (
	"fmt"
	"os"
	"strings"

	"github.com/mattn/go-runewidth"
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
	_, _ = fmt.Fprintln(c, style.Paint(c.color && style != "", wrap(visible, c.width(), "")))
}

// wrap breaks lines that are longer than width at spaces, unless width is 0, and
// indents what it moves down.
func wrap(text string, width int, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		column := 0
		for word := range strings.SplitAfterSeq(line, " ") {
			size := runewidth.StringWidth(strings.TrimSpace(word))
			if width > 0 && column > len(indent) && column+size > width {
				kept := strings.TrimSuffix(b.String(), " ")
				b.Reset()
				b.WriteString(kept + "\n" + indent)
				column = len(indent)
			}
			b.WriteString(word)
			column += runewidth.StringWidth(word)
		}
	}
	return b.String()
}

func (c *console) complain(err error) { c.say(render.Red, "flatsift: "+err.Error()) }

// guarded keeps the formats that do not escape their text from driving a terminal.
type guarded struct{ *console }

func (g guarded) Write(p []byte) (int, error) {
	_, err := g.console.Write(render.AppendVisible(nil, p, "\n\t"))
	return len(p), err
}
