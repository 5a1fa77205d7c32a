package scantoken

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"testing"
	"time"
)

func TestEachGoroutineGetsItsOwnError(t *testing.T) {
	f := tableOf(t, 1)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			column := fmt.Sprintf("missing_%d_", i)
			var errs []error
			for range 50 {
				errs = append(errs, f.table.CheckFilter(t.Context(), IsNull(column)))
				runtime.Gosched()
			}
			for _, err := range errs {
				contains(t, err.(*Error).Message, column)
			}
		})
	}
	group.Wait()
}

func TestAnUnknownStatusIsStillAnError(t *testing.T) {
	err := errorf(Status(999), "new")
	equal(t, err.Error(), "UNKNOWN: new")
	equal(t, []bool{errors.Is(err, Status(999)), errors.Is(err, ErrInternal)}, []bool{true, false})
}

func TestAFooterThatMakesParquetThrowIsCorrupt(t *testing.T) {
	path := t.TempDir() + "/damaged.parquet"
	succeed(os.WriteFile(path, []byte("PAR1\xff\xff\xff\xff\x04\x00\x00\x00PAR1"), 0o600))
	table := must(newClient(t, ClientConfig{}).OpenTable(t.Context(), path, TableConfig{}))
	defer table.Close()
	failsWith(t, failure(table.Plan(t.Context(), ScanConfig{})), ErrCorrupt)
}

func TestACancelledReadKeepsFailingAndCanResume(t *testing.T) {
	f := tableOf(t, 100)
	ctx, cancel := context.WithCancel(t.Context())
	reader := must(f.client.Open(ctx, f.token(ScanConfig{FaultTolerant: true, BatchRows: 10})))
	defer reader.Release()
	equal(t, reader.Next(), true)
	cancel()
	for range 2 {
		equal(t, reader.Next(), false)
		failsWith(t, reader.Err(), ErrCancelled, context.Canceled)
	}
	rest, _, err := reader.Checkpoint()
	equal(t, f.read(must(rest, err)), span(10, 100))
}

func TestTheContextAndCloseBothReachACallInTheLibrary(t *testing.T) {
	f := tableOf(t, 20_000)
	ctx, cancel := context.WithCancel(t.Context())
	reader := must(f.client.Open(ctx, f.token(ScanConfig{BatchRows: 1})))
	defer reader.Release()
	reader.job.ctx = t.Context() // So that only the library can notice.
	cancel()
	for reader.Next() {
		time.Sleep(time.Millisecond)
	}
	failsWith(t, reader.Err(), ErrCancelled)

	reader = f.open(f.token(ScanConfig{}))
	closing := reader.job
	closing.handle = nil // So that the scanner stays, as it does while a call is in flight.
	closing.close()
	equal(t, reader.Next(), false)
	failsWith(t, reader.Err(), ErrCancelled, ErrClosed)
}

func TestAPassedDeadlineIsNamed(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	failsWith(t, failure(tableOf(t, 1).table.Scan(ctx, ScanConfig{})), ErrCancelled, context.DeadlineExceeded)
}

func TestACancellationHitsItsOwnCallAndNoOther(t *testing.T) {
	f := tableOf(t, 10)
	for i := range 200 {
		ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i)*5*time.Microsecond)
		if _, err := f.table.Plan(ctx, ScanConfig{}); err != nil {
			failsWith(t, err, ErrCancelled, context.DeadlineExceeded)
		}
		cancel()
		must(f.table.Plan(t.Context(), ScanConfig{}))
	}
}

func TestCloseWaitsForACallInFlightAndFreesOnce(t *testing.T) {
	var events []string
	h := own(0, func(int) { events = append(events, "freed") })
	var group sync.WaitGroup
	succeed(h.use(shared, func(int) error {
		group.Go(func() { h.close() })
		group.Go(func() { h.close() })
		<-h.closing.Done()
		time.Sleep(10 * time.Millisecond)
		events = append(events, "returned")
		return nil
	}))
	group.Wait()
	equal(t, events, []string{"returned", "freed"})
}

