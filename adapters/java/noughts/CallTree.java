package noughts;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Records the shape of one step's calls, as the protocol's {@code CallTree}.
 * crates/runner/src/check/instrumentation.rs inserts the calls to it, in a separate build of the game.
 */
public final class CallTree {
    private static final int MAX_STORED_CALL_COUNT = 300_000;
    private static final int MAX_CALL_DEPTH = 1_000;

    public static long operationCount;
    private static final Map<IntBuffer, Integer> SUBTREE_INDICES = new LinkedHashMap<>();
    /** The roots, then each open call's function ID and finished calls, from its offset in {@code CALL_STARTS}. */
    private static final int[] OPEN_CALLS = new int[MAX_STORED_CALL_COUNT];
    private static final int[] CALL_STARTS = new int[MAX_CALL_DEPTH];
    private static Thread gameThread;
    private static boolean isEnabled, isIncomplete;
    private static int depth, openLength, storedCallCount;

    public static void enterCall(int functionId) {
        isEnabled = true;
        operationCount++;
        if (Thread.currentThread() != gameThread || depth == MAX_CALL_DEPTH || openLength == MAX_STORED_CALL_COUNT) {
            isIncomplete = true;
        }
        if (isIncomplete) return;
        CALL_STARTS[depth++] = openLength;
        OPEN_CALLS[openLength++] = functionId;
    }

    /** A call that began in an earlier step is ignored. */
    public static void leaveCall() {
        if (depth == 0 || isIncomplete) return;
        int start = CALL_STARTS[--depth];
        IntBuffer subtree = IntBuffer.wrap(Arrays.copyOfRange(OPEN_CALLS, start, openLength));
        Integer index = SUBTREE_INDICES.get(subtree);
        if (index == null) {
            index = SUBTREE_INDICES.size();
            SUBTREE_INDICES.put(subtree, index);
            storedCallCount += subtree.capacity();
            if (storedCallCount > MAX_STORED_CALL_COUNT) isIncomplete = true;
        }
        OPEN_CALLS[start] = index;
        openLength = start + 1;
    }

    static void reset() {
        SUBTREE_INDICES.clear();
        gameThread = Thread.currentThread();
        isIncomplete = false;
        operationCount = depth = openLength = storedCallCount = 0;
    }

    /** Returns the screen's {@code trace} field with a leading comma, or "" if the game is not instrumented. */
    static String formatTraceField() {
        while (depth > 0 && !isIncomplete) leaveCall();
        if (!isEnabled || isIncomplete) return "";
        StringJoiner subtrees = new StringJoiner(",", "[", "]");
        for (IntBuffer subtree : SUBTREE_INDICES.keySet()) subtrees.add(Arrays.toString(subtree.array()));
        return ",\"trace\":{\"call_tree\":{\"operation_count\":" + operationCount + ",\"subtrees\":" + subtrees
            + ",\"roots\":" + Arrays.toString(Arrays.copyOf(OPEN_CALLS, openLength)) + "}}";
    }
}
