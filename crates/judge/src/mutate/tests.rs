use super::*;
#[test]
fn list() {
    for key in ["c", "cpp", "java", "python"] {
        let t = std::time::Instant::now();
        Dialect::named(key);
        println!("{key} {:?}", t.elapsed());
    }
    for f in std::env::var("F").unwrap().split(' ') {
        let key = match f.rsplit('.').next().unwrap() {
            "py" => "python",
            k => k,
        };
        let s = std::fs::read_to_string(f).unwrap();
        println!("{s}");
        for m in mutants_of(Dialect::named(key).unwrap(), &s, 1000) {
            println!(
                "{} {} [{}] {} => {}",
                m.line(&s),
                if m.can_be_shared { "" } else { "ALONE" },
                m.slip,
                &s[m.span.clone()],
                m.replacement
            );
        }
    }
}
