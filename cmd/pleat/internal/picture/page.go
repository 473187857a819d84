package picture

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"path/filepath"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform/statement"
)

var (
	//go:embed page.html
	layout string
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
	Styles   template.CSS
	Script   template.JS
}

type section struct {
	Claim
	Statement string
	Source    link
	Values    []string
	Table     *table
	HasProof  bool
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
func (r *Report) Page() (*bytes.Buffer, error) {
	t, err := template.New("page").Funcs(template.FuncMap{
		"add":   func(a, b int) int { return a + b },
		"odd":   func(n int) bool { return n%2 == 1 },
		"join":  strings.Join,
		"count": screen.Count[int],
	}).Parse(layout)
	if err != nil {
		return nil, err
	}
	p := &page{Report: r, Styles: template.CSS(styles), Script: template.JS(script)}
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
	stated := map[string]statement.Claim{}
	for _, c := range r.File.Claims {
		stated[c.Name] = c
	}
	for _, c := range r.Claims {
		p.Sections = append(p.Sections, p.section(c, stated[c.Name]))
	}
	if r.Outline != nil {
		p.Proofs = p.proofs()
	}
	var out bytes.Buffer
	return &out, t.Execute(&out, p)
}

func (p *page) section(c Claim, stated statement.Claim) section {
	s := section{Claim: c, Source: p.link(stated.Pos), HasProof: p.Outline != nil && len(p.Outline.Conclusions[c.Name]) > 0}
	if stated.Term != nil {
		style := p.style()
		style.Names = stated.Names
		s.Statement = style.Format(stated.Term)
	}
	if len(c.Run.States) > 0 {
		s.Table = p.table(c.Run)
	} else {
		s.Values = show.Equations(p.File.Ops, c.Bindings)
	}
	return s
}

func (p *page) link(at syntax.Pos) link {
	for i, l := range p.Listings {
		if l.name == at.File && at.Line > 0 && at.Line <= len(l.Lines) {
			return link{place(at), fmt.Sprintf("#file%d-%d", i, at.Line)}
		}
	}
	if at.Line == 0 || at.File == "" {
		return link{}
	}
	return link{Text: place(at)}
}
