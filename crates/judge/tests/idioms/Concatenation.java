public class Concatenation {
    static int depth(int n) { return n == 0 ? new Throwable().getStackTrace().length : depth(n - 1); }
    public static void main(String[] args) {
        StringBuilder text = new StringBuilder("a");
        System.out.println("" + text + text.append("b") + depth(100));
    }
}
