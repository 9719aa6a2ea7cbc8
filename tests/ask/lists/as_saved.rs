//! Lists and tables as programs print them and as people save them.

use crate::support::*;

/// Returns the value of each row, with commas between them.
#[track_caller]
fn values(content: impl AsRef<[u8]>, flags: &str) -> String {
    let sh = Sandbox::new();
    sh.write("list", content);
    let mut terminal = sh.prompt(&format!("ask select Q? --multi {flags} <list"), "Q?");
    assert_eq!(terminal.see("[ ]").press(&[CTRL_A, ENTER]).wait(), 0);
    sh.read("out").lines().collect::<Vec<_>>().join(",")
}

#[track_caller]
fn refuses(content: impl AsRef<[u8]>, flags: &str, causes: &[&str]) {
    let sh = Sandbox::new();
    sh.write("list", content);
    sh.fails(&format!("ask select Q? --if-one {flags} <list"), 2, causes);
}

#[track_caller]
fn has_columns(content: &str, columns: &[(&str, &str)]) {
    for (field, expected) in columns {
        let flags = format!("--header-lines 1 --field '{field}'");
        assert_eq!(values(content, &flags), *expected, "{field}");
    }
}

#[test]
fn names_and_cells_may_hold_spaces() {
    let docker = "\
CONTAINER ID   STATUS       PORTS     NAMES
1a2b3c4d5e6f   Up 2 hours             web
6f5e4d3c2b1a   Exited (0)   80/tcp    db
";
    let ids = "1a2b3c4d5e6f,6f5e4d3c2b1a";
    has_columns(
        docker,
        &[
            ("container id", ids),
            ("2", "Up 2 hours,Exited (0)"),
            ("PORTS", ",80/tcp"),
            ("4", "web,db"),
        ],
    );
}

#[test]
fn cells_may_be_aligned_to_the_right_and_one_space_apart() {
    let df = "\
Filesystem      Size  Used Avail Use% Mounted on
/dev/root       124G  1.5G  114G   9% /
map auto_home    64M     0   64M   0% /mnt/my disk
";
    has_columns(
        df,
        &[
            ("1", "/dev/root,map auto_home"),
            ("Used", "1.5G,0"),
            ("Use%", "9%,0%"),
            ("Mounted on", "/,/mnt/my disk"),
            ("Mounted", "/,/mnt/my disk"),
        ],
    );
}

#[test]
fn an_empty_cell_is_not_the_next_one() {
    let lsblk = "\
NAME   MAJ:MIN RM  SIZE FSTYPE TYPE MOUNTPOINTS
vda    254:0    0  128G        disk 
└─vda1   8:16   0 1023M ext4   part 
";
    has_columns(
        lsblk,
        &[
            ("FSTYPE", ",ext4"),
            ("SIZE", "128G,1023M"),
            ("6", "disk,part"),
            ("MOUNTPOINTS", ","),
            ("MAJ:MIN", "254:0,8:16"),
        ],
    );
}

#[test]
fn a_row_that_long_numbers_have_pushed_out_of_line_goes_by_words() {
    let ps = "\
USER   PID    VSZ   RSS TTY      COMMAND
root     1   2616   604 ?        init --fast
root    20   2616  1604 pts/0    sh
web    300 1185623724 123456 ?   node app.js
";
    has_columns(
        ps,
        &[
            ("RSS", "604,1604,123456"),
            ("TTY", "?,pts/0,?"),
            ("COMMAND", "init --fast,sh,node app.js"),
        ],
    );
}

#[test]
fn a_cell_that_is_aligned_to_the_right_may_hold_spaces() {
    let ps = "  PID                  STARTED USER\n    1 Tue Dec  9 10:39:33 2026 root\n";
    has_columns(ps, &[("PID", "1"), ("STARTED", "Tue Dec  9 10:39:33 2026"), ("3", "root")]);
}

#[test]
fn a_cell_may_stand_under_the_second_word_of_its_name() {
    let ss = "\
State  Recv-Q Send-Q Local Address:Port Peer Address:Port
LISTEN 0      128          0.0.0.0:2024      0.0.0.0:*
";
    has_columns(ss, &[("4", "0.0.0.0:2024"), ("Peer Address:Port", "0.0.0.0:*"), ("3", "128")]);
}

#[test]
fn a_number_may_reach_back_under_the_name_before_its_own() {
    let ps = "F S   UID ADDR SZ WCHAN  TTY   CMD\n4 S     0 - 16656 -      ?     init\n";
    has_columns(ps, &[("SZ", "16656"), ("7", "?")]);
}

