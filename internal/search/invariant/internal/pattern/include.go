package pattern

import (
	"slices"
)

// includes reports whether it is plain from their structure that p holds all that q does.
func (p *Pattern) includes(q *Pattern) bool {
	switch {
	case p == nil:
		return true
	case q == nil || p.count != nil || p.kind != q.kind || p.typ != q.typ:
		return false
	case p.kind != seek:
		return p.includesLetter(q)
	case p.includesLetter(q) && p.target.includes(q.target):
		return true
	}
	return !p.restricts() && slices.ContainsFunc(slices.Concat(q.target.args...), p.includes)
}

func (p *Pattern) includesLetter(q *Pattern) bool {
	for c := range p.typ.Constructors {
		if q.allows(c) && !p.allows(c) {
			return false
		}
		for i, arg := range p.args[c] {
			if q.allows(c) && !arg.includes(q.arg(c, i)) {
				return false
			}
		}
	}
	return true
}
