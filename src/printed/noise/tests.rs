//! Each case is the output of two attempts. The first runs on Thursday 31 December 2026 from
//! 23:58:00 to 23:58:59 UTC, and the second on the next day from 08:05:00 to 08:05:59. Local time is
//! two hours behind.

use crate::digest::Digest;
use crate::printed::{Clock, Collector, Lines};

const STARTS: [i64; 2] = [1_798_761_480, 1_798_790_700];

fn lines(text: &str, start: i64) -> Lines {
    let clock = Clock { start, now: start + 59, offsets: [-7200; 2] };
    let mut collector = Collector::default();
    collector.rules.temporary_folder = b"/var/folders/T/".to_vec();
    collector.add(0, text.as_bytes(), &clock);
    collector.read(Some(Digest::default()), &clock).1
}

#[track_caller]
fn check(are_equal: bool, pairs: &[(&str, &str)]) {
    for (first, second) in pairs {
        let (old, new) = (lines(first, STARTS[0]), lines(second, STARTS[1]));
        assert_eq!(old.matches(&new), are_equal, "{first:?} and {second:?}");
        assert_eq!(new.difference_from(&old) == Default::default(), are_equal, "{first:?}");
    }
}

#[test]
fn a_time_within_the_attempt_is_left_out_with_its_date() {
    check(
        true,
        &[
            ("[23:58:01] up", "[08:05:30] up"),
            ("[21:58:01] up", "[ 6:05:30] up"),
            ("11:58:01 PM up", "8:05:30 AM up"),
            ("2026-12-31 23:58:01,123 INFO", "2027-01-01 08:05:30,456 INFO"),
            ("2026-12-31T21:58:01.5-02:00", "2027-01-01T06:05:30.25-02:00"),
            ("Thu Dec 31 23:58:01 UTC 2026", "Fri Jan  1 08:05:30 UTC 2027"),
            ("Thu Dec 31 11:58:01 PM UTC 2026", "Fri Jan  1 08:05:30 AM UTC 2027"),
            ("Thu, 31 Dec 2026 23:58:01 +0000", "Fri, 01 Jan 2027 08:05:30 +0000"),
            ("[31/Dec/2026:23:58:01 +0000]", "[01/Jan/2027:08:05:30 +0000]"),
            ("12/31/2026 23:58:01", "01/01/2027 08:05:30"),
            ("31.12.2026 23:58", "01.01.2027 08:05"),
            ("23:58:01 2026-12-31 up", "08:05:30 2027-01-01 up"),
            ("4096 Dec 31 23:58 dist", "4096 Jan  1 08:05 dist"),
            ("db-20261231-235801.sql", "db-20270101-080530.sql"),
            ("db-2026-12-31_23-58-01.sql", "db-2027-01-01_08-05-30.sql"),
            ("releases/20261231235801", "releases/20270101080530"),
            ("v202612312358", "v202701010805"),
            ("job 1798761481.123456", "job 1798790730.654321"),
            ("\x1b[2m23:58:01\x1b[0m up", "\x1b[2m08:05:30\x1b[0m up"),
        ],
    );
}

#[test]
fn a_time_that_was_made_once_and_is_printed_again_is_equal() {
    check(
        true,
        &[
            ("backup-1798761481.sql", "backup-1798761481.sql"),
            ("[23:58:02] using db-20261231-235801", "[08:05:30] using db-20261231-235801"),
        ],
    );
    check(false, &[("[23:58:02] db-20261231-235801", "[08:05:30] db-20261231-235802")]);
}

#[test]
fn any_other_time_counts() {
    check(
        false,
        &[
            ("at 23:58:01", "at 08:06:00"),
            ("at 23:57:59", "at 08:05:30"),
            ("at 23:58", "at 08:05"),
            ("db-2026-12-31.sql", "db-2027-01-01.sql"),
            ("before 2019-03-01 23:58:01", "before 2019-03-01 08:05:30"),
            ("Dec 31 23:58:01 UTC 2019", "Jan  1 08:05:30 UTC 2019"),
            ("23:58:01 UTC", "08:05:30 PST"),
            ("mac 00:23:58:01:40:50", "mac 00:08:05:30:40:50"),
            ("23:58:01,500,rows", "08:05:30,900,rows"),
            ("id 1798761481000", "id 1798790730000"),
            ("app-1798761481.1", "app-1798790730.2"),
            ("\x1b[31m23:58:01", "\x1b[32m08:05:30"),
            ("a 23:58:01 b", "a b"),
        ],
    );
}

