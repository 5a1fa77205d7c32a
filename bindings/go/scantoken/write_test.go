package scantoken

import (
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
)

func TestEachModeCountsItsRows(t *testing.T) {
	f := emptyTable(t, spec)
	first := f.write(ModeInsert, batchOf(1, 2, 3))
	v := first.Version
	equal(t, first, Commit{Version: v, RowsInserted: 3})
	equal(t, f.write(ModeUpsert, batchOf(3, 4)), Commit{Version: v + 1, RowsInserted: 1, RowsUpdated: 1})
	equal(t, f.write(ModeUpdate, batchOf(1)), Commit{Version: v + 2, RowsUpdated: 1})
	equal(t, f.write(ModeDelete, batchOf(2)), Commit{Version: v + 3, RowsDeleted: 1})
	equal(t, must(f.table.Delete(t.Context(), Eq("id", 4), DeleteConfig{})).RowsDeleted, 1)
	equal(t, f.ids(ScanConfig{}), []int64{1, 3})
	failsWith(t, failure(f.table.Commit(t.Context(), f.stage(ModeInsert, batchOf(1)), CommitConfig{})), ErrAlreadyExists)
}

func TestTheZeroFilterDeletesNothing(t *testing.T) {
	f := tableOf(t, 3)
	failsWith(t, failure(f.table.Delete(t.Context(), Filter{}, DeleteConfig{})), ErrInvalidArgument)
	equal(t, f.ids(ScanConfig{}), span(0, 3))
}

func TestARepeatedEpochChangesNothing(t *testing.T) {
	f := tableOf(t, 3)
	config := CommitConfig{WriterID: "job", Overwrite: true}
	equal(t, must(f.table.Commit(t.Context(), f.stage(ModeInsert, batchOf(7)), config)).Repeated, false)
	equal(t, must(f.table.Commit(t.Context(), f.stage(ModeInsert, batchOf(8)), config)).Repeated, true)
	equal(t, must(f.table.Delete(t.Context(), And(), DeleteConfig{WriterID: "job"})).Repeated, true)
	equal(t, f.ids(ScanConfig{}), []int64{7})
	equal(t, must(f.table.Delete(t.Context(), And(), DeleteConfig{WriterID: "job", Epoch: 1})).RowsDeleted, 1)
}

func TestAnAbortedOrDamagedStageIsNotCommitted(t *testing.T) {
	f := emptyTable(t, spec)
	stages := f.stage(ModeInsert, batchOf(1))
	failsWith(t, failure(f.table.Commit(t.Context(), []Stage{stages[0], nil}, CommitConfig{})), ErrInvalidArgument)
	succeed(f.table.Abort(t.Context(), stages))
	failsWith(t, failure(f.table.Commit(t.Context(), stages, CommitConfig{})), ErrStale)
}

func TestAWriterThatMissedABatchStagesNothing(t *testing.T) {
	writer := must(emptyTable(t, spec).table.NewWriter(t.Context(), WriterConfig{BufferSize: 1 << 24, Lease: time.Hour}))
	defer writer.Close()
	failsWith(t, writer.Write(nil), ErrInvalidArgument)
	failsWith(t, failure(writer.Stage()), ErrInvalidArgument)
}

func TestASliceOfNestedColumnsIsWrittenAsItReads(t *testing.T) {
	f := emptyTable(t, `{"primary_key": ["id"], "columns": [{"name": "id", "type": "int64"},
		{"name": "s", "type": "struct<a:int32,b:string>"}, {"name": "l", "type": "list<string>"}]}`)
	slice := batchFromJSON(must(f.table.Schema(t.Context(), OutputTypes{})), `[
		{"id": 1, "s": {"a": 1, "b": "one"}, "l": ["x"]}, {"id": 2, "s": {"a": 2, "b": "🦀"}, "l": ["y", null]},
		{"id": 3}, {"id": 4, "s": {"a": 4}, "l": []}, {"id": 5, "s": {"a": 5}}]`).NewSlice(1, 4)
	f.write(ModeInsert, slice)
	reader := f.open(f.token(ScanConfig{}))
	if !reader.Next() || !array.RecordEqual(reader.RecordBatch(), slice) {
		t.Errorf("read %v (%v), want %v", reader.RecordBatch(), reader.Err(), slice)
	}
}

