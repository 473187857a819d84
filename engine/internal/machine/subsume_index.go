package machine

import (
	"math/bits"
	"slices"
)

// An answerIndex brings together the answers of a general subgoal and its instances
// that agree on some of its variables. One is built when an instance first binds those.
type answerIndex struct {
	bound     uint64    // a bit for each of the variables
	answers   hashLists // their numbers
	covered   uint32    // how many answers
	instances hashLists // their depths, while the general subgoal is incomplete
}

// anyValues is the hash of the answers that leave a bound variable open, and every instance is listed under it too.
const anyValues = 0

// minShared is the number of answers at which a complete general subgoal gets an index.
const minShared = 16

func (x *answerIndex) hash(values []word) uint32 {
	var hash uint64
	for rest := x.bound; rest != 0; rest &= rest - 1 {
		w, _ := splitGoals(values[bits.TrailingZeros64(rest)])
		if !w.isCanonical() {
			return anyValues
		}
		hash = mix(hash, w)
	}
	return finish(hash) | 1
}

// generals has the indexes of the subgoals that have instances. One that is incomplete is here if it has a router.
type generals map[*subgoal][]*answerIndex

func (p *Program) addGeneral(g *subgoal) {
	if p.generals == nil {
		p.generals = generals{}
	}
	p.generals[g] = nil
}

func (p *Program) isGeneral(g *subgoal) bool {
	_, ok := p.generals[g]
	return ok
}

// forgetGeneral is for a subgoal that is freed, or leaves the completion stack, which may renumber its answers.
func (p *Program) forgetGeneral(g *subgoal) {
	for _, x := range p.generals[g] {
		x.answers.free(p.pool)
		x.instances.free(p.pool)
	}
	delete(p.generals, g)
}

func (p *Program) indexBytes(g *subgoal) (bytes uintptr) {
	for _, x := range p.generals[g] {
		bytes += x.answers.bytes() + x.instances.bytes()
	}
	return bytes
}

// answerIndexFor returns the index of g, up to date, for the variables whose values are ground.
func (m *Machine) answerIndexFor(g *subgoal, values []word) *answerIndex {
	var bound uint64
	for i, w := range values {
		if w.isCanonical() {
			bound |= 1 << i
		}
	}
	indexes := m.generals[g]
	i := slices.IndexFunc(indexes, func(x *answerIndex) bool { return x.bound == bound })
	if i < 0 {
		m.addGeneral(g)
		i, indexes = len(indexes), append(indexes, &answerIndex{bound: bound})
		m.generals[g] = indexes
	}
	x := indexes[i]
	for ; x.covered < g.count; x.covered++ {
		x.answers.add(m.pool, x.hash(g.row(int(x.covered)).cells(int(g.width))), x.covered)
	}
	return x
}

// matchingAnswers lists the numbers of the answers of g that may match its instance s.
// If g is incomplete, s will be among the matchingInstances of any that do.
func (m *Machine) matchingAnswers(g, s *subgoal) word {
	list := atomNil
	add := func(i uint32) { list = m.newTerm(atomCons, small(int64(i)), list) }
	if g.status == complete && g.count < minShared {
		for i := g.count; i > 0; i-- {
			add(i - 1)
		}
		return list
	}
	m.matchSubgoal(g, s)
	x := m.answerIndexFor(g, m.fresh)
	hash := x.hash(m.fresh)
	if g.status == incomplete {
		x.instances.add(m.pool, hash, s.depth)
		x.instances.add(m.pool, anyValues, s.depth)
	}
	x.answers.each(hash, add)
	x.answers.each(anyValues, add)
	return list
}

// matchingInstances lists the depths of the instances that may match an answer of g.
func (m *Machine) matchingInstances(g *subgoal, values []word) word {
	list := atomNil
	for _, x := range m.generals[g] {
		x.instances.each(x.hash(values), func(depth uint32) { list = m.newTerm(atomCons, small(int64(depth)), list) })
	}
	return list
}
