//! What can be told from a host's name or address. This does no I/O.

use std::net::IpAddr;

/// Says whether `NO_PROXY` lists a host, as curl reads it.
pub fn is_listed(host: &str, list: &str) -> bool {
    let host = host.trim_end_matches('.');
    let mut entries = list.split([',', ' ', '\t']).filter(|entry| !entry.is_empty());
    list == "*"
        || entries.any(|entry| match host.parse() {
            Ok(address) => is_in_network(address, entry),
            Err(_) => {
                let domain = entry.trim_matches('.').to_ascii_lowercase();
                host == domain || host.ends_with(&format!(".{domain}"))
            }
        })
}

/// Says whether everybody on the internet may be able to reach an address.
pub fn is_public(address: IpAddr) -> bool {
    const PRIVATE: [&str; 11] = [
        "0.0.0.0",
        "10.0.0.0/8",
        "100.64.0.0/10",
        "127.0.0.0/8",
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.168.0.0/16",
        "::",
        "::1",
        "fc00::/7",
        "fe80::/10",
    ];
    !PRIVATE.iter().any(|network| is_in_network(address.to_canonical(), network))
}

/// The network is an address, or one followed by the length of its prefix.
fn is_in_network(address: IpAddr, network: &str) -> bool {
    let (start, length) = network.split_once('/').unwrap_or((network, "128"));
    let differing = match (address, start.parse()) {
        (IpAddr::V4(one), Ok(IpAddr::V4(other))) => {
            u128::from((one.to_bits()) ^ other.to_bits()) << 96
        }
        (IpAddr::V6(one), Ok(IpAddr::V6(other))) => one.to_bits() ^ other.to_bits(),
        _ => return false,
    };
    length.parse().is_ok_and(|length: u32| differing.leading_zeros() >= length)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_has_domains_networks_and_spaces() {
        let list = "other.org, .Example.com  10.0.0.0/8,::1";
        for host in ["example.com", "a.b.example.com.", "10.1.2.3", "::1"] {
            assert!(is_listed(host, list), "{host}");
        }
        for host in ["badexample.com", "11.0.0.1", "::2"] {
            assert!(!is_listed(host, list), "{host}");
        }
        assert!(is_listed("any", "*") && !is_listed("any", "a,*"));
    }

    #[test]
    fn only_the_reserved_networks_are_private() {
        let public = |address: &str| is_public(address.parse().unwrap());
        assert!(["172.32.0.1", "203.0.113.7", "2001:db8::1"].into_iter().all(public));
        assert!(
            !["172.31.0.1", "100.100.1.1", "::ffff:10.0.0.1", "fd00::1"].into_iter().any(public)
        );
    }
}
