package noughts;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Detects an endless retry loop. {@code Scanner.nextInt} leaves a token that is no number unread, which causes one. */
final class LoopDetector {
    private static final int WINDOW_PRINT_COUNT = 20_000;
    private static final int MIN_WINDOW_COUNT = 3;
    private static final int MAX_DISTINCT_TEXT_COUNT = 20;

    private final Set<String> texts = new HashSet<>();
    private int printCount;
    private int windowCount;

    void reset() {
        texts.clear();
        printCount = windowCount = 0;
    }

    /** Records that the game printed {@code text}, and returns whether it repeats a few texts outside any recursion. */
    boolean recordPrint(String text) {
        if (texts.size() > MAX_DISTINCT_TEXT_COUNT) return false;
        texts.add(text);
        if (++printCount % WINDOW_PRINT_COUNT != 0) return false;
        windowCount = isInRecursion() ? 0 : windowCount + 1;
        return windowCount >= MIN_WINDOW_COUNT;
    }

    /** A search may print the same text at each of its nodes. */
    private static boolean isInRecursion() {
        StackTraceElement[] frames = Arrays.stream(new Throwable().getStackTrace())
            .filter(frame -> !frame.getClassName().matches("(java|jdk|sun|noughts)\\..*"))
            .toArray(StackTraceElement[]::new);
        return Arrays.stream(frames).map(frame -> frame.getClassName() + frame.getMethodName()).distinct().count() < frames.length;
    }
}
