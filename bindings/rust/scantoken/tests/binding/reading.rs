use std::sync::Arc;

use scantoken::arrow_array::cast::AsArray;
use scantoken::arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use scantoken::arrow_array::{Int64Array, RecordBatchReader};
use scantoken::*;

use crate::{Fixture, ids_in, name_of};

#[test]
fn typed_filters_select_what_their_text_does() {
    let fixture = Fixture::new();
    let (id, name) = (column("id"), column("name"));
    let cases = [
        (id.eq(5) | id.gt(997.5), "id IN (5, 998, 999)", 3),
        (
            id.gt_eq(Value::Decimal("1.5".into())) & id.lt(4u64),
            "id IN (2, 3)",
            2,
        ),
        (id.lt_eq(2) & id.not_eq(1), "id IN (0, 2)", 2),
        (
            id.between(5, 30) & !name.is_not_null(),
            "id IN (9, 19, 29)",
            3,
        ),
        (name.null_safe_eq(None::<&str>), "name IS NULL", 100),
        (
            name.starts_with("\u{1F980}12") & !name.like("%0"),
            "id = 12 OR id BETWEEN 121 AND 128",
            9,
        ),
        (
            name.is_in(["\u{1F980}7".as_bytes()]),
            "name = '\u{1F980}7'",
            1,
        ),
        (
            id.is_in_array(Arc::new(Int64Array::from(vec![1, 2, 3]).slice(1, 2))),
            "id IN (2, 3)",
            2,
        ),
        (id.lt(20) & name.is_null(), "id IN (9, 19)", 2),
        (Filter::any([]), "FALSE", 0),
        (
            (0..50_000)
                .map(|n| id.eq(n * 400))
                .reduce(|a, b| a | b)
                .unwrap(),
            "id IN (0, 400, 800)",
            3,
        ),
    ];
    for (filter, text, count) in cases {
        let ids = fixture.ids(ScanConfig::new().filter(filter));
        assert_eq!(
            ids,
            fixture.ids(ScanConfig::new().filter(text.parse().unwrap())),
            "{text}"
        );
        assert_eq!(ids.len(), count, "{text}");
    }
}

