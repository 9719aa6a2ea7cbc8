//! The adopted `read` and bash's own get the same options and keys, and must assign the same.

use fastrand::Rng;

use crate::support::*;

const LENGTHS: [(&str, usize); 6] =
    [("", 0), ("-n 1", 1), ("-n 3", 3), ("-N 1", 1), ("-N 3", 3), ("-n2", 2)];
const DELIMITERS: [(&str, Option<char>); 4] =
    [("", Some('\r')), ("-d ,", Some(',')), ("-d ''", None), (r"-d $'\n'", Some('\r'))];
const KEYS: [char; 9] = ['a', 'y', 'é', ' ', ',', ':', '$', '\\', '\r'];

/// Returns a call, and keys of which the last one ends it.
fn case(random: &mut Rng) -> Option<(String, String)> {
    let ((length_flag, length), (delimiter_flag, delimiter)) =
        (random.choice(LENGTHS)?, random.choice(DELIMITERS)?);
    let delimiter = delimiter.filter(|_| !length_flag.contains('N'));
    let (is_raw, ifs) = (random.bool(), random.choice(["", "IFS=", "IFS=:"])?);
    let (raw, silent) = (if is_raw { "-r" } else { "" }, random.choice(["", "", "-s"])?);
    let call = format!(
        "{ifs} read {raw} {silent} {length_flag} {delimiter_flag} -p Q? {}",
        random.choice(["", "a", "a b", "-a c"])?
    );
    let (mut keys, mut count) = (String::new(), 0);
    while keys.len() < 12 {
        let key = random.choice(KEYS)?;
        keys.push(key);
        if key == '\\' && !is_raw {
            // A line that is continued with a backslash and Enter is not covered.
            keys.push(random.choice(&KEYS[..KEYS.len() - 1]).copied()?);
        }
        count += 1;
        if Some(key) == delimiter || count == length {
            return Some((call, keys));
        }
    }
    None
}

fn result(command: &str, call: &str, keys: &str) -> String {
    let sh = Sandbox::with_script(&format!(
        r#"{call}; printf '%q ' $? "$REPLY" "$a" "$b" "${{c[@]}}" >result"#
    ));
    let mut terminal = sh.tty(command);
    terminal.see("Q?").until("reads keys", |it| it.is_raw() || !command.contains("ask"));
    terminal.press(&[keys]);
    assert_eq!(terminal.wait(), 0, "{command}: {call} {keys:?}");
    sh.read("result")
}

#[test]
fn the_same_keys_give_the_same_variables() {
    if !has_bash_4() {
        return;
    }
    let mut random = Rng::with_seed(seed());
    let cases = std::iter::repeat_with(|| case(&mut random)).flatten();
    for (call, keys) in cases.take(rounds(80, 2000)) {
        println!("{call} {keys:?}");
        let [adopted, real] =
            ["ask run --adopt bash s.sh", "bash s.sh"].map(|it| result(it, &call, &keys));
        assert_eq!(adopted, real, "{call} {keys:?}");
    }
}