func TestTheCollectorFreesAForgottenHandleButNotDuringACall(t *testing.T) {
	freed := make(chan bool, 1)
	succeed(own(0, func(int) { freed <- true }).use(shared, func(int) error {
		runtime.GC()
		time.Sleep(10 * time.Millisecond)
		equal(t, len(freed), 0)
		return nil
	}))
	for deadline := time.Now().Add(time.Minute); len(freed) == 0 && time.Now().Before(deadline); {
		runtime.GC()
	}
	equal(t, len(freed), 1)
}

func TestChildrenOutliveTheirParentsAndTokenBytes(t *testing.T) {
	f := tableOf(t, 20)
	data := must(f.token(ScanConfig{BatchRows: 10}).MarshalBinary())
	var token Token
	succeed(token.UnmarshalBinary(data))
	clear(data)
	reader := must(f.client.Open(t.Context(), token))
	succeed(errors.Join(f.client.Close(), f.table.Close()))
	reader.Retain()
	reader.Release()
	equal(t, reader.Next(), true)
	batch := reader.RecordBatch()
	batch.Retain()
	defer batch.Release()
	equal(t, drain(reader), span(10, 20))
	reader.Release()
	runtime.GC()
	equal(t, idsIn(batch), span(0, 10))
}

func TestUseAfterCloseAndDoubleCloseAreErrors(t *testing.T) {
	f, ctx := tableOf(t, 1), t.Context()
	token := f.token(ScanConfig{})
	scan := must(f.table.Scan(ctx, ScanConfig{}))
	stream := must(f.table.Stream(ctx, StreamConfig{}))
	writer := must(f.table.NewWriter(ctx, WriterConfig{}))
	reader := must(f.client.Open(ctx, token))
	for _, closer := range []interface{ Close() error }{f.client, f.table, scan, stream, writer, reader} {
		succeed(closer.Close())
		failsWith(t, closer.Close(), ErrClosed)
	}
	reader.Release()
	reader.Release()
	equal(t, reader.Next(), false)
	for _, err := range []error{
		failure(f.client.Open(ctx, token)),
		failure(f.client.OpenTable(ctx, f.path, TableConfig{Schema: idAndName})),
		failure(f.table.Describe(ctx)),
		failure(scan.Tokens()),
		failure(stream.Schema()),
		writer.Write(batchOf(1)),
		reader.Err(),
		failure(reader.Progress()),
		failure(new(Client).Split(ctx, token, SplitConfig{Parts: 2})),
		new(Reader).Close(),
	} {
		failsWith(t, err, ErrClosed)
	}
}

func TestCloseDuringAReadIsAnErrorAndSparesTheCurrentBatch(t *testing.T) {
	f := tableOf(t, 20_000)
	token := f.token(ScanConfig{BatchRows: 1})
	interrupted := 0
	for range 30 {
		reader := f.open(token)
		var group sync.WaitGroup
		group.Go(func() { succeed(reader.Close()) })
		ids := drain(reader)
		group.Wait()
		equal(t, ids, span(0, int64(len(ids))))
		if len(ids) < 20_000 {
			interrupted++
			failsWith(t, reader.Err(), ErrClosed)
		}
	}
	equal(t, interrupted > 0, true)

	reader := f.open(token)
	equal(t, reader.Next(), true)
	batch := reader.RecordBatch()
	succeed(reader.Close())
	runtime.GC()
	equal(t, idsIn(batch), []int64{0})
}

func TestReleaseFreesFilesAndBatchesWithoutTheCollector(t *testing.T) {
	token := tableOf(t, 20_000).token(ScanConfig{})
	client := newClient(t, ClientConfig{MemoryLimit: 4 << 20})
	before := descriptors()
	var readers []*Reader
	for range 100 {
		reader := must(client.Open(t.Context(), token))
		equal(t, reader.Next(), true)
		reader.Release()
		readers = append(readers, reader)
	}
	equal(t, descriptors() <= before, true)
	runtime.KeepAlive(readers)
}

func TestGoKeepsItsSignalsAfterAScan(t *testing.T) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt)
	defer signal.Stop(signals)
	tableOf(t, 10).ids(ScanConfig{})
	succeed(syscall.Kill(os.Getpid(), syscall.SIGINT))
	equal(t, <-signals, os.Interrupt)

	defer func() { contains(t, fmt.Sprint(recover()), "nil pointer") }()
	t.Log(*new(S3Config).Retries)
}
