//! The safe crate leaves out nothing of the C API.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use scantoken::*;

use crate::Fixture;

fn c_names(source: &str) -> BTreeSet<&str> {
    let words = source.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words
        .filter(|word| word.to_lowercase().starts_with("stk_"))
        .collect()
}

#[test]
fn every_function_and_constant_is_used() {
    let folder = env!("CARGO_MANIFEST_DIR");
    let declared = fs::read_to_string(format!("{folder}/../scantoken-sys/src/api.rs")).unwrap();
    let sources = fs::read_dir(format!("{folder}/src")).unwrap();
    let used: String = sources
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    let unused: Vec<_> = c_names(&declared)
        .difference(&c_names(&used))
        .copied()
        .collect();
    // The loader checks the version, and each call returns its status, which `ErrorKind` names.
    assert_eq!(
        unused,
        [
            "STK_VERSION_NUMBER",
            "stk_error_status",
            "stk_status_name",
            "stk_version_number"
        ]
    );
}

/// The library refuses a key or a value that it does not know.
#[test]
fn the_library_takes_the_options_that_the_setters_give() -> Result<()> {
    let fixture = Fixture::new();
    let root = fixture.folder.path().to_str().unwrap();
    let minute = Duration::from_secs(60);
    let client = Client::with_config(
        &ClientConfig::new()
            .host("w1")
            .location("/rack1")
            .allow_root(root)
            .remap("/old", root)
            .memory_limit(1 << 30)
            .threads(1)
            .s3_endpoint("http://127.0.0.1:1")
            .s3_region("r")
            .s3_access_key("a")
            .s3_secret_key("s")
            .s3_session_token("t")
            .s3_anonymous(false)
            .s3_retries(0)
            .s3_timeout(minute),
    )?;
    let spec = r#"{"columns": [{"name": "id", "type": "int64"}], "primary_key": ["id"]}"#;
    client.create_table_with_config(
        &format!("{root}/u"),
        spec,
        &CreateConfig::new().format("tablets"),
    )?;
    let table = client.open_table_with_config(
        &format!("{root}/t"),
        &TableConfig::new()
            .format("tablets")
            .snapshot(Snapshot::Latest),
    )?;
    let scan = ScanConfig::new()
        .lower_key("[10]")
        .upper_key("[20]")
        .limit(5)
        .split_size(1 << 20)
        .max_token_size(1 << 20)
        .batch_bytes(1 << 20)
        .replica_selection(ReplicaSelection::Leader)
        .workers(["w1", "w2"])
        .strings(StringLayout::Dictionary)
        .portable_types(true)
        .query_id("q");
    assert_eq!(fixture.read_scan(&table.scan(&scan)?), [10, 11, 12, 13, 14]);

    let start = StreamConfig::new()
        .start(Snapshot::Latest)
        .hold("h")
        .hold_lifetime(minute);
    let offset = fixture
        .table
        .stream(&ScanConfig::new(), &start)?
        .initial_offset()?;
    let stream = fixture
        .table
        .stream(&ScanConfig::new(), &start.resume(&offset))?;
    assert_eq!(
        stream.next_offset(&offset, &OffsetLimits::new().max_bytes(1).max_files(1))?,
        offset
    );

    let delete = DeleteConfig::new().idempotent("job", 1);
    assert!(!fixture.table.delete(&column("id").eq(1), &delete)?.repeated);
    assert!(fixture.table.delete(&column("id").eq(2), &delete)?.repeated);
    let stage = fixture.stage(
        &crate::rows(7..8),
        &WriterConfig::new().buffer_size(1 << 20),
    );
    fixture
        .table
        .commit(&[stage], &CommitConfig::new().overwrite(true))?;
    assert_eq!(fixture.ids(ScanConfig::new()), [7]);
    Ok(())
}
