//! An asset source's reader, behind the gate.

use std::future::poll_fn;
use std::io::{self, SeekFrom};
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};

use bevy_asset::AssetPath;
use bevy_asset::io::{
    AssetReader, AssetReaderError, AssetSourceId, ErasedAssetReader, PathStream, Reader,
    ReaderNotSeekableError, SeekableReader, VecReader,
};
use futures_lite::{AsyncRead, AsyncSeek, StreamExt};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::gate::{Gate, TicketId, file_name};

pub(super) fn is_shader(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["wesl", "wgsl", "spv"].iter().any(|shader| extension == *shader))
}

/// Whether a thread is blocked on the read, which would then never get to a frame's end.
fn is_blocked_on(waker: &Waker) -> bool {
    thread_local! {
        static BLOCKING: Waker = bevy_tasks::block_on(poll_fn(|context| Poll::Ready(context.waker().clone())));
    }
    BLOCKING.with(|blocking| std::ptr::eq(blocking.vtable(), waker.vtable()))
}

/// One read's place in a load, which it leaves when it is dropped.
struct Pass<'a> {
    gate: &'a Arc<Gate>,
    /// None for a read that the gate has no say in.
    ticket: Option<TicketId>,
    name: String,
    hash: Option<u64>,
    /// Whether the load goes on after this read, unless it fails.
    may_go_on: bool,
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        if let Some(ticket) = self.ticket {
            self.gate.leave(
                ticket,
                self.hash.map(|hash| (std::mem::take(&mut self.name), hash)),
                self.may_go_on,
            );
        }
    }
}

pub(super) struct GatedReader {
    pub inner: Box<dyn ErasedAssetReader>,
    pub source: AssetSourceId<'static>,
    pub gate: Arc<Gate>,
}

impl GatedReader {
    async fn enter(&self, path: &Path) -> Pass<'_> {
        let asset = AssetPath::from_path_buf(path.to_owned()).with_source(self.source.clone());
        // Which of its hundreds of shaders Bevy loads depends on the renderer, and no game waits for one.
        let is_engines = self.source.as_str() == Some("embedded") && is_shader(path);
        let task = poll_fn(|context| Poll::Ready(context.waker().clone())).await;
        let ticket = (!is_engines && !is_blocked_on(&task)).then(|| self.gate.join(&asset, &task));
        let pass = Pass { gate: &self.gate, ticket, name: file_name(&asset), hash: None, may_go_on: true };
        if let Some(ticket) = ticket {
            poll_fn(|_| self.gate.poll_passed(ticket)).await;
        }
        pass
    }
}

/// All but a file are read whole, so that a load which ends after one does so without waiting again.
impl AssetReader for GatedReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let mut pass = self.enter(path).await;
        pass.may_go_on = false;
        let inner = self.inner.read(path).await?;
        Ok(HashedFile { inner, hasher: Box::default(), pass })
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let mut pass = self.enter(path).await;
        let bytes = self.inner.read_meta_bytes(path).await?;
        pass.name += ".meta";
        pass.hash = Some(xxh3_64(&bytes));
        Ok(VecReader::new(bytes))
    }

    /// Sorted, since file systems list in any order.
    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        let mut pass = self.enter(path).await;
        let mut paths: Vec<PathBuf> = self.inner.read_directory(path).await?.collect().await;
        paths.sort();
        let names: Vec<_> =
            paths.iter().filter_map(|path| path.file_name()).map(|name| name.to_string_lossy()).collect();
        pass.name += "/";
        pass.hash = Some(xxh3_64(names.join("/").as_bytes()));
        Ok(Box::new(futures_lite::stream::iter(paths)))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        let _pass = self.enter(path).await;
        self.inner.is_directory(path).await
    }
}

/// Hashes what a loader reads of a file. Bevy drops it just after it has sent the loader's result.
struct HashedFile<'a> {
    inner: Box<dyn Reader + 'a>,
    hasher: Box<Xxh3>,
    pass: Pass<'a>,
}

impl Drop for HashedFile<'_> {
    fn drop(&mut self) {
        self.pass.hash = Some(self.hasher.digest());
    }
}

impl AsyncRead for HashedFile<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        let length = ready!(Pin::new(&mut self.inner).poll_read(context, buffer))?;
        self.hasher.update(&buffer[..length]);
        // The loader may now keep this thread for long.
        self.pass.gate.see_thread();
        Poll::Ready(Ok(length))
    }
}

impl AsyncSeek for HashedFile<'_> {
    fn poll_seek(mut self: Pin<&mut Self>, context: &mut Context<'_>, to: SeekFrom) -> Poll<io::Result<u64>> {
        Pin::new(self.inner.seekable().map_err(io::Error::other)?).poll_seek(context, to)
    }
}

impl Reader for HashedFile<'_> {
    fn seekable(&mut self) -> Result<&mut dyn SeekableReader, ReaderNotSeekableError> {
        self.inner.seekable()?;
        Ok(self)
    }
}
