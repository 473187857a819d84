package picture

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"path/filepath"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

var (
	//go:embed page.html
	layout string
	//go:embed run.html
	runLayout string
	//go:embed page.css
	styles string
	//go:embed page.js
	script string
)

const maxSourceLines = 20_000 // of one file

// A page is a report as the template reads it.
type page struct {
	*Report
	Sections []section
	Notices  []notice
	Listings []listing
	Proofs   *proofData
	Legend   string
	Styles   template.CSS
	Script   template.JS

	model  *reading.Model
	stated map[string]statement.Claim
}

type notice struct {
	Source  link
	Message string
}

type listing struct {
	name, Name string
	Lines      []string
	Omitted    int
}

// A link names a line of source. It has a target if the page has that line.
type link struct {
	Text   string `json:"text"`
	Target string `json:"target"`
}

// Page returns a web page that needs no other file.
func (r *Report) Page(ctx context.Context) (*bytes.Buffer, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"add":        func(a, b int) int { return a + b },
		"sub":        func(a, b int) int { return a - b },
		"odd":        func(n int) bool { return n%2 == 1 },
		"join":       strings.Join,
		"splitAfter": strings.SplitAfter,
		"count":      screen.Count[int],
	}).Parse(layout)
	if err == nil {
		_, err = t.Parse(runLayout)
	}
	if err != nil {
		return nil, err
	}
	p := &page{Report: r, Styles: template.CSS(styles), Script: template.JS(script), model: r.model(), stated: map[string]statement.Claim{}}
	for _, s := range r.Sources {
		text, err := s.LaxText()
		if err != nil {
			return nil, err
		}
		lines := strings.Split(strings.TrimSuffix(strings.ToValidUTF8(text, "\uFFFD"), "\n"), "\n")
		kept := min(len(lines), maxSourceLines)
		p.Listings = append(p.Listings, listing{s.Name, filepath.Base(s.Name), lines[:kept], len(lines) - kept})
	}
	for _, w := range r.Warnings {
		p.Notices = append(p.Notices, notice{p.link(w.Pos), w.Message})
	}
	for _, c := range r.File.Claims {
		p.stated[c.Name] = c
	}
	for _, c := range r.Claims {
		p.Sections = append(p.Sections, p.section(ctx, c))
	}
	if r.Outline != nil {
		p.Proofs, p.Legend = p.proofs(), p.stateLegend()
	}
	var out bytes.Buffer
	return &out, t.Execute(&out, p)
}

func (p *page) link(at syntax.Pos) link {
	for i, l := range p.Listings {
		if l.name == at.File && at.Line > 0 && at.Line <= len(l.Lines) {
			return link{reading.Place(at), fmt.Sprintf("#file%d-%d", i, at.Line)}
		}
	}
	if at.Line == 0 || at.File == "" {
		return link{}
	}
	return link{Text: reading.Place(at)}
}

// briefLink leaves out the name of the page's own file.
func (p *page) briefLink(at syntax.Pos) link {
	l := p.link(at)
	if at.File == p.File.Name && l.Text != "" {
		l.Text = fmt.Sprint("line ", at.Line)
	}
	return l
}
