package noughts;

import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Replacements for the calls that exit the JVM, sleep, generate random numbers or clear the screen. */
public final class SystemStubs {
    static boolean hasUsedRandom;
    static final Random SEEDED_GENERATOR = new Random();

    /** Generates numbers from the checker's seed, ignoring any other seed, and sets {@code hasUsedRandom}. */
    public static final class TrackedRandom extends Random {
        private static final long serialVersionUID = 1;

        @Override
        protected int next(int bits) {
            hasUsedRandom = true;
            return SEEDED_GENERATOR.nextInt() >>> (32 - bits);
        }

        /** {@code Random} has this overload only since Java 17. */
        public int nextInt(int origin, int bound) {
            return origin + nextInt(bound - origin);
        }
    }

    private static final TrackedRandom TRACKED_RANDOM = new TrackedRandom();

    public static TrackedRandom getRandom() {
        return TRACKED_RANDOM;
    }

    public static double random() {
        return TRACKED_RANDOM.nextDouble();
    }

    public static void shuffle(List<?> list, Random... generators) {
        Collections.shuffle(list, generators.length > 0 ? generators[0] : TRACKED_RANDOM);
    }

    public static void sleep(long duration, int... nanoseconds) throws InterruptedException {}

    public static void sleep(java.time.Duration duration) throws InterruptedException {}

    public static void exit(int status) {
        Session.endRun(null);
        throw new Session.RunAborted();
    }

    /** Returns a process that does nothing. Games run {@code cmd} only to clear the screen. */
    public static ProcessBuilder createNoOpProcess(String... arguments) {
        return File.separatorChar == '/' ? new ProcessBuilder("true") : new ProcessBuilder("cmd", "/c", "rem");
    }
}
