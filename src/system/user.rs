//! The user who runs this process.
//!
//! This reads `/etc/passwd` itself. The C library's look-up loads NSS modules, which crashes a
//! static binary.

use std::fs;
use std::path::PathBuf;

use crate::environment;

const NAME_FIELD: usize = 0;
const UID_FIELD: usize = 2;
const HOME_FIELD: usize = 5;

/// Returns the user's name, or the user's number if the name is unknown.
pub fn name() -> String {
    let named = || environment::user_name().map(str::to_owned);
    passwd_field(NAME_FIELD).or_else(named).unwrap_or_else(uid)
}

pub fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

pub fn home() -> Option<PathBuf> {
    environment::home().map(PathBuf::from).or_else(|| passwd_field(HOME_FIELD).map(PathBuf::from))
}

/// Returns the folder in which programs keep this user's state.
pub fn state_folder() -> Option<PathBuf> {
    // Without `HOME`, `directories` would ask the C library.
    if environment::home().is_none() && cfg!(target_os = "linux") {
        let named = environment::xdg_state_home().map(PathBuf::from);
        return named.or_else(|| Some(home()?.join(".local/state")));
    }
    let folders = directories::BaseDirs::new()?;
    Some(folders.state_dir().unwrap_or(folders.data_dir()).to_owned())
}

fn uid() -> String {
    rustix::process::getuid().as_raw().to_string()
}

fn passwd_field(index: usize) -> Option<String> {
    let (passwd, uid) = (fs::read("/etc/passwd").ok()?, uid());
    let passwd = String::from_utf8_lossy(&passwd);
    let line = passwd.lines().find(|line| line.split(':').nth(UID_FIELD) == Some(&uid))?;
    line.split(':').nth(index).filter(|field| !field.is_empty()).map(str::to_owned)
}
