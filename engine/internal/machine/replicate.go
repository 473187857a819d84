package machine

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Copy reads what a program has committed, as logs that make a replica of it. The program
// may run between two of them, and commit what a log can describe. The replica is exact once
// it has also been given the logs of all that was committed after the copy began.
type Copy struct {
	from *Program
	todo []uncopied
}

// uncopied are a predicate's clauses whose serial numbers are from next to last.
type uncopied struct {
	name       term.Functor
	next, last uint32
}

// Replicate returns an empty program that shares only p's budget, its first log, and the source of the rest.
func (p *Program) Replicate() (*Program, *Log, *Copy) {
	ops, origins, globals := p.Ops, p.origins, maps.Clone(p.globals)
	if p.tx != nil {
		ops, origins = p.tx.ops, origins[:p.tx.origins]
		maps.Copy(globals, p.tx.globals)
	}
	q, k, c := newProgram(p.budget, ops), p.newPacker(), &Copy{from: p}
	q.origins, q.freedSerial, q.promisedSerial = slices.Clone(origins), p.freedSerial, p.promisedSerial
	q.random.Seed(rand.Uint64(), rand.Uint64()) // or it would repeat the numbers that p has drawn
	for g, value := range globals {
		k.global(g, value)
	}
	for _, pr := range p.preds {
		d, s := pr.definition(), &pr.clauses
		if pr.committed != nil {
			d = pr.committed.definition
		}
		if d.declared || s.serial > 0 {
			k.pred(pr.functor, s.serial).definition = &d
			c.todo = append(c.todo, uncopied{p.atoms.indicator(pr.functor), 1, s.serial})
		}
	}
	return q, k.Log, c
}

// Next returns the next log, or nil if there is no more. The program must be idle, or waiting for its [Host].
func (c *Copy) Next() *Log {
	if len(c.todo) == 0 {
		return nil
	}
	k := c.from.newPacker()
	for room := 2048; room > 0 && len(c.todo) > 0; room-- { // few enough that nobody waits long
		u := &c.todo[0]
		p := c.from.user[c.from.atoms.functor(u.name)]
		if p == nil { // it had no clause left, and has been collected
			c.todo = c.todo[1:]
			continue
		}
		s, was := &p.clauses, p.committed
		if was == nil {
			was = &committed{erased: s.erased}
		} else if was.clauses != nil {
			s = was.clauses
		}
		to, id := k.pred(p.functor, u.last), s.from(u.next)
		for ; id < s.len() && s.info.At(id).serial-1 < u.last && room > 0; id++ {
			if info := *s.info.At(id); was.has(info) {
				k.clause(to, s, id)
				u.next = info.serial + 1
				room--
			}
		}
		if room > 0 {
			c.todo = c.todo[1:]
		}
	}
	return k.Log
}
