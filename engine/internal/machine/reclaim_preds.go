package machine

import (
	"maps"
	"math"
	"slices"
	"unsafe"
)

// A predicate that is not defined, because it was only mentioned or has been
// abolished, reloaded or rolled back, is kept only while something refers to it.

// markPreds marks those that are needed even if nothing refers to them, and strips the rest.
func (p *Program) markPreds(k *marker) {
	inUse := p.predsInUse()
	p.forgetTransients(inUse)
	isGone := func(pr *pred) bool { return !pr.defined() && pr.committed == nil && !inUse[pr] }
	for _, pr := range p.preds {
		if pr.relay != nil {
			pr.relay.inContext = nil
		}
		if pr.readers = slices.DeleteFunc(pr.readers, isGone); isGone(pr) {
			s := &pr.clauses
			p.freeClauses(s)
			*s = clauseSet{arity: s.arity, serial: max(s.serial, s.reserved)}
			pr.readers, pr.watch, pr.formerTable = nil, nil, nil
		}
		// A definition must find out that the library's predicate has stood for it.
		if !isGone(pr) || pr.inlined || pr.entry != &pr.prepare {
			k.follow(object{unsafe.Pointer(pr), k.pred})
		}
	}
	p.tables = slices.DeleteFunc(p.tables, func(t *table) bool { return t != t.pred.table && t != t.pred.formerTable })
}

// predsInUse returns those whose clauses or abolished subgoals an open query may still be reading.
func (p *Program) predsInUse() map[*pred]bool {
	inUse := map[*pred]bool{}
	for c := range p.eachOpenChoice {
		inUse[c.scanned()] = true
	}
	for _, s := range p.retired {
		inUse[at[subgoal](s).tableOf().pred] = true
	}
	return inUse
}

func (p *Program) sweepPreds(k *marker, all []*pred) {
	p.user = map[word]*pred{} // since a map never shrinks
	for _, pr := range all {
		if k.seen[object{unsafe.Pointer(pr), k.pred}] {
			p.user[pr.functor], p.preds = pr, append(p.preds, pr)
		} else {
			p.budget.Refund(predCost)
			p.freedSerial = max(p.freedSerial, pr.clauses.serial) % (math.MaxUint32 / 2) // which leaves half for any predicate
		}
	}
}

// forgetTransients drops the open transaction's notes of the predicates and the
// globals that have come and gone within it. Neither a rollback nor a log needs them.
func (p *Program) forgetTransients(inUse map[*pred]bool) {
	if p.tx == nil {
		return
	}
	p.tx.touched = slices.DeleteFunc(p.tx.touched, func(pr *pred) bool {
		if was := pr.committed; !pr.defined() && !inUse[pr] && !was.declared && len(was.gone) == 0 {
			pr.committed = nil
		}
		return pr.committed == nil
	})
	maps.DeleteFunc(p.tx.globals, func(g global, was word) bool { return was == 0 && p.globals[g] == 0 })
}
