//! A hash table in a file, from digests to 16 bytes. A look-up is one read, whatever the table's
//! size.
//!
//! It lasts for one attempt and is never synced. Callers hold the journal's lock.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::file::doing;
use crate::digest::Digest;
use crate::error::{Context, Result};
use crate::system::{files, signals};

/// An id and its value. A free cell is all zeroes.
type Cell = [[u8; 16]; 2];
const CELL: usize = size_of::<Cell>();
const FREE: [u8; 16] = [0; 16];
const CELLS_IN_BUCKET: usize = 32;
const BUCKET: usize = CELL * CELLS_IN_BUCKET;

pub struct Table {
    file: File,
    path: PathBuf,
    buckets: u64,
}

impl Table {
    /// Returns `None` if there is no such table.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let open = || {
            let Some(file) = files::if_present(File::options().read(true).write(true).open(path))?
            else {
                return io::Result::Ok(None);
            };
            let size = file.metadata()?.len();
            let is_table = size >= BUCKET as u64 && size.is_power_of_two();
            Ok(is_table.then(|| Self {
                file,
                path: path.to_owned(),
                buckets: size / BUCKET as u64,
            }))
        };
        open().or_failed(doing("open", path))
    }

    /// Writes a new table, which replaces the old one in a single move.
    pub fn create(path: &Path, entries: &[(Digest, u128)]) -> Result<Self> {
        let mut buckets = (entries.len() * 3 / CELLS_IN_BUCKET).next_power_of_two() as u64;
        let cells = loop {
            match lay_out(entries, buckets) {
                Some(cells) => break cells,
                None => buckets *= 2,
            }
        };
        signals::survive_file_size_limit();
        let write = || {
            let temporary = path.with_extension("new");
            let mut file = files::open_or_create(&temporary)?;
            file.set_len(0)?;
            // The table is written a page at a time. One large write would make the kernel use
            // large pages, and every later update of a cell would cost in proportion.
            cells
                .as_flattened()
                .as_flattened()
                .chunks(4096)
                .try_for_each(|page| file.write_all(page))?;
            fs::rename(temporary, path).map(|()| file)
        };
        Ok(Self { file: write().or_failed(doing("write", path))?, path: path.to_owned(), buckets })
    }

    pub fn get(&self, id: Digest) -> Result<Option<u128>> {
        let cells = self.cells(bucket_of(id, self.buckets), 1)?;
        Ok(cells.iter().find(|cell| cell[0] == id.0).map(|cell| u128::from_le_bytes(cell[1])))
    }

    pub fn set(&mut self, id: Digest, value: u128) -> Result<()> {
        let bucket = bucket_of(id, self.buckets);
        let cell = [id.0, value.to_le_bytes()];
        let cells = self.cells(bucket, 1)?;
        match cells.iter().position(|cell| cell[0] == id.0 || cell[0] == FREE) {
            Some(index) if cells[index] == cell => Ok(()),
            Some(index) => {
                let offset = bucket * BUCKET as u64 + (index * CELL) as u64;
                let written = files::write_at(&self.file, cell.as_flattened(), offset);
                written.or_failed(doing("write", &self.path))
            }
            None => {
                let cells = self.cells(0, self.buckets)?.into_iter().chain([cell]);
                let used = cells.filter(|cell| cell[0] != FREE);
                let entries: Vec<_> =
                    used.map(|[id, value]| (Digest(id), u128::from_le_bytes(value))).collect();
                *self = Self::create(&self.path, &entries)?;
                Ok(())
            }
        }
    }

    fn cells(&self, first_bucket: u64, buckets: u64) -> Result<Vec<Cell>> {
        let mut cells = vec![[FREE; 2]; buckets as usize * CELLS_IN_BUCKET];
        let bytes = cells.as_flattened_mut().as_flattened_mut();
        let read = files::read_at(&self.file, bytes, first_bucket * BUCKET as u64);
        read.or_failed(doing("read", &self.path)).map(|()| cells)
    }
}

fn bucket_of(id: Digest, buckets: u64) -> u64 {
    id.short() % buckets
}

/// Distributes the entries over the buckets. It returns `None` if one overflows.
fn lay_out(entries: &[(Digest, u128)], buckets: u64) -> Option<Vec<Cell>> {
    let mut cells = vec![[FREE; 2]; buckets as usize * CELLS_IN_BUCKET];
    for (id, value) in entries {
        let start = bucket_of(*id, buckets) as usize * CELLS_IN_BUCKET;
        let mut bucket = cells[start..start + CELLS_IN_BUCKET].iter_mut();
        *bucket.find(|cell| cell[0] == FREE || cell[0] == id.0)? = [id.0, value.to_le_bytes()];
    }
    Some(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::digest::Digester;

    #[test]
    fn it_keeps_every_value_while_it_grows() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table");
        let id = |number: u128| Digester::new("test").add(number.to_le_bytes()).finish();
        let mut table = Table::create(&path, &[(id(0), 7)]).unwrap();
        (0..1000).for_each(|number| table.set(id(number), number).unwrap());
        let table = Table::open(&path).unwrap().unwrap();
        assert!(table.buckets > 1);
        assert!((0..1000).all(|number| table.get(id(number)).unwrap() == Some(number)));
        assert_eq!(table.get(id(1000)).unwrap(), None);
    }
}
