//! Reads recordings from S3, and from services that speak its protocol.
//!
//! `object_store` finds the credentials, pages through listings, and retries with a growing delay.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::ops::Range;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use afteraction_core::text::describe;
use afteraction_store::{ObjectStorage, RangedSource, StoredObject, use_object_storage};
use bytes::Bytes;
use futures_util::TryStreamExt;
use object_store::aws::{AmazonS3, AmazonS3Builder};
use object_store::path::Path as Key;
use object_store::{GetOptions, ObjectMeta, ObjectStore, ObjectStoreExt};
use tokio::runtime::Runtime;

/// A request costs more than this many bytes do.
const LEAST_FETCH_BYTES: u64 = 8 << 10;
/// While reads follow each other, each fetch is twice as long as the last, up to this.
const MOST_READ_AHEAD_BYTES: u64 = 4 << 20;
const MAX_CACHED_BYTES: usize = 32 << 20;
const MAX_CACHED_RANGES: usize = 256;

/// Has `s3://BUCKET/KEY` work wherever a recording, or a folder of them, is read. `launch` does this by itself.
///
/// Credentials, region and endpoint come from the `AWS_` variables of the environment.
pub fn enable_s3() {
    use_object_storage(S3::default());
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn io_error(error: object_store::Error) -> io::Error {
    use object_store::Error::{NotFound, PermissionDenied, Precondition, Unauthenticated};
    match error {
        NotFound { .. } => io::Error::new(io::ErrorKind::NotFound, "there is no such object or bucket"),
        PermissionDenied { .. } | Unauthenticated { .. } => io::Error::new(
            io::ErrorKind::PermissionDenied,
            "the service refuses it to the credentials in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY",
        ),
        Precondition { .. } => io::Error::other("it was replaced while it was being read"),
        other if describe(&other).contains("URL scheme is not allowed") => {
            io::Error::other("the endpoint is not encrypted; use https, or set AWS_ALLOW_HTTP=true")
        }
        other => io::Error::other(describe(&other)),
    }
}

/// Runs a request on a runtime of its own, since the caller's thread may belong to another.
fn wait<T: Send + 'static>(
    request: impl Future<Output = object_store::Result<T>> + Send + 'static,
) -> io::Result<T> {
    static RUNTIME: LazyLock<io::Result<Runtime>> =
        LazyLock::new(|| tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build());
    let runtime = RUNTIME.as_ref().map_err(|error| io::Error::other(error.to_string()))?;
    let (sender, answer) = std::sync::mpsc::channel();
    runtime.spawn(async move { sender.send(request.await).ok() });
    answer.recv().map_err(io::Error::other)?.map_err(io_error)
}

/// A client for each bucket.
#[derive(Default)]
struct S3(Mutex<BTreeMap<String, Arc<AmazonS3>>>);

impl S3 {
    fn locate(&self, address: &str) -> io::Result<(Arc<AmazonS3>, Key)> {
        let rest = address.trim_start_matches("s3://");
        let (bucket, key) = rest.split_once('/').unwrap_or((rest, ""));
        let key = Key::parse(key).map_err(io::Error::other)?;
        let mut clients = lock(&self.0);
        if !clients.contains_key(bucket) {
            let client = AmazonS3Builder::from_env().with_bucket_name(bucket).build().map_err(io_error)?;
            clients.insert(bucket.to_owned(), Arc::new(client));
        }
        Ok((clients[bucket].clone(), key))
    }
}

impl ObjectStorage for S3 {
    fn open(&self, address: &str) -> io::Result<Box<dyn RangedSource>> {
        let (client, key) = self.locate(address)?;
        let asked = client.clone();
        let meta = wait(async move { asked.head(&key).await })?;
        Ok(Box::new(Object { client, meta, cache: Mutex::default() }))
    }

    fn list(&self, address: &str) -> io::Result<Vec<StoredObject>> {
        let (client, prefix) = self.locate(address)?;
        let listed = client.list(Some(&prefix)).map_ok(move |meta| StoredObject {
            name: meta.location.as_ref()[prefix.as_ref().len()..].trim_start_matches('/').to_owned(),
            version: format!("{} {} {:?}", meta.size, meta.last_modified, meta.e_tag),
        });
        wait(listed.try_collect())
    }
}

struct Object {
    client: Arc<AmazonS3>,
    meta: ObjectMeta,
    /// What was last fetched, each with its offset, the latest at the back.
    cache: Mutex<VecDeque<(u64, Bytes)>>,
}

impl Object {
    fn fetch(&self, range: Range<u64>) -> io::Result<Bytes> {
        // The ranges of two versions must never be mixed.
        let options = GetOptions::new().with_range(Some(range)).with_if_match(self.meta.e_tag.clone());
        let (client, key) = (self.client.clone(), self.meta.location.clone());
        wait(async move { client.get_opts(&key, options).await?.bytes().await })
    }

    /// What to fetch for some bytes that are missing.
    fn widened(&self, missing: Range<u64>, last_fetch: Option<&(u64, Bytes)>) -> Range<u64> {
        let followed = last_fetch.filter(|(start, bytes)| start + bytes.len() as u64 == missing.start);
        let ahead = followed
            .map_or(LEAST_FETCH_BYTES, |(_, bytes)| (2 * bytes.len() as u64).min(MOST_READ_AHEAD_BYTES));
        let end = missing.end.max(missing.start + ahead).min(self.meta.size);
        // The index lies just before the trailer, which is read first.
        let start = if end == self.meta.size {
            missing.start.min(end.saturating_sub(LEAST_FETCH_BYTES))
        } else {
            missing.start
        };
        start..end
    }
}

impl RangedSource for Object {
    fn length(&self) -> io::Result<u64> {
        Ok(self.meta.size)
    }

    fn read_at(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        let mut cache = lock(&self.cache);
        while !buffer.is_empty() {
            let rest_of = |(start, bytes): &(u64, Bytes)| {
                let skipped = usize::try_from(offset.checked_sub(*start)?).ok()?;
                (skipped < bytes.len()).then(|| bytes.slice(skipped..))
            };
            let known = match cache.iter().rev().find_map(rest_of) {
                Some(known) => known,
                None => {
                    let range = self.widened(offset..offset + buffer.len() as u64, cache.back());
                    let fetched = (range.start, self.fetch(range)?);
                    let known = rest_of(&fetched).ok_or(io::ErrorKind::UnexpectedEof)?;
                    cache.push_back(fetched);
                    known
                }
            };
            let (filled, rest) = buffer.split_at_mut(known.len().min(buffer.len()));
            filled.copy_from_slice(&known[..filled.len()]);
            (offset, buffer) = (offset + filled.len() as u64, rest);
        }
        while cache.len() > MAX_CACHED_RANGES
            || cache.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MAX_CACHED_BYTES
        {
            cache.pop_front();
        }
        Ok(())
    }
}