#[test]
fn the_name_that_is_asked_for_settles_where_columns_end() {
    has_columns("First Name  Age\nAlice B     1\n", &[("First Name", "Alice B"), ("Age", "1")]);
}

#[test]
fn wide_characters_line_up_by_width_or_by_count() {
    for row in ["東京都    a b    x", "東京都       a b    x"] {
        has_columns(&format!("NAME      NOTE   ID\n{row}\n"), &[("NOTE", "a b"), ("ID", "x")]);
    }
}

#[test]
fn a_line_of_dashes_belongs_to_the_heading() {
    let pip = "Package Version Editable location\n------- ------- -----------------\npytest  8.0\nask     2       /my src\n";
    has_columns(pip, &[("Version", "8.0,2"), ("3", ",/my src")]);
    assert_eq!(values(pip, "--header-lines 2 --field Package"), "pytest,ask");
}

#[test]
fn a_first_column_may_lack_a_name() {
    has_columns(
        "         total   used\nMem:        24      3\nSwap:        0      0\n",
        &[("total", "24,0"), ("1", "Mem:,Swap:")],
    );
}

#[test]
fn fields_that_do_not_line_up_are_words() {
    has_columns("NAME AGE\nanna 30\nbob 4\n", &[("AGE", "30,4"), ("1", "anna,bob")]);
    has_columns("NAME      AGE\nanna 30\nbob 4\n", &[("AGE", "30,4")]);
}

#[test]
fn tabs_may_be_padded() {
    has_columns(
        "NAME \tAPP VERSION\tNS\nweb  \t1 0        \tx\n",
        &[("NAME", "web"), ("APP VERSION", "1 0")],
    );
    has_columns("NAME\t\tNS\nweb\t\tx\nlong-name\ty\n", &[("NS", "x,y")]);
    has_columns("a\t\tc\n1\t2\t3\n", &[("c", "3")]);
    has_columns("LONG-NAME\tNS\nweb\t\tx\n", &[("NS", "x")]);
}

#[test]
fn a_cell_between_tabs_may_be_empty() {
    let padded = "NAME\t\tPORTS\t\tSTATE\ndb\t\t\t\tdown\n";
    has_columns(padded, &[("PORTS", ""), ("STATE", "down")]);
    has_columns("NAME\tPORTS\tSTATE\nweb\t\tup\nmy db\n", &[("PORTS", ","), ("1", "web,my db")]);
    refuses(padded.replace("\t\tdown", "\tdown"), "--header-lines 1 --field 2", &["line up"]);
}

#[test]
fn under_a_single_name_the_whole_line_is_the_cell() {
    has_columns("APP NAME\nmy app\n", &[("app name", "my app"), ("1", "my")]);
}

#[test]
fn a_name_in_small_letters_may_have_a_column_of_its_own() {
    let df = "Avail Capacity iused Mounted on\n 460G       4%  404k /mnt/my disk\n";
    has_columns(df, &[("Capacity", "4%"), ("iused", "404k"), ("4", "/mnt/my disk")]);
}

#[test]
fn a_table_reads_as_a_clean_one() {
    for table in [
        "host|note\nweb|a, b\ndb|\n",
        "| host | note |\n|---|---|\n| web | a, b |\n| db | |\n",
        "host;note;\nweb;a, b;\ndb;;\n",
        "host,note\nweb, \"a, b\",\ndb\n",
        "Hosts, May\nid;host;note\n1;web;a, b\n2;db;\n",
        "Hosts, May\n\nhost,note\nweb,\"a, b\"\ndb,\n",
        "Hosts,\n,\nhost,note\nweb,\"a, b\"\ndb,\n",
        "host,note\rweb,\"a, b\"\rdb,\r",
        "host\tnote\r\r\nweb\ta, b\r\r\n\u{feff}db\t\r\r\n",
    ] {
        assert_eq!(values(table, "--table --field host"), "web,db", "{table}");
        assert_eq!(values(table, "--table --field note"), "a, b,", "{table}");
    }
}

