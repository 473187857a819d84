package engine

import "time"

// What a replica that lacks memory asks of the others.
const (
	shrink = 1 << iota // give up tables and garbage, and the rest if memory is still short
	leave
)

// pressOthers has the other replicas give way: the idle ones now, and the others when their claims end.
func (r *replica) pressOthers(request uint32) {
	for _, other := range r.pool.all() {
		if other != r {
			other.press(request)
		}
	}
}

func (r *replica) press(request uint32) {
	r.pressure.Or(request)
	r.demandChores()
}

// evictOthers is called when r is about to reach the limit. It waits a little for the replicas that are busy.
func (r *replica) evictOthers() {
	p := r.pool
	p.mu.Lock()
	futile := r.crowded || !r.complete || len(p.all()) == 1 // a copy is not worth the replicas that there are
	if !futile {
		p.noRoomUntil = time.Now().Add(10 * time.Second)
	}
	p.mu.Unlock()
	if futile {
		return
	}
	r.pressOthers(leave)
	for deadline := time.Now().Add(20 * time.Millisecond); !r.crowded && p.isPressed(r); time.Sleep(time.Millisecond) {
		r.crowded = time.Now().After(deadline)
	}
}

// isPressed reports whether a replica other than r has yet to give way.
func (p *pool) isPressed(r *replica) bool {
	for _, other := range p.all() {
		if other != r && (other.pressure.Load() != 0 || other.retired.Load() && !other.hasRows()) {
			return true
		}
	}
	return false
}

// giveWay obeys the requests of other replicas. The caller has claimed r.
func (r *replica) giveWay() {
	requests := r.pressure.Load()
	if requests == 0 {
		return
	}
	defer r.pressure.And(^requests)
	if requests&leave != 0 {
		r.pool.dropIfSpare(r)
	}
	if !r.retired.Load() || r.hasRows() {
		r.program.Shrink()
	}
	if own, all, limit := r.program.Memory(); all > limit/4*3 && own > limit/32 {
		r.pool.dropIfSpare(r)
	}
}
