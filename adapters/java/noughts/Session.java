package noughts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Serves the checker's requests by continuing or aborting the current run. See docs/internals/game-protocol.md. */
final class Session {
    /** Unwinds an obsolete run. As an {@code Error}, it is not caught by {@code catch (Exception e)}. */
    static final class RunAborted extends Error {
        private static final long serialVersionUID = 1;

        RunAborted() {
            super(null, null, false, false);
        }
    }

    private static final int MAX_OUTPUT_BYTES = 16_000;
    /** A game that catches this many aborts and still reads input needs a new process. */
    private static final int MAX_ABORT_COUNT = 100;

    private static final BufferedReader REQUESTS = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private static final PrintStream REPLIES = System.out;
    /** The screens that wait for input, by request, so that a repeated request needs no run. */
    private static final Map<String, String> SCREEN_CACHE = new HashMap<>();
    private static final TailBuffer OUTPUT = new TailBuffer();
    private static final ThreadMXBean CPU_CLOCK = ManagementFactory.getThreadMXBean();
    private static final LoopDetector LOOP_DETECTOR = new LoopDetector();
    private static String request;
    /** The prefix of {@code request} that this run has consumed, or null if the run is aborted. */
    private static String completedSteps;
    private static boolean isReplay;
    private static int abortCount;
    private static long stepStartNanos;

