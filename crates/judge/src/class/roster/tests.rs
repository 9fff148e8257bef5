use super::*;

/// Its system, its members, and its rows with half the marks for the first and no hand-in for the second.
fn filled(text: &str) -> (System, String, String) {
    let roster = Roster::parse(text).unwrap();
    let members = roster
        .members
        .iter()
        .map(|it| format!("{}/{}/{}/{};", it.name, it.id, it.login, it.is_late));
    let column = roster.marks_column(None, "sums").unwrap();
    let Filled { rows, .. } = roster.with_marks(
        column,
        "sums",
        &[Some(Mark::Earned(50.0)), Some(Mark::NoProgram)],
        Some(100.0),
    );
    (roster.system, members.collect(), rows.iter().map(|row| row.join("|") + "\n").collect())
}

#[test]
fn a_moodle_worksheet_is_filled_in_any_language() {
    let (system, members, rows) = filled(
        "Identifier,\"Full name\",Status,Grade,\"Maximum Grade\"\n\
         \"Participant 7\",\"Ann Lee\",\"Submitted for grading - 2 hours late\",,10.00\n\
         \"Participant 8\",Bo,\"No submission\",3.00,10.00\n",
    );
    assert_eq!((system, &*members), (System::Moodle, "Ann Lee/7//true;Bo/8//false;"));
    assert!(rows.ends_with("late|5.00|10.00\nParticipant 8|Bo|No submission|3.00|10.00\n"));
    let (system, members, rows) =
        filled("Tunniste;Nimi;Tila;Arvosana;Maksimi\nOsallistuja7;Ann;-;;20,00\n");
    assert_eq!((system, &*members), (System::Moodle, "Ann/7//false;"));
    assert!(rows.ends_with("|10,00|20,00\n"));
    assert!(
        filled("Student,ID,A (1)\nPoints Possible,,\"1,000.00\"\nAnn,7,\n")
            .2
            .ends_with("|500.00\n")
    );
}

#[test]
fn a_canvas_column_is_the_named_one_the_blank_one_or_a_new_one() {
    let book = |titles: &str, marks: &str| {
        let text = format!(
            "Student,ID,{titles}\n    Points Possible,,8,20\n\"Lee, Ann\",7,{marks}\n\"Student, Test\",9,,\n"
        );
        let (system, members, rows) = filled(&text);
        assert_eq!((system, &*members), (System::Canvas, "Lee, Ann/7//false;"));
        rows.lines().nth(2).unwrap().to_owned()
    };
    assert_eq!(book("Quiz (1),HW 2: Sums (2)", ","), "Lee, Ann|7||10.00");
    assert_eq!(book("Quiz (1),Lab (2)", ",3"), "Lee, Ann|7|4.00|3");
    assert_eq!(book("Quiz (1),Lab (2)", "1,3"), "Lee, Ann|7|1|3|50.00");
}

#[test]
fn a_list_past_the_limits_is_refused() {
    for text in ["name\n".repeat(MAX_ROWS + 1), "name,".repeat(MAX_COLUMNS)] {
        assert!(Roster::parse(&text).err().unwrap().to_string().contains("the limit"));
    }
}

#[test]
fn other_lists_need_a_column_of_names_or_ids() {
    let classroom = filled("identifier,github_username,github_id,name\ns1,ann-l,5,Ann\n");
    assert_eq!((classroom.0, &*classroom.1), (System::Classroom, "Ann/s1/ann-l/false;"));
    assert_eq!(filled("\n一班名单\n学号\t姓名\n1\t张伟\n\t\n").1, "张伟/1//false;");
    assert_eq!(filled("First name,Last name,ID number\nAnn,Lee,4").1, "Ann Lee/4//false;");
    for (text, cause) in
        [("Ann\nBo\n", "it has: Ann"), ("", "empty"), ("PK\u{3}\u{4}", "save it as CSV")]
    {
        assert!(Roster::parse(text).err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn a_stray_quote_does_not_swallow_students() {
    let error = |text: &str| Roster::parse(text).err().unwrap().to_string();
    assert_eq!(error("name,note\nAnn,\"ill\nBob,\n"), "a quote in row 2 is not closed");
    assert!(error(&format!("name\n\"{}\"", "Ann\n".repeat(60))).contains("longer than the limit"));
    assert_eq!(Roster::parse("name,note\nAnn,5\" disk\nBob,\"a\nb\"").unwrap().members.len(), 2);
}
