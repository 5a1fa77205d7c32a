//go:build !race

package scantoken

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"testing"
)

func residentBytes() int {
	debug.FreeOSMemory()
	var size, resident int
	must(fmt.Sscan(string(must(os.ReadFile("/proc/self/statm"))), &size, &resident))
	return resident * os.Getpagesize()
}

func TestAHundredThousandTokensLeakNothing(t *testing.T) {
	// The allocators keep a cache for each thread, which would pass for growth.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	folder := parquetFolder(t, 4)
	f := fixture{T: t, client: newClient(t, ClientConfig{})}
	f.table = must(f.client.OpenTable(t.Context(), folder, TableConfig{}))
	defer f.table.Close()
	text := string(must(f.token(ScanConfig{}).MarshalText()))

	read := func(tokens int) (rows int64) {
		for i := range tokens {
			reader := must(f.client.Open(t.Context(), must(ParseToken(text))))
			reader.Next()
			rows += reader.RecordBatch().NumRows()
			if i%2 == 0 { // The others are released with a batch in hand.
				equal(t, reader.Next(), false)
			}
			reader.Release()
			failsWith(t, failure(ParseToken(text[:40])), ErrInvalidToken)
		}
		return rows
	}
	read(5_000)
	memory, files, goroutines := residentBytes(), descriptors(), runtime.NumGoroutine()
	equal(t, read(100_000), 400_000)
	growth := residentBytes() - memory
	t.Logf("resident memory grew by %d bytes", growth)
	equal(t, growth < 3<<20, true) // The smallest block of malloc for each token would be more.
	equal(t, []int{descriptors(), runtime.NumGoroutine()}, []int{files, goroutines})
}