func TestBatchesInNativeMemoryCanBeWritten(t *testing.T) {
	for _, layout := range []StringLayout{StringsPlain, StringsView, StringsDictionary} {
		from, to := tableOf(t, 50), emptyTable(t, spec)
		reader := from.open(from.token(ScanConfig{Types: OutputTypes{Strings: layout}}))
		equal(t, reader.Next(), true)
		to.write(ModeInsert, reader.RecordBatch())
		equal(t, to.ids(ScanConfig{Filter: Eq("name", "row 42")}), []int64{42})
	}
}

func TestSnapshotsLastUntilTheyExpire(t *testing.T) {
	f, ctx := emptyTable(t, spec), t.Context()
	first := AtVersion(f.write(ModeInsert, batchOf(1)).Version)
	pinned, latest := f.token(ScanConfig{}), f.token(ScanConfig{Snapshot: Latest()})
	f.write(ModeInsert, batchOf(2))
	equal(t, f.read(latest), span(1, 3))
	equal(t, f.ids(ScanConfig{Snapshot: AsOf(time.Now())}), span(1, 3))

	now := ExpireConfig{OlderThan: new(time.Duration(0))}
	must(f.table.Hold(ctx, "audit", HoldConfig{Snapshot: first, Lifetime: time.Hour}))
	must(f.table.Expire(ctx, now))
	contains(t, must(f.table.History(ctx)), "audit")
	succeed(f.table.ReleaseHold(ctx, "audit"))
	must(f.table.Expire(ctx, ExpireConfig{}))
	equal(t, f.ids(ScanConfig{Snapshot: first}), []int64{1})
	must(f.table.Expire(ctx, now))
	failsWith(t, failure(f.client.Open(ctx, pinned)), ErrExpired)
}

func TestUpkeepKeepsTheRowsUntilTheDrop(t *testing.T) {
	f, ctx := tableOf(t, 5), t.Context()
	must(f.table.Alter(ctx, `{"action": "add-column", "name": "added🦀", "type": "int64"}`))
	contains(t, must(f.table.Describe(ctx)), "added🦀")
	contains(t, must(f.table.Compact(ctx, CompactConfig{})), "{")
	contains(t, must(f.table.Repair(ctx, RepairConfig{})), "{")
	equal(t, f.ids(ScanConfig{}), span(0, 5))
	succeed(f.table.Drop(ctx))
	failsWith(t, failure(f.client.OpenTable(ctx, f.path, TableConfig{})), ErrNotFound)
}

func TestAStreamYieldsEachChangeOnce(t *testing.T) {
	f, ctx := tableOf(t, 3), t.Context()
	stream := must(f.table.Stream(ctx, StreamConfig{
		Scan: ScanConfig{Filter: Ne("id", 4)}, Start: Latest(), Hold: "follower", HoldLifetime: time.Hour,
	}))
	defer stream.Close()
	equal(t, must(stream.Schema()).HasField("_change"), true)
	offset := must(stream.InitialOffset(ctx))
	f.write(ModeInsert, batchOf(3, 4))
	f.write(ModeInsert, batchOf(5))
	ceiling := must(stream.NextOffset(ctx, offset, OffsetLimits{}))
	f.write(ModeInsert, batchOf(6))

	var ids []int64
	for offset != ceiling {
		next := must(stream.NextOffset(ctx, offset, OffsetLimits{MaxRows: 2, MaxBytes: 1 << 20, MaxFiles: 9, Ceiling: ceiling}))
		scan := must(stream.Scan(ctx, offset, next))
		ids = append(ids, f.read(must(scan.Tokens())...)...)
		succeed(scan.Close())
		succeed(stream.Commit(ctx, next))
		offset = next
	}
	equal(t, ids, []int64{3, 5})
	contains(t, must(f.table.History(ctx)), "follower")
	succeed(must(f.table.Stream(ctx, StreamConfig{Resume: offset})).Close())
}
