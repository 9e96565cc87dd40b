package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector trades some memory for CPU, unless the operator has chosen. A node's heap is
// small, so by default it would be collected many times a second. The limit holds it down in a flood of uploads.
func tuneCollector(uploadMiB int) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(300)
		debug.SetMemoryLimit(int64(128+16*uploadMiB) << 20)
	}
}
