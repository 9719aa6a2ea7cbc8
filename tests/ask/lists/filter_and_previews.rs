//! The filter's syntax, previews, tables and the other flags that shape a list.

use crate::support::*;

#[test]
fn the_filter_and_the_starting_point() {
    for (call, keys, out) in [
        ("ask select Q? o-a-k cloak", "'oak\r", "cloak\n"),
        ("ask select Q? longest old short", "!old\r", "longest\n"),
        ("ask select Q? rs.md main.rs", "rs$\r", "main.rs\n"),
        ("ask select Q? oak elm -d oak --query el", "\r", "elm\n"),
        ("ask select Q? oak elm -d oak --initial elm", "\r", "elm\n"),
        ("ask select Q? oak elm --initial gone", "\r", "oak\n"),
        ("ask select Q? -m oak elm --initial elm", "\x1b[A\t\r", "oak\nelm\n"),
        ("ASK_PLAIN=1 ask select Q? oak elm --initial elm", "\r", "elm\n"),
        (
            r"printf '\nPID CMD\n 41 vim\n' | ask select Q? --header-lines 1 --field pid",
            "\r",
            "41\n",
        ),
        (r"printf '\033[34ma b\033[0m\tc\n' | ask select Q? --ansi --field 1", "\r", "a b\n"),
    ] {
        Sandbox::new().answers(call, &[keys], 0, out);
    }
}

#[test]
fn only_a_single_choice_is_taken_without_a_person() {
    let sh = Sandbox::new();
    sh.fails("ask select Q? oak elm --initial elm", 3, &[]);
    sh.times_out("ask select Q? oak elm --initial elm -t $T", &[], 124, "");
    assert_eq!(sh.rows("echo oak | ask select Q? --if-one --json")[0]["source"], "default");
    sh.ends(&mut sh.tty("ask select Q? oak --if-one >out"), 0, "oak\n");
    sh.fails("{ echo oak; sleep 0.1; echo elm; } | ask select Q? --if-one", 3, &[]);
    sh.fails(r"printf '\033[34msrc\033[0m\n' | ask select Q? -d src", 2, &["--ansi"]);
}

#[test]
fn matches_heights_and_ticks_show() {
    let sh = Sandbox::new().sized(60, 80);
    let mut terminal = sh.prompt("ask select Q? -m xxoak-one zzoak-two elm", "elm");
    terminal.press(&[END, " oak"]).see_gone("elm").see("1 ticked");
    assert!(terminal.cell("oak-two").underline() && !terminal.cell("two").underline());
    assert!(!sh.prompt("seq -f row%g 99 | ask select Q?", "row30").see("esc").wrote("row31"));
    sh.prompt("seq -f row%g 99 | ask select Q? --height 45", "row45");
    sh.prompt("ask select Q? $(printf %0200d 0)needle x --query needle", "0needle");
}

#[test]
fn a_previewed_value_stays_text() {
    let sh = Sandbox::new();
    let nasty = "x  $(touch hit) `touch hit` '; touch hit; '\"";
    sh.write("list", format!("oak tall\n{nasty}\n"));
    sh.write("command", r#"printf '%s\n' {} '{}' "{}" >seen; echo "first={1}""#);
    let mut terminal = sh.prompt(r#"ask select Q? --preview "$(cat command)" <list"#, "first=oak");
    sh.ends(terminal.press(&[DOWN]).see("first=x").press(&[ENTER]), 0, &format!("{nasty}\n"));
    assert!(sh.read("seen") == format!("{nasty}\n").repeat(3) && !sh.path("hit").exists());
}

#[test]
fn a_preview_has_no_terminal_and_is_cut_and_ended() {
    let sh = Sandbox::new();
    sh.prompt("ask select Q? a --preview 'echo x >/dev/tty'", "failed with exit");
    let mut terminal = sh.prompt(r"ask select Q? a --preview 'printf \\033[2J; yes'", "^[[2Jy");
    terminal.press(&[CTRL_O, "G"]).see("4 MiB");
    let mut terminal = sh
        .prompt("ask select Q? a b --preview 'sleep 600 & echo $! >{}; echo up {}; wait'", "up a");
    sh.ends(terminal.press(&[DOWN]).see("up b").press(&[ENTER]), 0, "b\n");
    for pid in ["a", "b"].map(|file| sh.read(file).trim().parse().unwrap()) {
        until("the preview ended", || !ask::system::processes::is_alive(pid));
    }
    sh.fails("ask run ask select --id s Q? a --preview 'touch hit'", 3, &[]);
    sh.answers("ask answer s", &[ENTER], 0, "");
    assert!(!sh.path("hit").exists() && !sh.stored().contains("touch"));
}

#[test]
fn a_table_reads_as_spreadsheets_save_it() {
    let sh = Sandbox::new();
    let table = "\u{feff}sep=;\r\nHosts\r\nname;Region\r\n;\r\n\r\ndb;\"eu\r\nwest\"\r\nweb;us\r\n";
    for content in [table.into(), utf16(table, u16::to_le_bytes)] {
        sh.write("t", content);
        let call = "ask select Q? --table --header-lines 1 <t";
        sh.answers(call, &[DOWN, ENTER], 0, "web;us\n");
        sh.gives(&format!("{call} --field region -d us"), 0, "us\n");
        sh.fails(&format!("{call} --field zone"), 2, &["\"name\", \"Region\""]);
    }
    sh.fails(r"printf 'a,b\n1,2\n3,4,5\n' | ask select Q? --table", 2, &["line 3"]);
    sh.fails("echo a b | ask select Q? --field 3", 2, &["line 1", "2 fields"]);
}

#[test]
fn a_named_field_is_the_word_under_its_name() {
    let sh = Sandbox::new();
    sh.write("aligned", "CONTAINER ID   CREATED       NAMES\nabc…           2 hours ago   web\n");
    sh.write("loose", "ID NAMES\nabcdef web\n");
    for list in ["aligned", "loose"] {
        sh.gives(
            &format!("ask select Q --header-lines 1 --field names --if-one <{list}"),
            0,
            "web\n",
        );
    }
}

#[test]
fn the_cursor_starts_on_the_initial_choice_if_it_matches_the_query() {
    let sh = Sandbox::new();
    for (query, picked) in [("a", "beta\n"), ("g", "gamma\n")] {
        let call = format!("ask select Q --initial beta --query {query} alpha beta gamma");
        sh.ends(sh.prompt(&call, "? Q").press(&[ENTER]), 0, picked);
    }
}

#[test]
fn a_space_after_each_comma_is_not_part_of_a_field() {
    Sandbox::new().gives(
        r"printf 'a, b\n1, 2\n' | ask select Q --table --field b --if-one",
        0,
        "2\n",
    );
}

#[test]
fn shift_and_an_arrow_scroll_the_preview() {
    let sh = Sandbox::new();
    let mut terminal = sh.prompt("ask select Q a b --preview 'seq -f {}-%g. 99'", "a-1.");
    terminal.press(&["\x1b[1;2B"]).see_gone("a-1.").see("a-2.").press(&["\x1b[1;2A"]).see("a-1.");
    sh.ends(terminal.press(&["\x1b[1;2B", DOWN]).see("b-1.").press(&[ENTER]), 0, "b\n");
}
