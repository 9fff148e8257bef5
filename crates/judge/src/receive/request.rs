//! Reads one request, and refuses whatever a web page could have sent.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 32 << 20;
const MAX_TIME: Duration = Duration::from_secs(5);
const EXTENSION_ORIGINS: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const LOCAL_HOSTS: [&str; 2] = ["localhost", "127.0.0.1"];

pub struct Refusal {
    pub status: &'static str,
    pub why: &'static str,
}

const fn refusal(status: &'static str, why: &'static str) -> Refusal {
    Refusal { status, why }
}

const MALFORMED: Refusal =
    refusal("400 Bad Request", "it is not HTTP, or its headers are too long");
const UNFINISHED: Refusal = refusal("408 Request Timeout", "it did not arrive whole within 5 s");

/// `None` if the other side sends nothing at all.
pub fn body(mut stream: &TcpStream) -> Result<Option<Vec<u8>>, Refusal> {
    let (deadline, mut bytes) = (Instant::now() + MAX_TIME, Vec::new());
    let (start, length, wants_go_ahead) = loop {
        if !read_more(stream, &mut bytes, deadline) {
            return if bytes.is_empty() { Ok(None) } else { Err(UNFINISHED) };
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        match request.parse(&bytes) {
            Ok(httparse::Status::Complete(start)) => {
                break (start, checked_length(&request)?, header(&request, "expect").is_some());
            }
            Ok(httparse::Status::Partial) if bytes.len() <= MAX_HEAD_BYTES => {}
            _ => return Err(MALFORMED),
        }
    };
    if wants_go_ahead {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(|_| UNFINISHED)?;
    }
    while bytes.len() < start + length {
        if !read_more(stream, &mut bytes, deadline) {
            return Err(UNFINISHED);
        }
    }
    Ok(Some(bytes[start..start + length].to_vec()))
}

fn read_more(mut stream: &TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> bool {
    let mut chunk = [0; 16 << 10];
    // A time-out of zero is an error, which is what is wanted then.
    let left = deadline.saturating_duration_since(Instant::now());
    let length =
        stream.set_read_timeout(Some(left)).and_then(|()| stream.read(&mut chunk)).unwrap_or(0);
    bytes.extend(&chunk[..length]);
    length > 0
}

fn header(request: &httparse::Request, name: &str) -> Option<String> {
    let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
    Some(String::from_utf8_lossy(found.value).trim().to_lowercase())
}

/// The length of the body. A page's post has the page's origin, and cannot be of type JSON unless a
/// server allows that. A page whose name was pointed at this machine has that name as its host.
fn checked_length(request: &httparse::Request) -> Result<usize, Refusal> {
    let is_extension =
        |origin: String| EXTENSION_ORIGINS.iter().any(|start| origin.starts_with(start));
    let before = |name, mark| {
        header(request, name)
            .map(|value| value.split(mark).next().unwrap_or_default().trim().to_owned())
    };
    if !header(request, "origin").is_none_or(is_extension)
        || !before("host", ':').is_some_and(|host| LOCAL_HOSTS.contains(&&*host))
    {
        return Err(refusal(
            "403 Forbidden",
            "it comes from a web page, and not from an extension",
        ));
    }
    if request.method != Some("POST") {
        return Err(refusal("405 Method Not Allowed", "it is not a POST"));
    }
    if before("content-type", ';').as_deref() != Some("application/json") {
        return Err(refusal("415 Unsupported Media Type", "its type is not application/json"));
    }
    match header(request, "content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY_BYTES) => Ok(length),
        Some(_) => Err(refusal("413 Content Too Large", "it is larger than the limit of 32 MiB")),
        None => Err(refusal("411 Length Required", "it does not state its length")),
    }
}