#[test]
fn dates_instants_and_booleans_reach_the_filter() {
    let fixture = Fixture::new();
    let add = |name| format!(r#"{{"action": "add-column", "name": "{name}_", "type": "{name}"}}"#);
    fixture
        .table
        .alter(&format!(
            "[{}]",
            ["date", "timestamp", "bool"].map(add).join(",")
        ))
        .unwrap();
    let built = column("date_").eq(Value::Date(-1))
        | column("timestamp_").eq(Value::Timestamp {
            seconds: 61,
            nanoseconds: 5000,
        })
        | column("bool_").eq(true);
    let text = "date_ = '1969-12-31' OR timestamp_ = '1970-01-01 00:01:01.000005' OR bool_";
    let token = |filter| fixture.token(ScanConfig::new().snapshot(Snapshot::Latest).filter(filter));
    assert_eq!(token(built), token(text.parse().unwrap()));
}

#[test]
fn errors_are_typed_and_keep_text_beyond_the_basic_plane() {
    let fixture = Fixture::new();
    let error = fixture
        .table
        .check_filter(&column("name\u{1F980}").is_null())
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    assert!(error.message().contains("name\u{1F980}") && error.message().contains("did you mean"));
    assert_eq!(
        "id =".parse::<Filter>().unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
    assert!(
        Token::from_bytes(b"junk")
            .unwrap_err()
            .to_string()
            .starts_with("INVALID_TOKEN: ")
    );
    let jailed =
        ClientConfig::new().allow_root(fixture.folder.path().join("other").to_str().unwrap());
    let refused = Client::with_config(&jailed)
        .unwrap()
        .open(&fixture.token(ScanConfig::new()));
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::PermissionDenied);
    assert!(!format!("{:?}", ClientConfig::new().s3_secret_key("hunter2")).contains("hunter2"));
}

#[test]
fn a_scanner_moves_to_a_thread_and_its_batches_outlive_every_handle() {
    fn shareable<T: Send + Sync + Clone + 'static>() {}
    let _ = [
        shareable::<Client>,
        shareable::<Table>,
        shareable::<Scan>,
        shareable::<Token>,
        shareable::<Stream>,
        shareable::<Cancel>,
        shareable::<Filter>,
    ];

    let fixture = Fixture::new();
    let token = fixture.token(ScanConfig::new().batch_rows(7).strings(StringLayout::View));
    let client = Client::with_config(&ClientConfig::new().memory_limit(64 << 20)).unwrap();
    let reader: Box<dyn RecordBatchReader + Send> = Box::new(client.open(&token).unwrap());
    assert_eq!(
        reader.schema(),
        fixture
            .table
            .schema_with_config(&SchemaConfig::new().strings(StringLayout::View))
            .unwrap()
    );
    drop((client, token));
    let batches: Vec<_> = std::thread::spawn(|| reader.map(Result::unwrap).collect())
        .join()
        .unwrap();
    drop(fixture);
    let names = batches
        .iter()
        .flat_map(|batch| batch["name"].as_string_view().iter());
    assert!(
        names
            .map(|name| name.map(String::from))
            .eq((0..1000).map(name_of))
    );
}

#[test]
fn no_columns_still_counts_rows() {
    let fixture = Fixture::new();
    let token = fixture.token(ScanConfig::new().columns([""; 0]));
    let mut scanner = fixture.client.open(&token).unwrap();
    let batch = scanner.next_batch().unwrap().unwrap();
    assert_eq!((batch.num_columns(), batch.num_rows()), (0, 1000));
    assert_eq!(scanner.next_batch(), Ok(None));
    assert_eq!(
        (scanner.progress(), scanner.counters()["rows_returned"]),
        (1.0, 1000)
    );
}

#[test]
fn a_cancelled_scanner_keeps_failing_and_resumes_from_its_checkpoint() {
    let fixture = Fixture::new();
    let cancel = Cancel::new().unwrap();
    let client = fixture.client.with_cancel(&cancel);
    let table = client
        .open_table(fixture.folder.path().join("t").to_str().unwrap())
        .unwrap();
    let mut scanner = client.open(&fixture.token(ScanConfig::new())).unwrap();
    let mut ids = ids_in(&scanner.next_batch_at_most(123).unwrap().unwrap());
    std::thread::spawn(move || cancel.request()).join().unwrap();

    let kinds = scanner
        .by_ref()
        .take(3)
        .map(|batch| Error::downcast_from(&batch.unwrap_err()).unwrap().kind());
    assert!(kinds.eq([ErrorKind::Cancelled; 3]));
    assert_eq!(table.schema().unwrap_err().kind(), ErrorKind::Cancelled);
    ids.extend(fixture.read(&scanner.checkpoint().unwrap().unwrap()));
    assert!(ids.into_iter().eq(0..1000));
}

#[test]
fn an_exported_stream_shares_its_place_with_the_scanner_and_outlives_it() {
    let fixture = Fixture::new();
    let token = fixture.token(ScanConfig::new().batch_rows(100));
    let mut scanner = fixture.client.open(&token).unwrap();
    let mut stream = FFI_ArrowArrayStream::empty();
    // SAFETY: the struct is the C interface's, and only this thread uses the two.
    unsafe { scanner.export_stream((&raw mut stream).cast()) }.unwrap();
    let mut reader = RecordBatchStreamReader::try_new(stream).unwrap();

    assert!(
        ids_in(&reader.next().unwrap().unwrap())
            .into_iter()
            .eq(0..100)
    );
    let rest = scanner.checkpoint().unwrap().unwrap();
    drop(scanner);
    assert!(fixture.read(&rest).into_iter().eq(100..1000));
    assert!(
        reader
            .flat_map(|batch| ids_in(&batch.unwrap()))
            .eq(100..1000)
    );
}

#[test]
fn split_and_narrow_keep_every_row_and_the_root() {
    let fixture = Fixture::new();
    let token = fixture.token(ScanConfig::new());
    let parts = fixture.client.split(&token, 4).unwrap();
    assert_eq!(parts.len(), 4);
    assert!(
        parts
            .iter()
            .all(|part| part.root_id() == token.id() && part.can_resume())
    );
    let narrow = |part| fixture.client.narrow(part, &column("id").lt(300)).unwrap();
    let narrowed: Vec<_> = parts.iter().filter_map(narrow).collect();
    assert_eq!(narrowed.len(), 2);
    assert!(
        narrowed
            .iter()
            .flat_map(|part| fixture.read(part))
            .eq(0..300)
    );
    assert_eq!(
        fixture.client.split_by_size(&token, 1 << 30).unwrap(),
        [token]
    );
}

#[cfg(feature = "serde")]
#[test]
fn serde_gives_text_to_people_and_bytes_to_machines() {
    use serde_test::{Configure, Token as Wire, assert_tokens};

    let token = Fixture::new().token(ScanConfig::new());
    assert_tokens(
        &token.clone().readable(),
        &[Wire::Str(token.to_string().leak())],
    );
    assert_tokens(
        &token.clone().compact(),
        &[Wire::Bytes(token.as_bytes().to_vec().leak())],
    );
    assert_tokens(&Stage::from(vec![1, 2]), &[Wire::Bytes(&[1, 2])]);
    assert_tokens(&Offset::from("{}".to_string()), &[Wire::Str("{}")]);
}
