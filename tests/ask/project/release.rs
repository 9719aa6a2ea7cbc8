//! The install script and the other files of a release, against a server on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;

use crate::support::*;

/// Serves the files in a folder, and returns the URL.
fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let file = std::fs::read(folder.join(&head[0].split(' ').nth(1).unwrap()[1..]));
            let status = if file.is_ok() { "200 OK" } else { "404 Not Found" };
            let _ = stream.write_all(
                &[format!("HTTP/1.0 {status}\r\n\r\n").into_bytes(), file.unwrap_or_default()]
                    .concat(),
            );
        }
    });
    url
}

#[test]
fn the_install_script_verifies_what_it_installs() {
    if !installed("curl") {
        return;
    }
    let sh = Sandbox::new().with("ROOT", ROOT).with("VERSION", env!("CARGO_PKG_VERSION"));
    let sh = sh.with("URL", &serve(sh.path("dist")));
    let archives = r#"mkdir dist; for name in ask-$VERSION-{x86_64,aarch64}-{linux,macos}; do
        mkdir $name; echo "echo $name" >$name/ask; chmod +x $name/ask; tar -czf dist/$name.tar.gz $name; done"#;
    sh.gives(&format!(r#"{archives}; "$ROOT/scripts/assemble-release" dist $URL && cd dist && sha256sum -c --quiet SHA256SUMS"#), 0, "");
    assert!(!sh.read("dist/ask.rb").contains('@') && !sh.read("dist/install.sh").contains('@'));
    sh.gives("curl -s $URL/install.sh | sh >/dev/null && ~/.local/bin/ask | grep -c $(uname -m | sed s/arm/aarch/)", 0, "1\n");
    let again = "ASK_INSTALL_DIR=other sh dist/install.sh; echo $?; test ! -e other";
    assert!(
        sh.gives(&format!("for file in dist/*.gz; do echo >>$file; done; {again}"), 0, "1\n")
            .contains("checksum")
    );
    assert!(sh.gives(&format!("rm dist/*.gz; {again}"), 0, "1\n").contains("cannot download"));
}
