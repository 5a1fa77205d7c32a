package scantoken

// #include <scantoken/scantoken.h>
import "C"

import (
	"context"
	"encoding/json"
	"time"
)

// Alter applies one change in JSON, or an array of them, as one commit. An example is
// {"action": "add-column", "name": "c", "type": "int64"}.
func (t *Table) Alter(ctx context.Context, changes string) (Commit, error) {
	return t.change(ctx, request{}, func(table *C.stk_table, a arguments, out **C.stk_commit) C.stk_status {
		return C.stk_table_alter(table, chars(changes), size(changes), a.cancel, out, a.err)
	})
}

// History reports the snapshots, oldest first, and the holds.
func (t *Table) History(ctx context.Context) (json.RawMessage, error) {
	return t.h.bytes(ctx, options{}, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_history(table, a.cancel, out, a.err)
	})
}

// HoldConfig says what a hold keeps, and for how long.
type HoldConfig struct {
	_ growing

	Snapshot Snapshot // By default, the newest.
	Lifetime time.Duration
	Extra    []Option
}

// Hold keeps a snapshot and all later ones from expiring, replacing any hold of that name.
func (t *Table) Hold(ctx context.Context, name string, config HoldConfig) (json.RawMessage, error) {
	var o options
	set(&o, "snapshot", config.Snapshot.text)
	set(&o, "lifetime", config.Lifetime)
	o.extra(config.Extra)
	return t.h.bytes(ctx, o, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_hold(table, chars(name), size(name), a.options, a.cancel, out, a.err)
	})
}

// ReleaseHold ends a hold.
func (t *Table) ReleaseHold(ctx context.Context, name string) error {
	return t.h.call(ctx, request{}, func(table *C.stk_table, a arguments) C.stk_status {
		return C.stk_table_release_hold(table, chars(name), size(name), a.cancel, a.err)
	})
}

// CompactConfig has no settings of its own yet.
type CompactConfig struct {
	_ growing

	Extra []Option
}

// Compact rewrites overlapping, small and partly deleted files.
func (t *Table) Compact(ctx context.Context, config CompactConfig) (json.RawMessage, error) {
	return t.h.bytes(ctx, options{pairs: config.Extra}, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_compact(table, a.options, a.cancel, out, a.err)
	})
}

// RepairConfig has no settings of its own yet.
type RepairConfig struct {
	_ growing

	Extra []Option
}

// Repair checks every replica, and replaces missing or damaged ones from a good one.
func (t *Table) Repair(ctx context.Context, config RepairConfig) (json.RawMessage, error) {
	return t.h.bytes(ctx, options{pairs: config.Extra}, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_repair(table, a.options, a.cancel, out, a.err)
	})
}

// ExpireConfig says which snapshots to forget.
type ExpireConfig struct {
	_ growing

	OlderThan *time.Duration // Since the snapshot was superseded. Nil is 7 days.
	Extra     []Option
}

// Expire forgets old snapshots and removes the files that nothing names.
func (t *Table) Expire(ctx context.Context, config ExpireConfig) (json.RawMessage, error) {
	var o options
	setGiven(&o, "older_than", config.OlderThan)
	o.extra(config.Extra)
	return t.h.bytes(ctx, o, func(table *C.stk_table, a arguments, out **C.stk_bytes) C.stk_status {
		return C.stk_table_expire(table, a.options, a.cancel, out, a.err)
	})
}

// Drop removes the table, its history and its replicas for good. The handle must still be closed.
func (t *Table) Drop(ctx context.Context) error {
	return t.h.call(ctx, request{}, func(table *C.stk_table, a arguments) C.stk_status {
		return C.stk_table_drop(table, a.cancel, a.err)
	})
}
