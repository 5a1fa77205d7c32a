use std::time::{Duration, SystemTime};

use scantoken::*;

use crate::{Fixture, rows};

#[test]
fn a_commit_is_atomic_and_idempotent() {
    let fixture = Fixture::new();
    let upsert = WriterConfig::new()
        .mode(WriteMode::Upsert)
        .lease(Duration::from_secs(60));
    let stages = [
        fixture.stage(&rows(0..1010).slice(995, 10), &upsert),
        fixture.stage(&rows(1005..1010), &upsert),
    ];
    let config = CommitConfig::new().idempotent("job", 1);
    let first = fixture.table.commit(&stages, &config).unwrap();
    assert_eq!(
        (first.rows_inserted, first.rows_updated, first.repeated),
        (10, 5, false)
    );
    assert!(fixture.table.commit(&stages, &config).unwrap().repeated);

    let clash = [fixture.stage(&rows(1009..1020), &WriterConfig::new())];
    let error = fixture
        .table
        .commit(&clash, &CommitConfig::new())
        .unwrap_err();
    assert!(error.message().contains("1009"), "{error}");
    fixture.table.abort(&clash).unwrap();
    assert!(fixture.ids(ScanConfig::new()).into_iter().eq(0..1010));
}

#[test]
fn a_hold_keeps_a_snapshot_until_it_is_released() {
    let fixture = Fixture::new();
    let table = &fixture.table;
    assert!(table.format() == "tablets" && table.can(Capability::TimeTravel));
    let before = ScanConfig::new().snapshot(Snapshot::Time(SystemTime::now()));
    let token = fixture.token(before.clone());
    table
        .hold(
            "audit",
            &HoldConfig::new().lifetime(Duration::from_secs(60)),
        )
        .unwrap();
    let deleted = table
        .delete(&column("id").gt_eq(10), &DeleteConfig::new())
        .unwrap();
    assert_eq!(deleted.rows_deleted, 990);

    let now = ExpireConfig::new().older_than(Duration::ZERO);
    table.compact(&CompactConfig::new()).unwrap();
    table.repair(&RepairConfig::new()).unwrap();
    table.expire(&now).unwrap();
    assert!(table.history().unwrap().contains("audit"));
    assert_eq!(fixture.ids(before).len(), 1000);
    assert_eq!(
        fixture
            .ids(ScanConfig::new().snapshot(Snapshot::Version(deleted.version)))
            .len(),
        10
    );

    table.release_hold("audit").unwrap();
    table.expire(&now).unwrap();
    assert_eq!(
        fixture.client.open(&token).unwrap_err().kind(),
        ErrorKind::Expired
    );
    table.clone().drop_table().unwrap();
    assert!(table.describe().is_err());
}

#[test]
fn a_stream_gives_the_snapshot_and_then_each_commit() {
    let fixture = Fixture::new();
    let scan = ScanConfig::new().filter(column("id").gt_eq(500));
    let stream = fixture
        .table
        .stream(&scan, &StreamConfig::new().hold("follower"))
        .unwrap();
    assert!(stream.schema().unwrap().field_with_name("_change").is_ok());
    let mut offset = stream.initial_offset().unwrap();
    fixture.insert(1000..1100);
    let ceiling = stream.next_offset(&offset, &OffsetLimits::new()).unwrap();
    fixture.insert(1100..1200);

    let limits = OffsetLimits::new().max_rows(300).ceiling(&ceiling);
    let mut ids = Vec::new();
    while offset != ceiling {
        let next = stream.next_offset(&offset, &limits).unwrap();
        ids.extend(fixture.read_scan(&stream.scan(&offset, &next).unwrap()));
        stream.commit(&next).unwrap();
        offset = Offset::from(next.to_string());
    }
    assert!(ids.into_iter().eq(500..1100));
}
