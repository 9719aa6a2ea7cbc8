//! A real sshd on the loopback address.

use std::net::TcpStream;

use super::{Sandbox, Terminal, free_port, is_possible, until};

pub struct SshServer {
    port: u16,
    _process: Terminal,
}

impl SshServer {
    /// Starts one that accepts the sandbox's file `key`, which it makes with this passphrase.
    pub fn start(sh: &Sandbox, passphrase: &str) -> Option<Self> {
        if !is_possible("test -x /usr/sbin/sshd && unshare --mount true") {
            return None;
        }
        let (keygen, port) = ("ssh-keygen -qt ed25519", free_port());
        sh.gives(&format!("{keygen} -N '' -f host && {keygen} -N '{passphrase}' -f key"), 0, "");
        let options = format!(
            "-p {port} -o ListenAddress=127.0.0.1 -o PidFile=none -o StrictModes=no -o AuthorizedKeysFile=$PWD/key.pub"
        );
        let _process = sh.tty(&format!(
            "exec unshare --mount sh -c 'mount -t tmpfs none /run; mkdir /run/sshd; exec /usr/sbin/sshd -De -f /dev/null -h $PWD/host {options}'"
        ));
        until("sshd started", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        Some(Self { port, _process })
    }

    /// Returns the start of a command that logs in.
    pub fn login(&self, options: &str) -> String {
        format!(
            "ssh -F none -p {} -i key -o UserKnownHostsFile=known {options} 127.0.0.1",
            self.port
        )
    }
}
