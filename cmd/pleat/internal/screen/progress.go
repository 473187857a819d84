package screen

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	terminal "golang.org/x/term"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// A Progress is a line of a terminal that is rewritten while work goes on.
type Progress struct {
	terminal io.Writer
	width    int
	started  time.Time
	drawn    time.Time // last, by States
	shown    bool
	blocked  bool // the cursor is after some output, which the line would erase
}

// NewProgress starts a line on standard error.
func NewProgress() *Progress {
	p := &Progress{terminal: os.Stderr, started: time.Now()}
	if width, _, err := terminal.GetSize(int(os.Stderr.Fd())); err == nil {
		p.width = cmp.Or(width, 80)
	}
	return p
}

// Visible reports whether there is a terminal to show the line on.
func (p *Progress) Visible() bool { return p.width > 0 }

// Tables shows the largest tables of a query.
func (p *Progress) Tables(largest []engine.Table) {
	elapsed := time.Since(p.started)
	if elapsed < time.Second || p.blocked {
		return
	}
	text := fmt.Sprintf("running for %v", elapsed.Round(time.Second))
	for _, t := range largest {
		text += fmt.Sprintf("; %s: %d subgoals, %d answers", syntax.Format(t.Predicate.Indicator()), t.Subgoals, t.Answers)
	}
	p.show(text)
}

// States is told of every round of an exploration, and shows a few a second.
func (p *Progress) States(now systems.Progress) {
	elapsed := time.Since(p.started)
	if elapsed < time.Second || p.blocked || time.Since(p.drawn) < 200*time.Millisecond {
		return
	}
	p.drawn = time.Now()
	if now.Walks > 0 {
		p.show(fmt.Sprintf("%s, %s, %.0f a second", Count(now.Walks, "walk"), Count(now.Steps, "step"), float64(now.Steps)/elapsed.Seconds()))
		return
	}
	p.show(fmt.Sprintf("%s, %.0f a second, depth %d, %d MB", Count(now.States, "state"), float64(now.States)/elapsed.Seconds(), now.Depth, now.Bytes>>20))
}

// Functions shows how many have their verdicts, and which one is awaited.
func (p *Progress) Functions(decided, all int, next string) {
	if elapsed := time.Since(p.started); elapsed >= time.Second && p.Visible() {
		p.show(fmt.Sprintf("%d of %s in %v; now %s", decided, Count(all, "function"), elapsed.Round(time.Second), Printable(next)))
	}
}

func (p *Progress) show(text string) {
	fmt.Fprintf(p.terminal, "\r%.*s\x1b[K", p.width-1, text)
	p.shown = true
}

// Clear takes the line away.
func (p *Progress) Clear() {
	if p.shown {
		fmt.Fprint(p.terminal, "\r\x1b[K")
		p.shown = false
	}
}

// Above returns a writer to the same terminal that first takes the line away.
// Several workers may use it at once.
func (p *Progress) Above(w io.Writer) io.Writer {
	var turn sync.Mutex
	return WriterFunc(func(text []byte) (int, error) {
		turn.Lock()
		defer turn.Unlock()
		p.Clear()
		if len(text) > 0 {
			p.blocked = text[len(text)-1] != '\n'
		}
		return w.Write(text)
	})
}

// A WriterFunc is a function that serves as a writer.
type WriterFunc func([]byte) (int, error)

func (f WriterFunc) Write(text []byte) (int, error) { return f(text) }
