import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/**
 * Runs the class named by the first argument once for each request, each time with all its classes
 * loaded anew. warm/mod.rs gives the protocol. Where a run cannot be undone, this process ends.
 */
public final class KnightServer {
    private static final int CONTROL = 3;
    private static final FileDescriptor[] STREAMS = {FileDescriptor.in, FileDescriptor.out, FileDescriptor.err};
    private static final Path FOLDER = Paths.get(System.getProperty("java.class.path").split(":")[0]);
    private static final Map<String, Optional<byte[]>> CLASSES = new HashMap<>();
    private static Field number;
    private static volatile int exitCode;
    private static volatile boolean hasExited;

    public static void main(String[] words) throws Exception {
        number = opened("fd");
        FileDescriptor control = new FileDescriptor();
        number.setInt(control, CONTROL);
        for (FileDescriptor stream : STREAMS) {
            // Closing one that counts as closed does nothing.
            opened("closed").setBoolean(stream, true);
        }
        Reader requests = new BufferedReader(new InputStreamReader(new FileInputStream(control)));
        OutputStream replies = new FileOutputStream(control);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        replies.write('\n');
        while (true) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            renewStreams();
            run(words[0], arguments(requests));
            replies.write((exitCode + "\n").getBytes());
        }
    }

    /** Stands in for System.exit. What the program prints while it unwinds is lost. */
    public static synchronized void exit(int code) throws IllegalAccessException {
        if (!hasExited) {
            hasExited = true;
            exitCode = code & 0xFF;
        }
        cutStreams();
        throw new Error("System.exit");
    }

    private static void cutStreams() throws IllegalAccessException {
        for (FileDescriptor stream : STREAMS) number.setInt(stream, -1);
    }

    private static Field opened(String name) throws NoSuchFieldException {
        Field field = FileDescriptor.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    private static String[] arguments(Reader requests) throws IOException {
        StringBuilder request = new StringBuilder();
        while (request.indexOf("\0\0", request.length() - 2) < 0) {
            int next = requests.read();
            if (next < 0) Runtime.getRuntime().halt(0);
            request.append((char) next);
        }
        String[] words = request.substring(0, request.length() - 2).split("\0:", -1);
        return Arrays.copyOfRange(words, 1, words.length);
    }

    private static void renewStreams() throws IllegalAccessException {
        for (int i = 0; i < STREAMS.length; i++) number.setInt(STREAMS[i], i);
        System.setIn(new BufferedInputStream(new FileInputStream(FileDescriptor.in)));
        System.setOut(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), true));
        System.setErr(new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.err)), true));
    }

    private static void run(String name, String[] arguments) throws Exception {
        exitCode = 0;
        hasExited = false;
        ClassLoader loader = new Loader();
        Method start = loader.loadClass(name).getMethod("main", String[].class);
        start.setAccessible(true);
        Thread main = new Thread(() -> {
            try {
                start.invoke(null, (Object) arguments);
            } catch (Throwable uncaught) {
                if (!hasExited) exitCode = 1;
                System.err.println(uncaught.getCause());
            }
        }, "main");
        main.setContextClassLoader(loader);
        main.start();
        for (Thread awaited = main; awaited != null && !hasExited; awaited = otherThread(false)) {
            awaited.join(10);
        }
        cutStreams();
        for (Thread left; (left = otherThread(true)) != null; ) {
            left.join(100);
            if (left.isAlive()) Runtime.getRuntime().halt(0);
        }
    }

    private static Thread otherThread(boolean mayBeDaemon) {
        Thread[] all = new Thread[2 * Thread.activeCount() + 8];
        for (Thread one : Arrays.asList(all).subList(0, Thread.enumerate(all))) {
            if (one != Thread.currentThread() && (mayBeDaemon || !one.isDaemon())) return one;
        }
        return null;
    }

    /** Defines the program's own classes, and leaves the others to its parent. */
    private static final class Loader extends ClassLoader {
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Optional<byte[]> own = CLASSES.computeIfAbsent(name, KnightServer::read);
            if (!own.isPresent()) return super.loadClass(name, resolve);
            Class<?> known = findLoadedClass(name);
            return known != null ? known : defineClass(name, own.get(), 0, own.get().length);
        }
    }

    private static Optional<byte[]> read(String name) {
        try {
            return Optional.of(withOwnExit(Files.readAllBytes(FOLDER.resolve(name.replace('.', '/') + ".class"))));
        } catch (IOException notItsOwn) {
            return Optional.empty();
        }
    }

    /** Adds this class to the constant pool (JVM specification, 4.4), and has System.exit refer to it. */
    private static byte[] withOwnExit(byte[] bytes) throws IOException {
        final int[] sizeByTag = {0, 3, 0, 5, 5, 9, 9, 3, 3, 5, 5, 5, 5, 0, 0, 4, 3, 5, 5, 3, 3};
        final int text = 1, wideInteger = 5, wideFloat = 6, type = 7, method = 10;
        java.nio.ByteBuffer file = java.nio.ByteBuffer.wrap(bytes);
        int count = file.getChar(8), end = 10;
        int[] starts = new int[count];
        for (int i = 1; i < count; i++) {
            int tag = bytes[end];
            starts[i] = end;
            end += sizeByTag[tag] + (tag == text ? file.getChar(end + 1) : 0);
            if (tag == wideInteger || tag == wideFloat) i++;
        }
        java.util.function.IntFunction<String> nameAt = place -> {
            int name = starts[file.getChar(starts[file.getChar(place)] + 1)];
            return new String(bytes, name + 3, file.getChar(name + 1));
        };
        for (int start : starts) {
            if (bytes[start] == method && nameAt.apply(start + 1).equals("java/lang/System")
                    && nameAt.apply(start + 3).equals("exit")) {
                file.putChar(start + 1, (char) (count + 1));
            }
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream changed = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(changed);
        out.write(bytes, 0, end);
        out.write(text);
        out.writeUTF(KnightServer.class.getName());
        out.write(type);
        out.writeChar(count);
        out.write(bytes, end, bytes.length - end);
        return changed.toByteArray();
    }
}
