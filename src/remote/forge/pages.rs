//! Reads a list that a forge gives in pages.

use std::collections::HashMap;

use serde::de::DeserializeOwned;

use super::address::Service;
use super::transport::{Fault, Transport};
use crate::limits::MIB;
use crate::remote::http::{RequestError, Retry};

const PAGE_SIZE: usize = 50;
const MOST_PAGES: usize = 200;
/// The most that is kept of one list.
const MOST_KEPT: usize = 8 * MIB as usize;

/// The pages of lists that have been read, by their URLs.
pub struct Pages<T>(HashMap<String, Page<T>>);

struct Page<T> {
    etag: Option<String>,
    items: Vec<T>,
    has_next: bool,
}

/// Returns the wanted items of one of Gitea's lists, and keeps nothing for a later look.
pub fn read_once<T: Clone + DeserializeOwned + Send + 'static>(
    transport: &Transport,
    url: &str,
    is_wanted: impl Fn(&T) -> bool,
) -> Result<Vec<T>, Fault> {
    Pages::new().read(transport, Service::Gitea, url, "", |item| is_wanted(item).then_some(0))
}

impl<T: Clone + DeserializeOwned + Send + 'static> Pages<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    /// Reads a whole list, and keeps the items for which `kept_size` returns how much text they have.
    /// `selection` tells different selections from one list apart. The pages are numbered here, since
    /// a link in a response could lead the token elsewhere.
    pub fn read(
        &mut self,
        transport: &Transport,
        service: Service,
        url: &str,
        selection: &str,
        kept_size: impl Fn(&T) -> Option<usize>,
    ) -> Result<Vec<T>, Fault> {
        const OVERHEAD: usize = 256;
        let (mut all, mut size) = (Vec::new(), 0);
        for number in 1..=MOST_PAGES {
            let url = format!("{url}per_page={PAGE_SIZE}&limit={PAGE_SIZE}&page={number}");
            let key = format!("{url} {selection}");
            let etag = self.0.get(&key).and_then(|page| page.etag.as_deref());
            // Gitea has null for an empty list.
            let fetched = transport.get_if_changed::<Option<Vec<T>>>(&url, etag)?;
            if let Some(items) = fetched.content {
                let mut items = items.unwrap_or_default();
                // A full page of GitHub's stays unchanged when another comes after it.
                let has_next =
                    fetched.has_next_page || service == Service::GitHub && items.len() == PAGE_SIZE;
                items.retain(|item| kept_size(item).is_some());
                items.shrink_to_fit();
                self.0.insert(key.clone(), Page { etag: fetched.etag, items, has_next });
            }
            let page = self.0.get(&key).ok_or_else(|| transport.not_understood())?;
            size += page.items.iter().filter_map(&kept_size).map(|it| it + OVERHEAD).sum::<usize>();
            if size > MOST_KEPT {
                break;
            }
            all.extend_from_slice(&page.items);
            if !page.has_next && !fetched.has_next_page {
                return Ok(all);
            }
        }
        let message = "there are too many replies to read them all, and one may be a no".to_owned();
        Err(Fault::Request(RequestError { message, retry: Retry::Never }))
    }
}
