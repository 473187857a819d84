package budget

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// confinement is the limit of the process, or 0 for none.
var confinement atomic.Int64

// Confine is for a program that owns its process. From now on it has Go's
// collector keep the process within limit bytes, so that garbage does not count.
// It calls overrun whenever the process is a fifth, and some megabytes at least, past the limit all the same.
func Confine(limit int64, overrun func()) {
	confinement.Store(limit)
	go confine(limit, overrun)
}

// Afford returns an error if a confined process could never hold so many bytes. It is
// for one large allocation, which on a busy machine is filled before any watcher looks.
func Afford(bytes int64) error {
	if limit := confinement.Load(); limit > 0 && bytes > limit {
		return OutOfMemory(limit)
	}
	return nil
}

func confine(limit int64, overrun func()) {
	const runtimeOwn = 16 << 20  // what Go needs for itself, however small the limit
	const leastMargin = 12 << 20 // its heap grows by 4 MB at a time, and passes its goal while it is collected
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	allowed := int64(0)
	for room := int64(0); ; time.Sleep(pause(room)) {
		outside := mapped.Load()
		metrics.Read(samples)
		held := int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()) + outside - runtimeOwn
		if room = limit - held; -room > max(limit/5, leastMargin) {
			overrun()
		}
		// Each change stops the world, so small ones are put off.
		if now := max(limit-outside, 0) + runtimeOwn; allowed == 0 || max(now-allowed, allowed-now) > limit/64 {
			allowed = now
			debug.SetMemoryLimit(allowed)
		}
	}
}

var seldom sync.Once

// CollectSeldom is for a program that owns its process and makes much short-lived garbage, as proofs do.
// It lets a small heap grow fivefold between collections, which saves a fifth of their time, and a large one only twofold.
func CollectSeldom() { seldom.Do(retune) }

// retune sets the collector's pace by what is live, and has itself called after the next collection.
func retune() {
	const garbage = 160 << 20 // in bytes, for a heap of middling size
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(min(max(100*garbage/(live[0].Value.Uint64()+1), 100), 400)))
	runtime.AddCleanup(new(*byte), func(struct{}) { retune() }, struct{}{})
}
