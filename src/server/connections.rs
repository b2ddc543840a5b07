//! Accepts TCP connections, and closes those that time out.

use super::pyodide::Pyodide;
use super::routes::{self, ServerState};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

/// Further connections wait in the listen backlog.
const MAX_CONNECTION_COUNT: usize = 512;
/// The size of a connection's buffer, which also limits a request's headers.
const BUFFER_BYTES: usize = 64 << 10;
/// The timeout for reading a request's headers, and for a blocked write.
const IO_TIMEOUT: Duration = Duration::from_secs(10);
/// The delay after a failed `accept`, which fails while no file descriptor is free.
const ACCEPT_RETRY_DELAY: Duration = Duration::from_millis(100);

/// Serves until the process ends.
pub fn run(listener: std::net::TcpListener, pyodide: Pyodide) -> io::Result<()> {
    let state = Arc::new(ServerState::new(listener.local_addr()?.port(), pyodide));
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = TcpListener::from_std(listener)?;
        let connection_permits = Arc::new(Semaphore::new(MAX_CONNECTION_COUNT));
        while let Ok(permit) = connection_permits.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_RETRY_DELAY).await;
                continue;
            };
            let state = state.clone();
            tokio::spawn(async move {
                // A connection error affects only that client, so it is ignored.
                serve_connection(stream, &state).await.ok();
                drop(permit);
            });
        }
        Ok(())
    })
}

async fn serve_connection(stream: TcpStream, state: &ServerState) -> hyper::Result<()> {
    // Disable Nagle's algorithm: a small reply would otherwise wait 40 ms for a delayed ACK.
    stream.set_nodelay(true).ok();
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(IO_TIMEOUT));
    let service = service_fn(|request| async move {
        Ok::<_, Infallible>(routes::handle_request(state, request).await)
    });
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IO_TIMEOUT)
        .max_buf_size(BUFFER_BYTES)
        .serve_connection(TokioIo::new(Box::pin(stream)), service)
        .await
}