#[test]
fn the_durations_and_rates_of_a_report_are_left_out() {
    check(
        true,
        &[
            (
                "\x1b[32m    Finished\x1b[0m `dev` in 0.04s",
                "\x1b[32m    Finished\x1b[0m `dev` in 1m 12s",
            ),
            ("== 3 passed in 0.04s ==", "== 3 passed in 65.31s (0:01:05) =="),
            ("added 12 packages in 950ms", "added 12 packages in 2s"),
            ("Done in 1.2s.", "Done in 1m3.5s."),
            ("Done, took 1 minute, 3 seconds", "Done, took 250 \u{b5}s"),
            ("sent 1,120 bytes  2,264.00 bytes/sec", "sent 1,120 bytes  88.00 bytes/sec"),
            ("100% (6/6), 1 KiB | 1.20 MiB/s, done.", "100% (6/6), 1 KiB | 540.00 KiB/s, done."),
        ],
    );
}

#[test]
fn other_durations_and_rates_count() {
    check(
        false,
        &[
            ("shutting down in 600s", "shutting down in 5s"),
            ("Token will be added, expires in 24h", "Token will be added, expires in 1s"),
            ("copied with limit 1MB/s", "copied with limit 900MB/s"),
            ("done: timeout = 30s", "done: timeout = 90s"),
            ("done in 2 stages", "done in 9 stages"),
            ("undone in 2s", "undone in 9s"),
            ("3 passed in 1s", "2 passed in 1s"),
            ("limit = 10 MB/s", "limit = 900 MB/s"),
            ("copied /mnt/4TB/s", "copied /mnt/8TB/s"),
            ("copied 4TB/share", "copied 8TB/share"),
            ("copied in 5m/logs", "copied in 9m/logs"),
        ],
    );
}

#[test]
fn the_measures_of_time_dd_curl_and_wget_are_left_out() {
    check(
        true,
        &[
            (
                "\nreal\t0m0.003s\nuser\t0m0.001s\nsys\t0m0.000s",
                "\nreal\t1m2.500s\nuser\t0m9.100s\nsys\t0m1.000s",
            ),
            ("real 0.00", "real 12.50"),
            (
                "0.00user 0.00system 0:00.00elapsed ?%CPU (0avgtext)",
                "1.20user 0.10system 0:02.00elapsed 65%CPU (0avgtext)",
            ),
            (
                "        0.00 real         0.00 user         0.00 sys",
                "       12.00 real         1.00 user         0.10 sys",
            ),
            (
                "make  0.01s user 0.00s system 75% cpu 0.012 total",
                "make  2.01s user 0.30s system 99% cpu 2.400 total",
            ),
            ("512 bytes copied, 5.1e-05 s, 10.0 MB/s", "512 bytes copied, 0.2 s, 2.6 kB/s"),
            (
                "9 bytes (9 B) copied, 1 s, 9 B/s\r90 bytes copied, 2 s, 45 B/s",
                "90 bytes copied, 1 s, 90 B/s",
            ),
            (
                "512 bytes transferred in 0.000051 secs (10039 bytes/sec)",
                "512 bytes transferred in 0.2 secs (2560 bytes/sec)",
            ),
            (
                "\r  0     0    0     0    0     0      0      0 --:--:-- --:--:-- --:--:--     0\r100 2929k  100 2929k    0     0   201M      0 --:--:-- --:--:-- --:--:--  204M",
                "\r 40 2929k   40 1171k    0     0  1171k      0  0:00:02  0:00:01  0:00:01 1171k\r100 2929k  100 2929k    0     0  1302k      0  0:00:02  0:00:02 --:--:-- 1302k",
            ),
            (
                "\rf   0%[   ]  0  --.-KB/s       \rf 100%[==>]  2.86M  --.-KB/s    in 0.02s   ",
                "\rf 100%[==>]  2.86M  1.40MB/s    in 2.0s ",
            ),
            (
                "    50K .......... ..........  3% 1.20M 2s",
                "    50K .......... ..........  3%  950K 3s",
            ),
            ("  2900K .......   100%  120M=0.02s", "  2900K .......   100% 1.5M=2.0s"),
            (
                "2026-12-31 23:58:01 (120 MB/s) - 'f' saved [9/9]",
                "2027-01-01 08:05:30 (1.40 KB/s) - 'f' saved [9/9]",
            ),
        ],
    );
    check(
        false,
        &[
            ("user 1000", "user 1001"),
            ("512 bytes copied, 0.1 s, 5 kB/s", "0 bytes copied, 0.1 s, 5 kB/s"),
            (
                "100 48.0M  100 48.0M    0     0  20.1M      0  0:00:02  0:00:02 --:--:-- 20.1M",
                " 37 48.0M   37 17.8M    0     0  20.1M      0  0:00:02  0:00:02 --:--:-- 20.1M",
            ),
            ("a.dump 100%[==>]  2.1G  80MB/s  in 27s", "b.dump 100%[==>]  2.1G  80MB/s  in 27s"),
        ],
    );
}

