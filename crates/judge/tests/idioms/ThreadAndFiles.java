import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;
public class ThreadAndFiles implements Runnable {
    int deep(int n) { return n == 0 ? 0 : deep(n - 1) + 1; }
    public void run() {
        try {
            Scanner in = new Scanner(new BufferedInputStream(System.in));
            File file = File.createTempFile("idiom", ".txt");
            file.deleteOnExit();
            Files.write(file.toPath(), in.nextLine().getBytes());
            Path folder = Files.createTempDirectory("idiom");
            Path copy = Files.copy(file.toPath(), folder.resolve("copy"));
            for (int i = 0; i < 2; i++) {
                try (PrintWriter out = new PrintWriter(new FileOutputStream("/dev/stdout"))) {
                    out.printf("%d %s %.2f %d%n", Files.size(copy), Files.readAllLines(copy), 2.5, deep(200000));
                }
            }
            Files.delete(copy);
            Files.delete(folder);
            System.out.println(IntStream.range(0, 1000).parallel().sum());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
    public static void main(String[] args) { new Thread(null, new ThreadAndFiles(), "", 1 << 28).start(); }
}
