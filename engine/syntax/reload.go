package syntax

import (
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
	c.loaded, c.opened, c.sources = slices.Clone(o.loaded), maps.Clone(o.opened), maps.Clone(o.sources)
	c.loads, c.space = slices.Clone(o.loads), o.space.clone()
	if o.main != nil {
		c.main = c.space.modules[o.main.name]
	}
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
	source := identity(name)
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
	o.loaded = slices.DeleteFunc(o.loaded, func(path string) bool { return slices.Contains(units, identity(path)) })
	for _, unit := range units {
		delete(o.sources, unit)
		o.space.forget(unit)
	}
	return units
}

func (o *Ops) noteLoad(by, path string) {
	if l := (load{by, identity(path)}); !slices.Contains(o.loads, l) {
		o.loads = append(o.loads, l)
	}
}

func (s namespace) clone() namespace {
	s.modules, s.byFile, s.homes = maps.Clone(s.modules), maps.Clone(s.byFile), maps.Clone(s.homes)
	for name, m := range s.modules {
		s.modules[name] = &module{name, maps.Clone(m.exports), slices.Clone(m.operators), maps.Clone(m.imports), slices.Clone(m.libraries)}
	}
	for file, m := range s.byFile {
		s.byFile[file] = s.modules[m.name]
	}
	for f, h := range s.homes {
		copied := *h
		s.homes[f] = &copied
	}
	s.order, s.merged, s.rules, s.sites = slices.Clone(s.order), slices.Clone(s.merged), slices.Clone(s.rules), slices.Clone(s.sites)
	s.metas, s.first = maps.Clone(s.metas), maps.Clone(s.first)
	return s
}

func (s *namespace) forget(unit string) {
	if m := s.byFile[unit]; m != nil && m.name != User {
		delete(s.modules, m.name)
	}
	delete(s.byFile, unit)
	maps.DeleteFunc(s.homes, func(_ term.Functor, h *home) bool { return h.unit != nil && identity(h.unit.path) == unit })
	s.order = slices.DeleteFunc(s.order, func(f term.Functor) bool { return s.homes[f] == nil })
	s.rules = slices.DeleteFunc(s.rules, func(r rule) bool { return identity(r.pos.File) == unit })
	s.scanned, s.sites = 0, nil
	clear(s.first)
}