#[test]
fn temporary_names_are_numbered() {
    let (a, b, c, d) = ("tmp.aaaaaaaaaa", "tmp.B1B1B1B1B1", "tmp.cccccccccc", "tmp.D2D2D2D2D2");
    for folder in ["/tmp/", "/var/folders/T/", "/var/folders/T//"] {
        let copy = |from, to| format!("mkdir {folder}{from}\ncp {folder}{from}/x {folder}{to}");
        check(true, &[(&copy(a, b), &copy(c, d))]);
        check(false, &[(&copy(a, b), &copy(c, c))]);
    }
    for folder in ["/data/", "/data/tmp/", "s3://tmp/", ""] {
        check(false, &[(&format!("rm {folder}{a}"), &format!("rm {folder}{b}"))]);
    }
    check(
        false,
        &[("/tmp/tmp.orders", "/tmp/tmp.people"), ("/tmp/tmp.aaaaaaaaaaa", "/tmp/tmp.bbbbbbbbbbb")],
    );
}

#[test]
fn overwritten_progress_is_left_out() {
    check(
        true,
        &[
            ("\rCopying 1/9\rCopying 9/9", "Copying 9/9"),
            (
                "Receiving:  16%\rReceiving: 100%, done.",
                "Receiving:  50%\rReceiving:  83%\rReceiving: 100%, done.",
            ),
            ("Wait |\x08/\x08-\x08done", "Wait |\x08done"),
            ("Wait 10%\x08\x08\x0899%", "Wait 99%"),
            ("\x1b[36mBuilding\x1b[0m 3/6: a long name\r\x1b[KCompiling", "Compiling"),
            ("50% of a long name\r                  \rok", "ok"),
        ],
    );
}

#[test]
fn other_overwritten_text_counts() {
    check(
        false,
        &[
            ("drop users\rdrop cache", "drop carts\rdrop cache"),
            ("disk at 41%\rok", "disk at 99%\rok"),
            ("5% of prod\x08\x08\x08\x08....", "5% of test\x08\x08\x08\x08...."),
            ("\x1b[31m5%\rdone", "\x1b[32m5%\rdone"),
            ("5%\x1b[2J\rdone", "5%\rdone"),
            ("\u{524a}\u{9664}\rdone", "\u{4fdd}\u{5b58}\rdone"),
        ],
    );
}

#[test]
fn colours_spaces_empty_lines_and_order_count() {
    check(
        false,
        &[
            ("\x1b[31m1\x1b[0m", "\x1b[32m1\x1b[0m"),
            ("a:\n  b\n", "a:\nb\n"),
            ("rm /a/b", "rm /a /b"),
            ("a\nb\n", "a\n\nb\n"),
            ("a\nb\n", "b\na\n"),
        ],
    );
}

proptest::proptest! {
    #[test]
    fn any_text_equals_itself(text in r"(\x1b\[?|[\r\x08 :/%.,-]|[0-9]{1,4}|Dec|in |done|/tmp/tmp\.|[a-zK\u{e9}]){0,40}") {
        check(true, &[(&text, &text)]);
    }
}
