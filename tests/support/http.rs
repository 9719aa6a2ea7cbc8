//! A small HTTP server on the loopback address, for servers that cannot be run or that misbehave.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

pub struct Request {
    pub method: String,
    /// The path and the query.
    pub target: String,
    /// The names are in lower case.
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> =
            (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let mut words = head.first()?.split(' ').map(str::to_owned);
        let header = |line: &String| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        };
        let headers: HashMap<_, _> = head.iter().filter_map(header).collect();
        let length = headers.get("content-length").map_or(0, |it| it.parse().unwrap());
        let body = std::io::read_to_string(reader.take(length)).ok()?;
        Some(Self { method: words.next()?, target: words.next()?, headers, body })
    }
}

/// Serves each request on a thread, and returns the server's URL.
pub fn serve(handle: impl Fn(&Request, &mut TcpStream) + Send + Sync + 'static) -> String {
    let (listener, handle) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(handle));
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let handle = handle.clone();
            std::thread::spawn(move || {
                Request::read(&stream).map(|request| handle(&request, &mut stream))
            });
        }
    });
    url
}

/// Each of the further `headers` ends in CR LF.
pub fn respond(stream: &mut TcpStream, status: u16, headers: &str, body: &str) {
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}",
        body.len()
    );
    let _ = stream.write_all(format!("{head}\r\n{body}").as_bytes());
}

/// Sends this text again and again, until the client has gone.
pub fn respond_endlessly(stream: &mut TcpStream, text: &str) {
    let piece = text.repeat(1000);
    let _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
    while stream.write_all(piece.as_bytes()).is_ok() {}
}
