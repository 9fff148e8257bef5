// plainly: Main
class Test {
    public static void main(String[] args) { System.out.println("the test class"); }
}
class Main {
    public static void main(String... args) { System.out.println("Main, 跳马"); }
}
