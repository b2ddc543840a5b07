package noughts;

/** Replaces {@code java.io.Console}, which a JVM without a terminal lacks. */
public final class Console {
    public String readLine() {
        return Session.readLine();
    }

    public String readLine(String format, Object... arguments) {
        return printf(format, arguments).readLine();
    }

    public Console printf(String format, Object... arguments) {
        System.out.printf(format, arguments);
        return this;
    }

    public Console format(String format, Object... arguments) {
        return printf(format, arguments);
    }

    public void flush() {}
}
