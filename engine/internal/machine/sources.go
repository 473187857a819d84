package machine

import (
	"math"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
)

// An origin is where clauses came from: the file that their positions name, and
// the source whose replacement removes them. Either may be "".
type origin struct{ file, source string }

// libraryFile is the file of the library's clauses. Its origin is there from the start,
// since replicas must number origins alike, and each loads the library as it needs it.
const libraryFile = "library"

// provenance is what a program knows of where its clauses came from.
type provenance struct {
	origins  []origin
	source   string // that is being loaded
	asserted uint16 // the origin of the clauses that are asserted meanwhile
	latest   uint16 // the origin that was last looked up
	inUse    int    // how many origins were left when they were last swept
}

func (p *Program) posOf(pr *pred, id int) syntax.Pos {
	info := pr.clauses.info.At(id)
	return syntax.Pos{File: p.origins[info.origin].file, Line: int(info.line), Column: int(info.column)}
}

func (p *Program) infoAt(pos syntax.Pos) clauseInfo {
	return clauseInfo{line: uint32(pos.Line), column: uint32(pos.Column), origin: p.originOf(origin{pos.File, p.source})}
}

func (p *Program) originOf(o origin) uint16 {
	if p.origins[p.latest] == o {
		return p.latest
	}
	i := slices.Index(p.origins, o)
	if i < 0 && len(p.origins) > math.MaxUint16 {
		throw(resourceError("source_files"))
	} else if i < 0 {
		i, p.origins = len(p.origins), append(p.origins, o)
	}
	p.latest = uint16(i)
	return p.latest
}

// sweepOrigins forgets those that no clause has, once enough may be unused. It
// renumbers the rest, so it is only for a commit that no log describes.
func (p *Program) sweepOrigins() {
	if len(p.origins) < min(2*p.inUse+64, math.MaxUint16) {
		return
	}
	kept, numbers := newProvenance().origins, map[uint16]uint16{0: 0, 1: 1}
	renumber := func(origin *uint16) {
		if _, seen := numbers[*origin]; !seen {
			numbers[*origin], kept = uint16(len(kept)), append(kept, p.origins[*origin])
		}
		*origin = numbers[*origin]
	}
	renumber(&p.asserted)
	for _, pr := range p.preds {
		for id := range pr.clauses.len() {
			renumber(&pr.clauses.info.At(id).origin)
		}
	}
	p.origins, p.latest, p.inUse = kept, 0, len(kept)
}

// SetSource names the source to which the clauses and declarations belong that are made
// from now on, by directives too. Those of the source "" are never replaced.
func (m *Machine) SetSource(name string) error {
	if name == m.source {
		return nil
	}
	return m.protect(func() { m.source, m.asserted = name, m.originOf(origin{source: name}) })
}

// Forget removes the clauses and the declarations of some sources, and all tables.
// A predicate stays dynamic if it has clauses left.
func (m *Machine) Forget(sources []string) error {
	forgotten := func(source string) bool { return source != "" && slices.Contains(sources, source) }
	gone := make([]bool, len(m.origins))
	for i, o := range m.origins {
		gone[i] = forgotten(o.source)
	}
	return m.protect(func() {
		m.abolishTables()
		for _, p := range m.preds {
			m.forgetClauses(p, gone)
			if slices.ContainsFunc(p.declarers, forgotten) {
				m.reshape(p)
				m.setDefinition(p, p.without(forgotten))
			}
		}
		m.forgetAllCode()
	})
}

func (m *Machine) forgetClauses(p *pred, gone []bool) {
	s, before := &p.clauses, p.clauses.erased
	for id, info := range s.info.Slice() {
		if info.erased == 0 && gone[info.origin] {
			m.reshape(p)
			m.markErased(p, id)
		}
	}
	if s.erased != before {
		m.sweep(p)
	}
}

// without returns what is left of p's definition once some sources are forgotten.
func (p *pred) without(forgotten func(source string) bool) definition {
	d := p.definition()
	d.declarers = slices.DeleteFunc(slices.Clone(d.declarers), forgotten)
	if len(d.declarers) == 0 {
		dynamic := d.dynamic && p.clauses.alive() > 0
		return definition{declarations: declarations{dynamic: dynamic, declared: dynamic}}
	}
	if forgotten(d.declarer) {
		d.tabled, d.tableOptions = false, tableOptions{}
	}
	return d
}

func newProvenance() provenance { return provenance{origins: []origin{{}, {file: libraryFile}}} }
