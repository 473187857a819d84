package engine

import (
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
)

// A history has the logs of the latest commits, for the replicas that lack them.
// Some replica that is not retired always has the latest version.
type history struct {
	logs []*machine.Log // oldest first
	size int
}

// logLimit returns how many bytes of logs are kept. It is cheaper to copy a replica afresh than to keep more for it.
func (p *pool) logLimit() int {
	if len(p.all()) == 1 {
		return 0
	}
	return int(min(p.memory/32, 8<<20))
}

// publish makes the writer's commit the latest version. Without a log, no other replica can follow.
func (p *pool) publish(writer *replica, log *machine.Log) {
	if text := p.text.Load(); text.ops != writer.program.Ops || len(text.rules) != len(writer.texts) {
		p.text.Store(writer.text())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	latest := p.version.Load() + 1
	writer.version.Store(latest)
	p.version.Store(latest)
	if log == nil {
		p.history = history{}
	} else {
		p.logs, p.size = append(p.logs, log), p.size+log.Size()
	}
	for p.size > p.logLimit() {
		p.forgetLogs(1)
	}
	needed := 0
	for _, r := range p.all() {
		behind := int(latest - r.version.Load())
		if behind == 1 {
			r.staleSince = p.now
		}
		if behind > len(p.logs) {
			p.retire(r)
		} else if !r.retired.Load() {
			needed = max(needed, behind)
		}
	}
	p.forgetLogs(len(p.logs) - needed)
}

func (h *history) forgetLogs(n int) {
	for _, log := range h.logs[:n] {
		h.size -= log.Size()
	}
	clear(h.logs[:n])
	h.logs = h.logs[n:]
}

// logsFor returns the logs that bring r to the latest version, if they have been kept.
func (p *pool) logsFor(r *replica) (logs []*machine.Log, version uint64, kept bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	version = p.version.Load()
	behind := int(version - r.version.Load())
	if behind > len(p.logs) {
		return nil, 0, false
	}
	return slices.Clone(p.logs[len(p.logs)-behind:]), version, true
}

// retire takes a replica out of use. The caller holds the mutex.
func (p *pool) retire(r *replica) {
	if !r.retired.Swap(true) {
		go r.demandChores()
	}
}
