package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// An entry is a goal with which Prolog starts on a claim: a side of a theorem, init,
// trans or a state predicate.
type entry struct {
	name    string // entries with one name are the same
	subject string // in the user's words
	given   term.Term
	ground  bool // given is
	bodies  []body
}

// check returns the visits of an entry, or none if it leads to no note.
func (a *analysis) check(e entry) []*visit {
	if !slices.ContainsFunc(e.bodies, a.leadsToNote) {
		return nil
	}
	if a.checked[e.name] == nil {
		m := &mode{atom: term.New("entry", term.Var(0)), known: []quality{0}}
		if e.ground {
			m.known[0] = isGround
		}
		var runs []run
		for _, b := range e.bodies {
			runs = append(runs, run{term.New("entry", e.given), b})
		}
		a.checked[e.name] = a.inspect(e.name, m, runs)
	}
	return a.checked[e.name]
}

func (a *analysis) leadsToNote(b body) bool {
	return slices.ContainsFunc(b, func(s step) bool { return a.isCheck(s) || a.noted.has(predicateOf(s.term)) })
}

func (t *translator) isCheck(s step) bool {
	return s.role == needs || s.role == risks || s.role == reads && t.suspect[s.at] != nil
}

// unground returns the faults that the groundness check finds with a claim.
func (a *analysis) unground(p *Problem, at syntax.Pos) (faults []error) {
	for _, e := range p.entries {
		for _, v := range a.check(e) {
			faults = append(faults, v.faults...)
		}
		if a.beyond && a.check(e) != nil {
			return []error{errorAt(at, "the groundness check passes its limit of %d ways of calling a predicate, or of %d goals in all: "+
				"split the longest clauses, and the predicates with the most arguments", maxModes, maxCopied)}
		}
	}
	return faults
}

// provide gives a property its provisos, and returns those that are new. They say that init
// never goes wrong, nor trans or a state predicate in a reachable state.
//
// A run that breaks an invariant needs less: that nothing goes wrong along it.
func (a *analysis) provide(p *Problem) (added []*Problem) {
	if p.System == nil {
		return nil
	}
	fine := make([]body, len(p.entries)) // of a state, for each entry
	for i, e := range p.entries {
		visits := a.check(e)
		if visits == nil || !visits[0].risky {
			continue
		}
		wrong := a.twin(visits[0])
		fine[i] = body{negated(wrong.Name, state)}
		if a.provisos[e.name] == nil {
			proviso := &Problem{Statement: transform.Statement{Name: "$fine(" + e.name + ")"}, Subject: e.subject}
			claim := transform.Clause{Head: transform.False, Body: []term.Term{term.New(wrong.Name, state)}}
			if e.ground {
				proviso.System = &System{Init: p.System.Init, Trans: p.System.Trans, Reach: a.reachable(p.System), If: wrong}
				claim.Body = slices.Insert(claim.Body, 0, term.New(a.reach.Name, state))
			}
			proviso.Obligations = aboutState(claim)
			a.provisos[e.name], added = proviso, append(added, proviso)
		}
		if !slices.Contains(p.Provisos, a.provisos[e.name]) {
			p.Provisos = append(p.Provisos, a.provisos[e.name])
		}
	}
	if p.Provisos == nil || !p.Invariant() {
		return added
	}
	claim := p.Obligations[0].Clause
	claim.Body = slices.Concat(claim.Body, slices.Concat(fine[2:]...).literals())
	if fine[0] != nil || fine[1] != nil {
		if a.run.Name == "" {
			a.run = a.iterate("run", p.System, fine[0], fine[1])
		}
		claim.Body[0] = term.New(a.run.Name, state)
	}
	p.Refutable = aboutState(claim)
	return added
}