    /** Keeps the last {@code MAX_OUTPUT_BYTES} of the output, since some searches print every position. */
    private static final class TailBuffer extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (count > 4 * MAX_OUTPUT_BYTES) {
                System.arraycopy(buf, count - MAX_OUTPUT_BYTES, buf, 0, MAX_OUTPUT_BYTES);
                count = MAX_OUTPUT_BYTES;
            }
            super.write(bytes, start, length);
        }

        String getText() {
            int length = Math.min(count, MAX_OUTPUT_BYTES);
            return new String(buf, count - length, length, UTF_8);
        }
    }

    /** Discards output during replayed steps, where printing would dominate a verbose search's time. */
    private static final class CapturedOutput extends PrintStream {
        CapturedOutput() throws IOException {
            super(OUTPUT, true, "UTF-8");
        }

        @Override
        public void print(String text) {
            abortIfLooping(text);
            if (!isReplay) super.print(text);
        }

        @Override
        public void println(String text) {
            abortIfLooping(text);
            if (!isReplay) super.println(text);
        }

        @Override
        public void println() {
            if (!isReplay) super.println();
        }
    }

    /** Returns at most one line per read, so that a buffered reader does not request input early. */
    private static final class CheckerInput extends InputStream {
        private byte[] line = new byte[0];
        private int position;

        @Override
        public int read() {
            if (available() == 0) {
                line = (readLine() + "\n").getBytes(UTF_8);
                position = 0;
            }
            return line[position++] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int start, int maxLength) {
            int length = 0;
            while (length < maxLength && (length == 0 || available() > 0)) bytes[start + length++] = (byte) read();
            return length;
        }

        @Override
        public int available() {
            return line.length - position;
        }
    }

    static void readSetup() {
        receiveRequest(); // A compiled game needs nothing from the setup line.
        receiveRequest();
    }

    /** Returns the first step's input, which names a candidate fix or is empty. */
    static String beginRun() {
        try {
            System.setOut(new CapturedOutput());
        } catch (IOException exception) {
            throw new AssertionError(exception);
        }
        System.setErr(System.out);
        System.setIn(new CheckerInput());
        completedSteps = "";
        abortCount = 0;
        return beginNextStep();
    }

    static String readLine() {
        if (completedSteps != null && serveRequests("\"state\":\"typing\"", true)) return beginNextStep();
        if (++abortCount > MAX_ABORT_COUNT) {
            sendReply("{\"state\":\"needs-restart\"}");
        }
        throw new RunAborted();
    }

    private static void abortIfLooping(String printedText) {
        if (!LOOP_DETECTOR.recordPrint(printedText)) return;
        String failure = "\"state\":\"failed\",\"failure\":{\"message\":\"it prints the same text without end\"}";
        if (completedSteps != null) serveRequests(failure, false);
        throw new RunAborted();
    }

    static void endRun(Throwable exception) {
        if (completedSteps != null) serveRequests(exception == null ? "\"state\":\"ended\"" : formatFailure(exception), false);
    }

    /** Serves requests until one needs the next step of this run (true) or a new run (false). */
    private static boolean serveRequests(String state, boolean canContinue) {
        if (request.equals(completedSteps)) {
            String screen = "{" + state + ",\"text\":" + quoteJson(OUTPUT.getText())
                + ",\"used_randomness\":" + SystemStubs.hasUsedRandom + CallTree.formatTraceField()
                + ",\"duration_seconds\":" + (CPU_CLOCK.getCurrentThreadCpuTime() - stepStartNanos) / 1e9 + "}";
            if (canContinue) SCREEN_CACHE.put(request, screen);
            sendReply(screen);
        }
        while (true) {
            boolean isContinuation = request.startsWith(completedSteps + "\t");
            if (SCREEN_CACHE.containsKey(request)) {
                sendReply(SCREEN_CACHE.get(request));
            } else if (isContinuation && !canContinue) {
                sendReply("{\"state\":\"ended\"}");
            } else {
                if (!isContinuation) completedSteps = null;
                return isContinuation;
            }
        }
    }

    private static String beginNextStep() {
        int start = completedSteps.isEmpty() ? 0 : completedSteps.length() + 1;
        int end = request.indexOf('\t', start);
        completedSteps = end < 0 ? request : request.substring(0, end);
        isReplay = end >= 0;
        String[] step = completedSteps.substring(start).split(" ", 2);
        // The multiplication scrambles the seed: consecutive seeds give correlated first values.
        // The first step's input is left out, so that a candidate fix gets the same random sequence.
        long seed = Long.parseLong(step[0]) * 31 + completedSteps.replaceFirst(" [^\t]*", " ").length();
        SystemStubs.SEEDED_GENERATOR.setSeed(seed * 0x9E3779B97F4A7C15L);
        SystemStubs.hasUsedRandom = false;
        OUTPUT.reset();
        LOOP_DETECTOR.reset();
        CallTree.reset();
        stepStartNanos = CPU_CLOCK.getCurrentThreadCpuTime();
        return step[1];
    }

    private static String formatFailure(Throwable exception) {
        Throwable cause = exception instanceof ExceptionInInitializerError ? exception.getCause() : exception;
        String location = Arrays.stream(cause.getStackTrace())
            .filter(frame -> !frame.getClassName().matches("(java|javax|jdk|sun|noughts)\\..*") && frame.getFileName() != null)
            .map(frame -> ",\"file\":" + quoteJson(frame.getFileName()) + ",\"line\":" + Math.max(0, frame.getLineNumber()))
            .findFirst()
            .orElse("");
        String message = cause.toString().replaceFirst("^java\\.\\w+\\.", "");
        return "\"state\":\"failed\",\"failure\":{\"message\":" + quoteJson(message.substring(0, Math.min(300, message.length()))) + location + "}";
    }

    private static String quoteJson(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char character : text.toCharArray()) {
            if (character < ' ' || character > '~' || character == '"' || character == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 | character).substring(1));
            } else {
                json.append(character);
            }
        }
        return json.append('"').toString();
    }

    private static void sendReply(String screen) {
        REPLIES.print("\nnoughts:" + screen + "\n");
        REPLIES.flush();
        receiveRequest();
    }

    private static void receiveRequest() {
        try {
            request = REQUESTS.readLine();
        } catch (IOException exception) {
            request = null;
        }
        if (request == null) Runtime.getRuntime().halt(0);
    }
}
