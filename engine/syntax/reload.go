package syntax

import (
	"iter"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// Clone returns a copy of o. Reading with either leaves the other as it is.
func (o *Ops) Clone() *Ops {
	c := *o
	c.changed, c.outer = maps.Clone(o.changed), slices.Clone(o.outer)
	for i := range c.outer {
		c.outer[i].changed = maps.Clone(c.outer[i].changed)
	}
	c.loaded, c.opened, c.sources = slices.Clone(o.loaded), slices.Clone(o.opened), maps.Clone(o.sources)
	c.identities, c.loads, c.space = maps.Clone(o.identities), slices.Clone(o.loads), o.space.clone()
	return &c
}

// A load says that one file asked for another, by their identities. Nothing asks for a source that was given to [Read].
type load struct{ by, file string }

// Unit names the source or the loaded file whose clauses [Read] is yielding. An included
// file is part of the unit that includes it. All paths to one file give the same name.
func (o *Ops) Unit() string { return o.unit }

// Forget lets the source with the given name be read again, with the files that it has loaded
// and that no other source needs. It returns their names, as [Ops.Unit] gave them, or
// nothing if the source has not been read. The operators that they declared stay.
func (o *Ops) Forget(name string) (units []string) {
	source := o.identity(name)
	needed := map[string]bool{"": true}
	for grown := true; grown; {
		grown = false
		for _, l := range o.loads {
			if needed[l.by] && !needed[l.file] && l.file != source {
				needed[l.file], grown = true, true
			}
		}
	}
	for _, l := range o.loads {
		if !needed[l.file] && !slices.Contains(units, l.file) {
			units = append(units, l.file)
		}
	}
	o.loads = slices.DeleteFunc(o.loads, func(l load) bool { return !needed[l.by] || l == load{"", source} })
	o.loaded = slices.DeleteFunc(o.loaded, func(path string) bool { return slices.Contains(units, o.identity(path)) })
	o.opened = slices.DeleteFunc(o.opened, func(l load) bool { return !needed[l.by] && !needed[o.identity(l.file)] })
	maps.DeleteFunc(o.identities, func(_, id string) bool { return !needed[id] })
	for _, unit := range units {
		delete(o.sources, unit)
		o.space.forget(unit)
	}
	return units
}

func (o *Ops) noteLoad(by, path string) {
	if l := (load{by, o.identity(path)}); !slices.Contains(o.loads, l) {
		o.loads = append(o.loads, l)
	}
}

func (s namespace) clone() namespace {
	s.modules, s.byFile, s.homes = maps.Clone(s.modules), maps.Clone(s.byFile), maps.Clone(s.homes)
	s.imports, s.metas, s.merged = maps.Clone(s.imports), maps.Clone(s.metas), slices.Clone(s.merged)
	for name, m := range s.modules {
		s.modules[name] = module{m.declared, slices.Clone(m.exports), slices.Clone(m.operators), slices.Clone(m.libraries), m.host}
	}
	for p, origins := range s.imports {
		s.imports[p] = slices.Clone(origins)
	}
	return s
}

func (s *namespace) forget(unit string) {
	for name := range s.modules {
		s.update(name, func(m *module) {
			m.libraries = slices.DeleteFunc(m.libraries, func(l libraryImport) bool { return l.unit == unit })
			if name == s.byFile[unit] {
				m.declared, m.exports, m.operators = false, nil, nil
			}
		})
	}
	for p, origins := range s.imports {
		if s.imports[p] = slices.DeleteFunc(origins, func(o origin) bool { return o.unit == unit }); len(s.imports[p]) == 0 {
			delete(s.imports, p)
		}
	}
	delete(s.byFile, unit)
	s.merged = nil // they have been reported
	maps.DeleteFunc(s.homes, func(_ Predicate, h home) bool { return h.unit == unit })
	maps.DeleteFunc(s.metas, func(_ Predicate, m meta) bool { return m.unit == unit })
	s.forgetEmptyModules()
}

// forgetEmptyModules removes those of which no text says anything any more.
func (s *namespace) forgetEmptyModules() {
	used := map[term.Atom]bool{User: true}
	for _, predicates := range []iter.Seq[Predicate]{maps.Keys(s.homes), maps.Keys(s.imports), maps.Keys(s.metas)} {
		for p := range predicates {
			used[p.Module] = true
		}
	}
	maps.DeleteFunc(s.modules, func(name term.Atom, m module) bool { return !used[name] && !m.declared && len(m.libraries) == 0 })
}
