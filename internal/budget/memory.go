package budget

import (
	"context"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// pause returns how long the process needs at least to fill so many bytes, within reason.
func pause(room int64) time.Duration {
	const bytesPerNanosecond = 4
	return min(max(time.Duration(room/bytesPerNanosecond), time.Millisecond), 50*time.Millisecond)
}

// DefaultMemory returns three quarters of the machine's memory, or of what
// the process's cgroup or a cap on its address space leaves, if that is less.
var DefaultMemory = sync.OnceValue(func() int64 {
	available := uint64(8 << 30) // a small laptop, if the system does not tell
	if system, err := memlimit.FromSystem(); err == nil {
		available = system
	}
	if group, err := memlimit.FromCgroup(); err == nil {
		available = min(available, group)
	}
	if space, capped := AddressSpace(); capped {
		const runtimeReserves = 3 << 29 // addresses that Go sets aside and hardly uses
		available = min(available, space-min(runtimeReserves, space/4*3))
	}
	return int64(available / 4 * 3)
})

// ProofMemory is the default for proofs. A search that needs more will hardly succeed.
func ProofMemory() int64 { return min(4<<30, DefaultMemory()) }

// mapped is the memory that the process has from the operating system, outside Go's heap.
var mapped atomic.Int64

// Map records that bytes were taken from the operating system, or given back if negative.
func Map(bytes int64) { mapped.Add(bytes) }

// inUse returns the bytes that the process holds, garbage included.
func inUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64()+samples[1].Value.Uint64()) + mapped.Load()
}

// collecting holds up all meters, so that nothing grows while the garbage is told from the rest.
var collecting atomic.Pointer[sync.WaitGroup]

// collect returns the bytes that the process needs.
func collect() int64 {
	var done sync.WaitGroup
	done.Add(1)
	defer done.Done()
	collecting.Store(&done)
	defer collecting.Store(nil)
	runtime.GC()
	return inUse()
}

// awaitExcess returns true once the process needs more than limit bytes, or false when ctx ends.
func awaitExcess(ctx context.Context, limit int64) bool {
	for {
		// The margin keeps work that is just under the limit from collecting all the time.
		if inUse()-limit > limit/16 && collect() > limit {
			return true
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(pause(limit - inUse())):
		}
	}
}
