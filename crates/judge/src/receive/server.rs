//! Listens on the loopback address.

use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread;

use anyhow::Context;

use super::request::{self, Refusal};
use crate::error::{Error, Result};

/// The extension sends to all of these. Those of the editors that most people use come last.
const EXTENSION_PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// A browser opens connections that it never uses, so one must not hold up the next.
const THREADS: usize = 8;

pub struct Server(TcpListener);

impl Server {
    pub fn bind(port: Option<u16>) -> anyhow::Result<Self> {
        let ports = port.as_ref().map_or(&EXTENSION_PORTS[..], std::slice::from_ref);
        let addresses: Vec<_> =
            ports.iter().map(|&port| SocketAddr::from((Ipv4Addr::LOCALHOST, port))).collect();
        let listener = TcpListener::bind(&addresses[..]);
        Ok(Self(listener.with_context(|| format!("cannot listen on port {}", ports[0]))?))
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.0.local_addr()?)
    }

    /// Gives each body to `take`, until that says that it was the last, or fails through no fault
    /// of the sender.
    pub fn serve(
        self,
        take: impl Fn(&[u8]) -> Result<bool> + Send + Sync + 'static,
        on_refusal: fn(&str),
    ) -> Result<()> {
        let (shared, (end, ended)) = (Arc::new((self.0, take)), channel());
        for _ in 0..THREADS {
            let (shared, end) = (shared.clone(), end.clone());
            thread::spawn(move || {
                for stream in shared.0.incoming().flatten() {
                    answer(stream, &shared.1, on_refusal, &end);
                }
            });
        }
        ended.recv()?
    }
}

fn answer(
    mut stream: TcpStream,
    take: impl Fn(&[u8]) -> Result<bool>,
    on_refusal: fn(&str),
    end: &Sender<Result<()>>,
) {
    let (status, ending) = match request::body(&stream).map(|body| body.map(|body| take(&body))) {
        Ok(None) => return,
        Ok(Some(Ok(is_last))) => ("200 OK", is_last.then_some(Ok(()))),
        Ok(Some(Err(Error::BadCall(why)))) => {
            on_refusal(&why);
            ("400 Bad Request", None)
        }
        Ok(Some(Err(error))) => ("500 Internal Server Error", Some(Err(error))),
        Err(Refusal { status, why }) => {
            on_refusal(why);
            (status, None)
        }
    };
    // The sender may have left: the extension waits only half a second.
    let _ = stream.write_all(
        format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n").as_bytes(),
    );
    if let Some(ending) = ending {
        let _ = end.send(ending);
    }
}
