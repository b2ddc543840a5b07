//! Tests the HTTP server's responses, origin checks and resource limits.

use crate::program;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

const FAST_REQUEST: &str = r#"{"op":"game","game":{"moves":"b2"}}"#;

struct Server {
    child: Child,
    host: String,
}

impl Server {
    fn start() -> Self {
        let mut child = program()
            .args(["serve", "--port", "0", "--no-open"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: url.trim_start_matches("http://").trim_end_matches('/').into() }
    }

    fn send_request(&self, head: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{}\r\nConnection: close\r\n\r\n{body}",
            head.replace("SERVER_HOST", &self.host)
        )
        .unwrap();
        stream
    }

    fn post_request(&self, body: &str) -> TcpStream {
        self.send_request(
            &format!(
                "POST /api HTTP/1.1\r\nHost: SERVER_HOST\r\nOrigin: http://SERVER_HOST\r\nContent-Length: {}",
                body.len()
            ),
            body,
        )
    }

    /// Starts a search, waits for its first update, and returns the stream of remaining replies.
    fn start_long_search(&self) -> BufReader<TcpStream> {
        let mut search_stream =
            BufReader::new(self.post_request(r#"{"op":"analyse","game":{"rules":"gomoku"}}"#));
        assert!(iter_updates(&mut search_stream).next().is_some());
        search_stream
    }
}

fn iter_updates(search: &mut BufReader<TcpStream>) -> impl Iterator<Item = String> {
    search.lines().map(Result::unwrap).filter(|line| line.contains("unknown"))
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn read_response(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn rejects_foreign_origins_and_invalid_requests() {
    let server = Server::start();
    assert!(server.host.starts_with("127.0.0.1:"));
    let cases = [
        ("GET / HTTP/1.1\r\nHost: SERVER_HOST", "200"),
        ("GET /../Cargo.toml HTTP/1.1\r\nHost: SERVER_HOST", "404"),
        ("GET / HTTP/1.1\r\nHost: foreign.example", "403"),
        ("GET / HTTP/1.0", "403"),
        ("POST /api HTTP/1.1\r\nHost: SERVER_HOST\r\nOrigin: http://foreign.example", "403"),
        ("POST /api HTTP/1.1\r\nHost: SERVER_HOST\r\nOrigin: null", "403"),
        ("POST /api HTTP/1.1\r\nHost: SERVER_HOST\r\nContent-Length: 99999999999", "413"),
        ("POST /api HTTP/1.1\r\nHost: SERVER_HOST", "400"),
    ];
    for (head, expected_status) in cases {
        assert_eq!(&read_response(server.send_request(head, ""))[9..12], expected_status, "{head}");
    }
    assert!(read_response(server.post_request(r#"{"op":"nothing"}"#)).contains("error.request"));
}

#[test]
fn long_search_does_not_block_other_requests() {
    let server = Server::start();
    let mut search_stream = server.start_long_search();
    assert!(read_response(server.post_request(FAST_REQUEST)).contains(".../.x./..."));
    // Drain the buffered updates: only later ones show that the search is still running.
    search_stream.get_ref().set_nonblocking(true).unwrap();
    let drain_result = search_stream.read_to_end(&mut Vec::new());
    assert_eq!(drain_result.map_err(|error| error.kind()), Err(ErrorKind::WouldBlock));
    search_stream.get_ref().set_nonblocking(false).unwrap();
    assert!(
        iter_updates(&mut search_stream).nth(1).is_some(),
        "the long search should still be running"
    );
}

fn read_status_code(mut stream: &TcpStream) -> String {
    let mut start = [0; 12];
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    stream.read_exact(&mut start).unwrap();
    String::from_utf8_lossy(&start[9..]).into()
}

/// Starts an upload of `length` bytes and withholds the last one. Returns the status code if the
/// server rejects it.
fn start_stalled_upload(server: &Server, length: usize) -> Result<TcpStream, String> {
    let head = "POST /api HTTP/1.1\r\nHost: SERVER_HOST\r\nExpect: 100-continue";
    let mut stream = server.send_request(&format!("{head}\r\nContent-Length: {length}"), "");
    match read_status_code(&stream).as_str() {
        "100" => stream.read_exact(&mut [0; " Continue\r\n\r\n".len()]).unwrap(),
        error_status => return Err(error_status.into()),
    }
    stream.write_all(&vec![b' '; length - 1]).unwrap();
    Ok(stream)
}

#[test]
fn stalled_requests_count_towards_limits_and_time_out() {
    let server = Server::start();
    let mut idle_connection = TcpStream::connect(&server.host).unwrap();
    let mut stalled_uploads: Vec<_> =
        (0..8).map(|_| start_stalled_upload(&server, 4 << 20).unwrap()).collect();
    assert_eq!(
        start_stalled_upload(&server, 1 << 20).unwrap_err(),
        "503",
        "the total body size limit is reached"
    );
    stalled_uploads.extend((8..64).map(|_| start_stalled_upload(&server, 100).unwrap()));
    assert_eq!(
        start_stalled_upload(&server, 100).unwrap_err(),
        "503",
        "the request count limit is reached"
    );
    assert_eq!(
        read_status_code(&server.send_request("GET / HTTP/1.1\r\nHost: SERVER_HOST", "")),
        "200"
    );

    for stream in &stalled_uploads {
        assert_eq!(read_status_code(stream), "408");
    }
    idle_connection.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    idle_connection.read_to_end(&mut Vec::new()).unwrap();
    assert!(read_response(server.post_request(FAST_REQUEST)).contains(".../.x./..."));
}

#[cfg(target_os = "linux")]
#[test]
fn concurrent_large_requests_have_bounded_peak_memory() {
    let leaves = format!("[{}]", ["1"; 40].join(","));
    let branch = format!("[{}]", vec![leaves; 40].join(","));
    let tree = format!("[{}]", vec![branch; 80].join(","));
    let request = format!(r#"{{"op":"compare","problem":{{"tree":"{tree}"}}}}"#);
    let measure_peak_memory = |request_count: usize| -> u64 {
        let server = Server::start();
        let streams: Vec<_> = (0..request_count).map(|_| server.post_request(&request)).collect();
        for stream in streams {
            assert!(read_response(stream).contains("minimax"));
        }
        let process_status =
            std::fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
        let peak_field = process_status.split_once("VmHWM:").unwrap().1;
        peak_field.split_whitespace().next().unwrap().parse().unwrap()
    };
    let (single_peak_kb, concurrent_peak_kb) = (measure_peak_memory(1), measure_peak_memory(8));
    assert!(
        concurrent_peak_kb < 3 * single_peak_kb,
        "{single_peak_kb} KB for one, and {concurrent_peak_kb} KB for eight"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn cancels_search_when_client_disconnects() {
    let server = Server::start();
    drop(server.start_long_search());
    let sample_cpu_ticks = || {
        std::thread::sleep(Duration::from_millis(300));
        std::fs::read_to_string(format!("/proc/{}/stat", server.child.id()))
            .unwrap()
            .split(' ')
            .nth(13)
            .unwrap()
            .to_owned()
    };
    assert!(
        (0..8).any(|_| sample_cpu_ticks() == sample_cpu_ticks()),
        "the server is still working"
    );
}