#[test]
fn what_is_drawn_around_a_table_is_no_row() {
    for table in [
        " name | n\n------+---\n a b  | 1\n c    | 2\n(2 rows)\n\nTime: 1 ms\n",
        "  Sites\n name │ n\n──────┼───\n a b  │ 1\n c    │\n(2 rows)\n",
        " name\n------\n a b\n c\n(2 rows)\n",
        " name | n\n------+---\n a b  | 1+\n      | 2\n c    | 3\n(2 rows)\n",
        "+------+-----+\n| name | n   |\n+------+-----+\n| a b  | 1|2 |\n| c    | 3   |\n+------+-----+\n2 rows in set\n",
        "┌──────┐\n│ name │\n├──────┤\n│ a b  │\n├──────┤\n│ c    │\n└──────┘\n",
        "Sites:\n\n```md\n| name | n |\n|:-|-:|\n| a b | 1 \\| 2 |\n| c | -- |\n```\nPick x | y.\n",
    ] {
        for flags in
            ["--header-lines 1 --field name", "--header-lines 1 --field 1", "--table --field 1"]
        {
            assert_eq!(values(table, flags), "a b,c", "{flags}\n{table}");
        }
    }
    assert_eq!(values("+---+\n| n |\n+---+\n| 1 |\n+---+\n", "--header-lines 3"), "| 1 |");
    has_columns("```\nname  n\n----  -\na b   1\n```\n", &[("name", "a b")]);
    refuses(" n | m\n---+---\n(0 rows)\n", "--header-lines 1", &["no choices"]);
    refuses("NAME   AGE\n\nNothing found.\n", "--header-lines 1", &["no choices"]);
    refuses(" n | m\n---+---\n 1+| 2\n 3 |\n", "--header-lines 1 --field n", &["several lines"]);
}

#[test]
fn after_an_empty_line_only_what_fits_the_columns_is_a_row() {
    let table = "name   state\nshop   enabled\n\nmy db  not up\n\n";
    for footer in ["Total: 2", "2 unit files listed.", "End of report", "LOAD   = How it went"] {
        has_columns(&format!("{table}{footer}\n"), &[("name", "shop,my db")]);
    }
    refuses(format!("{table}A   B   C\n"), "--header-lines 1", &["line 6", "one table"]);
}

#[test]
fn a_list_without_columns_loses_no_line() {
    assert_eq!(values("a\n---\n```\n\n(2 rows)\n", ""), "a,---,```,(2 rows)");
    let grouped = "Commits | main\nadd x\n\nfix: y\n(2 rows)\nz\n";
    assert_eq!(values(grouped, "--header-lines 1"), "add x,fix: y,(2 rows),z");
}

#[test]
fn a_title_and_a_footer_are_skipped_or_named() {
    for footer in ["\nEnd of report", "(2 rows)", ",\nTotal: 2,", "\nMade by us, in May, at 5"] {
        let table = format!("Hosts\n\nhost,zone\nweb,eu\n\ndb,us\n{footer}\n");
        assert_eq!(values(table, "--table --field 1"), "web,db", "{footer}");
    }
    refuses("Hosts\n\nhost,zone\nweb,eu\nThe end\n", "--table --field 1", &["line 5", "footer"]);
    refuses("Hosts\nhost   zone\nweb    eu\nThe end\n", "--header-lines 2", &["line 4", "footer"]);
    refuses("Hosts\nhost zone\n---- ----\nweb  eu\n", "--header-lines 1", &["--header-lines 2"]);
}

#[test]
fn a_mark_before_a_unit_is_no_part_of_a_cell() {
    for mark in ["●", "×", "*"] {
        let units = format!("  UNIT      ACTIVE\n  a.service active\n{mark} b.service failed\n");
        has_columns(&units, &[("UNIT", "a.service,b.service"), ("2", "active,failed")]);
        assert_eq!(values(format!("{mark} b.service failed\n"), "--field 1"), "b.service");
    }
    has_columns("CURRENT   NAME\n*         a\n          b\n", &[("CURRENT", "*,")]);
}

#[test]
fn a_whole_name_or_its_first_words_find_a_column() {
    let pods =
        "NAME   NODE   NOMINATED NODE   READINESS GATES\na      n1     <none>           1/1\n";
    has_columns(pods, &[("NODE", "n1"), ("NOMINATED", "<none>"), ("READINESS GATES", "1/1")]);
    for gap in [" ", ""] {
        let ss = format!(
            "State Local Address:Port Peer Address:Port{gap}Process\n\
             ESTAB      10.0.0.1:22       10.0.0.2:443{gap} users:(1)\n"
        );
        let peer = "10.0.0.2:443";
        has_columns(&ss, &[("Peer Address:Port", peer), ("Peer", peer), ("Process", "users:(1)")]);
    }
    refuses("Use A,Use B\n1,2\n", "--table --field Use", &["several columns"]);
}

#[test]
fn a_dash_after_the_number_takes_the_rest_of_the_line() {
    has_columns("total 4\n-rw-r--r-- 1 me me 1 May  9 11:50 my  file\n", &[("9-", "my  file")]);
    has_columns("PID TTY   CMD\n  1 ?     sh -c x\n", &[("2-", "?     sh -c x")]);
    assert_eq!(values("a\tb c\td\n", "--field 2-"), "b c\td");
    assert_eq!(values("a;b;c\n1;2;3\n", "--table --field 2-"), "2;3");
    refuses("a b\n", "--field 3-", &["2 fields"]);
}

