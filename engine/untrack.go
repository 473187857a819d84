package engine

// Untrack is for an engine that is about to answer its last query. It saves the time and memory
// of recording what each subgoal reads, unless some table is incremental. Later queries
// still get the right answers, but a change may then drop every table.
func (e *Engine) Untrack() {
	if r := e.pool.find(need{access: reading}); r != nil { // it is only a saving, and not worth a wait
		r.running.Lock()
		defer e.release(r)
		if r.program != nil {
			r.program.Untrack()
		}
	}
}
