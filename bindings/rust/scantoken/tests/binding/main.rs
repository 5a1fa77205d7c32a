//! The safe API, against a `tablets` table that each test makes for itself.

mod coverage;
mod reading;
mod writing;

use std::ops::Range;
use std::sync::Arc;

use scantoken::arrow_array::cast::AsArray;
use scantoken::arrow_array::types::Int64Type;
use scantoken::arrow_array::{ArrayRef, Int64Array, RecordBatch, StringArray};
use scantoken::{Client, CommitConfig, Scan, ScanConfig, Stage, Table, Token, WriterConfig};

struct Fixture {
    folder: tempfile::TempDir,
    client: Client,
    table: Table,
}

fn name_of(id: i64) -> Option<String> {
    (id % 10 != 9).then(|| format!("\u{1F980}{id}"))
}

fn rows(ids: Range<i64>) -> RecordBatch {
    let names: ArrayRef = Arc::new(StringArray::from_iter(ids.clone().map(name_of)));
    let ids: ArrayRef = Arc::new(Int64Array::from_iter_values(ids));
    RecordBatch::try_from_iter([("id", ids), ("name", names)]).unwrap()
}

fn ids_in(batch: &RecordBatch) -> Vec<i64> {
    batch["id"].as_primitive::<Int64Type>().values().to_vec()
}

impl Fixture {
    /// A table of one tablet, with the ids from 0 to 999.
    fn new() -> Self {
        let spec = r#"{"columns": [{"name": "id", "type": "int64"}, {"name": "name", "type": "string"}],
                       "primary_key": ["id"]}"#;
        let folder = tempfile::tempdir().unwrap();
        let client = Client::new().unwrap();
        let table = client
            .create_table(folder.path().join("t").to_str().unwrap(), spec)
            .unwrap();
        let fixture = Self {
            folder,
            client,
            table,
        };
        fixture.insert(0..1000);
        fixture
    }

    fn stage(&self, batch: &RecordBatch, config: &WriterConfig) -> Stage {
        let mut writer = self.table.writer(config).unwrap();
        writer.write(batch).unwrap();
        writer.stage().unwrap()
    }

    fn insert(&self, ids: Range<i64>) {
        let stage = self.stage(&rows(ids), &WriterConfig::new());
        self.table.commit(&[stage], &CommitConfig::new()).unwrap();
    }

    fn token(&self, config: ScanConfig) -> Token {
        self.table
            .scan(&config.fault_tolerant(true))
            .unwrap()
            .token(0)
            .unwrap()
    }

    fn read(&self, token: &Token) -> Vec<i64> {
        self.client
            .open(token)
            .unwrap()
            .flat_map(|batch| ids_in(&batch.unwrap()))
            .collect()
    }

    fn read_scan(&self, scan: &Scan) -> Vec<i64> {
        let mut ids: Vec<_> = scan
            .tokens()
            .flat_map(|token| self.read(&token.unwrap()))
            .collect();
        ids.sort_unstable();
        ids
    }

    fn ids(&self, config: ScanConfig) -> Vec<i64> {
        self.read_scan(&self.table.scan(&config).unwrap())
    }
}
