// Package ledger keeps facts about a list of accounts while it writes to them.
package ledger

// An Account may be in many lists.
type Account struct{ balance, id int }

// A List of accounts; nil is the empty one.
type List struct {
	first *Account
	rest  *List
}

// A Queue knows its last cell.
type Queue struct{ head, tail *List }

// @ pure
func solvent(l *List) bool {
	return l == nil || l.first != nil && l.first.balance >= 0 && solvent(l.rest)
}

// @ pure
func listed(l *List, a *Account) bool { return l != nil && (l.first == a || listed(l.rest, a)) }

// @ pure
func (l *List) last() *List {
	if l.rest == nil {
		return l
	}
	return l.rest.last()
}

// @ pure
func overdrawn(all []Account) (n int) {
	for i := 0; i < len(all); i++ {
		if all[i].balance < 0 {
			n++
		}
	}
	return n
}

// @ requires a != nil
// @ modifies a.balance
// @ pending
func charge(a *Account) { panic("pending") }

// @ requires solvent(l) && a != nil && 0 <= n && n < 1000 && a.balance < 1000000
// @ ensures solvent(l)
func Deposit(l *List, a *Account, n int) { a.balance += n }

// @ requires solvent(l) && a != nil && !listed(l, a)
// @ ensures solvent(l)
func ChargeOutside(l *List, a *Account, times int) {
	for range times {
		charge(a)
	}
}

// @ requires solvent(l) && listed(l, a)
// @ ensures result >= 0
func Balance(l *List, a *Account) int { return a.balance }

// @ requires solvent(l)
// @ ensures solvent(l)
func Halve(l *List) {
	for c := l; c != nil; c = c.rest {
		c.first.balance /= 2
	}
}

// @ requires q.head != nil && q.head.last() == q.tail
// @ ensures q.head.last() == q.tail && q.tail.first == a
func (q *Queue) Add(a *Account) {
	q.tail.rest = &List{first: a}
	q.tail = q.tail.rest
}

// @ ensures n == overdrawn(all)
func Overdrawn(all []Account) (n int) {
	for _, a := range all {
		if a.balance < 0 {
			n++
		}
	}
	return n
}
