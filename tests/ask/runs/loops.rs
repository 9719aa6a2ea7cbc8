//! Equal questions in a loop, and parallel branches.

use crate::support::*;

/// A loop over the file `list`, in which a person has said `answers` to the items `a b c`.
fn answered(body: &str, answers: &[&str]) -> Sandbox {
    let sh = Sandbox::new();
    sh.write("s.sh", format!("for f in $(cat list); do echo $f >&2; {body}; done; exit 9"));
    sh.write("list", "a b c");
    for answer in answers {
        sh.done(RESUME);
        sh.gives(&format!("ask answer {} {answer}", sh.pending(1)[0]["ticket"]), 0, "");
    }
    sh
}

const DELETE: &str = "ask confirm Delete? -d yes --wait -t 1ms && echo $f || [ $? = 1 ] || exit 3";

#[test]
fn answers_are_replayed_while_the_items_are_the_same() {
    let sh = answered(
        "a=$(ask select Do? keep delete) || exit; echo $a $f",
        &["delete", "keep", "delete"],
    );
    sh.gives(RESUME, 9, "delete a\nkeep b\ndelete c\n");
    assert!(sh.gives(&format!("echo a c b >list; {RESUME}"), 3, "delete a\n").contains("--key"));
}

#[test]
fn nothing_stands_in_for_a_person_once_the_list_has_shifted() {
    let sh =
        answered("ask confirm Delete? && echo $f || [ $? = 1 ] || exit 3", &["yes", "no", "no"]);
    sh.write("s.sh", format!("for f in $(cat list); do echo $f >&2; ({DELETE}); done; exit 9"));
    for list in ["b c", "z a b c"] {
        sh.gives(&format!("echo {list} >list; ASK_YES=1 {RESUME}"), 9, "");
    }
}

#[test]
fn an_answer_does_not_outlive_the_one_before_it_in_its_round() {
    let body = "ask select Do? keep delete >&2 || exit; ask input Why? || exit";
    let sh = answered(body, &["keep", "1", "keep", "2", "keep", "3"]);
    sh.gives(&format!("echo z b c >list; {RESUME}"), 3, "");
    sh.gives(&format!("ask answer {} delete", sh.pending(1)[0]["ticket"]), 0, "");
    sh.fails(RESUME, 3, &["Why?", "loop"]);
}

#[test]
fn a_key_keeps_an_answer_with_its_item() {
    let sh = answered("ask input Name? --key $f || exit", &["1", "2", "3"]);
    sh.gives(&format!("echo c a >list; {RESUME}"), 9, "3\n1\n");
}

#[test]
fn a_prompt_that_asks_again_starts_with_the_earlier_answer() {
    let sh = answered("ask input Q? || exit", &["first", "2", "3"]);
    let mut terminal = sh.prompt(&format!("echo z >list; {RESUME}"), "Q? › first");
    sh.ends(terminal.press(&["!", ENTER]), 9, "first!\n");
}

fn approve_all(sh: &Sandbox, count: usize) {
    sh.done(RESUME);
    for question in sh.pending(count) {
        sh.gives(&format!("ask answer {} yes", question["ticket"]), 0, "");
    }
}

#[test]
fn confirms_that_were_open_together_need_one_round() {
    let sh = Sandbox::new();
    sh.write(
        "s.sh",
        r#"for h in $(cat list); do ask confirm "Drop $h?" && echo $h >>did; done; exit 9"#,
    );
    sh.write("list", "a b c d");
    approve_all(&sh, 4);
    sh.gives(&format!("echo d b a c >list; {RESUME}; cat did"), 0, "d\nb\na\nc\n");
}

#[test]
fn with_keys_the_work_of_one_branch_does_not_count_against_another() {
    let sh = Sandbox::new();
    let branch = "ask step --once --key $h build -- true; ask confirm Drop? --key $h && ask step --once --key $h drop -- sh -c 'echo $0 | tee -a did' $h";
    sh.write("s.sh", "for h in a b c d; do (ask confirm Ok? --key $h && ask step --once --key $h drop -- sh -c 'echo $0 | tee -a did' $h) & done; wait; exit 9");
    approve_all(&sh, 4);
    sh.gives(
        &format!("{RESUME} >/dev/null; {RESUME} | sort; sort did"),
        0,
        &"a\nb\nc\nd\n".repeat(2),
    );

    let sh = Sandbox::new();
    sh.write("s.sh", format!("for h in a b; do {branch}; done; exit 9"));
    approve_all(&sh, 2);
    sh.gives(RESUME, 9, "a\nb\n");
}

#[test]
fn an_answer_stays_with_the_item_that_the_question_before_it_names() {
    let body = r#"ask input "Name of $f?" -d x >&2; ask select Do? keep delete || exit"#;
    let sh = answered(body, &["delete", "keep", "keep"]);
    sh.gives(RESUME, 9, "delete\nkeep\nkeep\n");
    sh.gives(&format!("echo b >list; {RESUME}"), 3, "");
}

#[test]
fn a_choice_that_is_asked_again_starts_on_the_earlier_answer() {
    let sh = answered("ask select Do? keep delete || exit", &["delete", "keep", "keep"]);
    sh.write("list", "z");
    let mut terminal = sh.prompt(RESUME, "❯ 2");
    sh.ends(terminal.press(&[ENTER]), 9, "delete\n");
}
