package machine

// A Host runs a program beside others that hold the same clauses. An error from
// any of its methods ends the query, and Prolog cannot catch it.
type Host interface {
	// Write is called before a change is made outside a transaction. Unless it
	// returns an error, it must call [Program.Begin].
	Write() error
	// Poll is called now and then. Until it returns, a [Copy] may read the program.
	Poll() error
	// Leave is called before the query does what cannot be undone, such as writing
	// output. From then until Return, a [Copy] may read the program.
	Leave() error
	Return()
}

// Outside runs code that is not the machine's, and that may block. It must not touch the machine.
func (m *Machine) Outside(f func()) {
	if m.Host != nil {
		stopOn(m.Host.Leave())
		defer m.Host.Return()
	}
	f()
}

func stopOn(err error) {
	if err != nil {
		panic(fatal{err})
	}
}

// Memory returns the bytes that the program holds, those that all hold which share its limit, and the limit.
func (p *Program) Memory() (own, all, limit int64) {
	return p.budget.Own(), p.budget.Used(), p.budget.Limit()
}

// OnShortage has f called when a charge would pass the limit. It may close other programs that share the limit, to let the charge through.
func (p *Program) OnShortage(f func()) { p.budget.OnShortage = f }
