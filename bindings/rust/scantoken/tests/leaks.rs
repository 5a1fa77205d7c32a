//! A program of its own, so that no other test moves the process's memory or descriptors.

use std::sync::Arc;

use scantoken::arrow_array::{RecordBatch, StringArray};
use scantoken::{Client, CommitConfig, ScanConfig, Token, WriterConfig};

fn resident_kib() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find(|line| line.starts_with("RssAnon:"))
        .unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

fn descriptors() -> usize {
    std::fs::read_dir("/proc/self/fd").unwrap().count()
}

#[test]
fn reading_100_000_tokens_leaks_no_memory_or_descriptors() -> Result<(), Box<dyn std::error::Error>>
{
    let folder = tempfile::tempdir()?;
    let client = Client::new()?;
    let spec = r#"{"columns": [{"name": "key", "type": "string"}], "primary_key": ["key"]}"#;
    let table = client.create_table(folder.path().join("t").to_str().unwrap(), spec)?;
    let mut writer = table.writer(&WriterConfig::new())?;
    writer.write(&RecordBatch::try_from_iter([(
        "key",
        Arc::new(StringArray::from(vec!["a", "b"])) as _,
    )])?)?;
    table.commit(&[writer.stage()?], &CommitConfig::new())?;
    let text = table.scan(&ScanConfig::new())?.token(0)?.to_string();

    let read = |tokens| {
        for _ in 0..tokens {
            let scanner = client.open(&text.parse().unwrap()).unwrap();
            assert_eq!(
                scanner
                    .map(|batch| batch.unwrap().num_rows())
                    .sum::<usize>(),
                2
            );
            assert!(text[4..].parse::<Token>().is_err());
        }
    };
    read(2_000);
    let (memory_before, descriptors_before) = (resident_kib(), descriptors());
    read(100_000);
    // The smallest allocation is 32 bytes, so one leaked for each token would be over 3 MiB.
    assert!(resident_kib() < memory_before + 2048);
    assert_eq!(descriptors(), descriptors_before);
    Ok(())
}
