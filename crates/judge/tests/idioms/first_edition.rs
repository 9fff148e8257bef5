fn main() {
    let async = 3;
    let twice: Box<Fn(i32) -> i32> = Box::new(|x| 2 * x);
    println!("{}", twice(async));
}
