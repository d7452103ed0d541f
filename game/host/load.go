package host

import (
	"context"
	"log/slog"
	"runtime"
	"runtime/metrics"
	"time"
)

// LogLoad logs what the process holds every few seconds, until ctx ends. It
// returns at once unless the log takes debug records.
func LogLoad(ctx context.Context, log *slog.Logger) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for log.Enabled(ctx, slog.LevelDebug) {
		metrics.Read(heap)
		log.Debug("load", "goroutines", runtime.NumGoroutine(), "heap_kb", heap[0].Value.Uint64()>>10)
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Second):
		}
	}
}
