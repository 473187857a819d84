package picture

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

// These are in pixels. page.css and run.html agree with them.
const (
	letterWidth = 7
	nameWidth   = 6 // of a letter in the name of a line
	captionRow  = 14
	boxHeight   = 22 // with the space under it
	eventGap    = 18
	arrowGap    = 3   // above a box, which would hide a flat arrow's head
	panelHeight = 840 // fits a sheet of paper
	numberWidth = 26
	looseLines  = 170 // how far apart lines are where there is room
)

// A chart is a sequence laid out. Places across are in percent, so that the lines move closer
// on a phone or on paper while the text keeps its size. Places down are in pixels.
type chart struct {
	Lines              []line
	Panels             []panel
	Left, Right        int // margins, for what reaches beyond the outer lines
	MinWidth, MaxWidth int
	Notes              []string
}

type line struct {
	Name string
	X    float64
}

// A panel is a stretch of a chart, with the names of the lines above it. No page break falls within one.
type panel struct {
	Top, Bottom int
	Boxes       []box
	Arrows      []arrow
}

type box struct {
	Number    int
	Action    string
	X         float64
	Y, Half   int       // its top, and half its width
	Partners  []float64 // the other lines that it involves
	Captions  []caption
	Delay     bool
	LoopStart bool
	Loop      bool

	top, bottom int // with its captions
}

type caption struct {
	Text, Kind string
	Y          int // from the top of its box
}

type arrow struct {
	X1, X2 float64
	Y1, Y2 int
	Ends   bool // in this panel
}

func (s *sequence) chart() *chart {
	if s == nil {
		return nil
	}
	c := &chart{Notes: s.notes, Panels: []panel{{}}}
	pitch, gaps := 4*letterWidth, len(s.lines)-1 // the pitch is the least distance between lines
	for i, name := range s.lines {
		c.Lines = append(c.Lines, line{shorten(name), float64(i*1000/gaps) / 10})
		pitch = max(pitch, screen.Columns(shorten(name))*nameWidth+4)
	}
	c.Left, c.Right = half(c.Lines[0].Name), half(c.Lines[gaps].Name)
	var boxes []box
	for i, e := range s.events {
		p := &c.Panels[len(c.Panels)-1]
		b := boxOf(e, p.Bottom+eventGap)
		b.LoopStart = e.loop && (i == 0 || !s.events[i-1].loop)
		for k, name := range e.lines {
			if x := c.Lines[slices.Index(s.lines, name)].X; k == 0 {
				b.X = x
			} else {
				b.Partners = append(b.Partners, x)
			}
		}
		reach, room := b.Half, int(b.X)*pitch*gaps/100
		for _, caption := range b.Captions {
			reach = max(reach, half(caption.Text))
		}
		c.Left, c.Right = max(c.Left, reach-room), max(c.Right, reach-(pitch*gaps-room))
		if b.bottom-p.Top > panelHeight {
			c.Panels = append(c.Panels, panel{Top: p.Bottom})
			p = &c.Panels[len(c.Panels)-1]
		}
		boxes, p.Boxes, p.Bottom = append(boxes, b), append(p.Boxes, b), b.bottom
		for _, sender := range slices.Compact(e.senders) {
			c.addArrow(arrow{X1: boxes[sender].X, Y1: boxes[sender].bottom, X2: b.X, Y2: b.top - arrowGap})
		}
	}
	c.Left += numberWidth
	c.MinWidth, c.MaxWidth = c.Left+c.Right+gaps*pitch, c.Left+c.Right+gaps*max(pitch, looseLines)
	return c
}

func shorten(text string) string { return reading.Cell{text}.Cut(maxCaption).String() }

func half(text string) int { return screen.Columns(text)*letterWidth/2 + 4 }

// boxOf stacks an event's box and captions, from a height downwards. It is midway between the lines.
func boxOf(e event, top int) box {
	b := box{Number: e.number, Action: shorten(cmp.Or(e.action, "step")), X: 50, Delay: e.lines == nil, Loop: e.loop, top: top}
	y := -min(len(e.takes), maxCaptionRows) * captionRow
	b.Y, b.Half = top-y, half(b.Action)
	add := func(kind string, texts []string) {
		if more := len(texts) - maxCaptionRows + 1; more > 1 {
			texts = append(slices.Clip(texts[:maxCaptionRows-1]), fmt.Sprintf("and %d more", more))
		}
		for _, text := range texts {
			b.Captions, y = append(b.Captions, caption{shorten(text), kind, y}), y+captionRow
		}
	}
	add("message", e.takes)
	y += boxHeight
	add("change", e.changes)
	add("message", e.sends)
	b.bottom = b.Y + y
	return b
}

// addArrow gives each panel its piece of an arrow that ends in the last one.
func (c *chart) addArrow(a arrow) {
	at := func(y int) float64 { return a.X1 + (a.X2-a.X1)*float64(y-a.Y1)/float64(a.Y2-a.Y1) }
	for i := range c.Panels {
		p := &c.Panels[i]
		if from, to := max(a.Y1, p.Top), min(a.Y2, p.Bottom); from < to {
			p.Arrows = append(p.Arrows, arrow{at(from), at(to), from, to, to == a.Y2})
		}
	}
}
