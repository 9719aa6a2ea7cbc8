//! Finds the items of a list that an adopted script has printed before a `read`.

use std::collections::BTreeMap;

/// The lines of such a list, each under the number or letter that picks it.
pub type PrintedItems = BTreeMap<String, String>;

/// What follows the number or letter of an item, as in `2) sdb`.
const MARKS: [char; 4] = [')', ']', '.', ':'];
const LONGEST_NUMBER: usize = 3;

/// `question` is the text of the `read`, which may be among the lines.
pub fn find<'a>(lines: impl Iterator<Item = &'a String>, question: &str) -> PrintedItems {
    // A prompt such as `Disk [1]:` offers nothing by itself.
    let lines = lines.filter(|line| *line != question || marked_names(line).count() > 1);
    let (mut items, mut unmarked) = (PrintedItems::new(), BTreeMap::<&str, Vec<&str>>::new());
    for line in lines {
        items.extend(marked_names(line).map(|name| (name.to_lowercase(), line.clone())));
        if marked_names(line).next().is_none() {
            first_number(line)
                .into_iter()
                .for_each(|it| unmarked.entry(it).or_default().push(line));
        }
    }
    // Any of the lines with a number may be its item, as `2 usb` and `Found 2 disks` both have a 2.
    for (&number, lines) in &unmarked {
        let is_in_list = neighbours(number).any(|it| unmarked.contains_key(&*it));
        let marked = items.get(number).map(String::as_str);
        if is_in_list || marked.is_none() {
            let all: Vec<_> = marked.into_iter().chain(lines.iter().copied()).collect();
            items.insert(number.to_owned(), all.join("\n"));
        }
    }
    items
}

/// Returns the items that are clearly part of a list. A lone line such as `0 upgraded` is not.
pub fn listed(items: &PrintedItems) -> impl Iterator<Item = &String> {
    let is_listed = |(name, line): &(&String, &String)| {
        marked_names(line).next().is_some() || neighbours(name).any(|it| items.contains_key(&it))
    };
    items.iter().filter(is_listed).map(|(_, line)| line)
}

fn neighbours(number: &str) -> impl Iterator<Item = String> {
    let number = number.parse::<i32>().ok();
    number.into_iter().flat_map(|number| [number - 1, number + 1]).map(|it| it.to_string())
}

/// Returns the first number that is a word of its own. `sda1`, `1.5` and `9:30` have none.
fn first_number(line: &str) -> Option<&str> {
    let words = line.split(|c: char| !c.is_alphanumeric() && !".:".contains(c));
    let mut words = words.map(|word| word.trim_matches(['.', ':']));
    let first = words.find(|word| !word.is_empty() && word.bytes().all(|it| it.is_ascii_digit()));
    first.filter(|number| number.len() <= LONGEST_NUMBER)
}

/// Returns the numbers and letters that start the items of a line: `2` in `2)`, `[2]`, `2.`, `2:` or
/// `2 -`, and in the first column of a table. A line may have several, in columns.
fn marked_names(line: &str) -> impl Iterator<Item = &str> {
    let columns = || line.split(['\t', '|', '│']).flat_map(|part| part.split("  "));
    let mut filled = columns().map(str::trim).filter(|column| !column.is_empty());
    let row_number = filled.next().filter(|it| it.parse::<u8>().is_ok() && filled.next().is_some());
    let marked = columns().filter_map(|column| {
        let column = column.trim_start_matches(|c: char| !c.is_alphanumeric());
        let (name, rest) = column.split_at(column.find(|c: char| !c.is_ascii_alphanumeric())?);
        let is_name = name.len() == 1
            || (1..=LONGEST_NUMBER).contains(&name.len()) && name.parse::<u16>().is_ok();
        let is_marked = match rest.strip_prefix(MARKS) {
            // `1.5` and `9:30` are no items.
            Some(label) => !label.starts_with(|c: char| c.is_ascii_digit()),
            None => rest.starts_with(" -") || rest.starts_with(" =") || rest.starts_with(" )"),
        };
        (is_name && is_marked).then_some(name)
    });
    row_number.into_iter().chain(marked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_starts_with_a_marked_number_or_letter() {
        for (line, names) in [
            ("2) sdb", "2"),
            ("[12] sdb", "12"),
            ("* (a) all   (q) quit", "a q"),
            ("1. one\t2 - two", "1 2"),
            ("| 1 | usb | 8 |", "1"),
            ("2 packages upgraded", ""),
            ("1.5 GB are free", ""),
            ("Note: none", ""),
        ] {
            assert_eq!(marked_names(line).collect::<Vec<_>>().join(" "), names, "{line}");
        }
    }

    fn items(text: &str) -> PrintedItems {
        find(text.lines().map(str::to_owned).collect::<Vec<_>>().iter(), "Disk [1]:")
    }

    #[test]
    fn any_line_is_an_item_of_its_first_number() {
        for line in ["2 usb", "[INFO] 2) usb", "sda1 is option 2: 16 GB", "[09:30:01] 2. usb"] {
            assert_eq!(
                items(line).into_iter().collect::<Vec<_>>(),
                [("2".to_owned(), line.to_owned())]
            );
        }
        assert!(items("Disk [1]:\n1.5 GB in sda1\nin 2026, 2 disks").is_empty());
    }

    #[test]
    fn a_remark_with_the_same_number_hides_no_item() {
        assert_eq!(items("1 system\n2 usb\nFound 2 disks")["2"], "2 usb\nFound 2 disks");
        assert_eq!(items("2. Read this\n1 system\n2 usb")["2"], "2. Read this\n2 usb");
        assert_eq!(items("1) system\n2) usb\nFound 2 disks")["2"], "2) usb");
    }

    #[test]
    fn a_lone_number_is_no_list() {
        assert_eq!(
            listed(&items("7 upgraded\n1 system\n2 usb")).collect::<Vec<_>>(),
            ["1 system", "2 usb"]
        );
    }
}