#[test]
fn a_decimal_comma_separates_nothing() {
    assert_eq!(values("Artikel;Preis, netto\nSchraube;1,50\n", "--table --field 2"), "1,50");
    assert_eq!(values("Preis\n1,50\n2,30\n", "--table --field 1"), "1,50,2,30");
}

#[test]
fn a_stray_quote_in_tsv_loses_no_row() {
    assert_eq!(
        values("id\tsize\n1\t\"big\n2\t5\"\n3\t\"6\"\n", "--table --field size"),
        "\"big,5\",6"
    );
}

#[test]
fn a_name_wins_over_a_position() {
    assert_eq!(values("2,2024\na,b\n", "--table --field 2"), "a");
    assert_eq!(values("Sales\nitem,2023,2024\nweb,1,2\n", "--table --field 2024"), "2");
    has_columns("host  2024\nweb   5\n", &[("2024", "5")]);
}

#[test]
fn what_is_ambiguous_is_named_and_can_be_settled() {
    let (mixed, titled) = ("a;b,c\nd;e,f\n", "Hosts\nhost,zone\nweb,eu\n");
    refuses(mixed, "--table --field 1", &["--delimiter"]);
    assert_eq!(values(mixed, "--table --field 1 --delimiter ';'"), "d");
    refuses(titled, "--table --field 1", &["line 1", "--header-lines 1"]);
    assert_eq!(values(titled, "--table --field 1 --header-lines 1"), "web");
    refuses("id,id\n1,2\n", "--table --field id", &["several columns"]);
    refuses("a,b\n1,\"2\n3,4\n", "--table", &["line 2", "never closed"]);
}

#[test]
fn another_encoding_is_named() {
    refuses(b"Teil,Wer\n5,M\xfcller\n", "--table --field Wer", &["line 2", "UTF-8"]);
    refuses(utf16("web\ndb\n", u16::to_le_bytes), "", &["UTF-16"]);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        refuses(utf16("Имя,Город\nИван,Москва\n", bytes), "--table --field 1", &["UTF-16"]);
    }
    Sandbox::new().fails(r"printf 'K\366ln\n' | ask select Q? --stdin Köln Bonn", 2, &["UTF-8"]);
    refuses(b"K\xf6ln\nBonn\n", "-d Köln", &["UTF-8"]);
}

#[test]
fn supplied_text_reads_as_clean_text() {
    let sh = Sandbox::new();
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        sh.write("answers", utf16("\u{feff}上ਊ\r\nЯ\r\nv3", bytes));
        sh.gives("for i in 1 2 3; do ask input Q? --stdin; done <answers", 0, "上ਊ\nЯ\nv3\n");
    }
    sh.fails(r"printf 'a\rb\r' | ask input Q? --stdin", 2, &["CR alone"]);
    sh.with("ASK_ANSWER_A", "\u{feff}v1\r").gives("ask input --id a Q?", 0, "v1\n");
    sh.gives("ask select Q? Bonn Ko\u{308}ln --other -d Köln", 0, "Ko\u{308}ln\n");
}

#[test]
fn a_hyperlink_shows_as_its_text_and_an_overstruck_letter_in_its_style() {
    let (sh, link) = (Sandbox::new(), "\x1b]8;;file:///a\x1b\\link\x1b]8;;\x07");
    assert_eq!(values(link, "--ansi"), "link");
    sh.write("detail", format!("<{link}> Ä\x08Ä _\x08u x\x08y"));
    let mut terminal = sh.prompt("ask confirm Q? --detail-file detail", "<link> Ä u x^Hy");
    assert!(terminal.cell("Ä").bold() && terminal.cell("u x").underline());
    terminal.press(&[ESC]).wait();
}

#[test]
fn a_row_or_a_header_that_is_too_long_is_refused() {
    let long = "x".repeat((1 << 20) + 1);
    for flags in ["--table", "--header-lines 1"] {
        refuses(format!("{long}\nweb\n"), flags, &["1 MiB"]);
        refuses(format!("host\n{long}\n"), flags, &["1 MiB"]);
    }
}

#[test]
#[ignore = "it reads ten million lines"]
fn an_endless_table_or_heading_is_refused() {
    for flags in ["--table", "--header-lines 99999999999"] {
        Sandbox::new().fails(&format!("yes a,b | ask select Q? {flags} -d a"), 2, &["10 million"]);
    }
}
